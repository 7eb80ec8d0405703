// The WebGPU provider has no Sign, and would hand each one to the CPU. Two comparisons give the same numbers.
import { create } from "@bufbuild/protobuf";
import {
  AttributeProto_AttributeType as AttributeType,
  TensorProto_DataType as DataType,
  type ModelProto,
  type NodeProto,
  NodeProtoSchema,
  TensorProtoSchema,
} from "onnx-buf";

const ZERO = "sign.zero";
const TO_FLOAT = [{ name: "to", type: AttributeType.INT, i: BigInt(DataType.FLOAT) }];

function nodeOf(opType: string, input: string[], name: string): NodeProto {
  return create(NodeProtoSchema, { name, opType, input, output: [name], attribute: opType === "Cast" ? TO_FLOAT : [] });
}

function comparisonsFor({ input: [x], output: [y] }: NodeProto): NodeProto[] {
  const sides = ["Greater", "Less"].flatMap((test) => [
    nodeOf(test, [x!, ZERO], `${y}.is${test}`),
    nodeOf("Cast", [`${y}.is${test}`], `${y}.${test}`),
  ]);
  return [...sides, nodeOf("Sub", [`${y}.Greater`, `${y}.Less`], y!)];
}

export function withoutSigns(model: ModelProto): ModelProto {
  const graph = model.graph!;
  const node = graph.node.flatMap((each) => (each.opType === "Sign" ? comparisonsFor(each) : each));
  const zero = create(TensorProtoSchema, { name: ZERO, dataType: DataType.FLOAT, floatData: [0] });
  return { ...model, graph: { ...graph, node, initializer: [...graph.initializer, zero] } };
}
