import { Command } from "commander";
import type { BenchRequest, BenchResult, Round } from "../server/bench/bench.js";
import { InputError } from "../sim/errors.js";
import {
  DEFAULT_TEAM,
  episodesOption,
  pluginOption,
  somePath,
  teamOption,
  wholeNumber,
  withConditionFlags,
} from "./flags.js";
import { interruptibly } from "./interrupt.js";
import { note, plural, print, printJson } from "./output.js";

interface Flags extends Omit<BenchRequest, "scenario"> {
  json?: boolean;
}

const whole = (value: number): string => Math.round(value).toLocaleString("en");

async function printResult(result: BenchResult): Promise<void> {
  const { textTable } = await import("./tables.js");
  const ratios = result.rounds.map(({ ratio }) => ratio);
  const range = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
  const rows = [
    ["ratio to the baseline", result.ratio.toFixed(2), `median of ${plural(ratios.length, "round")}, ${range}`],
    ["ticks a second", whole(result.ticksPerSecond), "houses, resets, sight, decisions and replays counted"],
    ["baseline ticks a second", whole(result.baselineTicksPerSecond), result.baseline],
    ["episodes a second", result.episodesPerSecond.toFixed(1), ""],
    ["decisions a second", whole(result.decisionsPerSecond), ""],
    ["cold reset, ms", result.coldResetMilliseconds?.toFixed(2) ?? "-", "the first task in a house"],
    ["warm reset, ms", result.warmResetMilliseconds?.toFixed(2) ?? "-", "a later one"],
    ["peak memory, MB", whole(result.peakMegabytes), ""],
    ["start-up, s", result.startUpSeconds.toFixed(2), "loading Node, the code and the engines; not counted"],
  ];
  print(
    `${result.team} on ${result.scenario}: ${plural(result.episodes, "episode")} in ${plural(result.houses, "house")}`,
    ...(result.conditions ? [result.conditions] : []),
    `${result.processor}, Node ${result.node}, ${result.pinned ? "pinned to one CPU" : "one thread, but not pinned to one CPU"}`,
    "",
    textTable(rows, [1]),
  );
}

async function measure(scenario: string, flags: Flags): Promise<void> {
  await (await import("../server/plugins.js")).loadPlugins(flags.plugin);
  if ((await import("../server/team/seats.js")).waitsOnOthers(flags)) {
    throw new InputError(
      "bench times the simulator, and this team would time a model or another process. Use run for it.",
    );
  }
  const { bench } = await import("../server/bench/bench.js");
  const onRound = ({ ticksPerSecond, baselineTicksPerSecond }: Round, number: number): void =>
    note(
      `Round ${number} of ${flags.rounds}: ${whole(ticksPerSecond)} ticks a second, baseline ${whole(baselineTicksPerSecond)}`,
    );
  const result = await interruptibly((signal) =>
    bench({ scenario, ...flags }, { signal, onRound }).catch((error) => {
      if (!signal.aborted) throw error;
    }),
  );
  if (!result) note("Stopped before the last round.");
  else if (flags.json) printJson(result);
  else await printResult(result);
}

export function benchCommand(): Command {
  const command = new Command("bench")
    .description("time a run on one core, against a plain physics loop")
    .argument("[scenario]", "what to play, as for run", somePath, "transport")
    .addOption(teamOption().default(DEFAULT_TEAM, DEFAULT_TEAM.join(",")))
    .addOption(episodesOption("how many tasks in each round").default(500))
    .option("--rounds <n>", "how many times to take turns with the baseline", wholeNumber(1, 100), 3)
    .option("--yardstick <file>", "a Node script that prints ticks a second, to use as the baseline", somePath)
    .addOption(pluginOption())
    .option("--json", "print the figures as JSON")
    .action(measure);
  return withConditionFlags(command);
}
