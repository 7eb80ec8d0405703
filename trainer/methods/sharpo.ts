// SHARPO has the policy score each step again with a successful rollout in view, and scales the advantage by the gap.
import { REFERENCE_FEATURES } from "../../agents/facts/extras.js";
import type { Experience, PickedStep } from "../collect/trajectory.js";
import type { Learner, Weighted } from "../learner/learner.js";
import { groupsOf } from "../stages/advantages.js";

/** A choice that is this far from the reference's in time is half as near. */
const NEAR_TICKS = 150;

/** From 1 − mix to 1 + mix: more for a good step that the teacher likes, and for a bad one that it does not. */
export function multiplier(advantage: number, gap: number, mix: number): number {
  return 1 - mix + (2 * mix) / (1 + Math.exp(-Math.sign(advantage) * gap));
}

/** The network's form. The same steps as the teacher sees them: each option says whether the reference took it, and how near in time. */
export function withReference(
  own: Experience<PickedStep>,
  reference: Experience<PickedStep>,
  names: readonly string[],
): Experience<PickedStep> {
  const [took, near] = [names.indexOf(REFERENCE_FEATURES[0]), names.indexOf(REFERENCE_FEATURES[1])];
  const steps = own.steps.map((step) => {
    const features = step.features.slice();
    for (const [option, command] of step.options!.entries()) {
      const gaps = reference.steps.flatMap(({ options, chosen, tick }) =>
        options![chosen] === command ? Math.abs(tick - step.tick) : [],
      );
      if (gaps.length === 0) continue;
      features[option * names.length + took] = 1;
      features[option * names.length + near] = 1 / (1 + Math.min(...gaps) / NEAR_TICKS);
    }
    return { ...step, features };
  });
  return { ...own, steps };
}

/** The quickest success but the trajectory itself, unless that is the only one. */
function referenceFor(own: Experience, group: readonly Experience[]): Experience | undefined {
  const successes = group.filter(({ result }) => result.success).sort((a, b) => a.result.ticks - b.result.ticks);
  return successes.find((other) => other !== own) ?? successes[0];
}

/**
 * `examples` teach a network to follow a reference: each is a success with itself in view. With another in view it
 * would learn nothing, since the rollouts of a group are drawn independently.
 */
export async function sharpen<Own extends Weighted>(
  batch: readonly Own[],
  mix: number,
  learner: Learner,
): Promise<{ weighted: Own[]; examples: Experience[] }> {
  const { forms } = learner;
  const taught = groupsOf(batch).flatMap((group) =>
    group.flatMap((own) => {
      const reference = referenceFor(own, group);
      return reference ? { own, hinted: forms.withReference(own, reference) } : [];
    }),
  );
  const scores = await learner.score(taught.map(({ hinted }) => hinted));
  const teachers = new Map(taught.map(({ own }, index) => [own, scores[index]!]));
  const weighted = batch.map((own) => {
    const teacher = teachers.get(own);
    if (!teacher) return own;
    const scaled = (advantage: number, step: number): number =>
      advantage * multiplier(advantage, teacher[step]! - own.steps[step]!.logProbability, mix);
    return { ...own, advantages: own.advantages.map(scaled) };
  });
  const successes = forms.learnsToReadReferences ? batch.filter(({ result }) => result.success) : [];
  return { weighted, examples: successes.map((own) => forms.withReference(own, own)) };
}
