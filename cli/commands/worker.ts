import { once } from "node:events";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { Command } from "commander";
import { numberFrom, pluginOption, somePath, wholeNumber } from "../flags/common.js";
import { interruptibly } from "../terminal/interrupt.js";
import { note, plural, print, printJson } from "../terminal/output.js";

interface WorkerFlags {
  queue: string;
  workers?: number;
  plugin?: string[];
  agent?: string[];
  idle?: number;
  json?: boolean;
}

async function work({ queue, workers: threads = availableParallelism(), ...flags }: WorkerFlags): Promise<void> {
  const { digestOfModule } = await import("../../server/plugins/modules.js");
  const { handlerFor } = await import("../../server/executor/executor.js");
  const { startWorker } = await import("../../server/queue/worker.js");
  // Load all plugins now to find clashes before any job, since a thread cannot unload a plugin.
  await (await import("../../server/plugins/load.js")).loadPlugins(flags.plugin);
  const { versionOfAny } = await import("../../server/network/contract.js");
  const { readPlayable } = await import("../../server/network/model-file.js");
  const modules = new Map(
    [...(flags.plugin ?? []), ...(flags.agent ?? [])].map((name) => {
      const file = name.replace(/^(?:js|onnx):/, "");
      const isGraph = /^onnx:|\.onnx$/i.test(name);
      return [isGraph ? versionOfAny(readPlayable(file)) : digestOfModule(file), resolve(file)];
    }),
  );
  const handlers = new Map([
    handlerFor((await import("../../server/runs/rollout.js")).default),
    handlerFor((await import("../../trainer/collect/batch.js")).default),
    handlerFor((await import("../../trainer/harnesses/trial-batch.js")).default),
  ]);
  const idle = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const onBusy = (jobs: number): void => {
    clearTimeout(timer);
    if (jobs === 0 && flags.idle !== undefined) timer = setTimeout(() => idle.abort(), 1000 * flags.idle).unref();
  };
  await interruptibly(async (interrupt) => {
    const worker = await startWorker({ url: queue, threads, handlers, modules, onNotice: note, onBusy });
    onBusy(0);
    if (flags.json) printJson({ url: worker.address, threads });
    else print(`Working for ${worker.address} in ${plural(threads, "thread")}. Ctrl-C stops it.`);
    const stop = AbortSignal.any([interrupt, idle.signal]);
    if (!stop.aborted) await once(stop, "abort");
    note(`Played ${plural(await worker.close(), "episode")}.`);
  });
}

export function workerCommand(): Command {
  return new Command("worker")
    .description("play episodes for the runs, trainings, studies and harness searches that use a queue")
    .requiredOption("--queue <url>", "the Redis or Valkey server, as in redis://127.0.0.1:6379")
    .option("--workers <n>", "how many threads play (default: one for each core)", wholeNumber(1, 256))
    .addOption(pluginOption())
    .option(
      "--agent <file>",
      "a JavaScript agent or an ONNX graph that teams may seat as js:FILE or onnx:FILE; repeatable",
      (path: string, earlier: string[] = []) => [...earlier, somePath(path)],
    )
    .option("--idle <seconds>", "exit after this many seconds without a job (default: never)", numberFrom(1, 1_000_000))
    .option("--json", "print the queue's URL as JSON")
    .action(work);
}
