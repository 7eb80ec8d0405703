// Runs networks away from the calling thread, which ONNX Runtime would block. A thread shares memory, and so is faster to
// talk to. A process can be ended in the middle of a call, which a graph that Cohabit did not build may need.
import { fork } from "node:child_process";
import type { Socket } from "node:net";
import { Worker } from "node:worker_threads";
import { WorkError } from "../../scenarios/disk/errors.js";
import { InputError } from "../../sim/errors.js";
import type { AnyNetwork } from "./contract.js";
import type { EngineTask, TaskOutcome } from "./engine-script.js";
import { type PackedArrays, packArrays, totalLength, unpackArrays } from "./packing.js";
import type { Runner, RunnerInfo } from "./runner.js";
import type { Placement } from "./runtime.js";
import { type ProcessLimits, REASON_FD } from "./watchdog.js";

const SCRIPT = new URL("./engine-script.js", import.meta.url);
/** The numbers in each shared buffer: several times what a full batch of typical decisions needs. */
const BUFFER_LENGTH = 8_000_000;

/** The connection to a thread or a process. */
interface Channel {
  /** Resolves when the other end has gone, with the error for the task that it was doing. */
  readonly ended: Promise<Error>;
  send(task: EngineTask): void;
  /** Says whether a reply is awaited, for which the calling thread must stay alive. */
  setAwaited(isAwaited: boolean): void;
  stop(): void;
}

type Receiver = (outcome: TaskOutcome) => void;

/** The engine had ended before it began this task, so the task is not the cause. */
export class EngineGone extends WorkError {}

function threadChannel(receive: Receiver): Channel {
  const thread = new Worker(SCRIPT).on("message", receive);
  let why = "it was closed";
  thread.on("error", (error) => {
    why = error.message;
  });
  return {
    ended: new Promise((resolve) =>
      thread.on("exit", () => resolve(new WorkError(`The thread that runs the networks has stopped: ${why}.`))),
    ),
    send: (task) => thread.postMessage(task),
    setAwaited() {},
    // Terminating a thread in the middle of a run would abort the whole process.
    stop: () => thread.postMessage({ type: "end" } satisfies EngineTask),
  };
}

function processChannel(receive: Receiver, limits: ProcessLimits, isQuiet: boolean): Channel {
  const child = fork(SCRIPT, [JSON.stringify(limits)], {
    execArgv: [],
    serialization: "advanced",
    stdio: ["ignore", "ignore", isQuiet ? "ignore" : "inherit", "pipe", "ipc"],
  });
  let why = "";
  const reasons = (child.stdio[REASON_FD] as Socket).setEncoding("utf8").on("data", (text) => {
    why += text;
  });
  return {
    ended: new Promise((resolve) => {
      child.on("message", receive);
      child.on("error", ({ message }) => resolve(new WorkError(`The model's process failed: ${message}.`)));
      child.on("close", (code, signal) =>
        resolve(new InputError(`The model ${why || `crashed its process (${signal ?? `exit code ${code}`})`}.`)),
      );
    }),
    // A send fails only if the process has ended, which `ended` reports with the reason.
    send: (task) => void child.send(task, () => {}),
    setAwaited(isAwaited) {
      for (const handle of [child, child.channel, reasons]) handle?.[isAwaited ? "ref" : "unref"]();
    },
    stop: () => void child.kill("SIGKILL"),
  };
}

export class Engine {
  /** Resolves when the thread or process has gone, with the reason. */
  readonly ended: Promise<Error>;
  private readonly channel: Channel;
  private readonly waiting: { resolve(result: never): void; reject(error: Error): void }[] = [];
  /** Buffers in shared memory that no batch is using. Reusing them avoids garbage collection. */
  private readonly freeBuffers: Float32Array[] = [];
  private gone: EngineGone | undefined = undefined;
  private nextId = 0;

  private constructor(connect: (receive: Receiver) => Channel) {
    this.channel = connect((outcome) => {
      const waiter = this.waiting.shift();
      this.channel.setAwaited(this.waiting.length > 0);
      if ("result" in outcome) waiter?.resolve(outcome.result as never);
      else waiter?.reject(new (outcome.isInput ? InputError : WorkError)(outcome.message));
    });
    this.ended = this.channel.ended.then((cause) => {
      this.gone = new EngineGone(cause.message);
      for (const [place, { reject }] of this.waiting.splice(0).entries()) reject(place === 0 ? cause : this.gone);
      return cause;
    });
  }

  static inThread(): Engine {
    return new Engine(threadChannel);
  }

  /** With `isQuiet`, ONNX Runtime's log is dropped. */
  static inProcess(limits: ProcessLimits, isQuiet = false): Engine {
    return new Engine((receive) => processChannel(receive, limits, isQuiet));
  }

  async load(network: AnyNetwork, { device, threads }: Placement): Promise<Runner> {
    const id = this.nextId++;
    return {
      ...(await this.ask<RunnerInfo>({ type: "load", id, network, placement: { device, threads } })),
      score: (decisions) => this.score(id, decisions),
      // A failure means that the engine has ended, which freed the weights too.
      close: () => this.ask<void>({ type: "drop", id }).catch(() => {}),
    };
  }

  async close(): Promise<void> {
    this.channel.setAwaited(true);
    this.channel.stop();
    await this.ended;
  }

  private async score(id: number, decisions: readonly Float32Array[]): Promise<Float32Array[]> {
    const buffer =
      this.freeBuffers.pop() ?? new Float32Array(new SharedArrayBuffer(BUFFER_LENGTH * Float32Array.BYTES_PER_ELEMENT));
    try {
      const packed = packArrays(decisions, totalLength(decisions) <= BUFFER_LENGTH ? buffer : undefined);
      return unpackArrays(await this.ask<PackedArrays>({ type: "score", id, decisions: packed }));
    } finally {
      this.freeBuffers.push(buffer);
    }
  }

  private ask<Result>(task: EngineTask): Promise<Result> {
    if (this.gone) return Promise.reject(this.gone);
    return new Promise((resolve, reject) => {
      this.channel.setAwaited(true);
      this.channel.send(task);
      this.waiting.push({ resolve, reject });
    });
  }
}
