import { describe, expect, it } from "vitest";
import type { BenchResult } from "../../server/bench/bench.js";
import { cohabit, folderWith, json } from "./support.js";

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
