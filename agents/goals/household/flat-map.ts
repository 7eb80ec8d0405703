/** As `flatMap`, which takes V8 several times as long, and the household agent runs dozens at every decision. */
export function flatMap<Item, Found>(items: readonly Item[], find: (item: Item) => readonly Found[]): Found[] {
  const all: Found[] = [];
  for (const item of items) for (const found of find(item)) all.push(found);
  return all;
}
