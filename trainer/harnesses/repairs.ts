// Rule-based repairs: hooks that steer away from the options chosen at blamed steps, or towards those that were passed over.
import { isDeepStrictEqual } from "node:util";
import type { FactName, Facts } from "../../agents/facts/facts.js";
import { type Condition, holds } from "../../agents/harness/condition.js";
import { type Harness, type Hook, MAX_BIAS } from "../../agents/harness/schema.js";
import type { ErrorClass } from "../analyst/analyst.js";
import { factsAt } from "../analyst/trace.js";
import { groupBy } from "../statistics.js";
import { CAUSES } from "./causes.js";
import type { Edit } from "./edit.js";
import { type BlamedStep, type FailureReview, MIN_TASKS, stepOf, tasksIn } from "./review.js";

/** Networks and language models follow a `bias`. For other agents, a hook can only `hide`. */
export type Steering = "bias" | "hide";

export interface Repair {
  readonly cause: ErrorClass;
  /** The number of tasks in which the repair would have applied to a blamed step. */
  readonly tasks: number;
  readonly edit: Edit;
}

const AWAY = -3;
const TOWARDS = 2;
const MAX_FACTS = 2;

export const describeCondition = (when: Condition): string =>
  JSON.stringify(when).replaceAll('"', "").replace(/[:,]/g, "$& ");

/** The tests of a fact that most of the blamed steps pass. */
function testsOf(name: FactName, blamed: readonly Facts[]): Condition[] {
  const values = blamed.map((facts) => facts[name]);
  if (typeof values[0] === "boolean") return [{ [name]: true }, { [name]: false }];
  const sorted = (values as number[]).toSorted((a, b) => a - b);
  const tail = Math.floor(sorted.length / 10);
  const [min, max] = [Math.floor(sorted[tail]! * 100) / 100, Math.ceil(sorted.at(-1 - tail)! * 100) / 100];
  return [{ [name]: { min } }, { [name]: { max } }];
}

/** Adds to `start`, one at a time, the facts that best tell the blamed steps from the others, by the F1 score. */
function narrowed(
  start: Condition,
  names: readonly FactName[],
  blamed: readonly Facts[],
  others: readonly Facts[],
): Condition {
  const fitOf = (condition: Condition): number => {
    const [caught, wronged] = [blamed, others].map((steps) => steps.filter((facts) => holds(condition, facts)).length);
    return (2 * caught!) / (caught! + wronged! + blamed.length);
  };
  let [best, bestFit] = [start, fitOf(start)];
  for (let added = 0; added < MAX_FACTS; added++) {
    const from = best;
    for (const test of names.filter((name) => !(name in from)).flatMap((name) => testsOf(name, blamed))) {
      const fit = fitOf({ ...from, ...test });
      if (fit > bestFit) [best, bestFit] = [{ ...from, ...test }, fit];
    }
  }
  return best;
}

/** The edit that adds a hook. If the harness already has that bias, the edit strengthens it. */
function adding(harness: Harness, hook: Hook): Edit {
  const subject = describeCondition(hook.when);
  if (hook.by === undefined) return { why: `Hide ${subject}`, addHooks: [hook] };
  const index = harness.hooks.findIndex(({ action, when }) => action === "bias" && isDeepStrictEqual(when, hook.when));
  const by = Math.max(-MAX_BIAS, Math.min(MAX_BIAS, hook.by + (harness.hooks[index]?.by ?? 0)));
  return { why: `Bias ${subject} by ${by}`, addHooks: [{ ...hook, by }], removeHooks: index < 0 ? [] : [index] };
}

function awayFrom(found: FailureReview, cause: ErrorClass, blamed: readonly BlamedStep[], steering: Steering) {
  const { avoid } = CAUSES[cause];
  if (!avoid) return [];
  const isBlamed = new Set(blamed.map((each) => stepOf(found, each)));
  const others = found.episodes.flatMap(({ trace, steps }) =>
    steps.filter((step) => !isBlamed.has(step)).map((step) => factsAt(trace, step)),
  );
  const chosen = blamed.map((each) => ({
    episode: each.episode,
    facts: factsAt(found.episodes[each.episode]!.trace, stepOf(found, each)),
  }));
  return [...groupBy(chosen, ({ facts }) => facts.skill)].map(([skill, group]) => {
    const alike = others.filter((facts) => facts.skill === skill);
    const when = narrowed(
      { skill },
      avoid.facts,
      group.map(({ facts }) => facts),
      alike,
    );
    const hook: Hook = { when, action: steering, ...(steering === "bias" && { by: AWAY }), text: avoid.text };
    return { hook, tasks: tasksIn(group.filter(({ facts }) => holds(when, facts))) };
  });
}

function towardsOthers(found: FailureReview, cause: ErrorClass, blamed: readonly BlamedStep[]) {
  const offers = blamed.map((each) => {
    const [{ trace }, step] = [found.episodes[each.episode]!, stepOf(found, each)];
    const facts = step.options.map((_, option) => factsAt(trace, step, option));
    return { episode: each.episode, chosen: facts[step.chosen]!, offered: facts.slice(0, step.offered) };
  });
  return CAUSES[cause].instead.map(({ when, text }) => {
    const passed = offers.filter(
      ({ chosen, offered }) => !holds(when, chosen) && offered.some((facts) => holds(when, facts)),
    );
    const hook: Hook = { when, action: "bias", by: TOWARDS, text };
    return { hook, tasks: tasksIn(passed) };
  });
}

/** A repair for each direction that applies in enough tasks. Those that apply in the most tasks come first. */
export function repairsByRules(harness: Harness, found: FailureReview, steering: Steering): Repair[] {
  return found.causes
    .flatMap(([cause, blamed]) =>
      [...awayFrom(found, cause, blamed, steering), ...(steering === "bias" ? towardsOthers(found, cause, blamed) : [])]
        .filter(({ tasks }) => tasks >= MIN_TASKS)
        .map(({ hook, tasks }) => ({ cause, tasks, edit: adding(harness, hook) })),
    )
    .sort((a, b) => b.tasks - a.tasks);
}
