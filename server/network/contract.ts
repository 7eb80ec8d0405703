// The inputs and outputs that every network has, whoever made it. docs/onnx.md describes them for users.
import type { InferenceSession } from "onnxruntime-node";
import { InputError, quote } from "../../sim/errors.js";
import { INPUT, type Network, OUTPUT, versionOf } from "./network.js";

export const MASK = "mask";
export const STATE = "state";
export const NEXT_STATE = "next_state";
const MAX_STATE_SIZE = 65_536;

/** A network with a graph of its own, which Cohabit did not build. */
export interface CustomNetwork {
  readonly features: readonly string[];
  readonly version: string;
  /** The ONNX file, which has passed `inspectModel`. It is in shared memory, so threads get it without a copy. */
  readonly file: Uint8Array;
}

export type AnyNetwork = Network | CustomNetwork;

export const isCustom = (network: AnyNetwork): network is CustomNetwork => "file" in network;

export const versionOfAny = (network: AnyNetwork): string => (isCustom(network) ? network.version : versionOf(network));

/** Which of the optional inputs a graph has. */
export interface Signature {
  readonly hasMask: boolean;
  /** 0 for a network without a recurrent state. */
  readonly stateSize: number;
}

type Value = InferenceSession.ValueMetadata;
/** A size, or the name of an axis whose size varies. */
type Axis = number | string;

const shapeText = (axes: readonly Axis[]): string =>
  `[${axes.map((axis) => (typeof axis === "number" ? axis : /^\w{1,40}$/.test(axis) ? axis : "?")).join(", ")}]`;

export const tensorText = (type: string, axes: readonly Axis[]): string => `${type} ${shapeText(axes)}`;

function checkInput(input: Value, type: string, axes: readonly Axis[], advice = ""): void {
  const [found, shape] = input.isTensor ? [input.type, input.shape] : ["not a tensor", []];
  const isRightKind = found === type && shape.length === axes.length;
  const misfit = shape.findIndex((size, axis) => typeof size === "number" && size !== axes[axis]);
  if (isRightKind && misfit < 0) return;
  const isFixed = isRightKind && typeof axes[misfit] === "string";
  throw new InputError(
    `The input ${input.name} is ${tensorText(found, shape)}, and must be ${tensorText(type, axes)}. ${isFixed ? `Export the model with a dynamic ${axes[misfit]} axis.` : advice}`.trim(),
  );
}

function stateSizeOf(state: Value): number {
  const size = state.isTensor ? state.shape.at(-1) : undefined;
  if (typeof size !== "number" || size < 1 || size > MAX_STATE_SIZE) {
    throw new InputError(`The last axis of the input ${STATE} needs a fixed size, from 1 to ${MAX_STATE_SIZE}.`);
  }
  checkInput(state, "float32", ["decisions", size], "Join the parts of a state into one row for each decision.");
  return size;
}

/** Checks a graph's inputs, and the names of its outputs. An output's shape is known only when the graph runs. */
export function signatureOf({ inputMetadata, outputNames }: InferenceSession, width: number): Signature {
  const stray = inputMetadata.find(({ name }) => ![INPUT, MASK, STATE].includes(name));
  const [features, mask, state] = [INPUT, MASK, STATE].map((name) => inputMetadata.find((each) => each.name === name));
  if (stray || !features) {
    const fault = stray ? `has an input named ${quote(stray.name)}` : `has no input named ${INPUT}`;
    throw new InputError(`This model ${fault}. A model takes ${INPUT}, and may take ${MASK} and ${STATE}.`);
  }
  checkInput(features, "float32", ["decisions", "options", width], `Its metadata names ${width} features.`);
  if (mask) checkInput(mask, "bool", ["decisions", "options"]);
  if (!outputNames.includes(OUTPUT)) throw new InputError(`This model has no output named ${OUTPUT}.`);
  if (outputNames.includes(NEXT_STATE) !== (state !== undefined)) {
    throw new InputError(`A model with a recurrent state needs both the input ${STATE} and the output ${NEXT_STATE}.`);
  }
  return { hasMask: mask !== undefined, stateSize: state ? stateSizeOf(state) : 0 };
}
