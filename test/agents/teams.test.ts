import { beforeAll, describe, expect, it } from "vitest";
import { type Decision, Match, member } from "../../agents/index.js";
import { findFamily } from "../../scenarios/index.js";
import { importTdwMat } from "../../scenarios/tdw-mat/import.js";
import { init, type Scenario, verifyReplay } from "../../sim/index.js";
import { Random } from "../../sim/random.js";
import { describeWithTdwMat } from "../support/needs.js";

beforeAll(init);

const team = (names: string) => names.split(",").map((name) => member(name));
const tasks = (family: string, count: number) =>
  Array.from({ length: count }, (_, index) => findFamily(family)!.scenario("val", index));

async function meanProgress(scenarios: readonly Scenario[], names: string) {
  let sum = 0;
  for (const scenario of scenarios) sum += (await Match.start(scenario, team(names)).play()).result.progress;
  return sum / scenarios.length;
}

describe("teams", () => {
  it("leave room to learn on transport-small", async () => {
    const scenarios = tasks("transport-small", 100);
    expect(await meanProgress(scenarios, "random,random")).toBeLessThan(0.4);
    const scripted = await meanProgress(scenarios, "scripted,scripted");
    expect(scripted).toBeGreaterThan(0.75);
    expect(scripted).toBeLessThan(0.95);
    expect(await meanProgress(scenarios.slice(0, 5), "idle,idle")).toBe(0);
  });

  it("gain from talk on transport-large, and from a partner", async () => {
    const scenarios = tasks("transport-large", 200);
    const silent = await meanProgress(scenarios, "silent,silent");
    expect(await meanProgress(scenarios, "scripted,scripted")).toBeGreaterThanOrEqual(silent + 0.05);
    expect(silent).toBeGreaterThan((await meanProgress(scenarios, "scripted")) + 0.1);
  });

  it("play silent exactly as scripted when there is nobody to talk to, and never talk as silent or rhp", async () => {
    for (const scenario of tasks("transport", 3)) {
      const play = async (names: string) => (await Match.start(scenario, team(names)).play()).result;
      expect((await play("silent")).hash).toBe((await play("scripted")).hash);
      expect((await play("silent,rhp")).messages).toBe(0);
    }
  });

  it("give full sight to the oracle's seat alone", async () => {
    const { episode } = Match.start(tasks("transport", 1)[0], team("oracle,scripted"));
    expect(episode.observe("Alice").objects).toHaveLength(episode.scenario.objects.length);
    expect(episode.observe("Bob").objects.length).toBeLessThan(episode.scenario.objects.length);
  });

  it("refuse the open track when they need options", () => {
    expect(() => Match.start(tasks("transport", 1)[0], team("scripted"), { track: "open" })).toThrow(/guided track/);
  });
});

describe("a match", () => {
  it.each(["scripted,scripted", "rhp,random,scripted"])("of %s ends the same after a restore", async (names) => {
    const random = Random.of("restore", names);
    for (const scenario of tasks("transport", 4)) {
      const whole = await Match.start(scenario, team(names), { seed: 5 }).play();
      const match = Match.start(scenario, team(names), { seed: 5 });
      const tick = random.integer(1, whole.result.ticks - 1);
      while (match.episode.tick < tick) await match.step(tick);
      const snapshot = structuredClone(match.snapshot());
      await match.play();
      expect(await Match.restore(snapshot, team(names)).play()).toEqual(whole);
      expect(verifyReplay(whole)).toBeUndefined();
    }
  });

  it("is the same alone or among others, whose decisions reach a policy in batches", async () => {
    const scripted = member("scripted");
    const sizes: number[] = [];
    const decide = (decisions: readonly Decision[]) => {
      sizes.push(decisions.length);
      return scripted.policy.decide(decisions);
    };
    const counted = { ...scripted, policy: { decide } };
    const scenarios = tasks("transport-small", 8);
    const together = await Promise.all(scenarios.map((scenario) => Match.start(scenario, [counted, counted]).play()));
    expect(sizes[0]).toBe(16);
    expect(sizes.filter((size) => size >= 8).length).toBeGreaterThan(5);
    for (const [index, scenario] of [...scenarios.entries()].reverse()) {
      expect(await Match.start(scenario, [scripted, scripted]).play()).toEqual(together[index]);
    }
  });
});

describeWithTdwMat("teams in TDW-MAT's train episodes", (from) => {
  it("deliver nearly everything", async () => {
    const { scenarios } = await importTdwMat({ from, split: "train" });
    expect(scenarios).toHaveLength(24);
    expect(await meanProgress(scenarios, "oracle,oracle")).toBeGreaterThanOrEqual(0.98);
    expect(await meanProgress(scenarios, "scripted,scripted")).toBeGreaterThanOrEqual(0.97);
  });
});
