// A `py:module:Class` seat is played by a Python process, which joins the run as any other client would.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { InputError } from "../../sim/errors.js";
import { TOKEN_VARIABLE } from "../http/guard.js";
import { moduleFlags, python } from "../process/python.js";

const MODULE = moduleFlags("cohabit.agent");
const INSTALL =
  "Install Cohabit's Python package there (pip install ./python), or name another Python in COHABIT_PYTHON.";
/** How long the Python process has to exit once it is asked to stop, before it is killed. */
const GRACE_MILLISECONDS = 3000;

/** A hash of the Python module's source. The module is not imported yet, since that may be slow. */
export function digestOfPython(name: string, folder: string | undefined): string {
  if (!/^[\p{ID_Continue}.]+:\p{ID_Continue}+$/u.test(name)) {
    throw new InputError(`Write a Python agent as py:module:Class, as in py:my_agent:Agent, and not py:${name}.`);
  }
  const { error, status, stdout, stderr } = spawnSync(python(), [...MODULE, "--digest", name], {
    cwd: folder || undefined,
    env: { ...process.env, PYTHONIOENCODING: "utf8" },
    encoding: "utf8",
  });
  if (error)
    throw new InputError(`py:${name} needs ${python()}, which cannot be started. Name a Python in COHABIT_PYTHON.`);
  if (status === 0) return stdout.trim().split("\n").at(-1)!;
  const isMissing = /No module named '?cohabit/.test(stderr);
  throw new InputError(
    isMissing
      ? `${python()} cannot import cohabit. ${INSTALL}`
      : `py:${name}: ${stderr.trim().replace(/^error: /, "")}`,
  );
}

interface JoinOptions {
  readonly url: string;
  readonly token: string | undefined;
  readonly seats: readonly number[];
  readonly concurrency: number;
  /** The folder in which the agent's module is looked for first. */
  readonly folder: string | undefined;
}

export interface PythonAgent {
  stop(): Promise<void>;
}

/** Starts a Python agent. Its output goes to standard error to keep --json clean. It stops when its stdin closes. */
export function startPython(name: string, options: JoinOptions, fail: (error: unknown) => void): PythonAgent {
  const { url, token, seats, concurrency, folder } = options;
  const flags = ["--url", url, "--concurrency", `${concurrency}`, ...seats.flatMap((seat) => ["--seat", `${seat}`])];
  const child = spawn(python(), [...MODULE, name, ...flags, "--until-stdin-closes"], {
    cwd: folder || undefined,
    env: { PYTHONUNBUFFERED: "1", ...process.env, [TOKEN_VARIABLE]: token },
    stdio: ["pipe", 2, 2],
  });
  let isWanted = true;
  const ended = once(child, "close").then(([code, signal]) => {
    if (isWanted) fail(new InputError(`py:${name} stopped (${signal ?? `exit ${code}`}). What it printed is above.`));
  }, fail);
  return {
    async stop() {
      isWanted = false;
      child.stdin!.end();
      const killTimer = setTimeout(() => child.kill("SIGKILL"), GRACE_MILLISECONDS);
      await ended;
      clearTimeout(killTimer);
    },
  };
}
