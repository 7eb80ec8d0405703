#!/usr/bin/env node
import { writeError } from "../scenarios/disk/errors.js";
import { addressSpaceLimit } from "../server/process/address-space.js";
import { tuneEngine } from "../server/process/tune-engine.js";
import { setUserCodeAllowed, UserCodeNeeded } from "../server/process/user-code.js";
import { dieWithSupervisor, isSupervised, tellSupervisor } from "./terminal/supervised.js";

/** How long an agent's own timers and connections may keep the process open once the command is finished. */
const LINGER_MILLISECONDS = 3000;

// A reader that has seen enough, such as `head`, is no reason to stop the work or to complain.
process.stdout.on("error", async (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") (await import("./execute.js")).report(writeError("standard output", error));
});
process.stderr.on("error", () => {});

async function runCommand(): Promise<void> {
  // The commands are loaded only here, because a process that just supervises another needs none of them.
  const { execute } = await import("./execute.js");
  // The flags suit the simulation, which these commands do little or none of.
  if (!["mcp", "policy-server"].includes(process.argv[2]!)) tuneEngine();
  await execute();
}

async function runUnderSupervisor(): Promise<void> {
  const exitCode = await (await import("./terminal/supervisor.js")).supervise();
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
