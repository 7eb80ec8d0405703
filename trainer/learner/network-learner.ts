// Trains the compact network: ONNX Runtime gives the gradients, and the rest is here.
import { type Network, policyGraph } from "../../server/network/network.js";
import type { Placement } from "../../server/network/runtime.js";
import type { Metrics } from "../../server/training-folder.js";
import { Random } from "../../sim/random.js";
import type { Experience } from "../collect/trajectory.js";
import { meanOf } from "../stages/advantages.js";
import type { Recipe } from "../training/recipe.js";
import { adamStep, freshAdam, type Optimised } from "./adam.js";
import { Critic } from "./critic.js";
import { Diverged, type Learner, type Lesson, type Weighted } from "./learner.js";
import { logsOf, type Minibatch, objectiveOf } from "./objective.js";
import { Passes } from "./passes.js";

const MOST_GRADIENT_NORM = 0.5;

interface Setup {
  readonly start: Network;
  readonly recipe: Recipe;
  readonly seed: number;
}

const featuresIn = (experiences: readonly Experience[]): Float32Array[] =>
  experiences.flatMap(({ steps }) => steps.map(({ features }) => features));

/** Whole trajectories are dealt out, since GSPO's ratio is over one. */
function minibatchesOf({ weighted, examples }: Minibatch, count: number, random: Random): Minibatch[] {
  const [own, others] = [random.shuffled(weighted), random.shuffled(examples)];
  const hands = Math.min(count, Math.max(own.length, others.length));
  return Array.from({ length: hands }, (_, hand) => ({
    weighted: own.filter((_, index) => index % hands === hand),
    examples: others.filter((_, index) => index % hands === hand),
  }));
}

export class NetworkLearner implements Learner {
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
    const critic =
      recipe.advantage === "gae" ? await Critic.open(width, Random.of("critic", seed), placement) : undefined;
    return new NetworkLearner(setup, passes, critic);
  }

  get network(): Network {
    return { ...this.setup.start, weights: this.actor.weights.slice() };
  }

  score(experiences: readonly Experience[]): Promise<number[][]> {
    return this.scoreUnder(this.actor.weights, experiences);
  }

  values(experiences: readonly Experience[]): Promise<number[][]> {
    return this.critic!.values(experiences);
  }

  async update({ weighted, examples, iteration }: Lesson): Promise<Partial<Metrics>> {
    const { recipe, seed } = this.setup;
    const eased = 1 / (1 + iteration / recipe.halfAfter);
    const { learningRate, entropy, talk } = recipe;
    const now = { ...recipe, learningRate: learningRate * eased, entropy: entropy * eased, talk: talk * eased };
    const all = { weighted: recipe.kl > 0 ? await this.withReference(weighted) : weighted, examples };
    const random = Random.of("minibatches", seed, iteration);
    const minibatches = Array.from({ length: recipe.epochs }, () =>
      minibatchesOf(all, recipe.minibatches, random),
    ).flat();
    const reports: Record<string, number>[] = [];
    for (const minibatch of minibatches) reports.push(await this.learn(minibatch, now));
    await this.requireFinite([...weighted, ...examples].slice(0, 1));
    const names = new Set(reports.flatMap(Object.keys));
    return Object.fromEntries(
      [...names].map((name) => [name, meanOf(reports.flatMap((report) => report[name] ?? []))]),
    );
  }

  state(): Record<string, Float32Array> {
    const named = (owner: string, parts: Partial<Optimised> = {}): [string, Float32Array][] =>
      Object.entries(parts).map(([part, values]) => [`${owner}.${part}`, values]);
    return Object.fromEntries([...named("actor", this.actor), ...named("critic", this.critic?.optimised)]);
  }

  async close(): Promise<void> {
    await Promise.all([this.passes.close(), this.critic?.close()]);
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

  private async scoreUnder(weights: Float32Array, experiences: readonly Experience[]): Promise<number[][]> {
    const logs = logsOf(experiences, (await this.passes.run(weights, featuresIn(experiences))).outputs);
    let next = 0;
    return experiences.map(({ steps }) => steps.map(({ chosen }) => logs[next++]![chosen]!));
  }

  private async withReference(weighted: readonly Weighted[]): Promise<Minibatch["weighted"]> {
    const references = await this.scoreUnder(this.setup.start.weights, weighted);
    return weighted.map((each, index) => ({ ...each, reference: references[index] }));
  }

  /** Weights can be finite, and yet so large that their products are not. */
  private async requireFinite(sample: readonly Experience[]): Promise<void> {
    const { outputs } = await this.passes.run(this.actor.weights, featuresIn(sample));
    if (![...outputs, ...Object.values(this.state())].every((values) => values.every(Number.isFinite)))
      throw new Diverged();
  }
}
