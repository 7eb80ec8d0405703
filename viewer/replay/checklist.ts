// The state of the goal at a tick.
import { PREDICATES } from "../../sim/goal/predicates.js";
import type { States } from "../../sim/goal/scene.js";
import { latestAt } from "../common/lookup.js";
import type { GoalLine } from "./goal-lines.js";
import type { ReplayTimeline } from "./timeline.js";

export function checklistAt(timeline: ReplayTimeline, tick: number): (GoalLine & { met: number })[] {
  const satisfied = latestAt(timeline.all("progress"), tick)?.satisfied;
  return timeline.goal.map((line, index) => ({ ...line, met: satisfied?.[index] ?? 0 }));
}

/** The names of the objects, furniture and rooms in the lines that are not met. */
export function unmetNamesAt(timeline: ReplayTimeline, tick: number): Set<string> {
  const unmet = checklistAt(timeline, tick).filter(({ met, number }) => met < number);
  return new Set(unmet.flatMap(({ subjects, targets }) => [...subjects, ...targets]));
}

/** Filters a thing's states to those that the goal asks about. */
export function goalStatesOf({ scenario }: ReplayTimeline, thing: string, states: States): States {
  const asked = scenario.goal.propositions
    .filter(({ objects }) => objects.includes(thing))
    .map(({ predicate }) => PREDICATES.get(predicate)?.state);
  return Object.fromEntries(Object.entries(states).filter(([state]) => asked.includes(state)));
}

export function goalCountAt(timeline: ReplayTimeline, tick: number): { met: number; total: number } {
  const sum = (counts: readonly number[]): number => counts.reduce((a, b) => a + b, 0);
  return {
    met: sum(latestAt(timeline.all("progress"), tick)?.satisfied ?? []),
    total: sum(timeline.goal.map(({ number }) => number)),
  };
}
