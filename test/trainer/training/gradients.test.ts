// The graphs are checked against the same networks written out in doubles, where a finite difference can be tiny.

import { describe, expect, it, onTestFinished } from "vitest";
import { softmax } from "../../../agents/network.js";
import { Executor } from "../../../server/executor/executor.js";
import { Batcher } from "../../../server/network/batcher.js";
import type { Graph } from "../../../server/network/graph.js";
import { decodeNetwork, encodeNetwork } from "../../../server/network/model-file.js";
import { policyGraph, widened } from "../../../server/network/network.js";
import { Random } from "../../../sim/random.js";
import trainingBatches from "../../../trainer/collect/batch.js";
import { criticGraph } from "../../../trainer/learner/critic.js";
import { logSoftmax } from "../../../trainer/learner/losses.js";
import { objectiveOf } from "../../../trainer/learner/objective.js";
import { Passes } from "../../../trainer/learner/passes.js";
import { closeTo, experience, randomFloats } from "./support.js";

const SHAPE = { features: ["a", "b", "c", "d", "e"], hidden: 6 };
const WIDTH = SHAPE.features.length;

const relu = (row: number[]): number[] => row.map((value) => Math.max(0, value));
const squash = (row: number[]): number[] => row.map((value) => value / (1 + Math.abs(value) / 4));
const rowsOf = (flat: Float32Array): number[][] =>
  Array.from({ length: flat.length / WIDTH }, (_, row) => squash([...flat.subarray(row * WIDTH, (row + 1) * WIDTH)]));

function layersOf({ parameters }: Graph, weights: ArrayLike<number>) {
  return (layer: string, row: number[]): number[] => {
    const { offset, dims } = parameters.find(({ name }) => name === `${layer}.weight`);
    const bias = parameters.find(({ name }) => name === `${layer}.bias`);
    return Array.from({ length: dims[1] }, (_, out) =>
      row.reduce(
        (sum, value, at) => sum + value * weights[offset + at * dims[1] + out],
        bias ? weights[bias.offset + out] : 0,
      ),
    );
  };
}

function plainPolicy(weights: ArrayLike<number>, decision: Float32Array): number[] {
  const layer = layersOf(POLICY, weights);
  const options = rowsOf(decision).map((row) => relu(layer("read", row)));
  const pooled = options[0].map((_, column) => Math.max(...options.map((row) => row[column])));
  const shared = layer("shared", relu(layer("context", pooled)));
  return options.map((row) => layer("score", relu(layer("own", row).map((value, at) => value + shared[at])))[0]);
}

const POLICY = policyGraph(SHAPE);

function finiteDifferences(weights: Float32Array, lossAt: (weights: Float64Array) => number): number[] {
  const moved = Float64Array.from(weights);
  return Array.from(weights, (weight, index) => {
    const [up, down] = [1e-6, -1e-6].map((step) => {
      moved[index] = weight + step;
      return lossAt(moved);
    });
    moved[index] = weight;
    return (up - down) / 2e-6;
  });
}

/** A gradient of zero would match whatever the graph did with it. */
function expectEveryParameterMoved({ parameters }: Graph, gradient: Float32Array): void {
  const still = parameters.filter(({ offset, size }) =>
    gradient.subarray(offset, offset + size).every((value) => Math.abs(value) < 1e-4),
  );
  expect(still).toEqual([]);
}

const ADVICE_WEIGHT = 0.7;

describe("the policy's gradient", () => {
  it.each([
    {
      name: "a clipped ratio with entropy, talk and KL",
      ratio: "step",
      entropy: 0.3,
      talk: 0.4,
      kl: 0.5,
      imitation: 0,
    },
    { name: "a sequence ratio with imitation", ratio: "sequence", entropy: 0, talk: 0, kl: 0, imitation: 0.7 },
  ])("matches finite differences for every weight under $name", async (settings) => {
    const random = Random.of("gradients", settings.name);
    const weights = randomFloats(POLICY.size, random);
    const trajectory = (counts: number[]) => {
      const steps = counts.map((count) => {
        const features = randomFloats(count * WIDTH, random).map((value) => 3 * value);
        // The same option twice ties in the pooling.
        if (count > 3) features.copyWithin(WIDTH, 0, WIDTH);
        const chosen = random.integer(0, count - 1);
        return {
          features,
          chosen,
          talks: count > 3 ? [0, 2] : [],
          advised: count % 2 ? count - 1 : undefined,
          logProbability: logSoftmax(plainPolicy(weights, features))[chosen] + random.between(-0.4, 0.4),
        };
      });
      const advantages = counts.map(() => (settings.ratio === "step" ? random.between(-1, 1) : counts[0] - 3.5));
      return experience({ steps, advantages, reference: steps.map(({ logProbability }) => logProbability - 0.2) });
    };
    // The long one makes a block of its own.
    const minibatch = { weighted: [[3, 1, 7, 2], [4, 90, 5], [2]].map(trajectory), examples: [[6, 2]].map(trajectory) };
    const recipe = { ...settings, clip: [0.2, 0.28] };
    const decisions = [...minibatch.weighted, ...minibatch.examples].flatMap(({ steps }) =>
      steps.map((step) => step.features),
    );

    const passes = await Passes.open(policyGraph(SHAPE), WIDTH, {});
    const pass = await passes.run(weights, decisions);
    const { slopes, measures } = objectiveOf(minibatch, pass.outputs, recipe, ADVICE_WEIGHT);
    const gradient = await pass.gradient(slopes);
    await passes.close();

    const lossAt = (moved) =>
      objectiveOf(
        minibatch,
        decisions.map((each) => plainPolicy(moved, each)),
        recipe,
        ADVICE_WEIGHT,
      ).loss;
    expect([...gradient]).toEqual(closeTo(expect, finiteDifferences(weights, lossAt), 4));
    expectEveryParameterMoved(POLICY, gradient);
    if (settings.ratio === "step") expect(measures.clipped).toBeGreaterThan(0);
  });
});

