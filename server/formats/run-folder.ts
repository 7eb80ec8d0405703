// The format of a run folder, and how to read one. It may be read while a run is writing it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { InputError, parseWith } from "../../sim/errors.js";
import { TRACKS } from "../../sim/observation.js";
import { pluginRecord, type Replay } from "../../sim/replay/format.js";
import { conditionsSchema } from "../../sim/scenario/conditions.js";
import { checkFormat } from "../../sim/validation/define.js";
import { isFolder, namesIn, readDocument } from "../disk/files.js";
import { readJsonLines } from "../disk/json-lines.js";
import { isInShard } from "../disk/shards.js";
import { seatCountsOf, seatCountsSchema } from "./seat-counts.js";

export const RUN_FORMAT = "cohabit-run";
export const RUN_VERSION = 1;
export const MANIFEST_FILE = "manifest.json";
export const ROWS_FILE = "episodes.jsonl";
export const REPLAYS_FOLDER = "replays";

const MAX_FAILURES_PER_ROW = 3;

const text = z.string();
const count = z.int().min(0);

const seatSchema = z.object({
  policy: text,
  harness: z.looseObject({ name: text, laws: z.array(z.looseObject({ text })).optional() }),
  /** A model's server. The URL is only a record: a run may resume at another, and nothing connects to this one. */
  url: text.optional(),
  sampling: z.looseObject({}).optional(),
  /** A hash of a user's agent's source, or the version of a network or an adapter. */
  digest: text.optional(),
});

const manifestSchema = z.object({
  format: z.literal(RUN_FORMAT),
  version: z.literal(RUN_VERSION),
  /** The version of the package, and of its simulator. */
  cohabit: text,
  engine: z.int(),
  scenario: z.union([
    z.object({ family: text, split: text }),
    /** A digest is the SHA-256 of the parsed scenario as JSON, so reformatting a file does not change it. */
    z.object({ path: text, files: z.array(z.object({ name: text, id: text, digest: text })) }),
  ]),
  /** The seats, each with its complete harness. */
  team: z.array(seatSchema).min(1),
  /** The complete pool, if its harnesses replaced the seats' own (--pool). */
  pool: z.looseObject({}).optional(),
  track: z.enum(TRACKS),
  conditions: conditionsSchema.optional(),
  plugins: z.array(pluginRecord).optional(),
  seed: z.int(),
  /** The most tasks, and the most repeats of each, that have been asked for. */
  episodes: count,
  repeats: count,
  /** The tasks to play, in rising order, if they were chosen with --index. `episodes` is then the last one plus 1. */
  indices: z.array(count).optional(),
  /** The task and the repeat of each episode, if only some of them are to be played. */
  only: z.array(z.tuple([count, count])).optional(),
  /** For a shard of a run: its number, from 1, and the number of shards. */
  shard: z.tuple([count, z.int().min(1)]).optional(),
});

export const rowSchema = z
  .object({
    id: z.string().regex(/^\w[\w.-]*$/),
    /** The scenario's id, and its place among the run's tasks. */
    scenario: text,
    index: count,
    repeat: count,
    seed: z.int(),
    house: text,
    tags: z.record(text, text),
    status: text,
    reason: text.nullable(),
    success: z.boolean(),
    progress: z.number(),
    /** Progress when half the tick limit had passed. */
    halfwayProgress: z.number(),
    ticks: count,
    decisions: count,
    messages: count,
    hash: text,
    /** The first few of the replay's failures, as sentences. Left out if there are none. */
    failures: z.array(text).optional(),
    /** The harness that the episode was played under, if not its seat's own, such as one from a pool. */
    harness: text.optional(),
    /** Each seat's counts. Left out for a team of built-in agents without laws. */
    seats: z.array(seatCountsSchema).optional(),
    /** The replay's path, relative to the run folder. `bytes` is its size. */
    replay: text,
    bytes: count,
    /** False if the run did not keep the replay (--keep). There is then no file at `replay`, and `bytes` is 0. */
    kept: z.literal(false).optional(),
  })
  .refine(({ id, replay }) => replay === replayPathOf(id) || replay === replayPathOf(id, true), {
    path: ["replay"],
    error: "It must be replays/<id>.json, or replays/<id>.json.gz.",
  });

