import { beforeAll, describe, expect, it } from "vitest";
import { LOADS } from "../../scenarios/catalogue/loads.js";
import { Layout } from "../../sim/house/layout.js";
import { Episode, init, Playback, parseReplay, verifyReplay } from "../../sim/index.js";
import { boxAt, formationFor, formationOf } from "../../sim/loads/formation.js";
import { routeForLoad } from "../../sim/loads/route.js";
import { standingPoses } from "../../sim/loads/standing.js";
import { flat, scenarioOf, TABLE_TOP, thing } from "../support/build.js";
import { cooperating, loadBoxAt, loadFaultsOf, meddling, overlapIn, removal, withBarriers } from "../support/loads.js";
import { codesOf, eventsOf, following, play, playOn, resultsOf } from "../support/play.js";

beforeAll(init);

const CARRY = "Carry[sofa, bedroom]";
const sofa = thing("sofa", [2, 0, 0.5], LOADS.sofa);
const house = flat({ width: 1 });
const agentAt = (position, more = {}) => ({ position, strength: 30, sight: "full", hands: 1, ...more });
const pair = [agentAt([1, 1.6]), agentAt([3, 1.6])];

/** Ann and Bob stand before a sofa in the kitchen. It must turn to get through the doorway. */
const removalOf = (more = {}) =>
  scenarioOf({
    house,
    agents: pair,
    objects: [sofa],
    goal: {
      propositions: [{ predicate: "is_in_room", objects: ["sofa"], targets: ["bedroom"] }],
      endsOnSuccess: false,
    },
    costs: { wait: 150 },
    ...more,
  });

/** Cy, out of the way, speaks after 150 ticks, which wakes the bearers in mid-carry. Ann then gives `commands`. */
function interruptedBy(commands, more = {}) {
  const scenario = removalOf({ agents: [...pair, agentAt([-2, 1])], ...more });
  const rest = following({ Ann: [CARRY, ...commands.slice(1)], Bob: [CARRY], Cy: ["Wait[]", "Talk[Careful]"] });
  const decide = (observation) =>
    observation.self.name === "Ann" && observation.messages.length > 0 ? commands[0] : rest(observation);
  return play(scenario, decide);
}

describe("planning", () => {
  const formation = formationOf(LOADS.sofa.size);
  const start = { x: 2, z: 0.5, yaw: 0 };

  it("finds a way only through a doorway that is wide enough, open and allowed", () => {
    const layout = Layout.of(house);
    expect(routeForLoad(layout, formation, start, { room: 1 }).at(-1).x).toBeGreaterThan(4.2);
    expect(routeForLoad(Layout.of(flat({ width: 0.78 })), formation, start, { room: 1 })).toBeUndefined();
    expect(routeForLoad(layout, formation, start, { room: 1 }, { closedDoorways: [0] })).toBeUndefined();
    expect(routeForLoad(layout, formation, start, { room: 1 }, { rooms: [0] })).toBeUndefined();
  });

  it("offers places with the back to a wall first, and none before the doorway, the bed or a point to keep clear", () => {
    const poses = standingPoses(Layout.of(house), formation, 1, { keepClear: [[7, 0.3]] });
    expect(poses[0].isAgainstWall).toBe(true);
    for (const pose of poses) {
      const box = boxAt(formation, pose);
      expect(box.distanceTo(4.2, 2)).toBeGreaterThan(0.75);
      expect(box.distanceTo(7, 0.3)).toBeGreaterThan(0.55);
      expect(box.overlaps(Layout.of(house).furniture[1])).toBe(false);
      if (pose.isAgainstWall) expect(Layout.of(house).isOverFloor(...box.pointAt(0, -0.55))).toBe(false);
    }
  });

  it("gives a load four grips only if two agents may be too few", () => {
    const gripsFor = (...strengths) =>
      formationFor(
        LOADS.sofa,
        strengths.map((strength) => ({ strength, skills: ["Carry"] })),
      ).grips.length;
    expect([gripsFor(25, 25), gripsFor(25, 25, 25), gripsFor(40, 20, 20)]).toEqual([2, 2, 4]);
  });
});

