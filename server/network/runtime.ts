// ONNX Runtime, which is optional and loaded on first use.
import { toBinary } from "@bufbuild/protobuf";
import { type ModelProto, ModelProtoSchema } from "onnx-buf";
import type * as Ort from "onnxruntime-node";
import { WorkError } from "../../scenarios/disk/errors.js";
import { InputError } from "../../sim/errors.js";
import { type Device, providerOf } from "./devices.js";

export interface Placement {
  readonly device?: Device;
  /** How many threads the CPU provider uses. Default 1. */
  readonly threads?: number;
}

export interface Tensor {
  readonly data: Float32Array;
  readonly dims: readonly number[];
}

export interface Session {
  /** Runs the model. It blocks the calling thread while it computes. */
  run(inputs: Readonly<Record<string, Tensor>>): Promise<Record<string, Float32Array>>;
  close(): Promise<void>;
}

/** The log level of a session. Its errors reach us as exceptions, so logging them would only repeat them. */
const FATAL_ONLY = 4;

/** The platforms that onnxruntime-node has a binary for. Its README also lists Intel Macs, but the package has none for them. */
export const PLATFORMS = ["darwin/arm64", "linux/arm64", "linux/x64", "win32/arm64", "win32/x64"];

const NEEDS = {
  webgpu: "It needs a GPU and its driver, and on Linux an x64 processor and a Vulkan loader (libvulkan1).",
  cuda: "It needs Linux on x64, an NVIDIA GPU, CUDA 13, and a provider that is downloaded separately: see docs/policy-server.md. ONNX Runtime names a missing library above.",
};

const MAX_CAUSE_LENGTH = 600;

/** ONNX Runtime's message, on one line. It may quote names from a model, so control characters are removed. */
export function causeOf({ message }: Error): string {
  if (message.includes("fallback to CPU EP")) return "part of the network would run on the CPU";
  return message
    .replace(/[\s\p{C}]+/gu, " ")
    .trim()
    .replace(/\.$/, "")
    .slice(0, MAX_CAUSE_LENGTH);
}

function loadError({ message }: Error): WorkError {
  const platform = `${process.platform}/${process.arch}`;
  if (PLATFORMS.includes(platform)) {
    const cause = message.split("\nRequire stack:")[0]!.trim();
    return new WorkError(
      `Networks need onnxruntime-node, which cannot be loaded: ${cause}. If it is missing, install it with: npm install --include=optional`,
    );
  }
  const where =
    platform === "darwin/x64"
      ? "Intel Macs (darwin/x64). On Apple silicon, install the arm64 build of Node"
      : `${platform}, only for ${PLATFORMS.join(", ")}`;
  return new WorkError(`Networks need ONNX Runtime, which has no binary for ${where}. Other agents work without it.`);
}

export async function loadRuntime(): Promise<typeof Ort> {
  const ort = await import("onnxruntime-node").catch((error: Error) => Promise.reject(loadError(error)));
  // When a provider fails to load, only the log on standard error names the missing library. The exception does not.
  ort.env.logLevel = "error";
  return ort;
}

/** Loads an ONNX file. `isCustom` says that Cohabit did not build its graph. */
export async function openOrtSession(
  file: Uint8Array,
  { device, threads = 1 }: Placement,
  isCustom = false,
): Promise<{ session: Ort.InferenceSession; Tensor: typeof Ort.Tensor }> {
  const provider = providerOf(device);
  if (provider === "mps")
    throw new InputError("The device mps is for lm: models. A network runs on cpu, webgpu or cuda.");
  const { InferenceSession, Tensor } = await loadRuntime();
  const session = await InferenceSession.create(file, {
    executionProviders: [provider],
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
    logSeverityLevel: FATAL_ONLY,
    extra: {
      session: {
        // Idle threads would otherwise spin on the cores that play the episodes.
        intra_op: { allow_spinning: "0" },
        // A node that the device lacks would otherwise run on the CPU without a word. An exported graph needs that
        // fallback, since ONNX Runtime keeps its arithmetic on shapes on the CPU.
        disable_cpu_ep_fallback: provider === "cpu" || isCustom ? "0" : "1",
        // The runtime would otherwise guess from the bytes, and might read them in a format that was not inspected.
        load_model_format: "ONNX",
      },
    },
  }).catch((error: Error) => {
    if (provider === "cpu")
      throw isCustom ? new InputError(`ONNX Runtime refuses this model: ${causeOf(error)}.`) : error;
    throw new InputError(
      `The device ${provider} cannot be used: ${causeOf(error)}. ${NEEDS[provider]} Or use --device cpu.`,
    );
  });
  return { session, Tensor };
}

export async function openSession(model: ModelProto, placement: Placement): Promise<Session> {
  const { session, Tensor } = await openOrtSession(toBinary(ModelProtoSchema, model), placement);
  return {
    async run(inputs) {
      const feeds: Record<string, Ort.Tensor> = {};
      for (const name in inputs) feeds[name] = new Tensor("float32", inputs[name]!.data, inputs[name]!.dims);
      const outputs = await session.run(feeds);
      const results: Record<string, Float32Array> = {};
      for (const name in outputs) results[name] = outputs[name]!.data as Float32Array;
      return results;
    },
    close: () => session.release(),
  };
}

let scratch = new Float32Array(0);

/** Copies a tensor out of shared memory, which ONNX Runtime cannot read. The copy lasts until the next call. */
export function unshared({ data, dims }: Tensor): Tensor {
  if (scratch.length < data.length) scratch = new Float32Array(data.length);
  scratch.set(data);
  return { data: scratch.subarray(0, data.length), dims };
}
