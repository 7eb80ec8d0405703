import type { Random } from "../../sim/random.js";
import type { Furniture, Goal, Proposition } from "../../sim/scenario/schema.js";
import { ITEMS, type ItemClass, type ItemState } from "../catalogue/items.js";
import { nameOf } from "../names.js";
import type { FurnitureSite, Home, Relation } from "./home.js";
import type { GeneratedTask } from "./task.js";
import { type ChoreTheme, mayHaveSeveral } from "./themes.js";

/** All of a task's objects of one class, and how they must start so that the goal is not met. */
export interface ObjectSet {
  readonly kind: ItemClass;
  readonly names: readonly string[];
  /** How many of the objects the goal asks for. */
  readonly wanted: number;
  readonly states: Partial<Record<ItemState, boolean>>;
  /** The places and rooms in which none of the objects may start. */
  readonly barred: Set<FurnitureSite | string>;
  barredFromFloor: boolean;
  /** The objects and furniture that these objects must start well away from. */
  readonly apartFrom: (ObjectSet | Furniture)[];
  /** The place where the objects must start. Space there is already reserved. */
  startsOn?: FurnitureSite;
}

export interface DestinationQuery {
  relation: Relation;
  /** How many objects each of the places must have room for. */
  room: number;
  /** Whether there must be a choice of places. If left out, there sometimes is. */
  choice?: boolean;
  suits?(places: readonly FurnitureSite[]): boolean;
}

/** How many objects of a class there are, and how many of them are wanted. */
type Amount = readonly [count: number, wanted: number];
const ONE: Amount = [1, 1];
const SEVERAL: readonly Amount[] = [
  [2, 2],
  [2, 2],
  [2, 2],
  [3, 3],
  [2, 1],
  [3, 1],
  [3, 2],
  [3, 2],
];
const SEVERAL_CHANCE = 0.25;
const CHOICE_CHANCE = 0.48;
/** How often a choice of destination is between two different kinds of furniture, when a set of one kind would also do. */
const UNLIKE_CHANCE = 0.35;

export const totalWanted = (objectSets: readonly ObjectSet[]): number =>
  objectSets.reduce((sum, { wanted }) => sum + wanted, 0);

export function newObjectSet(kind: ItemClass, [count, wanted]: Amount): ObjectSet {
  const names = Array.from({ length: count }, (_, i) => nameOf(kind, i + 1));
  return { kind, names, wanted, states: {}, barred: new Set(), barredFromFloor: false, apartFrom: [] };
}

export function drawAmount(kind: ItemClass, random: Random): Amount {
  return mayHaveSeveral(kind) && random.chance(SEVERAL_CHANCE) ? random.pick(SEVERAL) : ONE;
}

/** A task's goal as it is put together, with the objects and the room on furniture that it needs. */
export class GoalDraft {
  readonly objectSets: ObjectSet[] = [];
  /** The states that pieces of furniture must start in, by name. */
  readonly fixtureStates = new Map<string, Partial<Record<ItemState, boolean>>>();
  /** How many objects start on each place, or may end up there. */
  readonly reserved = new Map<FurnitureSite, number>();
  private readonly propositions: Proposition[] = [];
  private readonly dependencies: Goal["dependencies"][number][] = [];
  private readonly constraints: Goal["constraints"][number][] = [];
  private readonly edges: [number, number][] = [];
  private readonly temporary = new Set<number>();

  constructor(
    readonly home: Home,
    readonly random: Random,
  ) {}

  /** The size of the goal, in which a proposition about n objects counts n times. */
  get size(): number {
    return this.propositions.reduce((sum, { number }) => sum + number, 0);
  }

  get goal(): GeneratedTask["goal"] {
    const lasting = this.propositions.map((_, index) => index).filter((index) => !this.temporary.has(index));
    return {
      propositions: this.propositions,
      dependencies: this.dependencies,
      constraints: [
        ...this.constraints,
        ...(this.edges.length > 0 ? [{ type: "order", edges: this.edges } as const] : []),
        { type: "terminal", propositions: lasting },
      ],
    };
  }

  /** The theme's classes that the task does not have yet, shuffled. With `state`, only those that have it. */
  unusedKinds({ items }: ChoreTheme, state?: ItemState): ItemClass[] {
    const suits = (kind: ItemClass): boolean =>
      !this.objectSets.some((objectSet) => objectSet.kind === kind) && (!state || ITEMS[kind].states.includes(state));
    return this.random.shuffled(items.filter(suits));
  }

  roomLeft(place: FurnitureSite): number {
    return place.slots.length - (this.reserved.get(place) ?? 0);
  }

  reserve(places: readonly FurnitureSite[], room: number): void {
    for (const place of places) this.reserved.set(place, (this.reserved.get(place) ?? 0) + room);
  }

  /** Places for the theme, any one of which would do. It reserves nothing. */
  findDestination(
    theme: ChoreTheme,
    { relation, room, choice, suits }: DestinationQuery,
  ): readonly FurnitureSite[] | undefined {
    const { random } = this;
    const classes: readonly string[] = theme[relation] ?? [];
    const serves = (place: FurnitureSite): boolean =>
      place.relation === relation &&
      classes.includes(place.piece.class) &&
      theme.rooms.includes(place.roomType) &&
      this.roomLeft(place) >= room;
    const found = this.home.destinations.filter((places) => places.every(serves) && (suits?.(places) ?? true));
    const singles = random.shuffled(found.filter(({ length }) => length === 1));
    const sets = found.filter(({ length }) => length > 1);
    const unlike = singles.length > 1 ? singles.slice(0, 2).flat() : undefined;
    const several = sets.length === 0 || (unlike && random.chance(UNLIKE_CHANCE)) ? unlike : random.pick(sets);
    if (choice !== undefined) return choice ? several : singles[0];
    return random.chance(CHOICE_CHANCE) ? (several ?? singles[0]) : (singles[0] ?? several);
  }

  /** Adds a proposition, and returns its index. */
  ask(asked: Pick<Proposition, "predicate"> & Partial<Omit<Proposition, "threshold">>): number {
    const { predicate, objects = [], targets = [], number = 1, same = false, groups } = asked;
    const proposition = { predicate, objects: [...objects], targets: [...targets], number, same };
    return this.propositions.push(groups ? { ...proposition, groups } : proposition) - 1;
  }

  depend(
    propositions: readonly number[],
    relation: Goal["dependencies"][number]["relation"],
    on: readonly number[],
  ): void {
    this.dependencies.push({ propositions, on, relation, mode: "all" });
  }

  compare(type: "same" | "different", propositions: readonly number[], arg: "objects" | "targets"): void {
    this.constraints.push({ type, propositions, args: propositions.map(() => arg) });
  }

  order(first: readonly number[], second: readonly number[]): void {
    for (const a of first) for (const b of second) this.edges.push([a, b]);
  }

  /** Marks propositions as temporary: they need not hold at the end. */
  markTemporary(propositions: readonly number[]): void {
    for (const index of propositions) this.temporary.add(index);
  }
}
