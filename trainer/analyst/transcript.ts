// A short transcript of an episode for a language model. Steps keep their numbers when others are left out, so that claims can cite them.
import { estimateTokens, firstTokens } from "../../agents/prompt/tokens.js";
import type { EpisodeEvent } from "../../sim/events.js";
import { objectsOf } from "./places.js";
import { ownInstructions } from "./secrets.js";
import { actorsOf, type IndexedDecision, type TraceIndex } from "./trace-index.js";

const COMMAND_TOKENS = 70;
const REMARK_TOKENS = 30;
const INSTRUCTION_TOKENS = 300;
const FAILURE_TOKENS = 60;
const MAX_FAILURES = 3;
const MAX_SIGHTINGS = 4;
/** A command that has had the same result this many times is among the first lines to be cut. */
const REPEAT_THRESHOLD = 3;

/** The priority of each kind of line when the transcript is too long. Lower ranks are kept first. */
const RANKS = { notable: 0, usual: 1, familiar: 2 };

export interface TranscriptLine {
  readonly step: number;
  /** The command as the transcript shows it. */
  readonly command: string;
  readonly text: string;
}

export interface Transcript {
  readonly text: string;
  readonly lines: readonly TranscriptLine[];
}

/** Shortens an agent's text to one line, so that it cannot pass for other lines of the transcript. */
const brief = (text: string, tokens: number): string => firstTokens(text.replace(/[\s\p{Cc}]+/gu, " "), tokens);

/** The needed objects that each act's agent had just seen for the first time. */
function sightingsOf({ replay, acts }: TraceIndex): Map<IndexedDecision, string[]> {
  const needed = replay.scenario.goal.propositions.flatMap(objectsOf);
  const sightings = new Map<IndexedDecision, string[]>();
  replay.beliefs.forEach(({ objects }, seat) => {
    const unseen = new Set(needed);
    for (const { name, tick } of objects) {
      const act = unseen.delete(name) && acts.find((each) => each.seat === seat && each.tick >= tick);
      if (act) sightings.set(act, [...(sightings.get(act) ?? []), name]);
    }
  });
  return sightings;
}

/** The share of the goal that was met after each command that changed it. */
function progressOf(indexed: TraceIndex): Map<IndexedDecision | undefined, number> {
  const progress = new Map<IndexedDecision | undefined, number>();
  let deed: { agent: string; tick: number } | undefined;
  for (const event of indexed.replay.events) {
    const [agent] = actorsOf(event);
    if (("object" in event || "thing" in event) && agent) deed = { agent, tick: event.tick };
    if (event.type === "progress" && deed) progress.set(indexed.commandAt(deed.agent, deed.tick), event.progress);
  }
  return progress;
}

/** What each command did to a door, a control, a load or a partner, which its own words do not show. */
function effectsOf(indexed: TraceIndex): Map<IndexedDecision, string[]> {
  const effects = new Map<IndexedDecision, string[]>();
  let last: string | undefined;
  for (const event of indexed.replay.events) {
    // A door that closes, or a load that is set down, follows from the last hold that was taken or let go.
    if (event.type === "press" || event.type === "grip") last = event.agent;
    const words = wordsFor(event);
    const agent = words && (actorsOf(event)[0] ?? last);
    const act = agent && indexed.commandAt(agent, event.tick + Number(isImmediate(event)));
    if (words && act) effects.set(act, [...(effects.get(act) ?? []), words]);
  }
  return effects;
}

/** Whether an event happens on the tick of the decision that causes it, as letting go does. */
const isImmediate = (event: EpisodeEvent): boolean => event.type === "press" && !event.isPressed;

function wordsFor(event: EpisodeEvent): string | undefined {
  switch (event.type) {
    case "give":
      return `${event.to} has ${event.object}`;
    case "door":
      return `${event.door} ${event.isOpen ? "opens" : "closes"} at t${event.tick}`;
    case "press":
      return event.isPressed ? undefined : `lets go of ${event.control}`;
    case "grip":
      return event.isHolding ? `has hold at t${event.tick}` : undefined;
    case "lift":
      return `lifted at t${event.tick}`;
    case "set_down":
      return `${event.object} ${event.isDropped ? "drops" : "is set down"}`;
    case "message":
      return event.said === undefined || event.said === event.text ? undefined : `heard as: ${event.text}`;
    default:
      return undefined;
  }
}

