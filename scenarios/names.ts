import { interned } from "../sim/memoise.js";
import type { Random } from "../sim/random.js";

/** `<kind>_<count>`. It is interned, since names are compared many times at every decision. */
export function nameOf(kind: string, count: number): string {
  return interned(`${kind}_${count}`);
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
