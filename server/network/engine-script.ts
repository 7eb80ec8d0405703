// The script of an engine's thread or process. It does one task at a time, and answers in the order that it was asked.
import { parentPort } from "node:worker_threads";
import { InputError } from "../../sim/errors.js";
import type { AnyNetwork } from "./contract.js";
import { type PackedArrays, packArrays, unpackArrays } from "./packing.js";
import { openRunner, type Runner, type RunnerInfo } from "./runner.js";
import { loadRuntime, type Placement } from "./runtime.js";
import { startWatchdog } from "./watchdog.js";

export type EngineTask =
  | { readonly type: "load"; readonly id: number; readonly network: AnyNetwork; readonly placement: Placement }
  | { readonly type: "score"; readonly id: number; readonly decisions: PackedArrays }
  | { readonly type: "drop"; readonly id: number }
  | { readonly type: "end" };

type TaskResult = RunnerInfo | PackedArrays | undefined;
export type TaskOutcome = { readonly result: TaskResult } | { readonly isInput: boolean; readonly message: string };

const runners = new Map<number, Runner>();
const watchdog = parentPort ? undefined : startWatchdog(JSON.parse(process.argv[2]!));

async function perform(task: EngineTask): Promise<TaskResult> {
  if (task.type === "score") return packArrays(await runners.get(task.id)!.score(unpackArrays(task.decisions)));
  if (task.type === "load") {
    // Only what follows the loading of the runtime counts against the model's time.
    await loadRuntime();
    watchdog?.begin();
    const runner = await openRunner(task.network, task.placement, watchdog?.begin);
    runners.set(task.id, runner);
    return { stateSize: runner.stateSize, device: runner.device };
  }
  for (const id of task.type === "drop" ? [task.id] : runners.keys()) {
    await runners.get(id)?.close();
    runners.delete(id);
  }
  return undefined;
}

let last = Promise.resolve();
(parentPort ?? process).on("message", (task: EngineTask) => {
  last = last.then(async () => {
    const outcome: TaskOutcome = await perform(task).then(
      (result) => ({ result }),
      (error: Error) => ({ isInput: error instanceof InputError, message: error.message }),
    );
    watchdog?.end();
    if (!parentPort) process.send!(outcome);
    else if (task.type === "end") parentPort.close();
    else parentPort.postMessage(outcome);
  });
});

// Ctrl-C reaches every process of the terminal, but this one must finish the batches that its parent has accepted.
if (!parentPort) for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
