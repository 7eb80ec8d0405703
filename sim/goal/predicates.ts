import { InputError, quote } from "../errors.js";
import { HIGHEST_SURFACE } from "../house/spots.js";
import { norm } from "../math.js";
import type { EntityKind } from "../scenario/names.js";
import type { Furniture, Scenario } from "../scenario/schema.js";
import type { Scene, Thing } from "./scene.js";

/** A test of one object. The evaluator adds alternatives, counts, `same`, order and explanations to any predicate. */
export interface Predicate {
  readonly name: string;
  /** What stands between the objects and the targets in a checklist line: "on" in "2 cups on table_1". */
  readonly words: string;
  /** What `objects` may name. Only objects, if left out. */
  readonly objects?: readonly Exclude<EntityKind, "room">[];
  /** What `targets` may name. If left out, it takes none and `holds` is given "". */
  readonly targets?: readonly EntityKind[];
  /** `targets` may also name objects that are receptacles. */
  readonly takesReceptacles?: boolean;
  /** Whether the predicate takes `groups`, whose members `holds` must link into one set. `holds` must be symmetric. */
  readonly grouped?: boolean;
  /** The default `threshold`, if the predicate takes one. */
  readonly threshold?: number;
  /** A state that each of the objects must have. */
  readonly state?: string;
  /** Whether `holds` reads `scene.agents`. It is then called on every tick, since agents move when no object does. */
  readonly seesAgents?: boolean;
  /** The test. It may read only its arguments, since it is called again only when an object or a state has changed. */
  holds(thing: Thing, target: string, scene: Scene, threshold: number): boolean;
  /** Why this piece can never be the predicate's target, as in "does not open", or undefined if it can. */
  unfit?(target: Furniture): string | undefined;
  /** What else the predicate needs that the scenario lacks, if anything. */
  missing?(scenario: Scenario): string | undefined;
}

const THINGS = ["object", "furniture"] as const;
const NEXT_TO_GAP = 0.5;
const NEXT_TO_RISE = 0.1;

function isNextTo({ bounds: a }: Thing, target: string, scene: Scene, threshold: number): boolean {
  const b = a && scene.thing(target).bounds;
  if (!a || !b) return false;
  const gap = (axis: 0 | 1 | 2): number => Math.max(0, a.min[axis] - b.max[axis], b.min[axis] - a.max[axis]);
  return gap(1) <= NEXT_TO_RISE && norm(gap(0), gap(2)) <= threshold;
}

function flag(name: string, words: string, state: string, value: boolean): Predicate {
  return { name, words, objects: THINGS, state, holds: ({ states }) => states[state] === value };
}

const BUILT_IN: readonly Predicate[] = [
  {
    name: "is_on_top",
    words: "on",
    targets: ["furniture"],
    takesReceptacles: true,
    holds: ({ on, receptacle }, target) => on === target || receptacle === target,
    unfit({ solid, position, size }) {
      if (!solid) return "is not solid";
      return position[1] + size[1] > HIGHEST_SURFACE ? `is higher than ${HIGHEST_SURFACE} m` : undefined;
    },
  },
  {
    name: "is_inside",
    words: "inside",
    targets: ["furniture"],
    takesReceptacles: true,
    holds: ({ within, receptacle }, target) => within === target || receptacle === target,
    unfit: ({ opens }) => (opens ? undefined : 'does not open (it lacks "opens: true")'),
  },
  { name: "is_in_room", words: "in", targets: ["room"], holds: ({ room }, target) => room === target },
  { name: "is_on_floor", words: "on the floor", holds: ({ isOnFloor }) => isOnFloor },
  { name: "is_next_to", words: "next to", objects: THINGS, targets: THINGS, threshold: NEXT_TO_GAP, holds: isNextTo },
  { name: "is_clustered", words: "together", objects: THINGS, grouped: true, threshold: NEXT_TO_GAP, holds: isNextTo },
  flag("is_clean", "clean", "is_clean", true),
  flag("is_dirty", "dirty", "is_clean", false),
  flag("is_filled", "filled", "is_filled", true),
  flag("is_empty", "empty", "is_filled", false),
  flag("is_powered_on", "switched on", "is_powered_on", true),
  flag("is_powered_off", "switched off", "is_powered_on", false),
  {
    name: "is_delivered",
    words: "delivered",
    holds: ({ delivered }) => delivered,
    missing: ({ goal }) => (goal.dropOff ? undefined : "goal.dropOff, to say where"),
  },
];

const registry = new Map(BUILT_IN.map((predicate) => [predicate.name, predicate]));

export const PREDICATES: ReadonlyMap<string, Predicate> = registry;

/** Lets goals name a new predicate. Add it before defining a scenario that uses it. */
export function addPredicate(predicate: Predicate): void {
  const { name, words, holds } = predicate;
  if (typeof name !== "string" || typeof words !== "string" || typeof holds !== "function") {
    throw new InputError('A predicate needs a "name", its "words" and a function "holds".');
  }
  if (registry.has(name)) throw new InputError(`There is already a predicate named ${quote(name)}. Rename yours.`);
  registry.set(name, predicate);
}
