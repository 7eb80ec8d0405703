import { isDeepStrictEqual } from "node:util";
import { encoderFor } from "../../agents/features/encoder.js";
import { biasesOf } from "../../agents/harness/biases.js";
import { networkPolicy, type Sampled, type Scorer } from "../../agents/network.js";
import type { Decision, Policy } from "../../agents/policy.js";
import { commandUnder } from "../../server/replays/resimulate.js";
import { AttachedMap } from "../../sim/memoise.js";
import type { RecordedDecision, Replay } from "../../sim/replay/format.js";
import { CONTINUE } from "../../sim/skills/registry.js";
import type { NetworkAction } from "../core/trajectory.js";
import { type Actor, isWorthImitating } from "./actor.js";
import { nearestOption } from "./nearest-option.js";

export class NetworkActor implements Actor<NetworkAction> {
  readonly policy: Policy;
  private readonly sampled = new AttachedMap<Decision, Sampled>();
  private readonly encode: (decision: Decision) => Float32Array;

  constructor(
    readonly scorer: Scorer,
    readonly version: string,
    /** Whether steps keep the text of their options. That is costly to send between threads, so a method must ask for it. */
    private readonly keepsOptions: boolean,
  ) {
    this.policy = networkPolicy(scorer, (decision, sampled) => this.sampled.set(decision, sampled));
    this.encode = encoderFor(scorer.features);
  }

  drawn(decision: Decision, planted?: number): NetworkAction | undefined {
    const sampled = this.sampled.get(decision);
    return sampled && this.picked(decision, { ...sampled, chosen: planted ?? sampled.chosen });
  }

  shown(decision: Decision, command: string): NetworkAction | undefined {
    const chosen = isWorthImitating(decision, command) ? nearestOption(decision, command) : -1;
    if (chosen < 0) return undefined;
    const { options } = decision;
    const features = this.encode(decision);
    // A teacher announces an errand before doing it, so `claimed` would reveal its choice. The network must learn to choose without it.
    const { features: names } = this.scorer;
    for (let at = names.indexOf("claimed"); at >= 0 && at < features.length; at += names.length) features[at] = 0;
    const probabilities = options.map(() => 1 / options.length);
    return this.picked(decision, { features, chosen, probabilities, biases: biasesOf(decision) });
  }

  /** The saved options must match too, because the same weights under another harness are a different policy. */
  recognised(decision: Decision, step: RecordedDecision, replay: Replay): NetworkAction | undefined {
    const { probabilities, policyVersion } = step;
    const { options, harness } = decision;
    const offered = step.options?.map((index) => replay.optionTexts[index]);
    const chosen = options.indexOf(commandUnder(harness, step));
    // A replay rounds a very small probability to 0, whose logarithm could not be trained on.
    if (policyVersion !== this.version || !isDeepStrictEqual(offered, options) || !probabilities?.[chosen])
      return undefined;
    return this.picked(decision, {
      features: this.encode(decision),
      chosen,
      probabilities,
      biases: biasesOf(decision),
    });
  }

  private picked({ options, observation }: Decision, sampled: Sampled): NetworkAction {
    const { features, chosen, probabilities, biases } = sampled;
    const carriedOn = (option: string): string => (option === CONTINUE ? (observation.doing ?? option) : option);
    const talks: number[] = [];
    for (let index = 0; index < options.length; index++) if (options[index]!.startsWith("Talk[")) talks.push(index);
    return {
      command: options[chosen]!,
      logProbability: Math.log(probabilities[chosen]!),
      features,
      chosen,
      probabilities,
      biases,
      talks,
      options: this.keepsOptions ? options.map(carriedOn) : undefined,
    };
  }
}
