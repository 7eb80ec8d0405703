import { beforeAll, describe, expect, it } from "vitest";
import { defineHouse, Episode, init, Playback, type Scenario, verifyReplay } from "../../sim/index.js";
import { barrierFaultsOf, positionAtEnd } from "../support/barriers.js";
import { flat, type Sketch, scenarioOf, thing } from "../support/build.js";
import { codesOf, eventsOf, following, play, playOn, resultsOf } from "../support/play.js";

beforeAll(init);

/** Ann keeps to the kitchen and faces east, and Bob keeps to the bedroom and faces west. Each has one hand. */
function split(more: Sketch = {}): Scenario {
  return scenarioOf({
    agents: [
      { position: [1, 2], territory: ["kitchen"], hands: 1 },
      { position: [8, 2], territory: ["bedroom"], hands: 1, heading: -90 },
    ],
    objects: [thing("mug", [2, 0, 1.6]), thing("far", [7.5, 0, 1.8]), thing("near", [4.9, 0, 2.3])],
    senses: { fieldOfView: 360 },
    goal: { propositions: [{ predicate: "is_on_top", objects: ["mug"], targets: ["bed"] }] },
    ...more,
  });
}

const waits = (count: number): string[] => Array(count).fill("Wait[]");

describe("a territory", () => {
  it.each(["Navigate[bedroom]", "Navigate[bed]", "Navigate[far]", "WalkTo[9, 1]"])("stops %s at its border", (walk) => {
    const played = play(split(), { Ann: [walk] });
    expect(resultsOf(played.replay)).toMatchObject([
      { status: "done", feedback: expect.stringContaining("You may not enter bedroom. Only Bob may.") },
    ]);
    const { position, heading } = new Playback(played.replay).agentAt(0, played.replay.result.ticks);
    expect(Math.hypot(position[0] - 3.75, position[2] - 2)).toBeLessThan(0.06);
    expect(Math.abs(heading - 90)).toBeLessThan(16);
    expect(barrierFaultsOf(played)).toEqual([]);
  });

  it.each(["Explore[bedroom]", "Grasp[far]", "Pick[far]", "Rearrange[mug, on, bed]"])("refuses %s", (command) => {
    expect(resultsOf(play(split(), { Ann: [command] }).replay)).toMatchObject([
      { status: "refused", code: "territory", feedback: expect.stringContaining("Only Bob may.") },
    ]);
  });

  it("lets an agent take what it can reach from the border", () => {
    expect(codesOf(play(split(), { Ann: ["Pick[near]", "Grasp[near]"] }).replay)).toEqual(["too_far", "ok"]);
  });

  it("is left out of Explore's options, and kept to by Wander", () => {
    const played = play(split(), { Ann: Array(12).fill("Wander[]") });
    expect(played.observations[0]!.options!.filter((each) => each.startsWith("Explore"))).toEqual(["Explore[kitchen]"]);
    expect(new Set(codesOf(played.replay))).toEqual(new Set(["ok"]));
    expect(barrierFaultsOf(played)).toEqual([]);
  });

  it.each([0.2, 1.5])("keeps an agent's room its own in a doorway %d m deep", (length) => {
    const scenario = split({ house: flat({ length }), objects: [thing("mug", [2, 0, 1])] });
    const { observations } = play(scenario, { Ann: ["Navigate[bedroom]", `WalkTo[${4 + length / 2 - 0.01}, 2]`] });
    expect(observations.filter(({ self }) => self.name === "Ann").map(({ self }) => self.room)).not.toContain(
      "bedroom",
    );
  });

  it.each([
    ["walls", 0.2],
    ["no walls", 0],
  ])("sends a walk round a forbidden room, in a house with %s", (_, gap) => {
    const room = (name: string, area: [number, number, number, number]) => ({ name, type: name, areas: [area] });
    const house = defineHouse({
      name: "ring",
      rooms: [
        room("west", [0, 0, 3, 6]),
        room("middle", [3 + gap, 0, 6, 3]),
        room("hall", [3 + gap, 3 + gap, 6, 6]),
        room("east", [6 + gap, 0, 9, 6]),
      ],
      doorways: (gap ? [1, 4.5] : []).flatMap((z) => [
        { rooms: ["west", z < 3 ? "middle" : "hall"], area: [3, z, 3.2, z + 1] },
        { rooms: ["east", z < 3 ? "middle" : "hall"], area: [6, z, 6.2, z + 1] },
      ]),
    });
    const scenario = scenarioOf({
      house,
      agents: [{ position: [1, 1.5], territory: ["west", "hall", "east"] }],
      objects: [thing("mug", [0.3, 0, 0.3])],
      goal: { propositions: [{ predicate: "is_in_room", objects: ["mug"], targets: ["east"] }] },
    });
    const played = play(scenario, { Ann: ["WalkTo[8, 1.5]"] });
    expect(positionAtEnd(played.replay, 0)[0]).toBeCloseTo(8, 0);
    expect(played.replay.result.ticks).toBeLessThan(330);
    expect(barrierFaultsOf(played)).toEqual([]);
  });
});

