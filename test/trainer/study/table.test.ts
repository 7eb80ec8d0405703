import { describe, expect, it } from "vitest";
import { asCsv, asLatex, asMarkdown } from "../../../cli/reports/study.js";
import { Random } from "../../../sim/random.js";
import { passAll, passAt } from "../../../trainer/passes.js";
import { Bootstrap } from "../../../trainer/study/bootstrap.js";
import { successFigure } from "../../../trainer/study/figures.js";
import { parseStudy } from "../../../trainer/study/file.js";
import type { StudyCell } from "../../../trainer/study/run.js";
import { tableOf } from "../../../trainer/study/table.js";

const BASICS = { scenarios: "household", episodes: 64, seeds: 2, rows: ["grpo"], evaluations: [{ name: "val" }] };
const studyWith = (changes: object) => parseStudy({ ...BASICS, ...changes }, "/studies/first.yaml");

describe("pass^k", () => {
  it("is unbiased: its mean over n tries at a chance p is p to the power k", () => {
    const ways = [1, 5, 10, 10, 5, 1];
    const mean = ways.reduce((sum, count, c) => sum + count * 0.7 ** c * 0.3 ** (5 - c) * passAll(3, 5, c), 0);
    expect(mean).toBeCloseTo(0.7 ** 3, 12);
    expect([passAll(3, 8, 2), passAll(3, 3, 3), passAll(2, 4, 2)]).toEqual([0, 1, 1 / 6]);
  });
});

describe("pass@k", () => {
  it("gives the worked example, and its ends", () => {
    expect(passAt(3, 8, 2)).toBeCloseTo(0.642857, 6);
    expect([passAt(3, 8, 0), passAt(3, 8, 6), passAt(3, 3, 1), passAt(1, 4, 1)]).toEqual([0, 1, 1, 0.25]);
  });
});

describe("the bootstrap", () => {
  const grid = (seeds: number, houses: number, value: (seed: number, house: number) => number): number[][] =>
    Array.from({ length: seeds }, (_, seed) => Array.from({ length: houses }, (_, house) => value(seed, house)));
  const bootstrap = new Bootstrap(5, Array(20).fill(1));

  it("widens for seeds that differ, and for houses that differ", () => {
    // The standard errors are √(2/5) and √(33.25/20).
    const bySeed = bootstrap.estimate(grid(5, 20, (seed) => seed));
    const byHouse = bootstrap.estimate(grid(5, 20, (_, house) => house));
    expect([bySeed.mean, byHouse.mean]).toEqual([2, 9.5]);
    expect((bySeed.high! - bySeed.low!) / (2 * 1.96 * 0.632)).toBeCloseTo(1, 0.7);
    expect((byHouse.high! - byHouse.low!) / (2 * 1.96 * 1.289)).toBeCloseTo(1, 0.7);
  });

  it("pairs a difference, so that what rows share cancels", () => {
    const rowOf = (gain: number) => grid(5, 20, (seed, house) => seed + house + gain);
    expect(bootstrap.estimate(rowOf(1), rowOf(0))).toEqual({ mean: 1, low: 1, high: 1 });
  });

  it("covers the true mean about as often as it says", () => {
    const random = Random.of("coverage");
    const noise = (count: number) => Array.from({ length: count }, () => random.between(-1, 1));
    const covered = Array.from({ length: 200 }, () => {
      const [seeds, houses] = [noise(5), noise(20)];
      const { low, high } = bootstrap.estimate(
        grid(5, 20, (s, h) => 0.3 * seeds[s] + houses[h] + random.between(-1, 1)),
      );
      return low! <= 0 && high! >= 0;
    });
    expect(covered.filter(Boolean).length).toBeGreaterThan(180);
  });

  it("weighs a house by its tasks, and gives one episode no interval", () => {
    expect(new Bootstrap(1, [3, 1]).estimate([[3, 0]]).mean).toBe(0.75);
    expect(new Bootstrap(1, [1]).estimate([[1]])).toEqual({ mean: 1, low: null, high: null });
    // Clopper and Pearson's interval for 0 of 6 ends at 0.459.
    expect(new Bootstrap(1, [3, 3]).share([[0, 0]])).toEqual({ mean: 0, low: 0, high: expect.closeTo(0.459, 3) });
    expect(new Bootstrap(1, [3, 3]).share([[3, 3]])).toEqual({ mean: 1, low: expect.closeTo(0.541, 3), high: 1 });
  });
});

