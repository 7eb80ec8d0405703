// What a listener knows, against which it reads a message.

import { OBJECTS } from "../../scenarios/catalogue/objects.js";
import { usesCooperation } from "../../sim/cooperation.js";
import type { GoalBrief } from "../../sim/goal/brief.js";
import { memoised } from "../../sim/memoise.js";
import { isMapUnknown, type Observation, UNSEEN_ROOM } from "../../sim/observation.js";
import { COLOURS, type Colour, type Scenario } from "../../sim/scenario/schema.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import { onceForFurniture } from "../../sim/skills/relevance.js";
import { FIXTURE_NOUNS } from "./cooperative-words.js";
import { LOAD_CLASSES, SORTS, type Sort } from "./nouns.js";
import { CONTAINER, classInName, type Question } from "./statements.js";

/** A room, piece of furniture or object. An object that was spoken of only by its class has that class as its name. */
export interface Thing {
  readonly name: string;
  readonly class: string;
  readonly sort: Sort;
  readonly room?: string;
  /** The furniture that it is believed to be on or in. */
  readonly site?: string;
  readonly opens?: boolean;
  readonly isContainer?: boolean;
  /** Set for furniture that the listener has seen, and that is not the drop-off. Nobody need say where that is. */
  readonly isFixture?: boolean;
  /** The rest are set only in cooperative tasks, where doors and controls count as furniture. */
  readonly colour?: Colour;
  readonly isLoad?: boolean;
  readonly isControl?: boolean;
  /** The rooms that a door joins. */
  readonly rooms?: readonly string[];
}

/** What a listener remembers beyond its observation. */
export interface Background {
  /** The things that it has only heard of. */
  heardOf(): Iterable<{ name: string; class: string; room?: string; site?: string }>;
  /** The subjects of the latest messages, for "it" and "them". The latest come last. */
  readonly topics: readonly (readonly string[])[];
  /** True if the listener sees every object, so that no other can exist. */
  readonly seesAll: boolean;
  /** The listener's own questions that a short message may be the answer to. The latest come last. */
  readonly questions?: readonly Question[];
  /** Stands in for `briefing.cooperation`, for a listener that has no observation. */
  readonly isCooperative?: boolean;
}

const NO_BACKGROUND: Background = { heardOf: () => [], topics: [], seesAll: false };
const NUMBERED = /_\d+$/;

export const colourInName = (name: string): Colour | undefined =>
  COLOURS.find((colour) => name.startsWith(`${colour}_`));

/** Whether a name is that of an object in the catalogue with a number. */
const isCatalogueObject = memoised((name) => NUMBERED.test(name) && SORTS.get(classInName(name)) === "object");

const namesOfPlaces = onceForFurniture(({ rooms, furniture }) => {
  const names = new Set<string>();
  for (const { name } of rooms) names.add(name).add(FLOOR_PREFIX + name);
  for (const { name } of furniture) names.add(name);
  return names;
});

/** What a goal names, and the most objects of each class that it asks for. */
function mentionsOf(goal: GoalBrief): { names: Set<string>; classes: Map<string, number> } {
  const names = new Set<string>();
  const classes = new Map<string, number>(goal.dropOff ? [[goal.dropOff.class, 1]] : []);
  for (const each of goal.propositions) {
    const targets = { classes: each.targetClasses, names: each.targets, number: 1 };
    for (const selection of [each, targets, ...(each.groups ?? [])]) {
      for (const name of selection.names) names.add(name);
      for (const kind of selection.classes) classes.set(kind, Math.max(selection.number, classes.get(kind) ?? 0));
    }
  }
  return { names, classes };
}

export class Listener {
  private cachedPlaces: ReadonlySet<string> | undefined = undefined;
  private cachedThings: Map<string, Thing> | undefined = undefined;
  private cachedMentions: ReturnType<typeof mentionsOf> | undefined = undefined;

  /** Without an observation, the listener knows no house, and takes every numbered name for that of a thing. */
  constructor(
    readonly observation?: Observation,
    readonly speaker = "",
    readonly background = NO_BACKGROUND,
  ) {}

  /** Whether the task has secrets, territories, loads or doors. Only then are the statements about those read. */
  get isCooperative(): boolean {
    return this.background.isCooperative ?? this.observation?.briefing.cooperation !== undefined;
  }

  /** Everything that the listener has seen, has heard of, or finds named in the goal. */
  get things(): ReadonlyMap<string, Thing> {
    this.cachedThings ??= this.findThings();
    return this.cachedThings;
  }

  private get mentions(): ReturnType<typeof mentionsOf> | undefined {
    const goal = this.observation?.briefing.goal;
    this.cachedMentions ??= goal && mentionsOf(goal);
    return this.cachedMentions;
  }

