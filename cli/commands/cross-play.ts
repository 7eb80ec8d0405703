import { Command } from "commander";
import { names } from "../flags/common.js";
import { type GroupFlags, playGroup, withGroupFlags } from "../flags/run-group.js";
import { print, printJson } from "../terminal/output.js";

async function crossPlay(scenario: string, { agents, ...flags }: GroupFlags & { agents: string[] }): Promise<void> {
  const { planCrossPlay } = await import("../../trainer/cross-play/plan.js");
  const played = await playGroup(flags, (request) => planCrossPlay(agents, { ...request, scenario }));
  if (!played) return;
  const { group, runs } = played;
  const comparison = (await import("../../trainer/compare.js")).compareRuns(runs, undefined, flags.prices);
  if (flags.json) return printJson(comparison);
  print((await import("../reports/compare.js")).crossPlayAsText(comparison), "", `The runs are in ${group.folder}`);
}

export function crossPlayCommand(): Command {
  const command = new Command("cross-play")
    .description("play every pairing of some agents, in both seats, and print the table")
    .requiredOption(
      "--agents <a,b>",
      "two or more agents, named as in run's --team, or a team file that lists them",
      names,
    )
    .action(crossPlay);
  return withGroupFlags(command);
}