export type Manifest = z.output<typeof manifestSchema>;
export type EpisodeRow = z.output<typeof rowSchema>;
/** The fields that identify an episode within its run. */
export type EpisodeKey = Pick<EpisodeRow, "id" | "index" | "repeat">;

export interface Run {
  readonly folder: string;
  readonly manifest: Manifest;
  /** The finished episodes, by task and then by repeat. */
  readonly episodes: readonly EpisodeRow[];
}

export function replayPathOf(id: string, isCompressed = false): string {
  return `${REPLAYS_FOLDER}/${id}.json${isCompressed ? ".gz" : ""}`;
}

/** An episode's row. Whoever stores the replay then sets `replay` and `bytes`. */
export function rowOf({ id, index, repeat }: EpisodeKey, replay: Replay): EpisodeRow {
  const { scenario, seed, result, events, failures } = replay;
  const seats = seatCountsOf(replay);
  const harness = replay.decisions.find((decision) => decision.harness !== undefined)?.harness;
  const halfway = events.findLast(({ type, tick }) => type === "progress" && tick <= scenario.limits.ticks / 2);
  return {
    id,
    scenario: scenario.id,
    index,
    repeat,
    seed,
    house: scenario.house.name,
    tags: scenario.tags,
    ...result,
    halfwayProgress: halfway?.type === "progress" ? halfway.progress : 0,
    ...(failures.length > 0 && { failures: failures.slice(0, MAX_FAILURES_PER_ROW).map(({ sentence }) => sentence) }),
    ...(harness !== undefined && { harness }),
    ...(seats && { seats }),
    replay: replayPathOf(id),
    bytes: 0,
  };
}

export const plannedTasks = ({ indices, episodes }: Manifest): number => indices?.length ?? episodes;

/** The task and the repeat of each episode that the run is to have. */
export function* plannedKeys(manifest: Manifest): Generator<readonly [number, number]> {
  const { only, indices, repeats, shard } = manifest;
  if (only) return yield* only.filter((_, place) => isInShard(place, shard));
  for (let place = 0; place < plannedTasks(manifest); place++) {
    for (let repeat = 0; repeat < repeats; repeat++)
      if (isInShard(place * repeats + repeat, shard)) yield [indices?.[place] ?? place, repeat];
  }
}

export function plannedEpisodes(manifest: Manifest): number {
  const { only, repeats, shard } = manifest;
  return shard ? [...plannedKeys(manifest)].length : (only?.length ?? plannedTasks(manifest) * repeats);
}

export function isRun(folder: string): boolean {
  return existsSync(join(folder, MANIFEST_FILE));
}

export function readManifest(folder: string): Manifest {
  if (!isFolder(folder) || !isRun(folder)) {
    throw new InputError(`${folder} is not a run. Give a folder that cohabit run wrote: it has a ${MANIFEST_FILE}.`);
  }
  return readDocument(join(folder, MANIFEST_FILE), (data) => {
    checkFormat(data, RUN_FORMAT, RUN_VERSION);
    return parseWith(manifestSchema, data);
  });
}

/** Reads a run's rows. An episode that was played again has a second line, and the later one counts. */
export function readRows(folder: string): EpisodeRow[] {
  const rows = new Map<string, EpisodeRow>();
  for (const row of readJsonLines(join(folder, ROWS_FILE), rowSchema)) rows.set(row.id, row);
  return [...rows.values()].sort((a, b) => a.index - b.index || a.repeat - b.repeat);
}

export function readRun(folder: string): Run {
  return { folder, manifest: readManifest(folder), episodes: readRows(folder) };
}

/** The folder itself if it is a run, and otherwise the runs directly inside it, in name order. */
export function findRuns(folder: string): string[] {
  if (isRun(folder)) return [folder];
  return namesIn(folder)
    .map((name) => join(folder, name))
    .filter(isRun);
}
