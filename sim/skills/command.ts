export const MAX_COMMAND_LENGTH = 10_000;

const MAX_CACHED_TEXTS = 10_000;
/** Matches arguments that need no trimming or Unicode normalisation. */
const PLAIN = /^\w+(?:, \w+)*$/;

export interface ParsedCommand {
  readonly skill: string;
  /** All that is between the outer brackets. */
  readonly text: string;
}

const texts = new Map<string, Map<string, string>>();

function textsOf(skill: string): Map<string, string> {
  let ofSkill = texts.get(skill);
  if (!ofSkill || ofSkill.size > MAX_CACHED_TEXTS) {
    ofSkill = new Map();
    texts.set(skill, ofSkill);
  }
  return ofSkill;
}

function textIn(ofSkill: Map<string, string>, skill: string, args: string): string {
  let text = ofSkill.get(args);
  if (text === undefined) {
    text = `${skill}[${args}]`;
    ofSkill.set(args, text);
  }
  return text;
}

/** Builds `Skill[arguments]`. The strings are cached, because the same commands recur at every decision. */
export function commandText(skill: string, args: string): string {
  return textIn(textsOf(skill), skill, args);
}

/** Adds the commandText of each of `args` to a list. */
export function addCommands(list: string[], skill: string, args: readonly string[]): void {
  if (args.length === 0) return;
  const ofSkill = textsOf(skill);
  for (let i = 0; i < args.length; i++) list.push(textIn(ofSkill, skill, args[i]!));
}

/** The arguments in the text between a command's brackets. */
export function splitArguments(text: string): string[] {
  if (text === "") return [];
  return PLAIN.test(text) ? text.split(", ") : text.split(",").map((argument) => argument.trim().normalize("NFC"));
}

/** Reads `Skill[arguments]`. Undefined if the text has another shape. */
export function parseCommand(command: string): ParsedCommand | undefined {
  const trimmed = command.trim();
  const open = trimmed.indexOf("[");
  if (open < 1 || !trimmed.endsWith("]")) return undefined;
  return { skill: trimmed.slice(0, open).trimEnd(), text: trimmed.slice(open + 1, -1).trim() };
}
