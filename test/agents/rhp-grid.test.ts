// Each describe block is one row of the table in docs/tdw-mat.md.
import { beforeAll, describe, expect, it } from "vitest";
import { drive } from "../../agents/drive.js";
import { type Decision, Match, member } from "../../agents/index.js";
import { locate, RHP_CAMERA } from "../../agents/policies/rhp-grid/detection.js";
import {
  AVOIDED,
  addPicture,
  cellAt,
  centreOf,
  covering,
  emptyGrid,
  forgetMovedObstacles,
  SEEN,
  WALL,
} from "../../agents/policies/rhp-grid/grid.js";
import type { RhpGridState } from "../../agents/policies/rhp-grid/policy.js";
import { costsOf, findRoute, nextMove } from "../../agents/policies/rhp-grid/route.js";
import { findFamily } from "../../scenarios/index.js";
import { TRANSPORT_SKILLS } from "../../scenarios/transport/task.js";
import { Camera } from "../../sim/camera/camera.js";
import { Episode, init, verifyReplay } from "../../sim/index.js";
import { distanceBetween, isInRect, type Point } from "../../sim/math.js";
import { basket, flat, type Sketch, scenarioOf, thing } from "../support/build.js";
import { following, resultsOf } from "../support/play.js";

beforeAll(init);

const seat = (position: Point, heading = 90) => ({ position, heading, skills: [...TRANSPORT_SKILLS] });
const task = (sketch: Sketch) => scenarioOf({ agents: [seat([0.5, 2])], limits: { ticks: 900 }, ...sketch });

/** Plays Ann as rhp-grid, with Bob following a script, and lists her commands with the errand of each. */
async function watch(
  sketch: Sketch,
  { bob = [] as string[], until = (_command: string) => false, prepare = (_state: RhpGridState) => {} } = {},
) {
  const scenario = task(sketch);
  const match = Match.start(scenario, [member("rhp-grid"), member("idle")].slice(0, scenario.agents.length));
  const script = following({ Bob: bob });
  const turns = [];
  let state: RhpGridState | undefined;
  await drive(match, {
    decide: async ({ observation }, seat, askPolicy) => (seat === 0 ? askPolicy() : { command: script(observation) }),
    observe({ observation }, seat, { command, state: latest }) {
      if (seat > 0 || command === "Continue[]") return;
      state = latest as RhpGridState;
      if (turns.length === 0) prepare(state);
      turns.push({ command, errand: state.errand, position: observation.self.position });
    },
    until: () => turns.length > 0 && until(turns.at(-1).command),
  });
  return { turns, state: state!, replay: match.replay() };
}

/** A target at the end of the nook, which keeps the episode going. */
const hidden = thing("quince", [-2.3, 0, 1]);
const isPick = (command: string) => command.startsWith("Pick");

function mapped(sketch: Sketch, grid = emptyGrid([-3, -1, 11, 5]), commands: string[] = []) {
  const episode = new Episode(scenarioOf(sketch));
  for (const command of commands) episode.step({ Ann: command });
  const carried = episode.observe("Ann").self.hands.filter((name) => name !== null);
  addPicture(grid, new Camera(RHP_CAMERA).view(episode, "Ann"), carried);
  return { grid, has: (flag: number, x: number, z: number) => (grid.cells[cellAt(grid, x, z)]! & flag) !== 0 };
}

