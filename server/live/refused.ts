import { InputError } from "../../sim/errors.js";
import type { Refusal, RefusalCode } from "./protocol.js";

/** A refused request, with a code for the client. A refusal changes nothing on the server. */
export class Refused extends InputError {
  constructor(
    readonly code: RefusalCode,
    message: string,
  ) {
    super(message);
  }
}

/** Turns an error into a reply. A server fault goes only to `report`, since its message may reveal paths. */
export function refusalOf(error: unknown, report: (error: unknown) => void): Refusal {
  if (error instanceof Refused) return { code: error.code, message: error.message };
  if (error instanceof InputError) return { code: "invalid", message: error.message };
  report(error);
  return { code: "failed", message: "The server failed. Its output says why." };
}
