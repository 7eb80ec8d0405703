// Builds ONNX graphs from a few layers, each of which knows its own gradient. Every value has three axes: decisions,
// options (or 1), and its width.
import { create } from "@bufbuild/protobuf";
import {
  AttributeProto_AttributeType as AttributeType,
  TensorProto_DataType as DataType,
  type ModelProto,
  ModelProtoSchema,
  type NodeProto,
  NodeProtoSchema,
  type TensorProto,
  TensorProtoSchema,
  type ValueInfoProto,
  ValueInfoProtoSchema,
} from "onnx-buf";

const OPSET = 17n;
const IR_VERSION = 8n;
/** Inputs are squashed by x / (1 + |x| / INPUT_LIMIT): close to a logarithm over the facts' range, and much cheaper. */
const INPUT_LIMIT = 4;

export interface Value {
  readonly name: string;
  readonly width: number;
  /** The value depends on no parameter, so it needs no gradient. */
  readonly isFixed: boolean;
}

export interface Parameter {
  readonly name: string;
  readonly dims: readonly number[];
  /** The parameter's place in the flat list of all weights. */
  readonly offset: number;
  readonly size: number;
}

type Dims = readonly (number | string)[];

export const bytesOf = (values: Float32Array): Uint8Array<ArrayBuffer> =>
  new Uint8Array(values.buffer as ArrayBuffer, values.byteOffset, values.byteLength);

/** Reads bytes as floats. It copies them, since they may not be aligned. */
export const floatsOf = (bytes: Uint8Array): Float32Array => new Float32Array(Uint8Array.from(bytes).buffer);

export const gradientName = (parameter: string): string => `${parameter}.gradient`;

export const weightsOf = (weights: Float32Array, { offset, size }: Parameter): Float32Array =>
  weights.subarray(offset, offset + size);

function floatInfo(name: string, dims: Dims): ValueInfoProto {
  const dim = dims.map((size) => ({
    value:
      typeof size === "string"
        ? ({ case: "dimParam", value: size } as const)
        : ({ case: "dimValue", value: BigInt(size) } as const),
  }));
  const value = { elemType: DataType.FLOAT, shape: { dim } };
  return create(ValueInfoProtoSchema, { name, type: { value: { case: "tensorType", value } } });
}

function floatTensor(name: string, dims: readonly number[], values: Float32Array): TensorProto {
  return create(TensorProtoSchema, {
    name,
    dims: dims.map(BigInt),
    dataType: DataType.FLOAT,
    rawData: bytesOf(values),
  });
}

export class Graph {
  readonly parameters: Parameter[] = [];
  private readonly nodes: NodeProto[] = [];
  private readonly constants = new Map<string, TensorProto>();
  private readonly inputs: ValueInfoProto[] = [];
  private outputs: ValueInfoProto[] = [];
  /** The backward step of each value, in the order of the forward pass. */
  private readonly tape: { readonly value: Value; passBack(gradient: string): void }[] = [];
  private readonly gradients = new Map<string, string>();

  get size(): number {
    return this.parameters.reduce((sum, { size }) => sum + size, 0);
  }

  /** Adds an input. Large values are squashed, so that metres, counts and flags need no scaling of their own. */
  input(name: string, width: number): Value {
    this.inputs.push(floatInfo(name, ["decisions", "options", width]));
    const size = this.node("Mul", [this.node("Abs", [name]), this.constant(1 / INPUT_LIMIT)]);
    return { name: this.node("Div", [name, this.node("Add", [size, this.constant(1)])]), width, isFixed: true };
  }

  linear(name: string, x: Value, width: number, { hasBias = true } = {}): Value {
    const weight = this.parameter(`${name}.weight`, [x.width, width]);
    const bias = hasBias ? this.parameter(`${name}.bias`, [width]) : undefined;
    const product = this.node("MatMul", [x.name, weight]);
    return this.record(bias ? this.node("Add", [product, bias]) : product, width, (gradient) => {
      const rows = this.reshape(gradient, [-1, width]);
      this.node("Gemm", [this.reshape(x.name, [-1, x.width]), rows], { transA: 1 }, gradientName(weight));
      if (bias) this.node("ReduceSum", [rows, this.integers([0])], { keepdims: 0 }, gradientName(bias));
      if (!x.isFixed) this.addGradient(x, this.node("MatMul", [gradient, this.node("Transpose", [weight])]));
    });
  }

  relu(x: Value): Value {
    const y = this.node("Relu", [x.name]);
    return this.record(y, x.width, (gradient) =>
      this.addGradient(x, this.node("Mul", [gradient, this.where("Greater", y, this.constant(0))])),
    );
  }

