import { minBy, type Point } from "../../sim/math.js";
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

/** Those in a span of ticks, and the one before it. */
export function within<Entry extends Dated>(entries: readonly Entry[], [from, to]: Point): Entry[] {
  return entries.slice(Math.max(0, indexAt(entries, from - 1)), indexAt(entries, to) + 1);
}

export function nearest<Entry extends Dated>(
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
