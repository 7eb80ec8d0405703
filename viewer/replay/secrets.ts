// Who knows each secret of an episode, and when the others were told it.
import { propositionsOf } from "../../agents/cooperation/goal-statements.js";
import { heardInWords } from "../../agents/talk/readings.js";
import type { PropositionBrief } from "../../sim/goal/brief.js";
import { describeProposition } from "../../sim/goal/words.js";
import type { Secret } from "../../sim/scenario/schema.js";
import { knowersOf, propositionsKnownTo } from "../../sim/scenario/secrets.js";
import { latestAt } from "../common/lookup.js";
import { spaced } from "../common/text.js";
import type { HeardStatement } from "./belief-history.js";
import type { ReplayTimeline } from "./timeline.js";

/** A moment at which an agent was told a secret, rightly or wrongly. */
export interface Telling {
  readonly tick: number;
  readonly listener: number;
  readonly from: string;
  /** What the listener heard instead, if that was not the secret. */
  readonly wrongVersion?: string;
}

/** One thing that not everyone is told: a line of the goal, what a control works, or where an object starts. */
export interface SecretFact {
  readonly text: string;
  /** The objects, furniture or control that it is about. */
  readonly subjects: readonly string[];
  /** The line of the goal, if it is one. */
  readonly proposition?: number;
  readonly knownTo: readonly string[];
  /** For each agent, each change in what it had been told. */
  readonly tellings: readonly (readonly Telling[])[];
}

interface FactReader extends Omit<SecretFact, "tellings"> {
  /** The kind of statement that tells such a fact. */
  readonly kind: "goal" | "link" | "found";
  /** Whether a statement tells this fact, or contradicts it. Undefined if it does neither. */
  judge(told: HeardStatement): boolean | undefined;
}

/** The propositions that a heard goal, or a request to put something somewhere, amounts to. */
function propositionsIn(told: HeardStatement): PropositionBrief[] {
  if (told.kind !== "goal" && told.kind !== "request") return [];
  const skill = told.skill === "Carry" ? undefined : told.skill;
  return propositionsOf({ ...told, kind: "goal", subjects: told.among ?? [told.subject], skill }, () => false);
}

/** Each of these names, with the class of what it names, since a speaker may use either. */
function withClasses(timeline: ReplayTimeline, names: readonly string[]): string[] {
  return names.flatMap((name) => {
    const thing = timeline.scenario.objects[timeline.objectIndex(name)] ?? timeline.furnitureNamed(name);
    return thing ? [name, thing.class] : name;
  });
}

function goalReader(timeline: ReplayTimeline, proposition: number): FactReader {
  const { scenario } = timeline;
  const { subjects, targets } = timeline.goal[proposition]!;
  const { predicate } = scenario.goal.propositions[proposition]!;
  const [subjectWords, targetWords] = [withClasses(timeline, subjects), withClasses(timeline, targets)];
  const isSame = ({ predicate: heard, targets: [target] }: PropositionBrief): boolean =>
    heard === predicate && (target === undefined || targetWords.includes(target));
  return {
    kind: "goal",
    text: describeProposition(scenario, proposition),
    subjects,
    proposition,
    knownTo: knowersOf(scenario, { proposition })!,
    judge(told) {
      if (!subjectWords.includes(told.subject)) return undefined;
      if (propositionsIn(told).some(isSame)) return true;
      // A statement may be about another line of the goal that has the same subject.
      const isOnlyLine = timeline.goal.filter((line) => line.subjects.includes(told.subject)).length === 1;
      return told.kind === "goal" && isOnlyLine ? false : undefined;
    },
  };
}

function linkReaders({ scenario }: ReplayTimeline, control: string): FactReader[] {
  const { target } = scenario.controls!.find(({ name }) => name === control)!;
  if (target === undefined) return [];
  const judge: FactReader["judge"] = (told) => {
    if (told.kind === "request") return told.skill === "Press" && told.subject === control ? true : undefined;
    if (told.kind !== "link") return undefined;
    if (told.subject === control) return told.target === target;
    const isTrue = scenario.controls!.some((other) => other.name === told.subject && other.target === told.target);
    return told.target === target && !isTrue ? false : undefined;
  };
  const knownTo = knowersOf(scenario, { control })!;
  return [{ kind: "link", text: `${control} works ${target}`, subjects: [control], knownTo, judge }];
}

function placeReader(timeline: ReplayTimeline, name: string, knownTo: readonly string[]): FactReader {
  const room = timeline.roomAt(timeline.scenario.objects[timeline.objectIndex(name)]!.position);
  return {
    kind: "found",
    text: `${name} starts in ${room}`,
    subjects: [name],
    knownTo,
    judge: (told) => (told.kind === "found" && told.subject === name && told.room === room ? true : undefined),
  };
}

