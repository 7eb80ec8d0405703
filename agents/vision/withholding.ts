// Under `prompt.sightings: false`, a model learns what it has seen only from its pictures. Dropping the lists is not enough:
// a name such as mug_1 says what a thing is, so names are replaced by marks in the text, and refused in commands.
import { quote } from "../../sim/errors.js";
import { UNSEEN_ROOM } from "../../sim/observation.js";
import { parseCommand } from "../../sim/skills/command.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import { kindOf } from "../../sim/skills/registry.js";
import type { Decision } from "../policy.js";
import { briefedNames, type MarkedArgument, markedArguments, thingNames } from "./marks.js";

const UNMARKED = "something";
/** The simulator's guess at a misspelt name would tell which mark is the thing that was named. */
const SUGGESTION = new RegExp(` Did you mean "(?:#\\d+|${UNMARKED})"\\?`, "g");
const WORD = /[\p{L}\d_]+/gu;
/** The arguments of commands that are not names. */
export const KEYWORDS = ["on", "within", "next_to", "None"];

export const withholdsSightings = ({ harness }: Pick<Decision, "harness">): boolean =>
  harness.prompt.sightings === false;

/** Matches any of the names as a whole word. The longest is tried first, as one name may begin with another. */
function patternFor(names: readonly string[]): RegExp {
  const escaped = names.toSorted((a, b) => b.length - a.length).map((name) => name.replace(/[$(-+.?[-^{-}]/g, "\\$&"));
  return new RegExp(`(?<![\\p{L}\\d_])(?:${escaped.join("|")})(?![\\p{L}\\d_])`, "gu");
}

/** Tells whether the agent has a name from its task or from a partner, and so without looking. */
function toldTo({ observation, seat }: Decision): (name: string) => boolean {
  const { briefing, self } = observation;
  const keys = briefing.cooperation?.doors.flatMap(({ key }) => key ?? []) ?? [];
  const heard = seat.memory.transcript.filter(({ from }) => from !== self.name).map(({ text }) => text);
  const told = [briefing.instruction, ...briefedNames(observation), ...keys, ...heard].join("\n");
  return (name) => told.includes(name) && patternFor([name]).test(told);
}

/** The function that takes out of a text the names which the harness withholds. */
export function maskFor(decision: Decision): (text: string) => string {
  if (!withholdsSightings(decision)) return (text) => text;
  const { observation, seat } = decision;
  const isTold = toldTo(decision);
  const known = [observation, ...(decision.team ?? []).map((teammate) => teammate.observation)];
  const held = known.flatMap(({ self }) => self.hands.flatMap((name) => name ?? []));
  const names = [...known.flatMap(thingNames), ...held].filter((name) => !isTold(name));
  if (names.length === 0) return (text) => text;
  const pattern = patternFor(names);
  const markOf = (name: string): string => {
    const index = seat.marked?.indexOf(name) ?? -1;
    return index < 0 ? UNMARKED : `#${index + 1}`;
  };
  return (text) => text.replace(pattern, markOf).replace(SUGGESTION, "");
}

/** The decision without what the agent has seen, from which the lists of a prompt are built. */
export function withoutSightings(decision: Decision): Decision {
  const { observation, seat } = decision;
  const lines = seat.notes?.lines.filter(({ subject }) => subject === undefined) ?? [];
  return {
    ...decision,
    observation: { ...observation, objects: [], furniture: [], partners: [], doors: undefined },
    seat: { ...seat, notes: seat.notes && { ...seat.notes, lines, passed: new Map() } },
  };
}

/**
 * Feedback for a model whose command has a mark that it was never shown or, if sightings are withheld, a name that it
 * was never told. A guessed name gets the same answer whether or not there is such a thing.
 */
export function namingProblem(decision: Decision, command: string): string | undefined {
  const { marked } = decision.seat;
  const { skill, text = "" } = (marked && parseCommand(command)) ?? {};
  if (skill === undefined) return undefined;
  // The agent's own messages are masked too, so a guess in one would come back as the mark of the thing.
  const args: MarkedArgument[] =
    kindOf(skill) === "talk"
      ? (text.match(WORD) ?? []).filter((word) => word.includes("_")).map((argument) => ({ argument }))
      : markedArguments(skill, text);
  const stray = args.find(({ number }) => number !== undefined && marked![number - 1] === undefined);
  if (stray) return `No thing has the mark ${quote(stray.argument)}. Use a number that a picture has shown.`;
  if (!withholdsSightings(decision)) return undefined;
  const isTold = toldTo(decision);
  const places = decision.observation.rooms.flatMap(({ name }) => [name, FLOOR_PREFIX + name]);
  const isAllowed = (argument: string): boolean =>
    [...places, ...KEYWORDS].includes(argument) ||
    argument.startsWith(UNSEEN_ROOM) ||
    Number.isFinite(Number(argument)) ||
    isTold(argument);
  const guess = args.find(({ argument, number }) => number === undefined && !isAllowed(argument));
  return guess && `Nobody has told you of ${quote(guess.argument)}. Name a thing by its mark in the picture, with #.`;
}
