// Encodes the facts of a decision's options as numbers, for a network.

import { MOVE_SKILLS } from "../../sim/scenario/moves.js";
import { CONTINUE, COOPERATION_SKILLS, SKILLS } from "../../sim/skills/registry.js";
import { COOPERATION_OF_THE_OPTION, COOPERATION_OF_THE_SITUATION } from "../facts/cooperation.js";
import { FACTS, type FactName, OF_THE_SITUATION } from "../facts/facts.js";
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

export const MOVE_FEATURES: readonly string[] = MOVE_SKILLS.map((name) => SKILL + name);

/** The default inputs for a set of tasks. Those about cooperation or moves are left out where they would always be 0. */
export function defaultFeatures(isCooperative: boolean, hasMoves: boolean): string[] {
  const unused = [...(isCooperative ? [] : COOPERATION_FEATURES), ...(hasMoves ? [] : MOVE_FEATURES)];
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

/** Fills in some columns of the row that begins at `start`, by copying them from the row at `source` if there is one. */
function fill(
  features: Float32Array,
  start: number,
  columns: readonly Column[],
  option: ParsedOption,
  source?: number,
): void {
  if (source !== undefined) {
    for (let i = 0; i < columns.length; i++)
      features[start + columns[i]!.column] = features[source + columns[i]!.column]!;
    return;
  }
  for (let i = 0; i < columns.length; i++) {
    const { column, value } = columns[i]!;
    const fact = value(option);
    if (fact === true) features[start + column] = 1;
    else if (fact !== false) features[start + column] = Math.max(-MAX_FEATURE, Math.min(MAX_FEATURE, fact as number));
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
  return (decision, options = decision.options) => {
    const { situation, harness, observation } = decision;
    const features = new Float32Array(options.length * names.length);
    // Where the first row about each room, and about each subject, begins.
    const rooms = new Map<number, number>();
    const subjects = new Map<unknown, number>();
    for (let index = 0, start = 0; index < options.length; index++, start += names.length) {
      const option = options[index]!;
      const command = option === CONTINUE ? observation.doing : expand(harness.tools.macros, option)?.[0];
      const reading = parseOption(situation, command ?? option);
      if (option === CONTINUE && skills.has("Continue")) features[start + skills.get("Continue")!] = 1;
      const skill = skills.get(reading.skill);
      if (skill !== undefined) features[start + skill] = 1;

      const subject = subjectKey(reading);
      const sameSubject = subjects.get(subject);
      const sameRoom = sameSubject ?? rooms.get(reading.roomIndex);
      fill(features, start, ofSituation, reading, index > 0 ? 0 : undefined);
      fill(features, start, ofRoom, reading, sameRoom);
      fill(features, start, ofSubject, reading, sameSubject);
      fill(features, start, ofOption, reading);
      if (sameRoom === undefined) rooms.set(reading.roomIndex, start);
      if (sameSubject === undefined) subjects.set(subject, start);
    }
    if (harness.laws.length > 0) markLaws(features, names, harness.laws);
    return features;
  };
}
