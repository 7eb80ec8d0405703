import { InputError } from "../../sim/errors.js";
import type { Refusal, RefusalCode } from "./protocol.js";

/** The server will not do what was asked, and nothing has changed. */
export class Refused extends InputError {
  constructor(
    readonly code: RefusalCode,
    message: string,
  ) {
    super(message);
  }
}

/** What a client is told of an error. One that is not its fault goes to `report` alone, since it may name paths. */
export function refusalOf(error: unknown, report: (error: unknown) => void): Refusal {
  if (error instanceof Refused) return { code: error.code, message: error.message };
  if (error instanceof InputError) return { code: "invalid", message: error.message };
  report(error);
  return { code: "failed", message: "The server failed. Its output says why." };
}
