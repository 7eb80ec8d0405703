// How each secret of a finished episode spread through the team.
import { listenerFor } from "../../agents/talk/listener.js";
import { classInName, type Statement, subjectsOf } from "../../agents/talk/statements.js";
import { readTemplates } from "../../agents/talk/templates.js";
import { understand } from "../../agents/talk/understand.js";
import { describeProposition } from "../../sim/goal/words.js";
import type { Replay } from "../../sim/replay/format.js";
import { COLOURS, type Scenario, type SceneAgent } from "../../sim/scenario/schema.js";
import { instructionOf, knowersOf } from "../../sim/scenario/secrets.js";
import { finishersOf, mayEnter, needsBearers, objectsOf, roomOf, skilledAt } from "./places.js";
import type { EventOfType, TraceIndex } from "./trace-index.js";

type Message = EventOfType<"message">;

/** A part of the goal, or a control's target, that some agent does not know at the start. */
interface SecretPart {
  readonly proposition?: number;
  readonly control?: string;
  /** The part in words, in quotes. */
  readonly words: string;
  readonly subjects: readonly string[];
  readonly knowers: readonly string[];
  /** The agents that must learn it, since its knowers cannot do it without them. */
  readonly needers: readonly SceneAgent[];
  /** The places of which a message must name one, to tell this listener. */
  targetsFor(listener: string): readonly string[];
}

export interface SecretSpread extends SecretPart {
  /** When each agent that knows the part came to know it. */
  readonly learnedAt: ReadonlyMap<string, number>;
  /** For an agent that never learned it: a message in which it was said, and which reached that agent changed. */
  readonly garbled: ReadonlyMap<string, Message>;
  /** Each speaker's last message that said it, whoever heard. */
  readonly saidIn: ReadonlyMap<string, Message>;
}

const spaced = (text: string): string => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ")} `;

export const hasName = (text: string, name: string): boolean => spaced(text).includes(spaced(name));

/** Whether a text refers to a thing. A person or a model may say "the desk" for desk_1, or "the mug that is red". */
export function refersTo(text: string, name: string): boolean {
  const kind = classInName(name);
  const colour = COLOURS.find((each) => name.startsWith(`${each}_`));
  const isOfKind = new RegExp(`${spaced(kind).trimEnd()}(?:e?s)? (?!\\d)`).test(spaced(text));
  return hasName(text, name) || (isOfKind && (colour === undefined || hasName(text, colour)));
}

function namesIn(statement: Statement): string[] {
  const { placement, room, beside } = statement as Partial<Extract<Statement, { kind: "goal" }>>;
  return [...subjectsOf(statement), placement?.site, placement?.reference, room, beside].flatMap((name) => name ?? []);
}

const isTelling = (statement: Statement): boolean =>
  statement.kind === "goal" ||
  (statement.kind === "link" && statement.target !== undefined) ||
  statement.kind === "request" ||
  (statement.kind === "claim" && statement.skill === "Carry");

/**
 * The passages of a message in which a secret may have been told. The built-in agents' sentences are read exactly. Other
 * text is taken whole, with the names that the parser finds, since a person or a model may understand more than it does.
 */
function passagesOf(scenario: Scenario, text: string): { passages: string[]; isExact: boolean } {
  const listener = listenerFor(scenario);
  const exact = readTemplates(text, listener);
  if (exact) return { passages: exact.filter(isTelling).map((each) => namesIn(each).join(", ")), isExact: true };
  return { passages: [[text, ...understand(text, listener).flatMap(namesIn)].join(", ")], isExact: false };
}

function goalParts(replay: Replay): SecretPart[] {
  const { scenario } = replay;
  return scenario.goal.propositions.flatMap((proposition, index) => {
    const knowers = knowersOf(scenario, { proposition: index });
    if (!knowers) return [];
    const knows = ({ name }: SceneAgent): boolean => knowers.includes(name);
    const [skilled, finishers] = [skilledAt(scenario, proposition), finishersOf(replay, proposition)];
    const subjects = objectsOf(proposition);
    const fetchers = skilled.filter((agent) => subjects.some((name) => mayEnter(agent, roomOf(replay, name))));
    const roles = needsBearers(scenario, proposition) ? finishers.map((agent) => [agent]) : [finishers, fetchers];
    return {
      proposition: index,
      words: `"${describeProposition(scenario, index)}"`,
      subjects,
      knowers,
      needers: [...new Set(roles.filter((able) => !able.some(knows)).flat())],
      // An agent that only fetches the object for another need not know where it goes.
      targetsFor: (listener: string) =>
        fetchers.some(({ name }) => name === listener) && !finishers.some(({ name }) => name === listener)
          ? []
          : proposition.targets,
    };
  });
}

