// Plays a seat with the model that is being trained, and keeps every reply as it was drawn.

import { verdictOn } from "../../agents/controller.js";
import { isCheckable } from "../../agents/harness/laws.js";
import { messagesOf } from "../../agents/llm/consult.js";
import type { Model } from "../../agents/llm/model.js";
import { chooseByModel } from "../../agents/llm/policy.js";
import type { Choice, Decision, Policy } from "../../agents/policy.js";
import { NO_COMMAND } from "../../agents/prompt/words.js";
import { ADAPTED, type Backbone, NO_PICTURES } from "../../server/lm/backbone.js";
import { requestBody, type Sampling } from "../../server/models/chat.js";
import { worded } from "../../server/replays/sft.js";
import { InputError } from "../../sim/errors.js";
import { type Actor, isWorthImitating } from "../collect/actor.js";
import { nearestOption } from "../collect/nearest-option.js";
import type { ModelAction, SampledReply } from "../core/trajectory.js";
import { sumOf } from "../statistics.js";

export const logProbabilityOf = (samples: readonly Pick<SampledReply, "logs">[]): number =>
  sumOf(samples.flatMap(({ logs }) => logs));

function spoken(
  decision: Decision,
  command: string,
  reasoning = "",
): Pick<ModelAction, "command" | "reasoning" | "laws"> {
  const { harness, seat } = decision;
  const hasThought = harness.prompt.thought && !(seat.planning && !seat.planning.isOver);
  const laws = harness.laws.some(isCheckable) ? verdictOn(decision, command) : undefined;
  return { command, reasoning: hasThought ? reasoning : undefined, laws };
}

export class ModelActor implements Actor<ModelAction> {
  readonly policy: Policy = {
    isBuiltIn: true,
    maxBatch: 1,
    decide: (decisions) => Promise.all(decisions.map((decision) => this.choose(decision))),
  };
  private readonly said = new WeakMap<Decision, ModelAction>();

  constructor(
    private readonly backbone: Backbone,
    private readonly sampling: Sampling,
    readonly version: string,
  ) {}

  /** The model in training, as a function that also appends each reply to `samples`. */
  model(samples: SampledReply[] = []): Model {
    return async (request) => {
      const ask = requestBody(ADAPTED, this.sampling, request) as SampledReply["ask"];
      const { ids: tokens, logs, ...reply } = await this.backbone.write(ask);
      samples.push({ ask, tokens, logs });
      return reply;
    };
  }

  drawn(decision: Decision): ModelAction | undefined {
    return this.said.get(decision);
  }

  shown(decision: Decision, given: string, reasoning?: string): ModelAction | undefined {
    const { harness, options } = decision;
    if (harness.camera) throw new InputError(NO_PICTURES);
    const command = harness.prompt.menu ? options[nearestOption(decision, given)] : given;
    const wording = command !== undefined && isWorthImitating(decision, given) && worded(decision, command, reasoning);
    if (!wording) return undefined;
    const example = { messages: messagesOf(wording.prompt), text: wording.reply };
    return { ...spoken(decision, command, reasoning), logProbability: 0, samples: [], example };
  }

  private async choose(decision: Decision): Promise<Choice> {
    const samples: SampledReply[] = [];
    const choice = await chooseByModel(this.model(samples), decision);
    const { command, system = "", prompt: user, reply: text, reasoning } = choice;
    if (user === undefined) return choice;
    const example = command === NO_COMMAND ? undefined : { messages: messagesOf({ system, user }), text: text! };
    const logProbability = logProbabilityOf(samples);
    this.said.set(decision, { ...spoken(decision, command, reasoning), logProbability, samples, example });
    return { ...choice, policyVersion: this.version };
  }
}
