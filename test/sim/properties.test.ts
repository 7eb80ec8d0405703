import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { Match, member } from "../../agents/index.js";
import { defineScenario, init, type Observation, Playback, type Replay, type Scenario } from "../../sim/index.js";
import { scenarioOf, thing } from "../support/build.js";
import { anything, generated, messyFlat, nonsense } from "../support/chaos.js";
import { floorGap } from "../support/geometry.js";
import { faultsOf, INVARIANTS } from "../support/invariants.js";
import { play, resultsOf } from "../support/play.js";

beforeAll(init);

const seeds = fc.nat(1_000_000);
const briefly = (agents: number, numRuns: number) => ({ seed: agents, numRuns, endOnFailure: true });

describe.each([1, 2, 3, 4])("with %i agents, every invariant holds", (agents) => {
  it.each([
    ["in a messy flat", messyFlat],
    ["in a generated house", generated],
  ])("under random commands %s", (_, make) => {
    const holds = fc.property(seeds, (seed) => {
      expect(faultsOf(play(make(agents, seed, 600), anything(seed), { seed }))).toEqual([]);
    });
    fc.assert(holds, briefly(agents, 3));
  });

  it("under nonsense, on either track", () => {
    const commands = fc.array(nonsense(messyFlat(agents, 0)), { minLength: 40, maxLength: 40 });
    const holds = fc.property(seeds, commands, fc.constantFrom("guided", "open"), (seed, odd, track) => {
      expect(faultsOf(play(messyFlat(agents, seed, 400), anything(seed, odd), { seed, track }))).toEqual([]);
    });
    fc.assert(holds, briefly(agents, 4));
  });
});

it.each(["scripted,scripted", "rhp,random,oracle"])("every invariant holds for the team %s", async (team) => {
  const members = team.split(",").map((name) => member(name));
  const match = Match.start(generated(4, 1, 1500), members);
  const observations: Observation[] = [];
  while (match.episode.status === "running") {
    observations.push(...match.episode.due.map((name) => match.episode.observe(name)));
    await match.step();
  }
  expect(match.episode.result.progress).toBeGreaterThan(0);
  expect(faultsOf({ replay: match.episode.replay(), observations })).toEqual([]);
});

it("answers any nonsense with a code and a short sentence, at the cost of a tick", () => {
  const scenario = scenarioOf({ limits: { ticks: 100_000 }, goal: { ...scenarioOf().goal, endsOnSuccess: false } });
  const commands = fc.sample(nonsense(scenario), { seed: 1, numRuns: 1500 });
  const played = play(scenario, { Ann: commands });
  const results = resultsOf(played.replay);
  expect(results).toHaveLength(commands.length);
  expect(new Set(results.map(({ code }) => code)).size).toBeGreaterThan(5);
  expect(results.filter(({ feedback }) => !/^.{5,700}[.?]$/su.test(feedback))).toEqual([]);
  expect(INVARIANTS.commandsCostTicks(played)).toBeUndefined();
});

describe("what an agent has not seen", () => {
  /** Nearer than this, a thing on the floor is stepped round whether it was seen or not. */
  const FELT = 1.2;

  function isAlwaysFarFrom(replay: Replay, [x, , z]: readonly number[]): boolean {
    const playback = new Playback(replay);
    const ticks = Array.from({ length: replay.result.ticks + 1 }, (_, tick) => tick);
    return ticks.every((tick) => floorGap(playback.agentAt(0, tick).position, [x!, 0, z!]) > FELT);
  }

  /** The goal is left out: the agent is told the classes and numbers in it. */
  const experience = (observations: Observation[]) => observations.map(({ briefing: _, ...rest }) => rest);

  it("can be moved, renamed or removed without changing any of its observations", () => {
    let tried = 0;
    for (let seed = 0; seed < 8; seed++) {
      const scenario = generated(1, seed, 500);
      const decide = anything(seed, fc.sample(nonsense(scenario), { seed, numRuns: 20 }));
      const { replay, observations } = play(scenario, decide, { seed });
      const seen = new Set(replay.beliefs[0]!.objects.map(({ name }) => name));
      const hidden = scenario.objects.filter(
        ({ name, position }) => !seen.has(name) && isAlwaysFarFrom(replay, position),
      );
      if (hidden.length < 2) continue;
      const rest = scenario.objects.filter((object) => !hidden.includes(object));
      const variants = [
        rest,
        [...hidden.map((object, index) => ({ ...object, name: `renamed_${index}` })), ...rest].reverse(),
        [...rest, ...hidden.map((object, index) => ({ ...object, ...hidden.at(index - 1)!, name: object.name }))],
      ];
      for (const objects of variants) {
        // Whatever is left of the goal is out of reach in the time, as it was before.
        const wanted = scenario.goal.propositions.flatMap((proposition) => proposition.objects);
        const left = objects.map(({ name }) => name).filter((name) => wanted.includes(name));
        if (left.length === 0) continue;
        const propositions = [{ predicate: "is_delivered" as const, objects: left, number: 1 }];
        const goal = { ...scenario.goal, propositions, endsOnSuccess: false };
        const variant: Scenario = defineScenario({ ...scenario, objects, goal });
        expect(experience(play(variant, decide, { seed }).observations)).toEqual(experience(observations));
        tried++;
      }
    }
    expect(tried).toBeGreaterThan(10);
  });

  it("would show in that comparison if the agent had seen it", () => {
    const withPearAt = (x: number, z: number) => {
      const objects = [thing("apple", [3, 0, 2]), thing("pear", [x, 0, z])];
      return experience(play(scenarioOf({ objects }), { Ann: ["Wait[]"] }).observations);
    };
    expect(withPearAt(5, 0.3)).toEqual(withPearAt(5, 0.2));
    expect(withPearAt(5, 2)).not.toEqual(withPearAt(5, 0.2));
  });

  it.each(["Grasp[?]", "Navigate[?]", "Explore[?]", "PutDown[?]", "PutIn[?, ?]", "Grasp[?x]"])(
    "gets the same words from %s as what does not exist",
    (template) => {
      const apple = thing("apple", [3, 0, 2]);
      const answer = (name: string, sketch: Parameters<typeof scenarioOf>[0]) =>
        resultsOf(play(scenarioOf(sketch), { Ann: [template.replaceAll("?", name)] }).replay)[0];
      const withPear = answer("pear", { objects: [apple, thing("pear", [5, 0, 0.2])] });
      expect(withPear).toMatchObject({ code: "unknown_name" });
      expect(withPear).toEqual(answer("pear", { objects: [apple] }));
      const blind = { senses: { knowsFurniture: false } };
      const unseenTable = answer("table", blind)!;
      expect(unseenTable.feedback.replace("table", "chair")).toBe(answer("chair", blind)!.feedback);
    },
  );
});
