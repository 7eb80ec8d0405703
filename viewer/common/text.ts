import { TICKS_PER_SECOND } from "../../sim/scenario/schema.js";

export const spaced = (name: string): string => name.replaceAll("_", " ");

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const uncapitalised = (text: string): string => text.charAt(0).toLowerCase() + text.slice(1);

/** Capitalises a leading "the" or "any". A leading name keeps its case, as commands and messages spell it. */
export const asSentence = (text: string): string => text.replace(/^(?:the|any) /, capitalised);

export const shortened = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;

const MAX_LISTED = 6;

export function listed(names: readonly string[], conjunction = "and"): string {
  const shown = names.length > MAX_LISTED ? names.slice(0, MAX_LISTED - 1) : names.slice(0, -1);
  const last = names.length > MAX_LISTED ? `${names.length - shown.length} more` : (names.at(-1) ?? "");
  return shown.length > 0 ? `${shown.join(", ")} ${conjunction} ${last}` : last;
}

/** A budget of talk, such as "3 messages and 120 characters". Empty if there is no limit. */
export const budgetInWords = ({ messages, characters }: { messages?: number; characters?: number }): string =>
  listed([
    ...(messages === undefined ? [] : [counted(messages, "message")]),
    ...(characters === undefined ? [] : [counted(characters, "character")]),
  ]);

export const seatInWords = ({ policy, player }: { policy: string; player?: string }): string =>
  player ? `${policy} (${player})` : policy;

export function clockTime(tick: number): string {
  const seconds = Math.floor(tick / TICKS_PER_SECOND);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
