// The objects that a file asks for, before they have places.
import type { SceneObject } from "../../sim/scenario/schema.js";
import { FURNITURE } from "../catalogue/furniture.js";
import { ITEMS, type ItemKind } from "../catalogue/items.js";
import { OBJECTS, type ObjectKind } from "../catalogue/objects.js";
import type { Origins } from "./faults.js";
import { checkTotal, keyOf, type Named, type NameRegistry, refuseClass } from "./names.js";
import { type Authored, MAX_OBJECTS } from "./schema.js";

export interface Item extends Named {
  /** The index of this object's entry in the file's `objects`. */
  readonly entry: number;
  readonly body: Pick<SceneObject, "size"> & Partial<Pick<SceneObject, "shape" | "mass" | "capacity" | "needsWashing">>;
  readonly states: readonly string[];
  /** The types of room where this object belongs. */
  readonly homes: readonly string[];
}

type Kind = Pick<ItemKind, "body" | "rooms" | "states">;

const FURNITURE_CLASSES = { key: "house.furniture", classes: Object.keys(FURNITURE) };
const HOUSEHOLD = Object.entries<Kind>(ITEMS);
const TRANSPORT = Object.entries<ObjectKind>(OBJECTS).map(([kind, body]): [string, Kind] => [
  kind,
  { body, rooms: [], states: [] },
]);

/** For a class in both catalogues, the kind of task decides: a bowl is a container only in a transport task. */
export function itemsOf({ objects }: Authored, isTransport: boolean, registry: NameRegistry, origins: Origins): Item[] {
  checkTotal(objects, MAX_OBJECTS, ["objects"]);
  const kinds = new Map(isTransport ? [...HOUSEHOLD, ...TRANSPORT] : [...TRANSPORT, ...HOUSEHOLD]);
  const items = objects.flatMap((object, entry) => {
    const path = ["objects", entry];
    const kind = kinds.get(keyOf(object.class));
    const size =
      object.size ?? kind?.body.size ?? refuseClass(object.class, [...kinds.keys()], FURNITURE_CLASSES, path);
    const { shape, mass, capacity, needsWashing } = { ...kind?.body, ...(!isTransport && { capacity: 0 }), ...object };
    const body = { size, shape, mass, capacity, ...(needsWashing && { needsWashing }) };
    const traits = { entry, body, states: kind?.states ?? [], homes: kind?.rooms ?? [] };
    return Array.from({ length: object.count }, () => ({
      ...registry.member(object, keyOf(object.class), path),
      ...traits,
    }));
  });
  for (const [index, { entry }] of items.entries()) origins.note(["objects", index], ["objects", entry]);
  return items;
}
