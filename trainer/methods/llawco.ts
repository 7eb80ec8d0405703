// LLawCo learns laws from the policy's failures, and then has the policy imitate its own successes that keep those laws.

import { z } from "zod";
import { FACTS } from "../../agents/facts/facts.js";
import { LAW_FEATURES, markLaws, SKILL } from "../../agents/features/extras.js";
import type { Law } from "../../agents/harness/laws.js";
import { isCheckable } from "../../agents/harness/laws.js";
import type { Harness } from "../../agents/harness/schema.js";
import { type Model, PromptTooLong } from "../../agents/llm/model.js";
import { objectIn, separate } from "../../agents/llm/reply.js";
import { LAWS_FILE } from "../../server/formats/training-folder.js";
import { citeLaws, replyFor } from "../../server/replays/sft.js";
import { withLaws } from "../../server/team/harness.js";
import { Random } from "../../sim/random.js";
import { harnessIn, trialOf } from "../core/context.js";
import { tasksFrom } from "../core/jobs.js";
import { share, whole } from "../core/recipe.js";
import type { Experience, ModelStep, NetworkExperience, NetworkStep, TrainingStep } from "../core/trajectory.js";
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

/** For each episode, the share of the team's steps that broke a law. Judging seats separately would favour one that stopped at once. */
function teamsIn<NetworkExperience extends TrainingStep>(
  successes: readonly Experience<NetworkExperience>[],
  abides: (step: NetworkExperience) => boolean,
) {
  return [...groupBy(successes, ({ result }) => result).values()].map((seats) => {
    const steps = seats.flatMap(({ steps }) => steps);
    return { seats, breaking: steps.filter((step) => !abides(step)).length / Math.max(1, steps.length) };
  });
}

/** Keeps the episodes in which at most `tolerance` of the steps broke a law, and removes those steps from them. */
function abidingIn<NetworkExperience extends TrainingStep>(
  successes: readonly Experience<NetworkExperience>[],
  abides: (step: NetworkExperience) => boolean,
  tolerance: number,
): Experience<NetworkExperience>[] {
  return teamsIn(successes, abides)
    .flatMap(({ seats, breaking }) => (breaking <= tolerance ? seats : []))
    .map((own) => ({ ...own, steps: own.steps.filter(abides) }))
    .filter(({ steps }) => steps.length > 0);
}

const chosenRow = ({ features, chosen }: NetworkStep, width: number): Float32Array =>
  features.subarray(chosen * width, (chosen + 1) * width);

/** Makes up a law from a random option of this episode: its skill and, half of the time, one fact that is true of it. */
function inventedLaw({ steps }: NetworkExperience, names: readonly string[], random: Random): Law {
  const step = random.pick(steps);
  const kind = random.chance(0.5) ? "avoid" : "prefer";
  const option = random.chance(0.5) ? step.chosen : random.integer(0, step.features.length / names.length - 1);
  const holding = names.filter((_, column) => step.features[option * names.length + column]);
  const skill = holding.findLast((name) => name.startsWith(SKILL))?.slice(SKILL.length);
  const flags = holding.filter((name) => FACTS[name as keyof typeof FACTS]?.type === "boolean");
  return { text: "", [kind]: { skill, ...(flags.length > 0 && random.chance(0.5) && { [random.pick(flags)]: true }) } };
}

/**
 * The examples for a network. Each kept episode appears twice: as played, and under a random subset of the laws plus a
 * made-up one, without the steps that break those. To fit both, the network has to read its law inputs.
 */
export function lawAbiding(
  successes: readonly NetworkExperience[],
  laws: readonly Law[],
  names: readonly string[],
  settings: Pick<LlawcoSettings, "filter" | "tolerance">,
  random: Random,
): NetworkExperience[] {
  if (!settings.filter) return [...successes];
  const broken = names.indexOf(LAW_FEATURES[0]);
  const abides = (step: NetworkStep): boolean => chosenRow(step, names.length)[broken] === 0;
  // The tolerance is raised until one episode passes. An untrained network ignores laws, so otherwise it might never get an example.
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

/**
 * Rewrites a language model's reasoning to cite the law that its command followed. It may cite only a law that it kept, or
 * one that cannot be checked. If its answer is unreadable, the kept laws are put before the old reasoning.
 */
async function rewritten(step: ModelStep, harness: Harness, model: Model, seed: number): Promise<ModelStep> {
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
  const given = reply && rewritingSchema.safeParse(objectIn(separate(reply).answer)).data;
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
      return lawAbiding(successes as readonly NetworkExperience[], harness.laws, plan.start.features, settings, random);
    const spoken = successes as readonly Experience<ModelStep>[];
    const abiding = settings.filter
      ? abidingIn(spoken, ({ laws }) => !laws?.broken.length, settings.tolerance)
      : spoken;
    // The model rewrites without its adapter, which is trained to answer nothing but decisions.
    const rewrite = (step: ModelStep) => rewritten(step, harness, backbone!, random.integer(0, 0x7fffffff));
    return Promise.all(abiding.map(async (own) => ({ ...own, steps: await Promise.all(own.steps.map(rewrite)) })));
  },
  files: ({ laws }) => (laws ? [[LAWS_FILE, lawsFileText(LAWS_FILE, laws)]] : []),
};
