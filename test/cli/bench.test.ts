import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Match, member } from "../../agents/index.js";
import { findFamily } from "../../scenarios/index.js";
import { playCommands } from "../../server/bench/bare-simulator.js";
import type { BenchResult } from "../../server/bench/bench.js";
import { init } from "../../sim/index.js";
import { describeWith } from "../support/needs.js";
import { modulesMissing, PYTHON, pythonNeed } from "../support/python.js";
import { cohabit, flat, folderWith, json, readJson } from "./support.js";

describe("cohabit bench", () => {
  it("counts the ticks of a real run, and divides by the yardstick's figure", async () => {
    const cwd = folderWith({ "yardstick.mjs": "console.log('warming up'); console.log(2000);" });
    const { episodes } = await json(cwd, "run transport-small --episodes 22");
    const line = "bench transport-small --episodes 22 --rounds 2 --yardstick yardstick.mjs";
    const result = await json<BenchResult>(cwd, line);
    expect(result).toMatchObject({ episodes: 22, houses: 20, baselineTicksPerSecond: 2000 });
    const ticks = episodes.reduce((sum, episode) => sum + episode.ticks, 0);
    expect(result.rounds.map((round) => round.ticks)).toEqual([ticks, ticks]);
    const [first, second] = result.rounds.map(({ seconds }) => ticks / seconds / 2000);
    expect(result.ratio).toBeCloseTo((first! + second!) / 2);
  });

  it("has a baseline of its own, and says whether it was pinned", async () => {
    const { stdout } = await cohabit(folderWith(), "bench transport-small --episodes 1 --rounds 1");
    expect(stdout).toMatch(/pinned to one CPU[\s\S]*baseline ticks a second +[1-9][\d,]* +plain Rapier loop/);
  });
});

it("bench times a run of each main family", async () => {
  const { families } = await json(folderWith(), "bench --parts families --episodes 1");
  expect(families).toMatchObject(["transport", "household", "coop"].map((family) => ({ family, episodes: 1 })));
  for (const { ticks, decisions } of families) expect(ticks).toBeGreaterThanOrEqual(decisions / 2);
});

it("the bare simulator plays all the ticks of a replay", async () => {
  await init();
  const team = [member("scripted"), member("random")];
  const replay = await Match.start(findFamily("transport-small")!.scenario("val", 0), team, { seed: 3 }).play();
  expect(playCommands(replay)).toBe(replay.result.ticks);
});

const FLAT = { "flat.yaml": flat() };
const ENGINES = "bench flat.yaml --parts engines --rounds 1";
const missing = modulesMissing(["cohabit.agent", "mujoco"]);

it("bench times Rapier in the same house, and says why MuJoCo is left out", async () => {
  vi.stubEnv("COHABIT_PYTHON", "no-such-python");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { stdout, stderr } = await cohabit(folderWith(FLAT), ENGINES);
  expect(stderr).toMatch(/MuJoCo is left out.*no-such-python.*pip install/);
  expect(stdout).toMatch(/Rapier 0\.\d+\.\d+, 1 step a tick +[1-9].* 0 of 1/);
});

describeWith("bench with MuJoCo", pythonNeed(missing), missing.length > 0 ? undefined : PYTHON, () => {
  it("keeps the objects on the floor, and divides by each engine's figure", async () => {
    const { engines } = await json(folderWith(FLAT), ENGINES);
    expect(engines.others).toMatchObject(["Rapier", "MuJoCo", "MuJoCo"].map((engine) => ({ engine, lost: 0 })));
    for (const { ratio, ticksPerSecond } of engines.others)
      expect(ratio * ticksPerSecond).toBeCloseTo(engines.ticksPerSecond);
  });
});

const missingForEnvs = modulesMissing(["cohabit.agent", "gymnasium", "pettingzoo", "websocket"]);

describeWith("bench with Python", pythonNeed(missingForEnvs), missingForEnvs.length > 0 ? undefined : PYTHON, () => {
  it("times the vector environment for as many decisions as a random agent is asked for", async () => {
    const cwd = folderWith(FLAT);
    const { episodes } = await json(cwd, "run flat.yaml --team random");
    const { python } = await json(cwd, "bench flat.yaml --parts python --rounds 1");
    expect(python.decisions).toBe(readJson(episodes[0].replay).decisions.length);
    expect(python.python).toBeGreaterThan(0);
    expect(python.ratio).toBeCloseTo(python.python / python.run);
  });
});

it("bench times the camera, and says why three.js is left out", async () => {
  vi.stubEnv("COHABIT_CHROMIUM", "");
  vi.stubEnv("PATH", "");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { stdout, stderr } = await cohabit(folderWith(FLAT), "bench flat.yaml --parts camera --rounds 1");
  expect(stderr).toMatch(/three\.js is left out.*COHABIT_CHROMIUM/);
  expect(stdout).toMatch(/10 views from 1 episode .* at 256 × 256[\s\S]*the camera +[1-9]/);
});
