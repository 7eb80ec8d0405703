// Marks are the numbers that a model's picture shows on things, and that its commands can use in place of names.
import type { Picture } from "../../sim/camera/picture.js";
import type { Observation } from "../../sim/observation.js";
import { MAX_MARKS, type Mark } from "../../sim/replay/format.js";
import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import { kindOf, SKILLS } from "../../sim/skills/registry.js";

/** A thing with fewer pixels than this gets no mark, since nobody could tell what the mark is on. */
const MIN_PIXELS = 5;
/** Furniture must fill this share of the picture, or the marks of a far room would hide its objects. */
const MIN_FURNITURE_SHARE = 0.001;

/** `#3` or `mark 3`, or just `3`. */
const MARK_ARGUMENT = /^(#\s?|mark[\s_]?#?)?(\d{1,6})$/i;
const MARK_IN_MESSAGE = /#(\d{1,6})\b/g;
/** The parameters for which a bare number is a mark. Others, such as those of WalkTo, may really be numbers. */
const THING_PARAMETER = /object|furniture|container|control|agent|reference/;

/** The names of the objects and furniture that the agent knows of. */
export const thingNames = ({ objects, furniture }: Observation): string[] =>
  [...objects, ...furniture].map(({ name }) => name);

/** The names that the agent was given before it started: its team's, and those of doors and controls. */
export function briefedNames({ briefing: { team, cooperation } }: Observation): string[] {
  const { doors = [], controls = [] } = cooperation ?? {};
  return [...team, ...[...doors, ...controls].map(({ name }) => name)];
}

/**
 * The marks of a picture, in order of number. `marked` lists every thing that the seat has had a mark on, and new ones
 * are added to it from left to right, so a thing keeps its number and the number tells nothing about it.
 * Only what the agent's observation names is marked, since the simulator would refuse a command on anything else.
 */
export function assignMarks(marked: string[], { things, width, height }: Picture, observation: Observation): Mark[] {
  const known = new Set([...thingNames(observation), ...briefedNames(observation)]);
  const names = things
    .filter(({ name, pixels }) => pixels >= MIN_PIXELS && known.has(name))
    .filter(({ kind, pixels }) => kind !== "furniture" || pixels >= MIN_FURNITURE_SHARE * width * height)
    .slice(0, MAX_MARKS)
    .sort((a, b) => a.anchor[0] - b.anchor[0] || a.anchor[1] - b.anchor[1])
    .map(({ name }) => name);
  for (const name of names) if (!marked.includes(name)) marked.push(name);
  return names.map((name) => ({ name, number: marked.indexOf(name) + 1 })).sort((a, b) => a.number - b.number);
}

export interface MarkedArgument {
  readonly argument: string;
  /** The number of the mark that the argument spells, if it spells one. */
  readonly number?: number;
}

export function markedArguments(skill: string, text: string): MarkedArgument[] {
  const parameters = SKILLS.get(skill)?.parameters ?? [];
  return splitArguments(text).map((argument, place) => {
    const [, prefix, digits] = MARK_ARGUMENT.exec(argument) ?? [];
    const isMark = digits !== undefined && (prefix !== undefined || THING_PARAMETER.test(parameters[place] ?? ""));
    return isMark ? { argument, number: Number(digits) } : { argument };
  });
}

/** The command with each mark replaced by its thing's name. So is a message, since a partner has marks of its own. */
export function withNames(command: string, marked: readonly string[]): string {
  const { skill, text = "" } = parseCommand(command) ?? {};
  if (skill === undefined) return command;
  if (kindOf(skill) === "talk") return command.replace(MARK_IN_MESSAGE, (mark, digits) => marked[digits - 1] ?? mark);
  const args = markedArguments(skill, text);
  if (args.every(({ number }) => number === undefined)) return command;
  return `${skill}[${args.map(({ argument, number = 0 }) => marked[number - 1] ?? argument).join(", ")}]`;
}

/** A choice of a user's agent, with names in place of any marks that its seat has been shown. */
export function choiceWithNames<Given extends { command: string }>(choice: Given, marked?: readonly string[]): Given {
  return marked ? { ...choice, command: withNames(choice.command, marked) } : choice;
}