  get goalClasses(): Iterable<string> {
    return this.mentions?.classes.keys() ?? [];
  }

  /** The speaker's room, if the speaker is in sight. */
  get speakerRoom(): string | undefined {
    return this.observation?.partners.find(({ name }) => name === this.speaker)?.room;
  }

  isWanted({ name, class: kind }: Thing): boolean {
    // A partner that knows another part of the goal is as likely to mean some other thing.
    if (this.observation?.briefing.cooperation?.informants.includes(this.speaker)) return false;
    return Boolean(this.mentions?.names.has(name) || this.mentions?.classes.has(kind));
  }

  /** Whether the goal, with what the listener has been told of it, names a thing. */
  isInGoal(name: string): boolean {
    return this.mentions?.names.has(name) ?? false;
  }

  /** The objects of which the listener has asked where they should go, and has yet to be told. */
  get objectsAskedAbout(): string[] {
    const asked = this.background.questions?.flatMap(({ topic, subjects }) => (topic === "goal" ? subjects : []));
    return asked?.filter((name) => colourInName(name) && !this.isInGoal(name)) ?? [];
  }

  sortOf(kind: string): Sort | undefined {
    if (this.isCooperative && Object.hasOwn(FIXTURE_NOUNS, kind)) return "furniture";
    const isObject =
      kind === CONTAINER || this.mentions?.classes.has(kind) || (this.isCooperative && LOAD_CLASSES.has(kind));
    return SORTS.get(kind) ?? (isObject ? "object" : undefined);
  }

  /** Whether there may be things of this sort that the listener has not seen. */
  private mayLack(sort: Sort | undefined): boolean {
    const { observation, background } = this;
    if (!observation) return true;
    if (sort === "furniture") return !observation.briefing.senses.knowsFurniture;
    if (sort === "room") return isMapUnknown(observation.briefing);
    return sort === "object" && !background.seesAll;
  }

  /** Whether a name may be that of a room, a floor, a door or a control that is not yet on the listener's map. */
  private mayBeOffMap(name: string): boolean {
    if (!this.observation || !isMapUnknown(this.observation.briefing)) return false;
    const kind = classInName(name.startsWith(FLOOR_PREFIX) ? name.slice(FLOOR_PREFIX.length) : name);
    if (kind === UNSEEN_ROOM || Object.hasOwn(FIXTURE_NOUNS, kind)) return kind !== name;
    // A bare "kitchen" means the kitchen that the listener knows, if there is one.
    const isKnownType = kind === name && this.observation.rooms.some(({ type }) => type === kind);
    return (SORTS.get(kind) ?? "room") === "room" && !isKnownType && !this.mentions?.classes.has(kind);
  }

  /** Whether the listener may be told of a thing of this class that it has not seen. */
  mayMeet(kind: string): boolean {
    return this.mayLack(this.sortOf(kind));
  }

  /** Whether the task is about more things of a class than the `known` ones, so that a message may tell of a new one. */
  expects(kind: string, known: number): boolean {
    if (!this.observation || !this.mayLack(this.sortOf(kind))) return false;
    if (this.sortOf(kind) !== "object" && isMapUnknown(this.observation.briefing))
      return known === 0 && !Object.hasOwn(FIXTURE_NOUNS, kind);
    // The listener may know only a part of the goal.
    if (this.isCooperative)
      return !Object.hasOwn(FIXTURE_NOUNS, kind) && (known === 0 || this.sortOf(kind) === "object");
    if (!this.mentions) return known === 0;
    if (this.isDeliveryContainer(kind)) return true;
    return known < (this.mentions.classes.get(kind) ?? 0);
  }

  /** Whether objects of a class are containers for a delivery, and of no other use. */
  isDeliveryContainer(kind: string): boolean {
    if (!this.observation?.briefing.goal?.dropOff || this.mentions!.classes.has(kind)) return false;
    return kind === CONTAINER || (Object.hasOwn(OBJECTS, kind) && OBJECTS[kind as keyof typeof OBJECTS].capacity > 0);
  }

  /** The thing with this name: a known one, or one such as `mug_3` that may exist for all the listener knows. */
  thingNamed(name: string): Thing | undefined {
    const known = this.things.get(name);
    if (known) return known;
    const kind = classInName(name);
    if (this.isCooperative) {
      const isLoad = LOAD_CLASSES.has(kind) && (kind === name || !this.mayLack("furniture"));
      if (Object.hasOwn(FIXTURE_NOUNS, kind)) return undefined;
      if (isLoad || this.sortOf(kind) === "object")
        return this.mayLack("object")
          ? { name, class: kind, sort: "object", colour: colourInName(name), isLoad }
          : undefined;
    }
    if (!NUMBERED.test(name)) return undefined;
    const sort = this.sortOf(kind);
    return this.mayLack(sort) ? { name, class: kind, sort: sort ?? "object" } : undefined;
  }