  /** Max-pools over a decision's options. A duplicated option, as in padding, does not change the result. */
  pool(x: Value): Value {
    const y = this.node("ReduceMax", [x.name], { axes: [1] });
    return this.record(y, x.width, (gradient) => {
      const isLargest = this.where("GreaterOrEqual", x.name, y);
      const share = this.node("Div", [gradient, this.sumOverOptions(isLargest)]);
      this.addGradient(x, this.node("Mul", [isLargest, share]));
    });
  }

  /** Adds a pooled value to every option of its decision (a broadcast sum). */
  spread(x: Value, pooled: Value): Value {
    return this.record(this.node("Add", [x.name, pooled.name]), x.width, (gradient) => {
      this.addGradient(x, gradient);
      this.addGradient(pooled, this.sumOverOptions(gradient));
    });
  }

  /** Makes a value of width 1 the graph's output, without its last axis. */
  output(name: string, x: Value): void {
    this.node("Squeeze", [x.name, this.integers([2])], {}, name);
    this.outputs.push(floatInfo(name, ["decisions", "options"]));
  }

  /** Adds the backward pass: the loss's gradient for the output becomes an input, and the parameters' gradients the outputs. */
  differentiate(upstream: string): void {
    this.inputs.push(floatInfo(upstream, ["decisions", "options"]));
    this.addGradient(this.tape.at(-1)!.value, this.node("Unsqueeze", [upstream, this.integers([2])]));
    for (const { value, passBack } of this.tape.toReversed()) passBack(this.gradients.get(value.name)!);
    this.outputs = this.parameters.map(({ name, dims }) => floatInfo(gradientName(name), dims));
  }

  /** Builds the ONNX model, with `weights` stored in it. Without them, the parameters become inputs. */
  model(weights?: Float32Array): ModelProto {
    const { parameters } = this;
    const stored = weights ? parameters.map((each) => floatTensor(each.name, each.dims, weightsOf(weights, each))) : [];
    const fed = weights ? [] : parameters.map(({ name, dims }) => floatInfo(name, dims));
    return create(ModelProtoSchema, {
      irVersion: IR_VERSION,
      producerName: "cohabit",
      opsetImport: [{ version: OPSET }],
      graph: {
        name: "cohabit",
        node: this.nodes,
        initializer: [...stored, ...this.constants.values()],
        input: [...this.inputs, ...fed],
        output: this.outputs,
      },
    });
  }

  private node(
    opType: string,
    input: string[],
    attributes: Record<string, number | number[]> = {},
    as?: string,
  ): string {
    const name = as ?? `${opType}_${this.nodes.length}`;
    const attribute = Object.entries(attributes).map(([name, value]) =>
      Array.isArray(value)
        ? { name, type: AttributeType.INTS, ints: value.map(BigInt) }
        : { name, type: AttributeType.INT, i: BigInt(value) },
    );
    this.nodes.push(create(NodeProtoSchema, { name, opType, input, output: [name], attribute }));
    return name;
  }

  private parameter(name: string, dims: readonly number[]): string {
    this.parameters.push({ name, dims, offset: this.size, size: dims.reduce((a, b) => a * b) });
    return name;
  }

  private record(name: string, width: number, passBack: (gradient: string) => void): Value {
    const value = { name, width, isFixed: false };
    this.tape.push({ value, passBack });
    return value;
  }

  private addGradient({ name }: Value, gradient: string): void {
    const earlier = this.gradients.get(name);
    this.gradients.set(name, earlier ? this.node("Add", [earlier, gradient]) : gradient);
  }

  private constant(value: number): string {
    const name = `constant_${value}`;
    this.constants.set(name, floatTensor(name, [], Float32Array.of(value)));
    return name;
  }

  /** 1 where the comparison holds, and 0 elsewhere. */
  private where(comparison: string, left: string, right: string): string {
    return this.node("Cast", [this.node(comparison, [left, right])], { to: DataType.FLOAT });
  }

  private integers(values: readonly number[]): string {
    const name = `integers_${values.join("_")}`;
    const contents = { dims: [BigInt(values.length)], dataType: DataType.INT64, int64Data: values.map(BigInt) };
    this.constants.set(name, create(TensorProtoSchema, { name, ...contents }));
    return name;
  }

  private reshape(name: string, dims: readonly number[]): string {
    return this.node("Reshape", [name, this.integers(dims)]);
  }

  private sumOverOptions(name: string): string {
    return this.node("ReduceSum", [name, this.integers([1])]);
  }
}
