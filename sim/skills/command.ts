import { interned, memoised } from "../memoise.js";

export const MAX_COMMAND_LENGTH = 10_000;

export interface ParsedCommand {
  readonly skill: string;
  /** All that is between the outer brackets. */
  readonly text: string;
}

/** For each skill, the function from arguments to a command. */
const writerFor = memoised((skill) => memoised((args) => interned(`${skill}[${args}]`)));

/** Builds `Skill[arguments]`. The strings are cached, because the same commands recur at every decision. */
export function commandText(skill: string, args: string): string {
  return writerFor(skill)(args);
}

const nameFor = memoised(interned);

/** The arguments in the text between a command's brackets. */
export const splitArguments = memoised((text): readonly string[] => {
  const args: string[] = [];
  if (text !== "") for (const argument of text.split(",")) args.push(nameFor(argument.trim().normalize("NFC")));
  return args;
});

function parse(command: string): ParsedCommand | false {
  const trimmed = command.trim();
  const open = trimmed.indexOf("[");
  if (open < 1 || !trimmed.endsWith("]")) return false;
  return { skill: nameFor(trimmed.slice(0, open).trimEnd()), text: trimmed.slice(open + 1, -1).trim() };
}

const parseCached = memoised(parse);

/** Reads `Skill[arguments]`. Undefined if the text has another shape. */
export function parseCommand(command: string): ParsedCommand | undefined {
  // A message seldom recurs.
  return (command.startsWith("Talk[") ? parse(command) : parseCached(command)) || undefined;
}
