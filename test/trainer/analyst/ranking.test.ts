import { describe, expect, it } from "vitest";
import type { ErrorClass } from "../../../trainer/analyst/analyst.js";
import { type EpisodeErrorCounts, rankClasses } from "../../../trainer/analyst/ranking.js";

function episode(progress: number, counts: Partial<Record<ErrorClass, number>> = {}): EpisodeErrorCounts {
  const first = { replay: `${progress}.json`, decision: 0, tick: 0, agent: "Ann", command: "Wait[]", evidence: "" };
  const errors = new Map(Object.entries(counts).map(([kind, count]) => [kind as ErrorClass, { count, first }]));
  return { success: progress === 1, progress, errors };
}

const orderOf = (episodes: EpisodeErrorCounts[]) =>
  rankClasses(episodes).classes.map((each) => [each.class, each.contrast]);

describe("the ranking of errors", () => {
  it("puts a rare error that goes with failure above a common one that does not", () => {
    const episodes = [
      episode(0.5, { idling: 60, broken_order: 1 }),
      episode(0.2, { idling: 10, broken_order: 1 }),
      episode(0.4),
      episode(1, { idling: 20, empty_talk: 1 }),
      episode(1, { idling: 10 }),
    ];
    // Idling: the failure has more in two of the six pairs, and fewer in three.
    expect(orderOf(episodes)).toEqual([
      ["broken_order", 4 / 6],
      ["idling", -1 / 6],
      ["empty_talk", -0.5],
    ]);
    const { classes, ...sides } = rankClasses(episodes);
    expect(sides).toEqual({ split: "outcome", worse: 3, better: 2, unexplained: 1 });
    expect(classes[0]).toMatchObject({
      worse: { share: 2 / 3 },
      better: { share: 0 },
      example: { replay: "0.2.json" },
    });
  });

  it("compares by progress when everything failed, as near the middle as ties allow", () => {
    const episodes = [
      episode(0, { idling: 1 }),
      episode(0, { idling: 1 }),
      episode(0, { idling: 2 }),
      episode(0.3),
      episode(0.6),
    ];
    expect(rankClasses(episodes)).toMatchObject({ split: "progress", worse: 3, better: 2 });
    expect(orderOf(episodes)).toEqual([["idling", 1]]);
  });

  it.each([
    [0, "all_failed"],
    [1, "none_failed"],
  ])("goes by the share of episodes when all have progress %d", (progress, split) => {
    const episodes = [episode(progress, { idling: 1, empty_talk: 9 }), episode(progress, { idling: 1 })];
    expect(rankClasses(episodes).split).toBe(split);
    expect(orderOf(episodes)).toEqual([
      ["idling", null],
      ["empty_talk", null],
    ]);
  });
});
