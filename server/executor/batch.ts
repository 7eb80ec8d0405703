// A batch is a few episodes that one thread plays. Runs, trainings and harness searches each have their own kind of batch.

import { WorkError } from "../../scenarios/disk/errors.js";
import { InputError } from "../../sim/errors.js";
import { init } from "../../sim/init.js";
import { Outage } from "../models/failures.js";
import { loadPluginFiles, type PluginFile } from "../plugins/load.js";
import type { JobPayload, Unpacker } from "../queue/payload.js";

export interface Batch {
  readonly plugins: readonly PluginFile[];
}

/** A kind of batch. It must be the default export of `module`, which is how another thread finds it. */
export interface BatchKind<Input extends Batch, Episode, Packed = never> {
  /** The name by which jobs on a queue refer to this kind. */
  readonly name: string;
  readonly module: string;
  /** On a queue, these batches wait behind those of other kinds. */
  readonly isLowPriority?: boolean;
  /** Yields each episode when it is finished, so that a later failure does not lose it. */
  play(batch: Input): AsyncIterable<Episode>;
  /** Serialises the batch for a queue's worker, which shares no disk with the command. */
  pack(batch: Input, payload: JobPayload): Packed;
  /** Rebuilds a packed batch. Copy only known fields, so that nothing on a queue can name a file or an address. */
  unpack(packed: Packed, unpacker: Unpacker): Promise<Input>;
  /** Runs in the command's process on a queue worker's results, for work that needs its disk, like saving replays. */
  receive?(episodes: Episode[], batch: Input): Episode[];
  /** An episode's large buffers, which a thread hands over instead of copying. The thread loses them. */
  buffersOf?(episode: Episode): ArrayBufferLike[];
  /** Frees what `play` has kept in this thread between batches. */
  release?(): Promise<void>;
}

const FAILURES = { input: InputError, outage: Outage, work: WorkError };

export interface BatchResult<Episode> {
  readonly episodes: Episode[];
  /** What stopped the batch. It is plain data, because an error loses its class between threads. */
  readonly failure?: { readonly kind: keyof typeof FAILURES; readonly message: string };
}

export const errorOf = ({ kind, message }: NonNullable<BatchResult<unknown>["failure"]>): Error =>
  new FAILURES[kind](message);

export function episodesOrThrow<Episode>({ episodes, failure }: BatchResult<Episode>): Episode[] {
  if (failure) throw errorOf(failure);
  return episodes;
}

/** Like Promise.all, but waits for all before rejecting: ending a thread inside ONNX Runtime aborts the process. */
export async function allOf<Value>(promises: readonly Promise<Value>[]): Promise<Value[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}

export async function playBatch<Input extends Batch, Episode>(
  { play }: Pick<BatchKind<Input, Episode>, "play">,
  batch: Input,
): Promise<BatchResult<Episode>> {
  const episodes: Episode[] = [];
  try {
    await init();
    await loadPluginFiles(batch.plugins);
    for await (const episode of play(batch)) episodes.push(episode);
    return { episodes };
  } catch (error) {
    const kind = (["input", "outage", "work"] as const).find((each) => error instanceof FAILURES[each]);
    if (!kind) throw error;
    return { episodes, failure: { kind, message: (error as Error).message } };
  }
}

export interface ThreadTask {
  readonly module: string;
  readonly batch: Batch;
}

/** The file whose default export a pool of threads runs. */
export const THREAD_ENTRY = import.meta.url;

export default async function playInThread({ module, batch }: ThreadTask): Promise<object> {
  const kind: BatchKind<Batch, unknown> = (await import(module)).default;
  const result = await playBatch(kind, batch);
  if (!kind.buffersOf) return result;
  const piscina = await import("piscina");
  const buffers = new Set(result.episodes.flatMap(kind.buffersOf));
  return piscina.move({ [piscina.valueSymbol]: result, [piscina.transferableSymbol]: [...buffers] });
}
