import type { Random } from "../sim/random.js";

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
    return { name: `${kind}_${count}`, ...item };
  });
}
