import { setImmediate } from "node:timers/promises";
import { Command } from "commander";
import type { CheckResult } from "../../server/runs/check.js";
import { InputError } from "../../sim/errors.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { instructionOf } from "../../sim/scenario/secrets.js";
import { pluginOption, somePath } from "../flags/common.js";
import { oneLine, plural, print, printJson } from "../terminal/output.js";

interface Flags {
  plugin?: string[];
  out?: string;
  json?: boolean;
}

/** Lists the generated names of rooms, furniture and objects, which the author may want to refer to. */
function contentsOf(scenario: Scenario): string[] {
  const { instruction, house, objects, agents, doors = [], controls = [] } = scenario;
  const list = (things: readonly { name: string }[]): string => things.map(({ name }) => name).join(", ") || "nothing";
  const rooms = house.rooms.map(
    ({ name }) => `  ${name}: ${list(house.furniture.filter(({ room }) => room === name))}`,
  );
  const told = agents.map((agent) => instructionOf(scenario, agent));
  return [
    ...(told.every((text) => text === instruction)
      ? [`Instruction: ${instruction}`]
      : agents.map(({ name }, seat) => `Instruction for ${name}: ${told[seat]}`)),
    "Rooms:",
    ...rooms,
    `Objects: ${list(objects)}`,
    ...doors.map(({ name, doorway }) => `${name}: between ${house.doorways[doorway]!.rooms.join(" and ")}`),
    ...controls.map(({ name, room }) => `${name}: in ${room}`),
    "",
  ];
}

function linesOf({ file, verdict, unplanned, progress, ticks, warnings, failures, setbacks }: CheckResult): string[] {
  const share = `the oracle did ${Math.floor(progress * 100)}% of it in ${plural(ticks, "tick")}`;
  const outcome = {
    solved: `is valid, and the oracle solved it in ${plural(ticks, "tick")}.`,
    failed: `is valid, but ${share}.`,
    undecided: `is valid. Whether it can be solved is not known: ${share}, and cannot plan with ${unplanned}.`,
  }[verdict];
  const tries = setbacks.map((setback) => `  The oracle tried ${setback}`);
  return [...warnings.map((warning) => `warning: ${warning}`), ...failures, ...tries, `${file} ${outcome}`];
}

async function check(path: string, { plugin, out, json }: Flags): Promise<void> {
  const { tryWithOracle, validFiles } = await import("../../server/runs/check.js");
  const { readScenarioFile } = await import("../../server/tasks/scenario-files.js");
  const { saveOutput } = await import("../../server/disk/output-file.js");
  await (await import("../../server/plugins/load.js")).loadPlugins(plugin);
  const files = await validFiles(path);
  if (out && files.length > 1) throw new InputError(`--out takes one scenario, and ${path} has ${files.length}.`);
  const bar = (await import("../terminal/progress.js")).progressBar("files");
  const trials: CheckResult[] = [];
  let contents: string[] = [];
  bar.start(files.length, 0);
  try {
    for (const file of files) {
      const read = readScenarioFile(file, "goal");
      if (files.length === 1) contents = contentsOf(read.scenario);
      if (out) saveOutput(out, `${JSON.stringify(read.scenario, null, 2)}\n`, [file, ...(plugin ?? [])]);
      trials.push(await tryWithOracle(read));
      bar.increment();
      // Yields to the event loop, so that the progress bar is drawn and the engines' unused memory is freed.
      await setImmediate();
    }
  } finally {
    bar.stop();
  }
  const ok = trials.every(({ verdict }) => verdict !== "failed");
  if (!ok) process.exitCode = 1;
  if (json) return printJson({ ok, files: trials });
  const solved = trials.filter(({ verdict }) => verdict === "solved").length;
  const total = files.length > 1 ? [`The oracle solved ${solved} of ${files.length}.`] : [];
  print([...contents, ...trials.flatMap(linesOf), ...total].map(oneLine).join("\n"));
}

export function checkCommand(): Command {
  return new Command("check")
    .description("validate a scenario file, and have the oracle try it")
    .argument("<file>", "a .yaml or .json scenario, or a folder of them", somePath)
    .addOption(pluginOption())
    .option("--out <file>", "also write the scenario in the full format, as JSON", somePath)
    .option("--json", "print the result as JSON")
    .action(check);
}
