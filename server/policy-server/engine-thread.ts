// The script of the thread that computes. It does one task at a time, and answers in the order that it was asked.
import { parentPort, workerData } from "node:worker_threads";
import { InputError } from "../../sim/errors.js";
import { INPUT, type Network, OUTPUT, policyGraph } from "../network/network.js";
import { openSession, type Placement, type Session, type Tensor, unshared } from "../network/runtime.js";

export type EngineTask =
  | { readonly type: "load"; readonly version: string; readonly network: Network }
  | { readonly type: "run"; readonly version: string; readonly blocks: readonly Tensor[] }
  | { readonly type: "drop"; readonly version: string }
  | { readonly type: "end" };

export type TaskOutcome = Float32Array[] | { readonly isInput: boolean; readonly message: string };

const port = parentPort!;
const sessions = new Map<string, Session>();

async function perform(task: EngineTask): Promise<Float32Array[]> {
  const outputs: Float32Array[] = [];
  if (task.type === "load") {
    const { version, network } = task;
    sessions.set(version, await openSession(policyGraph(network).model(network.weights), workerData as Placement));
  } else if (task.type === "run") {
    const session = sessions.get(task.version)!;
    for (const block of task.blocks) outputs.push((await session.run({ [INPUT]: unshared(block) }))[OUTPUT]!);
  } else {
    for (const version of task.type === "drop" ? [task.version] : sessions.keys()) {
      await sessions.get(version)?.close();
      sessions.delete(version);
    }
  }
  return outputs;
}

let last = Promise.resolve();
port.on("message", (task: EngineTask) => {
  last = last.then(async () => {
    const outcome: TaskOutcome = await perform(task).catch((error: Error) => ({
      isInput: error instanceof InputError,
      message: error.message,
    }));
    if (task.type === "end") port.close();
    else port.postMessage(outcome);
  });
});
