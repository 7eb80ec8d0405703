// The saved record of a refinement, from which it resumes.
import { z } from "zod";
import { checkHarness, type Harness } from "../../../agents/harness/schema.js";
import { parseWith } from "../../../sim/errors.js";
import { checkFormat } from "../../../sim/validation/define.js";
import { scoreOf } from "../router.js";
import type { TrialResult } from "../trial.js";

export const REFINEMENT_FORMAT = "cohabit-refinement";
export const REFINEMENT_VERSION = 1;

const count = z.int().min(0);
const number = z.number();

/** The scores of one episode, or their means over several. */
const figuresSchema = z.object({
  score: number,
  success: number,
  progress: number,
  ticks: number,
  messages: number,
  tokens: number,
});

const estimate = z.object({ mean: number, low: number.nullable(), high: number.nullable() });

const verdictSchema = z.object({
  task: z.string(),
  /** `dropped` marks a model's verdict that the traces did not support. */
  better: z.enum(["revision", "previous", "tie", "dropped"]),
  reason: z.string().optional(),
});

const revisionSchema = z.object({
  why: z.string(),
  cause: z.string().optional(),
  harness: z.unknown().transform(checkHarness),
});

const iterationSchema = revisionSchema.extend({
  diff: z.array(z.string()),
  verdicts: z.array(verdictSchema),
  winRate: number,
  validation: figuresSchema,
  isKept: z.boolean(),
});

const reportSchema = z.object({
  split: z.string(),
  tasks: count,
  /** The name of the harness that the `after` scores belong to. */
  harness: z.string(),
  before: figuresSchema,
  after: figuresSchema,
  /** The paired differences, with 95% intervals. */
  change: z.record(figuresSchema.keyof(), estimate),
});

const refinementSchema = z.object({
  format: z.literal(REFINEMENT_FORMAT),
  version: z.literal(REFINEMENT_VERSION),
  /** Every setting that affects the outcome. They must match on resuming. */
  terms: z.record(z.string(), z.unknown()),
  /** The first harness's validation scores. */
  validation: figuresSchema.optional(),
  iterations: z.array(iterationSchema),
  /** A revision that has been proposed, but not yet judged. */
  pending: revisionSchema.optional(),
  /** The optimiser had nothing more to propose. */
  isExhausted: z.boolean().optional(),
  rollouts: count,
  dropped: count,
  report: reportSchema.optional(),
});

export type HarnessScores = z.output<typeof figuresSchema>;
export type JudgeVerdict = z.output<typeof verdictSchema>;
export type Revision = z.output<typeof revisionSchema>;
export type Iteration = z.output<typeof iterationSchema>;
export type RefinementReport = z.output<typeof reportSchema>;
export type Refinement = z.output<typeof refinementSchema>;

export const FIGURES = figuresSchema.keyof().options;

export function parseRefinement(data: unknown): Refinement {
  checkFormat(data, REFINEMENT_FORMAT, REFINEMENT_VERSION);
  return parseWith(refinementSchema, data);
}

export function harnessScoresOf(tried: readonly TrialResult[]): HarnessScores {
  const rows = tried.map(({ result, tokens }) => ({ ...result, tokens, score: scoreOf({ result }) }));
  const meanOf = (name: keyof HarnessScores): number =>
    rows.reduce((sum, row) => sum + Number(row[name]), 0) / rows.length;
  return Object.fromEntries(FIGURES.map((name) => [name, meanOf(name)])) as HarnessScores;
}

/** Above 0 if `one` is the better: by its score, and then by its cost in tokens, ticks and messages. */
export function compareScores(one: HarnessScores, other: HarnessScores): number {
  const leads = [
    one.score - other.score,
    ...(["tokens", "ticks", "messages"] as const).map((cost) => other[cost] - one[cost]),
  ];
  // Tiny differences count as ties, since floating-point sums depend on their order.
  return leads.find((lead) => Math.abs(lead) > 1e-9) ?? 0;
}

function linesOf({ name, ...harness }: Harness): string[] {
  return Object.entries(harness).flatMap(([part, value]) => {
    if (typeof value !== "object") return `${part}: ${JSON.stringify(value)}`;
    const labelOf = (key: string): string => (Array.isArray(value) ? part : `${part}.${key}`);
    return Object.entries(value).map(([key, inner]) => `${labelOf(key)}: ${JSON.stringify(inner)}`);
  });
}

/** A line for each setting, hook and law that only one of them has. */
export function diffOf(previous: Harness, revised: Harness): string[] {
  const [before, after] = [linesOf(previous), linesOf(revised)];
  return [
    ...before.filter((line) => !after.includes(line)).map((line) => `- ${line}`),
    ...after.filter((line) => !before.includes(line)).map((line) => `+ ${line}`),
  ];
}
