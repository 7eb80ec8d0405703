// The reward and advantage stages of a recipe, applied to episodes that the learner has just played.
import { customAdvantages, type Payment, type Rewarded } from "../../scenarios/plugin/stages.js";
import { ERROR_CLASSES, type Findings } from "../analyst/analyst.js";
import type { Experience, Played } from "../collect/trajectory.js";
import type { Learner, Weighted } from "../learner/learner.js";
import { darsPayments, potentialsOf } from "../methods/dars.js";
import { fitPrices, pairsIn, penaltiesOf, withBlame, withRecent } from "../methods/fault.js";
import { sharpen } from "../methods/sharpo.js";
import type { Context } from "../training/context.js";
import type { Recipe } from "../training/recipe.js";
import { gae, gigpoAdvantages, groupAdvantages, groupsOf, standardised } from "./advantages.js";
import { paymentsFor, rewardsOf } from "./rewards.js";

export interface Paid extends Experience, Pick<Rewarded, "rewards"> {
  readonly payments: readonly Payment[];
  /** Of the rewards, DARS's part, which GiGPO keeps out of the episode's standing. */
  readonly shaping?: readonly number[];
  /** FAULT's part, as costs. */
  readonly penalties?: readonly number[];
}

export type Credited = Paid & Weighted;

function paying<Own extends Experience>(own: Own & Partial<Paid>, more: readonly Payment[]): Own & Paid {
  const payments = [...(own.payments ?? []), ...more];
  return { ...own, payments, rewards: rewardsOf(own, payments) };
}

export const reward = (experiences: readonly Experience[], recipe: Recipe): Paid[] =>
  experiences.map((experience) => paying(experience, paymentsFor(experience, recipe.reward)));

/** The advantages are standardised over the whole batch, after the critic's targets are taken from them. */
async function againstCritic(batch: readonly Paid[], recipe: Recipe, learner: Learner): Promise<Credited[]> {
  const allValues = await learner.values!(batch);
  const raw = batch.map((paid, index) => {
    const values = allValues[index]!;
    const ticks = [...paid.steps.map(({ tick }) => tick), paid.result.ticks];
    return gae({ ticks, values, rewards: rewardsOf(paid, paid.payments, recipe.discount) }, recipe);
  });
  const even = standardised(raw.flat());
  let next = 0;
  return batch.map((paid, index) => ({
    ...paid,
    advantages: paid.steps.map(() => even[next++]!),
    values: allValues[index],
    targets: raw[index]!.map((advantage, step) => advantage + allValues[index]![step]!),
  }));
}

export async function advantage(batch: readonly Paid[], recipe: Recipe, learner: Learner): Promise<Credited[]> {
  if (recipe.advantage === "gae") return againstCritic(batch, recipe, learner);
  const weigh =
    customAdvantages.get(recipe.advantage) ??
    (recipe.advantage === "gigpo" ? (group: readonly Paid[]) => gigpoAdvantages(group, recipe) : groupAdvantages);
  return groupsOf(batch).flatMap((group) => {
    const advantages = weigh(group);
    return group.map((paid, index) => ({ ...paid, advantages: advantages[index]! }));
  });
}

/** The prices are fitted to these episodes' outcomes too, before they are charged. */
function charged(batch: readonly (Paid & { errors: number[][] })[], { plan, memory }: Context): Paid[] {
  memory.pairs = withRecent(memory.pairs ?? [], groupsOf(batch).flatMap(pairsIn));
  const prices = fitPrices(memory.pairs);
  return batch.map((paid) => {
    const penalties = penaltiesOf(paid.errors, prices, plan.recipe.fault!);
    const payments = paid.steps.flatMap(({ tick }, step) =>
      penalties[step] ? { tick: tick + 1, value: -penalties[step] } : [],
    );
    return paying({ ...paid, penalties }, payments);
  });
}

function errorsIn({ seat, steps }: Experience, { trace }: Played, { diagnoses }: Findings): number[][] {
  const own = diagnoses.filter(({ step }) => trace!.steps[step]!.seat === seat);
  return steps.map(({ tick }) =>
    own.flatMap((each) => (trace!.steps[each.step]!.tick === tick ? ERROR_CLASSES.indexOf(each.class) : [])),
  );
}

export interface Credit {
  readonly weighted: readonly Credited[];
  /** To be imitated besides. */
  readonly examples: readonly Experience[];
  /** For each episode, if the recipe has an analyst look at them. */
  readonly findings?: readonly Findings[];
}

/** Every experience must be on-policy. */
export async function credit(played: readonly Played[], context: Context): Promise<Credit> {
  const { plan, learner, analyst } = context;
  const { recipe } = plan;
  const { dars, fault, sharpo } = recipe;
  const sources = played.flatMap((episode, index) => episode.experiences.map(() => index));
  let batch = reward(
    played.flatMap(({ experiences }) => experiences),
    recipe,
  );
  const findings = fault && (await Promise.all(played.map(({ trace }) => analyst.diagnose(trace!))));
  if (findings) {
    const errorsOf = (paid: Paid, index: number): number[][] =>
      errorsIn(paid, played[sources[index]!]!, findings[sources[index]!]!);
    batch = charged(
      batch.map((paid, index) => ({ ...paid, errors: errorsOf(paid, index) })),
      context,
    );
  }
  if (dars) {
    const payments = played.map(({ graph }) => darsPayments(potentialsOf(graph!, dars.decay), dars));
    batch = batch.map((paid, index) =>
      paying({ ...paid, shaping: rewardsOf(paid, payments[sources[index]!]!) }, payments[sources[index]!]!),
    );
  }
  let weighted = await advantage(batch, recipe, learner);
  if (fault)
    weighted = weighted.map((each) => ({ ...each, advantages: withBlame(each.advantages, each.penalties!, fault) }));
  return { ...(sharpo ? await sharpen(weighted, sharpo.mix, learner) : { weighted, examples: [] }), findings };
}
