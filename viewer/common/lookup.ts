import { minBy, type Point } from "../../sim/math.js";
import { lastAtOrBefore } from "../../sim/replay/playback.js";

interface HasTick {
  readonly tick: number;
}

/** The index of the last entry at or before a tick, or −1. It is a binary search, so entries must be sorted. */
export function indexAt(entries: readonly HasTick[], tick: number): number {
  return lastAtOrBefore(entries.length, (index) => entries[index]!.tick, tick);
}

export function latestAt<Entry extends HasTick>(
  entries: readonly Entry[] | undefined,
  tick: number,
): Entry | undefined {
  return entries?.[indexAt(entries, tick)];
}

/** The entries in a range of ticks, plus the one before it, which may extend into the range. */
export function within<Entry extends HasTick>(entries: readonly Entry[], [from, to]: Point): Entry[] {
  return entries.slice(Math.max(0, indexAt(entries, from - 1)), indexAt(entries, to) + 1);
}

export function nearest<Entry extends HasTick>(
  entries: readonly Entry[],
  tick: number,
  reach: number,
): Entry | undefined {
  const near = entries.slice(indexAt(entries, tick - reach) + 1, indexAt(entries, tick + reach) + 1);
  return minBy(near, (entry) => Math.abs(entry.tick - tick));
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
