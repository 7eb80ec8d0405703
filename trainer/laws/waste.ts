// Finds commands that achieved nothing. Unlike regret, this needs no better episode for comparison, so it finds mistakes that a team always
// makes.

import { parseCommand } from "../../sim/skills/command.js";
import { kindOf } from "../../sim/skills/registry.js";
import type { Trace } from "../analyst/trace.js";
import { actorsOf } from "../analyst/trace-index.js";

/** The minimum cost of a command. A refusal takes only one tick, but still uses up a decision. */
const MIN_TICKS = 30;
/** Useful commands weigh this many times more than wasted ones, so a law must save that much more time than it forbids. */
const USEFUL_WEIGHT = 2;
const USEFUL_EVENTS = ["pick_up", "put_in", "put_down", "state", "delivered", "give", "door", "lift"];
const WORK_FACTS = ["stillNeeded", "carrying", "secretsUntold", "partnerWaits"];
const USEFUL_TALK_FACTS = ["news", "saysClaim", "saysRequest", "saysSecret", "asksSecret"];

/** The ticks at which the seat changed something or found one of the goal's objects, and at which it saw anything new. */
function achievementsOf({ replay }: Trace, seat: number): { gains: number[]; sights: number[] } {
  const { agents, goal } = replay.scenario;
  const { objects, furniture, rooms } = replay.beliefs[seat]!;
  const firsts = new Map([...objects, ...furniture].toReversed().map(({ name, tick }) => [name, tick]));
  const finds = goal.propositions.flatMap((part) => part.objects.flatMap((name) => firsts.get(name) ?? []));
  const arrivals = new Set(
    replay.events.flatMap((event) => (event.type === "set_down" && !event.isDropped ? event.tick : [])),
  );
  const changes = replay.events.flatMap((event) => {
    // Taking hold of a load counts, and so does letting go of one that has been set down.
    const isUseful =
      event.type === "grip" ? event.isHolding || arrivals.has(event.tick) : USEFUL_EVENTS.includes(event.type);
    return isUseful && actorsOf(event).includes(agents[seat]!.name) ? event.tick : [];
  });
  return { gains: [...finds, ...changes], sights: [...firsts.values(), ...rooms.map(({ tick }) => tick)] };
}

/**
 * For each step, the ticks that its command wasted. A useful command gets a negative, weighted value. The value is 0 for an
 * interrupted command, for a walk that led to a useful command, and for an agent with nothing left to do.
 */
export function wasteOf(trace: Trace): number[] {
  const { replay, names, steps } = trace;
  const results = new Map(
    replay.events.flatMap((event) => (event.type === "result" ? [[`${event.since} ${event.agent}`, event]] : [])),
  );
  const achievements = replay.scenario.agents.map((_, seat) => achievementsOf(trace, seat));
  const waste = steps.map(() => 0);
  const latest = achievements.map(() => 0);
  for (let step = steps.length - 1; step >= 0; step--) {
    const { tick, seat, chosen, features } = steps[step]!;
    const { agent, command } = replay.decisions[step]!;
    const result = results.get(`${tick} ${agent}`);
    const skill = parseCommand(command)?.skill ?? "";
    if (!result || skill === "Done") continue;
    const ticks = Math.max(MIN_TICKS, result.tick - tick);
    const holds = (fact: string): boolean => features[chosen * names.length + names.indexOf(fact)]! > 0;
    const isDuring = (at: number): boolean => at > tick && at <= result.tick;
    const { gains, sights } = achievements[seat]!;
    const isHolding = skill === "Wait" && (holds("pressing") || holds("bearing"));
    // New sights do not make a command useful if its destination had already been searched.
    const isUseful =
      skill === "Talk"
        ? USEFUL_TALK_FACTS.some(holds)
        : isHolding || gains.some(isDuring) || (!holds("searched") && sights.some(isDuring));
    const isSpare = !WORK_FACTS.some(holds);
    const isExcused = isSpare || result.status === "interrupted" || (kindOf(skill) === "move" && latest[seat]! < 0);
    waste[step] = isUseful ? -USEFUL_WEIGHT * ticks : isExcused ? 0 : ticks;
    if (skill !== "Talk") latest[seat] = waste[step]!;
  }
  return waste;
}
