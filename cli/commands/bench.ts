import { Command } from "commander";
import type { BenchRequest, BenchResult, Round } from "../../server/bench/bench.js";
import { InputError } from "../../sim/errors.js";
import { CONDITION_NAMES } from "../../sim/scenario/conditions.js";
import {
  episodesOption,
  oneOf,
  pluginOption,
  somePath,
  teamOption,
  wholeNumber,
  withConditionFlags,
} from "../flags/common.js";
import { interruptibly } from "../terminal/interrupt.js";
import { note, plural, print, printJson } from "../terminal/output.js";
import { cameraPart } from "./bench-camera.js";
import { enginesPart } from "./bench-engines.js";
import { familiesPart } from "./bench-families.js";
import {
  type BenchPart,
  devicesPart,
  listOption,
  type NetworkFlags,
  serverPart,
  whole,
  withNetworkFlags,
} from "./bench-networks.js";
import { pythonPart } from "./bench-python.js";
import { trainingPart } from "./bench-training.js";

type PartName = "simulator" | "families" | "engines" | "server" | "training" | "devices" | "python" | "camera";

interface BenchFlags extends Omit<BenchRequest, "scenario">, NetworkFlags {
  parts?: readonly PartName[];
  json?: boolean;
}

const SIMULATOR_FLAGS = ["team", "episodes", "yardstick", ...CONDITION_NAMES];

async function printResult(result: BenchResult): Promise<void> {
  const { textTable } = await import("../terminal/tables.js");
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

async function requireOwnTeam(flags: BenchFlags): Promise<void> {
  if (!(await import("../../server/team/seats.js")).waitsOnOthers(flags)) return;
  throw new InputError(
    "bench times the simulator, and this team would time a model or another process. Use run for it.",
  );
}

async function simulatorPart(flags: BenchFlags & { scenario: string }, signal: AbortSignal): Promise<BenchPart> {
  await requireOwnTeam(flags);
  const { bench } = await import("../../server/bench/bench.js");
  const onRound = ({ ticksPerSecond, baselineTicksPerSecond }: Round, number: number): void =>
    note(
      `Round ${number} of ${flags.rounds}: ${whole(ticksPerSecond)} ticks a second, baseline ${whole(baselineTicksPerSecond)}`,
    );
  const result = await bench(flags, { signal, onRound });
  return { json: result, print: () => printResult(result) };
}

const PARTS: Record<PartName, typeof simulatorPart> = {
  simulator: simulatorPart,
  families: familiesPart,
  server: serverPart,
  training: trainingPart,
  devices: devicesPart,
  python: pythonPart,
  engines: (flags, signal) => requireOwnTeam(flags).then(() => enginesPart(flags, signal)),
  camera: (flags, signal) => requireOwnTeam(flags).then(() => cameraPart(flags, signal)),
};

/** The parts to run without --parts: those whose flags were given, or else the first four. */
function defaultParts(command: Command): PartName[] {
  const isGiven = (flag: string): boolean => command.getOptionValueSource(flag) === "cli";
  const asked: PartName[] = [];
  if (command.args.length > 0 || SIMULATOR_FLAGS.some(isGiven)) asked.push("simulator");
  if (["clients", "connections", "device"].some(isGiven)) asked.push("server");
  if (["devices", "batches"].some(isGiven)) asked.push("devices");
  if (asked.length === 0 && isGiven("model")) asked.push("server");
  return asked.length > 0 ? asked : ["simulator", "families", "server", "training"];
}

async function measure(scenario: string, flags: BenchFlags, command: Command): Promise<void> {
  await (await import("../../server/plugins/load.js")).loadPlugins(flags.plugin);
  const parts: BenchPart[] = [];
  await interruptibly(async (signal) => {
    try {
      for (const name of new Set(flags.parts ?? defaultParts(command))) {
        parts.push(await PARTS[name]({ ...flags, scenario }, signal));
        if (flags.json) continue;
        if (parts.length > 1) print("");
        await parts.at(-1)!.print();
      }
      if (flags.json) printJson(Object.assign({}, ...parts.map(({ json }) => json)));
    } catch (error) {
      if (!signal.aborted) throw error;
      note("Stopped before the last round.");
    }
  });
}

export function benchCommand(): Command {
  const command = new Command("bench")
    .description(
      "time the simulator, the policy server, training, devices, Python, the camera, or other physics engines",
    )
    .argument("[scenario]", "what to play, as for run", somePath, "transport")
    .addOption(
      listOption(
        "--parts <a,b>",
        `any of ${Object.keys(PARTS).join(", ")} (default: those whose flags are given, or else the first four)`,
        oneOf(Object.keys(PARTS)),
      ),
    )
    .addOption(teamOption("scripted agents, as for run"))
    .addOption(episodesOption("how many tasks in each round").default(500))
    .option("--rounds <n>", "how many times to time the baseline and then the subject", wholeNumber(1, 100), 3)
    .option("--yardstick <file>", "a Node script that prints ticks a second, to use as the baseline", somePath)
    .addOption(pluginOption())
    .option("--json", "print the figures as JSON")
    .action(measure);
  return withNetworkFlags(withConditionFlags(command));
}
