import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Redis } from "ioredis";
import { expect, onTestFinished, vi } from "vitest";
import { startWorker as startWorkerHere } from "../../../server/queue/worker.js";
import { InputError } from "../../../sim/errors.js";
import { folderWith, outcomeOf, start } from "../../cli/support.js";
import { describeWith } from "../../support/needs.js";
import { freePort } from "../../support/ports.js";

export function describeWithRedis(title: string, suite: () => void) {
  const found = ["redis-server", "valkey-server"].find((name) => spawnSync(name, ["--version"]).status === 0);
  server = found;
  return describeWith(title, "redis-server or valkey-server", found, suite);
}

let server: string | undefined;

async function kill(child: ChildProcess): Promise<void> {
  if (child.kill("SIGKILL")) await once(child, "exit");
}

/** The server keeps no data on disk, so a restart loses every job. */
export async function startRedis(...flags: string[]) {
  const port = await freePort();
  const cwd = folderWith();
  let child: ChildProcess;
  const begin = async (): Promise<void> => {
    child = spawn(server!, ["--port", `${port}`, "--bind", "127.0.0.1", "--save", "", ...flags], { cwd });
    for await (const line of createInterface(child.stdout!)) if (/Ready to accept/.test(line)) break;
    child.stdout!.resume();
  };
  await begin();
  onTestFinished(() => kill(child));
  return { port, url: `redis://127.0.0.1:${port}`, stop: () => kill(child), begin };
}

/** Starts a node of a cluster, with no slots and no peers. `admin` is a plain connection to it. */
export async function startClusterNode(password: string) {
  const busPort = await freePort();
  const flags = { "cluster-enabled": "yes", "cluster-port": busPort, requirepass: password, masterauth: password };
  const node = await startRedis(
    ...Object.entries({ ...flags, "repl-diskless-sync-delay": 0 }).flatMap(([name, value]) => [
      `--${name}`,
      `${value}`,
    ]),
  );
  const admin = new Redis(node.url, { password }).on("error", () => {});
  onTestFinished(() => admin.disconnect());
  const reports = (pattern: RegExp) =>
    vi.waitFor(async () => expect(await admin.cluster("INFO")).toMatch(pattern), { timeout: 30_000 });
  return { ...node, busPort, admin, reports };
}

/** Starts a worker in a folder of its own, as on another machine. */
export async function startWorker(url: string, flags = "", files = {}) {
  const cwd = folderWith(files);
  const child = start(cwd, `worker --queue ${url} --workers 1 --json ${flags}`);
  const outcome = outcomeOf(child);
  onTestFinished(() => kill(child));
  await Promise.race([once(child.stdout!, "data"), outcome.then(({ stderr }) => Promise.reject(new Error(stderr)))]);
  return { child, outcome, cwd };
}

/** Starts a worker in this process, which refuses every job of a run. */
export async function startRefusingWorker(url: string) {
  const handlers = new Map([["run", () => Promise.reject(new InputError("Not here."))]]);
  const worker = await startWorkerHere({ url, threads: 1, handlers, modules: new Map(), onNotice() {} });
  onTestFinished(async () => void (await worker.close()));
}
