import type { Harness } from "../../../agents/harness/schema.js";
import type { ChatRequest, Model } from "../../../agents/llm/model.js";
import type { Task } from "../../../server/tasks/find.js";
import type { Analyst } from "../../../trainer/analyst/analyst.js";
import type { HarnessTrial } from "../../../trainer/harnesses/trial.js";
import { flat } from "../../cli/support.js";
import { RESULT } from "../training/support.js";

/** A folder's worth of small tasks. */
export const flats = (count: number): Record<string, string> =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`tasks/${index}.yaml`, flat(`flat${index}`)]));

export const tasksOf = (family: string, count: number): Task[] =>
  Array.from({ length: count }, (_, index) => ({ family, split: "val", index }));

/** It plays nothing, and counts what it was asked to. */
export function madeUpTrial(isSolved: (harness: Harness, task: Task) => boolean): HarnessTrial & { played: Task[] } {
  const played: Task[] = [];
  const trial: HarnessTrial = async (harness, tasks) => {
    played.push(...tasks);
    return tasks.map((task) => ({ result: { ...RESULT, success: isSolved(harness, task) }, tokens: 0 }));
  };
  return Object.assign(trial, { played });
}

/** Text is given as it is, and anything else as JSON. */
export const modelOf =
  (answer: (user: string, request: ChatRequest) => unknown): Model =>
  async (request) => {
    const reply = answer(request.messages.at(-1)!.content, request);
    return { text: typeof reply === "string" ? reply : JSON.stringify(reply) };
  };

/** It blames every `Done[]` of a failed episode. */
export const quitters = (model?: Model): Analyst => ({
  name: "quitters",
  model,
  diagnose: async ({ replay: { decisions, result } }) => ({
    diagnoses: decisions.flatMap(({ command }, step) =>
      command === "Done[]" && !result.success ? { class: "stopped_early" as const, step, evidence: "It quit." } : [],
    ),
    dropped: 0,
  }),
  close: async () => {},
});

/** The steps that a prompt gives as examples. */
export const citesIn = (prompt: string): object[] =>
  [...prompt.matchAll(/^- (\{"episode".*\})/gm)].map(([, example]) => JSON.parse(example));
