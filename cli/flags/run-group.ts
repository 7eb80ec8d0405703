// The flags and the loop of the commands that play the same tasks several times: controls and cross-play.
import { basename } from "node:path";
import type { Command } from "commander";
import type { Run } from "../../server/formats/run-folder.js";
import type { GroupRequest, RunGroup } from "../../server/runs/group.js";
import { note, plural } from "../terminal/output.js";
import { howToResume, resumeOption } from "../terminal/resume.js";
import { lawsOption, pluginOption, somePath } from "./common.js";
import { dryRunOption, noteUsage } from "./model.js";
import { type PlayFlags, playWithProgress, withPlayFlags, withTaskFlags } from "./playing.js";

export interface GroupFlags extends Omit<GroupRequest, "scenario">, PlayFlags {
  json?: boolean;
  dryRun?: boolean;
}

export function withGroupFlags(command: Command): Command {
  withTaskFlags(
    command.argument("<scenario>", "a family, a .json or .yaml scenario, or a folder of them", somePath),
    100,
  )
    .addOption(lawsOption())
    .option("--out <dir>", "the folder for the runs (default: one under runs/)", somePath)
    .addOption(resumeOption())
    .addOption(dryRunOption())
    .addOption(pluginOption())
    .option("--json", "print every figure as JSON");
  return withPlayFlags(command);
}

/** Plans and plays the runs in turn, under one budget. Undefined if it was a dry run, or was stopped. */
export async function playGroup<Group extends RunGroup>(
  flags: GroupFlags,
  plan: (flags: GroupFlags) => Promise<Group>,
): Promise<{ group: Group; runs: Run[] } | undefined> {
  const meter = new (await import("../../server/models/meter.js")).Meter(flags);
  if (flags.dryRun) {
    const { estimateRun, UNUSED_URL } = await import("../../server/runs/estimate.js");
    const parts = [];
    for (const each of (await plan({ llmUrl: UNUSED_URL, ...flags, out: undefined, resume: true })).plans) {
      const estimates = await estimateRun(each, meter.prices);
      parts.push(...estimates.map((part) => ({ name: `${basename(each.folder)}, seat ${part.seat}`, ...part })));
    }
    (await import("../reports/estimate.js")).printEstimates(parts, flags.json);
    return undefined;
  }
  const { plannedEpisodes } = await import("../../server/formats/run-folder.js");
  const group = await plan(flags);
  const { folder, plans } = group;
  const resuming = { unverifiable: plans.flatMap(({ unverifiable }) => unverifiable) };
  const runs: Run[] = [];
  try {
    for (const each of plans) {
      const saved = `Stopped, with ${runs.length} of ${plural(plans.length, "run")} finished in ${folder}.`;
      const stopped = `${saved} ${howToResume(resuming, flags, folder)}`;
      if (process.stderr.isTTY) note(`Run ${runs.length + 1} of ${plans.length}: ${basename(each.folder)}`);
      const run = await playWithProgress(each, { ...flags, meter }, () => stopped);
      // Ctrl-C sets the exit code, even if it comes as a run's last episodes finish.
      if (process.exitCode || run.episodes.length < plannedEpisodes(each.manifest)) return void note(stopped);
      runs.push(run);
    }
    return { group, runs };
  } finally {
    noteUsage(meter.usage);
  }
}
