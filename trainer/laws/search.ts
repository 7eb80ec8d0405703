// The `rules` analyst's laws: a beam search over conjunctions of facts, checked on tasks that it has not searched.
import { OF_THE_SITUATION } from "../../agents/facts/facts.js";
import type { Condition } from "../../agents/harness/condition.js";
import type { Trace } from "../analyst/trace.js";
import { sumOf } from "../statistics.js";
import { both, choicesOf, type EncodedChoices, type Rule, withOnlySkill } from "./choices.js";
import {
  type CostedChoice,
  type CostMeasure,
  type Effect,
  effectsOf,
  entriesOf,
  MEASURES,
  offering,
  type RuleEffects,
} from "./effects.js";
import { findOmission } from "./omissions.js";

const MAX_FACTS = 3;
/** For each measure, how many conjunctions are grown. The best of each length goes on to validation. */
const BEAM_WIDTH = 5;
/** In standard errors: the margin subtracted from an effect during the search. */
const SEARCH_MARGIN = 2;
/** The standard errors that an effect must reach in validation. Regret is noisy, and six of its rules are tested for each law. */
const VALIDATION_THRESHOLDS = { final: 2.4, near: 2.4, waste: 2 };
/**
 * A rule's score is multiplied by one of these for each fact, so that laws do not collect facts that matter only by chance. A
 * threshold is one of many that were tried, and so costs more.
 */
const DISCOUNTS = { skill: 0.9, flag: 0.87, threshold: 0.8 };
/**
 * Waste counts only a command's own ticks, and regret its consequences too. But waste has far less noise, and so describes a flaw more
 * exactly, for which its laws rank this many times higher.
 */
const WASTE_PRIORITY = 3;
/** A law must save at least this share of all the episodes' ticks. */
const MIN_SAVING = 0.01;
/**
 * Subtracted from a law's score for each time that it is broken, as a share of a mean episode's ticks. A law that forbids
 * much good play then scores low.
 */
const BREAK_PENALTY = 0.005;
/** A `prefer` law forbids every other option, so each break of it is penalised this many times more. */
const PREFER_PENALTY_FACTOR = 4;

export interface FoundLaw {
  readonly kind: "avoid" | "prefer";
  readonly condition: Condition;
  readonly measure: CostMeasure | "omission";
  /** The effect's size in standard errors, on the searched tasks and on the validation tasks. */
  readonly strength: number;
  readonly validated: number;
}

interface CandidateRule {
  readonly parent: Rule;
  readonly atom: Rule;
  readonly measure: CostMeasure;
  readonly effect: Effect;
  readonly score: number;
}

const strengthOf = ({ total, error }: Effect): number => total / (error || 1);

/** How often a law was broken, weighted. `sign` is positive for an `avoid` law, and negative for a `prefer` law. */
const breaksOf = ({ taken, passed }: RuleEffects, sign: number): number =>
  sign > 0 ? taken : PREFER_PENALTY_FACTOR * passed;

const ruleOf = ({ parent, atom }: CandidateRule): Rule => both(parent, atom);

function weightOf(condition: Condition): number {
  return Object.values(condition).reduce<number>(
    (weight, test) =>
      weight * DISCOUNTS[typeof test === "string" ? "skill" : typeof test === "boolean" ? "flag" : "threshold"],
    1,
  );
}

function childrenOf(
  parent: Rule,
  entries: readonly CostedChoice[],
  { atoms, everything }: EncodedChoices,
  breakPenalty: number,
): CandidateRule[] {
  const offered = offering(entries, parent.mask);
  return atoms.flatMap((atom) => {
    if (offered.length === 0 || Object.keys(atom.condition)[0]! in parent.condition) return [];
    const effects = effectsOf(offered, parent.mask, atom.mask, everything);
    const weight = weightOf({ ...parent.condition, ...atom.condition });
    return MEASURES.flatMap((measure) => {
      const effect = effects[measure];
      // The waste measure can only support `avoid` laws: never being wasted is no reason to prefer a command.
      const size = measure === "waste" ? effect.total : Math.abs(effect.total);
      const score = weight * (size - SEARCH_MARGIN * effect.error - breakPenalty * breaksOf(effects, effect.total));
      return size > 0 ? { parent, atom, measure, effect, score } : [];
    });
  });
}

/**
 * The best `count` candidates for each measure. Those with an identical effect match the same choices, so only the first,
 * which is the shortest, is kept.
 */
function bestOf(
  candidates: readonly CandidateRule[],
  count: number,
  rank: (candidate: CandidateRule) => number,
): CandidateRule[] {
  return MEASURES.flatMap((measure) => {
    const ranked = candidates.filter((candidate) => candidate.measure === measure).sort((a, b) => rank(b) - rank(a));
    const distinct = new Map<number, CandidateRule>();
    for (const candidate of ranked) {
      const size = Math.abs(candidate.effect.total);
      if (distinct.size < count && !distinct.has(size)) distinct.set(size, candidate);
    }
    return [...distinct.values()];
  });
}

