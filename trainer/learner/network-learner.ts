// Trains the compact network: ONNX Runtime gives the gradients, and the rest is here.

import { type Metrics, POLICY_FILE } from "../../server/formats/training-folder.js";
import { encodeNetwork } from "../../server/network/model-file.js";
import { atTemperature, type Network, policyGraph, versionOf } from "../../server/network/network.js";
import { InputError } from "../../sim/errors.js";
import { Random } from "../../sim/random.js";
import {
  Diverged,
  type Learner,
  type LearnerState,
  type UpdateBatch,
  type WeightedExperience,
} from "../core/learner.js";
import type { Recipe } from "../core/recipe.js";
import type { NetworkExperience, NetworkStep } from "../core/trajectory.js";
import { adviceWeight } from "../methods/dagger.js";
import { needs } from "../methods/index.js";
import { type AdamState, adamStep, freshAdam } from "./adam.js";
import { Critic } from "./critic.js";
import { inMinibatches, MAX_GRADIENT_NORM } from "./minibatches.js";
import { logsOf, type Minibatch, objectiveOf } from "./objective.js";
import { Passes, type PassPlacement } from "./passes.js";

interface NetworkSetup {
  readonly start: Network;
  readonly recipe: Recipe;
  readonly seed: number;
}

const featuresIn = (experiences: readonly NetworkExperience[]): Float32Array[] =>
  experiences.flatMap(({ steps }) => steps.map(({ features }) => features));

export class NetworkLearner implements Learner<NetworkStep> {
  private readonly actor: AdamState;

  private constructor(
    private readonly setup: NetworkSetup,
    private readonly passes: Passes,
    private readonly critic: Critic | undefined,
  ) {
    this.actor = freshAdam(setup.start.weights);
  }

  static async open(setup: NetworkSetup, placement: PassPlacement): Promise<NetworkLearner> {
    const { start, recipe, seed } = setup;
    const width = start.features.length;
    const passes = await Passes.open(policyGraph(start), width, placement);
    const critic = needs(recipe, "critic") ? await Critic.open(width, Random.of("critic", seed), placement) : undefined;
    return new NetworkLearner(setup, passes, critic);
  }

  get network(): Network {
    return { ...this.setup.start, weights: this.actor.weights.slice() };
  }

  get version(): string {
    return versionOf(this.network);
  }

  score(experiences: readonly NetworkExperience[]): Promise<number[][]> {
    return this.scoreUnder(this.actor.weights, experiences);
  }

  values(experiences: readonly NetworkExperience[]): Promise<number[][]> {
    return this.critic!.values(experiences);
  }

  async update({ weighted, examples, iteration }: UpdateBatch<NetworkStep>): Promise<Partial<Metrics>> {
    // Minibatches hold whole trajectories, because GSPO's ratio is taken over a trajectory.
    const all = { weighted: this.setup.recipe.kl > 0 ? await this.withReference(weighted) : weighted, examples };
    const measures = await inMinibatches(all, { ...this.setup, iteration }, (each, now) =>
      this.learn(each, now, adviceWeight(now, iteration)),
    );
    await this.requireFinite([...weighted, ...examples].slice(0, 1));
    return measures;
  }

  policy(): Record<string, Uint8Array> {
    return { [POLICY_FILE]: encodeNetwork(atTemperature(this.network, this.setup.recipe.playTemperature ?? 1)) };
  }

  async state(): Promise<LearnerState> {
    return { arrays: this.arrays(), files: {} };
  }

  async restore({ arrays }: LearnerState): Promise<void> {
    for (const [name, values] of Object.entries(this.arrays())) {
      if (arrays[name]?.length !== values.length) throw new InputError(`Its ${name} is of another network.`);
      values.set(arrays[name]);
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.passes.close(), this.critic?.close()]);
  }

  private arrays(): Record<string, Float32Array> {
    const named = (owner: string, parts: Partial<AdamState> = {}): [string, Float32Array][] =>
      Object.entries(parts).map(([part, values]) => [`${owner}.${part}`, values]);
    return Object.fromEntries([...named("actor", this.actor), ...named("critic", this.critic?.optimised)]);
  }

  private async learn(minibatch: Minibatch, recipe: Recipe, advice: number): Promise<Record<string, number>> {
    const { weighted, examples } = minibatch;
    const pass = await this.passes.run(this.actor.weights, featuresIn([...weighted, ...examples]));
    const { slopes, measures } = objectiveOf(minibatch, pass.outputs, recipe, advice);
    const gradientNorm = adamStep(this.actor, await pass.gradient(slopes), recipe.learningRate, MAX_GRADIENT_NORM);
    if (!this.critic || weighted.length === 0) return { ...measures, gradientNorm };
    return {
      ...measures,
      gradientNorm,
      valueLoss: await this.critic.learn(weighted, recipe.learningRate, MAX_GRADIENT_NORM),
    };
  }

  private async scoreUnder(weights: Float32Array, experiences: readonly NetworkExperience[]): Promise<number[][]> {
    const logs = logsOf(experiences, (await this.passes.run(weights, featuresIn(experiences))).outputs);
    let next = 0;
    return experiences.map(({ steps }) => steps.map(({ chosen }) => logs[next++]![chosen]!));
  }

  private async withReference(weighted: readonly WeightedExperience<NetworkStep>[]): Promise<Minibatch["weighted"]> {
    const references = await this.scoreUnder(this.setup.start.weights, weighted);
    return weighted.map((each, index) => ({ ...each, reference: references[index] }));
  }

  /** Throws if training has diverged. It runs a forward pass too, because finite weights can be large enough to overflow. */
  private async requireFinite(sample: readonly NetworkExperience[]): Promise<void> {
    const { outputs } = await this.passes.run(this.actor.weights, featuresIn(sample));
    if (![...outputs, ...Object.values(this.arrays())].every((values) => values.every(Number.isFinite)))
      throw new Diverged();
  }
}
