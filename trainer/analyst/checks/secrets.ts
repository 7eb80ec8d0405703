// Checks for secrets that were not told, not asked for or not used. Only a secret whose part of the task was left undone is blamed.
import { listenerFor } from "../../../agents/talk/listener.js";
import { understand } from "../../../agents/talk/understand.js";
import type { SceneAgent } from "../../../sim/scenario/schema.js";
import { kindOf } from "../../../sim/skills/registry.js";
import { finishersOf, mayEnter, roomOf } from "../places.js";
import { type SecretSpread, spreadOfSecrets } from "../secrets.js";
import { checkerOf, type IndexedDecision, type TraceIndex } from "../trace-index.js";
import { isUnmet } from "./goal.js";
import { waitsOf } from "./joint-work.js";

/** An agent that learns a secret this near the end has had no time to pass it on. */
const GRACE_TICKS = 150;
/** A budget with fewer characters left than this has no room for a secret. */
const MIN_CHARACTERS = 40;
const MAX_QUOTE_LENGTH = 120;

type Blame = [act: IndexedDecision, evidence: string];

function unusedSecrets(indexed: TraceIndex): SecretSpread[] {
  if (indexed.replay.result.success) return [];
  return indexed
    .once(spreadOfSecrets)
    .filter(({ proposition, control }) =>
      proposition === undefined
        ? !indexed.events("press").some((event) => event.control === control)
        : isUnmet(indexed, proposition),
    );
}

/** Several secrets may be blamed on one decision, which keeps the evidence of the first. */
const firstOfEach = (blames: readonly Blame[]): Map<IndexedDecision, string> => new Map(blames.toReversed());

/** An agent's first decision from a tick on or, if it had already stopped, the one with which it stopped. */
function responseOf(indexed: TraceIndex, agent: string, tick: number): IndexedDecision | undefined {
  const own = indexed.actsOf(agent);
  return own.find((act) => act.tick >= tick) ?? own.findLast(({ skill }) => skill === "Done");
}

/** Where a secret stopped on its way to `needer`: each speaker that knew it, with a listener on that way who did not. */
function gapsOf(agents: readonly SceneAgent[], { learnedAt }: SecretSpread, needer: SceneAgent) {
  const gaps: { speaker: SceneAgent; listener: SceneAgent }[] = [];
  const uninformed = new Set(learnedAt.has(needer.name) ? [] : [needer]);
  for (const listener of uninformed) {
    for (const speaker of agents) {
      if (speaker === listener || !speaker.skills.includes("Talk") || listener.hears?.includes(speaker.name) === false)
        continue;
      if (learnedAt.has(speaker.name)) gaps.push({ speaker, listener });
      else uninformed.add(speaker);
    }
  }
  return gaps;
}

/** The message with which an agent used up its budget of talk. */
function lastAffordable(indexed: TraceIndex, agent: string): IndexedDecision | undefined {
  const { messages = Infinity, characters = Infinity } = indexed.replay.scenario.talk;
  const talks = indexed.actsOf(agent).filter(({ skill }) => skill === "Talk");
  const sent = talks.filter(({ result }) => result?.status === "done");
  const left = characters - sent.reduce((sum, { text }) => sum + [...text].length, 0);
  const isSpent =
    sent.length >= messages || left < MIN_CHARACTERS || talks.some(({ result }) => result?.code === "talk_budget");
  return isSpent ? sent.at(-1) : undefined;
}

function blameForSilence(indexed: TraceIndex, secret: SecretSpread, speaker: string, listener: string): Blame[] {
  const { words, learnedAt, saidIn, knowers } = secret;
  const since = learnedAt.get(speaker)!;
  const unheard = saidIn.get(speaker);
  const act = responseOf(indexed, speaker, unheard?.tick ?? since);
  if (!act || (since > indexed.replay.result.ticks - GRACE_TICKS && !indexed.hasStopped(speaker))) return [];
  if (unheard)
    return [[act, `${listener} did not hear ${speaker} say ${words} at tick ${unheard.tick}, and was not told again.`]];
  const spender = lastAffordable(indexed, speaker);
  if (spender) return [[spender, `${speaker} spent its budget of talk before it had told ${listener} ${words}.`]];
  const how = knowers.includes(speaker)
    ? `knew ${words} from the start, and never told`
    : `heard ${words} at tick ${since}, and never passed it on to`;
  return [[act, `${speaker} ${how} ${listener}. That part of the task was left undone.`]];
}

function gapsIn(indexed: TraceIndex) {
  return unusedSecrets(indexed).flatMap((secret) =>
    secret.needers.flatMap((needer) =>
      gapsOf(indexed.replay.scenario.agents, secret, needer).map((gap) => ({ secret, needer, ...gap })),
    ),
  );
}

export const withheldSecret = checkerOf((indexed) =>
  firstOfEach(
    indexed
      .once(gapsIn)
      .flatMap(({ secret, speaker, listener }) =>
        secret.garbled.has(listener.name) ? [] : blameForSilence(indexed, secret, speaker.name, listener.name),
      ),
  ),
);

