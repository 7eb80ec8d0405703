// Checks that an ONNX file holds only a computation, before ONNX Runtime sees it. The check follows ONNX's schema through
// the file's bytes, so it reaches every tensor and node wherever it is nested, and builds no objects for a large file.
import type { DescMessage } from "@bufbuild/protobuf";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { FunctionProtoSchema, ModelProtoSchema, NodeProtoSchema, TensorProtoSchema } from "onnx-buf";
import { InputError, quote } from "../../sim/errors.js";

const MAX_MESSAGES = 1_000_000;
/** Protocol Buffers' own limit, which ONNX Runtime would apply too. */
const MAX_DEPTH = 100;

const STANDARD_DOMAINS = ["", "ai.onnx", "ai.onnx.ml"];
/** ONNX Runtime has its own operators in these domains, and would run one in place of a model's function of the same name. */
const RUNTIME_DOMAINS = /^(?:com\.microsoft|com\.ms|ai\.onnx|org\.pytorch|trt)\b/;
/** A standard operator that opens the locale which the model names. */
const READS_A_LOCALE = "StringNormalizer";

const ABOUT_FILE = { graph: ModelProtoSchema.field.graph, metadata: ModelProtoSchema.field.metadataProps };
const { externalData, dataLocation } = TensorProtoSchema.field;
/** The fields that name an operator, in a node that calls it and in a function that defines it. */
const NAMING = new Map<unknown, "domain" | "name">([
  [NodeProtoSchema.field.domain, "domain"],
  [NodeProtoSchema.field.opType, "name"],
  [FunctionProtoSchema.field.domain, "domain"],
  [FunctionProtoSchema.field.name, "name"],
]);

interface Findings {
  messages: number;
  hasGraph: boolean;
  /** Each entry of the model's metadata, still encoded. */
  readonly metadata: Uint8Array[];
  /** The operators outside the standard domains, as `domain::name`. */
  readonly called: Set<string>;
  readonly defined: Set<string>;
}

export const notOnnx = (): InputError =>
  new InputError("This is not an ONNX model, or it is cut short or damaged. Copy or export it again.");

const readsFiles = (): InputError =>
  new InputError(
    "This model keeps weights in another file (external data), and a model may not read files. Save it as one file: in PyTorch, export with external_data=False.",
  );

function noteOperator(schema: DescMessage, domain: string, name: string, { called, defined }: Findings): void {
  if (schema === FunctionProtoSchema && !RUNTIME_DOMAINS.test(domain)) defined.add(`${domain}::${name}`);
  if (schema !== NodeProtoSchema) return;
  if (name === READS_A_LOCALE) throw new InputError(`This model uses ${name}, which reads files. Export it without.`);
  if (!STANDARD_DOMAINS.includes(domain)) called.add(`${domain}::${name}`);
}

function walk(schema: DescMessage, bytes: Uint8Array, depth: number, findings: Findings): void {
  if (++findings.messages > MAX_MESSAGES || depth > MAX_DEPTH) {
    throw new InputError(
      `This model's graph is too large: it may have ${MAX_MESSAGES} parts (nodes, attributes and tensors), nested ${MAX_DEPTH} deep.`,
    );
  }
  const reader = new BinaryReader(bytes);
  const operator = { domain: "", name: "" };
  while (reader.pos < reader.len) {
    const [number, wireType] = reader.tag();
    const field = schema.fields.find((each) => each.number === number);
    if (wireType === WireType.StartGroup || (!field && !findings.hasGraph && depth === 0)) throw notOnnx();
    // A field that ONNX adds later might hold a tensor or a node, which this check would then miss.
    if (!field) {
      throw new InputError(
        `This model is damaged, or uses a newer part of ONNX than Cohabit can check (field ${number} of ${schema.name}).`,
      );
    }
    if (field === externalData) throw readsFiles();
    if (field === dataLocation && wireType === WireType.Varint) {
      if (reader.int32() !== 0) throw readsFiles();
    } else if (wireType !== WireType.LengthDelimited) reader.skip(wireType);
    else if (NAMING.has(field)) operator[NAMING.get(field)!] = Buffer.from(reader.bytes()).toString("latin1");
    else {
      const contents = reader.bytes();
      if (field.message) walk(field.message, contents, depth + 1, findings);
      if (field === ABOUT_FILE.metadata) findings.metadata.push(contents);
      findings.hasGraph ||= field === ABOUT_FILE.graph;
    }
  }
  noteOperator(schema, operator.domain, operator.name, findings);
}

/** Refuses a file that is not ONNX, or that could read other files. Returns the encoded entries of its metadata. */
export function inspectModel(bytes: Uint8Array): Uint8Array[] {
  const findings: Findings = { messages: 0, hasGraph: false, metadata: [], called: new Set(), defined: new Set() };
  try {
    walk(ModelProtoSchema, bytes, 0, findings);
  } catch (error) {
    // The reader's own message, about wire types and offsets, would not help.
    throw error instanceof InputError ? error : notOnnx();
  }
  if (!findings.hasGraph) throw notOnnx();
  const custom = [...findings.called].find((operator) => !findings.defined.has(operator));
  if (custom === undefined) return findings.metadata;
  throw new InputError(
    `This model uses the custom operator ${quote(custom)}. Export it with ONNX's standard operators only.`,
  );
}
