// Traces a failure to the things at fault, and to the action that caused it.

import type { EpisodeEvent } from "../events.js";
import type { Goal } from "../scenario/schema.js";
import { testsOf } from "./evaluator.js";
import type { GoalChange } from "./history.js";
import { unmetObjects } from "./matching.js";
import type { Scene } from "./scene.js";

export interface Blame {
  /** When the proposition was met too early, met with the wrong thing or undone. If it was never met, the last tick. */
  tick: number;
  /** The objects or furniture at fault. */
  subjects: string[];
  /** Who caused the failure, and the index of that action in the replay's events. Absent if no action did. */
  agent?: string;
  event?: number;
}

/** An object that is put down counts once it has landed, which takes up to about this long. */
const SETTLING_TICKS = 60;

const thingOf = (event: EpisodeEvent): string =>
  "object" in event ? event.object : "thing" in event ? event.thing : "";

/** Finds the action behind a change: one on a subject or its container on that tick, or a put-down shortly before. */
export function blameFor({ tick, causedAt, subjects }: GoalChange, events: readonly EpisodeEvent[]): Blame {
  const past = events.filter((event) => event.tick <= causedAt);
  const containers = new Map<string, string>();
  for (const event of past) {
    if (event.type === "put_in") containers.set(event.object, event.container);
    else if (event.type === "pick_up") containers.delete(event.object);
  }
  const movedBy = (event: EpisodeEvent): string[] =>
    subjects.filter((name) => name === thingOf(event) || containers.get(name) === thingOf(event));
  for (let index = past.length - 1; index >= 0 && past[index]!.tick >= causedAt - SETTLING_TICKS; index--) {
    const event = past[index]!;
    if (!("agent" in event) || event.agent === null || (event.tick < causedAt && event.type !== "put_down")) continue;
    if (movedBy(event).length > 0) return { tick, subjects: movedBy(event), agent: event.agent, event: index };
  }
  return { tick, subjects: [...subjects] };
}

/**
 * The things that keep a proposition from holding in a scene. Take "the mug next to the bowl, while both are on the
 * table": if only the bowl is off the table, the bowl is at fault and the mug is not.
 */
export function unmetSubjects(goal: Goal, index: number, scene: Scene): string[] {
  const tests = testsOf(goal);
  const test = tests[index]!;
  const misplaced = goal.dependencies
    .filter(({ propositions, relation }) => relation === "while_satisfied" && propositions.includes(index))
    .map(({ on, mode }) => ({ mode, unmet: on.map((other) => unmetObjects(tests[other]!, scene)) }))
    .flatMap(({ mode, unmet }) => (mode === "all" || unmet.every(({ length }) => length > 0) ? unmet.flat() : []))
    .filter((name) => test.objects.includes(name) || test.targets.includes(name));
  return misplaced.length > 0 ? [...new Set(misplaced)] : unmetObjects(test, scene);
}
