// Trains the compact network: ONNX Runtime gives the gradients, and the rest is here.

import { encodeNetwork } from "../../server/network/model-file.js";
import { type Network, policyGraph, versionOf } from "../../server/network/network.js";
import type { Placement } from "../../server/network/runtime.js";
import { type Metrics, POLICY_FILE } from "../../server/training-folder.js";
import { InputError } from "../../sim/errors.js";
import { Random } from "../../sim/random.js";
import { Diverged, type Learner, type Lesson, type State, type Weighted } from "../core/learner.js";
import type { Recipe } from "../core/recipe.js";
import type { Experience, PickedStep } from "../core/trajectory.js";
import { needs } from "../methods/index.js";
import { adamStep, freshAdam, type Optimised } from "./adam.js";
import { Critic } from "./critic.js";
import { inMinibatches, MOST_GRADIENT_NORM } from "./minibatches.js";
import { logsOf, type Minibatch, objectiveOf } from "./objective.js";
import { Passes } from "./passes.js";

type Own = Experience<PickedStep>;

interface Setup {
  readonly start: Network;
  readonly recipe: Recipe;
  readonly seed: number;
}

const featuresIn = (experiences: readonly Own[]): Float32Array[] =>
  experiences.flatMap(({ steps }) => steps.map(({ features }) => features));

export class NetworkLearner implements Learner<PickedStep> {
  private readonly actor: Optimised;

  private constructor(
    private readonly setup: Setup,
    private readonly passes: Passes,
    private readonly critic: Critic | undefined,
  ) {
    this.actor = freshAdam(setup.start.weights);
  }

  static async open(setup: Setup, placement: Placement): Promise<NetworkLearner> {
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

  score(experiences: readonly Own[]): Promise<number[][]> {
    return this.scoreUnder(this.actor.weights, experiences);
  }

  values(experiences: readonly Own[]): Promise<number[][]> {
    return this.critic!.values(experiences);
  }

  async update({ weighted, examples, iteration }: Lesson<PickedStep>): Promise<Partial<Metrics>> {
    // Whole trajectories are dealt out, since GSPO's ratio is over one.
    const all = { weighted: this.setup.recipe.kl > 0 ? await this.withReference(weighted) : weighted, examples };
    const measures = await inMinibatches(all, { ...this.setup, iteration }, (each, now) => this.learn(each, now));
    await this.requireFinite([...weighted, ...examples].slice(0, 1));
    return measures;
  }

  policy(): Record<string, Uint8Array> {
    return { [POLICY_FILE]: encodeNetwork(this.network) };
  }

  async state(): Promise<State> {
    return { arrays: this.arrays(), files: {} };
  }

  async restore({ arrays }: State): Promise<void> {
    for (const [name, values] of Object.entries(this.arrays())) {
      if (arrays[name]?.length !== values.length) throw new InputError(`Its ${name} is of another network.`);
      values.set(arrays[name]);
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.passes.close(), this.critic?.close()]);
  }

  private arrays(): Record<string, Float32Array> {
    const named = (owner: string, parts: Partial<Optimised> = {}): [string, Float32Array][] =>
      Object.entries(parts).map(([part, values]) => [`${owner}.${part}`, values]);
    return Object.fromEntries([...named("actor", this.actor), ...named("critic", this.critic?.optimised)]);
  }

  private async learn(minibatch: Minibatch, recipe: Recipe): Promise<Record<string, number>> {
    const { weighted, examples } = minibatch;
    const pass = await this.passes.run(this.actor.weights, featuresIn([...weighted, ...examples]));
    const { slopes, measures } = objectiveOf(minibatch, pass.outputs, recipe);
    const gradientNorm = adamStep(this.actor, await pass.gradient(slopes), recipe.learningRate, MOST_GRADIENT_NORM);
    if (!this.critic || weighted.length === 0) return { ...measures, gradientNorm };
    return {
      ...measures,
      gradientNorm,
      valueLoss: await this.critic.learn(weighted, recipe.learningRate, MOST_GRADIENT_NORM),
    };
  }

  private async scoreUnder(weights: Float32Array, experiences: readonly Own[]): Promise<number[][]> {
    const logs = logsOf(experiences, (await this.passes.run(weights, featuresIn(experiences))).outputs);
    let next = 0;
    return experiences.map(({ steps }) => steps.map(({ chosen }) => logs[next++]![chosen]!));
  }

  private async withReference(weighted: readonly Weighted<PickedStep>[]): Promise<Minibatch["weighted"]> {
    const references = await this.scoreUnder(this.setup.start.weights, weighted);
    return weighted.map((each, index) => ({ ...each, reference: references[index] }));
  }

  /** Weights can be finite, and yet so large that their products are not. */
  private async requireFinite(sample: readonly Own[]): Promise<void> {
    const { outputs } = await this.passes.run(this.actor.weights, featuresIn(sample));
    if (![...outputs, ...Object.values(this.arrays())].every((values) => values.every(Number.isFinite)))
      throw new Diverged();
  }
}
