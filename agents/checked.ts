// Validates the choices of a user's policy, before they reach a seat or a replay.
import { z } from "zod";
import { describeProblem, InputError } from "../sim/errors.js";
import { decisionNotes } from "../sim/replay/format.js";
import type { Choice, Decision, Policy } from "./policy.js";
import { choiceWithNames } from "./vision/marks.js";

const { probabilities, policyVersion, system, prompt, reply, reasoning, tokens } = decisionNotes.shape;

const choiceSchema = z.strictObject(
  {
    command: z.string(),
    state: z.unknown().optional(),
    probabilities,
    policyVersion,
    system,
    prompt,
    reply,
    reasoning,
    tokens,
  },
  { error: ({ code }) => (code === "invalid_type" ? "Give a command as text, or { command }." : undefined) },
);

function checkChoice(name: string, given: unknown, { options }: Decision): Choice {
  if (typeof given === "string") return { command: given };
  const { data, error } = choiceSchema.safeParse(given);
  if (error) throw new InputError(`${name} gave a bad choice: ${describeProblem(error.issues[0]!)}`);
  const count = data.probabilities?.length ?? options.length;
  if (count === options.length) return data;
  throw new InputError(`${name} gave ${count} probabilities for ${options.length} options. Give one for each.`);
}

const known = new WeakMap<Policy, Policy>();

/** Wraps a policy so that a bad choice throws an InputError that names the policy. */
export function checked(name: string, policy: Policy): Policy {
  if (policy.isBuiltIn) return policy;
  let wrapped = known.get(policy);
  if (!wrapped) {
    wrapped = {
      needsGuidance: policy.needsGuidance,
      maxBatch: policy.maxBatch,
      async decide(decisions) {
        const choices: unknown = await policy.decide(decisions);
        if (!Array.isArray(choices) || choices.length !== decisions.length) {
          throw new InputError(`${name} must answer with a list that has one choice for each decision.`);
        }
        return decisions.map((decision, index) =>
          choiceWithNames(checkChoice(name, choices[index], decision), decision.seat.marked),
        );
      },
    };
    known.set(policy, wrapped);
  }
  return wrapped;
}
