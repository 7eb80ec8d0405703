// The networks that the benchmarks time.
import { featureNames } from "../../agents/features/encoder.js";
import { Random } from "../../sim/random.js";
import type { AnyNetwork } from "../network/contract.js";
import { readNetwork } from "../network/model-file.js";
import { randomNetwork } from "../network/network.js";

/** A compact network of some width with random weights, or else the ONNX file `model`. */
export interface Subject {
  readonly hidden?: number;
  readonly model?: string;
}

export const networkOf = ({ hidden, model }: Subject): AnyNetwork =>
  model === undefined ? randomNetwork(featureNames(), hidden!, Random.of("bench")) : readNetwork(model);
