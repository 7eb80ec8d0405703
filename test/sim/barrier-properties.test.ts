import { beforeAll, expect, it } from "vitest";
import { defineScenario, init, type Observation, parseReplay, verifyReplay } from "../../sim/index.js";
import { Random } from "../../sim/random.js";
import { barrierFault, barrierFaultsOf, roaming, withBarriers } from "../support/barriers.js";
import { NAMES } from "../support/build.js";
import { eventsOf, play } from "../support/play.js";

beforeAll(init);

const seeds = (count: number): number[] => [...Array(count).keys()];

it.each(seeds(6))("random play among barriers breaks no rule, and verifies (seed %i)", (seed) => {
  const played = play(withBarriers(seed, 900), roaming(seed), { seed });
  expect(barrierFaultsOf(played)).toEqual([]);
  expect(verifyReplay(parseReplay(JSON.parse(JSON.stringify(played.replay))))).toBeUndefined();
});

it("the checker finds a body in a closed door, and in a forbidden room", () => {
  const scenario = withBarriers(0, 900);
  const agents = scenario.agents.map((agent) => ({ ...agent, territory: undefined }));
  const played = play(defineScenario({ ...scenario, agents, doors: [], controls: [] }), roaming(0));
  const claiming = (more: object) => ({
    ...played,
    replay: { ...played.replay, scenario: { ...played.replay.scenario, ...more } },
  });
  const doors = scenario.house.doorways.map((_, doorway) => ({ name: "a door", doorway, isOpen: false }));
  expect(barrierFault(claiming({ doors }))).toMatch(/a door at tick/);
  expect(barrierFault(claiming({ agents: agents.map((agent) => ({ ...agent, territory: [] })) }))).toMatch(/tick 0/);
});

it("an agent reaches a control across a border that it sees only past a jamb", () => {
  const { replay } = play(withBarriers(1063, 400, 40), { Ann: ["Press[button_3]"] });
  expect(eventsOf(replay, "press")).toMatchObject([{ agent: "Ann", control: "button_3" }]);
});

it("agents that all make for one doorway and then leave it never block each other", () => {
  for (const seed of seeds(12)) {
    const scenario = withBarriers(seed, 6000);
    const doors = scenario.doors!.map(({ name, doorway }) => ({ name, doorway, isOpen: true }));
    const random = Random.of("meeting", seed);
    const { rooms, area } = random.pick(scenario.house.doorways);
    const meet = `WalkTo[${(area[0] + area[2]) / 2}, ${(area[1] + area[3]) / 2}]`;
    const scripts = NAMES.map((name) => [
      name,
      [meet, ...random.shuffled(rooms).map((room) => `Navigate[${room}]`), meet],
    ]);
    const { replay } = play(defineScenario({ ...scenario, doors, controls: [] }), Object.fromEntries(scripts), {
      seed,
    });
    expect(eventsOf(replay, "result").filter(({ status }) => status !== "done")).toEqual([]);
  }
});

it("a control's secret target changes nothing for another agent until it sees the effect", () => {
  const showsEffect = ({ doors = [], objects }: Observation): boolean =>
    doors.some(({ name, tick }) => name === "held" && tick > 0) || objects.some(({ states }) => states?.is_powered_on);
  let unseenPresses = 0;
  for (const seed of seeds(10)) {
    const scenario = withBarriers(seed, 1200);
    const doorway = seed % scenario.house.doorways.length;
    const decide = roaming(seed);
    const [without, ...others] = [undefined, "held", "toy_0"].map((target) =>
      play(
        defineScenario({
          ...scenario,
          agents: scenario.agents.slice(0, 2).map((agent) => ({ ...agent, territory: undefined })),
          doors: [{ name: "held", doorway, opensBy: "control" }],
          controls: [{ ...scenario.controls![0]!, target }],
          secrets: [{ knownTo: ["Bob"], controls: ["button_1"] }],
        }),
        // Bob stops at once or after one press, so that nothing which he does shows the target.
        (observation) => {
          if (observation.self.name === "Ann") return decide(observation);
          if (observation.doing) return "Continue[]";
          return observation.tick === 0 && seed % 2 === 0 ? "Press[button_1]" : "Done[]";
        },
        { seed },
      ),
    );
    const annsOf = (observations: Observation[]) => observations.filter(({ self }) => self.name === "Ann");
    for (const { observations, replay } of others) {
      const shown = annsOf(observations).find(showsEffect)?.tick ?? Infinity;
      const before = (all: Observation[]) => annsOf(all).filter(({ tick }) => tick < shown);
      const last = before(observations).at(-1)!.tick;
      expect(before(observations)).toEqual(before(without!.observations));
      unseenPresses += eventsOf(replay, "press").filter(({ isPressed, tick }) => isPressed && tick < last).length;
    }
  }
  expect(unseenPresses).toBeGreaterThan(5);
});
