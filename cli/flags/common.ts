import { type Command, InvalidArgumentError, Option } from "commander";
import { MAX_INDEX } from "../../scenarios/family.js";
import { suggestion } from "../../sim/errors.js";
import { conditionsSchema, TICKS_ADVICE } from "../../sim/scenario/conditions.js";
import { MAX_AGENTS } from "../../sim/scenario/schema.js";

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = /^\s*[+-]?\d+\s*$/.test(text) ? Number(text) : Number.NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

export function numberFrom(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = text.trim() === "" ? Number.NaN : Number(text);
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Give a number from ${min} to ${max}.`);
  };
}

/** Refuses an empty path, which usually comes from a shell variable that was not set. */
export function somePath(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("Give a path.");
  return text;
}

export function names(text: string): string[] {
  const list = text.split(",").map((name) => name.trim());
  if (list.includes("")) throw new InvalidArgumentError("Give names with commas between them, as in scripted,rhp.");
  return list;
}

export function oneOf(choices: readonly string[]): (text: string) => string {
  return (text) => {
    if (choices.includes(text)) return text;
    throw new InvalidArgumentError(`Choose from: ${choices.join(", ")}.${suggestion(text, choices)}`);
  };
}

export function choice(
  flags: string,
  description: string,
  choices: readonly string[],
  respell = (text: string): string => text,
): Option {
  return new Option(flags, description).choices(choices).argParser((given) => oneOf(choices)(respell(given)));
}

export function teamOption(defaultText?: string, outside?: string): Option {
  const inside =
    "scripted, silent, rhp, rhp-grid, greedy, oracle, random, idle, trained, onnx:FILE, llm:MODEL, lm:MODEL and js:FILE";
  const members = `one to four of ${outside ? `${outside}, ` : ""}${inside}, or a team file`;
  return new Option("--team <a,b>", defaultText ? `${members} (default: ${defaultText})` : members).argParser(names);
}

/** Reads a number, or `none` for no limit. */
function orNone(read: (text: string) => number): (text: string) => number | "none" {
  return (text) => {
    try {
      return text.trim().toLowerCase() === "none" ? "none" : read(text);
    } catch (error) {
      throw new InvalidArgumentError((error as Error).message.replace(/\.$/, ", or none."));
    }
  };
}

/** Reads a number of ticks, or a multiple such as 2x. A paper would print the multiple as 2×. */
function tickLimit(text: string): number | string {
  const [, number, times] = /^(\d*\.?\d+)\s*([x×])?$/i.exec(text.trim()) ?? [];
  const ticks = times ? `${Number(number)}x` : Number(number);
  if (conditionsSchema.safeParse({ ticks }).success) return ticks;
  throw new InvalidArgumentError(TICKS_ADVICE);
}

export function withConditionFlags(command: Command): Command {
  const controls = ["decentralised", "centralised"];
  const budget = orNone(wholeNumber(0, 1_000_000_000));
  const respell = (text: string): string => text.replace(/ized$/, "ised");
  return command
    .optionsGroup("Conditions (left out, the scenario's own):")
    .addOption(choice("--sight <sight>", "whether agents see the whole house at all times", ["full", "partial"]))
    .addOption(choice("--map <map>", "whether agents start with the floor plan, or must see it", ["known", "unknown"]))
    .option("--share-sightings", "tell every agent at once what any agent sees")
    .option("--share-secrets", "tell every agent every secret at the start")
    .option("--moves", "also give every agent a step forward and a turn to either side")
    .addOption(
      choice("--talk <talk>", "whether agents can talk, and be understood", ["on", "off", "scrambled", "swapped"]),
    )
    .option("--talk-range <metres|none>", "how far a message carries", orNone(numberFrom(0, 1000)))
    .option("--talk-loss <chance|none>", "the chance that a listener misses a message", orNone(numberFrom(0, 1)))
    .option("--talk-messages <n|none>", "the most messages that each agent may send", budget)
    .option("--talk-characters <n|none>", "the most characters that each agent may send, in all", budget)
    .option("--ticks <n|2x>", "the tick limit, or a multiple of each task's own", tickLimit)
    .addOption(choice("--control <control>", "whether one controller decides for every seat", controls, respell));
}

export function pluginOption(): Option {
  return new Option(
    "--plugin <module>",
    "a JavaScript file that adds families, predicates, skills or trainer stages; repeatable",
  ).argParser((path, earlier: string[] = []) => [...earlier, somePath(path)]);
}

export function episodesOption(description: string): Option {
  return new Option("--episodes <n>", description).argParser(wholeNumber(1, 1_000_000));
}

/** Reads a list of task indices such as "3,10-12", and returns them in rising order, without repeats. */
export function indexList(text: string): number[] {
  const ranges = text.split(",").map((part) => {
    // An en dash is what a range becomes when it is copied from a paper.
    const [, first, last = first] = /^(\d+)(?:\s*[-–]\s*(\d+))?$/.exec(part.trim()) ?? [];
    if (Number(first) <= Number(last) && Number(last) <= MAX_INDEX) return [Number(first), Number(last)] as const;
    throw new InvalidArgumentError(`Give indices from 0 to ${MAX_INDEX}, and rising ranges, as in 7 or 3,10-12.`);
  });
  const indices: number[] = [];
  for (const [first, last] of ranges.sort(([a], [b]) => a - b)) {
    for (let index = Math.max(first, (indices.at(-1) ?? -1) + 1); index <= last; index++) indices.push(index);
  }
  return indices;
}

export function indexOption(description: string): Option {
  return new Option("--index <list>", `${description}, counted from 0, as in 7 or 3,10-12`)
    .argParser((text, earlier: number[] = []) => [...new Set([...earlier, ...indexList(text)])])
    .conflicts("episodes");
}

export function seatOption(description: string): Option {
  const seat = wholeNumber(0, MAX_AGENTS - 1);
  return new Option("--seat <n>", description).argParser((text, earlier: number[] = []) => [
    ...new Set([...earlier, seat(text)]),
  ]);
}

export function lawsOption(): Option {
  return new Option("--laws <file>", "a YAML file of laws, to add to the harness's").argParser(somePath);
}

export function seedOption(): Option {
  return new Option("--seed <n>", "the seed from which each episode's seed is derived (default: 0)").argParser(
    wholeNumber(0, Number.MAX_SAFE_INTEGER),
  );
}
