#!/usr/bin/env node
import { CommanderError } from "commander";
import { PromptTooLong } from "../agents/llm/model.js";
import { addressSpaceLimit } from "../server/address-space.js";
import { WorkError, writeError } from "../server/errors.js";
import { tuneEngine } from "../server/tune-engine.js";
import { explainThreadExit, setUserCodeAllowed, UserCodeNeeded } from "../server/user-code.js";
import { InputError } from "../sim/errors.js";
import { note } from "./output.js";
import { program } from "./program.js";
import { dieWithSupervisor, isSupervised, tellSupervisor } from "./supervised.js";

const FAILED = 1;
const BAD_INPUT = 2;
/** How long an agent's own timers and connections may keep the process open once the command is finished. */
const LINGER_MILLISECONDS = 3000;

function report(error: unknown): void {
  if (error instanceof CommanderError) {
    // Commander has already printed it.
    process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  } else if (error instanceof InputError || error instanceof WorkError) {
    note(`error: ${error.message}`);
    process.exitCode = error instanceof InputError ? BAD_INPUT : FAILED;
  } else if (error instanceof PromptTooLong) {
    note(`error: A prompt is too long for the model (${error.message}). Give it a larger context.`);
    process.exitCode = FAILED;
  } else {
    throw error;
  }
}

// A reader that has seen enough, such as `head`, is no reason to stop the work or to complain.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") report(writeError("standard output", error));
});
process.stderr.on("error", () => {});

async function runCommand(): Promise<void> {
  // A server lives long enough for V8's own settings to pay.
  if (!["serve", "policy-server"].includes(process.argv[2]!)) tuneEngine();
  await program()
    .parseAsync()
    .catch((error) => report(explainThreadExit(error)));
}

async function runUnderSupervisor(): Promise<void> {
  const exitCode = await (await import("./supervisor.js")).supervise();
  if (exitCode !== 0) process.exitCode = exitCode;
}

if (isSupervised) {
  dieWithSupervisor();
  await runCommand();
  await tellSupervisor({ cohabit: "finished", exitCode: Number(process.exitCode ?? 0) });
  // Exiting would drop what a slow reader has not yet taken.
  await new Promise((flushed) => process.stdout.write("", flushed));
  setTimeout(() => process.exit(), LINGER_MILLISECONDS).unref();
} else if (process.execArgv.some((flag) => flag.startsWith("--inspect"))) {
  // The agent has to run in the process that the debugger is attached to.
  await runCommand();
} else if (addressSpaceLimit() || process.argv.some((word) => /^--plugin|(?:^|[,=])js:/.test(word))) {
  await runUnderSupervisor();
} else {
  // Built-in agents need no second process. A file may still name a js: agent, which shows while the command is planned.
  setUserCodeAllowed(false);
  await runCommand().catch((error) => {
    if (error instanceof UserCodeNeeded) return runUnderSupervisor();
    throw error;
  });
}
