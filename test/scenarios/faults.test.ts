import { beforeAll, describe, expect, it } from "vitest";
import { transportScenario } from "../../scenarios/transport/task.js";
import { init } from "../../sim/init.js";
import type { Point, Vector } from "../../sim/math.js";
import type { HouseInput, Scenario } from "../../sim/scenario/schema.js";
import { defineHouse } from "../../sim/validation/define.js";
import { faultsIn, HOUSE_CHECKS, TASK_CHECKS } from "./faults.js";

beforeAll(init);

const piece = (name: string, room: string, position: Vector, size: Vector) => ({
  name,
  class: name,
  room,
  position,
  size,
});
const BED = piece("bed", "bedroom", [8, 0, 1.1], [1.6, 0.5, 2]);
const TABLE = piece("table", "kitchen", [1, 0, 1], [1, 0.8, 1]);
const KITCHEN = { name: "kitchen", type: "kitchen", areas: [[0, 0, 6, 4]] } as const;
const HOUSE: HouseInput = {
  name: "flat",
  rooms: [KITCHEN, { name: "bedroom", type: "bedroom", areas: [[6.2, 0, 10, 4]] }],
  doorways: [{ rooms: ["kitchen", "bedroom"], area: [6, 2.6, 6.2, 3.6] }],
  furniture: [BED, TABLE],
};
const withPiece = (...place: [room: string, position: Vector, size: Vector]): Partial<HouseInput> => ({
  furniture: [BED, TABLE, piece("crate", ...place)],
});

function task({
  apple = [3, 0, 2],
  start = [4, 3],
  house = {},
}: {
  apple?: Vector;
  start?: Point;
  house?: Partial<HouseInput>;
}): Scenario {
  const size = [0.1, 0.1, 0.1] as const;
  return transportScenario({
    id: "planted",
    tags: { task: "food" },
    house: { ...HOUSE, ...house },
    objects: [
      { name: "apple", class: "apple", position: apple, size },
      { name: "pen", class: "pen", position: [1, 0.8, 1], size },
    ],
    starts: [
      { position: [5, 1], heading: 0 },
      { position: start, heading: 0 },
    ],
    targetClasses: ["apple"],
    bed: "bed",
    ticks: 100,
  });
}

describe("the checkers", () => {
  it("pass a sound house and task", () => {
    expect(faultsIn(HOUSE_CHECKS, defineHouse(HOUSE))).toEqual([]);
    expect(faultsIn(TASK_CHECKS, task({}))).toEqual([]);
  });

  it.each<[keyof typeof HOUSE_CHECKS, Partial<HouseInput>, string]>([
    [
      "overlappingRooms",
      { rooms: [KITCHEN, { name: "bedroom", type: "bedroom", areas: [[6.1, 0, 10, 4]] }] },
      "kitchen and bedroom",
    ],
    ["unreachableRooms", { doorways: [] }, "bedroom"],
    ["unreachableRooms", withPiece("kitchen", [5.7, 0, 3.1], [0.5, 2, 1.6]), "bedroom"],
    ["narrowDoors", { doorways: [{ rooms: ["kitchen", "bedroom"], area: [6, 2.6, 6.2, 3.4] }] }, "kitchen to bedroom"],
    ["blockedDoors", withPiece("kitchen", [5.2, 0, 3], [0.3, 1, 0.3]), "crate"],
    ["overlappingFurniture", withPiece("kitchen", [1.6, 0, 1], [0.3, 1, 0.3]), "table and crate"],
    ["furnitureOutsideItsRoom", withPiece("kitchen", [3, 0, 0.1], [0.3, 1, 0.3]), "crate"],
    ["unapproachableBeds", withPiece("bedroom", [8.1, 0, 2.3], [3.8, 2, 0.2]), "bed"],
  ])("find a planted fault: %s", (check, change, fault) => {
    expect(HOUSE_CHECKS[check](defineHouse({ ...HOUSE, ...change }))).toEqual([fault]);
  });

  it.each<[keyof typeof TASK_CHECKS, Parameters<typeof task>[0], string[]]>([
    ["unreachableObjects", { apple: [6.5, 0, 1], house: { doorways: [] } }, ["apple"]],
    ["unsupportedObjects", { apple: [3, 0.02, 2] }, ["apple"]],
    ["unsupportedObjects", { apple: [1.49, 0.8, 1] }, ["apple"]],
    ["buriedObjects", { apple: [1, 0, 1] }, ["apple"]],
    ["overlappingObjects", { apple: [1.05, 0.8, 1] }, ["apple and pen"]],
    ["objectsInDoorways", { apple: [6.1, 0, 3] }, ["apple"]],
    ["misplacedTargets", { apple: [8, 0, 3] }, ["apple"]],
    ["badStarts", { start: [1, 1] }, ["Bob"]],
    ["badStarts", { start: [3.1, 2] }, ["Bob"]],
    ["badStarts", { start: [5.2, 1] }, ["Alice", "Bob"]],
  ])("find a planted fault: %s", (check, change, faults) => {
    expect(TASK_CHECKS[check](task(change))).toEqual(faults);
  });
});
