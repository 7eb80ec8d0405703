// Learns a few laws from a team's episodes. This is the first stage of LLawCo.
import { isCheckable, type Law } from "../../agents/harness/laws.js";
import type { Analyst } from "../analyst/analyst.js";
import type { Trace } from "../analyst/trace.js";
import { type LawBreaks, lawBreaksOf } from "./evidence.js";
import { type Reflection, reflectOn } from "./reflect.js";
import { type FoundLaw, searchLaws } from "./search.js";
import { sentenceFor } from "./wording.js";

export interface LawRequest {
  readonly traces: readonly Trace[];
  /** Traces of other tasks, from other houses if possible. A law from the search is kept only if it holds on these too. */
  readonly validation: readonly Trace[];
  readonly analyst: Pick<Analyst, "model">;
  readonly most: number;
  /** The seats whose choices are studied. By default, all. */
  readonly seats?: readonly number[];
}

export interface Evidence {
  /** For a checkable law: how often it was broken. */
  readonly learning?: LawBreaks;
  readonly validation?: LawBreaks;
  /** For a law that the search found: its measure and strength. */
  readonly search?: Pick<FoundLaw, "measure" | "strength" | "validated">;
}

export interface LearnedLaws {
  /** The most important law comes first. The list may be empty. */
  readonly laws: Law[];
  /** The evidence for each law. */
  readonly evidence: Evidence[];
  /** How many laws failed validation or, for a model's laws, were unusable as given. */
  readonly rejected: number;
  readonly explanations?: Pick<Reflection, "supported" | "dropped" | "unreadable">;
}

export async function learnLaws({ traces, validation, analyst, most, seats }: LawRequest): Promise<LearnedLaws> {
  const counted = (law: Law): Evidence =>
    isCheckable(law)
      ? { learning: lawBreaksOf(law, traces, seats), validation: lawBreaksOf(law, validation, seats) }
      : {};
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
