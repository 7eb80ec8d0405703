// The embedded analyst: it puts every class to every step.
import { type Diagnosis, ERROR_CLASSES, type Findings } from "./analyst.js";
import { Casebook } from "./casebook.js";
import { evidenceFor } from "./classes.js";
import type { Trace } from "./trace.js";

/** It needs no I/O, so it can run in the thread that played the episode. */
export function diagnoseByRules(trace: Trace): Findings {
  const book = new Casebook(trace);
  const diagnoses: Diagnosis[] = [];
  for (let step = 0; step < trace.steps.length; step++) {
    for (const kind of ERROR_CLASSES) {
      const evidence = evidenceFor(book, kind, step);
      // A refusal that repeats another is one error, of the graver class.
      if (!evidence || (kind === "refused_command" && evidenceFor(book, "repeated_failure", step))) continue;
      diagnoses.push({ class: kind, step, evidence });
    }
  }
  return { diagnoses, dropped: 0 };
}
