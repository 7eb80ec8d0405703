// Reads the episodes saved under a path as traces.
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { type Pool, parsePool } from "../../agents/harness/pool.js";
import { BASE_HARNESS, type Harness } from "../../agents/harness/schema.js";
import { parseHarness, shippedHarness } from "../../agents/harness/shipped.js";
import { inFile, readReplay } from "../../server/disk/files.js";
import { isRun, MANIFEST_FILE, REPLAYS_FOLDER, readManifest } from "../../server/formats/run-folder.js";
import {
  CHECKPOINTS_FOLDER,
  isTraining,
  POOL_FILE,
  readTrainingManifest,
  TRAINING_FILE,
} from "../../server/formats/training-folder.js";
import { readPool } from "../../server/team/routing.js";
import type { Replay } from "../../sim/replay/format.js";
import { type Trace, traceOf } from "./trace.js";

const siblingsOf = ({ siblings }: Pool): Harness[] => siblings.map(({ harness }) => harness);

/** The harnesses recorded by the run or training that contains this folder: first each seat's, and then any pool's. */
function harnessesAround(folder: string): Harness[] {
  const [parent, grandparent] = [dirname(folder), dirname(dirname(folder))];
  if (basename(folder) === REPLAYS_FOLDER && isRun(parent)) {
    const { team, pool } = readManifest(parent);
    return inFile(join(parent, MANIFEST_FILE), () => [
      ...team.map(({ harness }) => parseHarness(harness)),
      ...(pool ? siblingsOf(parsePool(pool)) : []),
    ]);
  }
  if (basename(parent) !== CHECKPOINTS_FOLDER || !isTraining(grandparent)) return [];
  const { harness } = readTrainingManifest(grandparent);
  const pool = join(grandparent, POOL_FILE);
  const own = inFile(join(grandparent, TRAINING_FILE), () => parseHarness(harness));
  return [own, ...(existsSync(pool) ? siblingsOf(readPool(pool)) : [])];
}

export class SavedEpisodes {
  /** The names of harnesses that could not be found, and were replaced by `base`. */
  readonly unknownHarnesses = new Set<string>();
  private readonly recorded = new Map<string, Harness[]>();

  traceOf(file: string, replay = readReplay(file)): Promise<Trace> {
    return traceOf(file, replay, this.harnessesOf(file, replay));
  }

  private harnessesOf(file: string, { scenario, team, decisions }: Replay): Harness[] {
    const folder = dirname(resolve(file));
    if (!this.recorded.has(folder)) this.recorded.set(folder, harnessesAround(folder));
    const recorded = this.recorded.get(folder)!;
    return scenario.agents.map((agent, seat) => {
      const routed = decisions.find((decision) => decision.agent === agent.name)?.harness;
      const name = routed ?? team[seat]?.harness ?? BASE_HARNESS.name;
      // Harnesses are matched by name, since a remote client may have used another one than the run gave its seat.
      const harness = [recorded[seat], ...recorded].find((each) => each?.name === name) ?? shippedHarness(name);
      if (!harness) this.unknownHarnesses.add(name);
      return harness ?? BASE_HARNESS;
    });
  }
}
