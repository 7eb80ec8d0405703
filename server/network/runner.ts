// Runs a network on a batch of decisions, in the calling thread. Every network is scored here, wherever this thread is.
import { toBinary } from "@bufbuild/protobuf";
import { ModelProtoSchema } from "onnx-buf";
import type * as Ort from "onnxruntime-node";
import { InputError } from "../../sim/errors.js";
import { type Block, type BlockLimits, mapBlocks } from "./blocks.js";
import { type AnyNetwork, isCustom, MASK, NEXT_STATE, STATE, signatureOf, tensorText } from "./contract.js";
import { type Provider, providerOf } from "./devices.js";
import { INPUT, OUTPUT, policyGraph } from "./network.js";
import { causeOf, openOrtSession, type Placement } from "./runtime.js";

/** A large model's row costs more next to a call than the compact network's does, so it gets less padding. */
const CUSTOM_ON_CPU: BlockLimits = { maxPadding: 32, maxRows: 2048 };
/** A GPU computes a block's rows in parallel, so it gets few, large blocks. */
const ON_GPU: BlockLimits = { maxPadding: 4096, maxRows: 16_384 };

export interface RunnerInfo {
  /** The length of the recurrent state, or 0. */
  readonly stateSize: number;
  readonly device: Provider;
}

export interface Runner extends RunnerInfo {
  /** A decision is its options' features and then its state. Its result is their logits and then the next state. */
  score(decisions: readonly Float32Array[]): Promise<Float32Array[]>;
  close(): Promise<void>;
}

function limitsFor(network: AnyNetwork, device: Provider, hasMask: boolean): BlockLimits | undefined {
  if (!isCustom(network)) return device === "cpu" ? undefined : ON_GPU;
  const limits = device === "cpu" ? CUSTOM_ON_CPU : ON_GPU;
  // Without a mask, a custom network could not tell padding from options.
  return hasMask ? limits : { ...limits, maxPadding: 0 };
}

function outputIn(outputs: Ort.InferenceSession.ReturnType, name: string, dims: readonly number[]): Float32Array {
  const output = outputs[name]!;
  if (output.type === "float32" && output.dims.join() === dims.join()) return output.data as Float32Array;
  throw new InputError(
    `The model's output ${name} is ${tensorText(output.type, output.dims)}, and for this batch must be ${tensorText("float32", dims)}.`,
  );
}

/** `onCall` is called before each call into ONNX Runtime, of which a batch may need several. */
export async function openRunner(network: AnyNetwork, placement: Placement, onCall?: () => void): Promise<Runner> {
  const file = isCustom(network)
    ? new Uint8Array(network.file)
    : toBinary(ModelProtoSchema, policyGraph(network).model(network.weights));
  const { session, Tensor } = await openOrtSession(file, placement, isCustom(network));
  const width = network.features.length;
  const { hasMask, stateSize } = signatureOf(session, width);
  const device = providerOf(placement.device);
  const limits = limitsFor(network, device, hasMask);
  const wanted = stateSize > 0 ? [OUTPUT, NEXT_STATE] : [OUTPUT];
  const optionsIn = ({ length }: Float32Array): number => (length - stateSize) / width;

  function feedsFor({ data, dims, options }: Block, decisions: readonly Float32Array[]): Record<string, Ort.Tensor> {
    const count = decisions.length;
    const feeds: Record<string, Ort.Tensor> = { [INPUT]: new Tensor("float32", data, dims) };
    if (hasMask) {
      const mask = new Uint8Array(count * options);
      for (const [row, each] of decisions.entries()) mask.fill(1, row * options, row * options + optionsIn(each));
      feeds[MASK] = new Tensor("bool", mask, [count, options]);
    }
    if (stateSize > 0) {
      const states = new Float32Array(count * stateSize);
      for (const [row, each] of decisions.entries()) states.set(each.subarray(-stateSize), row * stateSize);
      feeds[STATE] = new Tensor("float32", states, [count, stateSize]);
    }
    return feeds;
  }

  async function scoreBlock(block: Block, decisions: readonly Float32Array[]): Promise<Float32Array[]> {
    onCall?.();
    const outputs = await session.run(feedsFor(block, decisions), wanted).catch((error: Error) => {
      throw new InputError(`The model failed while it ran: ${causeOf(error)}.`);
    });
    const logits = outputIn(outputs, OUTPUT, [decisions.length, block.options]);
    const states = stateSize > 0 ? outputIn(outputs, NEXT_STATE, [decisions.length, stateSize]) : undefined;
    return decisions.map((decision, row) => {
      const own = logits.subarray(row * block.options, row * block.options + optionsIn(decision));
      if (!states) return own;
      const result = new Float32Array(own.length + stateSize);
      result.set(own);
      result.set(states.subarray(row * stateSize, (row + 1) * stateSize), own.length);
      return result;
    });
  }

  return {
    stateSize,
    device,
    async score(decisions) {
      const results = Array<Float32Array>(decisions.length);
      const use = async (block: Block): Promise<void> => {
        const members = block.members.map((member) => decisions[member]!);
        for (const [row, result] of (await scoreBlock(block, members)).entries()) results[block.members[row]!] = result;
      };
      const features = stateSize > 0 ? decisions.map((decision) => decision.subarray(0, -stateSize)) : decisions;
      await mapBlocks(features, width, use, limits);
      return results;
    },
    close: () => session.release(),
  };
}
