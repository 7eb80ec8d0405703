// What a command would do to a household goal, as far as the agent knows.
import { CHANGES, isChange, type Step, selects, targetsOf } from "./agenda.js";
import type { Belief } from "./beliefs.js";
import { placementIn } from "./deeds.js";
import { fits, type Standing, targetAt } from "./standing.js";

export interface Effects {
  readonly fitsGoal: boolean;
  readonly breaksOrder: boolean;
  readonly undoesGoal: boolean;
  readonly isEarly: boolean;
}

export const NO_EFFECTS: Effects = { fitsGoal: false, breaksOrder: false, undoesGoal: false, isEarly: false };

/** Whether a `link` step asks for these two to be together. */
export function links(step: Step, a: Belief, b: Belief): boolean {
  const { groups } = step;
  if (step.kind !== "link" || a === b) return false;
  if (groups) return [a, b].every((thing) => groups.some((group) => selects(group, thing)));
  return (selects(step, a) && selects(targetsOf(step), b)) || (selects(step, b) && selects(targetsOf(step), a));
}

function judged(standing: Standing, thing: Belief, served: readonly Step[], undoesGoal: boolean): Effects {
  const isHelped = (step: Step): boolean =>
    standing.isPending(step) &&
    standing.allows(step, "objects", thing.name) &&
    !standing.holders[step.index]!.includes(thing);
  return {
    fitsGoal: served.some(isHelped),
    breaksOrder: served.some((step) => standing.isPremature(step)),
    undoesGoal,
    isEarly: served.some((step) => standing.isPending(step) && !standing.isOpen(step)),
  };
}

/** `held` is what the agent has in hand, which is what Pour empties. */
export function effectsOf(standing: Standing, skill: string, args: readonly string[], held: string): Effects {
  const { steps, beliefs } = standing;
  const thing = beliefs.things.get((skill === "Pour" ? held : args[0]) ?? "");
  if (!thing) return NO_EFFECTS;
  if (isChange(skill)) {
    const about = steps.filter((step) => step.skill && selects(step, thing));
    const isReversed = (step: Step): boolean =>
      step.skill !== skill &&
      CHANGES[step.skill!].state === CHANGES[skill].state &&
      standing.matters(step) &&
      standing.holders[step.index]!.includes(thing);
    const served = about.filter((step) => step.skill === skill);
    return judged(standing, thing, served, about.some(isReversed));
  }
  if (skill === "Pick" || skill === "Grasp") return { ...NO_EFFECTS, undoesGoal: standing.restingOn(thing).length > 0 };
  const placement = placementIn(args);
  const site = (skill === "Place" || skill === "Rearrange") && beliefs.siteNamed(placement);
  if (!site) return NO_EFFECTS;
  const anchor = beliefs.things.get(placement.reference ?? "");
  const served = steps.filter(
    (step) =>
      (anchor && links(step, thing, anchor)) ||
      (selects(step, thing) && fits(step, site) && standing.allows(step, "targets", targetAt(step, site))),
  );
  const undoesGoal = standing.restingOn(thing).some((step) => !served.includes(step));
  return judged(standing, thing, served, undoesGoal);
}
