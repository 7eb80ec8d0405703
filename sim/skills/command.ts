export const MAX_COMMAND_LENGTH = 10_000;

export interface ParsedCommand {
  readonly skill: string;
  /** All that is between the outer brackets. */
  readonly text: string;
  /** The same, split at commas. */
  readonly args: readonly string[];
}

/** Reads `Skill[arguments]`. Undefined if the text has another shape. */
export function parseCommand(command: string): ParsedCommand | undefined {
  const trimmed = command.trim();
  const open = trimmed.indexOf("[");
  if (open < 1 || !trimmed.endsWith("]")) return undefined;
  const text = trimmed.slice(open + 1, -1).trim();
  const args = text === "" ? [] : text.split(",").map((argument) => argument.trim());
  return { skill: trimmed.slice(0, open).trimEnd(), text, args };
}
