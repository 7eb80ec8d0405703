// From a team's episodes to a few laws that it should keep: the first stage of LLawCo.
import { isCheckable, type Law } from "../../agents/harness/laws.js";
import type { Analyst } from "../analyst/analyst.js";
import type { Trace } from "../analyst/trace.js";
import { type Tally, tallyOf } from "./evidence.js";
import { type Reflection, reflectOn } from "./reflect.js";
import { type Finding, searchLaws } from "./search.js";
import { sentenceFor } from "./wording.js";

export { type Verdict, verdictsOn } from "./verdicts.js";

export interface LawRequest {
  readonly traces: readonly Trace[];
  /** Of other tasks, in other houses if there are any. The search keeps no law that does not hold on these. */
  readonly validation: readonly Trace[];
  readonly analyst: Pick<Analyst, "model">;
  readonly most: number;
  /** Those whose choices are studied. By default, all. */
  readonly seats?: readonly number[];
}

export interface Evidence {
  /** Of a checkable law. */
  readonly learning?: Tally;
  readonly validation?: Tally;
  /** Of a law that the search found. */
  readonly search?: Pick<Finding, "measure" | "strength" | "validated">;
}

export interface LearnedLaws {
  /** The weightiest first. There may be none. */
  readonly laws: Law[];
  /** One for each law. */
  readonly evidence: Evidence[];
  /** The laws that failed validation or, of a model's, that were not usable as given. */
  readonly rejected: number;
  readonly explanations?: Pick<Reflection, "supported" | "dropped" | "unreadable">;
}

export async function learnLaws({ traces, validation, analyst, most, seats }: LawRequest): Promise<LearnedLaws> {
  const counted = (law: Law): Evidence =>
    isCheckable(law) ? { learning: tallyOf(law, traces, seats), validation: tallyOf(law, validation, seats) } : {};
  if (analyst.model) {
    const { laws, rejected, ...explanations } = await reflectOn(analyst.model, traces, { most, seats });
    return { laws: [...laws], evidence: laws.map(counted), rejected, explanations };
  }
  const { findings, rejected } = searchLaws(traces, validation, { most, seats });
  const laws = findings.map(({ kind, condition }): Law => ({ text: sentenceFor(kind, condition), [kind]: condition }));
  const evidence = findings.map(({ measure, strength, validated }, index) => ({
    ...counted(laws[index]!),
    search: { measure, strength, validated },
  }));
  return { laws, evidence, rejected };
}
