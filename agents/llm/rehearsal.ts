// Plays a model's seat without a model, to measure the prompts that one would be sent.
import type { Harness } from "../harness/schema.js";
import { scripted } from "../policies/scripted.js";
import type { Choice, Decision } from "../policy.js";
import type { Member } from "../team.js";
import type { Model } from "./model.js";
import { chooseByModel } from "./policy.js";

/** The reply to a request for a plan or for the draft of a message. */
const MESSAGE = "I will search the rooms nearest to me. Please take the others, and tell me what you find.";

interface RehearsalState {
  readonly planner?: unknown;
  readonly model?: unknown;
}

/** Goes through the model's policy, with the command that `scripted` would give as each reply. */
async function rehearse(decision: Decision): Promise<Choice> {
  const states = (decision.state ?? {}) as RehearsalState;
  let planning: Promise<readonly Choice[]> | undefined;
  const model: Model = async ({ wantsMessage }) => {
    if (wantsMessage) return { text: MESSAGE };
    planning ??= scripted.decide([{ ...decision, state: states.planner }]);
    return { text: `Action: ${(await planning)[0]!.command}` };
  };
  // A shortened menu may lack the planner's command. Asking again would not change it, so it is played regardless.
  const harness = { ...decision.harness, limits: { ...decision.harness.limits, retries: 0 } };
  const choice = await chooseByModel(model, { ...decision, harness, state: states.model });
  const [planned] = (await planning) ?? [];
  const state: RehearsalState = { planner: planned?.state ?? states.planner, model: choice.state ?? states.model };
  return { ...choice, command: planned?.command ?? choice.command, state };
}

export function rehearsalMember(name: string, harness: Harness): Member {
  const decide = (decisions: readonly Decision[]): Promise<Choice[]> => Promise.all(decisions.map(rehearse));
  return { name, harness, policy: { needsGuidance: true, isBuiltIn: true, decide } };
}
