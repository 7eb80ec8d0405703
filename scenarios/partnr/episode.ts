// Reads an episode's goal, objects, furniture and starting states. Only the propositions must be there.
import { z } from "zod";
import { InputError, parseWith, quote } from "../../sim/errors.js";
import { PREDICATES } from "../../sim/goal/predicates.js";
import { type Logic, logicOf, logicSchema, orElse, subjectsOf } from "./goal.js";
import { assetOf, type Entry, entriesOf, MAX_OBJECTS, pairEntries, valueAt, type Warn } from "./initial-state.js";
import { warnOfUnreadFields } from "./unread.js";

const MAX_FURNITURE = 80;
const MAX_CLASS_LENGTH = 40;
/** The most that a scenario's container can hold. */
const MAX_CAPACITY = 12;
export const STATES = ["is_clean", "is_filled", "is_powered_on"];
const INSIDE = ["in", "inside", "within"];
/** Furniture whose top is out of reach, so that what PARTNR puts "on" it is on a shelf inside. */
const TALL_FURNITURE = ["fridge", "refrigerator", "wardrobe"];

const handle = z.string().normalize("NFKC").min(1).max(500);

const episodeSchema = logicSchema.extend({
  instruction: orElse(z.string().normalize("NFC"), ""),
  rigid_objs: orElse(z.array(z.tuple([handle], z.unknown())).max(MAX_OBJECTS), []),
  name_to_receptacle: orElse(z.record(handle, z.string().normalize("NFKC")), {}),
  object_states: z.record(z.string(), z.record(handle, z.boolean())).nullish(),
});

export interface SourceObject {
  /** PARTNR's class, if the episode gives it. */
  readonly class?: string | undefined;
  /**
   * The handle of the furniture that the object starts on, or null for the floor. Left out if the import is to choose.
   */
  readonly start?: string | null | undefined;
  /** Whether the object starts inside that furniture, instead of on top of it. */
  readonly isWithin?: boolean;
  /** PARTNR's names for the rooms that the object may start in, such as `living_room_0`. */
  readonly roomNames: readonly string[];
  /** Set if the goal puts other objects on or in this one. */
  readonly holds?: { readonly receptacle: "on" | "within"; readonly capacity: number } | undefined;
}

export interface SourceEpisode {
  readonly instruction: string;
  readonly logic: Logic;
  /** The episode's objects, by handle. */
  readonly objects: ReadonlyMap<string, SourceObject>;
  /** The classes that the episode allows for each piece of furniture, by handle. Empty if it does not say. */
  readonly furniture: ReadonlyMap<string, readonly string[]>;
  readonly rooms: readonly string[];
  /**
   * The starting states, by state and then by handle. An unlisted one is false. Undefined if the import is to choose.
   */
  readonly states: ReadonlyMap<string, ReadonlyMap<string, boolean>> | undefined;
}

type Written = z.output<typeof episodeSchema>;