function linkParts({ scenario }: Replay): SecretPart[] {
  return (scenario.controls ?? []).flatMap(({ name, room, target }) => {
    const knowers = knowersOf(scenario, { control: name });
    if (!knowers || target === undefined) return [];
    const needers = scenario.agents.filter(
      (agent) => !knowers.includes(agent.name) && agent.skills.includes("Press") && mayEnter(agent, room),
    );
    const words = `"${name} works ${target}"`;
    return { control: name, words, subjects: [name], knowers, needers, targetsFor: () => [] };
  });
}

/** Follows each secret through the episode's messages. Give it to `TraceIndex.once`. */
export function spreadOfSecrets(indexed: TraceIndex): SecretSpread[] {
  const { replay } = indexed;
  const parts = [...goalParts(replay), ...linkParts(replay)];
  if (parts.length === 0) return [];
  // A secret in free text may be spread over two messages, so each is read together with its speaker's last.
  const lastFreeText = new Map<string, string>();
  const read = (text: string, key: string): string[] => {
    const { passages, isExact } = passagesOf(replay.scenario, text);
    if (isExact) return passages;
    const before = lastFreeText.get(key) ?? "";
    lastFreeText.set(key, passages[0]!);
    return [`${before}, ${passages[0]}`];
  };
  const messages = indexed.events("message").map((message) => ({
    message,
    heard: read(message.text, `heard ${message.agent}`),
    said: read(message.said ?? message.text, `said ${message.agent}`),
  }));
  return parts.map((part) => {
    const learnedAt = new Map(part.knowers.map((name) => [name, 0]));
    const [garbled, saidIn] = [new Map<string, Message>(), new Map<string, Message>()];
    const tells = (passages: readonly string[], listener: string): boolean =>
      passages.some((text) =>
        [part.subjects, part.targetsFor(listener)].every(
          (names) => names.length === 0 || names.some((name) => refersTo(text, name)),
        ),
      );
    for (const { message, heard, said } of messages) {
      if (!learnedAt.has(message.agent)) continue;
      if (part.needers.some(({ name }) => tells(said, name))) saidIn.set(message.agent, message);
      for (const listener of message.heardBy) {
        if (learnedAt.has(listener) || !tells(said, listener)) continue;
        if (tells(heard, listener)) learnedAt.set(listener, message.tick);
        else garbled.set(listener, garbled.get(listener) ?? message);
      }
    }
    for (const name of learnedAt.keys()) garbled.delete(name);
    return { ...part, learnedAt, garbled, saidIn };
  });
}

/** When an agent came to know a part of the goal or a control's target. It is 0 if that is no secret, and Infinity if it never did. */
export function learnedAt(indexed: TraceIndex, agent: string, part: number | string): number {
  const spread = indexed.once(spreadOfSecrets).find(({ proposition, control }) => (proposition ?? control) === part);
  return spread ? (spread.learnedAt.get(agent) ?? Infinity) : 0;
}

/** What each agent was told beyond the scenario's `instruction`. Only a prompt about a finished episode may hold this. */
export function ownInstructions(scenario: Scenario): string[] {
  const common = scenario.instruction;
  return scenario.agents.flatMap((agent) => {
    const own = instructionOf(scenario, agent);
    if (own === common) return [];
    return own.startsWith(common)
      ? `${agent.name} was also told: ${own.slice(common.length).trim()}`
      : `${agent.name} was told instead: ${own}`;
  });
}

/**
 * Whether a text names what a secret of one of these episodes is about. A law or a hook is shown to every seat, perhaps in
 * the same tasks, so one that a model wrote from whole episodes must not.
 */
export function namesSecret(text: string, replays: readonly Replay[]): boolean {
  return replays.some(({ scenario: { secrets = [], goal, agents } }) =>
    secrets
      .filter(({ knownTo }) => agents.some(({ name }) => !knownTo.includes(name)))
      .flatMap(({ propositions = [], controls = [], places = [] }) => [
        ...propositions.flatMap((index) => [
          ...objectsOf(goal.propositions[index]!),
          ...goal.propositions[index]!.targets,
        ]),
        ...controls,
        ...places,
      ])
      .some((name) => hasName(text, name)),
  );
}
