// Times whole commands of this build and of another, in alternating rounds on one CPU, and prints their medians.
// npm run measure:builds -- OTHER_CHECKOUT [--rounds 3] [--rows transport,train] [--together] [--log runs/builds.jsonl]
// With --together, the two share the CPU at once. Whatever slows the machine then slows both, so that their processor times
// differ by about 1% from round to round.
// Each timing is added to the log, so that the same command goes on where it stopped. A new commit starts afresh.
import { execFile, execFileSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseArgs, promisify } from "node:util";
import { markdownTable } from "markdown-table";
import { pinning } from "../server/bench/child.js";
import type { EnginesResult } from "../server/bench/engines.js";
import { median } from "../server/bench/median.js";
import { allOf } from "../server/executor/batch.js";
import { scratch } from "./support.js";

/** Each row's command. An older build may lack `coop`, so only this build plays it. */
const COMMANDS: Record<string, string> = {
  transport: "run transport-v1 --episodes 1000",
  household: "run household-v1 --episodes 1000",
  train: "train household-v1 --method grpo --episodes 320",
  coop: "run coop-v1 --episodes 1000",
  "coop-train": "train coop-v1 --method grpo --episodes 320",
  mujoco: "bench --parts engines --rounds 1",
};

type Build = "other" | "this";

interface Figures {
  /** From starting Node to its exit. */
  readonly seconds: number;
  /** User and system time, of all threads. Other work on the machine disturbs it less than it does `seconds`. */
  readonly processorSeconds: number;
  readonly megabytes: number;
  /** Cohabit's ticks a second, divided by those of MuJoCo at one step a tick. */
  readonly timesMujoco?: number;
}

interface Timing extends Figures {
  readonly comparison: string;
  readonly row: string;
  readonly round: number;
  readonly build: Build;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "3" },
    rows: { type: "string" },
    together: { type: "boolean", default: false },
    log: { type: "string", default: "runs/builds.jsonl" },
  },
});
const rows = values.rows?.split(",") ?? Object.keys(COMMANDS).filter((row) => !(values.together && row === "mujoco"));
const rounds = Number(values.rounds);
const folders: Record<Build, string> = { other: resolve(positionals[0] ?? ""), this: resolve() };
const mainOf = (build: Build): string => join(folders[build], "dist/cli/main.js");

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

if (positionals.length !== 1 || !existsSync(mainOf("other"))) refuse("Give the folder of another checkout, built.");
if (!Number.isInteger(rounds) || rounds < 1) refuse("--rounds takes a whole number from 1 up.");
if (!rows.every((row) => Object.hasOwn(COMMANDS, row))) refuse(`--rows takes any of ${Object.keys(COMMANDS)}.`);
if (values.together && pinning().length === 0) refuse("--together needs taskset, to keep both builds on one CPU.");
if (values.together && rows.includes("mujoco"))
  refuse("mujoco goes by the clock. With --together, give --rows without it.");

async function measure(row: string, build: Build): Promise<Figures> {
  const [usageFile, out] = [join(scratch, `${build}.json`), join(scratch, build)];
  const reporter = `import { writeFileSync } from "node:fs";
    process.on("exit", () => writeFileSync(${JSON.stringify(usageFile)}, JSON.stringify(process.resourceUsage())));`;
  const node = [process.execPath, "--import", `data:text/javascript,${encodeURIComponent(reporter)}`];
  const flags = row === "mujoco" ? [] : ["--workers", "1", "--out", out];
  const [command, ...words] = [...pinning(), ...node, mainOf(build), ...COMMANDS[row].split(" "), ...flags, "--json"];
  rmSync(out, { recursive: true, force: true });
  const began = performance.now();
  const { stdout } = await promisify(execFile)(command, words, { cwd: scratch, maxBuffer: 2 ** 28 });
  const seconds = (performance.now() - began) / 1000;
  const usage: NodeJS.ResourceUsage = JSON.parse(readFileSync(usageFile, "utf8"));
  const processorSeconds = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  const figures = { seconds, processorSeconds, megabytes: (usage.maxRSS * 1024) / 1e6 };
  if (row !== "mujoco") return figures;
  const { others }: EnginesResult = JSON.parse(stdout).engines;
  const mujoco = others.find(({ engine, stepsPerTick }) => engine === "MuJoCo" && stepsPerTick === 1);
  return { ...figures, timesMujoco: mujoco?.ratio ?? refuse('MuJoCo is missing: pip install "./python[bench]"') };
}

const commit = execFileSync("git", ["rev-parse", "HEAD"], { encoding: "utf8" }).trim();
const comparison = `${commit} ${folders.other}${values.together ? " together" : ""}`;
const logged = existsSync(values.log) ? readFileSync(values.log, "utf8").split("\n").filter(Boolean) : [];
const timings = logged.map((line): Timing => JSON.parse(line)).filter((each) => each.comparison === comparison);
const timingsOf = (row: string, build: Build): Timing[] =>
  timings.filter((each) => each.row === row && each.build === build && each.round < rounds);

mkdirSync(dirname(values.log), { recursive: true });
for (let round = 0; round < rounds; round++) {
  for (const row of rows) {
    const builds: Build[] = row.startsWith("coop") ? ["this"] : round % 2 ? ["this", "other"] : ["other", "this"];
    const missing = builds.filter((build) => !timingsOf(row, build).some((each) => each.round === round));
    for (const atOnce of values.together && missing.length > 0 ? [missing] : missing.map((build) => [build])) {
      console.error(`Round ${round + 1} of ${rounds}: ${row}, ${atOnce.join(" and ")} build`);
      const taken = await allOf(
        atOnce.map(async (build) => ({ comparison, row, round, build, ...(await measure(row, build)) })),
      );
      timings.push(...taken);
      appendFileSync(values.log, taken.map((timing) => `${JSON.stringify(timing)}\n`).join(""));
    }
  }
}

function spread(ratios: readonly number[]): string {
  if (ratios.length === 0) return "";
  return `${median(ratios).toFixed(2)}, from ${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
}

function cellsOf(row: string): string[] {
  const [other, own] = [timingsOf(row, "other"), timingsOf(row, "this")];
  if (row === "mujoco") {
    return ["`run`, times MuJoCo's speed", ...[other, own].map((all) => spread(all.map((each) => each.timesMujoco!)))];
  }
  const shown = values.together ? "processorSeconds" : "seconds";
  const describe = (all: readonly Timing[]): string =>
    all.length === 0
      ? ""
      : `${median(all.map((each) => each[shown])).toFixed(1)} s, ${median(all.map(({ megabytes }) => megabytes)).toFixed(0)} MB`;
  const speedUp = (key: "seconds" | "processorSeconds"): string =>
    spread(other.map((each, round) => each[key] / own[round][key]));
  return [`\`${COMMANDS[row]}\``, describe(other), describe(own), speedUp(shown), speedUp("processorSeconds")];
}

console.log(
  markdownTable([["command", "other build", "this build", "times as fast", "by processor time"], ...rows.map(cellsOf)]),
);
