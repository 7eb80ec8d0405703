// A network as a standard .onnx file, whose metadata names the facts that it reads.

import { createHash } from "node:crypto";
import { join } from "node:path";
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import {
  type GraphProto,
  GraphProtoSchema,
  type ModelProto,
  ModelProtoSchema,
  StringStringEntryProtoSchema,
} from "onnx-buf";
import { z } from "zod";
import { canEncode } from "../../agents/features/encoder.js";
import { InputError, parseWith, quote } from "../../sim/errors.js";
import { checkFormat } from "../../sim/validation/define.js";
import { inFile, readBytes } from "../disk/files.js";
import { PACKAGE_FOLDER } from "../process/version.js";
import { floatsOf } from "./graph.js";
import { MAX_HIDDEN, type Network, policyGraph } from "./network.js";

const MODEL_FORMAT = "cohabit-policy";
const MODEL_VERSION = 1;
const METADATA_KEY = "cohabit";
export const MAX_MODEL_BYTES = 32_000_000;
const AGAIN = "Copy it again, or write one with cohabit train.";

const aboutSchema = z.object({
  features: z.array(z.string().max(100)).min(1).max(4096),
  hidden: z.int().min(1).max(MAX_HIDDEN),
  /** Protocol buffers have no checksum, so without this one a damaged weight would pass for a good one. */
  checksum: z.string(),
});

function checksumOf(graph: GraphProto, features: readonly string[]): string {
  return createHash("sha256").update(JSON.stringify(features)).update(toBinary(GraphProtoSchema, graph)).digest("hex");
}

export function encodeNetwork(network: Network): Uint8Array {
  const { features, hidden, weights } = network;
  const model = policyGraph(network).model(weights);
  const checksum = checksumOf(model.graph!, features);
  const value = JSON.stringify({ format: MODEL_FORMAT, version: MODEL_VERSION, features, hidden, checksum });
  model.metadataProps.push(create(StringStringEntryProtoSchema, { key: METADATA_KEY, value }));
  return toBinary(ModelProtoSchema, model);
}

function parseModel(bytes: Uint8Array): { model: ModelProto; about: unknown } {
  try {
    const model = fromBinary(ModelProtoSchema, bytes);
    const about = model.metadataProps.find(({ key }) => key === METADATA_KEY);
    if (model.graph) return { model, about: about && JSON.parse(about.value) };
  } catch {
    // Fall through to the error below: the parser's own message, about wire types and offsets, would not help.
  }
  throw new InputError(`This is not an ONNX model, or it is cut short or damaged. ${AGAIN}`);
}

/** Takes only a file's weights. The graph is rebuilt here, so a file cannot make the runtime do anything else. */
export function decodeNetwork(bytes: Uint8Array): Network {
  const { model, about } = parseModel(bytes);
  if (!about) throw new InputError(`This ONNX model does not name the facts that it reads. ${AGAIN}`);
  checkFormat(about, MODEL_FORMAT, MODEL_VERSION);
  const { features, hidden, checksum } = parseWith(aboutSchema, about);
  if (checksumOf(model.graph!, features) !== checksum) {
    throw new InputError(`This model is damaged, or has been edited: its checksum is wrong. ${AGAIN}`);
  }
  const graph = policyGraph({ features, hidden });
  const weights = new Float32Array(graph.size);
  for (const { name, dims, offset, size } of graph.parameters) {
    const stored = model.graph!.initializer.find((tensor) => tensor.name === name)?.rawData;
    if (stored?.length !== size * weights.BYTES_PER_ELEMENT) {
      throw new InputError(`This model does not match its metadata: ${name} is not ${dims.join(" by ")}. ${AGAIN}`);
    }
    weights.set(floatsOf(stored), offset);
  }
  if (!weights.every(Number.isFinite)) throw new InputError(`This model has weights that are not numbers. ${AGAIN}`);
  return { features, hidden, weights };
}

/** Reads a network without checking that this process knows its facts, which is enough to serve it. */
export function readNetwork(path: string): Network {
  const bytes = readBytes(path, MAX_MODEL_BYTES);
  return inFile(path, () => decodeNetwork(bytes));
}

/** Refuses a network that reads a fact which this process does not know. */
export function readPlayable(path: string): Network {
  const network = readNetwork(path);
  const unknown = network.features.find((name) => !canEncode(name));
  if (unknown === undefined) return network;
  throw new InputError(
    `${path} reads the fact ${quote(unknown)}, which this version of Cohabit lacks. Upgrade Cohabit.`,
  );
}

export const TRAINED_FILE = join(PACKAGE_FOLDER, "agents", "trained.onnx");
