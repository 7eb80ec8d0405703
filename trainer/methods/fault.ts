// FAULT learns what each class of error costs from outcomes, and moves a bounded penalty onto the diagnosed steps.

import { z } from "zod";
import { type DiagnosisReport, ERROR_CLASSES } from "../analyst/analyst.js";
import { groupsOf } from "../core/advantages.js";
import { weight } from "../core/recipe.js";
import type { Experience, Rollout } from "../core/trajectory.js";
import { meanOf, sumOf } from "../statistics.js";
import type { Method } from "./method.js";

const RECENT_PAIRS = 1024;
const FITTING_STEPS = 100;
/** A ridge penalty, which keeps a price finite when a class of error has only been seen in the worse episodes. */
const RIDGE = 0.01;

const settings = z.strictObject({
  rate: weight.default(0.1),
  budget: z.number().positive().max(1000).default(0.5),
  /** The ablation `false` lowers an episode's return, and no step's advantage more than another's. */
  blame: z.boolean().optional(),
});
type FaultSettings = z.output<typeof settings>;

/** Compares two episodes of one task: for each class of error, the worse episode's count minus the better one's. */
export type ErrorDifference = readonly number[];

interface Diagnosed {
  readonly rewards: readonly number[];
  /** For each step, indices into ERROR_CLASSES. */
  readonly errors: readonly (readonly number[])[];
}

export function pairsIn(group: readonly Diagnosed[]): ErrorDifference[] {
  const members = group.map(({ rewards, errors }) => {
    const all = errors.flat();
    return { total: sumOf(rewards), counts: ERROR_CLASSES.map((_, kind) => all.filter((own) => own === kind).length) };
  });
  return members.flatMap((better) =>
    members
      .filter((worse) => better.total > worse.total + 1e-9)
      .map((worse) => worse.counts.map((count, kind) => count - better.counts[kind]!)),
  );
}

/** Fits the prices β ≥ 0 that maximise the likelihood of P(the better episode wins) = σ(β · pair), by coordinate ascent. */
export function fitPrices(pairs: readonly ErrorDifference[]): number[] {
  const prices = ERROR_CLASSES.map(() => 0);
  if (pairs.length === 0) return prices;
  const margins = new Float64Array(pairs.length);
  // An upper bound on the log-likelihood's curvature in each price, so that a step of slope / curvature never overshoots.
  const curvatures = prices.map((_, kind) => meanOf(pairs.map((pair) => (pair[kind] ?? 0) ** 2)) / 4 + RIDGE);
  for (let step = 0; step < FITTING_STEPS; step++) {
    for (const [kind, price] of prices.entries()) {
      let slope = -RIDGE * price;
      for (const [index, pair] of pairs.entries())
        if (pair[kind]) slope += pair[kind] / (1 + Math.exp(margins[index]!)) / pairs.length;
      prices[kind] = Math.max(0, price + slope / curvatures[kind]!);
      for (const [index, pair] of pairs.entries()) margins[index]! += (prices[kind] - price) * (pair[kind] ?? 0);
    }
  }
  return prices;
}

/** Each step's penalty. The episode's total is `rate` times the prices of its errors, capped at `budget`, and is split between steps by price. */
export function penaltiesOf(
  errors: Diagnosed["errors"],
  prices: readonly number[],
  { rate, budget }: FaultSettings,
): number[] {
  const costs = errors.map((kinds) => sumOf(kinds.map((kind) => prices[kind]!)));
  const total = sumOf(costs);
  return costs.map((cost) => (total === 0 ? 0 : (Math.min(budget, rate * total) * cost) / total));
}

/** Lowers the advantage of penalised steps and raises the others, by at most 1, leaving the episode's mean advantage unchanged. */
export function withBlame(
  advantages: readonly number[],
  penalties: readonly number[],
  { budget, blame = true }: FaultSettings,
): number[] {
  if (!blame) return [...advantages];
  const mean = meanOf(penalties);
  return advantages.map((advantage, step) => advantage - (penalties[step]! - mean) / budget);
}

/** For each step of the seat, the classes of the errors that were diagnosed there. */
function errorsIn({ seat, steps }: Experience, { trace }: Rollout, { diagnoses }: DiagnosisReport): number[][] {
  const own = diagnoses.filter(({ step }) => trace!.steps[step]!.seat === seat);
  return steps.map(({ tick }) =>
    own.flatMap((each) => (trace!.steps[each.step]!.tick === tick ? ERROR_CLASSES.indexOf(each.class) : [])),
  );
}

/** What the reward hook worked out, kept for the later hooks of the same iteration. */
const findingsOf = new WeakMap<Rollout, DiagnosisReport>();
const penaltiesFor = new WeakMap<Experience["steps"], number[]>();

export const fault: Method<FaultSettings, { pairs: readonly ErrorDifference[] }> = {
  name: "fault",
  extends: "grpo",
  recipe: { reward: "outcome" },
  key: "fault",
  settings,
  needs: ["groups", "traces", "analyst"],
  async reward(batch, { analyst, settings, state, metrics }) {
    const episodes = [...new Set(batch.map(({ episode }) => episode!))];
    const findings = await Promise.all(episodes.map(({ trace }) => analyst.diagnose(trace!)));
    for (const [index, episode] of episodes.entries()) findingsOf.set(episode, findings[index]!);
    if (findings.length > 0) {
      metrics.diagnoses = meanOf(findings.map(({ diagnoses }) => diagnoses.length));
      metrics.droppedClaims = meanOf(findings.map(({ dropped }) => dropped));
    }
    const diagnosed = batch.map((own) => ({
      ...own,
      errors: errorsIn(own, own.episode!, findingsOf.get(own.episode!)!),
    }));
    // This iteration's pairs join the fit before its episodes are charged.
    state.pairs = [...(state.pairs ?? []), ...groupsOf(diagnosed).flatMap(pairsIn)].slice(-RECENT_PAIRS);
    const prices = fitPrices(state.pairs);
    return diagnosed.map(({ steps, errors }) => {
      const penalties = penaltiesOf(errors, prices, settings);
      penaltiesFor.set(steps, penalties);
      return steps.flatMap(({ tick }, step) => (penalties[step] ? { tick: tick + 1, value: -penalties[step] } : []));
    });
  },
  advantage: (batch, { settings }) =>
    batch.map(({ steps, advantages }) => withBlame(advantages, penaltiesFor.get(steps)!, settings)),
  analysis(episode, { analyst }) {
    const { diagnoses: claims, dropped } = findingsOf.get(episode)!;
    return { diagnoses: { analyst: analyst.name, claims, dropped } };
  },
};