describe("a study's table", () => {
  const awkward = "=1+1 <b>|";
  const study = studyWith({
    rows: ["grpo", { name: awkward, method: "gigpo" }],
    evaluations: [
      { name: "val", repeats: 8 },
      { name: "last", split: "test" },
    ],
  });
  const cellOf = (row: number, seed: number, successes: number[], logged: object[]): StudyCell => ({
    row: study.rows[row],
    seed,
    metrics: logged.map((more, iteration) => ({
      ...{ iteration, seconds: 0, episodes: 32 * iteration, decisions: 0, policyVersion: "" },
      ...more,
    })),
    outcomes: [
      successes.flatMap((count, task) =>
        Array.from({ length: 8 }, (_, repeat) => ({
          ...{ scenario: `task${task}`, house: `house${task}`, repeat, success: repeat < count },
          ...{ progress: 0.5, ticks: 100 * (row + 1), messages: seed, hash: "" },
        })),
      ),
      undefined,
    ],
  });
  const logged = [
    { setupEpisodes: 10 },
    { signalCoverage: 0.5, sameOutcomeGroups: 1, setupEpisodes: 40, blameMrr: 0.9, optimiserSteps: 8 },
    { signalCoverage: 1, sameOutcomeGroups: 0, blameMrr: 0.4, blameChance: 0.1, blameTrials: 7, optimiserSteps: 6 },
  ];
  const table = tableOf(study, [
    cellOf(0, 0, [2, 0], [{}]),
    cellOf(1, 0, [2, 8], logged),
    cellOf(0, 1, [2, 0], [{}]),
    cellOf(1, 1, [2, 0], logged),
  ]);

  it("works out each score, and its difference from the baseline", () => {
    const [first, second] = table.evaluations[0].standings;
    expect(first).toMatchObject({ scores: { success: { mean: 0.125 }, messages: { mean: 0.5 } }, difference: null });
    expect(first.scores.passAt3!.mean).toBeCloseTo(0.642857 / 2, 6);
    expect(second.successBySeed).toEqual([0.625, 0.125]);
    expect(second.difference).toMatchObject({
      success: { mean: 0.25, low: 0, high: 1 },
      ticks: { mean: 100, low: 100, high: 100 },
    });
    expect(table.heldBack).toEqual(["last"]);
  });

  it("compares a row with a baseline of its own, and names it", () => {
    const rows = study.rows.with(0, { ...study.rows[0], baseline: awkward });
    const cells = [cellOf(0, 0, [2, 0], [{}]), cellOf(1, 0, [2, 8], logged)];
    const own = tableOf(
      { ...study, rows },
      cells.map((cell, index) => ({ ...cell, row: rows[index] })),
    );
    expect(own.evaluations[0].standings.map(({ difference }) => difference.success.mean)).toEqual([-0.5, 0.5]);
    expect(asMarkdown(own)).toMatch(/\| baseline +\| less its baseline /);
    expect(asCsv(own).split("\n")[2].trim()).toMatch(/,grpo$/);
  });

  it("is split in LaTeX, so that it fits a page", () => {
    expect(
      asLatex(table)
        .match(/^\{row\}.*/gm)!
        .slice(0, 2),
    ).toEqual([
      String.raw`{row} & {success} & {less grpo} & {progress} \\`,
      String.raw`{row} & {pass@3} & {pass\textasciicircum{}3} & {ticks} & {messages} \\`,
    ]);
  });

  it("reads training's measures from its metrics, and leaves out those that a method lacks", () => {
    expect(table.training).toEqual([
      {
        row: "grpo",
        rollouts: 0,
        optimiserSteps: null,
        setupEpisodes: 0,
        signalCoverage: null,
        sameOutcomeGroups: null,
        blameMrr: null,
        blameChance: null,
        blameTrials: null,
      },
      {
        row: awkward,
        rollouts: 64,
        optimiserSteps: 14,
        setupEpisodes: 40,
        signalCoverage: 0.75,
        sameOutcomeGroups: 0.5,
        blameMrr: 0.4,
        blameChance: 0.1,
        blameTrials: 7,
      },
    ]);
  });

  it("says whose forms these are, and keeps a name as text", () => {
    expect(asMarkdown(table)).toContain("the compact network's forms of the methods");
    expect(asMarkdown(table)).toContain("| =1+1 \\<b\\>\\| | 0.375 [0.000, 1.000] | +0.250 [0.000, +1.000] |");
    expect(asCsv(table).split("\n")[2]).toMatch(/^val,'=1\+1 <b>\|,2,2,8,0.375,0,1,/);
    expect(successFigure(table.evaluations[0])).toContain("=1+1 &#60;b&#62;|");
  });
});

describe("a study file", () => {
  it("lays the study's recipe over a method's, and a row's over both", () => {
    const { rows, seeds, baseline } = studyWith({
      init: "start.onnx",
      recipe: { reward: "outcome", group: 4 },
      rows: [
        "gspo",
        { name: "dense", method: "gigpo", recipe: { reward: "progress" } },
        { name: "start", episodes: 0 },
      ],
    });
    expect({ seeds, baseline }).toEqual({ seeds: [0, 1], baseline: "gspo" });
    expect(rows.map(({ recipe }) => recipe!.reward)).toEqual([{ outcome: 1 }, { progress: 1 }, { outcome: 1 }]);
    expect(rows[0]).toMatchObject({ episodes: 64, recipe: { ratio: "sequence", group: 4 } });
    expect(rows[2].episodes).toBe(0);
    expect(rows[2].init).toMatch(/studies[\\/]start\.onnx$/);
  });

  it.each([
    [{ rows: ["grpo", "grop"] }, /^rows\[1\]: .*Did you mean "grpo"/],
    [{ rows: ["grpo", { name: "GRPO", method: "gspo" }] }, /^rows\[1\]: "GRPO" is here twice/],
    [{ recipe: { rewrd: "outcome" } }, /^recipe\.rewrd: .*Did you mean "reward"/],
    [{ rows: [{ name: "grpo", baseline: "gpro" }] }, /^rows\[0\].baseline: No row has this name/],
    [{ rows: [{ name: "grpo", recipe: { group: 1 } }] }, /^rows\[0\]\.recipe\.group: /],
    [{ rows: [{ name: "a", agent: "scripted", method: "grpo" }] }, /^rows\[0\]\.method: .*not trained/],
    [{ baseline: "gpro" }, /^baseline: No row has this name/],
    [{ seeds: 1e12 }, /^seeds: Give at most 100/],
    [{ seeds: [1, 1] }, /^seeds\[1\]: /],
    [{ scenarios: ["household", "transport"] }, /^evaluations\[0\]: .*Name the one/],
  ])("is refused with %j", (changes, message) => expect(() => studyWith(changes)).toThrow(message));
});
