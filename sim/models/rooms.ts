// How each type of room is decorated.
import { darker, lighter, pickBy } from "./colours.js";

/** A floor of equal pieces, laid in rows along x. Lengths are in metres. */
export interface Flooring {
  readonly length: number;
  readonly width: number;
  /** How far each row is shifted along x from the one before, as a share of a piece's length. */
  readonly stagger: number;
  /** The colours that the pieces take in turn. Each row starts one colour on. */
  readonly shades: readonly string[];
}

export const THRESHOLD = "#f3e6cc";
export const DOOR_POST = "#e0b47c";

const boards = (colour: string): Flooring => ({
  length: 1.7,
  width: 0.24,
  stagger: 0.38,
  shades: [colour, lighter(colour, 0.08), darker(colour, 0.08), darker(colour, 0.03)],
});

const tiles = (side: number, ...shades: string[]): Flooring => ({ length: side, width: side, stagger: 0, shades });

/** For each type of room, its floor, and the wall colours that its rooms take in turn. */
const DECORATIONS = new Map<string, [Flooring, ...walls: string[]]>([
  ["living_room", [boards("#e4cfae"), "#f6e6b4", "#f0dc9c", "#f3ecc2"]],
  ["dining_room", [boards("#dbc09b"), "#e8b9a6", "#dfaea8", "#edc5b6"]],
  ["hallway", [boards("#d8d0c0"), "#e6e1d6", "#d9d6d2", "#e4dbc6"]],
  ["bedroom", [boards("#d8c9d6"), "#d9c8e8", "#ecc8d8", "#c6cbee"]],
  ["office", [tiles(0.8, "#bcc8d2", "#b1becb"), "#b9cde3", "#b4c2cf", "#c4d8ec"]],
  ["kitchen", [tiles(0.55, "#ece7d9", "#d0d8cc"), "#d5e3b8", "#e6e6b0", "#c5dfbd"]],
  ["bathroom", [tiles(0.35, "#d9ebec", "#c2dde1"), "#b5e0dc", "#b8dcec", "#c4e8d6"]],
]);

export const flooringOf = (type: string): Flooring =>
  DECORATIONS.get(type)?.[0] ?? boards(pickBy(type, ["#d8cbb0", "#c9d0b8", "#d3bfae"]));

/** The colour of a room's walls. It depends on that room alone, so that it says nothing of the rest of the house. */
export function wallColourOf({ name, type }: { name: string; type: string }): string {
  const [, ...walls] = DECORATIONS.get(type) ?? pickBy(type, [...DECORATIONS.values()]);
  return pickBy(name, walls);
}
