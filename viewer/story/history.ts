import { lastAtOrBefore } from "../../sim/replay/playback.js";

interface Dated {
  readonly tick: number;
}

/** The place of the last entry at or before a tick, or −1. Every look-up by time is this binary search. */
export function indexAt(entries: readonly Dated[], tick: number): number {
  return lastAtOrBefore(entries.length, (index) => entries[index]!.tick, tick);
}

export function latestAt<Entry extends Dated>(entries: readonly Entry[] | undefined, tick: number): Entry | undefined {
  return entries?.[indexAt(entries, tick)];
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(item);
  }
  return groups;
}