describe("actions", () => {
  const objects = [basket("basket", [2.6, 0, 1.6]), thing("apple", [3.3, 0, 2.8]), thing("pear", [3.4, 0, 1])];

  it("are steps, turns, grasps, putting in and dropping, which are enough to deliver", async () => {
    const { turns, replay } = await watch({ objects, limits: { ticks: 1500 } });
    const skills = new Set(turns.map(({ command }) => command.split("[")[0]));
    expect([...skills].sort()).toEqual(["MoveForward", "Pick", "PutIn", "TurnLeft", "TurnRight"]);
    expect(replay.result.success).toBe(true);
    expect(verifyReplay(replay)).toBeUndefined();
  });

  it("end a delivery by dropping all that is held, within 1.5 m of where the bed seemed to be", async () => {
    const goal = { ...task({}).goal, endsOnSuccess: false };
    const sketch = { agents: [{ ...seat([4.6, 3]), hands: 1 }], objects: [thing("apple", [6.1, 0, 2.4])], goal };
    const { turns } = await watch(sketch, { until: (command) => command.startsWith("PutDown") });
    const { command, position, errand } = turns.at(-1);
    expect(command).toBe("PutDown[apple]");
    expect(distanceBetween(position, errand.goal)).toBeLessThan(1.5);
  });

  it("are given to its own seat only", () => {
    const { agents } = Match.start(task({ agents: [seat([1, 1]), seat([2, 2])] }), [member("rhp"), member("rhp-grid")])
      .episode.scenario;
    expect(agents.map(({ skills }) => skills.slice(TRANSPORT_SKILLS.length))).toEqual([
      [],
      ["MoveForward", "TurnLeft", "TurnRight", "Pick"],
    ]);
  });

  it("do not depend on the places that the simulator lists, and go on alike from a snapshot", async () => {
    const start = () => Match.start(task({ objects, limits: { ticks: 250 } }), [member("rhp-grid")]);
    const blinded = start();
    const decide = ({ observation }: Decision, _seat: number, askPolicy) => {
      for (const { position } of observation.objects) (position as unknown as number[]).fill(0);
      return askPolicy();
    };
    await drive(blinded, { decide });
    const first = start();
    await drive(first, { until: (steps) => steps === 10, leaveRunning: true });
    const resumed = await Match.restore(first.snapshot(), [member("rhp-grid")]).play();
    expect(resumed.events.some(({ type }) => type === "pick_up")).toBe(true);
    expect(resumed.result.hash).toBe(blinded.episode.result.hash);
  });
});

describe("the map", () => {
  it("has the furniture, walls and floor that one depth picture shows, and nothing else", () => {
    const { has } = mapped({ agents: [{ position: [1, 0.5], heading: 0 }] });
    expect([has(AVOIDED, 1, 3.2), has(WALL, 1, 3.2)]).toEqual([true, false]);
    expect(has(WALL, 2.5, 4)).toBe(true);
    expect([has(SEEN, 2, 2.5), has(AVOIDED | WALL, 2, 2.5)]).toEqual([true, false]);
    expect(has(SEEN, 3.5, 0.5)).toBe(false);
  });

  it("takes neither a lintel for a wall, nor what the agent holds for an obstacle", () => {
    const sketch = { objects: [thing("apple", [1.6, 0, 2], { size: [0.4, 0.6, 0.4] })] };
    const { has } = mapped(sketch, undefined, ["Pick[apple]"]);
    const isWalledAt = (z: number) => [3.75, 3.875, 4, 4.125, 4.25].some((x) => has(WALL, x, z));
    expect([isWalledAt(2), isWalledAt(1)]).toEqual([false, true]);
    for (let x = 1; x < 2; x += 0.125) for (let z = 1.5; z < 2.5; z += 0.125) expect(has(AVOIDED, x, z)).toBe(false);
  });

  it("keeps its cells where they were when it grows", () => {
    const { grid } = mapped({});
    const larger = covering(grid, [-6.01, -2.3, 12, 3]);
    expect(covering(larger, [-6, -2, 12, 5])).toBe(larger);
    expect(grid.cells.map((_, cell) => larger.cells[cellAt(larger, ...centreOf(grid, cell))]!)).toEqual(grid.cells);
  });

  it("keeps an obstacle that has gone until it is refreshed", () => {
    const { grid, has } = mapped({
      agents: [
        [1, 2],
        [3, 2],
      ],
    });
    const avoided = () => [2.75, 2.875, 3].some((x) => has(AVOIDED, x, 2));
    forgetMovedObstacles(grid);
    mapped({}, grid);
    expect(avoided()).toBe(true);
    forgetMovedObstacles(grid);
    expect(avoided()).toBe(false);
  });
});