  /** Whether `thingNamed` has a thing, or the name is that of a floor. It answers for most names without listing all things. */
  canName(name: string): boolean {
    const { observation } = this;
    if (!observation) return true;
    if (!this.background.seesAll && isCatalogueObject(name)) return true;
    this.cachedPlaces ??= namesOfPlaces(observation);
    if (this.cachedPlaces.has(name) || this.mayBeOffMap(name)) return true;
    for (const sighting of observation.objects) if (sighting.name === name) return true;
    const kind = classInName(name);
    if (kind === name) return !this.sortOf(kind) && this.things.has(name);
    return this.mayLack(SORTS.get(kind)) || this.thingNamed(name) !== undefined;
  }

  /**
   * Whether a word of a built-in sentence is a name, in a cooperative task. Partners there speak of doors and controls,
   * and of objects that the listener has never met.
   */
  canIntroduce(name: string): boolean {
    const { doors = [], controls = [] } = this.observation?.briefing.cooperation ?? {};
    // These come first, since `canName` would list all things to find them.
    if ([...doors, ...controls].some((each) => each.name === name) || LOAD_CLASSES.has(name)) return true;
    if (this.canName(name)) return true;
    const kind = classInName(name);
    if (kind === name) return this.things.has(name);
    if (Object.hasOwn(FIXTURE_NOUNS, kind)) return false;
    return this.mayLack(LOAD_CLASSES.has(kind) ? "object" : (SORTS.get(kind) ?? "object")) || this.things.has(name);
  }

  isRoom(name: string): boolean {
    if (SORTS.get(classInName(name)) === "room" && this.mayBeOffMap(name)) return true;
    return (
      this.observation?.briefing.rooms.some((room) => room.name === name) ?? this.thingNamed(name)?.sort === "room"
    );
  }

  private findThings(): Map<string, Thing> {
    const things = new Map<string, Thing>();
    const { rooms = [], furniture = [], objects = [] } = this.observation ?? {};
    for (const { name, type } of rooms) things.set(name, { name, class: type, sort: "room", room: name });
    for (const { name, class: kind, room, opens, isDropOff } of furniture)
      things.set(name, { name, class: kind, sort: "furniture", room, opens, isFixture: !isDropOff });
    for (const { name, class: kind, room, on, within, capacity } of objects) {
      const site = within ?? on ?? undefined;
      things.set(name, { name, class: kind, sort: "object", room, site, isContainer: capacity > 0 });
    }
    const named = [...(this.mentions?.names ?? [])].map((name) => ({ name, class: classInName(name) }));
    for (const heard of [...this.background.heardOf(), ...named]) {
      const kind = heard.class === CONTAINER ? classInName(heard.name) : heard.class;
      if (!things.has(heard.name)) things.set(heard.name, { ...heard, class: kind, sort: SORTS.get(kind) ?? "object" });
    }
    if (this.isCooperative) this.addCooperativeDetails(things);
    return things;
  }

  private addCooperativeDetails(things: Map<string, Thing>): void {
    const sightings = new Map(this.observation?.objects.map((sighting) => [sighting.name, sighting]));
    for (const [name, thing] of things) {
      const seen = sightings.get(name);
      const isLoad = seen ? seen.mass !== undefined : thing.opens === undefined && LOAD_CLASSES.has(thing.class);
      const colour = seen?.colour ?? colourInName(name);
      if (isLoad || colour) things.set(name, { ...thing, colour, isLoad, ...(isLoad && { sort: "object" }) });
    }
    const { doors = [], controls = [] } = this.observation?.briefing.cooperation ?? {};
    const fixture = { sort: "furniture", isFixture: true } as const;
    for (const { name, rooms } of doors) things.set(name, { ...fixture, name, class: "door", rooms });
    for (const { name, room } of controls)
      things.set(name, { ...fixture, name, class: "button", room, colour: colourInName(name), isControl: true });
  }
}

/** A listener that knows every name in a scenario, for reading a replay's messages afterwards. */
export function listenerFor(scenario: Scenario): Listener {
  const { house, objects } = scenario;
  const rooms = house.rooms.map(({ name, type }) => ({ name, class: type, room: name }));
  const things = [
    ...rooms,
    ...[...house.furniture, ...objects].map(({ name, class: kind }) => ({ name, class: kind })),
  ];
  return new Listener(undefined, "", {
    ...NO_BACKGROUND,
    heardOf: () => things,
    isCooperative: usesCooperation(scenario),
  });
}
