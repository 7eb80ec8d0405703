import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { folderWith, outcomeOf, start } from "../cli/support.js";
import { describeWith } from "../support/needs.js";
import { freePort } from "../support/ports.js";

export function describeWithRedis(title: string, suite: () => void) {
  const found = ["redis-server", "valkey-server"].find((name) => spawnSync(name, ["--version"]).status === 0);
  server = found;
  return describeWith(title, "redis-server or valkey-server", found, suite);
}

let server: string | undefined;

async function kill(child: ChildProcess): Promise<void> {
  if (child.kill("SIGKILL")) await once(child, "exit");
}

/** It keeps nothing on disk, so a restart loses every job. */
export async function startRedis(...flags: string[]) {
  const port = await freePort();
  let child: ChildProcess;
  const begin = async (): Promise<void> => {
    child = spawn(server!, ["--port", `${port}`, "--bind", "127.0.0.1", "--save", "", ...flags], { cwd: folderWith() });
    for await (const line of createInterface(child.stdout!)) if (/Ready to accept/.test(line)) break;
    child.stdout!.resume();
  };
  await begin();
  onTestFinished(() => kill(child));
  return { url: `redis://127.0.0.1:${port}`, stop: () => kill(child), begin };
}

/** In a folder of its own, as on another machine. */
export async function startWorker(url: string, flags = "", files = {}) {
  const cwd = folderWith(files);
  const child = start(cwd, `worker --queue ${url} --workers 1 --json ${flags}`);
  const outcome = outcomeOf(child);
  onTestFinished(() => kill(child));
  await Promise.race([once(child.stdout!, "data"), outcome.then(({ stderr }) => Promise.reject(new Error(stderr)))]);
  return { child, outcome, cwd };
}
