// Colours are mixed as amounts of light, which are taken to be the squares of their channels.
import { COLOURS, type Colour } from "../scenario/schema.js";

/** A colour written `#rrggbb`, as the number 0xRRGGBB. */
export const packed = (colour: string): number => Number.parseInt(colour.slice(1), 16);

const CHANNEL_SHIFTS = [16, 8, 0];

function lightIn(colour: number, shift: number): number {
  const channel = ((colour >> shift) & 255) / 255;
  return channel * channel;
}

/** Changes the amount of light, from 0 to 1, in each channel of a packed colour. */
export function relit(colour: number, change: (light: number) => number): number {
  const channel = (shift: number): number => Math.round(255 * Math.sqrt(Math.min(1, change(lightIn(colour, shift)))));
  return CHANNEL_SHIFTS.reduce((sum, shift) => sum | (channel(shift) << shift), 0);
}

/** The amount of light in a packed colour's strongest channel. */
export const brightnessOf = (colour: number): number => Math.max(...CHANNEL_SHIFTS.map((at) => lightIn(colour, at)));

const written = (colour: number): string => `#${colour.toString(16).padStart(6, "0")}`;

export const lighter = (colour: string, share = 0.2): string =>
  written(relit(packed(colour), (light) => light + share * (1 - light)));

export const darker = (colour: string, share = 0.25): string =>
  written(relit(packed(colour), (light) => light * (1 - share)));

/** From Okabe and Ito's colour-blind-safe set. */
const AGENT_COLOURS = ["#1f86d1", "#e0661a", "#009e73", "#c9639f"];

export const agentColour = (agent: number): string => AGENT_COLOURS[agent % AGENT_COLOURS.length]!;

/** How the colours of objects and buttons are drawn. */
export const PAINTS: Readonly<Record<Colour, string>> = {
  red: "#dc2f2a",
  blue: "#2563d9",
  green: "#2c9e45",
  yellow: "#f2cb1d",
  purple: "#8740c4",
  pink: "#f58cbd",
  brown: "#80502b",
  grey: "#8c9097",
  black: "#26282e",
  white: "#fafafa",
};

/** The colour that a name such as `red_mug` gives. */
export const colourInName = (name: string): Colour | undefined => COLOURS.find((each) => name.startsWith(`${each}_`));

export const controlColour = (name: string): string => PAINTS[colourInName(name) ?? "grey"];

/** Picks an item by a hash of the text, so that an unknown skill or room has the same colour in every episode. */
export function pickBy<Item>(text: string, items: readonly Item[]): Item {
  let hash = 7;
  for (const character of text) hash = (hash * 31 + character.codePointAt(0)!) % 1_000_003;
  return items[hash % items.length]!;
}
