import type { Random } from "../sim/random.js";

const names = new Map<string, string[]>();

/** `<kind>_<count>`, interned by using it as a property key. V8 then compares it by address, which speeds up every decision. */
export function nameOf(kind: string, count: number): string {
  if (!names.has(kind)) names.set(kind, []);
  const ofKind = names.get(kind)!;
  ofKind[count] ??= Object.keys({ [`${kind}_${count}`]: true })[0]!;
  return ofKind[count];
}

/** Shuffles the items and names them `<kind>_<n>`, so that neither order nor number tells how they were made. */
export function numbered<Item extends object>(
  items: readonly Item[],
  kindOf: (item: Item) => string,
  random: Random,
): (Item & { name: string })[] {
  const counts = new Map<string, number>();
  return random.shuffled(items).map((item) => {
    const kind = kindOf(item);
    const count = (counts.get(kind) ?? 0) + 1;
    counts.set(kind, count);
    return { name: nameOf(kind, count), ...item };
  });
}