function lineOf(indexed: TraceIndex, act: IndexedDecision): TranscriptLine & { isNotable: boolean } {
  const { step, tick, agent, result, isContinue } = act;
  const seen = indexed.once(sightingsOf).get(act)?.slice(0, MAX_SIGHTINGS);
  const [load, hands] = [indexed.fact(act, "carrying"), indexed.fact(act, "freeHands")];
  const notes = [seen && `sees ${seen.join(", ")}`, load > 0 && `carries ${load}, free hands ${hands}`].filter(Boolean);
  const wentWrong = result?.status === "refused" || result?.status === "failed";
  const progress = indexed.once(progressOf).get(act);
  const effects = indexed.once(effectsOf).get(act);
  const command = brief(isContinue ? "Continue[]" : act.command, COMMAND_TOKENS);
  const parts = [
    `#${step} t${tick} ${agent}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}: ${command}`,
    result && result.status !== "done" && ` -> ${result.status}`,
    wentWrong && `: ${brief(result.feedback, REMARK_TOKENS)}`,
    effects && ` => ${brief(effects.join(", "), COMMAND_TOKENS)}`,
    progress !== undefined && ` => goal ${Math.round(progress * 100)}%`,
  ];
  const isNotable = Boolean(seen || wentWrong || effects) || progress !== undefined || act.skill === "Done";
  return { step, command, text: parts.filter(Boolean).join(""), isNotable };
}

function headOf({ replay: { scenario, result, failures } }: TraceIndex): string {
  const outcome = `${result.success ? "success" : "failure"}, with ${Math.round(result.progress * 100)}% of the goal met`;
  return [
    `Task: ${brief(scenario.instruction, INSTRUCTION_TOKENS)}`,
    ...ownInstructions(scenario).map((line) => brief(line, INSTRUCTION_TOKENS / 2)),
    `Rooms: ${brief(scenario.house.rooms.map(({ name }) => name).join(", "), INSTRUCTION_TOKENS / 2)}`,
    `Outcome: ${outcome} at tick ${result.ticks} of ${scenario.limits.ticks}.`,
    ...failures.slice(0, MAX_FAILURES).map(({ sentence }) => brief(sentence, FAILURE_TOKENS)),
  ].join("\n");
}

/** Builds a transcript within `tokens`. The heading is always kept. Repeated steps are cut first, and then the latest ordinary ones. */
export function transcriptOf(indexed: TraceIndex, tokens: number): Transcript {
  const head = headOf(indexed);
  const times = new Map<string, number>();
  const ranked = indexed.acts.flatMap((act) => {
    const line = lineOf(indexed, act);
    if (act.isContinue && !line.isNotable) return [];
    const key = `${act.seat} ${act.result?.status} ${line.command}`;
    times.set(key, (times.get(key) ?? 0) + Number(!act.isContinue));
    const rank = times.get(key)! > REPEAT_THRESHOLD ? RANKS.familiar : line.isNotable ? RANKS.notable : RANKS.usual;
    return { line, rank };
  });
  const omission = (count: number): string => `(${count} more steps are left out.)`;
  let room = tokens - estimateTokens(`${head}\n\n\n${omission(ranked.length)}`);
  const lines: TranscriptLine[] = [];
  for (const { line } of ranked.toSorted((a, b) => a.rank - b.rank)) {
    room -= estimateTokens(`${line.text}\n`);
    if (room < 0) break;
    lines.push(line);
  }
  lines.sort((a, b) => a.step - b.step);
  const rest = ranked.length > lines.length ? [omission(ranked.length - lines.length)] : [];
  return { text: [head, "", ...lines.map(({ text }) => text), ...rest].join("\n"), lines };
}
