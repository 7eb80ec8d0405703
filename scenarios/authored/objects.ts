// The objects that a file asks for, before they have places.
import { isLoad } from "../../sim/cooperation.js";
import { quote } from "../../sim/errors.js";
import type { Path } from "../../sim/scenario/problem-list.js";
import { type Colour, type SceneObject, taskSchema } from "../../sim/scenario/schema.js";
import { FURNITURE } from "../catalogue/furniture.js";
import { ITEMS, type ItemKind } from "../catalogue/items.js";
import { LOADS } from "../catalogue/loads.js";
import { OBJECTS, type ObjectKind } from "../catalogue/objects.js";
import { type Origins, refuse } from "./faults.js";
import { checkTotal, keyOf, type Named, type NameRegistry, refuseClass } from "./names.js";
import { type Authored, type AuthoredObject, MAX_OBJECTS } from "./schema.js";

export interface Item extends Named {
  /** The index of this object's entry in the file's `objects`. */
  readonly entry: number;
  readonly body: Pick<SceneObject, "size"> & Partial<Pick<SceneObject, "shape" | "mass" | "capacity" | "needsWashing">>;
  readonly colour?: Colour | undefined;
  /** Whether the object is too heavy for some agent. */
  readonly isLoad: boolean;
  readonly states: readonly string[];
  /** The types of room where this object belongs. */
  readonly homes: readonly string[];
}

type Kind = Pick<ItemKind, "body" | "rooms" | "states">;

const FURNITURE_CLASSES = { key: "house.furniture", classes: Object.keys(FURNITURE) };
const HOUSEHOLD = Object.entries<Kind>(ITEMS);
const kindsOf = (bodies: Record<string, ObjectKind>): [string, Kind][] =>
  Object.entries(bodies).map(([kind, body]) => [kind, { body, rooms: [], states: [] }]);
const TRANSPORT = kindsOf(OBJECTS);
const HEAVY = new Map(kindsOf(LOADS));
const DEFAULT_MASS = taskSchema.shape.objects.element.shape.mass.parse(undefined);

/** The colour of each object that an entry asks for. */
function coloursOf({ colour, color, count }: AuthoredObject, path: Path): (Colour | undefined)[] {
  if (colour && color) refuse([...path, "color"], 'Give "colour" or "color", not both.');
  return (colour ?? color ?? [undefined]).flatMap((each) => Array.from({ length: count }, () => each));
}

function refuseWithoutStrength({ class: word }: AuthoredObject, { body }: Kind, path: Path): never {
  const asLoad = `As an object, ${quote(word)} is a load of ${body.mass} kg, so give the agents a "strength", such as ${Math.ceil(0.6 * body.mass!)} each.`;
  const asFurniture = keyOf(word) in FURNITURE ? ' For one that stays in place, list it under "house.furniture".' : "";
  return refuse([...path, "class"], asLoad + asFurniture);
}

/** For a class in both catalogues, the kind of task decides: a bowl is a container only in a transport task. */
export function itemsOf(task: Authored, isTransport: boolean, registry: NameRegistry, origins: Origins): Item[] {
  const { objects, agents = [] } = task;
  const counts = objects.map(({ count, colour, color }) => ({ count: count * ((colour ?? color)?.length ?? 1) }));
  checkTotal(counts, MAX_OBJECTS, ["objects"]);
  const hasStrengths = agents.some(({ strength }) => strength !== undefined);
  // Where nobody has a strength, a class such as chest is the author's own, and does not get the mass of a load.
  const catalogues = [...(hasStrengths ? HEAVY : []), ...(isTransport ? [] : TRANSPORT), ...HOUSEHOLD];
  const kinds = new Map([...catalogues, ...(isTransport ? TRANSPORT : [])]);
  const colours = objects.map((object, entry) => coloursOf(object, ["objects", entry]));
  const stems = objects.flatMap((object, entry) => colours[entry]!.map((colour) => `${colour}_${keyOf(object.class)}`));
  const items = objects.flatMap((object, entry) => {
    const path = ["objects", entry];
    const key = keyOf(object.class);
    const kind = kinds.get(key);
    if (!kind && !object.size && HEAVY.has(key)) refuseWithoutStrength(object, HEAVY.get(key)!, path);
    const size =
      object.size ?? kind?.body.size ?? refuseClass(object.class, [...kinds.keys()], FURNITURE_CLASSES, path);
    const { shape, mass, capacity, needsWashing } = { ...kind?.body, ...(!isTransport && { capacity: 0 }), ...object };
    const body = { size, shape, mass, capacity, ...(needsWashing && { needsWashing }) };
    const isHeavy = isLoad({ agents }, { mass: mass ?? DEFAULT_MASS });
    const traits = { entry, body, isLoad: isHeavy, states: kind?.states ?? [], homes: kind?.rooms ?? [] };
    const named = (colour: Colour | undefined): Named => {
      if (!colour || object.name) return registry.member({ name: object.name, ...counts[entry]! }, key, path);
      const stem = `${colour}_${key}`;
      const isOnlyOne = stems.indexOf(stem) === stems.lastIndexOf(stem);
      return { name: isOnlyOne ? registry.plain(stem) : registry.next(stem), class: key };
    };
    return colours[entry]!.map((colour) => ({ ...named(colour), colour, ...traits }));
  });
  for (const [index, { entry }] of items.entries()) origins.note(["objects", index], ["objects", entry]);
  return items;
}
