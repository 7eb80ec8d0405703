import { beforeAll, describe, expect, it } from "vitest";
import { init, Playback, type Replay } from "../../sim/index.js";
import { OBJECT_ROW } from "../../sim/replay/format.js";
import { flat, type ObjectInput, type Sketch, scenarioOf, TABLE_TOP, thing } from "../support/build.js";
import { floorGap } from "../support/geometry.js";
import { faultsOf } from "../support/invariants.js";
import { codesOf, play } from "../support/play.js";

beforeAll(init);

/** Ann carries out the commands, all of which must work, and then waits for things to settle. */
function after(objects: ObjectInput[], commands: string[] = [], sketch: Sketch = {}): Replay {
  const played = play(scenarioOf({ objects, ...sketch }), { Ann: [...commands, "Wait[]", "Wait[]", "Wait[]"] });
  expect(faultsOf(played)).toEqual([]);
  expect(new Set(codesOf(played.replay))).toEqual(new Set(["ok"]));
  return played.replay;
}

const endOf = (replay: Replay, index = 0) => new Playback(replay).objectAt(index, replay.result.ticks).position;
const lastMove = (replay: Replay, index = 0): number | undefined => replay.poses.objects[index]!.at(-OBJECT_ROW);

describe("an object", () => {
  it("that is at rest and left alone never moves", () => {
    expect(after([thing("cup", [1, TABLE_TOP, 3.4]), thing("toy", [3, 0, 1])]).poses.objects).toEqual([[], []]);
  });

  it("started in the air falls as gravity says, and lands", () => {
    const replay = after([thing("toy", [3, 2, 1])]);
    expect(2.05 - new Playback(replay).objectAt(0, 15).position[1]).toBeCloseTo((9.81 * 0.5 * 0.5) / 2, 1);
    expect(endOf(replay)[1]).toBeCloseTo(0.05, 2);
    expect(lastMove(replay)).toBeLessThan(40);
  });

  it("that is thin lands on a table and does not pass through it", () => {
    const replay = after([thing("pen", [1, 2.4, 3.4], { size: [0.15, 0.01, 0.01] })]);
    expect(endOf(replay)[1]).toBeCloseTo(TABLE_TOP + 0.005, 2);
  });

  it("falls off an edge if its middle is beyond it, and stays if not", () => {
    const replay = after([thing("cup_1", [0.8, TABLE_TOP, 2.98]), thing("cup_2", [1.3, TABLE_TOP, 3.02])]);
    expect(endOf(replay, 0)[1]).toBeCloseTo(0.05, 2);
    expect(endOf(replay, 1)[1]).toBeCloseTo(TABLE_TOP + 0.05, 2);
  });

  it("that sticks out over an edge is knocked off by an agent who brushes past", () => {
    const shelf = {
      name: "shelf",
      class: "shelf",
      room: "kitchen",
      position: [2.5, 0, 1.7],
      size: [0.1, 1, 0.1],
    } as const;
    const plank = thing("plank", [2.53, 1, 1.73], { size: [0.08, 0.04, 0.4] });
    const sketch = { house: flat({ furniture: [shelf] }) };
    expect(endOf(after([plank], [], sketch))[1]).toBeCloseTo(1.02, 2);
    expect(endOf(after([plank], ["WalkTo[3.6, 2]"], sketch))[1]).toBeLessThan(0.1);
  });

  it("is walked round where there is room", () => {
    expect(lastMove(after([thing("box", [2.2, 0, 2], { size: [0.3, 0.3, 0.3] })], ["WalkTo[3.5, 2]"]))).toBeUndefined();
  });

  it("is pushed where there is none", () => {
    const box = thing("box", [4.1, 0, 2], { size: [0.3, 0.3, 0.3] });
    const replay = after([box], ["WalkTo[6.5, 2]"], { house: flat({ width: 0.6 }) });
    expect(endOf(replay)[0]).toBeGreaterThan(4.3);
    expect(endOf(replay)[1]).toBeCloseTo(0.15, 1);
  });

  it("falls when what it lay on is lifted", () => {
    const pile = [thing("book", [3, 0, 2], { size: [0.4, 0.2, 0.4] }), thing("cup", [3.1, 0.2, 2.1])];
    expect(endOf(after(pile), 1)[1]).toBeCloseTo(0.25, 2);
    expect(endOf(after(pile, ["Wait[]", "Grasp[book]"]), 1)[1]).toBeCloseTo(0.05, 2);
  });

  it.each([0.02, 0.1, 0.45])("%f m thick is not squeezed through the end of a dead end", (thickness) => {
    const box = thing("box", [-1, 0, 1], { size: [thickness, 0.3, 0.6] });
    const replay = after([box], ["WalkTo[-2.3, 1]", "WalkTo[1, 1]", "WalkTo[-2.3, 1]"]);
    expect(lastMove(replay)).toBeGreaterThan(0);
    expect(endOf(replay)[0]).toBeGreaterThan(-2.5);
  });

  it("that is a ball rolls when it is pushed, and stops", () => {
    const ball = thing("ball", [4.1, 0, 2], { shape: "ball", size: [0.25, 0.25, 0.25] });
    const replay = after([ball], ["WalkTo[5, 2]"], { house: flat({ width: 0.6 }) });
    expect(floorGap(endOf(replay), ball.position)).toBeGreaterThan(0.2);
    expect(lastMove(replay)).toBeLessThan(replay.result.ticks - 30);
  });

  it("that is thin and is stood on its edge on the bed stops rocking", () => {
    const cards = [0, 1, 2, 3].map((i) => thing(`card_${i}`, [3, 0, 1.4 + 0.3 * i], { size: [0.1, 0.1, 0.02] }));
    const trips = cards.flatMap(({ name }) => [`Grasp[${name}]`, "Deliver[]"]);
    const { goal } = scenarioOf({ objects: cards });
    const replay = after(cards, trips, { goal: { ...goal, endsOnSuccess: false } });
    for (const index of cards.keys()) expect(lastMove(replay, index)).toBeLessThan(replay.result.ticks - 30);
  });

  it("put down in a dead end, or with no room at all, ends up on the floor", () => {
    for (const side of [0.1, 0.6]) {
      const box = thing("box", [3, 0, 2], { size: [side, 0.2, side] });
      expect(endOf(after([box], ["Grasp[box]", "WalkTo[-2.3, 1]", "PutDown[box]"]))[1]).toBeLessThan(0.35);
    }
  });
});
