// `cohabit run` as a function, and readers of what it wrote.
import { join } from "node:path";
import { z } from "zod";
import { MAX_INDEX, SPLITS } from "../../scenarios/family.js";
import { isRemote } from "../../server/formats/agent-names.js";
import type { EpisodeRow, Run } from "../../server/formats/run-folder.js";
import { loadReplay } from "../../server/rebuild/load-replay.js";
import { planRun } from "../../server/runs/plan.js";
import { playRun as playPlan } from "../../server/runs/run.js";
import { InputError, parseWith } from "../../sim/errors.js";
import { TRACKS } from "../../sim/observation.js";
import type { Replay } from "../../sim/replay/format.js";
import { Sample, type Scores, scoresOf } from "../statistics.js";
import { episodeCount, listener, name, names, sharedOptions } from "./options.js";

const runOptions = sharedOptions.extend({
  /** A family, a scenario file or a folder of them. */
  scenario: name,
  /** Agents as in --team, such as `["scripted", "js:mine.mjs"]`. */
  team: names.optional(),
  split: z.enum(SPLITS).optional(),
  episodes: episodeCount.optional(),
  /** The tasks to play, in place of the first `episodes`. */
  index: z.array(z.int().min(0).max(MAX_INDEX)).min(1).readonly().optional(),
  repeats: episodeCount.optional(),
  track: z.enum(TRACKS).optional(),
  /** The run folder. By default, one under runs/. */
  out: name.optional(),
  /** Which replays to save: every failure or not, and a share of all episodes. By default, all. */
  keep: z.strictObject({ failures: z.boolean().default(false), share: z.number().min(0).max(1).default(0) }).optional(),
  compress: z.boolean().optional(),
  /** Called for each episode that this call plays, once it is saved. */
  onEpisode: listener<EpisodeRow>().optional(),
});

export type RunOptions = z.input<typeof runOptions>;

/** Plays a batch of episodes into a run folder, or those that the folder still lacks. */
export async function playRun(options: RunOptions): Promise<Run> {
  const { conditions, onEpisode, ...flags } = parseWith(runOptions, options);
  flags.signal?.throwIfAborted();
  const plan = await planRun({ ...conditions, ...flags });
  if (plan.team.some(isRemote)) throw new InputError("A remote seat needs a server. Use the command, cohabit run.");
  const run = await playPlan(plan, {
    ...flags,
    onFinished(finished) {
      for (const { row } of finished) onEpisode?.(row);
    },
  });
  // An unfinished run is not a fair sample of its tasks, so it is not returned as if it were whole.
  flags.signal?.throwIfAborted();
  return run;
}

/** The mean of each measure, with its 95% interval. */
export function scoreRun(run: Run): Scores {
  if (run.episodes.length === 0) throw new InputError(`${run.folder} has no finished episode. Finish the run first.`);
  return scoresOf(new Sample(run.episodes));
}

/** An episode's replay. One that the run did not keep is rebuilt. */
export async function readReplay(run: Run, episode: EpisodeRow): Promise<Replay> {
  return loadReplay(join(run.folder, episode.replay));
}
