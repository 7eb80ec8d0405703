import { beforeAll, expect, it } from "vitest";
import { Episode, InputError, init, type Scenario, verifyReplay } from "../../sim/index.js";
import { scenarioOf, thing } from "../support/build.js";
import { codesOf, following, play } from "../support/play.js";

beforeAll(init);

const FETCH = { Ann: ["Explore[kitchen]", "Grasp[apple]", "Deliver[]"] };

it("is not moved by a player that scribbles on its observations", () => {
  const follow = following(FETCH);
  const { replay } = play(scenarioOf(), (observation) => {
    for (const sighting of observation.objects) Object.assign(sighting.position, [9, 9, 9]);
    for (const sighting of observation.objects) Object.assign(sighting, { missing: true });
    return follow(observation);
  });
  expect(replay.result).toEqual(play(scenarioOf(), FETCH).replay.result);
  expect(verifyReplay(replay)).toBeUndefined();
});

it("names a wrong track, and a scenario that was never checked", () => {
  expect(() => new Episode(scenarioOf(), { track: "Guided" as "guided" })).toThrow(/guided or open, not "Guided"/);
  expect(() => new Episode({ id: "raw" } as Scenario)).toThrow(InputError);
});

it.each([
  [0.5, "ok", 1],
  [0.01, "no_room", 0],
])("Deliver into a drop-off of radius %f says %s", (radius, code, progress) => {
  const scenario = scenarioOf({ objects: [thing("apple", [3.8, 0, 0.2])] });
  const goal = { ...scenario.goal, dropOff: { furniture: "bed", radius }, endsOnSuccess: false };
  const { replay } = play(scenarioOf({ goal }), FETCH);
  expect(codesOf(replay).at(-1)).toBe(code);
  expect(replay.result.progress).toBe(progress);
});
