// Finds commands that achieved nothing. Unlike regret, this needs no better episode for comparison, so it finds mistakes that a team always
// makes.

import { FACTS, OF_THE_SITUATION } from "../../agents/facts/facts.js";
import { parseCommand } from "../../sim/skills/command.js";
import { kindOf } from "../../sim/skills/registry.js";
import type { Trace, TraceStep } from "../analyst/trace.js";
import { contributionsOf } from "./contributions.js";

/** The minimum cost of a command. A refusal takes only one tick, but still uses up a decision. */
const MIN_TICKS = 30;
/** Useful commands weigh this many times more than wasted ones, so a law must save that much more time than it forbids. */
const USEFUL_WEIGHT = 2;
/** A command prepares for the next one if at least this share of its walk brought the agent nearer to it. */
const MIN_APPROACH = 0.5;
const WORK_FACTS = ["stillNeeded", "carrying", "secretsUntold", "partnerWaits"];
const USEFUL_TALK_FACTS = ["news", "saysClaim", "saysRequest", "saysSecret", "asksSecret"];

const OPTION_FLAGS = Object.entries(FACTS).flatMap(([name, { type }]) =>
  type === "boolean" && !(name in OF_THE_SITUATION) ? name : [],
);

function factAt({ names }: Trace, { features, chosen }: TraceStep, fact: string, option = chosen): number {
  return features[option * names.length + names.indexOf(fact)]!;
}

/** Whether the command at `step` made the one at `next` possible, was on the way to it, or waited until a fact of it changed. */
function prepares(trace: Trace, step: TraceStep, next: TraceStep, isWait: boolean): boolean {
  const option = step.options.indexOf(next.options[next.chosen]!);
  if (option < 0 || option === step.chosen) return true;
  if (isWait)
    return OPTION_FLAGS.some((flag) => factAt(trace, step, flag, option) > 0 !== factAt(trace, next, flag) > 0);
  const approach = factAt(trace, step, "distance", option) - factAt(trace, next, "distance");
  return approach > 0 && approach >= MIN_APPROACH * factAt(trace, step, "distance");
}

/**
 * For each step, the ticks that its command wasted. A useful command gets a negative, weighted value. The value is 0 for an
 * interrupted command, for one that prepared for a useful command, and for an agent with nothing left to do.
 */
export function wasteOf(trace: Trace): number[] {
  const { replay, steps } = trace;
  const results = new Map(
    replay.events.flatMap((event) => (event.type === "result" ? [[`${event.since} ${event.agent}`, event]] : [])),
  );
  const contributions = contributionsOf(replay);
  const waste = steps.map(() => 0);
  /** For each seat, its next step that was not wasted. */
  const nextNeeded: (TraceStep | undefined)[] = [];
  for (let index = steps.length - 1; index >= 0; index--) {
    const step = steps[index]!;
    const { tick, seat } = step;
    const { agent, command } = replay.decisions[index]!;
    const kind = kindOf(parseCommand(command)?.skill ?? "");
    const holds = (fact: string): boolean => factAt(trace, step, fact) > 0;
    const hasWork = WORK_FACTS.some(holds);
    if (kind === "stop") {
      if (hasWork && !replay.result.success) waste[index] = replay.scenario.limits.ticks - tick;
      continue;
    }
    const result = results.get(`${tick} ${agent}`);
    if (!result) continue;
    const ticks = Math.max(MIN_TICKS, result.tick - tick);
    if (kind === "talk") {
      waste[index] = USEFUL_TALK_FACTS.some(holds) ? -USEFUL_WEIGHT * ticks : hasWork ? ticks : 0;
      continue;
    }
    const isDuring = (at: number): boolean => at > tick && at <= result.tick;
    const { deeds, sights } = contributions[seat]!;
    const worths = deeds.filter((deed) => isDuring(deed.tick)).map(({ worth }) => worth);
    const isHolding = kind === "wait" && (holds("pressing") || holds("bearing"));
    // New sights are what a search is for. On the way to it, or on any other errand, they are luck.
    const isOnArrival = (at: number): boolean => isDuring(at) && 2 * at > tick + result.tick;
    const hasLooked = (kind === "search" || kind === "open") && !holds("searched") && sights.some(isOnArrival);
    const next = nextNeeded[seat];
    const isWait = kind === "wait";
    // Once a seat's own part of a success is done, waiting for its partners costs nothing.
    let isExcused = isWait && replay.result.success;
    if (next && kind === "search") isExcused = !holds("searched") && !step.options.includes(next.options[next.chosen]!);
    else if (next) isExcused = prepares(trace, step, next, isWait);
    if (worths.includes("harm")) waste[index] = ticks;
    else if (worths.includes("gain") || isHolding || hasLooked) waste[index] = -USEFUL_WEIGHT * ticks;
    else if (worths.includes("nothing")) waste[index] = ticks;
    else if (worths.includes("tidying")) continue;
    else if (hasWork && result.status !== "interrupted" && !isExcused) waste[index] = ticks;
    if (waste[index]! <= 0) nextNeeded[seat] = step;
  }
  return waste;
}
