import type { States } from "../../sim/goal/scene.js";
import type { DoorView } from "../../sim/observation.js";
import type { Door } from "../../sim/scenario/schema.js";
import { spaced } from "../common/text.js";

const WORDS = new Map([
  ["is_open", ["shut", "open"]],
  ["is_clean", ["dirty", "clean"]],
  ["is_filled", ["empty", "filled"]],
  ["is_powered_on", ["off", "on"]],
]);

/** A state in words, such as "dirty". A plugin's state is named after its key: "watered" or "not watered". */
export function stateInWords(state: string, value: boolean): string {
  return WORDS.get(state)?.[Number(value)] ?? `${value ? "" : "not "}${spaced(state.replace(/^is_/, ""))}`;
}

export const statesInWords = (states: States = {}): string[] =>
  Object.entries(states).map(([state, value]) => stateInWords(state, value));

/** How a door stands and, if it is shut, what opens it. */
export function doorInWords({ opensBy, key }: Door, { isOpen, isLocked }: DoorView): string {
  if (isOpen) return opensBy === "control" ? "held open" : "open";
  if (isLocked) return `locked, needs ${key}`;
  return opensBy === "control" ? "shut, needs a button" : "shut";
}
