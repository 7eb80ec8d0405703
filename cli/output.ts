// All that a command prints goes through here, so that text from files and agents can never drive the terminal.
import { isSupervised, tellSupervisor } from "./supervised.js";

/** Control characters, and the ones that reorder or break a line. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Someone's text, as one harmless line. */
export function oneLine(text: string): string {
  return text.replace(/[\r\n\t]+/g, " ").replace(UNSAFE, escaped);
}

function harmless(lines: readonly string[]): string {
  return lines.join("\n").split("\n").map(oneLine).join("\n");
}

/** A command's result, on standard output. */
export function print(...lines: readonly string[]): void {
  console.log(harmless(lines));
}

export function printJson(value: unknown): void {
  const text = JSON.stringify(value).replace(UNSAFE, escaped);
  if (isSupervised) void tellSupervisor({ cohabit: "json", text });
  else console.log(text);
}

/** Progress, warnings and errors, on standard error. */
export function note(...lines: readonly string[]): void {
  console.error(harmless(lines));
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
