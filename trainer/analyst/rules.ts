import type { Findings } from "./analyst.js";
import type { Trace } from "./trace.js";

/** It needs no I/O, so it can run in the thread that played the episode. */
export function diagnoseByRules({ replay: { decisions, events } }: Trace): Findings {
  const diagnoses = events.flatMap((event) => {
    if (event.type !== "result" || event.status !== "refused") return [];
    const step = decisions.findIndex(({ tick, agent }) => tick === event.since && agent === event.agent);
    return step < 0 ? [] : { class: "refused_command" as const, step, evidence: event.feedback };
  });
  return { diagnoses, dropped: 0 };
}
