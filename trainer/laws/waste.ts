// Commands that came to nothing. This needs no better episode to compare with, so it shows a flaw that never varies.
import { parseCommand } from "../../sim/skills/command.js";
import type { Trace } from "../analyst/trace.js";

/** What a command is taken to cost at least, since a refusal takes one tick and a whole decision. */
const LEAST_TICKS = 30;
/** A law is worth having only if the ticks that it would save are this many times those that it would forbid. */
const CAUTION = 2;
const DEEDS = ["pick_up", "put_in", "put_down", "state", "delivered"];
const WALKS = ["Navigate", "WalkTo"];
const DUTIES = ["stillNeeded", "carrying"];
const TELLING = ["news", "saysClaim", "saysRequest"];

/** The ticks at which the seat changed something or found one of the goal's objects, and at which it saw anything new. */
function fruitsOf({ replay }: Trace, seat: number): { gains: number[]; sights: number[] } {
  const { agents, goal } = replay.scenario;
  const { objects, furniture, rooms } = replay.beliefs[seat]!;
  const firsts = new Map([...objects, ...furniture].toReversed().map(({ name, tick }) => [name, tick]));
  const finds = goal.propositions.flatMap((part) => part.objects.flatMap((name) => firsts.get(name) ?? []));
  const deeds = replay.events.flatMap((event) =>
    DEEDS.includes(event.type) && "agent" in event && event.agent === agents[seat]!.name ? event.tick : [],
  );
  return { gains: [...finds, ...deeds], sights: [...firsts.values(), ...rooms.map(({ tick }) => tick)] };
}

/**
 * For each step, the ticks of the command that it began: as they are if it came to nothing, and with a minus and more
 * weight if it bore fruit. It is 0 for a command that was broken off, for a walk that led to one that bore fruit, and
 * for an agent that had nothing left to do.
 */
export function wasteOf(trace: Trace): number[] {
  const { replay, names, steps } = trace;
  const results = new Map(
    replay.events.flatMap((event) => (event.type === "result" ? [[`${event.since} ${event.agent}`, event]] : [])),
  );
  const fruits = replay.scenario.agents.map((_, seat) => fruitsOf(trace, seat));
  const waste = steps.map(() => 0);
  const latest = fruits.map(() => 0);
  for (let step = steps.length - 1; step >= 0; step--) {
    const { tick, seat, chosen, features } = steps[step]!;
    const { agent, command } = replay.decisions[step]!;
    const result = results.get(`${tick} ${agent}`);
    const skill = parseCommand(command)?.skill ?? "";
    if (!result || skill === "Done") continue;
    const ticks = Math.max(LEAST_TICKS, result.tick - tick);
    const holds = (fact: string): boolean => features[chosen * names.length + names.indexOf(fact)]! > 0;
    const isDuring = (at: number): boolean => at > tick && at <= result.tick;
    const { gains, sights } = fruits[seat]!;
    // What is glimpsed on the way to a room that is known already is no merit of going there.
    const isFruitful =
      skill === "Talk" ? TELLING.some(holds) : gains.some(isDuring) || (!holds("searched") && sights.some(isDuring));
    const isSpare = !DUTIES.some(holds);
    const isExcused = isSpare || result.status === "interrupted" || (WALKS.includes(skill) && latest[seat]! < 0);
    waste[step] = isFruitful ? -CAUTION * ticks : isExcused ? 0 : ticks;
    if (skill !== "Talk") latest[seat] = waste[step]!;
  }
  return waste;
}
