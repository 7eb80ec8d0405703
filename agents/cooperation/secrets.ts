// What an agent knows that its partners may not, and what it has yet to ask them.
import type { Cooperation } from "../../sim/cooperation.js";
import type { Observation } from "../../sim/observation.js";
import { type Step, stepsOf } from "../goals/household/steps.js";
import type { Situation } from "../situation.js";
import type { SpokenStatement } from "../talk/statements.js";
import { propositionKey, propositionsOf, statementOf, statementsFor } from "./goal-statements.js";
import { isUninformed } from "./told-goals.js";

/** With no more than this left of a budget of talk, built-in agents keep it for what a partner cannot do without. */
const RESERVE = { messages: 8, characters: 800 };

export const linkKey = (control: string): string => `link ${control}`;

export function listenersOf({ agents }: Cooperation, speaker: string): string[] {
  return agents
    .filter(({ name, hears }) => name !== speaker && (hears?.includes(speaker) ?? true))
    .map(({ name }) => name);
}

/** Whether a message may fail to arrive, so that a secret counts as told only once the listener has answered. */
export const mayBeMissed = ({ talk }: Cooperation): boolean => talk.loss > 0 || talk.range !== undefined;

/** Whether the agent must save words. A budget that is far from spent must not change how it talks. */
export function isTalkScarce({ talkLeft }: Observation): boolean {
  if (!talkLeft) return false;
  const { messages = Infinity, characters = Infinity } = talkLeft;
  return messages <= RESERVE.messages || characters <= RESERVE.characters;
}

/** Whether the agent's budget of talk allows a Talk command. */
export function fitsBudget({ talkLeft }: Observation, command: string): boolean {
  const { messages = Infinity, characters = Infinity } = talkLeft ?? {};
  return messages >= 1 && command.length - "Talk[]".length <= characters;
}

function isNewToSomeone({ observation, memory }: Situation, key: string, knownTo: readonly string[]): boolean {
  const informed = memory.teamwork.informed.get(key) ?? [];
  return listenersOf(observation.briefing.cooperation!, observation.self.name).some(
    (name) => !knownTo.includes(name) && !informed.includes(name),
  );
}

const keysByStep = new WeakMap<Step, readonly string[]>();

/** The keys of the propositions that a listener would take from a step's statement. */
function keysOf(step: Step): readonly string[] {
  if (!keysByStep.has(step)) {
    const statement = statementOf(step);
    keysByStep.set(step, statement ? propositionsOf(statement, () => false).map(propositionKey) : []);
  }
  return keysByStep.get(step)!;
}

/** The steps that not everyone was briefed on, each with the agents that were. They include those that the agent was told. */
export function secretSteps({
  observation: { briefing },
  memory,
}: Situation): { step: Step; knownTo: readonly string[] }[] {
  if (!briefing.goal || !briefing.cooperation) return [];
  const { steps } = stepsOf(briefing.goal);
  const { goals } = memory.teamwork;
  return steps.flatMap((step) => {
    const told = goals[step.index - (steps.length - goals.length)];
    const knownTo = told ? (told.isErrand ? undefined : [told.from]) : briefing.goal!.propositions[step.index]!.knownTo;
    return knownTo ? { step, knownTo } : [];
  });
}

/** Whether a partner is believed to know a step. */
export function knowsStep(situation: Situation, partner: string, step: Step): boolean {
  const { informed } = situation.memory.teamwork;
  const secret = secretSteps(situation).find((each) => each.step === step);
  if (!secret) return true;
  return secret.knownTo.includes(partner) || keysOf(step).every((key) => informed.get(key)?.includes(partner));
}

function linkStatements(
  situation: Situation,
  isChosen: (key: string, knownTo: readonly string[]) => boolean,
): SpokenStatement[] {
  const { links } = situation.memory.teamwork;
  return situation.observation.briefing.cooperation!.controls.flatMap(({ name, knownTo, target: briefed }) => {
    const target = knownTo ? briefed : links.get(name);
    return target && isChosen(linkKey(name), knownTo ?? []) ? { kind: "link" as const, subject: name, target } : [];
  });
}

/** The parts of the goal and the links of controls that someone who hears the agent has yet to learn. */
export function untoldSecrets(situation: Situation): SpokenStatement[] {
  const { goal, cooperation } = situation.observation.briefing;
  if (!cooperation) return [];
  const steps = secretSteps(situation)
    .filter(({ step, knownTo }) => keysOf(step).some((key) => isNewToSomeone(situation, key, knownTo)))
    .map(({ step }) => step);
  const links = linkStatements(situation, (key, knownTo) => isNewToSomeone(situation, key, knownTo));
  return steps.length > 0 ? [...statementsFor(goal!, steps), ...links] : links;
}

/** Every secret that the agent knows, told or not, to answer a partner that asks. */
export function allSecrets(situation: Situation): SpokenStatement[] {
  const { goal, cooperation } = situation.observation.briefing;
  if (!cooperation) return [];
  const steps = secretSteps(situation).map(({ step }) => step);
  return [...(goal ? statementsFor(goal, steps) : []), ...linkStatements(situation, () => true)];
}

/** The questions whose answers a partner has and the agent lacks. */
export function openQuestions({ observation, memory, access }: Situation): SpokenStatement[] {
  if (!access) return [];
  const questions: SpokenStatement[] = isUninformed(observation, memory)
    ? [{ kind: "question", topic: "goal", subjects: [] }]
    : [];
  for (const { name, opensBy } of access.cooperation.doors) {
    const isUnknown = opensBy === "control" && access.controlsFor(name).some((control) => !access.targetOf(control));
    if (isUnknown) questions.push({ kind: "question", topic: "link", subjects: [name] });
  }
  return questions;
}