describe("a handover", () => {
  it.each(["Place", "Rearrange"])("by %s leaves the object beside the way, where both can take it", (skill) => {
    const leave = `${skill}[mug, on, floor_bedroom]`;
    const { replay, observations } = play(split(), {
      Ann: ["Grasp[mug]", leave, "Pick[mug]", leave],
      Bob: [...waits(9), "Navigate[kitchen]", "Rearrange[mug, on, bed]"],
    });
    expect(observations.find(({ self }) => self.hands.includes("mug"))!.options).toContain(leave);
    expect(codesOf(replay)).toEqual(["ok", "ok", "ok", "ok"]);
    const [x, , z] = new Playback(replay).objectAt(0, resultsOf(replay)[1]!.tick).position;
    expect(x).toBeGreaterThan(4.2);
    expect(Math.abs(z - 2)).toBeGreaterThan(0.5);
    expect(replay.result.success).toBe(true);
  });

  const meeting = {
    Ann: ["Grasp[mug]", "Navigate[bedroom]", ...waits(2), "Give[mug, Bob]"],
    Bob: ["Navigate[kitchen]", ...waits(5), "Rearrange[mug, on, bed]"],
  };

  it("by Give wakes the receiver, who keeps to its command", () => {
    const { replay, observations } = play(split(), meeting);
    const [given] = eventsOf(replay, "give");
    expect(given).toMatchObject({ agent: "Ann", object: "mug", to: "Bob", hand: 0 });
    expect(observations.find(({ self, tick }) => self.name === "Bob" && tick === given!.tick)).toMatchObject({
      wake: ["sighting"],
      doing: "Wait[]",
      self: { hands: ["mug"] },
    });
    expect(observations.some(({ options }) => options!.includes("Give[mug, Bob]"))).toBe(true);
    expect(new Playback(replay).objectAt(0, given!.tick).custody).toEqual({ holder: 1, hand: 0 });
    expect(replay.result.success).toBe(true);
    expect(verifyReplay(replay)).toBeUndefined();
  });

  it.each([
    ["too_far", "Give[mug, Bob]", []],
    ["hands_full", "Give[mug, Bob]", ["Grasp[far]", "Navigate[kitchen]"]],
    ["unknown_name", "Give[mug, Ann]", []],
    ["not_holding", "Give[near, Bob]", []],
  ])("by Give ends with %s", (code, command, Bob) => {
    const { replay } = play(split(), { Ann: ["Grasp[mug]", ...waits(6), command], Bob });
    expect(codesOf(replay).at(-1)).toBe(code);
    expect(eventsOf(replay, "give")).toEqual([]);
  });

  it("fails the receiver's Grasp if it fills the last free hand", () => {
    const scenario = split({
      agents: [[1.6, 2], { position: [2.4, 2.3], hands: 1 }],
      costs: { pickUp: 20 },
    });
    const { replay } = play(scenario, { Ann: ["Pick[mug]", "Give[mug, Bob]"], Bob: ["Wait[]", "Grasp[far]"] });
    expect(codesOf(replay, "Bob")).toEqual(["ok", "hands_full"]);
  });

  it("goes on exactly from a snapshot in the middle of Give", () => {
    const whole = play(split(), meeting).replay;
    const { tick } = eventsOf(whole, "give")[0]!;
    const decide = following(meeting);
    const episode = new Episode(split());
    while (episode.tick < tick - 1) {
      const commands = episode.due.map((name) => [name, decide(episode.observe(name))]);
      episode.step(Object.fromEntries(commands), { untilTick: tick - 1 });
    }
    expect(episode.observe("Ann").doing).toBe("Give[mug, Bob]");
    const restored = Episode.restore(structuredClone(episode.snapshot()));
    playOn(restored, decide);
    expect(restored.replay()).toEqual(whole);
  });
});
