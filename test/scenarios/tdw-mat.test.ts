import { describe, expect, it } from "vitest";
import { floorOf } from "../../scenarios/tdw-mat/floor.js";
import { importTdwMat } from "../../scenarios/tdw-mat/import.js";
import { reportAsMarkdown } from "../../scenarios/tdw-mat/report.js";
import { InputError } from "../../sim/errors.js";
import { Layout } from "../../sim/house/layout.js";
import { boxOf, isReachable } from "../../sim/house/placement.js";
import { distanceToRect } from "../../sim/math.js";
import { parseScenario } from "../../sim/validation/define.js";
import {
  addObject,
  bytesOf,
  cellsOf,
  DATASET,
  type Files,
  FURNITURE,
  FURNITURE_FILE,
  fixtureFiles,
  folderWith,
  MODELS_FILE,
  npy,
  piece,
  SCENES,
} from "./tdw-mat-fixture.js";

const TRAIN = `${DATASET}/dataset_train`;
const COMMANDS = `${TRAIN}/4a_0_1.json`;
const STARTS = `${TRAIN}/4a_0_1_metadata.json`;

const imported = (changes: Files = {}) =>
  importTdwMat({ from: folderWith({ ...fixtureFiles(), ...changes }), split: "train" });
const byName = <Item extends { name: string }>(items: readonly Item[]) =>
  Object.fromEntries(items.map((item) => [item.name, item]));

