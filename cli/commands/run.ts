import { dirname } from "node:path";
import { Command, Option } from "commander";
import {
  isCustomAgent,
  isExternal,
  isModel,
  isNetwork,
  isRemote,
  loadedName,
  modelName,
} from "../../server/formats/agent-names.js";
import type { Prices } from "../../server/models/prices.js";
import type { RunPlan } from "../../server/runs/plan.js";
import type { RunRequest } from "../../server/runs/request.js";
import { lawsOption, pluginOption, somePath, teamOption } from "../flags/common.js";
import { dryRunOption } from "../flags/model.js";
import { type PlayFlags, playWithProgress, withPlayFlags, withTaskFlags } from "../flags/playing.js";
import { shardOption } from "../flags/shard.js";
import { note, plural, print, printJson } from "../terminal/output.js";
import { howToResume, resumeOption } from "../terminal/resume.js";
import { view } from "./view.js";

interface RunFlags extends Omit<RunRequest, "scenario">, PlayFlags {
  json?: boolean;
  dialogue?: boolean;
  view?: boolean;
  dryRun?: boolean;
}

function noteUnusedFlags(
  { tasks, team, unverifiable, storage }: RunPlan,
  { shard, out, resume, episodes = 0, split, llmUrl, workers = 1, port, host, policyServer, device }: RunFlags,
): void {
  const hasModel = team.some(isModel);
  if (llmUrl !== undefined && !team.some(modelName))
    note("--llm-url does nothing without a model. Put llm:MODEL in --team.");
  if ((port ?? host) !== undefined && !team.some(isRemote)) note("--port and --host do nothing without a remote seat.");
  if ((policyServer ?? (team.some(loadedName) ? undefined : device)) !== undefined && !team.some(isNetwork))
    note("--policy-server and --device do nothing without a network. Put onnx:FILE in --team.");
  if (workers > 1 && (hasModel || team.some(isExternal)))
    note("A team with a model or another process plays in one thread. Use --concurrency in place of --workers.");
  if (shard && out === undefined && !resume && unverifiable.length > 0)
    note("This shard gets a folder of its own. To gather the shards afterwards, give them all the same --out.");
  const custom = team.find(isCustomAgent);
  if (custom && (storage.keep?.share ?? 1) < 1)
    note(`${custom.policy} may not make the same choices again, so a replay that --keep leaves out cannot be rebuilt.`);
  if ("family" in tasks.source) return;
  if (split) note("--split is for built-in families, and does nothing to files.");
  if (episodes > tasks.count) {
    note(`There is only enough for ${plural(tasks.count, "episode")}: each file plays once. Use --repeats for more.`);
  }
}

function stopped(plan: RunPlan, flags: RunFlags, saved: number, total: number): string {
  const whole = flags.shard ? dirname(dirname(plan.folder)) : plan.folder;
  return `Stopped, with ${saved} of ${plural(total, "episode")} saved in ${plan.folder}. ${howToResume(plan, flags, whole)}`;
}

async function dryRun(scenario: string | undefined, flags: RunFlags, prices: Prices | undefined): Promise<void> {
  const { planRun } = await import("../../server/runs/plan.js");
  const { estimateRun, UNUSED_URL } = await import("../../server/runs/estimate.js");
  const { printEstimates } = await import("../reports/estimate.js");
  const plan = await planRun({ scenario, llmUrl: UNUSED_URL, ...flags, out: undefined, resume: false });
  const estimates = await estimateRun(plan, prices);
  printEstimates(
    estimates.map((estimate) => ({ name: `seat ${estimate.seat}`, ...estimate })),
    flags.json,
  );
}

async function run(scenario: string | undefined, flags: RunFlags): Promise<void> {
  const prices = (await import("../../server/models/prices.js")).pricesFrom(flags.prices);
  if (flags.dryRun) return dryRun(scenario, flags, prices);
  const { planRun } = await import("../../server/runs/plan.js");
  const plan = await planRun({ scenario, ...flags });
  noteUnusedFlags(plan, flags);
  const total = (await import("../../server/formats/run-folder.js")).plannedEpisodes(plan.manifest);
  if (total === 0) {
    note(
      `No episode ${flags.shard ? "is in this shard" : `of ${flags.failedFrom} failed`}, so there is nothing to play.`,
    );
    return flags.json ? printJson({ summary: { episodes: 0 }, episodes: [] }) : undefined;
  }
  const played = await playWithProgress(plan, flags, (saved) => stopped(plan, flags, saved, total));
  if (played.episodes.length < total) return note(stopped(plan, flags, played.episodes.length, total));
  const { dialogueAsText, firstDialogue, runAsJson, runAsText } = await import("../reports/run.js");
  const kept = played.episodes.filter((row) => row.kept !== false).length;
  const hasReplay = kept > 0 || !plan.team.some(isCustomAgent);
  const dialogue = flags.dialogue && hasReplay ? await firstDialogue(played) : undefined;
  if (flags.json) return printJson({ ...runAsJson(played, prices), dialogue });
  if (dialogue) print(...dialogueAsText(dialogue), "");
  const which = kept === total ? "The replays" : `The scores, and ${kept} of the ${plural(total, "replay")},`;
  print(...runAsText(played, prices), "", `${which} are in ${plan.folder}`);
  if (flags.view && process.stdout.isTTY && !process.env.CI) await view(plan.folder);
}

export function runCommand(): Command {
  const command = new Command("run")
    .description("play episodes and write a run folder")
    .argument("[scenario]", "a family such as transport, a .json or .yaml scenario, or a folder of them", somePath)
    .addOption(
      teamOption("two scripted, or one for each agent in a file or a cooperative family", "remote, py:module:Class"),
    );
  withTaskFlags(command, 20)
    .addOption(
      new Option(
        "--pool <file>",
        "a pool from cohabit harness evolve; each task is played under the harness that the pool ranks first for it",
      )
        .argParser(somePath)
        .conflicts("harness"),
    )
    .addOption(lawsOption())
    .addOption(shardOption())
    .option(
      "--failed-from <run>",
      "play only the episodes that this run folder failed; its settings become the defaults",
      somePath,
    )
    .option("--out <dir>", "the run folder (default: one under runs/, named after the run)", somePath)
    .addOption(resumeOption())
    .addOption(dryRunOption())
    .option("--dialogue", "print the first episode's messages, and the unmet parts of its goal")
    .option("--view", "on a terminal, end by serving the run in the viewer")
    .addOption(pluginOption())
    .option("--json", "print the summary and every episode as JSON")
    .action(run);
  return withPlayFlags(command);
}