/** An object's starting place is listed only if it is a secret by itself, and not a hint that comes with a job. */
function readersOf(timeline: ReplayTimeline, { propositions = [], controls = [], places = [], knownTo }: Secret) {
  return [
    ...propositions.map((proposition) => goalReader(timeline, proposition)),
    ...controls.flatMap((control) => linkReaders(timeline, control)),
    ...(propositions.length > 0 ? [] : places.map((name) => placeReader(timeline, name, knownTo))),
  ];
}

const sentencesOf = (text: string): string[] => text.split(/(?<=[.!?])\s+/);

/** Under swapped talk, what became of the speaker's sentence about a fact. Swapping keeps the sentences in order. */
function swappedVersion(timeline: ReplayTimeline, fact: FactReader, told: HeardStatement) {
  const { said, text } =
    timeline.agents[timeline.agentIndex(told.from)]?.said.findLast((each) => each.tick <= told.tick) ?? {};
  if (said === undefined || told.kind !== fact.kind) return undefined;
  const words = (phrase: string): string =>
    ` ${spaced(phrase)
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, " ")} `;
  const heard = sentencesOf(text!);
  const index = sentencesOf(said).findIndex(
    (sentence, place) =>
      withClasses(timeline, fact.subjects).some((name) => words(sentence).includes(words(name))) &&
      words(heard[place] ?? "").includes(words(told.subject)),
  );
  return heard[index];
}

function tellingsOf(timeline: ReplayTimeline, listener: number, fact: FactReader): Telling[] {
  const { name, beliefs } = timeline.agents[listener]!;
  const tellings: Telling[] = [];
  for (const told of fact.knownTo.includes(name) ? [] : beliefs.hearsay) {
    const isRight = fact.judge(told);
    const wrongVersion = isRight
      ? undefined
      : (swappedVersion(timeline, fact, told) ?? (isRight === false ? heardInWords(told) : undefined));
    const last = tellings.at(-1);
    const isNew = !last || (last.wrongVersion !== wrongVersion && last.tick < told.tick);
    if ((isRight || wrongVersion) && isNew) tellings.push({ tick: told.tick, listener, from: told.from, wrongVersion });
  }
  return tellings;
}

function findSecrets(timeline: ReplayTimeline): SecretFact[] {
  const { secrets = [], agents } = timeline.scenario;
  const readers = secrets
    .flatMap((secret) => readersOf(timeline, secret))
    .filter(({ knownTo }) => agents.some(({ name }) => !knownTo.includes(name)));
  return [...new Map(readers.map((fact) => [fact.proposition ?? fact.text, fact])).values()].map((fact) => ({
    ...fact,
    tellings: agents.map((_, listener) => tellingsOf(timeline, listener, fact)),
  }));
}

const found = new WeakMap<ReplayTimeline, readonly SecretFact[]>();

/** The facts that some agent is not briefed on. */
export function secretsOf(timeline: ReplayTimeline): readonly SecretFact[] {
  if (!found.has(timeline)) found.set(timeline, findSecrets(timeline));
  return found.get(timeline)!;
}

/** Every telling of every secret, in order of tick. */
export function allTellings(timeline: ReplayTimeline): (Telling & { readonly fact: SecretFact })[] {
  return secretsOf(timeline)
    .flatMap((fact) => fact.tellings.flat().map((each) => ({ ...each, fact })))
    .sort((a, b) => a.tick - b.tick);
}

/** The agents that know a fact at a tick, from their briefing or from being told it rightly. */
export function knowersAt({ agents }: ReplayTimeline, { knownTo, tellings }: SecretFact, tick: number): string[] {
  return agents.flatMap(({ name }, agent) => {
    const telling = latestAt(tellings[agent], tick);
    return knownTo.includes(name) || (telling && !telling.wrongVersion) ? name : [];
  });
}

/** The names in the goal as an agent believes it to be: the lines that it was briefed on, and those that it was told. */
export function believedGoalNames(timeline: ReplayTimeline, agent: number, tick: number): Set<string> {
  const { scenario, goal, agents } = timeline;
  const { name, beliefs } = agents[agent]!;
  const own = propositionsKnownTo(scenario, name).flatMap((line) => [...goal[line]!.subjects, ...goal[line]!.targets]);
  const told = beliefs.goalsAt(tick).flatMap(({ subject, placement, room, beside }) => {
    const alike = scenario.objects.filter((object) => object.class === subject).map((object) => object.name);
    return [subject, ...alike, placement?.site ?? room, placement?.reference ?? beside];
  });
  return new Set([...own, ...told.filter((each) => each !== undefined)]);
}

/** What a control works: in truth, or as far as an observer was briefed or told. */
export function targetOf(timeline: ReplayTimeline, control: string, observer: number | undefined, tick: number) {
  const { target } = timeline.scenario.controls!.find(({ name }) => name === control)!;
  const agent = timeline.agents[observer ?? -1];
  if (!agent) return target;
  const isBriefed = knowersOf(timeline.scenario, { control })?.includes(agent.name) ?? true;
  return (
    (isBriefed ? target : undefined) ?? agent.beliefs.linksAt(tick).find(({ subject }) => subject === control)?.target
  );
}
