// All output goes through here and is escaped, so that text from files and agents cannot control the terminal.
import { isSupervised, tellSupervisor } from "./supervised.js";

/** Control characters, and the ones that reorder or break a line. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Makes untrusted text one line, with control characters escaped. */
export function oneLine(text: string): string {
  return text.replace(/[\r\n\t]+/g, " ").replace(UNSAFE, escaped);
}

function sanitised(lines: readonly string[]): string {
  return lines.join("\n").split("\n").map(oneLine).join("\n");
}

/** Prints a command's result, on standard output. */
export function print(...lines: readonly string[]): void {
  console.log(sanitised(lines));
}

export function printJson(value: unknown): void {
  const text = JSON.stringify(value).replace(UNSAFE, escaped);
  if (isSupervised) void tellSupervisor({ cohabit: "json", text });
  else console.log(text);
}

/** Prints progress, warnings and errors, on standard error. */
export function note(...lines: readonly string[]): void {
  console.error(sanitised(lines));
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
