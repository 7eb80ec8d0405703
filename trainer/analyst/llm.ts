import type { Model } from "../../agents/llm/model.js";
import type { Findings } from "./analyst.js";
import { diagnoseByRules } from "./rules.js";
import type { Trace } from "./trace.js";

export async function diagnoseByModel(model: Model, trace: Trace): Promise<Findings> {
  const steps = trace.replay.decisions.map(({ agent, command }, step) => `${step} ${agent}: ${command}`);
  const content = `Give the numbers of the steps that were errors.\n${steps.join("\n")}`;
  const { text } = await model({ messages: [{ role: "user", content }], seed: 0 });
  const cited = new Set(text.match(/\d+/g)?.map(Number));
  const diagnoses = diagnoseByRules(trace).diagnoses.filter(({ step }) => cited.has(step));
  return { diagnoses, dropped: cited.size - diagnoses.length };
}
