// SHARPO's reference and LLawCo's laws, for a model: both are text.
import { z } from "zod";
import { isCheckable, type Law } from "../../agents/harness/laws.js";
import type { Harness } from "../../agents/harness/schema.js";
import { type ChatMessage, type Model, PromptTooLong } from "../../agents/llm/model.js";
import { citeLaws, replyFor } from "../../server/sft.js";
import type { Random } from "../../sim/random.js";
import { CONTINUE } from "../../sim/skills/registry.js";
import type { Experience } from "../collect/trajectory.js";
import type { Forms } from "../learner/learner.js";
import { abidingIn, type LlawcoSettings } from "../methods/llawco.js";
import type { SpokenStep } from "./actor.js";

/** Of a reference, those nearest in time. */
const MOST_COMMANDS = 24;
const LONGEST_COMMAND = 100;
const LONGEST_REASON = 160;
const NO_LAW = 0;

type Own = Experience<SpokenStep>;

function referenceAt(tick: number, { steps }: Own): string {
  const nearest = steps
    .filter(({ command, example, isRefused }) => example && !isRefused && command !== CONTINUE)
    .sort((a, b) => Math.abs(a.tick - tick) - Math.abs(b.tick - tick))
    .slice(0, MOST_COMMANDS)
    .sort((a, b) => a.tick - b.tick);
  const lines = nearest.map(({ command }) => command.replace(/\s+/g, " ").slice(0, LONGEST_COMMAND));
  return ["In a run of this task that succeeded, you gave these commands, in this order:", ...lines].join("\n");
}

export function withReference(own: Own, reference: Own): Own {
  const steps = own.steps.map((step) => {
    const hint = referenceAt(step.tick, reference);
    const hinted = (messages: readonly ChatMessage[]): ChatMessage[] => {
      const first = messages.findIndex(({ role }) => role === "user");
      return messages.with(first, { role: "user", content: `${hint}\n\n${messages[first]!.content}` });
    };
    const samples = step.samples.map((each) => ({
      ...each,
      ask: { ...each.ask, messages: hinted(each.ask.messages) },
    }));
    return { ...step, samples };
  });
  return { ...own, steps };
}

const rewritingSchema = z.object({ law: z.int(), reason: z.string() });

function rewritingIn(text: string): z.output<typeof rewritingSchema> | undefined {
  try {
    return rewritingSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/**
 * The backbone says which law its command followed, and why. It can name only one that the record shows it kept, or one that
 * cannot be checked. If its reply cannot be read, the laws that it kept are put before its old reasoning.
 */
async function rewritten(step: SpokenStep, harness: Harness, model: Model, seed: number): Promise<SpokenStep> {
  const { example, reasoning, command, laws: { kept = [] } = {} } = step;
  const { laws } = harness;
  const citable = [...laws.keys()].filter((index) => kept.includes(index) || !isCheckable(laws[index]!));
  if (!example || reasoning === undefined || citable.length === 0) return step;
  const numbers = [...citable.map((index) => index + 1), ...(kept.length > 0 ? [] : [NO_LAW])];
  const question = [
    "That was a good choice. Which of these laws does it follow?",
    ...citable.map((index) => `Law ${index + 1}: ${laws[index]!.text}`),
    ...(kept.length > 0 ? [] : [`Give ${NO_LAW} if it follows none.`]),
    'Reply in JSON: {"law": its number, "reason": one sentence on how it leads to your command here}',
  ].join("\n");
  const properties = { law: { enum: numbers }, reason: { type: "string", maxLength: LONGEST_REASON } };
  const reply = await model({
    messages: [...example.messages, { role: "assistant", content: example.text }, { role: "user", content: question }],
    schema: { type: "object", properties, required: Object.keys(properties), additionalProperties: false },
    seed,
  }).catch((error: unknown) => (error instanceof PromptTooLong ? undefined : Promise.reject(error)));
  const given = reply && rewritingIn(reply.text);
  if (given?.law === NO_LAW && kept.length === 0) return step;
  const thought =
    given && citable.includes(given.law - 1)
      ? citeLaws(laws, [given.law - 1], given.reason)
      : citeLaws(laws, kept, reasoning);
  return { ...step, example: { ...example, text: replyFor(harness, command, thought) } };
}

/** `backbone` is the model without its adapter, which is not trained to answer anything but decisions. */
export function modelForms(backbone: Model, harness: Harness, settings: LlawcoSettings | undefined): Forms<SpokenStep> {
  return {
    withReference,
    learnsToReadReferences: false,
    underLaws(successes: readonly Own[], laws: readonly Law[], random: Random) {
      const abiding = settings!.filter
        ? abidingIn(successes, ({ laws }) => !laws?.broken.length, settings!.tolerance)
        : successes;
      const rewrite = (step: SpokenStep): Promise<SpokenStep> =>
        rewritten(step, { ...harness, laws: [...laws] }, backbone, random.integer(0, 0x7fffffff));
      return Promise.all(abiding.map(async (own) => ({ ...own, steps: await Promise.all(own.steps.map(rewrite)) })));
    },
  };
}
