/** A faster `Array.flatMap`. V8's takes several times as long, and the planner makes dozens of calls a decision. */
export function flatMap<Item, Found>(items: readonly Item[], find: (item: Item) => readonly Found[]): Found[] {
  const all: Found[] = [];
  for (const item of items) for (const found of find(item)) all.push(found);
  return all;
}
