// Reads runs from disk as the traces that laws are learned from, and those that they are checked on.
import { join } from "node:path";
import { type EpisodeRow, type Run, readRun } from "../../server/formats/run-folder.js";
import { loadReplay } from "../../server/rebuild/load-replay.js";
import { asPlayed, studiedSeats } from "../../server/team/routing.js";
import { earlierSeats } from "../../server/team/stored.js";
import { InputError } from "../../sim/errors.js";
import { type Trace, traceOf } from "../analyst/trace.js";
import { isHeldOut } from "../held-out.js";
import type { LawRequest } from "./learn.js";

const HELD_OUT_EVERY = 3;
/** With fewer tasks than this, no effect can reach two standard errors. */
const MIN_TASKS = 5;

export interface RunsRequest {
  /** A second run to validate on. Without it, a third of the first run is held out. */
  readonly val?: string;
  /** The most episodes to read from each run. */
  readonly episodes: number;
  readonly allowTest?: boolean;
  /** Whether the `rules` search is used. It needs tasks to learn from and tasks to validate on, while a model needs only one failure. */
  readonly isSearch: boolean;
}

const tasksIn = ({ episodes }: Run): Set<string> => new Set(episodes.map(({ scenario }) => scenario));

function opened(folder: string, { episodes: most, allowTest }: RunsRequest): Run {
  const run = readRun(folder);
  if (run.episodes.length === 0) throw new InputError(`${folder} has no finished episode. Finish the run first.`);
  if (!allowTest && run.episodes.some(({ scenario }) => isHeldOut(scenario))) {
    throw new InputError(
      `${folder} is a run of a test split, and laws learned from it would spoil that test. Use --split train, or give --allow-test.`,
    );
  }
  // Keeps the first repeat of every task before any second repeat, since more tasks are more informative than more repeats.
  const kept = new Set(run.episodes.toSorted((a, b) => a.repeat - b.repeat || a.index - b.index).slice(0, most));
  return { ...run, episodes: run.episodes.filter((row) => kept.has(row)) };
}

/** Holds out every third house for validation or, with fewer than three houses, every third task. */
function divided(run: Run): [Run, Run] {
  const hasHouses = new Set(run.episodes.map(({ house }) => house)).size >= HELD_OUT_EVERY;
  const keyOf = ({ house, scenario }: EpisodeRow): string => (hasHouses ? house : scenario);
  const keys = [...new Set(run.episodes.map(keyOf))];
  const isHeld = (row: EpisodeRow): boolean => (keys.indexOf(keyOf(row)) + 1) % HELD_OUT_EVERY === 0;
  return [
    { ...run, episodes: run.episodes.filter((row) => !isHeld(row)) },
    { ...run, episodes: run.episodes.filter(isHeld) },
  ];
}

function checkParts([learning, validation]: readonly [Run, Run], { val, isSearch }: RunsRequest): void {
  const [own, others] = [tasksIn(learning), tasksIn(validation)];
  if ([...others].some((task) => own.has(task))) {
    throw new InputError(`${val} has tasks of ${learning.folder}. Give --val a run of others, such as of --split val.`);
  }
  if (validation.manifest.team.length !== learning.manifest.team.length) {
    throw new InputError(`${val} was played by a team of another size. Give --val a run of the same team.`);
  }
  if (isSearch && Math.min(own.size, others.size) < MIN_TASKS) {
    throw new InputError(
      `That leaves ${own.size} to search and ${others.size} to validate on, and each needs at least ${MIN_TASKS} tasks. Run more, such as with --episodes 90.`,
    );
  }
}

async function tracesOf({ folder, manifest, episodes }: Run): Promise<Trace[]> {
  const team = earlierSeats(folder, manifest).map(({ policy, harness }) => ({ policy, harness: harness! }));
  const traces: Trace[] = [];
  for (const row of episodes) {
    const file = join(folder, row.replay);
    const replay = await loadReplay(file);
    const harnesses = asPlayed(team, manifest, replay.scenario).map(({ harness }) => harness);
    if (!replay.interrupted) traces.push(await traceOf(file, replay, harnesses));
  }
  return traces;
}

/**
 * Loads the traces to learn from and to validate on. As with `--laws`, the seats studied are those of models, networks and
 * users' agents, if there are any.
 */
export async function tracesFrom(
  folder: string,
  request: RunsRequest,
): Promise<Pick<LawRequest, "traces" | "validation" | "seats">> {
  const run = opened(folder, request);
  const parts: [Run, Run] = request.val === undefined ? divided(run) : [run, opened(request.val, request)];
  checkParts(parts, request);
  const [traces, validation] = [await tracesOf(parts[0]), await tracesOf(parts[1])];
  return { traces, validation, seats: studiedSeats(run.manifest.team) };
}
