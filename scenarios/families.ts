import type { Family } from "./family.js";
import { HOUSEHOLD_FAMILIES } from "./household/family.js";
import { transportFamily } from "./transport/family.js";
import { TRANSPORT_SETTINGS } from "./transport/settings.js";

export { type Family, SPLITS, type Split } from "./family.js";

/** The versions of a family go from oldest to latest. */
const FAMILIES: readonly Family[] = [...TRANSPORT_SETTINGS.map(transportFamily), ...HOUSEHOLD_FAMILIES];

const bareName = ({ name }: Family): string => name.replace(/-v\d+$/, "");

/** A built-in family by its versioned name, or its latest version by its bare name. */
export function findFamily(name: string): Family | undefined {
  return FAMILIES.findLast((family) => family.name === name || bareName(family) === name);
}

/** The bare names of the built-in families. */
export function familyNames(): string[] {
  return [...new Set(FAMILIES.map(bareName))];
}
