// Which class each object has, and where it starts, from all the places where PARTNR's tools record that.
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { quote } from "../../sim/errors.js";
import { orElse, whole } from "./goal.js";

export const MAX_OBJECTS = 200;

const word = z.string().normalize("NFKC").trim();
const words = orElse(z.array(word), []);
const count = whole.pipe(z.int().max(MAX_OBJECTS));

/** One instruction to PARTNR's generator, which made `number` objects from it, in order. */
const entrySchema = z.object({
  name: z.unknown().optional(),
  template_task_number: z.unknown().optional(),
  /** A list is `[least, most]` or `[least, target, most]`. */
  number: orElse(z.union([count, z.array(count).min(2).max(3)]), 1),
  object_classes: words,
  object_instances: words,
  location: orElse(word.toLowerCase(), "on"),
  furniture_names: words,
  furniture_classes: words,
  allowed_regions: words,
  object_states: orElse(z.record(z.string(), z.boolean()), {}),
});
const entriesSchema = z.array(entrySchema).max(MAX_OBJECTS);
export type Entry = z.output<typeof entrySchema>;

export type Warn = (warning: string) => void;

/** The value at a dotted path, or undefined. */
export function valueAt(data: unknown, path: string): unknown {
  return path.split(".").reduce((parent, key) => Object(parent)[key], data);
}

/** Whether a value says nothing: it is unset, or an empty list, object or text. */
export const isBlank = (value: unknown): boolean =>
  value == null || value === "" || (typeof value === "object" && Object.keys(value).length === 0);

export const assetOf = (handle: string): string => handle.replace(/_:\d+$/, "");

/** Released splits, the generator's output and the generator's input keep the list in these places. */
const LISTS = ["info.initial_state", "info.extra_info.initial_state", "initial_state"];
/** The generator also logs each entry that it runs, by number. */
const LOG = "info.sample_configs";

/** The first list of entries that the episode has and that can be read. */
export function entriesOf(data: unknown, warn: Warn): Entry[] {
  let used: { path: string; entries: Entry[] } | undefined;
  for (const path of [...LISTS, LOG]) {
    const value = valueAt(data, path);
    if (isBlank(value) || (used && path === LOG)) continue;
    const parsed = entriesSchema.safeParse(path === LOG ? Object.values(value!) : value);
    if (!parsed.success) {
      const field = parsed.error.issues[0]!.path[1];
      warn(`${path} is not read: ${field ? `an entry's ${quote(String(field))} is malformed` : "it is malformed"}.`);
      continue;
    }
    const entries = parsed.data.filter((entry) => entry.template_task_number === undefined);
    if (!used) used = { path, entries };
    else if (!isDeepStrictEqual(entries, used.entries)) warn(`${path} is not read: it differs from ${used.path}.`);
  }
  return used?.entries ?? [];
}

const isClutter = ({ name, object_classes, object_instances }: Entry): boolean =>
  name === "common sense" || object_classes.length + object_instances.length === 0;

/** Each entry as many times as it made objects. The list ends where a range leaves that number open. */
function repeated(entries: readonly Entry[]): { list: Entry[]; isCut: boolean } {
  const list: Entry[] = [];
  for (const entry of entries) {
    const [least, second = least, most] = [entry.number].flat() as [number, number?, number?];
    list.push(...new Array<Entry>(most === undefined ? least : second).fill(entry));
    if (most === undefined && second !== least) return { list, isCut: true };
  }
  return { list, isCut: false };
}

/**
 * The entry that made each of the task's objects. `handles` are in the order in which the objects were made, and
 * `isInGoal` tells which of them the goal names.
 */
export function pairEntries(
  entries: readonly Entry[],
  handles: readonly string[],
  isInGoal: (handle: string) => boolean,
  warn: Warn,
): Map<string, Entry> {
  const own = repeated(entries.filter((entry) => !isClutter(entry)));
  const all = repeated(entries);
  const goalObjectsIn = (list: readonly Entry[]): number =>
    handles.filter((handle, i) => list[i] && !isClutter(list[i]) && isInGoal(handle)).length;
  // Clutter normally comes last. Where it comes earlier, its objects do too, unless the file has been stripped of them.
  const countsClutter =
    !all.isCut && all.list.length === handles.length && goalObjectsIn(all.list) >= goalObjectsIn(own.list);
  const { list, isCut } = countsClutter ? all : own;
  if (isCut) warn('initial_state has a range for "number", so it is not read for the objects after the least of them.');
  else if (list.length > handles.length) warn("initial_state describes more objects than the episode has.");

  // An entry that names its assets gets one of them, even if the objects have been reordered.
  const order = [...handles];
  const suits = (entry: Entry | undefined, handle: string): boolean =>
    entry?.object_instances.includes(assetOf(handle)) ?? false;
  list.slice(0, order.length).forEach((entry, i) => {
    if (suits(entry, order[i]!)) return;
    const other = order.findIndex((handle, j) => suits(entry, handle) && !suits(list[j], handle));
    if (other >= 0) [order[i], order[other]] = [order[other]!, order[i]!];
  });
  return new Map(order.flatMap((handle, i) => (list[i] && !isClutter(list[i]) ? [[handle, list[i]]] : [])));
}
