// The `rules` analyst's laws: a beam search over conjunctions of facts, checked on tasks that it has not searched.
import { OF_THE_SITUATION } from "../../agents/facts/facts.js";
import type { Condition } from "../../agents/harness/condition.js";
import type { Trace } from "../analyst/trace.js";
import { sumOf } from "../statistics.js";
import { choicesOf, type EncodedChoices, type Rule } from "./choices.js";
import {
  type CostedChoice,
  type CostMeasure,
  type Effect,
  effectsOf,
  entriesOf,
  MEASURES,
  offering,
} from "./effects.js";

const MAX_FACTS = 3;
/** For each measure, how many conjunctions are grown, and how many go on to validation. */
const BEAM_WIDTH = 5;
const FINALISTS = 2;
/** In standard errors: the margin subtracted from an effect during the search, and the size that it must reach in validation. */
const SEARCH_MARGIN = 2;
const VALIDATION_THRESHOLD = 2;
/** A rule's score is multiplied by this for each extra fact, so that laws do not collect facts that matter only by chance. */
const FACT_DISCOUNT = 0.85;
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
  readonly measure: CostMeasure;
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

function ruleOf({ parent, atom }: CandidateRule): Rule {
  const { skill, ...rest } = { ...parent.condition, ...atom.condition };
  return { condition: skill ? { skill, ...rest } : rest, mask: parent.mask.map((word, at) => word & atom.mask[at]!) };
}

function childrenOf(
  parent: Rule,
  entries: readonly CostedChoice[],
  { atoms, everything }: EncodedChoices,
  breakPenalty: number,
): CandidateRule[] {
  const offered = offering(entries, parent.mask);
  const weight = FACT_DISCOUNT ** Object.keys(parent.condition).length;
  return atoms.flatMap((atom) => {
    if (offered.length === 0 || Object.keys(atom.condition)[0]! in parent.condition) return [];
    const effects = effectsOf(offered, parent.mask, atom.mask, everything);
    return MEASURES.flatMap((measure) => {
      const effect = effects[measure];
      // The waste measure can only support `avoid` laws: never being wasted is no reason to prefer a command.
      const size = measure === "waste" ? effect.total : Math.abs(effect.total);
      const breaks = effect.total > 0 ? effects.taken : PREFER_PENALTY_FACTOR * effects.passed;
      const score = weight * (size - SEARCH_MARGIN * effect.error - breakPenalty * breaks);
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

/** Whether a rule names a skill, or a fact that is true of the option. "Anything that is not far" would tell nobody what to do. */
function isSpecific({ parent, atom }: CandidateRule): boolean {
  const condition = { ...parent.condition, ...atom.condition };
  return Object.entries(condition).some(
    ([name, test]) => name === "skill" || (test === true && !(name in OF_THE_SITUATION)),
  );
}

function finalistsFrom(
  entries: readonly CostedChoice[],
  choices: EncodedChoices,
  breakPenalty: number,
): CandidateRule[] {
  let level = childrenOf({ condition: {}, mask: choices.everything }, entries, choices, breakPenalty);
  let all = level;
  for (let facts = 2; facts <= MAX_FACTS; facts++) {
    // Every skill is extended with a second fact, since one that is harmless on average may be costly in a particular case.
    const skills = facts === 2 ? choices.atoms.filter(({ condition }) => condition.skill) : [];
    const grown = [...skills, ...bestOf(level, BEAM_WIDTH, ({ effect }) => Math.abs(strengthOf(effect))).map(ruleOf)];
    const parents = new Map(grown.map((rule) => [JSON.stringify(rule.condition), rule]));
    level = [...parents.values()].flatMap((parent) => childrenOf(parent, entries, choices, breakPenalty));
    all = all.concat(level);
  }
  return bestOf(all.filter(isSpecific), FINALISTS, ({ score }) => score).sort((a, b) => b.score - a.score);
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
  const both = [...traces, ...validation];
  const choices = choicesOf(both, traces.length, seats);
  const ticks = sumOf(traces.map(({ replay }) => replay.result.ticks));
  const [leastWorth, breakPenalty] = [MIN_SAVING * ticks, (BREAK_PENALTY * ticks) / traces.length];
  const findings: FoundLaw[] = [];
  const rejected = new Set<string>();
  let entries = entriesOf(both, choices);
  const confirm = (candidate: CandidateRule): (FoundLaw & Rule) | undefined => {
    const { parent, atom, measure, effect } = candidate;
    const effectsOn = (some: readonly CostedChoice[]) => effectsOf(some, parent.mask, atom.mask, choices.everything);
    const sign = Math.sign(effect.total);
    const validated = sign * strengthOf(effectsOn(entries.filter(({ trace }) => trace >= traces.length))[measure]);
    // The `near` regret can miss slow benefits, so a law that it suggests must also be supported by the episodes' final results.
    const isBorneOut = measure !== "near" || sign * effectsOn(entries).final.total > 0;
    const rule = ruleOf(candidate);
    if (validated >= VALIDATION_THRESHOLD && isBorneOut) {
      return { ...rule, kind: sign > 0 ? "avoid" : "prefer", measure, strength: sign * strengthOf(effect), validated };
    }
    rejected.add(JSON.stringify(rule.condition));
    return undefined;
  };
  while (findings.length < most) {
    const searched = entries.filter(({ trace }) => trace < traces.length);
    const finalists = finalistsFrom(searched, choices, breakPenalty).filter(({ score }) => score > leastWorth);
    const found = finalists.reduce<ReturnType<typeof confirm>>((first, next) => first ?? confirm(next), undefined);
    if (!found) break;
    const { mask, ...finding } = found;
    findings.push(finding);
    rejected.delete(JSON.stringify(finding.condition));
    entries = unexplained(entries, mask, finding.kind);
  }
  return { findings, rejected: rejected.size };
}
