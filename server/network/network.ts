// The compact network: its one definition, and its weights as plain data.
import { createHash } from "node:crypto";
import type { Random } from "../../sim/random.js";
import { bytesOf, Graph, weightsOf } from "./graph.js";

export const INPUT = "features";
export const OUTPUT = "logits";
export const MAX_HIDDEN = 1024;
/** The last layer starts this much smaller, so that the first policy is almost uniform. */
const LAST_LAYER_GAIN = 0.01;

export interface Network {
  /** The names of the network's input features, in order. */
  readonly features: readonly string[];
  readonly hidden: number;
  /** Every parameter, in the graph's order. */
  readonly weights: Float32Array;
  /** What the trained logits have been divided by, in `weights`. 1 if left out. */
  readonly temperature?: number;
}

/** Encodes each option, max-pools the encodings into a context, and scores each option together with that context. */
export function policyGraph({ features, hidden }: Omit<Network, "weights">): Graph {
  const graph = new Graph();
  const options = graph.relu(graph.linear("read", graph.input(INPUT, features.length), hidden));
  const context = graph.relu(graph.linear("context", graph.pool(options), hidden));
  const own = graph.linear("own", options, hidden, { hasBias: false });
  const weighed = graph.relu(graph.spread(own, graph.linear("shared", context, hidden)));
  // The last layer has no bias, since a softmax is unchanged by adding a constant to every score.
  graph.output(OUTPUT, graph.linear("score", weighed, 1, { hasBias: false }));
  return graph;
}

/** He's uniform initialisation, with biases at zero. */
export function randomWeights(graph: Graph, random: Random): Float32Array {
  const weights = new Float32Array(graph.size);
  for (const parameter of graph.parameters) {
    const [inputs, outputs] = parameter.dims;
    if (outputs === undefined) continue;
    const bound = Math.sqrt(6 / inputs!) * (outputs === 1 ? LAST_LAYER_GAIN : 1);
    const own = weightsOf(weights, parameter);
    own.set(own.map(() => random.between(-bound, bound)));
  }
  return weights;
}

export function randomNetwork(features: readonly string[], hidden: number, random: Random): Network {
  return { features, hidden, weights: randomWeights(policyGraph({ features, hidden }), random) };
}

/** Adds the `features` that the network lacks as inputs with zero weight, so its scores are unchanged. */
export function widened({ features: old, hidden, weights }: Network, features: readonly string[]): Network {
  const added = features.filter((name) => !old.includes(name));
  const end = old.length * hidden;
  const wider = new Float32Array(weights.length + added.length * hidden);
  wider.set(weights.subarray(0, end));
  wider.set(weights.subarray(end), end + added.length * hidden);
  return { features: [...old, ...added], hidden, weights: wider };
}

/** The same network with its trained logits divided by `temperature`. The last layer is the last `hidden` weights. */
export function atTemperature(network: Network, temperature: number): Network {
  const firstOfLast = network.weights.length - network.hidden;
  const change = temperature / (network.temperature ?? 1);
  return {
    ...network,
    weights: network.weights.map((weight, index) => (index < firstOfLast ? weight : weight / change)),
    temperature: temperature === 1 ? undefined : temperature,
  };
}

/** A hash that identifies the network's inputs and weights. */
export function versionOf({ features, weights }: Network): string {
  return createHash("sha256").update(JSON.stringify(features)).update(bytesOf(weights)).digest("hex").slice(0, 16);
}
