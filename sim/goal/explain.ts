import type { EpisodeEvent } from "../events.js";
import type { Scenario } from "../scenario/schema.js";
import { type Blame, blameFor, unmetSubjects } from "./blame.js";
import { doneAt, type GoalState, type Loss, lossesOf } from "./history.js";
import { countOf } from "./matching.js";
import type { Dependency } from "./rules.js";
import type { Scene } from "./scene.js";
import { describeProposition, listOf } from "./words.js";

export interface GoalFailure extends Blame {
  readonly proposition: number;
  readonly fault: "never" | "out_of_order" | "undone" | "wrong_thing";
  /** The failure as a sentence for people and models. Programs should use the other fields. */
  readonly sentence: string;
}

const FAULTS = { order: "out_of_order", terminal: "undone", same: "wrong_thing", different: "wrong_thing" } as const;

const CONDITIONS: Record<Dependency["relation"], (steps: string) => string> = {
  while_satisfied: (steps) => `together with ${steps}`,
  after_satisfied: (steps) => `after ${steps}`,
  after_unsatisfied: (steps) => `after doing and then undoing ${steps}`,
  before_satisfied: (steps) => `before ${steps}`,
};

const stepOf = (scenario: Scenario, index: number): string => `"${describeProposition(scenario, index)}"`;

/** Explains a dependency. Otherwise a proposition that is plainly true, but blocked by one, would seem misjudged. */
function conditionsOf(scenario: Scenario, index: number): string {
  const conditions = scenario.goal.dependencies
    .filter(({ propositions }) => propositions.includes(index))
    .map(({ on, relation, mode }) => {
      const steps = on.map((other) => stepOf(scenario, other));
      return CONDITIONS[relation](listOf(steps, mode === "all" ? "and" : "or"));
    });
  return conditions.length > 0 ? ` It counts only ${listOf(conditions, "and")}.` : "";
}

function sentenceOf(scenario: Scenario, state: GoalState, loss: Loss, blame: Blame): string {
  const { proposition } = loss;
  const { firstAt, holding, gatedOff } = state.histories[proposition]!;
  const line = describeProposition(scenario, proposition);
  if (loss.broke === "terminal") {
    const left = holding > 0 ? `Only ${holding} of ${firstAt.length} remained` : "It no longer held";
    return `Undone: ${line}. ${left} at the end.${gatedOff ? conditionsOf(scenario, proposition) : ""}`;
  }
  const other = stepOf(scenario, loss.other);
  if (loss.broke === "order") {
    const verb = countOf(scenario.goal.propositions[proposition]!) > 1 ? "begun" : "done";
    const tick = doneAt(scenario.goal, state, loss.other);
    const when = Number.isFinite(tick) ? `done at tick ${tick}` : "never done";
    return `Out of order: ${line}. It was ${verb} at tick ${blame.tick}, but had to come after ${other}, which was ${when}.`;
  }
  const used = listOf([...new Set(loss.used)], "and");
  const rule = loss.broke === "same" ? "use the same as" : "differ from";
  return `Wrong thing: ${line}. It used ${used}, but had to ${rule} ${other}.`;
}

/** Why the goal would not be met were the episode to end now: each kind of fault once for each proposition. */
export function explainGoal(
  scenario: Scenario,
  state: GoalState,
  { scene, events, tick }: { scene: Scene; events: readonly EpisodeEvent[]; tick: number },
): GoalFailure[] {
  const losses = lossesOf(scenario.goal, state);
  return state.histories.flatMap(({ firstAt, firstBy, undoneBy }, proposition) => {
    const failures: GoalFailure[] = [];
    const copies = countOf(scenario.goal.propositions[proposition]!);
    if (firstAt.length < copies) {
      const line = describeProposition(scenario, proposition);
      const shortfall =
        firstAt.length > 0
          ? `Never finished: ${line}. At best ${firstAt.length} of ${copies}.`
          : `Never done: ${line}.`;
      const sentence = shortfall + conditionsOf(scenario, proposition);
      const subjects = unmetSubjects(scenario.goal, proposition, scene);
      failures.push({ proposition, fault: "never", sentence, tick, subjects });
    }
    for (const loss of losses) {
      const fault = FAULTS[loss.broke];
      if (loss.proposition !== proposition || failures.some((each) => each.fault === fault)) continue;
      const blame = blameFor(fault === "undone" ? undoneBy! : firstBy[loss.copy]!, events);
      failures.push({ proposition, fault, sentence: sentenceOf(scenario, state, loss, blame), ...blame });
    }
    return failures;
  });
}
