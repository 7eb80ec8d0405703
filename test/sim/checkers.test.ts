// A checker that cannot fail proves nothing, so each is given a sound episode with one fault planted in it.
import { beforeAll, expect, it } from "vitest";
import { init, type Observation } from "../../sim/index.js";
import { scenarioOf, thing } from "../support/build.js";
import { faultsOf, INVARIANTS } from "../support/invariants.js";
import { eventsOf, type Played, play } from "../support/play.js";

let sound: Played;
beforeAll(async () => {
  await init();
  const objects = [thing("apple_1", [3, 0, 2]), thing("pear_1", [5, 0, 0.2])];
  const scenario = scenarioOf({
    objects,
    agents: [
      [1, 2],
      [0.3, 0.3],
    ],
  });
  sound = play(scenario, { Ann: ["Grasp[apple_1]", "Wait[]", "PutDown[apple_1]"] });
});

const standAt = (x: number, z: number) => (played: Played) => {
  played.replay.poses.agents[0] = [0, x, z, 90];
};
const pearAt = (x: number, y: number, z: number) => (played: Played) => {
  played.replay.poses.objects[1] = [5, x, y, z, 0, 0, 0, 1];
};
const tell = (change: (first: Observation) => Partial<Observation>) => (played: Played) => {
  Object.assign(played.observations[0]!, change(played.observations[0]!));
};
const sightingOf = (name: string) => tell(({ objects }) => ({ objects: [{ ...objects[0]!, name }] }));

const PLANTED: [keyof typeof INVARIANTS, RegExp, (played: Played) => void][] = [
  ["outOfWalls", /Ann is in a wall/, standAt(3.81, 1)],
  ["outOfFurniture", /Ann is in table/, standAt(1, 2.81)],
  ["outOfEachOther", /Bob is in Ann/, standAt(0.69, 0.3)],
  ["withinSpeed", /moves too fast/, ({ replay }) => replay.poses.agents.splice(0, 1, [0, 1, 2, 90, 10, 1.45, 2, 90])],
  ["withinSpeed", /turns too fast/, ({ replay }) => replay.poses.agents.splice(0, 1, [0, 1, 2, 90, 10, 1, 2, 170])],
  ["objectsInHouse", /pear_1 .* tick 5/, pearAt(5, 0.05, -0.5)],
  ["objectsInHouse", /pear_1 .* tick 5/, pearAt(5, -0.1, 0.2)],
  ["objectsInHouse", /pear_1 .* tick 5/, pearAt(9, 0.2, 3)],
  ["objectsInHouse", /pear_1 .* tick 5/, pearAt(3.5, 0.05, 0.2)],
  [
    "inOnePlace",
    /apple_1 is with Ann/,
    ({ replay }) => replay.events.push({ ...eventsOf(replay, "pick_up")[0]!, agent: "Bob" }),
  ],
  ["inOnePlace", /Ann holds apple_1/, tell(({ self }) => ({ self: { ...self, hands: ["apple_1", null] } }))],
  ["commandsCostTicks", /was free/, ({ replay }) => Object.assign(eventsOf(replay, "result")[0]!, { tick: 0 })],
  ["commandsCostTicks", /miscounted/, ({ replay }) => replay.result.decisions--],
  ["onlyWhatWasSeen", /knows of pear_1/, sightingOf("pear_1")],
  [
    "onlyWhatWasSeen",
    /knows where Bob is/,
    tell(({ self }) => ({ partners: [{ ...self, name: "Bob", position: [0.3, 0.3] }] })),
  ],
  ["noUnseenNames", /told of pear_1/, tell(() => ({ options: ["Grasp[pear_1]"] }))],
  ["guidanceByTrack", /open track/, ({ replay }) => Object.assign(replay, { track: "open" })],
];

it("finds no fault in the sound episode, and has a planted one for every checker", () => {
  expect(faultsOf(sound)).toEqual([]);
  expect(new Set(PLANTED.map(([name]) => name))).toEqual(new Set(Object.keys(INVARIANTS)));
});

it.each(PLANTED)("%s reports %s", (name, report, plant) => {
  const played = structuredClone(sound);
  plant(played);
  expect(INVARIANTS[name](played)).toMatch(report);
});
