// What an episode says of its world. Extra keys are ignored, and only the propositions must be there.
import { z } from "zod";
import { InputError, parseWith, quote } from "../../sim/errors.js";
import { PREDICATES } from "../../sim/goal/predicates.js";
import { type Logic, logicOf, logicSchema, orElse, subjectsOf, whole } from "./goal.js";

const MOST_OBJECTS = 200;
const MOST_FURNITURE = 80;
const handle = z.string().normalize("NFKC").min(1).max(500);
const words = orElse(z.array(z.string().normalize("NFKC").trim()), []);

const entrySchema = z.object({
  name: z.unknown().optional(),
  number: orElse(whole.pipe(z.int().max(MOST_OBJECTS)), 1),
  object_classes: words,
  furniture_names: words,
  allowed_regions: words,
});

const episodeSchema = logicSchema.extend({
  instruction: orElse(z.string().normalize("NFC"), ""),
  rigid_objs: orElse(z.array(z.tuple([handle], z.unknown())).max(MOST_OBJECTS), []),
  name_to_receptacle: orElse(z.record(handle, z.string().normalize("NFKC")), {}),
  // It only colours the stand-ins, so an odd one counts as none.
  info: z
    .object({ initial_state: z.array(entrySchema).max(MOST_OBJECTS) })
    .optional()
    .catch(undefined),
  object_states: z.record(z.string(), z.record(handle, z.boolean())).nullish(),
});

export interface SourceObject {
  /** PARTNR's class or, failing that, the name of the asset. */
  readonly kind: string;
  /** The handle of the furniture that it starts on, or null for the floor. Left out if the import is to choose. */
  readonly start?: string | null;
  /** PARTNR's names for that furniture and its room, such as `table_1` and `living_room_0`. */
  readonly furnitureName?: string | undefined;
  readonly roomName?: string | undefined;
}

export interface SourceEpisode {
  readonly instruction: string;
  readonly logic: Logic;
  /** By handle. */
  readonly objects: ReadonlyMap<string, SourceObject>;
  readonly furniture: readonly string[];
  readonly rooms: readonly string[];
  /** By state, then handle; what is not listed is false. Undefined if the import is to choose. */
  readonly states: ReadonlyMap<string, ReadonlyMap<string, boolean>> | undefined;
}

type Written = z.output<typeof episodeSchema>;

const assetOf = (handle: string): string => handle.replace(/_:\d+$/, "");

function handlesOf(rigidObjects: Written["rigid_objs"]): string[] {
  const copies = new Map<string, number>();
  return rigidObjects.map(([file]) => {
    const asset = file.replace(/^.*\//s, "").replace(/\.object_config\.json$/, "");
    const copy = copies.get(asset) ?? 0;
    copies.set(asset, copy + 1);
    return `${asset}_:${String(copy).padStart(4, "0")}`;
  });
}

/** The objects whose starts are given. The task's own come first, in the order of `initial_state`. */
function describedObjects({ info, rigid_objs, name_to_receptacle }: Written): [string, SourceObject][] {
  if (!info) return [];
  // `rigid_objs` has the order of these keys, and keeps it when a tool sorts them.
  const handles = handlesOf(rigid_objs);
  const starts = Object.entries(name_to_receptacle);
  if (starts.every(([name]) => handles.includes(name))) {
    starts.sort(([a], [b]) => handles.indexOf(a) - handles.indexOf(b));
  }
  const entries = info.initial_state
    .filter(({ name, object_classes }) => name !== "common sense" && object_classes.length > 0)
    .flatMap((entry) => Array.from({ length: entry.number }, () => entry));
  return starts.map(([handle, receptacle], i) => [
    handle,
    {
      kind: entries[i]?.object_classes[0] ?? assetOf(handle),
      start: receptacle.includes("floor") ? null : receptacle.split("|")[0]!,
      furnitureName: entries[i]?.furniture_names[0],
      roomName: entries[i]?.allowed_regions[0],
    },
  ]);
}

/** Throws an InputError that says why the episode cannot be read. */
export function readEpisode(data: unknown): SourceEpisode {
  const written = parseWith(episodeSchema, data);
  const logic = logicOf(written);
  const listed = [...handlesOf(written.rigid_objs), ...Object.keys(written.name_to_receptacle).sort()];
  const [carried, receptacles, named, rooms] = [
    new Set(listed),
    new Set<string>(),
    new Set<string>(),
    new Set<string>(),
  ];
  for (const proposition of logic.propositions) {
    const { objects: kinds, targets: targetKinds = [] } = PREDICATES.get(proposition.predicate)!;
    for (const subject of subjectsOf(proposition)) (kinds ? named : carried).add(subject);
    const into = targetKinds.includes("room") ? rooms : targetKinds.includes("object") ? named : receptacles;
    for (const target of proposition.targets) into.add(target);
  }
  // With no list of objects to tell them apart, whatever nothing is put on is an object.
  if (listed.length === 0) for (const name of named) if (!receptacles.has(name)) carried.add(name);
  const both = [...receptacles].find((name) => carried.has(name));
  if (both !== undefined) {
    throw new InputError(`It puts something on or in the object ${quote(both)}, and only furniture holds things.`);
  }
  if (carried.size > MOST_OBJECTS) throw new InputError(`It has more than ${MOST_OBJECTS} objects.`);

  const objects = new Map<string, SourceObject>([...carried].map((name) => [name, { kind: assetOf(name) }]));
  for (const [name, object] of describedObjects(written)) {
    objects.set(name, object.start && carried.has(object.start) ? { kind: object.kind } : object);
  }
  const starts = [...objects.values()].flatMap(({ start }) => start ?? []);
  const furniture = [...new Set([...receptacles, ...named, ...starts])].filter((name) => !objects.has(name));
  if (furniture.length > MOST_FURNITURE)
    throw new InputError(`It has more than ${MOST_FURNITURE} pieces of furniture.`);
  const states = Object.entries(written.object_states ?? {}).map(
    ([state, values]) => [state, new Map(Object.entries(values))] as const,
  );
  const saysStates = (written.info && written.object_states) || states.some(([, values]) => values.size > 0);
  return {
    instruction: written.instruction,
    logic,
    objects,
    furniture,
    rooms: [...rooms],
    states: saysStates ? new Map(states) : undefined,
  };
}
