import { describe, expect, it } from "vitest";
import { Random } from "../../sim/random.js";
import { type Estimate, Sample, scoresOf } from "../../trainer/statistics.js";
import { row } from "../server/rows.js";

function expectNear(estimate: Estimate | null, [mean, low, high]: readonly [number, number, number]): void {
  expect(estimate).toEqual({
    mean: expect.closeTo(mean, 3),
    low: expect.closeTo(low, 3),
    high: expect.closeTo(high, 3),
  });
}

const range = (count: number): number[] => [...Array(count).keys()];

describe("intervals", () => {
  it("are Student's when every episode has its own house", () => {
    // The standard error is √(2.5 / 5), and t with 4 degrees of freedom is 2.7764.
    const sample = new Sample([1, 2, 3, 4, 5].map((ticks) => row(ticks, { ticks })));
    expectNear(scoresOf(sample).ticks, [3, 1.0368, 4.9632]);
  });

  it("do not narrow when repeats only say the same again", () => {
    const rows = range(5).map((i) => row(i, { ticks: 50 + i, success: i < 2 }));
    const repeated = range(10).flatMap((repeat) => rows.map((item) => ({ ...item, repeat })));
    const [once, often] = [scoresOf(new Sample(rows)), scoresOf(new Sample(repeated))];
    for (const measure of ["ticks", "success"] as const) {
      expectNear(often[measure], [once[measure].mean, once[measure].low!, once[measure].high!]);
    }
  });

  it("go over tasks in a single house, over repeats of a single task, and are absent for one episode", () => {
    const inOneHouse = range(3).map((i) => row(i, { house: "home" }));
    expect(new Sample(inOneHouse).units).toEqual({ unit: "task", count: 3 });
    expect(new Sample(range(4).map((repeat) => row(0, { repeat }))).units).toEqual({ unit: "episode", count: 4 });
    expect(scoresOf(new Sample([row(0)])).ticks).toEqual({ mean: 100, low: null, high: null });
  });

  it("leave room for failure when every episode succeeded", () => {
    // Wilson's lower end for n of n is n / (n + t²), and t with 9 degrees of freedom is 2.2622.
    expectNear(scoresOf(new Sample(range(10).map((i) => row(i, { success: true })))).success, [1, 0.6615, 1]);
  });

  it("cover a ratio by leaving out each house", () => {
    // Left out in turn: 5/6, 4/6 and 3/4. Their variance is (2/3)(2/144), and t with 2 degrees of freedom is 4.3027.
    const parts = [
      [1, 2],
      [2, 2],
      [3, 4],
    ] as const;
    const sample = new Sample(parts.map(([messages, decisions], i) => row(i, { messages, decisions })));
    const ratio = sample.ratio(
      ({ messages }) => messages,
      ({ decisions }) => decisions,
    );
    expectNear(ratio, [0.75, 0.336, 1.164]);
    expect(
      sample.ratio(
        () => 1,
        () => 0,
      ),
    ).toBeNull();
  });

  it("cover the truth about 95 times in 100 when houses differ, which intervals over episodes do not", () => {
    const random = Random.of("coverage");
    const covered = { byHouse: 0, byEpisode: 0, success: 0 };
    const covers = ({ low, high }: Estimate): number => Number(low! <= 0.5 && 0.5 <= high!);
    for (let trial = 0; trial < 1000; trial++) {
      const rows = range(20).flatMap((house) => {
        const ease = random.between(0.2, 0.8);
        const play = () => ({ progress: ease + random.between(-0.2, 0.2), success: random.chance(ease) });
        return range(10).map((task) => row(house * 10 + task, { house: `${house}`, ...play() }));
      });
      const { progress, success } = scoresOf(new Sample(rows));
      covered.byHouse += covers(progress);
      covered.success += covers(success);
      covered.byEpisode += covers(
        new Sample(rows.map((item) => ({ ...item, house: item.id }))).mean((item) => item.progress),
      );
    }
    for (const count of [covered.byHouse, covered.success]) expect(Math.abs(count - 950)).toBeLessThan(25);
    expect(covered.byEpisode).toBeLessThan(700);
  });
});

describe("a gain in a paired share", () => {
  const gainOf = (wins: number, ties: number) =>
    new Sample(
      Array.from({ length: wins + ties }, (_, index) => ({
        house: `${index}`,
        scenario: `${index}`,
        gain: +(index < wins),
      })),
    ).gain(({ gain }) => gain);

  it("is in doubt where a sign test is, and only there", () => {
    expect(gainOf(3, 7).low).toBeLessThan(0);
    expect(gainOf(4, 46).low).toBeLessThan(0);
    expect(gainOf(8, 42).low).toBeGreaterThan(0);
  });

  it("is not certain after ties alone", () => {
    // 2.262 is t for 9 degrees of freedom.
    expect(gainOf(0, 10).high).toBeCloseTo((2.262 * Math.SQRT2) / 12, 3);
  });
});
