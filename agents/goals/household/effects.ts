// What a command would do to a household goal, as far as the agent knows.
import { FLOOR_PREFIX } from "../../../sim/skills/destination.js";
import { goalEffectOf, kindOf } from "../../../sim/skills/registry.js";
import type { Placement } from "../../talk/statements.js";
import { placementIn } from "./actions.js";
import type { Belief } from "./beliefs.js";
import { fits, type GoalProgress, targetAt } from "./progress.js";
import { type Step, selects, targetsOf } from "./steps.js";

export interface Effects {
  readonly fitsGoal: boolean;
  readonly breaksOrder: boolean;
  readonly undoesGoal: boolean;
  readonly isEarly: boolean;
}

const NO_EFFECTS: Effects = { fitsGoal: false, breaksOrder: false, undoesGoal: false, isEarly: false };

/** Whether a `link` step asks for these two things to be next to each other. */
export function links(step: Step, a: Belief, b: Belief): boolean {
  const { groups } = step;
  if (step.kind !== "link" || a === b) return false;
  if (groups) return [a, b].every((thing) => groups.some((group) => selects(group, thing)));
  return (selects(step, a) && selects(targetsOf(step), b)) || (selects(step, b) && selects(targetsOf(step), a));
}

function judged(progress: GoalProgress, thing: Belief, served: readonly Step[], undoesGoal: boolean): Effects {
  const effects = { fitsGoal: false, breaksOrder: false, undoesGoal, isEarly: false };
  for (const step of served) {
    effects.breaksOrder ||= progress.isPremature(step);
    if (!progress.isPending(step)) continue;
    effects.fitsGoal ||=
      progress.allows(step, "objects", thing.name) && !progress.satisfiers[step.index]!.includes(thing);
    effects.isEarly ||= !progress.isOpen(step);
  }
  return effects;
}

/** Where Carry leaves a load: on the floor of a room, or on the floor beside furniture. */
function loadPlacement({ beliefs }: GoalProgress, place: string): Placement {
  const piece = beliefs.piece(place);
  return { relation: "on", site: FLOOR_PREFIX + (piece?.room ?? place), reference: piece?.name };
}

/** The effects of a command on the goal. `held` names the object in hand, which Pour would empty. */
export function effectsOf(progress: GoalProgress, skill: string, args: readonly string[], held: string): Effects {
  const { steps, beliefs } = progress;
  const effect = goalEffectOf(skill);
  const thing = beliefs.things.get((effect?.onHeld ? held : args[0]) ?? "");
  if (!thing) return NO_EFFECTS;
  if (effect) {
    const about = steps.filter((step) => step.skill && selects(step, thing));
    const isReversed = (step: Step): boolean =>
      step.skill !== skill &&
      goalEffectOf(step.skill)!.state === effect.state &&
      progress.matters(step) &&
      progress.satisfiers[step.index]!.includes(thing);
    const served = about.filter((step) => step.skill === skill);
    return judged(progress, thing, served, about.some(isReversed));
  }
  const kind = kindOf(skill);
  if (kind === "pick") return judged(progress, thing, [], progress.dependentOn(thing).length > 0);
  if (kind !== "place" && kind !== "carry") return NO_EFFECTS;
  const placement = kind === "carry" ? loadPlacement(progress, args[1] ?? "") : placementIn(args);
  const site = beliefs.siteNamed(placement);
  if (!site) return NO_EFFECTS;
  const anchor = beliefs.things.get(placement.reference ?? "");
  const served: Step[] = [];
  for (const step of steps) {
    const isServed =
      (anchor && links(step, thing, anchor)) ||
      (fits(step, site) && selects(step, thing) && progress.allows(step, "targets", targetAt(step, site)));
    if (isServed) served.push(step);
  }
  let undoesGoal = false;
  for (const step of progress.dependentOn(thing)) undoesGoal ||= !served.includes(step);
  return judged(progress, thing, served, undoesGoal);
}
