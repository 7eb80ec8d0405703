// LLawCo learns laws from the policy's own failures, and then has it imitate those of its successes that keep them.

import { z } from "zod";
import { FACTS } from "../../agents/facts/facts.js";
import { LAW_FEATURES, markLaws, SKILL } from "../../agents/features/extras.js";
import type { Law } from "../../agents/harness/laws.js";
import { isCheckable } from "../../agents/harness/laws.js";
import type { Harness } from "../../agents/harness/schema.js";
import { type Model, PromptTooLong } from "../../agents/llm/model.js";
import { citeLaws, replyFor } from "../../server/sft.js";
import { withLaws } from "../../server/team/harness.js";
import { LAWS_FILE } from "../../server/training-folder.js";
import { Random } from "../../sim/random.js";
import { harnessIn, trialOf } from "../core/context.js";
import { tasksFrom } from "../core/jobs.js";
import { share, whole } from "../core/recipe.js";
import type { Experience, PickedStep, SpokenStep, Step } from "../core/trajectory.js";
import { lawsFileText } from "../laws/file.js";
import { groupBy } from "../statistics.js";
import type { Method, MethodRun } from "./method.js";

const MAX_REASON_LENGTH = 160;
const NO_LAW = 0;

const settings = z.strictObject({
  episodes: whole(2, 10_000, 200),
  most: whole(0, 20, 4),
  filter: z.boolean().default(true),
  tolerance: share.default(0.25),
});
type LlawcoSettings = z.output<typeof settings>;

async function prepareLaws(context: MethodRun<LlawcoSettings>): Promise<void> {
  const { plan, analyst, memory } = context;
  const { episodes, most } = context.settings;
  memory.laws = plan.harness.laws;
  if (most === 0) return;
  const tracesOf = async (sources: typeof plan.sources, count: number) =>
    (await trialOf(context)(plan.harness, tasksFrom(sources, count), { seed: plan.seed, traces: true })).map(
      ({ trace }) => trace!,
    );
  const [traces, validation] = [
    await tracesOf(plan.sources, episodes),
    await tracesOf(plan.validation, Math.ceil(episodes / 2)),
  ];
  // Loaded here, because every worker thread imports this file and none of them learns laws.
  const { learnLaws } = await import("../laws/learn.js");
  memory.laws = withLaws(plan.harness, (await learnLaws({ traces, validation, analyst, most })).laws).laws;
}

/** The team is judged as a whole: a seat that stopped at once breaks no law, and is not to be imitated alone for that. */
function teamsIn<Own extends Step>(successes: readonly Experience<Own>[], abides: (step: Own) => boolean) {
  return [...groupBy(successes, ({ result }) => result).values()].map((seats) => {
    const steps = seats.flatMap(({ steps }) => steps);
    return { seats, breaking: steps.filter((step) => !abides(step)).length / Math.max(1, steps.length) };
  });
}

/** The episodes in which at most this share of the steps broke a law, without those steps. */
export function abidingIn<Own extends Step>(
  successes: readonly Experience<Own>[],
  abides: (step: Own) => boolean,
  tolerance: number,
): Experience<Own>[] {
  return teamsIn(successes, abides)
    .flatMap(({ seats, breaking }) => (breaking <= tolerance ? seats : []))
    .map((own) => ({ ...own, steps: own.steps.filter(abides) }))
    .filter(({ steps }) => steps.length > 0);
}

type Own = Experience<PickedStep>;

const chosenRow = ({ features, chosen }: PickedStep, width: number): Float32Array =>
  features.subarray(chosen * width, (chosen + 1) * width);

/** A law about a skill and one flag that holds of it, both from an option that this episode was offered. */
function inventedLaw({ steps }: Own, names: readonly string[], random: Random): Law {
  const step = random.pick(steps);
  const kind = random.chance(0.5) ? "avoid" : "prefer";
  const option = random.chance(0.5) ? step.chosen : random.integer(0, step.features.length / names.length - 1);
  const holding = names.filter((_, column) => step.features[option * names.length + column]);
  const skill = holding.findLast((name) => name.startsWith(SKILL))?.slice(SKILL.length);
  const flags = holding.filter((name) => FACTS[name as keyof typeof FACTS]?.type === "boolean");
  return { text: "", [kind]: { skill, ...(flags.length > 0 && random.chance(0.5) && { [random.pick(flags)]: true }) } };
}

/**
 * The network's form. An episode that is kept is also shown under some of the laws and one that is made up, less the steps
 * that break that, so that the only way to fit every example is to read an option's standing.
 */
export function lawAbiding(
  successes: readonly Own[],
  laws: readonly Law[],
  names: readonly string[],
  settings: Pick<LlawcoSettings, "filter" | "tolerance">,
  random: Random,
): Own[] {
  if (!settings.filter) return [...successes];
  const broken = names.indexOf(LAW_FEATURES[0]);
  const abides = (step: PickedStep): boolean => chosenRow(step, names.length)[broken] === 0;
  // A network cannot read laws before it is trained on them, so without one episode to start from it would never change.
  const nearest = Math.min(...teamsIn(successes, abides).map(({ breaking }) => breaking));
  return abidingIn(successes, abides, Math.max(settings.tolerance, nearest)).flatMap((experience) => {
    const { steps: kept } = experience;
    const shown = [...laws.filter(() => random.chance(0.5)), inventedLaw(experience, names, random)];
    const steps = kept.map((step) => ({ ...step, features: step.features.slice() }));
    for (const { features } of steps) markLaws(features, names, shown);
    return [kept, steps.filter(abides)].flatMap((own) => (own.length > 0 ? { ...experience, steps: own } : []));
  });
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
  const properties = { law: { enum: numbers }, reason: { type: "string", maxLength: MAX_REASON_LENGTH } };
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

export const llawco: Method<LlawcoSettings> = {
  name: "llawco",
  extends: "imitate",
  recipe: { group: 8, episodes: 64, teacher: "self", onlySuccessful: true },
  modelRecipe: { episodes: 16, llawco: { episodes: 16 } },
  key: "llawco",
  settings,
  needs: ["analyst", "validation"],
  features: LAW_FEATURES,
  check: ({ advantage }) =>
    advantage === "none" ? undefined : { key: "llawco", message: "This chooses what to imitate. Extend llawco." },
  prepare: prepareLaws,
  examples(successes, _, run) {
    const { plan, settings, backbone } = run;
    const [harness, random] = [harnessIn(run), Random.of("laws", plan.seed, run.iteration)];
    if ("features" in plan.start)
      return lawAbiding(successes as readonly Own[], harness.laws, plan.start.features, settings, random);
    const spoken = successes as readonly Experience<SpokenStep>[];
    const abiding = settings.filter
      ? abidingIn(spoken, ({ laws }) => !laws?.broken.length, settings.tolerance)
      : spoken;
    // The model rewrites without its adapter, which is trained to answer nothing but decisions.
    const rewrite = (step: SpokenStep) => rewritten(step, harness, backbone!, random.integer(0, 0x7fffffff));
    return Promise.all(abiding.map(async (own) => ({ ...own, steps: await Promise.all(own.steps.map(rewrite)) })));
  },
  files: ({ laws }) => (laws ? [[LAWS_FILE, lawsFileText(LAWS_FILE, laws)]] : []),
};
