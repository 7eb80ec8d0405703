// Asks a language model for edits to a harness. Each edit must cite steps that really are in the traces.
import { z } from "zod";
import { FACTS } from "../../agents/facts/facts.js";
import type { Harness } from "../../agents/harness/schema.js";
import type { Model } from "../../agents/llm/model.js";
import { namesSecret } from "../analyst/secrets.js";
import { factsAt } from "../analyst/trace.js";
import { groupBy } from "../statistics.js";
import { askFor } from "./ask.js";
import { type Edit, editSchema } from "./edit.js";
import { type BlamedStep, type FailureReview, MIN_TASKS, stepOf, tasksIn } from "./review.js";

const EXAMPLES_OF_A_CAUSE = 5;

const SYSTEM = `You improve the harness of agents that cooperate in a house. A harness decides what an agent remembers, what it is offered and what it is told.
A hook is {"when": {fact: value, list of values, or {"min", "max"}}, "action", "text"}. It acts on the commands of which all its facts hold.
Its action is "hide", "hint", "retry", or "bias" with "by" from -10 to 10, which makes such a command less or more likely.
The facts are: ${Object.entries(FACTS)
  .map(([name, { type }]) => `${name} (${type})`)
  .join(", ")}.

Reply in JSON alone: {"edits": [{"why": a sentence, "cites": [{"episode": number, "step": number, "command": what was given at that step}], "addHooks": [hooks], "removeHooks": [indices from 0], "set": {"memory" | "tools" | "prompt" | "deliberation": {the keys to change}}}]}
Each edit stands by itself, and cites steps from at least ${MIN_TASKS} episodes. Leave out the keys that you do not need.`;

const citedSchema = z.object({
  cites: z.array(z.object({ episode: z.int().min(0), step: z.int().min(0), command: z.string() })),
});

function exampleLine(found: FailureReview, blamed: BlamedStep): string {
  const step = stepOf(found, blamed);
  const facts = Object.entries(factsAt(found.episodes[blamed.episode]!.trace, step))
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${typeof value === "number" ? Number(value.toFixed(2)) : value}`);
  const { episode, evidence } = blamed;
  const example = { episode, step: blamed.step, command: step.options[step.chosen], evidence };
  return `- ${JSON.stringify(example)} Facts other than 0 or false: ${facts.join(" ")}`;
}

function causeLines(found: FailureReview): string[] {
  return found.causes.flatMap(([cause, blamed]) => {
    const firsts = [...groupBy(blamed, ({ episode }) => `${episode}`).values()].map(([first]) => first!);
    const examples = firsts.slice(0, EXAMPLES_OF_A_CAUSE).map((each) => exampleLine(found, each));
    return [`Cause ${cause}, in ${firsts.length} of ${found.episodes.length} episodes:`, ...examples];
  });
}

const textsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(textsIn);

export interface Proposed {
  readonly edits: readonly { readonly edit: Edit; readonly tasks: number }[];
  readonly dropped: number;
}

/** `request` says what is wanted, and whatever else the model should know. */
export async function proposeEdits(
  model: Model,
  harness: Harness,
  found: FailureReview,
  { request, seed }: { request: string; seed: number },
): Promise<Proposed> {
  const user = [`The harness: ${JSON.stringify(harness)}`, ...causeLines(found), request].join("\n");
  const reply = await askFor(z.object({ edits: z.array(z.unknown()) }), model, { system: SYSTEM, user, seed });
  if (!reply) return { edits: [], dropped: 1 };
  const isBorneOut = ({ episode, step, command }: z.output<typeof citedSchema>["cites"][number]): boolean => {
    const { trace, steps = [] } = found.episodes[episode] ?? {};
    const cited = trace?.steps[step];
    return cited !== undefined && steps.includes(cited) && cited.options[cited.chosen] === command.trim();
  };
  const replays = found.episodes.map(({ trace }) => trace.replay);
  const edits = reply.edits.flatMap((given) => {
    const [edit, cites] = [editSchema.safeParse(given).data, citedSchema.safeParse(given).data?.cites ?? []];
    if (edit && namesSecret(textsIn([edit.addHooks, edit.set]).join("\n"), replays)) return [];
    return edit && cites.every(isBorneOut) && tasksIn(cites) >= MIN_TASKS ? { edit, tasks: tasksIn(cites) } : [];
  });
  return { edits, dropped: reply.edits.length - edits.length };
}