function hasAsked(indexed: TraceIndex, agent: string): boolean {
  const listener = listenerFor(indexed.replay.scenario);
  const asks = (text: string): boolean =>
    text.includes("?") || understand(text, listener).some(({ kind }) => kind === "question");
  return indexed.events("message").some((message) => message.agent === agent && asks(message.said ?? message.text));
}

function unaskedSecrets(indexed: TraceIndex): Blame[] {
  return indexed.once(gapsIn).flatMap(({ secret, needer, listener }): Blame[] => {
    const { name, skills } = needer;
    if (secret.garbled.has(listener.name) || !skills.includes("Talk")) return [];
    if (hasAsked(indexed, name) || lastAffordable(indexed, name)) return [];
    const isInDoubt = (act: IndexedDecision): unknown =>
      indexed.fact(act, "uninformed") || indexed.alternative(act, (fact) => fact("asksSecret"));
    const act = indexed.actsOf(name).find((each) => ["Wait", "Done"].includes(each.skill) && isInDoubt(each));
    const evidence = `${name} knew that a partner had a secret, and never asked for it. It was ${secret.words}.`;
    return act ? [[act, evidence]] : [];
  });
}

function unaskedHelp(indexed: TraceIndex): Blame[] {
  return indexed.once(waitsOf).flatMap(({ act, subject, isInVain, isAnnounced, helpers }): Blame[] => {
    const canTalk = indexed.replay.scenario.agents[act.seat]!.skills.includes("Talk");
    const isKnown = helpers.some(({ noticed }) => noticed);
    if (!isInVain || isAnnounced || isKnown || !canTalk || lastAffordable(indexed, act.agent)) return [];
    return [[act, `${act.agent} waited in vain at ${subject}, and never asked for help.`]];
  });
}

export const neverAsked = checkerOf((indexed) => firstOfEach([...unaskedSecrets(indexed), ...unaskedHelp(indexed)]));

function misheard(indexed: TraceIndex): Blame[] {
  return indexed.once(gapsIn).flatMap(({ secret, listener: { name } }): Blame[] => {
    const message = secret.garbled.get(name);
    const act = message && responseOf(indexed, name, message.tick);
    if (!act) return [];
    const heard = JSON.stringify(message.text.slice(0, MAX_QUOTE_LENGTH));
    return [[act, `${message.agent} said ${secret.words} at tick ${message.tick}, but ${name} heard ${heard}.`]];
  });
}

function notActedOn(indexed: TraceIndex, secret: SecretSpread, agent: SceneAgent): Blame[] {
  const { replay } = indexed;
  const { words, subjects, proposition } = secret;
  const since = secret.learnedAt.get(agent.name);
  const response = since === undefined ? undefined : responseOf(indexed, agent.name, since);
  if (since === undefined || !response) return [];
  const told = `${agent.name} was told ${words} at tick ${since}`;
  if (response.tick < since) return [[response, `${told}, but had already stopped.`]];
  const later = indexed.actsOf(agent.name).filter(({ tick }) => tick >= since);
  if (proposition === undefined) {
    const isAwaited = indexed.once(waitsOf).some(({ control, isInVain }) => control === secret.control && isInVain);
    const other = later.find(({ skill, subject }) => skill === "Press" && subject !== secret.control);
    return isAwaited && other ? [[other, `${told}, but pressed ${other.subject}.`]] : [];
  }
  // An agent that was still at work when time ran out may have been about to do it.
  if (!indexed.endedIdle(agent.name)) return [];
  const tries = later.filter(({ skill, subject }) => subjects.includes(subject) && kindOf(skill) !== "move");
  const last = tries.at(-1);
  if (last) {
    const isFinisher = finishersOf(replay, replay.scenario.goal.propositions[proposition]!).includes(agent);
    const isAstray = kindOf(last.skill) === "place" && last.result?.status === "done" && subjects.length === 1;
    const wasMet = indexed.events("progress").some(({ satisfied }) => satisfied[proposition]! > 0);
    return isFinisher && isAstray && !wasMet ? [[last, `${told}, but put ${last.subject} somewhere else.`]] : [];
  }
  const isShutOut = indexed.once(waitsOf).some(({ act, isInVain }) => act.agent === agent.name && isInVain);
  const hasSearched = later.some(({ skill }) => kindOf(skill) === "search");
  const isAtHand = (name: string): boolean =>
    mayEnter(agent, roomOf(replay, name, later.at(-1)!.tick)) &&
    (!hasSearched || replay.beliefs[response.seat]!.objects.some((seen) => seen.name === name));
  return !isShutOut && subjects.some(isAtHand) ? [[response, `${told}, and never acted on it.`]] : [];
}

export const unusedSecret = checkerOf((indexed) =>
  firstOfEach([
    ...misheard(indexed),
    ...unusedSecrets(indexed).flatMap((secret) =>
      secret.needers.flatMap((agent) => notActedOn(indexed, secret, agent)),
    ),
  ]),
);
