// Small ONNX graphs that Cohabit did not build, good and bad.
import { create, toBinary } from "@bufbuild/protobuf";
import { AttributeProto_AttributeType as Attribute, ModelProtoSchema, TensorProto_DataType as Type } from "onnx-buf";

export const FACTS = ["wanted", "skill=Explore", "distance"];

export function value(name, elemType, dims) {
  const dim = dims.map((size) => ({
    value: typeof size === "string" ? { case: "dimParam", value: size } : { case: "dimValue", value: BigInt(size) },
  }));
  return { name, type: { value: { case: "tensorType", value: { elemType, shape: { dim } } } } };
}

export const floats = (name, dims, floatData) => ({ name, dims: dims.map(BigInt), dataType: Type.FLOAT, floatData });
const wholes = (name, ...all) => ({
  name,
  dims: [BigInt(all.length)],
  dataType: Type.INT64,
  int64Data: all.map(BigInt),
});

/** A node from a line such as "y = Add a b". */
export function node(line, ...attribute) {
  const [output, , opType, ...input] = line.split(" ");
  return { opType, input: input.map((name) => (name === "-" ? "" : name)), output: [output], attribute };
}
const whole = (name, i) => ({ name, type: Attribute.INT, i: BigInt(i) });
export const subgraph = (name, g) => ({ name, type: Attribute.GRAPH, g });

export const FEATURES = value("features", Type.FLOAT, ["decisions", "options", FACTS.length]);
const MASK = value("mask", Type.BOOL, ["decisions", "options"]);
export const STATE = value("state", Type.FLOAT, ["decisions", 1]);
export const LOGITS = value("logits", Type.FLOAT, ["decisions", "options"]);
const WEIGHTS = [2, 1, -0.25];

/** A model whose `nodes` go on from `own`, the weighted sum of each option's features. */
export function modelOf(nodes, { about = {}, model = {}, weights = WEIGHTS, ...graph } = {}) {
  const constants = [floats("weights", [3], weights), floats("one", [], [1])];
  const metadata = { format: "cohabit-policy", version: 1, features: FACTS, ...about };
  const proto = create(ModelProtoSchema, {
    irVersion: 8n,
    opsetImport: [{ version: 18n }, { domain: "mine", version: 1n }],
    metadataProps: [{ key: "cohabit", value: JSON.stringify(metadata) }],
    graph: {
      name: "test",
      input: [FEATURES],
      output: [LOGITS],
      ...graph,
      node: ["own = MatMul features weights", ...nodes].map((each) => (typeof each === "string" ? node(each) : each)),
      initializer: [...constants, wholes("across", 0), wholes("along", 1), ...(graph.initializer ?? [])],
    },
    ...model,
  });
  return toBinary(ModelProtoSchema, proto);
}

export const PLAIN = ["logits = Identity own"];
/** Takes no mask, and would be misled by padding. */
export const CENTRED = ["mean = ReduceMean own along", "logits = Sub own mean"];

export const ownScores = (features) =>
  Array.from({ length: features.length / 3 }, (_, option) =>
    WEIGHTS.reduce((sum, weight, fact) => sum + weight * features[3 * option + fact], 0),
  );

const MASKED = [node("real = Cast mask", whole("to", Type.FLOAT)), "count = ReduceSum real along"];
/** Its state is the number of options that it has seen, and its logits are `own` times the cosine of that. */
export const RECURRENT = modelOf(
  [...MASKED, "next_state = Add state count", "factor = Cos next_state", "logits = Mul own factor"],
  { input: [FEATURES, MASK, STATE], output: [LOGITS, { ...STATE, name: "next_state" }] },
);
export const COUNTER = modelOf(["next_state = Add state one", "factor = Log next_state", "logits = Mul own factor"], {
  weights: [0, 1, 0],
  input: [FEATURES, STATE],
  output: [LOGITS, { ...STATE, name: "next_state" }],
});
export const IGNORES_MASK = modelOf(CENTRED, { input: [FEATURES, MASK] });
export const MIXES_DECISIONS = modelOf(["all = ReduceSum own across", "logits = Add own all"]);

/** Loops for ever if the largest score is over `limit`. */
export function hangsOver(limit) {
  const body = {
    name: "body",
    input: [value("turn", Type.INT64, []), value("goes", Type.BOOL, []), { ...LOGITS, name: "before" }],
    node: [node("goesOn = Identity goes"), node("after = Neg before")],
    output: [value("goesOn", Type.BOOL, []), { ...LOGITS, name: "after" }],
  };
  const largest = node("largest = ReduceMax own", whole("keepdims", 0));
  const nodes = [largest, "isOver = Greater largest limit", node("logits = Loop - isOver own", subgraph("body", body))];
  return modelOf(nodes, { initializer: [floats("limit", [], [limit])] });
}

/** A small file that fills a tensor of 600 MB for each decision. */
export const GREEDY_FOR_MEMORY = modelOf(
  ["best = ReduceMax own along", "big = Expand best size", "sum = ReduceSum big along", "logits = Add own sum"],
  { initializer: [wholes("size", 1, 150_000_000)] },
);