describe("Carry", () => {
  it("takes a sofa round a corner, and the goal holds only once it is down", () => {
    const played = play(removalOf(), { Ann: [CARRY], Bob: [CARRY] });
    const { replay } = played;
    expect([codesOf(replay), codesOf(replay, "Bob"), loadFaultsOf(played)]).toEqual([["ok"], ["ok"], []]);
    expect(eventsOf(replay, "lift")).toMatchObject([{ object: "sofa", agents: ["Ann", "Bob"] }]);
    const [down] = eventsOf(replay, "set_down");
    expect(down.isDropped).toBe(false);
    expect(eventsOf(replay, "progress")).toMatchObject([{ tick: down.tick, progress: 1 }]);
    expect(loadBoxAt(new Playback(replay), 0, replay.result.ticks).bottom).toBeCloseTo(0, 2);
    expect(verifyReplay(parseReplay(JSON.parse(JSON.stringify(replay))))).toBeUndefined();
  });

  it("sets a load beside furniture, which the options offer if the goal names it", () => {
    const goal = { propositions: [{ predicate: "is_next_to", objects: ["sofa"], targets: ["bed"] }] };
    const { replay, observations } = play(removalOf({ goal }), {
      Ann: ["Carry[sofa, bed]"],
      Bob: ["Carry[sofa, bed]"],
    });
    expect(replay.result.success).toBe(true);
    expect(observations[0].options.filter((option) => /^(Carry|Pick|Grasp|Rearrange)/.test(option))).toEqual([
      "Carry[sofa, kitchen]",
      CARRY,
      "Carry[sofa, bed]",
    ]);
  });

  it("takes three agents if two are too weak", () => {
    const agents = [
      [1, 1.6],
      [3, 1.6],
      [2, 2],
    ].map((position) => agentAt(position, { strength: 20 }));
    const scenario = removalOf({ agents, costs: { wait: 400 } });
    expect(codesOf(play(scenario, { Ann: [CARRY], Bob: [CARRY] }).replay)).toEqual(["no_partner"]);
    expect(play(scenario, { Ann: [CARRY], Bob: [CARRY], Cy: [CARRY] }).replay.result.success).toBe(true);
  });

  it("keeps its hold after waiting in vain, and does not tell what the partner chose", () => {
    const { replay, observations } = play(removalOf(), {
      Ann: ["Carry[sofa, table]", "Release[]"],
      Bob: [CARRY, "Wait[]"],
    });
    expect(resultsOf(replay)[0].feedback).not.toMatch(/bedroom/);
    expect([codesOf(replay), codesOf(replay, "Bob")].flat()).toContain("disagreed");
    const held = observations.filter(({ self }) => self.name === "Ann").map(({ self }) => self.bearing);
    expect(held).toEqual([undefined, "sofa", undefined]);
  });

  it.each([
    ["no_way", { house: flat({ width: 0.7 }) }],
    ["no_way", { doors: [{ name: "door", doorway: 0 }] }],
    ["no_way", { agents: [agentAt([1, 1.6], { territory: ["kitchen"] }), pair[1]] }],
    ["not_heavy", { objects: [{ ...sofa, mass: 30 }] }],
    ["not_on_floor", { objects: [thing("sofa", [1, TABLE_TOP, 3.4], { mass: 50 })] }],
  ])("ends with %s in case %#", (code, more) => {
    expect(codesOf(play(removalOf(more), { Ann: [CARRY], Bob: [CARRY] }).replay)).toEqual([code]);
  });

  it("needs free hands, and a load is too heavy for other skills", () => {
    const objects = [sofa, thing("cup", [1, 0, 2.2])];
    const Ann = ["Pick[sofa]", "Grasp[sofa]", "Rearrange[sofa, on, floor_bedroom]", "Pick[cup]", CARRY];
    const codes = codesOf(play(removalOf({ objects }), { Ann }).replay);
    expect(codes).toEqual(["too_heavy", "too_heavy", "too_heavy", "ok", "hands_full"]);
  });

  it("halts while a bearer talks, and then goes on", () => {
    const { replay, observations } = interruptedBy(["Talk[Yes]", CARRY]);
    expect(codesOf(replay, "Bob")).toEqual(["ok"]);
    expect(eventsOf(replay, "lift")).toHaveLength(1);
    const midway = observations.find(({ self, messages }) => self.name === "Bob" && messages.length > 0);
    expect(midway.objects[0].heldBy).toBe("Ann");
    expect(midway.partners[0].bearing).toBe("sofa");
  });

  it("drops the load by physics if a bearer lets go", () => {
    const { replay } = interruptedBy(["Release[]", "Wait[]"]);
    expect(codesOf(replay, "Bob")).toEqual(["dropped"]);
    const [{ tick, isDropped }] = eventsOf(replay, "set_down");
    const heights = [-1, 4, 20].map((later) => loadBoxAt(new Playback(replay), 0, tick + later).bottom);
    expect(isDropped).toBe(true);
    expect(heights).toEqual([expect.closeTo(0.35, 2), expect.closeTo(0.22, 1), expect.closeTo(0, 1)]);
  });

  it("gets past a bystander in the doorway, and leaves nothing floating or under the load", () => {
    const objects = [sofa, thing("cup", [2, 0.75, 0.5]), thing("vase", [4.1, 0, 2.3], { size: [0.1, 0.6, 0.1] })];
    const played = play(removalOf({ objects, agents: [...pair, agentAt([4.3, 1.9])] }), {
      Ann: [CARRY, "Wait[]"],
      Bob: [CARRY],
    });
    const { replay } = played;
    expect([replay.result.success, loadFaultsOf(played)]).toEqual([true, []]);
    expect(eventsOf(replay, "give_way")[0].agent).toBe("Cy");
    const playback = new Playback(replay);
    for (const index of [1, 2]) {
      const [x, y, z] = playback.objectAt(index, replay.result.ticks).position;
      expect(y).toBeLessThan(0.31);
      expect(loadBoxAt(playback, 0, replay.result.ticks).distanceTo(x, z)).toBeGreaterThan(0);
    }
  });

  it("goes on exactly from a snapshot taken in mid-carry", () => {
    const episode = new Episode(removalOf());
    episode.step({ Ann: CARRY, Bob: CARRY }, { untilTick: 200 });
    expect(episode.observe("Ann").objects[0].heldBy).toBe("Ann");
    const restored = Episode.restore(structuredClone(episode.snapshot()));
    for (const each of [episode, restored]) playOn(each, following({}));
    expect(restored.replay()).toEqual(episode.replay());
    expect(restored.result.success).toBe(true);
  });
});

