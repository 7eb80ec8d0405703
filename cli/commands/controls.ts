import { Command } from "commander";
import { teamOption } from "../flags/common.js";
import { type GroupFlags, playGroup, withGroupFlags } from "../flags/run-group.js";
import { print, printJson } from "../terminal/output.js";

async function controls(scenario: string, flags: GroupFlags): Promise<void> {
  const { planControls } = await import("../../trainer/controls/plan.js");
  const played = await playGroup(flags, (request) => planControls({ ...request, scenario }));
  if (!played) return;
  const { group, runs } = played;
  const results = (await import("../../trainer/controls/results.js")).controlsResults(group, runs);
  if (flags.json) return printJson(results);
  print(...(await import("../reports/controls.js")).controlsAsText(results), "", `The runs are in ${group.folder}`);
}

export function controlsCommand(): Command {
  const command = new Command("controls")
    .description("test whether tasks need each agent, and need talk")
    .addOption(teamOption("scripted agents, as for run", "remote, py:module:Class"))
    .action(controls);
  return withGroupFlags(command);
}
