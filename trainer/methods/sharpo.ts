// SHARPO has the policy score each step again with a successful rollout (the "reference") as a hint, and scales the advantage by the gain
// in log-probability.

import { z } from "zod";
import { REFERENCE_FEATURES } from "../../agents/features/extras.js";
import type { ChatMessage } from "../../agents/llm/model.js";
import { CONTINUE } from "../../sim/skills/registry.js";
import { groupsOf } from "../core/advantages.js";
import type { TrainingPlan } from "../core/plan.js";
import { share } from "../core/recipe.js";
import type { Experience, ModelStep, NetworkStep } from "../core/trajectory.js";
import type { Method } from "./method.js";

/** The nearness input is 1/2 when the reference took the same option this many ticks earlier or later. */
const NEAR_TICKS = 150;
/** How many of the reference's commands a language model is shown. Those nearest in time are chosen. */
const MAX_COMMANDS = 24;
const MAX_COMMAND_LENGTH = 100;

/** The factor for an advantage, from 1 − mix to 1 + mix. It is above 1 when the hint makes a good step likelier, or a bad step less likely. */
export function multiplier(advantage: number, gap: number, mix: number): number {
  return 1 - mix + (2 * mix) / (1 + Math.exp(-Math.sign(advantage) * gap));
}

/** For a network: the same steps with two inputs filled in for each option, which say whether the reference took it and how near in time. */
export function withReference(
  own: Experience<NetworkStep>,
  reference: Experience<NetworkStep>,
  names: readonly string[],
): Experience<NetworkStep> {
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

function referenceAt(tick: number, { steps }: Experience<ModelStep>): string {
  const nearest = steps
    .filter(({ command, example, isRefused }) => example && !isRefused && command !== CONTINUE)
    .sort((a, b) => Math.abs(a.tick - tick) - Math.abs(b.tick - tick))
    .slice(0, MAX_COMMANDS)
    .sort((a, b) => a.tick - b.tick);
  const lines = nearest.map(({ command }) => command.replace(/\s+/g, " ").slice(0, MAX_COMMAND_LENGTH));
  return ["In a run of this task that succeeded, you gave these commands, in this order:", ...lines].join("\n");
}

/** For a language model: the same steps, with the reference's commands at the top of each prompt. */
function withReferenceText(own: Experience<ModelStep>, reference: Experience<ModelStep>): Experience<ModelStep> {
  const steps = own.steps.map((step) => {
    const hint = referenceAt(step.tick, reference);
    const hinted = (messages: readonly ChatMessage[]): ChatMessage[] => {
      const first = messages.findIndex(({ role }) => role === "user");
      return messages.with(first, { role: "user", content: `${hint}\n\n${messages[first]!.content}` });
    };
    const samples = step.samples.map((each) => ({
      ...each,
      ask: { ...each.ask, messages: hinted(each.ask.messages) },
    }));
    return { ...step, samples };
  });
  return { ...own, steps };
}

/** The group's quickest success other than `own`, or `own` if it is the only success. */
function referenceFor(own: Experience, group: readonly Experience[]): Experience | undefined {
  const successes = group.filter(({ result }) => result.success).sort((a, b) => a.result.ticks - b.result.ticks);
  return successes.find((other) => other !== own) ?? successes[0];
}

function hinted(own: Experience, reference: Experience, { start }: TrainingPlan): Experience {
  return "features" in start
    ? withReference(own as Experience<NetworkStep>, reference as Experience<NetworkStep>, start.features)
    : withReferenceText(own as Experience<ModelStep>, reference as Experience<ModelStep>);
}

export const sharpo: Method<{ mix: number }> = {
  name: "sharpo",
  extends: "grpo",
  recipe: { reward: "outcome" },
  key: "sharpo",
  settings: z.strictObject({ mix: share.default(0.2) }),
  needs: ["groups", "options"],
  features: REFERENCE_FEATURES,
  async advantage(batch, { plan, learner, settings }) {
    const taught = groupsOf(batch).flatMap((group) =>
      group.flatMap((own) => {
        const reference = referenceFor(own, group);
        return reference ? { own, withHint: hinted(own, reference, plan) } : [];
      }),
    );
    const scores = await learner.score(taught.map(({ withHint }) => withHint));
    const teachers = new Map(taught.map(({ own }, index) => [own, scores[index]!]));
    return batch.map((own) => {
      const teacher = teachers.get(own);
      if (!teacher) return own.advantages;
      return own.advantages.map(
        (advantage, step) =>
          advantage * multiplier(advantage, teacher[step]! - own.steps[step]!.logProbability, settings.mix),
      );
    });
  },
  // A network must be taught to use a reference, so it imitates each success with that same success as the reference.
  // Another rollout would teach it nothing, because the rollouts of a group are drawn independently.
  examples(offPolicy, onPolicy, { plan }) {
    const successes = plan.recipe.lm ? [] : onPolicy.filter(({ result }) => result.success);
    return [...offPolicy, ...successes.map((own) => hinted(own, own, plan))];
  },
};
