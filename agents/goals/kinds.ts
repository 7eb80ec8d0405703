import type { Briefing } from "../../sim/observation.js";
import { delivery } from "./delivery/kind.js";
import { household } from "./household/kind.js";
import type { GoalKind } from "./kind.js";

/** Every kind of goal. The scripted agent has a planner for each, chosen in policies/scripted.ts. */
const GOAL_KINDS: readonly GoalKind[] = [delivery, household];

const cache = new WeakMap<Briefing, readonly GoalKind[]>();

/** The kinds that a task's goal is made of. */
export function goalKindsOf(briefing: Briefing): readonly GoalKind[] {
  let kinds = cache.get(briefing);
  if (!kinds) {
    kinds = GOAL_KINDS.filter((kind) => kind.appliesTo(briefing));
    cache.set(briefing, kinds);
  }
  return kinds;
}
