// Runs one graph on many blocks at once, in the threads that play a training's episodes and are idle during an update.

import { randomUUID } from "node:crypto";
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { type ModelProto, ModelProtoSchema } from "onnx-buf";
import type { Threads } from "../../server/executor/executor.js";
import { INPUT } from "../../server/network/network.js";
import { openSession, type Session, type Tensor, unshared } from "../../server/network/runtime.js";

export type Inputs = Readonly<Record<string, Tensor>>;
export type Outputs = Record<string, Float32Array>;

interface Task {
  readonly key: string;
  readonly model: Uint8Array;
  /** The inputs that every call has. */
  readonly common: Inputs;
  /** The inputs of each call. Only its features may be in shared memory. */
  readonly calls: readonly Inputs[];
  /** The index of the first call that no thread has taken. All threads get the same task, and share this number. */
  readonly next: Int32Array;
}

/** Memory that threads read without a copy. It is used again and again, since V8 is slow to free shared memory. */
export class SharedFloats {
  private buffer = new Float32Array(new SharedArrayBuffer(0));
  private used = 0;

  /** Returns `length` numbers, not zeroed, which last until `clear`. */
  allocate(length: number): Float32Array {
    if (this.used + length > this.buffer.length) {
      // Earlier arrays keep the old buffer. The new one leaves room for them too, which they take after the next `clear`.
      const size = Math.ceil(1.5 * (this.used + length));
      this.buffer = new Float32Array(new SharedArrayBuffer(size * Float32Array.BYTES_PER_ELEMENT));
    }
    this.used += length;
    return this.buffer.subarray(this.used - length, this.used);
  }

  clear(): void {
    this.used = 0;
  }
}

export class ThreadedSession {
  private readonly key = randomUUID();
  private readonly model: Uint8Array;

  constructor(
    model: ModelProto,
    private readonly threads: Threads,
  ) {
    this.model = toBinary(ModelProtoSchema, model);
  }

  /** The outputs of each call, in order. Each call is computed whole by one thread, so the threads change no number. */
  async runAll(common: Inputs, calls: readonly Inputs[]): Promise<Outputs[]> {
    const task: Task = {
      key: this.key,
      model: this.model,
      common,
      calls,
      next: new Int32Array(new SharedArrayBuffer(4)),
    };
    const done = await this.threads.run<[number, Outputs][]>(import.meta.url, task, calls.length);
    return done
      .flat()
      .sort(([a], [b]) => a - b)
      .map(([, outputs]) => outputs);
  }
}

/** This thread's sessions, by key. They last as long as the thread, which ends with its training. */
const sessions = new Map<string, Session>();

export default async function runCalls({ key, model, common, calls, next }: Task): Promise<[number, Outputs][]> {
  if (!sessions.has(key)) sessions.set(key, await openSession(fromBinary(ModelProtoSchema, model), {}));
  const done: [number, Outputs][] = [];
  for (let index = Atomics.add(next, 0, 1); index < calls.length; index = Atomics.add(next, 0, 1))
    done.push([
      index,
      await sessions.get(key)!.run({ ...common, ...calls[index], [INPUT]: unshared(calls[index]![INPUT]!) }),
    ]);
  return done;
}
