// Encodes the facts of a decision's options as numbers, for a network.

import { MOVE_SKILLS } from "../../sim/scenario/moves.js";
import { CONTINUE, COOPERATION_SKILLS, SKILLS } from "../../sim/skills/registry.js";
import { COOPERATION_OF_THE_OPTION, COOPERATION_OF_THE_SITUATION } from "../facts/cooperation.js";
import { FACTS, type FactName, OF_THE_SITUATION } from "../facts/facts.js";
import { LOOKAHEAD_OF_THE_OPTION, LOOKAHEAD_OF_THE_SITUATION } from "../facts/lookahead.js";
import { type ParsedOption, parseOption, subjectKey } from "../facts/option.js";
import type { Scope } from "../facts/scopes.js";
import { expand } from "../harness/macros.js";
import type { Decision } from "../policy.js";
import { LAW_FEATURES, markLaws, REFERENCE_FEATURES, SKILL } from "./extras.js";

const EXTRAS: readonly string[] = [...LAW_FEATURES, ...REFERENCE_FEATURES];
/** Features are clamped to this size, because the distance to an unreachable room is infinite. */
const MAX_FEATURE = 1000;

/** The input names: one such as `skill=Explore` for each skill, then every other fact. Plugins add names. */
export function featureNames(): string[] {
  const skills = new Set(["Continue", ...SKILLS.keys()]);
  return [...[...skills].map((skill) => SKILL + skill), ...Object.keys(FACTS).filter((name) => name !== "skill")];
}

/** The inputs that are always 0 in a task without secrets, territories, loads, doors or budgets of talk. */
export const COOPERATION_FEATURES: readonly string[] = [
  ...COOPERATION_SKILLS.map(({ name }) => SKILL + name),
  ...Object.keys({ ...COOPERATION_OF_THE_OPTION, ...COOPERATION_OF_THE_SITUATION }),
];

export const LOOKAHEAD_FEATURES: readonly string[] = Object.keys({
  ...LOOKAHEAD_OF_THE_OPTION,
  ...LOOKAHEAD_OF_THE_SITUATION,
});

export const MOVE_FEATURES: readonly string[] = MOVE_SKILLS.map((name) => SKILL + name);

/** The default inputs for a set of tasks. Those about cooperation or moves are left out where they would always be 0. */
export function defaultFeatures(isCooperative: boolean, hasMoves: boolean): string[] {
  const unused = [
    ...(isCooperative ? [] : COOPERATION_FEATURES),
    ...(hasMoves ? [] : MOVE_FEATURES),
    ...LOOKAHEAD_FEATURES,
  ];
  return featureNames().filter((name) => !unused.includes(name));
}

/** Whether a network's input can be filled. Any skill is accepted: the column of an unknown one stays at 0. */
export const canEncode = (name: string): boolean =>
  name.startsWith(SKILL) || EXTRAS.includes(name) || featureNames().includes(name);

interface Column {
  readonly column: number;
  readonly value: (option: ParsedOption) => unknown;
}

function columnsOf(names: readonly string[], scope: Scope | "situation"): Column[] {
  return names.flatMap((name, column) => {
    if (name.startsWith(SKILL) || EXTRAS.includes(name)) return [];
    const fact = FACTS[name as FactName];
    return (name in OF_THE_SITUATION ? "situation" : fact.scope) === scope ? { column, value: fact.value } : [];
  });
}

/** Fills in some columns of the row that begins at `start`. */
function fill(features: Float32Array, start: number, columns: readonly Column[], option: ParsedOption): void {
  for (let i = 0; i < columns.length; i++) {
    const { column, value } = columns[i]!;
    const fact = value(option);
    features[start + column] =
      typeof fact === "boolean" ? Number(fact) : Math.max(-MAX_FEATURE, Math.min(MAX_FEATURE, fact as number));
  }
}

/**
 * Gives the features of a decision's options, one option after another. A flag is 0 or 1, and a number is left in its
 * own unit. A macro has those of its first step, and `Continue[]` has those of the command in progress beside its own skill.
 */
export function encoderFor(
  names: readonly string[],
): (decision: Decision, options?: readonly string[]) => Float32Array {
  const skills = new Map(
    names.flatMap((name, column) => (name.startsWith(SKILL) ? [[name.slice(SKILL.length), column]] : [])),
  );
  const ofSituation = columnsOf(names, "situation");
  const ofRoom = columnsOf(names, "room");
  const ofSubject = columnsOf(names, "subject");
  const ofOption = columnsOf(names, "option");
  const ofMessage = columnsOf(names, "message");
  const ofAttempt = columnsOf(names, "attempt");
  const width = names.length;

  /** Fills in the facts that options share. A row starts as a copy of the earlier row that has the most in common with it. */
  function fillShared(features: Float32Array, readings: readonly ParsedOption[]): void {
    // Where the first row about each room, and about each subject, begins.
    const rooms: number[] = [];
    const subjects = new Map<unknown, number>();
    for (let index = 0, start = 0; index < readings.length; index++, start += width) {
      const reading = readings[index]!;
      const subject = subjectKey(reading);
      const sameSubject = subjects.get(subject);
      const sameRoom = sameSubject ?? rooms[reading.roomIndex + 1];
      if (index === 0) fill(features, start, ofSituation, reading);
      else features.copyWithin(start, sameRoom ?? 0, (sameRoom ?? 0) + width);
      if (sameRoom === undefined) {
        fill(features, start, ofRoom, reading);
        rooms[reading.roomIndex + 1] = start;
      }
      if (sameSubject === undefined) {
        fill(features, start, ofSubject, reading);
        subjects.set(subject, start);
      }
    }
  }

  return (decision, options = decision.options) => {
    const { situation, harness, observation } = decision;
    const readings: ParsedOption[] = [];
    for (const option of options) {
      const command = option === CONTINUE ? observation.doing : expand(harness.tools.macros, option)?.[0];
      readings.push(parseOption(situation, command ?? option));
    }
    const features = new Float32Array(options.length * width);
    fillShared(features, readings);
    const tried = situation.triedCommands();
    for (let index = 0, start = 0; index < options.length; index++, start += width) {
      const reading = readings[index]!;
      if (options[index] === CONTINUE && skills.has("Continue")) features[start + skills.get("Continue")!] = 1;
      const skill = skills.get(reading.skill);
      if (skill !== undefined) features[start + skill] = 1;
      fill(features, start, ofOption, reading);
      if (reading.statements.length > 0) fill(features, start, ofMessage, reading);
      if (tried.has(reading.command)) fill(features, start, ofAttempt, reading);
    }
    if (harness.laws.length > 0) markLaws(features, names, harness.laws);
    return features;
  };
}
