// The `rules` analyst's laws: a beam search over conjunctions of facts, checked on tasks that it has not searched.
import { OF_THE_SITUATION } from "../../agents/facts/facts.js";
import type { Condition } from "../../agents/harness/condition.js";
import type { Trace } from "../analyst/trace.js";
import { sumOf } from "../statistics.js";
import { type Choices, choicesOf, type Rule } from "./choices.js";
import { type Effect, type Entry, effectsOf, entriesOf, MEASURES, type Measure, offering } from "./effects.js";

const MOST_FACTS = 3;
/** For each measure, how many conjunctions are grown, and how many go on to validation. */
const BEAM = 5;
const FINALISTS = 2;
/** In standard errors: what is taken off an effect in the search, and what it must reach in validation. */
const DOUBT = 2;
const PROOF = 2;
/** Each further fact must be worth this much more, or laws would fill up with accidents. */
const BREVITY = 0.85;
/** The share of the episodes' ticks that a law must be worth. */
const LEAST_WORTH = 0.01;
/** The share of a mean episode's ticks that each break must cost, so that a law which forbids sound play is worth little. */
const TOLL = 0.005;
/** To prefer one thing is to forbid all else. */
const PREFERRING = 4;

export interface Finding {
  readonly kind: "avoid" | "prefer";
  readonly condition: Condition;
  readonly measure: Measure;
  /** In standard errors, on the tasks that were searched and on the others. */
  readonly strength: number;
  readonly validated: number;
}

interface Candidate {
  readonly parent: Rule;
  readonly atom: Rule;
  readonly measure: Measure;
  readonly effect: Effect;
  readonly score: number;
}

const strengthOf = ({ total, error }: Effect): number => total / (error || 1);

function ruleOf({ parent, atom }: Candidate): Rule {
  const { skill, ...rest } = { ...parent.condition, ...atom.condition };
  return { condition: skill ? { skill, ...rest } : rest, mask: parent.mask.map((word, at) => word & atom.mask[at]!) };
}

function childrenOf(
  parent: Rule,
  entries: readonly Entry[],
  { atoms, everything }: Choices,
  toll: number,
): Candidate[] {
  const offered = offering(entries, parent.mask);
  const weight = BREVITY ** Object.keys(parent.condition).length;
  return atoms.flatMap((atom) => {
    if (offered.length === 0 || Object.keys(atom.condition)[0]! in parent.condition) return [];
    const effects = effectsOf(offered, parent.mask, atom.mask, everything);
    return MEASURES.flatMap((measure) => {
      const effect = effects[measure];
      // That a command is never wasted is no reason to prefer it.
      const size = measure === "waste" ? effect.total : Math.abs(effect.total);
      const breaks = effect.total > 0 ? effects.taken : PREFERRING * effects.passed;
      const score = weight * (size - DOUBT * effect.error - toll * breaks);
      return size > 0 ? { parent, atom, measure, effect, score } : [];
    });
  });
}

/** Conjunctions with the very same effect pick out the same choices, and the first is the shortest. */
function bestOf(candidates: readonly Candidate[], count: number, rank: (candidate: Candidate) => number): Candidate[] {
  return MEASURES.flatMap((measure) => {
    const ranked = candidates.filter((candidate) => candidate.measure === measure).sort((a, b) => rank(b) - rank(a));
    const distinct = new Map<number, Candidate>();
    for (const candidate of ranked) {
      const size = Math.abs(candidate.effect.total);
      if (distinct.size < count && !distinct.has(size)) distinct.set(size, candidate);
    }
    return [...distinct.values()];
  });
}

/** A law names a skill or something that is so. "Anything that is not far" tells nobody what to do. */
function isSpecific({ parent, atom }: Candidate): boolean {
  const condition = { ...parent.condition, ...atom.condition };
  return Object.entries(condition).some(
    ([name, test]) => name === "skill" || (test === true && !(name in OF_THE_SITUATION)),
  );
}

function finalistsFrom(entries: readonly Entry[], choices: Choices, toll: number): Candidate[] {
  let level = childrenOf({ condition: {}, mask: choices.everything }, entries, choices, toll);
  let all = level;
  for (let facts = 2; facts <= MOST_FACTS; facts++) {
    // A skill may be harmless on the whole and ruinous in one case, so every one is grown.
    const skills = facts === 2 ? choices.atoms.filter(({ condition }) => condition.skill) : [];
    const grown = [...skills, ...bestOf(level, BEAM, ({ effect }) => Math.abs(strengthOf(effect))).map(ruleOf)];
    const parents = new Map(grown.map((rule) => [JSON.stringify(rule.condition), rule]));
    level = [...parents.values()].flatMap((parent) => childrenOf(parent, entries, choices, toll));
    all = all.concat(level);
  }
  return bestOf(all.filter(isSpecific), FINALISTS, ({ score }) => score).sort((a, b) => b.score - a.score);
}

/** Without the choices that broke a law, so that the next law must explain others. */
function unexplained(entries: readonly Entry[], mask: Int32Array, kind: Finding["kind"]): Entry[] {
  const isBroken = ({ from }: Entry): boolean => (mask[from]! & 1) === Number(kind === "avoid");
  const broken = new Set(offering(entries, mask).filter(isBroken));
  return entries.filter((entry) => !broken.has(entry));
}

export interface Searched {
  readonly findings: readonly Finding[];
  /** How many stood out in the search, and did not hold in validation. */
  readonly rejected: number;
}

export function searchLaws(
  traces: readonly Trace[],
  validation: readonly Trace[],
  { most, seats }: { readonly most: number; readonly seats?: readonly number[] },
): Searched {
  const both = [...traces, ...validation];
  const choices = choicesOf(both, traces.length, seats);
  const ticks = sumOf(traces.map(({ replay }) => replay.result.ticks));
  const [leastWorth, toll] = [LEAST_WORTH * ticks, (TOLL * ticks) / traces.length];
  const findings: Finding[] = [];
  const rejected = new Set<string>();
  let entries = entriesOf(both, choices);
  const confirm = (candidate: Candidate): (Finding & Rule) | undefined => {
    const { parent, atom, measure, effect } = candidate;
    const effectsOn = (some: readonly Entry[]) => effectsOf(some, parent.mask, atom.mask, choices.everything);
    const sign = Math.sign(effect.total);
    const validated = sign * strengthOf(effectsOn(entries.filter(({ trace }) => trace >= traces.length))[measure]);
    // The forecast cannot see every slow benefit, so what it suggests must show in how episodes ended too.
    const isBorneOut = measure !== "near" || sign * effectsOn(entries).final.total > 0;
    const rule = ruleOf(candidate);
    if (validated >= PROOF && isBorneOut) {
      return { ...rule, kind: sign > 0 ? "avoid" : "prefer", measure, strength: sign * strengthOf(effect), validated };
    }
    rejected.add(JSON.stringify(rule.condition));
    return undefined;
  };
  while (findings.length < most) {
    const searched = entries.filter(({ trace }) => trace < traces.length);
    const finalists = finalistsFrom(searched, choices, toll).filter(({ score }) => score > leastWorth);
    const found = finalists.reduce<ReturnType<typeof confirm>>((first, next) => first ?? confirm(next), undefined);
    if (!found) break;
    const { mask, ...finding } = found;
    findings.push(finding);
    rejected.delete(JSON.stringify(finding.condition));
    entries = unexplained(entries, mask, finding.kind);
  }
  return { findings, rejected: rejected.size };
}
