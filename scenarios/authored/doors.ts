// The doors that close, and the controls, that a file asks for.
import { quote } from "../../sim/errors.js";
import { minBy } from "../../sim/math.js";
import { Random } from "../../sim/random.js";
import type { Control, Door, House } from "../../sim/scenario/schema.js";
import { commaList, type Origins, refuse } from "./faults.js";
import { Directory, type Named, type NameRegistry } from "./names.js";
import type { Item } from "./objects.js";
import { doorwaysBetween, joinedTo } from "./rooms.js";
import type { Authored } from "./schema.js";
import type { StartPlacer } from "./staging.js";

export function doorsOf(
  task: Authored,
  house: House,
  items: readonly Item[],
  registry: NameRegistry,
  origins: Origins,
): Door[] {
  const pairs = (indices: Iterable<number>): string =>
    commaList([...indices].map((index) => `[${house.doorways[index]!.rooms.join(", ")}]`));
  return task.doors.map(({ between, name, opensBy, key, isOpen }, index) => {
    const path = ["doors", index];
    const found = doorwaysBetween(house, between, path);
    if (found.length > 1) refuse(path, `Several doorways join such rooms. Choose from: ${pairs(found)}.`);
    if (found.length === 0) {
      const remedy = house.doorways.length > 0 ? `Choose from: ${pairs(house.doorways.keys())}.` : "Add a room.";
      refuse(path, `No doorway joins ${between.map((word) => quote(word)).join(" and ")}. ${remedy}`);
    }
    origins.note([...path, "doorway"], path);
    return {
      name: registry.member({ name, count: 1 }, "door", path).name,
      doorway: found[0]!,
      opensBy: opensBy ?? (key ? "key" : "hand"),
      ...(key && { key: new Directory("object", items).one(key, [...path, "key"]).name }),
      isOpen,
    };
  });
}

export function controlsOf(
  task: Authored,
  doors: readonly Door[],
  things: Directory<Named>,
  placer: StartPlacer,
  registry: NameRegistry,
  origins: Origins,
): Control[] {
  if (task.controls.length === 0) return [];
  const named = doors.map(({ name }) => ({ name, class: "door" }));
  const targets = new Directory("door, object or furniture", [...named, ...things.things]);
  return task.controls.map((entry, index) => {
    const path = ["controls", index];
    origins.note([...path, "position"], [...path, "at"]);
    return {
      name: registry.member({ name: entry.name, count: 1 }, "button", path).name,
      ...placer.control(entry, Random.of("authored", task.seed, "control", index), path),
      ...(entry.target && { target: targets.one(entry.target, [...path, "target"]).name }),
    };
  });
}

/** The rooms that a key or a control shuts off from the main part of the house: the part with most controls, or else most rooms. */
export function roomsBehindDoors(
  { rooms, doorways }: House,
  doors: readonly Door[],
  controls: readonly Control[],
): string[] {
  const open = doorways.filter(
    (_, index) => !doors.some(({ doorway, opensBy }) => doorway === index && opensBy !== "hand"),
  );
  const main = minBy(
    rooms.map(({ name }) => joinedTo(name, open)),
    (part) => -(controls.filter(({ room }) => part.has(room)).length * rooms.length + part.size),
  )!;
  return rooms.map(({ name }) => name).filter((name) => !main.has(name));
}
