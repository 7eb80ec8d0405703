// Searches for work that a team leaves undone. The other measures cannot find it, since they learn only from choices that the team
// sometimes makes.
import type { Trace } from "../analyst/trace.js";
import { groupBy, sumOf } from "../statistics.js";
import { both, type EncodedChoices, type Rule } from "./choices.js";
import { type CostedChoice, type Effect, effectOf, offering } from "./effects.js";

/**
 * The facts which say that an option would do some work. A run cannot show that an option which is never taken is a good one, so
 * every candidate has one of these.
 */
const WORK_FACTS = [
  "saysSecret",
  "asksSecret",
  "handsOver",
  "awaited",
  "opensDoor",
  "fitsGoal",
  "due",
  "requested",
  "wanted",
  "toDropOff",
  "container",
  "unseenArea",
  "news",
];
/** A candidate needs its omission in at least this many failed tasks, and in this share of all, in the search and in validation. */
const MIN_TASKS = 2;
const MIN_SHARE = 0.1;
/** A candidate's score is multiplied by this for each extra fact. */
const FACT_DISCOUNT = 0.85;

export interface Omission extends Rule {
  readonly searched: Effect;
  readonly validated: Effect;
}

/** One seat's choices in one episode. */
type Turns = readonly CostedChoice[];

/** The share of the tick limit for which a seat got nothing more done, if its episode failed. */
function stallOf(turns: Turns, { replay, steps }: Trace): number {
  const lastUseful = turns.findLastIndex(({ waste }) => waste < 0);
  const next = turns[lastUseful + 1];
  return replay.result.success || !next ? 0 : 1 - steps[next.step]!.tick / replay.scenario.limits.ticks;
}

/**
 * A seat counts for a rule, by how long it stalled, if it never took such an option though it had one while it stalled. It counts
 * against the rule if it took one, or if its team succeeded without.
 */
function evidenceFor(
  mask: Int32Array,
  seats: readonly Turns[],
  traces: readonly Trace[],
): Effect & { isCommon: boolean } {
  const byTask = new Map<number, number>();
  for (const turns of seats) {
    const offers = offering(turns, mask);
    if (offers.length === 0) continue;
    const { task, trace } = turns[0]!;
    const isTaken = offers.some(({ from }) => mask[from]! & 1);
    const wasOpen = offers.at(-1)!.step > (turns.findLast(({ waste }) => waste < 0)?.step ?? -1);
    const share = isTaken || traces[trace]!.replay.result.success ? -1 : wasOpen ? stallOf(turns, traces[trace]!) : 0;
    byTask.set(task, (byTask.get(task) ?? 0) + share);
  }
  const tasks = new Set(seats.map((turns) => turns[0]!.task)).size;
  const shown = sumOf([...byTask.values()].map((share) => Number(share > 0)));
  const effect = effectOf(Float64Array.from(byTask.values()));
  return { ...effect, isCommon: effect.total > 0 && shown >= Math.max(MIN_TASKS, MIN_SHARE * tasks) };
}

/** The strongest omission among the first `searched` traces that the other traces show too, if there is one. */
export function findOmission(
  entries: readonly CostedChoice[],
  traces: readonly Trace[],
  searched: number,
  { atoms, presenceOf }: EncodedChoices,
): Omission | undefined {
  const seats = [...groupBy(entries, ({ trace, step }) => `${trace} ${traces[trace]!.steps[step]!.seat}`).values()];
  const [own, heldOut] = [true, false].map((isOwn) => seats.filter(([first]) => first!.trace < searched === isOwn));
  if (!own!.some((turns) => stallOf(turns, traces[turns[0]!.trace]!) > 0)) return undefined;
  const skills = atoms.filter(({ condition }) => condition.skill);
  const candidates = WORK_FACTS.flatMap((fact) => presenceOf(fact) ?? []).flatMap((work) => {
    const rules = [work, ...skills.map((skill) => both(skill, work)).filter(({ mask }) => mask.some(Boolean))];
    return rules.map((rule, place) => {
      const effect = evidenceFor(rule.mask, own!, traces);
      return { rule, effect, score: effect.total * (place === 0 ? 1 : FACT_DISCOUNT) };
    });
  });
  for (const { rule, effect } of candidates.filter(({ effect }) => effect.isCommon).sort((a, b) => b.score - a.score)) {
    const validated = evidenceFor(rule.mask, heldOut!, traces);
    if (validated.isCommon) return { ...rule, searched: effect, validated };
  }
  return undefined;
}