describe("a standing load", () => {
  it("is walked round and not pushed", () => {
    const objects = [{ ...sofa, position: [7, 0, 1.5], yaw: 90 }];
    const { replay } = play(removalOf({ objects }), { Ann: ["WalkTo[9, 1.5]"] });
    expect([codesOf(replay), overlapIn(replay), replay.poses.objects[0]]).toEqual([["ok"], undefined, []]);
  });

  it("can be moved by one agent that is strong enough", () => {
    const agents = [agentAt([1, 1.6], { strength: 100 }), pair[1]];
    const { replay } = play(removalOf({ agents }), { Ann: [CARRY] });
    expect(replay.result.success).toBe(true);
  });

  it("does not trap a strong agent that puts it down at its own feet", () => {
    const agents = [agentAt([1, 1.6], { strength: 100 }), pair[1]];
    const Ann = ["Grasp[sofa]", "WalkTo[-1.3, 1]", "PutDown[sofa]", "Navigate[bedroom]"];
    expect(codesOf(play(removalOf({ agents }), { Ann }).replay)).toEqual(["ok", "ok", "ok", "ok"]);
  });

  it("cannot start over an agent", () => {
    expect(() => new Episode(removalOf({ agents: [agentAt([2, 1])] }))).toThrow(/"Ann" starts inside "sofa"/);
  });
});

describe("in generated houses", () => {
  const HOUSES = 2;

  it.each([0, 1, 2, 3, 4, 5])("bearers get a load wherever the planner finds a way (seed %i)", (seed) => {
    const task = removal(seed, HOUSES, 5000);
    const played = play(task.scenario, cooperating(task, seed));
    expect([played.replay.result.success, loadFaultsOf(played)]).toEqual([true, []]);
    expect(eventsOf(played.replay, "result").filter(({ code }) => code === "blocked")).toEqual([]);
  });

  it.each([
    ["the route is found only from the exact starting poses", 587],
    ["the nearest spot would shut a bearer into a corner", 683],
    ["one bearer can reach its grip only past another's", 774],
  ])("a load arrives and everyone walks away when %s", (_, seed) => {
    const task = removal(seed, 40, 5000);
    const { replay } = play(task.scenario, cooperating(task, seed));
    expect([replay.result.success, replay.result.reason]).toEqual([true, "agents_done"]);
    expect(eventsOf(replay, "result").filter(({ code }) => code === "blocked")).toEqual([]);
  });

  it.each([0, 1, 2, 3])("random commands put no load in anything (seed %i)", (seed) => {
    const { scenario } = removal(seed, HOUSES, 1200);
    const played = play(seed % 2 ? withBarriers(scenario, seed) : scenario, meddling(seed));
    expect([loadFaultsOf(played), verifyReplay(played.replay)]).toEqual([[], undefined]);
  });

  it("the check for overlaps notices a load in a wall", () => {
    const { replay } = play(removalOf(), { Ann: ["Wait[]"] });
    replay.poses.objects[0] = [5, 2, 0.375, 0.3, 0, 0, 0, 1];
    expect(overlapIn(replay)).toBe("sofa is in a solid at tick 5");
  });
});
