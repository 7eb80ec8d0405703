#!/usr/bin/env node
import { CommanderError } from "commander";
import { PromptTooLong } from "../agents/llm/model.js";
import { WorkError, writeError } from "../server/errors.js";
import { tuneEngine } from "../server/tune-engine.js";
import { InputError } from "../sim/errors.js";
import { note } from "./output.js";
import { program } from "./program.js";

const FAILED = 1;
const BAD_INPUT = 2;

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

// A server lives long enough for V8's own settings to pay.
if (!["serve", "policy-server"].includes(process.argv[2]!)) tuneEngine();
await program().parseAsync().catch(report);
