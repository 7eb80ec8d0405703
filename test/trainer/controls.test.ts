import { describe, expect, it } from "vitest";
import { controlsResults } from "../../trainer/controls/results.js";
import { passesOf } from "../../trainer/passes.js";

/** A run of `count` tasks in 20 houses, of which the first `wins` succeed. */
function run(count, wins, ticks = 1000) {
  const episodes = Array.from({ length: count }, (_, index) => ({
    ...{ scenario: `t${index}`, house: `h${index % 20}`, index, repeat: 0, success: index < wins },
    ...{ progress: 1, halfwayProgress: 1, ticks: ticks + (index % 7), decisions: 1, messages: 1 },
  }));
  const seat = { policy: "scripted", harness: { name: "base" } };
  const manifest = { scenario: { family: "f", split: "val" }, team: [seat, seat], repeats: 1, episodes: count };
  return { folder: "nowhere", manifest, episodes };
}

const ROWS = {
  team: { kind: "team" },
  robot: { kind: "idle", subject: "the robot" },
  off: { kind: "talk_off", subject: "talk" },
  swapped: { kind: "talk_swapped" },
  shared: { kind: "secrets_shared" },
  oracle: { kind: "oracle" },
  random: { kind: "random" },
  greedy: { kind: "greedy" },
};

function resultsOf(runs) {
  const rows = Object.keys(runs).map((name) => ({ ...ROWS[name], name, title: name }));
  return controlsResults({ folder: "nowhere", rows, notes: [] }, Object.values(runs));
}

describe("the verdict on what a row takes away", () => {
  it.each([
    [100, 90, 0, "needed", "These tasks need talk."],
    [100, 100, 70, "partly_needed", "Some of these tasks need talk."],
    [100, 100, 99, "not_needed", "These tasks do not need talk."],
    [100, 60, 90, "harmful", "These tasks do not need talk."],
    [100, 0, 0, "team_fails", "The team itself fails too often"],
    [100, 30, 30, "team_fails", "The team itself fails too often"],
    [100, 30, 0, "needed", "These tasks need talk."],
    [10, 10, 10, "too_few", "too few tasks"],
    [3, 3, 0, "too_few", "too few tasks"],
    [1, 0, 0, "too_few", "too few tasks"],
  ])("on %i tasks, from %i successes to %i, is %s", (count, team, off, verdict, words) => {
    const { rows, conclusion } = resultsOf({ team: run(count, team), off: run(count, off) });
    expect(rows[1].verdict).toBe(verdict);
    expect(conclusion).toContain(words);
  });

  it("keeps speed apart from success", () => {
    const { rows, conclusion } = resultsOf({ team: run(100, 100), robot: run(100, 100, 1500), off: run(100, 100) });
    expect(rows.map(({ speed }) => speed)).toEqual(["unclear", "slower", "unclear"]);
    expect(rows[1].sentence).toMatch(/^The robot is not needed for success.* faster, by 500 ticks/);
    expect(conclusion).toBe("These tasks need neither the robot nor talk. The robot only makes the team faster.");
  });

  it("does not say that talk is needed because swapped talk misleads", () => {
    const { rows, conclusion } = resultsOf({ team: run(100, 100), off: run(100, 100), swapped: run(100, 10) });
    expect(rows[2].sentence).toMatch(/^Listeners use what is said/);
    expect(conclusion).toBe("These tasks do not need talk.");
  });
});

it.each([
  [10, 95, "recovered"],
  [10, 50, "partly_recovered"],
  [10, 10, "not_recovered"],
  [95, 95, "no_drop"],
])("with %i successes in silence and %i with secrets shared, the verdict is %s", (off, shared, verdict) => {
  expect(resultsOf({ team: run(100, 95), off: run(100, off), shared: run(100, shared) }).rows[2].verdict).toBe(verdict);
});

it("each reference agent is held against its own level", () => {
  const { rows } = resultsOf({ team: run(100, 95), oracle: run(100, 70), random: run(100, 10), greedy: run(100, 70) });
  expect(rows.map(({ verdict }) => verdict)).toEqual([null, "below", "too_few", "above"]);
});

it("a run's pass@k and pass^k count tasks, and only those with every repeat", () => {
  const outcomes = [[true, true], [true, false], [false, false], [true, true], [true]];
  const episodes = outcomes.flatMap((each, task) =>
    each.map((success) => ({ scenario: `${task}`, house: "h", success })),
  );
  const passes = passesOf({ manifest: { repeats: 2 }, episodes });
  expect(passes).toMatchObject({ k: 2, passAtK: { mean: 0.75 }, passAllK: { mean: 0.5 } });
  expect(passesOf({ manifest: { repeats: 2, only: [] }, episodes })).toBeNull();
});