describe("importing a made-up TDW-MAT house", () => {
  it("gives a scenario for each episode, with ids that sort in order, that survives a file", async () => {
    const { scenarios } = await imported();
    expect(scenarios.map(({ id }) => id)).toEqual(["tdw-mat-train-00-4a_0_1-stuff", "tdw-mat-train-01-4a_0_1-food"]);
    expect(scenarios[1]!.tags).toEqual({ task: "food", containers: "1", house: "4" });
    expect(parseScenario(JSON.parse(JSON.stringify(scenarios[1])))).toEqual(scenarios[1]);
  });

  it("thins the walls, negates z and puts the doorway in the line of the wall", async () => {
    const { house } = (await imported()).scenarios[0]!;
    expect(house.rooms).toEqual([
      { name: "kitchen_1", type: "kitchen", areas: [[-8.207, 1.829, -4.887, 5.149]] },
      { name: "bedroom_1", type: "bedroom", areas: [[-4.777, 1.829, -0.477, 5.149]] },
    ]);
    expect(house.doorways).toEqual([{ rooms: ["kitchen_1", "bedroom_1"], area: [-4.887, 2.809, -4.777, 4.169] }]);
  });

  it("boxes furniture that is turned, scaled, off centre or tipped over", async () => {
    const furniture = byName((await imported()).scenarios[0]!.house.furniture);
    expect(Object.keys(furniture)).toHaveLength(6);
    expect(furniture).toMatchObject({
      bed_1: { room: "bedroom_1", position: [-1.5, 0, 4], size: [1.4, 0.61, 2], yaw: -180, solid: true },
      dining_table_1: { position: [-7, 0, 4], size: [1.6, 0.75, 0.8], yaw: 90 },
      // Its box lies 0.2 m ahead of its pivot, and ahead is (sin 30°, cos 30°) in TDW.
      armchair_1: { position: [-5.9, 0, 2.627], size: [0.8, 0.9, 0.6], yaw: 150 },
      fridge_1: { position: [-5.6, 0, 4.7], size: [0.8, 1.8, 0.6], yaw: -180 },
      picture_1: { position: [-3, 1, 5.1], solid: false },
      suitcase_1: { position: [-7, 0.75, 3.55], size: [0.4, 0.2, 0.3], yaw: 0, solid: false },
    });
  });

  it("scales and turns objects, and makes containers only of the task's own", async () => {
    const [stuff, food] = (await imported()).scenarios;
    expect(byName(food!.objects)).toMatchObject({
      loaf_1: { class: "loaf", position: [-7, 0.75, 4.2], size: [0.2, 0.2, 0.4], yaw: 150, mass: 0.6 },
      tray_1: { capacity: 3 },
      basket_1: { capacity: 0 },
    });
    expect(byName(stuff!.objects)).toMatchObject({ tray_1: { capacity: 0 }, basket_1: { capacity: 3 } });
    expect(food!.goal.propositions.flatMap(({ objects }) => objects)).toEqual(["apple_1", "loaf_1"]);
    expect(stuff!.goal).toMatchObject({ propositions: [{ objects: ["pen_1"] }], dropOff: { furniture: "bed_1" } });
  });

  it("reports every move and omission", async () => {
    const { scenarios, report } = await imported();
    const inside = "inside furniture or a wall";
    expect(byName(report.episodes[1]!.moves)).toEqual({
      pen_1: { name: "pen_1", from: [-3.5, 0.1, 3], to: [-3.5, 0, 3], distance: 0.1, reason: "not at rest" },
      apple_1: { name: "apple_1", from: [-1.5, 0.4, 4], to: [-1.5, 0.61, 4], distance: 0.21, reason: inside },
      basket_1: { name: "basket_1", from: [-3.5, 0, 2], to: [-3.5, 0, 2.04], distance: 0.04, reason: inside },
      Bob: { name: "Bob", from: [-2.1, 0, 4], to: [-2.42, 0, 4], distance: 0.32, reason: "no room to stand" },
    });
    expect(scenarios[1]!.agents.map(({ position }) => position)).toEqual([
      [-5.8, 3.7],
      [-2.42, 4],
    ]);
    expect(report.houses[0]!.notes).toEqual([
      "Left out 0.48 m² of floor that is not joined to the rest.",
      "Centred fridge_1 on its position: its model's bounds lie elsewhere.",
      "Left out a piece of furniture (suitcase) at (30, 0): it is outside the house.",
    ]);
    expect(reportAsMarkdown(report)).toContain(`| apple_1 | -1.5, 0.4, 4 | -1.5, 0.61, 4 | 0.210 | ${inside} |`);
  });

  it("parts things that share a place, and brings into view what lies at the back of a high top", async () => {
    const start = { x: -3.5, y: 0, z: -3 };
    const { scenarios, report } = await imported({
      [COMMANDS]: [
        ...addObject(1, "biro", [-3.5, 0, -4]),
        ...addObject(2, "biro", [-3.5, 0, -4]),
        ...addObject(3, "pippin", [-5.6, 1.8, -4.7], 0.2),
      ],
      [STARTS]: { 0: start, 1: start },
    });
    const reasons = report.episodes[0]!.moves.map(({ reason }) => reason);
    expect(reasons.sort()).toEqual(["no room to stand", "out of reach", "touching another object"]);
    const apple = byName(scenarios[0]!.objects).apple_1!;
    expect(isReachable(Layout.of(scenarios[0]!.house), boxOf(apple), 2)).toBe(true);
  });

  it("numbers objects in an order that is not the file's", async () => {
    const row = Array.from({ length: 8 }, (_, i) => addObject(i, "pippin", [-3.5, 0, -4.8 + 0.3 * i])).flat();
    const { scenarios } = await imported({ [COMMANDS]: [...row, ...addObject(8, "biro", [-3, 0, -3])] });
    const places = scenarios[1]!.objects.filter((object) => object.class === "apple").map((o) => o.position[2]);
    expect(new Set(places).size).toBe(8);
    expect(places).not.toEqual(places.toSorted((a, b) => b - a));
  });

  it("delivers to a bed that is in a bedroom", async () => {
    const { scenarios } = await imported({
      [FURNITURE_FILE]: { 4: { 0: [piece("cot", [-7.4, 0, -3]), FURNITURE[0]] } },
    });
    expect(scenarios[0]!.goal.dropOff!.furniture).toBe("bed_2");
  });

  it("reads files with a byte-order mark and CRLF as it reads clean ones", async () => {
    const saved = Object.entries(fixtureFiles())
      .filter(([path]) => path.endsWith(".json"))
      .map(([path, content]) => [path, `\uFEFF${Buffer.from(bytesOf(content))}`.replaceAll("\n", "\r\n")]);
    expect(await imported(Object.fromEntries(saved))).toEqual(await imported());
  });

  const REGIONS = `${SCENES}/room_maps/4.npy`;
  const blocked = [...FURNITURE, piece("board", [-4.8, 0, -3.5], [0, 90, 0], [2, 1, 1])];
  it.each<[string, string, unknown, RegExp]>([
    ["a missing file", STARTS, undefined, /is missing/],
    ["broken JSON", COMMANDS, "[{", /damaged/],
    ["JSON in a code fence", COMMANDS, "```json\n[]\n```", /code fence/],
    ["JSON with a comment", COMMANDS, "// house 4\n[]", /has a comment/],
    ["a missing start", STARTS, { 0: { x: 0, y: 0, z: 0 } }, /: 1: /],
    ["a start far from the house", STARTS, { 0: { x: 50, y: 0, z: 0 }, 1: { x: 0, y: 0, z: 0 } }, /nowhere to stand/],
    ["an object without a position", COMMANDS, [{ $type: "add_object", id: 1, name: "biro" }], /\[0\]\.position/],
    ["a command for no object", COMMANDS, addObject(7, "biro", [0, 0, 0]).slice(1), /adds object 7/],
    ["an object far from the house", COMMANDS, addObject(1, "biro", [40, 0, 0]), /pen at x = 40, z = 0 has no place/],
    ["an episode without targets", COMMANDS, [], /no target of the stuff task/],
    ["an unknown house", `${TRAIN}/test_env.json`, [{ scene: "../3a", layout: "0_0", task: "food" }], /\[0\]\.scene/],
    ["an unknown model", MODELS_FILE, { records: {} }, /records\.cot/],
    ["a region without a type", `${DATASET}/room_types.json`, { 4: [["Kitchen"]] }, /no type for region 1/],
    ["a map that is not .npy", REGIONS, "version 1 of something else", /Not an \.npy file/],
    ["a map that is cut short", REGIONS, npy(cellsOf(["00", "00"])).slice(0, -4), /not a whole/],
    ["maps of two sizes", `${SCENES}/occupancy_maps/4_1.npy`, npy([[0]]), /not the same size/],
    ["a house without a bed", FURNITURE_FILE, { 4: { 0: [] } }, /no bedroom has a bed/],
    ["a blocked door", FURNITURE_FILE, { 4: { 0: blocked } }, /furniture shuts off kitchen_1/],
  ])("refuses %s, naming the file and a remedy", async (_, path, content, message) => {
    const error = await imported({ [path]: content }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
    expect(error.message).toContain(path.split("/").at(-1));
    expect(error.message).toContain("--download");
  });
});

describe("floor that is in no region", () => {
  const floor = floorOf({
    regions: cellsOf(["00#1100#", "00#1100#", "0##11#0#", "22222223", "#####003"]),
    origin: [0, 0],
    inRegionZero: [0, 0],
    corridors: [],
  });
  const regionAt = (i: number, j: number) =>
    floor.rooms.find(({ areas }) => areas.some((area) => distanceToRect(0.49 * i, -0.49 * j, area) === 0))?.region;

  it("joins the room that it borders most, while region 0 keeps the patch around its point", () => {
    expect([regionAt(1, 1), regionAt(6, 0), regionAt(5, 4)]).toEqual([0, 1, 2]);
  });

  it("leaves a doorway at every passage, also at two between the same rooms", () => {
    const pairs = floor.doorways.map(({ regions }) => regions.toSorted().join("-"));
    expect(new Set(pairs)).toEqual(new Set(["0-2", "1-2", "2-3"]));
    expect(pairs.filter((pair) => pair === "1-2")).toHaveLength(2);
  });
});
