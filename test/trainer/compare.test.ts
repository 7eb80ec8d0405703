import { describe, expect, it } from "vitest";
import type { EpisodeRow, Manifest, Run } from "../../server/formats/run-folder.js";
import { compareRuns } from "../../trainer/compare.js";
import { row } from "../server/rows.js";

function run(team: string, episodes: readonly EpisodeRow[], terms: Partial<Manifest> = {}): Run {
  const manifest: Manifest = {
    format: "cohabit-run",
    version: 1,
    cohabit: "0.1.0",
    engine: 1,
    scenario: { family: "transport-v1", split: "val" },
    team: team.split(",").map((policy) => ({ policy, harness: { name: "base" } })),
    track: "guided",
    seed: 0,
    episodes: episodes.length,
    repeats: 1,
    ...terms,
  };
  return { folder: `runs/${team}`, manifest, episodes };
}

const scoring = (...values: number[]): EpisodeRow[] =>
  values.map((progress, index) => row(index, { progress, tags: { task: index < 2 ? "food" : "stuff" } }));

describe("comparing runs", () => {
  const solo = run("rhp", scoring(0.1, 0.5, 0.6));
  const pair = run("rhp,rhp", scoring(0.3, 0.8, 1).reverse());

  it("pairs by task, whatever the order", () => {
    // The differences are 0.2, 0.3 and 0.4, so the margin is 4.3027 × 0.1 / √3.
    const { overall, notes } = compareRuns([solo, pair]);
    const { mean, low, high } = overall[1]!.difference!.scores.progress;
    expect([mean, low, high]).toEqual([0.3, 0.0516, 0.5484].map((value) => expect.closeTo(value, 3)));
    expect(overall[0]!.difference).toBeNull();
    expect(notes).toEqual([]);
  });

  it("gives (team − solo) / team against the team's own solo run, overall and by task", () => {
    const { overall, groups } = compareRuns([pair, run("idle", scoring(0, 0, 0)), solo]);
    expect(overall.map(({ efficiency }) => efficiency?.solo)).toEqual(["rhp", undefined, undefined]);
    expect(overall[0]!.efficiency!.mean).toBeCloseTo(0.9 / 2.1);
    expect(groups.map(({ value, standings }) => [value, standings[0]!.efficiency!.mean])).toEqual([
      ["food", expect.closeTo(0.5 / 1.1)],
      ["stuff", expect.closeTo(0.4)],
    ]);
  });

  it("says when runs are unfinished, differ in seed, or share only some episodes", () => {
    const { overall, notes } = compareRuns([solo, run("idle", scoring(0, 0), { episodes: 3, seed: 7 })]);
    expect(overall[1]!.difference).toMatchObject({ pairs: 2, scores: { progress: { mean: expect.closeTo(-0.3) } } });
    expect(notes.join("\n")).toMatch(
      /idle has 2 of its 3 episodes.*\n.*share only 2 of their 3 and 2.*\n.*seed: 0 and 7/,
    );
  });

  it("does not pair a scenario file with an edited copy", () => {
    const from = (digest: string) => ({
      scenario: { path: "a.yaml", files: [{ name: "a.yaml", id: "task-0", digest }] },
    });
    const { overall, notes } = compareRuns([
      run("rhp", scoring(1), from("old")),
      run("rhp,rhp", scoring(1), from("new")),
    ]);
    expect(overall[1]).toMatchObject({ difference: null, efficiency: null });
    expect(notes).toEqual([expect.stringContaining("share no episode")]);
  });
});