it.each([0, 1, 2])("maps no doorway as a wall, from anywhere on its way through generated house %i", async (index) => {
  const scenario = findFamily("transport")!.scenario("train", index);
  const match = Match.start(scenario, [member("rhp-grid")], { conditions: { ticks: 250 } });
  const states: RhpGridState[] = [];
  await drive(match, { observe: (_decision, _seat, { state }) => void states.push(state) });
  const { grid } = states.findLast(Boolean);
  const middles = scenario.house.doorways.flatMap(({ area: [minX, minZ, maxX, maxZ] }) =>
    [-0.125, 0, 0.125].flatMap((dx) =>
      [-0.125, 0, 0.125].map((dz) => grid.cells[cellAt(grid, (minX + maxX) / 2 + dx, (minZ + maxZ) / 2 + dz)]),
    ),
  );
  expect(middles.some((flags) => flags & SEEN)).toBe(true);
  expect(middles.filter((flags) => flags & WALL)).toEqual([]);
});

describe("a route", () => {
  /** 17 cells by 17, all seen. */
  function open() {
    const grid = emptyGrid([0, 0, 2, 2]);
    grid.cells.fill(SEEN);
    return grid;
  }

  it("costs 6 in an unseen cell, and more within two cells of furniture", () => {
    const grid = open();
    grid.cells[0] = SEEN | AVOIDED;
    grid.cells[5] = 0;
    grid.cells[6] = SEEN | WALL;
    const costs = costsOf(grid);
    expect([...costs.slice(0, 7)]).toEqual([50, 10, 5, 1, 1, 6, 10_001]);
    expect([costs[17 + 1], costs[2 * 17 + 2], costs[3 * 17 + 3]]).toEqual([10, 5, 1]);
  });

  it("has no diagonals", () => {
    const route = findRoute(open(), 0, 4 * 17 + 4);
    expect(route).toHaveLength(9);
    for (let i = 1; i < route.length; i++) expect([1, 17]).toContain(route[i]! - route[i - 1]!);
  });

  it("goes round unseen cells only where that is cheaper", () => {
    const crosses = (unseenRows: number) => {
      const grid = open();
      for (let row = 0; row < unseenRows; row++) grid.cells[row * 17 + 4] = 0;
      return findRoute(grid, 0, 8).includes(4);
    };
    // Crossing adds 5, and going round adds 2 for each row.
    expect([crosses(2), crosses(3)]).toEqual([false, true]);
  });

  it("is followed by steering for its fifth cell, as planned for each move", () => {
    const turningAfter = (straight: number, heading = 90) => {
      const grid = emptyGrid([0, 0, 2, 2]);
      grid.cells.fill(SEEN, 0, straight + 1);
      for (let row = 1; row < 17; row++) grid.cells[row * 17 + straight] = SEEN;
      return nextMove(grid, { position: [0, 0], heading }, [straight * 0.125, 2]);
    };
    // The fifth cell is 0°, 14.04° and 33.7° to the right of +x.
    expect([turningAfter(5), turningAfter(4), turningAfter(3)]).toEqual([
      "MoveForward[]",
      "MoveForward[]",
      "TurnRight[]",
    ]);
    expect([turningAfter(5, 75), turningAfter(5, 104), turningAfter(4, 92)]).toEqual([
      "TurnLeft[]",
      "MoveForward[]",
      "TurnRight[]",
    ]);
  });
});

describe("what is explored", () => {
  it("is the cells seen within 5 m", () => {
    const { has } = mapped({});
    expect([has(SEEN, 5.75, 2), has(SEEN, 6.25, 2)]).toEqual([true, false]);
  });

  it("is left out of the places that the agent wanders to, and so is the outdoors", async () => {
    const isInBedroom = ([x, z]: Point) => isInRect(x, z, flat().rooms[1]!.areas[0]!);
    const prepare = (state: RhpGridState) => {
      const { grid } = state;
      for (const cell of grid.cells.keys()) if (centreOf(grid, cell)[0] < 9) grid.cells[cell]! |= SEEN;
      state.errand = undefined;
    };
    const { turns } = await watch({ objects: [hidden], limits: { ticks: 20 } }, { prepare });
    const { kind, goal } = turns[1].errand;
    expect([kind, goal[0] >= 9, isInBedroom(goal)]).toEqual(["wander", true, true]);
  });
});

