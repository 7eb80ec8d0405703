// Most of a short command's time goes to loading and compiling code and to building houses. So the commands that leave
// nothing behind in their process share a few long-lived ones, across all the files that a test worker runs.
import { fork } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

/** These load a plugin or a Python process, open a device or a lasting connection, or measure the process itself. */
const NEEDS_OWN_PROCESS =
  /^(?:serve|mcp|agent|view|worker|policy-server|bench) |\b(?:py|lm):|\bremote\b|--(?:plugin|device|policy-server|queue|minutes)/;
/** A command waits this long for a free process before it starts another, since the busy one may be waiting for it. */
const PATIENCE_MILLISECONDS = 3000;
/** A module that only computes, with no use of its process, a timer or a promise of its own. */
const PLAIN_MODULE = /^(?!.*(?:process|console|node:|Promise|setTimeout|setInterval|await|throw|while|for \(;))/s;
const END_MARK = /\0(.*)\0$/;

// Test modules are loaded again for each file, and globals are not.
globalThis.warmCommands ??= { idle: [], started: 0, lastActivity: 0, modules: new Map() };
const pool = globalThis.warmCommands;

/** Whether the js: agents in a folder may share a process. Node keeps a module once it is imported, so none may have been edited. */
function hasOnlyPlainAgents(cwd: string): boolean {
  const texts = readdirSync(cwd).flatMap((name) =>
    /\.[cm]?js$/.test(name) ? readFileSync(join(cwd, name), "utf8") : [],
  );
  if (!pool.modules.has(cwd)) pool.modules.set(cwd, texts.join());
  return texts.length > 0 && pool.modules.get(cwd) === texts.join() && texts.every((text) => PLAIN_MODULE.test(text));
}

async function freeProcess() {
  while (pool.idle.length === 0 && pool.started > 0 && Date.now() - pool.lastActivity < PATIENCE_MILLISECONDS)
    await setTimeout(5);
  pool.lastActivity = Date.now();
  if (pool.idle.length > 0) return pool.idle.pop();
  pool.started++;
  const child = fork(join(import.meta.dirname, "command-server.mjs"), { execArgv: [], silent: true });
  return child.once("exit", () => {
    pool.started--;
    pool.idle = pool.idle.filter((other) => other !== child);
  });
}

/** The text up to the end mark, and the exit code in it. If the process dies, there is no mark. */
function readToMark(stream): Promise<{ text: string; code: unknown }> {
  return new Promise((resolve) => {
    let text = "";
    const finish = (code) => {
      stream.off("data", add).off("end", finish);
      resolve({ text: text.replace(END_MARK, ""), code });
    };
    const add = (piece) => {
      text += piece;
      if (piece.endsWith("\0") && END_MARK.test(text)) finish(JSON.parse(END_MARK.exec(text)[1]));
    };
    stream.setEncoding("utf8").on("data", add).on("end", finish);
  });
}

/** The command's outcome, or undefined if it needs a process of its own. */
export async function runWarm(cwd: string, args: string[]) {
  if (NEEDS_OWN_PROCESS.test(`${args.join(" ")} `)) return undefined;
  const allowsUserCode = hasOnlyPlainAgents(cwd);
  if (!allowsUserCode && /\bjs:/.test(args.join(" "))) return undefined;
  const child = await freeProcess();
  child.send({ cwd, args, env: { ...process.env }, allowsUserCode });
  const [stdout, stderr] = await Promise.all([readToMark(child.stdout), readToMark(child.stderr)]);
  if (stdout.code !== undefined) pool.idle.push(child);
  return stdout.code === "user code" ? undefined : { code: stdout.code ?? 1, stdout: stdout.text, stderr: stderr.text };
}
