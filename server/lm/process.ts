// Starts the Python learner on this machine. It stops when its standard input closes, so it never outlives Cohabit.
import { spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { z } from "zod";
import { WorkError } from "../../scenarios/disk/errors.js";
import { InputError } from "../../sim/errors.js";
import { TOKEN_VARIABLE } from "../http/guard.js";
import type { Device } from "../network/devices.js";
import { moduleFlags, python } from "../process/python.js";

const MODULE = moduleFlags("cohabit.learner.__main__");
const INSTALL =
  'From a checkout of Cohabit, install it with: pip install "./python[lm]". COHABIT_PYTHON names the Python to use.';
const LESS_MEMORY = "Lower --batch-tokens in training and --concurrency elsewhere, or take a smaller model.";

export const refusalSchema = z.object({ code: z.string(), message: z.string() });
const startupSchema = z.union([z.object({ url: z.string() }), refusalSchema]);

export const outOfMemory = (detail: string): WorkError =>
  new WorkError(`The learner ran out of memory (${detail}). ${LESS_MEMORY}`);

export interface LearnerHost {
  readonly url: string;
  readonly token: string;
  /** For a learner that was started here: resolves with the cause when its process ends. */
  readonly ended?: Promise<WorkError>;
  stop?(): Promise<void>;
}

function requirePackage(): void {
  const { error, status } = spawnSync(python(), [...MODULE, "--help"], { stdio: "ignore" });
  if (status === 0) return;
  const lack = error ? `${python()} cannot be started` : `${python()} lacks Cohabit's package`;
  throw new InputError(`A language model needs Python 3.10 or later with the lm extra, and ${lack}. ${INSTALL}`);
}

function endingOf([code, signal]: readonly unknown[]): WorkError {
  return new WorkError(
    signal === "SIGKILL"
      ? `The learner was killed (SIGKILL), which is what a system does when memory runs out. ${LESS_MEMORY}`
      : `The learner stopped (${signal ?? `exit ${code}`}). What it printed is above.`,
  );
}

/** Finds the learner's first line of JSON, skipping what libraries print before it. */
async function startupMessageIn(lines: AsyncIterable<string>): Promise<z.output<typeof startupSchema> | undefined> {
  for await (const line of lines) if (/^\{"(?:url|code)":/.test(line)) return startupSchema.parse(JSON.parse(line));
  return undefined;
}

export async function startLearner(base: string, device: Device, signal: AbortSignal): Promise<LearnerHost> {
  if (device === "webgpu") throw new InputError("A language model runs on cpu, cuda or mps. Change --device.");
  requirePackage();
  const token = randomBytes(24).toString("hex");
  const child = spawn(python(), [...MODULE, "--device", device, "--until-stdin-closes", "--", base], {
    env: { ...process.env, PYTHONUNBUFFERED: "1", [TOKEN_VARIABLE]: token },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const ended = once(child, "close").then(endingOf);
  const stop = async (): Promise<void> => {
    child.stdin.destroy();
    await ended;
  };
  signal.addEventListener("abort", stop);
  const startup = await startupMessageIn(createInterface(child.stdout));
  child.stdout.resume();
  if (startup && "url" in startup) return { url: startup.url, token, ended, stop };
  await stop();
  signal.throwIfAborted();
  if (!startup) throw await ended;
  throw new InputError(startup.code === "not_installed" ? `${startup.message} ${INSTALL}` : startup.message);
}
