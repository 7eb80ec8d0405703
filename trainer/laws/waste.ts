// Commands that came to nothing. This needs no better episode to compare with, so it shows a flaw that never varies.
import { parseCommand } from "../../sim/skills/command.js";
import type { Trace } from "../analyst/trace.js";

/** What a command is taken to cost at least, since a refusal takes one tick and a whole decision. */
const LEAST_TICKS = 30;
/** A law is worth having only if the ticks that it would save are this many times those that it would forbid. */
const CAUTION = 3;
const DEEDS = ["pick_up", "put_in", "put_down", "state", "delivered"];
const WALKS = ["Navigate", "WalkTo"];
const TELLING = ["news", "saysClaim", "saysRequest"];

/** The ticks at which the seat changed something, or saw something for the first time. */
function fruitfulTicks({ replay }: Trace, seat: number): number[] {
  const { name } = replay.scenario.agents[seat]!;
  const { objects, furniture, rooms } = replay.beliefs[seat]!;
  const firsts = new Map([...objects, ...furniture].toReversed().map((seen) => [seen.name, seen.tick]));
  const deeds = replay.events.filter((event) => DEEDS.includes(event.type) && "agent" in event && event.agent === name);
  return [...firsts.values(), ...[...deeds, ...rooms].map(({ tick }) => tick)];
}

/**
 * For each step, the ticks of the command that it began: as they are if it came to nothing, and with a minus and more
 * weight if it bore fruit. It is 0 for a command that was broken off, and for a walk that led to one that bore fruit.
 */
export function wasteOf(trace: Trace): number[] {
  const { replay, names, steps } = trace;
  const results = new Map(
    replay.events.flatMap((event) => (event.type === "result" ? [[`${event.since} ${event.agent}`, event]] : [])),
  );
  const fruits = replay.scenario.agents.map((_, seat) => fruitfulTicks(trace, seat));
  const telling = TELLING.map((name) => names.indexOf(name));
  const waste = steps.map(() => 0);
  const latest = fruits.map(() => 0);
  for (let step = steps.length - 1; step >= 0; step--) {
    const { tick, seat, chosen, features } = steps[step]!;
    const { agent, command } = replay.decisions[step]!;
    const result = results.get(`${tick} ${agent}`);
    const skill = parseCommand(command)?.skill ?? "";
    if (!result || skill === "Done") continue;
    const ticks = Math.max(LEAST_TICKS, result.tick - tick);
    const isFruitful =
      skill === "Talk"
        ? telling.some((column) => features[chosen * names.length + column]! > 0)
        : fruits[seat]!.some((at) => at > tick && at <= result.tick);
    const isExcused = result.status === "interrupted" || (WALKS.includes(skill) && latest[seat]! < 0);
    waste[step] = isFruitful ? -CAUTION * ticks : isExcused ? 0 : ticks;
    if (skill !== "Talk") latest[seat] = waste[step]!;
  }
  return waste;
}