/** `c-clamp` and `Board Game` as `c_clamp` and `board_game`. */
export const asClass = (text: string, maxLength = MAX_CLASS_LENGTH): string =>
  (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("_").slice(0, maxLength);

/** The class in a name such as `table_12`. */
const classOfName = (name: string): string => asClass(name.replace(/_\d+$/, ""));

/** The objects' handles, in the order in which they were made. */
function handlesOf({ rigid_objs, name_to_receptacle }: Written): string[] {
  const copies = new Map<string, number>();
  const handles = rigid_objs.map(([file]) => {
    const asset = file.replace(/^.*\//s, "").replace(/\.object_config\.json$/, "");
    const copy = copies.get(asset) ?? 0;
    copies.set(asset, copy + 1);
    return `${asset}_:${String(copy).padStart(4, "0")}`;
  });
  // The keys of `name_to_receptacle` have the same order, but lose it when a tool sorts them.
  const placed = Object.keys(name_to_receptacle);
  return placed.every((name) => handles.includes(name)) ? handles : [...new Set([...placed, ...handles])];
}

/** The classes that PARTNR's generator and editor note beside handles, outside `initial_state`. */
function labelledClasses(data: unknown): Map<string, string> {
  const labels = new Map<string, string>();
  for (const { args } of valueAt(data, "evaluation_propositions") as { args: Record<string, unknown> }[]) {
    for (const role of ["object", "receptacle"]) {
      const [handles, names] = [args[`${role}_handles`], args[`${role}_names`]];
      if (!Array.isArray(handles) || !Array.isArray(names) || names.length !== handles.length) continue;
      for (const [i, name] of names.entries()) if (typeof name === "string") labels.set(handles[i], classOfName(name));
    }
  }
  for (const [kind, name] of Object.entries(Object(valueAt(data, "info.extra_info.obj_info")))) {
    if (typeof name === "string") labels.set(name, asClass(kind));
  }
  return labels;
}

/** An entry may list several classes, of which the generator drew one for each object. */
function classOf(
  name: string,
  entry: Entry | undefined,
  labels: ReadonlyMap<string, string>,
  warn: Warn,
): string | undefined {
  const listed = entry?.object_classes.map((kind) => asClass(kind)) ?? [];
  const label = labels.get(name);
  if (listed.length === 0) return label || undefined;
  const asset = `_${asClass(assetOf(name), Infinity)}_`;
  const known = listed.find((kind) => kind === label) ?? listed.find((kind) => asset.includes(`_${kind}_`));
  if (!known && listed.length > 1) warn("initial_state lists several classes for an object, which gets the first.");
  return known ?? listed[0]!;
}

const furnitureClassesOf = (entry: Entry | undefined): string[] =>
  entry ? [...entry.furniture_names, ...entry.furniture_classes].map(classOfName) : [];

/** Without `name_to_receptacle`, the entry's own name for the furniture serves as its handle. */
function startOf(receptacle: string | undefined, entry: Entry | undefined): string | null | undefined {
  const place = receptacle?.split("|")[0] ?? entry?.furniture_names[0] ?? entry?.furniture_classes[0];
  if (!place) return undefined;
  // A handle, such as `floor_cabinet_:0000`, is furniture whatever its asset is called.
  return place.includes("floor") && !place.includes("_:") ? null : place;
}

/** How an object holds others, if the goal puts any on it or in it. */
function holdsOf(name: string, { propositions }: Logic): SourceObject["holds"] {
  const filling = propositions.filter(
    ({ predicate, targets }) => PREDICATES.get(predicate)!.takesReceptacles && targets.includes(name),
  );
  if (filling.length === 0) return undefined;
  const contents = new Set(filling.flatMap(({ objects }) => objects));
  const needed = filling.reduce((sum, { number }) => sum + number, 0);
  if (Math.min(contents.size, needed) > MAX_CAPACITY) {
    throw new InputError(`It puts more than ${MAX_CAPACITY} objects on or in the object ${quote(name)}.`);
  }
  const isFlat = filling.every(({ predicate }) => predicate === "is_on_top");
  return { receptacle: isFlat ? "on" : "within", capacity: MAX_CAPACITY };
}

/** `object_states` is what PARTNR's simulator loads, so it overrides the states that entries asked for. */
function statesOf(written: Written, entries: ReadonlyMap<string, Entry>, warn: Warn): SourceEpisode["states"] {
  const states = new Map(STATES.map((state) => [state, new Map<string, boolean>()]));
  const set = (state: string, name: string, value: boolean): void => {
    if (!states.get(state)?.set(name, value)) warn(`The state ${quote(state)} is not read.`);
  };
  for (const [name, { object_states }] of entries) {
    for (const [state, value] of Object.entries(object_states)) set(state, name, value);
  }
  for (const [state, values] of Object.entries(written.object_states ?? {})) {
    for (const [name, value] of Object.entries(values)) set(state, name, value);
  }
  const hasStarts = entries.size + Object.keys(written.name_to_receptacle).length > 0;
  const isGiven = (hasStarts && written.object_states) || [...states.values()].some(({ size }) => size > 0);
  return isGiven ? states : undefined;
}

/** The handles and room ids that the goal names, by what they must be. `either` may be objects or furniture. */
function namesIn({ propositions }: Logic): Record<"moved" | "supports" | "either" | "rooms", Set<string>> {
  const [moved, supports, either, rooms] = [new Set<string>(), new Set<string>(), new Set<string>(), new Set<string>()];
  for (const proposition of propositions) {
    const { objects: kinds, targets: targetKinds = [] } = PREDICATES.get(proposition.predicate)!;
    for (const subject of subjectsOf(proposition)) (kinds ? either : moved).add(subject);
    const into = targetKinds.includes("room") ? rooms : targetKinds.includes("object") ? either : supports;
    for (const target of proposition.targets) into.add(target);
  }
  return { moved, supports, either, rooms };
}

/** Calls `warn` for each part that is not read. Throws an InputError that says why the episode cannot be read at all. */
export function readEpisode(data: unknown, warn: Warn): SourceEpisode {
  const written = parseWith(episodeSchema, data);
  const logic = logicOf(written);
  warnOfUnreadFields(data, warn);
  const listed = handlesOf(written);
  const { moved, supports, either, rooms } = namesIn(logic);
  // With no list of objects to tell them apart, whatever nothing is put on is an object.
  const assumed = listed.length === 0 ? [...either].filter((name) => !supports.has(name)) : [];
  const carried = new Set([...listed.toSorted(), ...moved, ...assumed]);
  if (carried.size > MAX_OBJECTS) throw new InputError(`It has more than ${MAX_OBJECTS} objects.`);

  const labels = labelledClasses(data);
  const isInGoal = (name: string): boolean => moved.has(name) || supports.has(name) || either.has(name);
  const entries = pairEntries(entriesOf(data, warn), listed, isInGoal, warn);
  const receptacles = new Map(Object.entries(written.name_to_receptacle));
  const furniture = new Map<string, readonly string[]>();
  for (const name of [...supports, ...either]) {
    if (!carried.has(name)) furniture.set(name, labels.has(name) ? [labels.get(name)!] : []);
  }
  const objects = new Map<string, SourceObject>();
  for (const name of carried) {
    const entry = entries.get(name);
    let start = startOf(receptacles.get(name), entry);
    if (start && carried.has(start)) {
      warn("name_to_receptacle starts an object on or in another object: it starts at a seeded place instead.");
      start = undefined;
    }
    const classes = furnitureClassesOf(entry).filter((kind) => kind !== "floor" && kind !== "unknown");
    if (start && !furniture.get(start)?.length) furniture.set(start, classes);
    const location = entry?.location ?? "on";
    if (location !== "on" && !INSIDE.includes(location)) warn(`The location ${quote(location)} is read as "on".`);
    const isTall = classes.length > 0 && classes.every((kind) => TALL_FURNITURE.includes(kind));
    objects.set(name, {
      class: classOf(name, entry, labels, warn),
      start,
      isWithin: isTall || INSIDE.includes(location),
      roomNames: entry?.allowed_regions ?? [],
      holds: holdsOf(name, logic),
    });
  }
  for (const { predicate, objects: subjects, targets } of logic.propositions) {
    if (!PREDICATES.get(predicate)!.takesReceptacles) continue;
    if (![...subjects, ...targets].every((name) => objects.get(name)?.holds)) continue;
    const [inner, outer] = [quote(subjects[0]!), quote(targets[0]!)];
    throw new InputError(`It puts ${inner}, which holds objects itself, on or in ${outer}. Containers do not nest.`);
  }
  if (furniture.size > MAX_FURNITURE) throw new InputError(`It has more than ${MAX_FURNITURE} pieces of furniture.`);

  const original = valueAt(data, "info.extra_info.instruction");
  return {
    instruction: written.instruction || (typeof original === "string" ? original.normalize("NFC") : ""),
    logic,
    objects,
    furniture,
    rooms: [...rooms],
    states: statesOf(written, entries, warn),
  };
}
