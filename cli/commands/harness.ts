import { Command } from "commander";
import { somePath } from "../flags/common.js";
import { print, printJson } from "../terminal/output.js";
import { evolveCommand } from "./harness-evolve.js";
import { refineCommand } from "./harness-refine.js";

async function list({ json }: { json?: boolean }): Promise<void> {
  const { HARNESS_PURPOSES } = await import("../../agents/harness/shipped.js");
  if (json) return printJson(Object.entries(HARNESS_PURPOSES).map(([name, purpose]) => ({ name, purpose })));
  const { textTable } = await import("../terminal/tables.js");
  print(textTable(Object.entries(HARNESS_PURPOSES)));
}

async function show(name: string, { json }: { json?: boolean }): Promise<void> {
  const harness = (await import("../../server/team/harness.js")).findHarness(name);
  if (json) return printJson(harness);
  const { stringify } = await import("yaml");
  print(stringify(harness, { lineWidth: 0, aliasDuplicateObjects: false }).trimEnd());
}

export function harnessCommand(): Command {
  const command = new Command("harness").description("look at harnesses, and search for better ones");
  command.command("list").description("name the shipped harnesses").option("--json", "print JSON").action(list);
  command
    .command("show")
    .description("check a harness, and print it whole as YAML to edit")
    .argument("<name|file>", "a shipped harness, or a YAML file", somePath)
    .option("--json", "print JSON")
    .action(show);
  return command.addCommand(evolveCommand()).addCommand(refineCommand());
}
