import { InputError, quote } from "../sim/errors.js";
import { COOP_FAMILIES } from "./coop/family.js";
import type { Family } from "./family.js";
import { HOUSEHOLD_FAMILIES } from "./household/family.js";
import { transportFamily } from "./transport/family.js";
import { TRANSPORT_SETTINGS } from "./transport/settings.js";

/** The versions of a family go from oldest to latest. */
const BUILT_IN: readonly Family[] = [
  ...TRANSPORT_SETTINGS.map(transportFamily),
  ...HOUSEHOLD_FAMILIES,
  ...COOP_FAMILIES,
];

const families = [...BUILT_IN];

const bareName = ({ name }: Family): string => name.replace(/-v\d+$/, "");

/** A family by its versioned name, or its latest version by its bare name. */
export function findFamily(name: string): Family | undefined {
  return families.findLast((family) => family.name === name || bareName(family) === name);
}

export const isBuiltInFamily = (name: string): boolean => BUILT_IN.some((family) => family.name === name);

/** The bare names of the families. */
export function familyNames(): string[] {
  return [...new Set(families.map(bareName))];
}

/** Adds a plugin's family. It may be a later version of another plugin's, but never of a built-in one. */
export function addFamily(family: Family): void {
  const bare = bareName(family);
  const rival =
    BUILT_IN.find((other) => bareName(other) === bare) ??
    findFamily(family.name) ??
    families.find(({ name }) => name === bare);
  if (rival) throw new InputError(`There is already a family named ${quote(rival.name)}. Rename yours.`);
  families.push(family);
}