/** Whether a rule names a skill, or something that the option has. "Anything that is not far" would tell nobody what to do. */
function isSpecific({ parent, atom }: CandidateRule): boolean {
  return Object.entries({ ...parent.condition, ...atom.condition }).some(
    ([name, test]) => name === "skill" || (!(name in OF_THE_SITUATION) && (test === true || "min" in Object(test))),
  );
}

function finalistsFrom(
  entries: readonly CostedChoice[],
  choices: EncodedChoices,
  breakPenalty: number,
): CandidateRule[] {
  let level = childrenOf({ condition: {}, mask: choices.everything }, entries, choices, breakPenalty);
  const bestIn = (rules: readonly CandidateRule[]) => bestOf(rules.filter(isSpecific), 1, ({ score }) => score);
  const finalists = bestIn(level);
  for (let facts = 2; facts <= MAX_FACTS; facts++) {
    // Every skill is extended with a second fact, since one that is harmless on average may be costly in a particular case.
    const skills = facts === 2 ? choices.atoms.filter(({ condition }) => condition.skill) : [];
    const surest = bestOf(level, BEAM_WIDTH, ({ effect }) => Math.abs(strengthOf(effect)));
    const grown = [...skills, ...[...surest, ...bestOf(level, BEAM_WIDTH, ({ score }) => score)].map(ruleOf)];
    const parents = new Map(grown.map((rule) => [JSON.stringify(rule.condition), rule]));
    level = [...parents.values()].flatMap((parent) => childrenOf(parent, entries, choices, breakPenalty));
    finalists.push(...bestIn(level));
  }
  return finalists;
}

/** Removes the choices that broke a law, so that the next law has to explain different ones. */
function unexplained(entries: readonly CostedChoice[], mask: Int32Array, kind: FoundLaw["kind"]): CostedChoice[] {
  const isBroken = ({ from }: CostedChoice): boolean => (mask[from]! & 1) === Number(kind === "avoid");
  const broken = new Set(offering(entries, mask).filter(isBroken));
  return entries.filter((entry) => !broken.has(entry));
}

export interface SearchResult {
  readonly findings: readonly FoundLaw[];
  /** How many laws stood out in the search, but failed validation. */
  readonly rejected: number;
}

export function searchLaws(
  traces: readonly Trace[],
  validation: readonly Trace[],
  { most, seats }: { readonly most: number; readonly seats?: readonly number[] },
): SearchResult {
  const all = [...traces, ...validation];
  const choices = choicesOf(all, traces.length, seats);
  const ticks = sumOf(traces.map(({ replay }) => replay.result.ticks));
  const [leastWorth, breakPenalty] = [MIN_SAVING * ticks, (BREAK_PENALTY * ticks) / traces.length];
  const findings: FoundLaw[] = [];
  const rejected = new Set<string>();
  let entries = entriesOf(all, choices);
  const confirm = (candidate: CandidateRule): (FoundLaw & Rule & { rank: number }) | undefined => {
    const { parent, atom, measure, effect } = candidate;
    const effectsOn = (some: readonly CostedChoice[]) => effectsOf(some, parent.mask, atom.mask, choices.everything);
    const sign = Math.sign(effect.total);
    const heldOut = effectsOn(entries.filter(({ trace }) => trace >= traces.length));
    const validated = sign * strengthOf(heldOut[measure]);
    // The `near` regret can miss slow benefits, so a law that it suggests must also be supported by the episodes' final results.
    const isBorneOut = measure !== "near" || sign * effectsOn(entries).final.total > 0;
    const rule = ruleOf(candidate);
    if (validated >= VALIDATION_THRESHOLDS[measure] && isBorneOut) {
      // The search's own score favours rules that fit its noise, so the finalists are ranked on the validation tasks.
      const saving = sign * heldOut[measure].total - breakPenalty * breaksOf(heldOut, sign);
      const rank = (measure === "waste" ? WASTE_PRIORITY : 1) * weightOf(rule.condition) * saving;
      const strength = sign * strengthOf(effect);
      return { ...rule, kind: sign > 0 ? "avoid" : "prefer", measure, strength, validated, rank };
    }
    rejected.add(JSON.stringify(rule.condition));
    return undefined;
  };
  const omission = most > 0 ? findOmission(entries, all, traces.length, choices) : undefined;
  if (omission) {
    const [strength, validated] = [strengthOf(omission.searched), strengthOf(omission.validated)];
    findings.push({
      kind: "prefer",
      condition: withOnlySkill(omission, choices).condition,
      measure: "omission",
      strength,
      validated,
    });
  }
  while (findings.length < most) {
    const searched = entries.filter(({ trace }) => trace < traces.length);
    const finalists = finalistsFrom(searched, choices, breakPenalty).filter(({ score }) => score > leastWorth);
    const [found] = finalists.flatMap((each) => confirm(each) ?? []).sort((a, b) => b.rank - a.rank);
    if (!found) break;
    const { mask, rank, ...finding } = found;
    findings.push({ ...finding, condition: withOnlySkill(found, choices).condition });
    rejected.delete(JSON.stringify(finding.condition));
    entries = unexplained(entries, mask, finding.kind);
  }
  return { findings, rejected: rejected.size };
}