describe("detection", () => {
  it.each([
    [5, 9.9, true],
    [4, 9.9, false],
    [5, 10, false],
  ])("of %i pixels at %d m is %s", (pixels, metres, isDetected) => {
    const picture = new Camera(RHP_CAMERA).view(new Episode(scenarioOf()), "Ann");
    expect([picture.width, picture.height, picture.intrinsics.fx]).toEqual([256, 256, expect.closeTo(128)]);
    picture.segments.fill(0).fill(1, 128 * 256 + 126, 128 * 256 + 126 + pixels);
    picture.depth.fill(metres);
    const found = locate(picture, { ...picture.things[0]!, box: [0, 0, 256, 256] });
    expect(found).toEqual(isDetected ? [expect.closeTo(1 + metres), expect.closeTo(2, 1)] : undefined);
  });

  it("misses a small thing that the simulator has sighted", async () => {
    const objects = [thing("pin", [3.5, 0, 2], { size: [0.02, 0.02, 0.02] }), thing("apple", [3.5, 0, 2.4])];
    const { state } = await watch({ objects, limits: { ticks: 1 } });
    expect(new Episode(task({ objects })).observe("Ann").objects).toHaveLength(2);
    expect([state.finds.has("pin"), state.finds.has("apple")]).toEqual([false, true]);
  });
});

describe("an errand", () => {
  it("is not called off when a partner is seen to take its object", async () => {
    const sketch = {
      agents: [seat([0.5, 2]), seat([3.6, 3], 180)],
      objects: [basket("basket", [3.6, 0, 2.4]), hidden],
    };
    const { turns, state } = await watch(sketch, { bob: ["Grasp[basket]"], until: isPick });
    expect(state.dealtWith.has("basket")).toBe(true);
    expect(turns.at(-1).command).toBe("Pick[basket]");
  });

  it.each([
    ["fetch", 150],
    ["deliver", 150],
    ["wander", 80],
  ] as const)("to %s is given up after %i moves", async (kind, limit) => {
    const errand = { kind, aim: "target" as const, goal: [10, 0.3] as const, moves: limit - 4 };
    const prepare = (state: RhpGridState) => Object.assign(state, { errand });
    const { turns } = await watch({ objects: [hidden], limits: { ticks: 90 } }, { prepare });
    expect(turns.at(-1).errand).not.toBe(errand);
    expect(errand.moves).toBe(limit);
  });
});

describe("a grasp from over 2 m", () => {
  it("fails, and counts as done", async () => {
    // Ann sees the apple through the doorway, and Bob carries it off while she walks there.
    const agents = [{ ...seat([0.5, 2]), hands: 1 }, seat([5.5, 0.3], 0)];
    const sketch = {
      agents,
      objects: [thing("apple", [5.5, 0, 2]), hidden],
      limits: { ticks: 200 },
    };
    const bob = ["Grasp[apple]", "WalkTo[9.5, 0.4]", "PutDown[apple]"];
    const { state, replay } = await watch(sketch, { bob });
    expect(resultsOf(replay).filter(({ command }) => isPick(command))).toMatchObject([{ status: "refused" }]);
    expect(state.dealtWith.get("apple")).toBe("target");
    expect(state.finds.has("apple")).toBe(false);
  });
});

describe("a delivered target", () => {
  it("looks like a fresh one, and is counted into the container", async () => {
    const delivered = ["apple", "fig", "plum"].map((name, index) => thing(name, [8, 0, 1.2 + index * 0.3]));
    const objects = [basket("basket", [6.2, 0, 1.5]), ...delivered, hidden];
    const { replay } = await watch(
      { agents: [seat([4.5, 1.5])], objects },
      { until: (command) => command.startsWith("PutDown") },
    );
    const grasps = resultsOf(replay).filter(({ command }) => isPick(command));
    expect(grasps.map(({ code }) => code)).toEqual(["ok", "delivered", "delivered", "delivered"]);
  });
});
