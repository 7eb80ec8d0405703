// The `rules` analyst, which runs every checker on every step.
import { type Diagnosis, type DiagnosisReport, ERROR_CLASSES } from "./analyst.js";
import { evidenceFor } from "./classes.js";
import type { Trace } from "./trace.js";
import { TraceIndex } from "./trace-index.js";

/** Diagnoses a trace. It does no I/O, so it can run in the thread that played the episode. */
export function diagnoseByRules(trace: Trace): DiagnosisReport {
  const indexed = new TraceIndex(trace);
  const diagnoses: Diagnosis[] = [];
  for (let step = 0; step < trace.steps.length; step++) {
    for (const kind of ERROR_CLASSES) {
      const evidence = evidenceFor(indexed, kind, step);
      // A repeated refusal counts once, as the more serious `repeated_failure`.
      if (!evidence || (kind === "refused_command" && evidenceFor(indexed, "repeated_failure", step))) continue;
      diagnoses.push({ class: kind, step, evidence });
    }
  }
  return { diagnoses, dropped: 0 };
}
