import { Command } from "commander";
import { SPLITS } from "../scenarios/family.js";
import type { RunPlan, RunRequest } from "../server/run.js";
import type { Run } from "../server/run-folder.js";
import { TRACKS } from "../sim/observation.js";
import {
  choice,
  episodesOption,
  pluginOption,
  somePath,
  teamOption,
  wholeNumber,
  withConditionFlags,
} from "./flags.js";
import { interruptibly } from "./interrupt.js";
import { note, plural, print, printJson } from "./output.js";
import { view } from "./view.js";

interface Flags extends Omit<RunRequest, "scenario"> {
  workers?: number;
  json?: boolean;
  dialogue?: boolean;
  view?: boolean;
}

function noteIdleFlags({ tasks }: RunPlan, { episodes = 0, split }: Flags): void {
  if ("family" in tasks.source) return;
  if (split) note("--split is for built-in families, and does nothing to files.");
  if (episodes > tasks.count) {
    note(`There is only enough for ${plural(tasks.count, "episode")}: each file plays once. Use --repeats for more.`);
  }
}

async function play(plan: RunPlan, total: number, workers: number | undefined): Promise<Run> {
  const { playRun } = await import("../server/run.js");
  const bar = (await import("./progress.js")).progressBar("episodes");
  return interruptibly((signal) =>
    playRun(plan, {
      workers,
      signal,
      onWait: () => note(`Waiting to see whether another run is still using ${plan.folder}…`),
      onStart(finished) {
        if (finished > 0) note(`${plan.folder} already has ${finished} of the ${plural(total, "episode")}.`);
        bar.start(total, finished);
      },
      onFinished: (episodes) => bar.increment(episodes.length),
    }),
  ).finally(() => bar.stop());
}

async function run(scenario: string, flags: Flags): Promise<void> {
  const { planRun } = await import("../server/run.js");
  const plan = await planRun({ scenario, ...flags });
  noteIdleFlags(plan, flags);
  const total = plan.manifest.episodes * plan.manifest.repeats;
  const played = await play(plan, total, flags.workers);
  if (played.episodes.length < total) {
    const saved = `${played.episodes.length} of ${plural(total, "episode")} saved in ${plan.folder}`;
    return note(`Stopped, with ${saved}. Run the same command again to finish the rest.`);
  }
  const { dialogueAsText, firstDialogue, runAsJson, runAsText } = await import("./run-report.js");
  const dialogue = flags.dialogue ? firstDialogue(played) : undefined;
  if (flags.json) return printJson({ ...runAsJson(played), dialogue });
  if (dialogue) print(...dialogueAsText(dialogue), "");
  print(...runAsText(played), "", `The replays are in ${plan.folder}`);
  if (flags.view && process.stdout.isTTY && !process.env.CI) await view(plan.folder);
}

export function runCommand(): Command {
  const command = new Command("run")
    .description("play episodes and write a run folder; the same command again resumes it")
    .argument("<scenario>", "a family such as transport, a .json or .yaml scenario, or a folder of them", somePath)
    .addOption(teamOption("two scripted, or one for each agent in a file"))
    .addOption(choice("--split <split>", "which of a family's tasks (default: val)", SPLITS))
    .addOption(episodesOption("how many tasks (default: 20 of a family, or every file)"))
    .option("--repeats <k>", "how many times to play each task, with different seeds", wholeNumber(1, 1_000_000), 1)
    .addOption(choice("--track <track>", "whether agents are given options and the goal", TRACKS).default("guided"))
    .option("--seed <n>", "where the episodes' seeds come from", wholeNumber(0, Number.MAX_SAFE_INTEGER), 0)
    .option("--workers <n>", "how many threads (default: up to one for each core)", wholeNumber(1, 256))
    .option("--harness <name|file>", "a shipped harness, or a YAML file", somePath, "base")
    .option("--out <dir>", "the run folder (default: one under runs/, named after the run)", somePath)
    .option("--dialogue", "print the first episode's messages, and what it left undone")
    .option("--view", "on a terminal, end by serving the run in the viewer")
    .addOption(pluginOption())
    .option("--json", "print the summary and every episode as JSON")
    .action(run);
  return withConditionFlags(command);
}
