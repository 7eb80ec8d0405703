// What ten times the rooms, objects or episodes cost, in processor time and peak memory. Linux only.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { TRANSPORT_SKILLS } from "../scenarios/transport/task.js";
import { readRows } from "../server/formats/run-folder.js";
import { Random } from "../sim/random.js";
import { finish, megabytes, processorSeconds, scratch, start } from "./support.js";

const [SIDE, WALL] = [6, 0.2];
const TYPES = ["bedroom", "kitchen", "livingroom", "office"];
const CORNERS = [
  [1, 1],
  [5, 1],
  [1, 5],
  [5, 5],
];

/** A grid of rooms with a table in each corner. A third of the objects, which lie on the tables, are wanted. */
function scenario(columns: number, rows: number, objectCount: number): object {
  const cells = Array.from({ length: columns * rows }, (_, index) => {
    const [column, row] = [index % columns, Math.floor(index / columns)];
    return { index, column, row, name: `room_${index}`, x: column * (SIDE + WALL), z: row * (SIDE + WALL) };
  });
  const furniture = cells.flatMap(({ name: room, index, x, z }) =>
    CORNERS.map(([across, along], corner) => ({
      name: `table_${4 * index + corner}`,
      class: "table",
      room,
      position: [x + across, 0, z + along],
      size: [1.4, 0.7, 1.4],
    })),
  );
  const places = furniture
    .slice(1)
    .flatMap(({ position: [x, , z] }) =>
      Array.from({ length: 16 }, (_, slot) => [
        x - 0.45 + 0.3 * (slot % 4),
        0.7,
        z - 0.45 + 0.3 * Math.floor(slot / 4),
      ]),
    );
  const objects = Random.of("growth")
    .shuffled(places)
    .slice(0, objectCount)
    .map((position, index) => {
      const kind = index % 3 === 0 ? "apple" : "pen";
      return { name: `${kind}_${index}`, class: kind, position, size: [0.08, 0.08, 0.08] };
    });
  const doorways = cells.flatMap(({ name, index, column, row, x, z }) => [
    ...(column > 0 ? [{ rooms: [name, `room_${index - 1}`], area: [x - WALL, z + 2.4, x, z + 3.6] }] : []),
    ...(row > 0 ? [{ rooms: [name, `room_${index - columns}`], area: [x + 2.4, z - WALL, x + 3.6, z] }] : []),
  ]);
  const rooms = cells.map(({ name, index, x, z }) => ({
    name,
    type: TYPES[index % 4],
    areas: [[x, z, x + SIDE, z + SIDE]],
  }));
  const wanted = objects.filter((object) => object.class === "apple");
  return {
    format: "cohabit-scenario",
    id: "grid",
    instruction: "Carry the apples to table_0.",
    house: { name: "grid", rooms, doorways, furniture },
    objects,
    agents: ["Ann", "Ben"].map((name, seat) => ({ name, position: [2.5 + seat, 3], skills: TRANSPORT_SKILLS })),
    goal: {
      propositions: wanted.map(({ name }) => ({ predicate: "is_delivered", objects: [name] })),
      dropOff: { furniture: "table_0" },
    },
    limits: { ticks: 100_000 },
  };
}

const CASES = {
  "6 rooms, 30 objects": [scenario(3, 2, 30), 20],
  "60 rooms": [scenario(10, 6, 30), 20],
  "300 objects": [scenario(3, 2, 300), 20],
  "200 episodes": [scenario(3, 2, 30), 200],
};

const table = {};
for (const [index, [name, [contents, repeats]]] of Object.entries(CASES).entries()) {
  writeFileSync(join(scratch, "grid.json"), JSON.stringify(contents));
  const child = start(`run grid.json --repeats ${repeats} --workers 1 --out run${index}`);
  const ended = finish(child);
  let [seconds, peak] = [0, 0];
  for (; child.exitCode === null; await setTimeout(20))
    [seconds, peak] = [processorSeconds(child), Math.max(peak, megabytes(child, "VmHWM"))];
  await ended;
  const rows = readRows(join(scratch, `run${index}`));
  const sum = (key: string): number => rows.reduce((total, row) => total + row[key], 0);
  table[name] = {
    progress: sum("progress") / rows.length,
    ticks: sum("ticks"),
    decisions: sum("decisions"),
    seconds,
    "peak MB": peak,
  };
}
console.table(table);