describe("the critic's gradient", () => {
  it("matches finite differences for every weight", async () => {
    const graph = criticGraph(WIDTH, 6);
    const random = Random.of("critic's gradient");
    const weights = randomFloats(graph.size, random);
    const states = Array.from({ length: 9 }, () => randomFloats(WIDTH, random));
    const passes = await Passes.open(criticGraph(WIDTH, 6), WIDTH, {});
    const pass = await passes.run(weights, states);
    const gradient = await pass.gradient(pass.outputs.map(([value]) => [value - 1]));
    await passes.close();
    const lossAt = (moved) => {
      const layer = layersOf(graph, moved);
      const values = states.map(
        (state) => layer("value", relu(layer("second", relu(layer("first", rowsOf(state)[0])))))[0],
      );
      return values.reduce((sum, value) => sum + (value - 1) ** 2 / 2, 0);
    };
    expect([...gradient]).toEqual(closeTo(expect, finiteDifferences(weights, lossAt), 4));
    expectEveryParameterMoved(graph, gradient);
  });
});

describe("the model that plays", () => {
  const weights = randomFloats(POLICY.size);
  const decisions = [1, 2, 5, 5, 40, 200, 3].map((count, index) => randomFloats(count * WIDTH, Random.of(index)));

  it("gives the trainer's probabilities from its file, whatever shares the batch", async () => {
    const passes = await Passes.open(policyGraph(SHAPE), WIDTH, {});
    const { outputs } = await passes.run(weights, decisions);
    const batcher = await Batcher.open(decodeNetwork(encodeNetwork({ ...SHAPE, weights })));
    const together = await Promise.all(decisions.map((each) => batcher.score(each)));
    for (const [index, decision] of decisions.entries()) {
      const expected = closeTo(expect, softmax(plainPolicy(weights, decision)));
      expect([...logSoftmax(outputs[index]).map(Math.exp)]).toEqual(expected);
      expect(softmax(together[index].logits)).toEqual(expected);
      expect(softmax((await batcher.score(decision)).logits)).toEqual(expected);
    }
    await Promise.all([passes.close(), batcher.close()]);
  });

  it("scores as before when it is widened to read new facts", async () => {
    const wider = widened({ ...SHAPE, weights }, ["new", ...SHAPE.features]);
    expect(wider.features).toEqual([...SHAPE.features, "new"]);
    const [first, second] = [decisions[1].subarray(0, WIDTH), decisions[1].subarray(WIDTH)];
    const batcher = await Batcher.open(wider);
    const { logits } = await batcher.score(Float32Array.of(...first, 7, ...second, -3));
    await batcher.close();
    expect([...logits]).toEqual(closeTo(expect, plainPolicy(weights, decisions[1])));
  });
});

describe("a pass that is shared among threads", () => {
  it("gives the very numbers of one thread, also when its memory is used again", async () => {
    const executor = await Executor.open(trainingBatches, { seats: [], usefulWorkers: 2 }, { workers: 2 });
    const alone = await Passes.open(policyGraph(SHAPE), WIDTH, {});
    const shared = await Passes.open(policyGraph(SHAPE), WIDTH, { workers: executor.workerThreads });
    onTestFinished(() => Promise.all([executor.close(), alone.close(), shared.close()]));
    const random = Random.of("threads");
    // The larger counts make several blocks.
    for (const count of [3, 400, 0, 250]) {
      const weights = randomFloats(policyGraph(SHAPE).size, random);
      const slopes = Array.from({ length: count }, () => randomFloats(random.integer(1, 60), random));
      const decisions = slopes.map(({ length }) => randomFloats(length * WIDTH, random));
      const [expected, found] = [await alone.run(weights, decisions), await shared.run(weights, decisions)];
      expect(found.outputs).toEqual(expected.outputs);
      expect(await found.gradient(slopes)).toEqual(await expected.gradient(slopes));
    }
  });
});
