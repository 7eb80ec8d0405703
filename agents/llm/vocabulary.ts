// The skills and names that a seat knows, and how a model's loose spelling of them becomes a command.

import { splitArguments } from "../../sim/skills/command.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import { kindOf } from "../../sim/skills/registry.js";
import type { Decision } from "../policy.js";
import { type Tool, toolsOf, usageOf } from "../prompt/rules.js";
import { KEYWORDS, withholdsSightings } from "../vision/withholding.js";

/** An argument, with the keyword that the model gave it or else "". */
export type Argument = readonly [keyword: string, value: string];

const RELATIONS: ReadonlyMap<string, string> = new Map([
  ["in", "within"],
  ["inside", "within"],
  ["into", "within"],
  ["onto", "on"],
  ["beside", "next_to"],
]);
const KEYWORD_ARGUMENT = /^["']?(\w{1,30})["']? ?[=:] ?/;
const TALK_KEYWORD = /^(?:text|message|msg|content) ?[=:] ?(?=["'])/;

/** Normalises a name for comparison, ignoring letter case, spaces and underscores. */
const loosely = (text: string): string =>
  text
    .normalize("NFC")
    .toLowerCase()
    .replace(/[\s_]+/g, "");

export function unquoted(text: string): string {
  const bare = text.trim();
  const isQuoted = bare.length > 1 && "\"'`“‘«「".includes(bare[0]!) && "\"'`”’»」".includes(bare.at(-1)!);
  return isQuoted ? bare.slice(1, -1).trim() : bare;
}

/** Sorts keyword arguments into parameter order, provided that each keyword names a different parameter. */
function inOrder({ parameters }: Tool, args: readonly Argument[]): readonly Argument[] {
  const placeOf = ([keyword]: Argument): number => {
    const words = keyword
      .toLowerCase()
      .replace(/relation|preposition/, "within")
      .split("_");
    return parameters.findIndex((parameter) => parameter.split(" ").some((word) => words.includes(word)));
  };
  const places = new Set(args.map(placeOf));
  return places.size < args.length || places.has(-1) ? args : args.toSorted((a, b) => placeOf(a) - placeOf(b));
}

export class Vocabulary {
  private readonly tools: ReadonlyMap<string, Tool>;
  private readonly names: readonly string[];

  constructor(
    decision: Decision,
    readonly menu: readonly string[],
  ) {
    const { objects, furniture, rooms, briefing } = decision.observation;
    // Skills that the harness leaves out are still parsed, so that the model can be told that they are not allowed.
    const others = [...briefing.skills, "Continue"].map((name) => ({ name, parameters: [], description: "" }));
    this.tools = new Map([...others, ...toolsOf(decision)].map((tool) => [loosely(tool.name), tool]));
    const floors = rooms.map(({ name }) => FLOOR_PREFIX + name);
    // If a guess at a withheld name were corrected, the feedback would show that the thing has been seen.
    const things = withholdsSightings(decision) ? [] : [...objects, ...furniture];
    this.names = [...[...things, ...rooms].map(({ name }) => name), ...floors, ...KEYWORDS];
  }

  tool(word: string): Tool | undefined {
    return this.tools.get(loosely(word));
  }

  /** The command for a tool and the text between its brackets. */
  fromText(tool: Tool, text: string): string {
    if (tool.name === "Talk") return `Talk[${unquoted(text.trim().replace(TALK_KEYWORD, ""))}]`;
    const args = (text.trim() ? text.split(/[,，、]/) : []).map((each): Argument => {
      const argument = each.trim();
      const keyword = this.names.includes(argument) ? null : KEYWORD_ARGUMENT.exec(argument);
      return keyword ? [keyword[1]!, argument.slice(keyword[0].length)] : ["", argument];
    });
    return this.fromArguments(tool, args);
  }

  fromArguments(tool: Tool, args: readonly Argument[]): string {
    if (tool.name === "Talk") return `Talk[${(args.find(([key]) => /text|message/.test(key)) ?? args[0])?.[1] ?? ""}]`;
    const isPlacing = kindOf(tool.name) === "place";
    const spelt = inOrder(tool, args).map(([, value], place) => {
      if (this.names.includes(value)) return value;
      const bare = unquoted(value.replace(/[\\*`<>{}[\]]/g, "")).normalize("NFC");
      return (
        (isPlacing && place % 2 === 1 && RELATIONS.get(loosely(bare))) ||
        (this.nameLike(bare.replace(/\.$/, "")) ?? bare)
      );
    });
    return `${tool.name}[${spelt.join(", ")}]`;
  }

  /** Parses a command without brackets, such as "Wait" or "Explore kitchen_1". Every argument must be a known name. */
  fromWords(text: string): string | undefined {
    const [word = "", ...args] = text.split(/[\s,:()]+/).filter(Boolean);
    const tool = this.tool(word);
    if (!tool || tool.name === "Talk" || (args.length === 0) !== (tool.parameters.length === 0)) return undefined;
    return args.every((each) => this.nameLike(each)) ? this.fromText(tool, args.join(",")) : undefined;
  }

  /** Feedback if a macro has the wrong number of arguments. The simulator cannot give it, as it knows no macros. */
  misuse(command: string): string | undefined {
    const open = command.indexOf("[");
    const tool = this.tool(command.slice(0, open));
    if (!tool || !("steps" in tool)) return undefined;
    const isMisused = splitArguments(command.slice(open + 1, -1)).length !== tool.parameters.length;
    return isMisused ? `Write it as ${usageOf(tool)}.` : undefined;
  }

  private nameLike(text: string): string | undefined {
    const key = loosely(text);
    const alike = this.names.filter((name) => loosely(name) === key);
    return alike.length === 1 ? alike[0] : undefined;
  }
}
