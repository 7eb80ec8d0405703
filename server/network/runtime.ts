// ONNX Runtime, which is optional and loaded on first use.
import { toBinary } from "@bufbuild/protobuf";
import { type ModelProto, ModelProtoSchema } from "onnx-buf";
import type * as Ort from "onnxruntime-node";
import { InputError } from "../../sim/errors.js";
import { WorkError } from "../errors.js";
import { type Device, providerOf } from "./devices.js";

export interface Placement {
  readonly device?: Device;
  /** For the CPU. Default 1. */
  readonly threads?: number;
}

export interface Tensor {
  readonly data: Float32Array;
  readonly dims: readonly number[];
}

export interface Session {
  /** It blocks the thread while it computes. */
  run(inputs: Readonly<Record<string, Tensor>>): Promise<Record<string, Float32Array>>;
  close(): Promise<void>;
}

const FATAL_ONLY = 4;

const NEEDS = {
  webgpu: "It needs a GPU and its driver, and on Linux an x64 processor and a Vulkan loader (libvulkan1).",
  cuda: "It needs Linux on x64, an NVIDIA GPU, CUDA 12 with cuDNN 9, and a provider that is fetched apart: see docs/policy-server.md.",
};

/** The runtime's message begins with places in its own source. */
function causeOf({ message }: Error): string {
  if (message.includes("fallback to CPU EP")) return "part of the network would run on the CPU";
  const line = message.trim().split("\n")[0]!;
  return line.slice(Math.max(0, line.lastIndexOf("Failed to"))).replace(/\.$/, "");
}

async function runtime(): Promise<typeof Ort> {
  try {
    const ort = await import("onnxruntime-node");
    // Its errors reach us as exceptions, so its log would only repeat them.
    ort.env.logLevel = "fatal";
    return ort;
  } catch (error) {
    const cause = (error as Error).message.split("\n")[0];
    throw new WorkError(
      `Networks need onnxruntime-node, which cannot be loaded: ${cause}. Install Cohabit again with ONNXRUNTIME_NODE_INSTALL=skip set: without it, npm drops the package wherever its download for CUDA fails.`,
    );
  }
}

export async function openSession(model: ModelProto, { device, threads = 1 }: Placement): Promise<Session> {
  const { InferenceSession, Tensor } = await runtime();
  const provider = providerOf(device);
  const session = await InferenceSession.create(toBinary(ModelProtoSchema, model), {
    executionProviders: [provider],
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
    logSeverityLevel: FATAL_ONLY,
    extra: {
      session: {
        // Idle threads would otherwise spin on the cores that play the episodes.
        intra_op: { allow_spinning: "0" },
        // A node that the device lacks would otherwise run on the CPU without a word.
        disable_cpu_ep_fallback: provider === "cpu" ? "0" : "1",
      },
    },
  }).catch((error: Error) => {
    if (provider === "cpu") throw error;
    throw new InputError(
      `The device ${provider} cannot be used: ${causeOf(error)}. ${NEEDS[provider]} Or use --device cpu.`,
    );
  });
  return {
    async run(inputs) {
      const feeds = Object.entries(inputs).map(([name, { data, dims }]) => [name, new Tensor("float32", data, dims)]);
      const outputs = await session.run(Object.fromEntries(feeds));
      return Object.fromEntries(Object.entries(outputs).map(([name, { data }]) => [name, data as Float32Array]));
    },
    close: () => session.release(),
  };
}
