// A made-up data set in the layout of TDW-MAT's three clones, and a server that hands such a folder out.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { dump } from "npyjs";
import { onTestFinished } from "vitest";
import { REPOSITORIES } from "../../scenarios/tdw-mat/pins.js";

export const DATASET = "CoELA/tdw_mat/dataset";
export const SCENES = "magnebot/magnebot/data/scenes";
export const FURNITURE_FILE = "tdw/Python/tdw/add_ons/floorplan_layouts.json";
export const MODELS_FILE = "tdw/Python/tdw/metadata_libraries/models_core.json";

/** House 4's maps begin at (−8.262, −5.204). x runs to the right and TDW's z down. The last column is cut off. */
const MAP = [
  "##################",
  "#000000#11111111#0",
  "#000000#11111111#0",
  "#000000011111111##",
  "#000000011111111##",
  "#000000#11111111##",
  "#000000#11111111##",
  "##################",
];

/** A drawing of a map as numbers by [x][z], with −1 for #. */
export function cellsOf(drawing: readonly string[]): number[][] {
  return [...drawing[0]!].map((_, i) => drawing.map((row) => (row[i] === "#" ? -1 : Number(row[i]))));
}

export function npy(cells: number[][]): Uint8Array {
  return new Uint8Array(dump(Int32Array.from(cells.flat()), [cells.length, cells[0]!.length]));
}

type Triple = readonly [number, number, number];
const xyz = ([x, y, z]: Triple) => ({ x, y, z });

function record(wcategory: string, [width, height, depth]: Triple, [x, z] = [0, 0]) {
  const y = height / 2;
  const bounds = {
    center: xyz([x, y, z]),
    left: xyz([x - width / 2, y, z]),
    right: xyz([x + width / 2, y, z]),
    bottom: xyz([x, 0, z]),
    top: xyz([x, height, z]),
    back: xyz([x, y, z - depth / 2]),
    front: xyz([x, y, z + depth / 2]),
  };
  return { wcategory, bounds, physics_quality: "NaN" };
}

export function piece(name: string, position: Triple, rotation: Triple = [0, 0, 0], scale: Triple = [1, 1, 1]) {
  return { name, position: xyz(position), rotation: xyz(rotation), scale_factor: xyz(scale) };
}

export const FURNITURE = [
  piece("cot", [-1.5, 0.01, -4], [0, 0, 0]),
  piece("board", [-7, 0, -4], [0, 90, 0], [2, 1, 1]),
  piece("recliner", [-6, 0, -2.8], [0, 30, 0]),
  piece("fridge_large_composite", [-5.6, 0, -4.7], [0, 90, 0]),
  piece("print", [-3, 1, -5.1]),
  piece("case", [-7, 0.85, -3.4], [270, 0, 0]),
  piece("case", [30, 0, 0]),
];

export function addObject(id: number, name: string, position: Triple, scale = 1, yaw = 0): object[] {
  return [
    { $type: "add_object", id, name, position: xyz(position), scale_factor: 0.01 },
    { $type: "set_mass", id, mass: 40 },
    { $type: "scale_object_and_mass", id, scale_factor: xyz([scale, scale, scale]) },
    { $type: "rotate_object_to_euler_angles", id, euler_angles: xyz([0, yaw, 0]) },
  ];
}

export type Files = Record<string, unknown>;

export function fixtureFiles(split = "train"): Files {
  const cells = cellsOf(MAP);
  const occupancy = cells.map((column) => column.map((region) => Math.min(region, 0)));
  const episodes = `${DATASET}/dataset_${split}`;
  const records = {
    cot: record("bed", [1.4, 0.6, 2]),
    board: record("table", [0.8, 0.75, 0.8]),
    recliner: record("chair", [0.8, 0.9, 0.6], [0, 0.2]),
    fridge_large_composite: record("refrigerator", [0.6, 1.8, 0.8], [4, -4]),
    print: record("painting", [1, 0.7, 0.04]),
    case: record("suitcase, bag", [0.4, 0.3, 0.2]),
    pippin: record("apple", [0.1, 0.1, 0.1]),
    tin_loaf: record("bread", [0.1, 0.1, 0.2]),
    biro: record("pen", [0.2, 0.02, 0.02]),
    salver: record("tray", [0.4, 0.05, 0.3]),
    hamper: record("basket", [0.4, 0.3, 0.4]),
  };
  return {
    [`${episodes}/test_env.json`]: ["stuff", "food"].map((task) => ({ scene: "4a", layout: "0_1", seed: 1, task })),
    [`${episodes}/list.json`]: {
      food: { target: ["pippin", "tin_loaf"], container: ["salver"] },
      stuff: { target: ["biro"], container: ["hamper"] },
    },
    [`${episodes}/name_map.json`]: {
      pippin: "apple",
      tin_loaf: "loaf_bread",
      biro: "pen",
      salver: "tea_tray",
      hamper: "wicker_basket",
    },
    [`${episodes}/4a_0_1.json`]: [
      { $type: "create_avatar", id: "a" },
      ...addObject(1, "tin_loaf", [-7, 0.75, -4.2], 2, 30),
      ...addObject(2, "pippin", [-1.5, 0.4, -4]),
      ...addObject(3, "biro", [-3.5, 0.1, -3]),
      ...addObject(4, "salver", [-3.5, 0, -4.4]),
      ...addObject(5, "hamper", [-3.5, 0, -2]),
    ],
    [`${episodes}/4a_0_1_metadata.json`]: { 0: xyz([-5.8, 0, -3.7]), 1: xyz([-2.1, 0, -4]) },
    [`${DATASET}/room_types.json`]: { 4: [["Kitchen", "Bedroom"]] },
    [FURNITURE_FILE]: { 4: { 0: FURNITURE } },
    [MODELS_FILE]: JSON.stringify({ records }).replaceAll('"NaN"', "NaN"),
    [`${SCENES}/spawn_positions.json`]: { 4: { 0: { 0: xyz([-6.792, 0, -3.734]) } } },
    [`${SCENES}/room_maps/4.npy`]: npy(cells.map((column) => column.map((region) => Math.max(region, 0)))),
    // One furnishing hides a strip of floor that the others show.
    [`${SCENES}/occupancy_maps/4_0.npy`]: npy(occupancy.with(2, occupancy[0]!)),
    [`${SCENES}/occupancy_maps/4_1.npy`]: npy(occupancy),
    [`${SCENES}/occupancy_maps/4_2.npy`]: npy(occupancy),
  };
}

export function bytesOf(content: unknown): Uint8Array {
  if (content instanceof Uint8Array) return content;
  return Buffer.from(typeof content === "string" ? content : JSON.stringify(content, null, 2));
}

/** A folder that lasts as long as the test. A file whose content is undefined is left out. */
export function folderWith(files: Files = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "cohabit tdw é-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    if (content === undefined) continue;
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytesOf(content));
  }
  return folder;
}

/** Returns true if it has answered the request itself. */
type Interference = (path: string, response: ServerResponse) => boolean;

/** Serves a folder of clones on loopback, at the pinned commits only, until the test ends. */
export async function serve(folder: string, interfere: Interference = () => false) {
  const requests: string[] = [];
  const server = createServer(({ url }, response) => {
    const pin = Object.entries(REPOSITORIES).find(([, prefix]) => url!.startsWith(`/${prefix}/`));
    if (!pin) return void response.writeHead(404).end();
    const path = url!.replace(`/${pin[1]}`, pin[0]);
    requests.push(path);
    if (!interfere(path, response)) response.end(readFileSync(join(folder, path)));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return { mirror: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}
