// A network as a standard .onnx file, whose metadata names the facts that it reads.

import { createHash } from "node:crypto";
import { join } from "node:path";
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { type GraphProto, GraphProtoSchema, ModelProtoSchema, StringStringEntryProtoSchema } from "onnx-buf";
import { z } from "zod";
import { canEncode, featureNames } from "../../agents/features/encoder.js";
import { InputError, parseWith, quote, suggestion } from "../../sim/errors.js";
import { checkFormat } from "../../sim/validation/define.js";
import { inFile, readBytes } from "../disk/files.js";
import { PACKAGE_FOLDER } from "../process/version.js";
import { type AnyNetwork, isCustom } from "./contract.js";
import { floatsOf } from "./graph.js";
import { inspectModel, notOnnx } from "./inspect.js";
import { MAX_HIDDEN, type Network, policyGraph } from "./network.js";

const MODEL_FORMAT = "cohabit-policy";
const MODEL_VERSION = 1;
const METADATA_KEY = "cohabit";
/** The limit for a compact network, and for any network that is uploaded to a policy server. */
export const MAX_MODEL_BYTES = 32_000_000;
const MAX_CUSTOM_MODEL_BYTES = 1_000_000_000;
const MAX_METADATA_BYTES = 1_000_000;
const AGAIN = "Copy it again, or write one with cohabit train.";

const customSchema = z.object({ features: z.array(z.string().max(100)).min(1).max(4096) });

const compactSchema = customSchema.extend({
  hidden: z.int().min(1).max(MAX_HIDDEN),
  temperature: z.number().positive().optional(),
  /** Protocol buffers have no checksum, so without this one a damaged weight would pass for a good one. */
  checksum: z.string(),
});

function checksumOf(graph: GraphProto, features: readonly string[]): string {
  return createHash("sha256").update(JSON.stringify(features)).update(toBinary(GraphProtoSchema, graph)).digest("hex");
}

export function encodeNetwork(network: Network): Uint8Array {
  const { features, hidden, weights, temperature } = network;
  const model = policyGraph(network).model(weights);
  const checksum = checksumOf(model.graph!, features);
  const value = JSON.stringify({
    format: MODEL_FORMAT,
    version: MODEL_VERSION,
    features,
    hidden,
    temperature,
    checksum,
  });
  model.metadataProps.push(create(StringStringEntryProtoSchema, { key: METADATA_KEY, value }));
  return toBinary(ModelProtoSchema, model);
}

/** Calls a parser, whose own message, about wire types and offsets, would not help. */
function parsed<Value>(parse: () => Value, error = notOnnx): Value {
  try {
    return parse();
  } catch {
    throw error();
  }
}

/** Inspects a file, and returns Cohabit's entry in its metadata. */
function aboutIn(bytes: Uint8Array): object {
  const text = inspectModel(bytes)
    .filter(({ length }) => length <= MAX_METADATA_BYTES)
    .map((entry) => parsed(() => fromBinary(StringStringEntryProtoSchema, entry)))
    .find(({ key }) => key === METADATA_KEY)?.value;
  const advice = `Its metadata needs the key "${METADATA_KEY}", with JSON such as {"format": "${MODEL_FORMAT}", "version": ${MODEL_VERSION}, "features": ["wanted", "distance"]}.`;
  if (text === undefined) throw new InputError(`This ONNX model does not name the facts that it reads. ${advice}`);
  const about = parsed(
    () => JSON.parse(text),
    () => new InputError(`This model's metadata is not JSON. ${advice}`),
  );
  checkFormat(about, MODEL_FORMAT, MODEL_VERSION);
  return about;
}

/** Takes only a file's weights. The graph is rebuilt here, so a file cannot make the runtime do anything else. */
function compactNetworkIn(bytes: Uint8Array, about: object): Network {
  const { features, hidden, temperature, checksum } = parseWith(compactSchema, about);
  const model = bytes.length <= MAX_MODEL_BYTES ? parsed(() => fromBinary(ModelProtoSchema, bytes)) : undefined;
  if (!model || checksumOf(model.graph!, features) !== checksum) {
    throw new InputError(
      `This model is damaged, or has been edited: its checksum is wrong. Copy it again or, if you edited it, remove "checksum" from its metadata.`,
    );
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
  return { features, hidden, weights, ...(temperature && { temperature }) };
}

/** Decodes any network. Only those that Cohabit wrote have a checksum in their metadata. */
export function decodeNetwork(bytes: Uint8Array): AnyNetwork {
  const about = aboutIn(bytes);
  if ("checksum" in about) return compactNetworkIn(bytes, about);
  const { features } = parseWith(customSchema, about);
  const file = new Uint8Array(new SharedArrayBuffer(bytes.length));
  file.set(bytes);
  return { features, file, version: createHash("sha256").update(bytes).digest("hex").slice(0, 16) };
}

/** Refuses a custom network, for which Cohabit has no gradients. */
export function requireCompact(network: AnyNetwork, name = "This model"): Network {
  if (!isCustom(network)) return network;
  throw new InputError(
    `${name} has a graph of its own, and Cohabit trains only its own networks. To learn from it, use it as --teacher onnx:FILE.`,
  );
}

/** Reads a network without checking that this process knows its facts, which is enough to serve it. */
export function readNetwork(path: string): AnyNetwork {
  const bytes = readBytes(path, MAX_CUSTOM_MODEL_BYTES);
  return inFile(path, () => decodeNetwork(bytes));
}

/** Refuses a network that reads a fact which this process does not know. */
export function readPlayable(path: string): AnyNetwork {
  const network = readNetwork(path);
  const unknown = network.features.find((name) => !canEncode(name));
  if (unknown === undefined) return network;
  throw new InputError(
    `${path} reads the fact ${quote(unknown)}, which this version of Cohabit lacks.${suggestion(unknown, featureNames()) || " Upgrade Cohabit."}`,
  );
}

/** The file of a network that ships with the package. */
export const shippedFile = (name: string): string => join(PACKAGE_FOLDER, "agents", `${name}.onnx`);
