// What `run`, `controls` and `cross-play` share: their flags, and playing a run under a progress bar.
import type { Command } from "commander";
import { SPLITS } from "../../scenarios/family.js";
import type { Run } from "../../server/formats/run-folder.js";
import type { Address } from "../../server/http/guard.js";
import type { ModelSettings } from "../../server/models/settings.js";
import type { QueueControls } from "../../server/queue/client.js";
import type { RunPlan } from "../../server/runs/plan.js";
import { TRACKS } from "../../sim/observation.js";
import { interruptibly, noteIfKilled } from "../terminal/interrupt.js";
import { note, plural } from "../terminal/output.js";
import { noteWaiting, stoppedBy } from "../terminal/resume.js";
import {
  choice,
  episodesOption,
  indexOption,
  seedOption,
  somePath,
  wholeNumber,
  withConditionFlags,
} from "./common.js";
import { withExecutorFlags } from "./executor.js";
import { noteUsage, withModelFlags } from "./model.js";
import { withServerFlags } from "./server.js";
import { withStorageFlags } from "./storage.js";

export interface PlayFlags extends ModelSettings, Address, QueueControls {
  workers?: number;
}

/** Adds the flags that say which episodes are played, and under which harness. */
export function withTaskFlags(command: Command, familyEpisodes: number): Command {
  return command
    .addOption(choice("--split <split>", "which of a family's tasks (default: val)", SPLITS))
    .addOption(episodesOption(`how many tasks (default: ${familyEpisodes} of a family, or every file)`))
    .addOption(indexOption("play only these tasks"))
    .option(
      "--repeats <k>",
      "how many times to play each task, with different seeds (default: 1)",
      wholeNumber(1, 1_000_000),
    )
    .addOption(choice("--track <track>", "whether agents are given options and the goal (default: guided)", TRACKS))
    .addOption(seedOption())
    .option(
      "--harness <name|file>",
      "a shipped harness, or a YAML file (default: base; lean for llm:, and dialog for lm:)",
      somePath,
    );
}

/** Adds the flags for storage, workers, conditions, models and remote seats. */
export function withPlayFlags(command: Command): Command {
  return withServerFlags(
    withModelFlags(withConditionFlags(withExecutorFlags(withStorageFlags(command)))),
    "For a remote seat:",
  );
}

/** Plays a run under a progress bar. `stopped` words what is saved, and how to go on, should the run not finish. */
export async function playWithProgress(
  plan: RunPlan,
  flags: PlayFlags,
  stopped: (saved: number) => string,
): Promise<Run> {
  const total = (await import("../../server/formats/run-folder.js")).plannedEpisodes(plan.manifest);
  const { playRun } = await import("../../server/runs/run.js");
  const bar = (await import("../terminal/progress.js")).progressBar("episodes");
  let saved = 0;
  return interruptibly((signal) =>
    playRun(plan, {
      ...flags,
      signal,
      onWait: () => noteWaiting(plan.folder),
      onListening(url) {
        bar.stop();
        note(`Waiting for each remote seat. Fill one with: cohabit agent AGENT --url ${url}`);
        bar.start(total, saved);
      },
      onNotice: note,
      onRestart: (why) => note(`${why} It starts again.`),
      onStart(finished) {
        if (finished > 0) note(`${plan.folder} already has ${finished} of the ${plural(total, "episode")}.`);
        if (plan.begunBy)
          note(`Cohabit ${plan.begunBy} began this run, which goes on under the settings that it stored.`);
        saved = finished;
        noteIfKilled(stopped(saved));
        bar.start(total, finished);
      },
      onFinished(episodes) {
        saved += episodes.length;
        noteIfKilled(stopped(saved));
        bar.increment(episodes.length);
      },
      onUsage(usage) {
        bar.stop();
        if (!flags.meter) noteUsage(usage);
      },
    }),
  )
    .finally(() => bar.stop())
    .catch((error) => {
      throw stoppedBy(error, stopped(saved));
    });
}
