import type { Replay } from "../../sim/replay/format.js";
import type { House } from "../../sim/scenario/schema.js";

const houseTexts = new WeakMap<House, string>();

/** The replay as JSON. A house is the same in all its episodes, so its JSON is cached. */
export function textOf({ scenario: { house, ...task }, ...rest }: Replay): string {
  if (!houseTexts.has(house)) houseTexts.set(house, JSON.stringify(house));
  const unclosed = (value: object): string => JSON.stringify(value).slice(0, -1);
  return `${unclosed(rest)},"scenario":${unclosed(task)},"house":${houseTexts.get(house)}}}`;
}
