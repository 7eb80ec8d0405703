import { isDeepStrictEqual } from "node:util";
import { encoderFor } from "../../agents/features/encoder.js";
import { biasesOf } from "../../agents/harness/biases.js";
import { networkPolicy, type Sampled, type Scorer } from "../../agents/network.js";
import type { Decision, Policy } from "../../agents/policy.js";
import { commandUnder } from "../../server/resimulate.js";
import type { RecordedDecision, Replay } from "../../sim/replay/format.js";
import { CONTINUE } from "../../sim/skills/registry.js";
import type { Picked } from "../core/trajectory.js";
import { type Actor, isWorthShowing } from "./actor.js";
import { nearestOption } from "./nearest-option.js";

export class NetworkActor implements Actor<Picked> {
  readonly policy: Policy;
  private readonly sampled = new WeakMap<Decision, Sampled>();
  private readonly encode: (decision: Decision) => Float32Array;

  constructor(
    readonly scorer: Scorer,
    readonly version: string,
    /** Only SHARPO reads them, and they are costly to send between threads. */
    private readonly keepsOptions: boolean,
  ) {
    this.policy = networkPolicy(scorer, (decision, sampled) => this.sampled.set(decision, sampled));
    this.encode = encoderFor(scorer.features);
  }

  drawn(decision: Decision, planted?: number): Picked | undefined {
    const sampled = this.sampled.get(decision);
    return sampled && this.picked(decision, { ...sampled, chosen: planted ?? sampled.chosen });
  }

  shown(decision: Decision, command: string): Picked | undefined {
    const chosen = isWorthShowing(decision, command) ? nearestOption(decision, command) : -1;
    if (chosen < 0) return undefined;
    const { options } = decision;
    const features = this.encode(decision);
    // A teacher announces an errand and then does it. The claim would give the answer away, and a pupil has none to go by.
    const { features: names } = this.scorer;
    for (let at = names.indexOf("claimed"); at >= 0 && at < features.length; at += names.length) features[at] = 0;
    const probabilities = options.map(() => 1 / options.length);
    return this.picked(decision, { features, chosen, probabilities, biases: biasesOf(decision) });
  }

  /** The same weights under another harness are another policy. */
  recognised(decision: Decision, step: RecordedDecision, replay: Replay): Picked | undefined {
    const { probabilities, policyVersion } = step;
    const { options, harness } = decision;
    const offered = step.options?.map((index) => replay.optionTexts[index]);
    const chosen = options.indexOf(commandUnder(harness, step));
    // A replay rounds a very small probability to 0.
    if (policyVersion !== this.version || !isDeepStrictEqual(offered, options) || !probabilities?.[chosen])
      return undefined;
    return this.picked(decision, {
      features: this.encode(decision),
      chosen,
      probabilities,
      biases: biasesOf(decision),
    });
  }

  private picked({ options, observation }: Decision, sampled: Sampled): Picked {
    const { features, chosen, probabilities, biases } = sampled;
    const carriedOn = (option: string): string => (option === CONTINUE ? (observation.doing ?? option) : option);
    return {
      command: options[chosen]!,
      logProbability: Math.log(probabilities[chosen]!),
      features,
      chosen,
      probabilities,
      biases,
      talks: options.flatMap((option, index) => (option.startsWith("Talk[") ? index : [])),
      options: this.keepsOptions ? options.map(carriedOn) : undefined,
    };
  }
}
