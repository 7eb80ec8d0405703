// A script, since the adapter is chosen by a process's environment. It prints what each device makes of the same inputs.
import type { ModelProto } from "onnx-buf";
import { weightsOf } from "../../../server/network/graph.js";
import { INPUT, policyGraph } from "../../../server/network/network.js";
import { openSession, type Tensor } from "../../../server/network/runtime.js";
import { Random } from "../../../sim/random.js";

const [DECISIONS, OPTIONS, WIDTH] = [3, 7, 5];
const random = Random.of("devices");
const numbers = (length: number, bound: number) => Float32Array.from({ length }, () => random.between(-bound, bound));

const graph = policyGraph({ features: Array(WIDTH).fill("fact"), hidden: 16 });
const weights = numbers(graph.size, 0.5);
// Zeros, and an option that is given twice, as in padding: there the gradients of Relu and the pooling have their edges.
const data = numbers(DECISIONS * OPTIONS * WIDTH, 3).map((value) => (Math.abs(value) < 1 ? 0 : value));
data.copyWithin(WIDTH, 0, WIDTH);
const features = { [INPUT]: { data, dims: [DECISIONS, OPTIONS, WIDTH] } };

async function onBoth(model: ModelProto, inputs: Record<string, Tensor>) {
  const results: Record<string, number[]>[] = [];
  for (const device of ["cpu", "webgpu"] as const) {
    const session = await openSession(model, { device });
    const outputs = Object.entries(await session.run(inputs));
    results.push(Object.fromEntries(outputs.map(([name, values]) => [name, [...values]])));
    await session.close();
  }
  return results;
}

const inference = await onBoth(graph.model(weights), features);

const lacking = graph.model(weights);
lacking.graph!.node = lacking.graph!.node.map((node) =>
  node.opType === "Abs" ? { ...node, opType: "Softsign" } : node,
);
const fallback = await onBoth(lacking, features).catch((error) => error.message);

graph.differentiate("upstream");
const gradients = await onBoth(graph.model(), {
  ...features,
  upstream: { data: numbers(DECISIONS * OPTIONS, 1), dims: [DECISIONS, OPTIONS] },
  ...Object.fromEntries(
    graph.parameters.map((each) => [each.name, { data: weightsOf(weights, each), dims: each.dims }]),
  ),
});
console.log(JSON.stringify({ inference, gradients, fallback }));
