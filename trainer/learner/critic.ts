// MAPPO's critic. It is for training only, and is never exported.
import { Graph } from "../../server/network/graph.js";
import { INPUT, OUTPUT, randomWeights } from "../../server/network/network.js";
import type { Random } from "../../sim/random.js";
import { stateWidth } from "../collect/global-state.js";
import type { WeightedExperience } from "../core/learner.js";
import type { Experience } from "../core/trajectory.js";
import { meanOf } from "../statistics.js";
import { type AdamState, adamStep, freshAdam } from "./adam.js";
import { Passes, type PassPlacement } from "./passes.js";

const HIDDEN = 64;

export function criticGraph(width: number, hidden = HIDDEN): Graph {
  const graph = new Graph();
  const first = graph.relu(graph.linear("first", graph.input(INPUT, width), hidden));
  graph.output(OUTPUT, graph.linear("value", graph.relu(graph.linear("second", first, hidden)), 1));
  return graph;
}

export class Critic {
  private constructor(
    private readonly passes: Passes,
    readonly optimised: AdamState,
  ) {}

  static async open(features: number, random: Random, placement: PassPlacement): Promise<Critic> {
    const graph = criticGraph(stateWidth(features));
    return new Critic(
      await Passes.open(graph, stateWidth(features), placement),
      freshAdam(randomWeights(graph, random)),
    );
  }

  /** The value of each step's state, and last of the final state. That is 0 unless the episode was cut off. */
  async values(experiences: readonly Experience[]): Promise<number[][]> {
    const states = experiences.flatMap(({ steps, finalState }) => [
      ...steps.map(({ state }) => state!),
      ...(finalState ? [finalState] : []),
    ]);
    const { outputs } = await this.passes.run(this.optimised.weights, states);
    let next = 0;
    const take = (): number => outputs[next++]![0]!;
    return experiences.map(({ steps, finalState }) => [...steps.map(take), finalState ? take() : 0]);
  }

  /** Takes one optimiser step towards the value targets. Returns the loss before it, which is half the mean squared error. */
  async learn(batch: readonly WeightedExperience[], rate: number, maxNorm: number): Promise<number> {
    const targets = batch.flatMap(({ targets }) => targets!);
    const pass = await this.passes.run(
      this.optimised.weights,
      batch.flatMap(({ steps }) => steps.map(({ state }) => state!)),
    );
    const errors = pass.outputs.map((output, step) => output[0]! - targets[step]!);
    adamStep(this.optimised, await pass.gradient(errors.map((error) => [error / errors.length])), rate, maxNorm);
    return meanOf(errors.map((error) => error ** 2)) / 2;
  }

  close(): Promise<void> {
    return this.passes.close();
  }
}
