import { beforeAll, describe, expect, it } from "vitest";
import { findFamily } from "../../scenarios/families.js";
import { init } from "../../sim/index.js";
import { Random } from "../../sim/random.js";
import { flat, scenarioOf, thing } from "../support/build.js";
import { CROWDS, type Crowd, jamsIn, meetingIn } from "../support/crowds.js";
import { INVARIANTS } from "../support/invariants.js";
import { codesOf, eventsOf, play } from "../support/play.js";

beforeAll(init);

const SEEDS = 8;

function expectNoJams(title: string, make: (count: number, random: Random) => Crowd): void {
  const { outOfWalls, outOfEachOther, withinSpeed, objectsInHouse } = INVARIANTS;
  for (const count of [2, 3, 4]) {
    for (let seed = 0; seed < SEEDS; seed++) {
      const { scenario, scripts } = make(count, Random.of(title, count, seed));
      const played = play(scenario, scripts, { seed });
      const checkers = seed === 0 ? [outOfWalls, outOfEachOther, withinSpeed, objectsInHouse] : [];
      const faults = [...jamsIn(played.replay), ...checkers.flatMap((check) => check(played) ?? [])];
      expect(faults, `${count} agents, seed ${seed}`).toEqual([]);
    }
  }
}

describe("2, 3 and 4 agents get through when they", () => {
  it.each(Object.entries(CROWDS))("%s", expectNoJams);

  it("meet in a doorway of a generated house", () => {
    const family = findFamily("transport")!;
    expectNoJams("generated", (count, random) =>
      meetingIn(family.scenario("val", random.integer(0, 3)), count, random),
    );
  });
});

describe("giving way", () => {
  it("is done even by an agent that has stopped for good", () => {
    const scenario = scenarioOf({
      house: flat({ width: 0.6 }),
      agents: [
        [2, 2],
        [4.1, 2],
      ],
    });
    const { replay } = play(scenario, { Ann: ["WalkTo[6, 2]"] });
    expect(eventsOf(replay, "give_way")[0]).toMatchObject({ agent: "Bob", to: "Ann" });
    expect(jamsIn(replay)).toEqual([]);
  });
});

it("reaches an object when something stands on the only place from which it is in reach", () => {
  const slab = {
    name: "slab",
    class: "table",
    room: "bedroom",
    position: [9.2, 0, 1.2],
    size: [2, 0.5, 2.4],
  } as const;
  const objects = [
    thing("pear", [1, 0, 1]),
    thing("apple", [9.65, 0.5, 0.8]),
    thing("box", [7.95, 0, 0.8], { size: [0.2, 0.2, 0.2] }),
  ];
  const scenario = scenarioOf({
    house: flat({ furniture: [slab] }),
    objects,
    targets: ["pear"],
    agents: [[5, 0.8]],
  });
  expect(codesOf(play(scenario, { Ann: ["Grasp[apple]"] }).replay)).toEqual(["ok"]);
});

describe("the judge of jams", () => {
  it("reports a walk that ran out of time, gave up, or ended far from its goal", () => {
    const walk = { Ann: ["WalkTo[7, 2]"] };
    expect(jamsIn(play(scenarioOf({ limits: { ticks: 20 } }), walk).replay)).toEqual(["livelock"]);
    const { replay } = play(scenarioOf(), walk);
    const [result] = eventsOf(replay, "result");
    expect(jamsIn({ ...replay, events: [{ ...result!, code: "blocked" }] })).toEqual(["blocked"]);
    expect(jamsIn({ ...replay, events: [{ ...result!, tick: 5 }] })).toEqual(["short"]);
  });
});
