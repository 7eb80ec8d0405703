// Runs the command that process.argv names, and turns an expected error into a message and an exit code.
import { CommanderError } from "commander";
import { PromptTooLong } from "../agents/llm/model.js";
import { WorkError } from "../scenarios/disk/errors.js";
import { explainThreadExit } from "../server/process/user-code.js";
import { InputError } from "../sim/errors.js";
import { program } from "./program.js";
import { note } from "./terminal/output.js";

const FAILED = 1;
const BAD_INPUT = 2;

export function report(error: unknown): void {
  if (error instanceof CommanderError) {
    // Commander has already printed its own error message.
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

export async function execute(): Promise<void> {
  await program()
    .parseAsync()
    .catch((error) => report(explainThreadExit(error)));
}
