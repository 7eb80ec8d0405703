// RHI: run the harness, revise it, judge the revision against it, and keep the revision if validation is no worse.
import type { Harness } from "../../../agents/harness/schema.js";
import { scenarioOf, type Task } from "../../../server/tasks.js";
import { Random } from "../../../sim/random.js";
import type { Analyst } from "../../analyst/analyst.js";
import { Sample } from "../../statistics.js";
import type { Steering } from "../repairs.js";
import { review } from "../review.js";
import type { Trial, Tried } from "../trial.js";
import { type Judge, pairedJudge, type Unjudged, winRateOf } from "./judges.js";
import { revise } from "./optimiser.js";
import { compareFigures, diffOf, FIGURES, type Figures, figuresOf, type Refinement, type Report } from "./record.js";

export interface Refiner {
  readonly first: Harness;
  readonly trial: Trial;
  readonly trainTasks: readonly Task[];
  readonly valTasks: readonly Task[];
  readonly heldOut: { readonly split: string; readonly tasks: readonly Task[] };
  readonly analyst: Analyst;
  readonly judge: Judge;
  readonly steering: Steering;
  readonly seed: number;
  readonly iterations: number;
  /** It stops after `patience` revisions in a row that were not kept, and whose win rate is under `threshold`. */
  readonly threshold: number;
  readonly patience: number;
  /** Called whenever the record has moved on. */
  save(record: Refinement): void;
}

export type Ending = "iterations" | "win rate" | "no revision";

export const keptHarness = ({ iterations }: Refinement, first: Harness): Harness =>
  iterations.findLast(({ isKept }) => isKept)?.harness ?? first;

function endingOf({ iterations: history, isExhausted }: Refinement, refiner: Refiner): Ending | undefined {
  const { iterations, threshold, patience } = refiner;
  const latest = history.slice(-patience);
  if (latest.length === patience && latest.every(({ winRate, isKept }) => winRate < threshold && !isKept))
    return "win rate";
  if (isExhausted) return "no revision";
  return history.length >= iterations ? "iterations" : undefined;
}

async function reportOn(last: Harness, { first, trial, heldOut, seed }: Refiner): Promise<Report> {
  const before = await trial(first, heldOut.tasks, { seed });
  const after = last === first ? before : await trial(last, heldOut.tasks, { seed });
  const sample = new Sample(
    heldOut.tasks.map(scenarioOf).map(({ id, house }, index) => {
      return { scenario: id, house: house.name, old: figuresOf([before[index]!]), now: figuresOf([after[index]!]) };
    }),
  );
  const changes = FIGURES.map((name) => {
    const read = ({ old, now }: Record<"old" | "now", Figures>): number => now[name] - old[name];
    return [name, name === "success" ? sample.gain(read) : sample.mean(read)];
  });
  return {
    split: heldOut.split,
    tasks: heldOut.tasks.length,
    harness: last.name,
    before: figuresOf(before),
    after: figuresOf(after),
    change: Object.fromEntries(changes),
  };
}

/** Goes on from `record`, which it changes. */
export async function refine(record: Refinement, refiner: Refiner): Promise<Ending | Unjudged> {
  const { first, trial, trainTasks, valTasks, heldOut, analyst, judge, steering, seed, threshold, save } = refiner;
  const { iterations: history } = record;
  const play = (harness: Harness): Promise<Tried[]> => trial(harness, trainTasks, { seed, traces: true });
  const validate = async (harness: Harness): Promise<Figures> => figuresOf(await trial(harness, valTasks, { seed }));
  const names = trainTasks.map((task) => scenarioOf(task).id);
  if (!record.validation) {
    record.validation = await validate(first);
    record.rollouts += trainTasks.length + valTasks.length;
    save(record);
  }
  if (analyst.model) record.isExhausted = false;
  // These are not saved: the same seeds give them again.
  let played: Tried[] | undefined;
  while (!endingOf(record, refiner)) {
    const [current, iteration] = [keptHarness(record, first), history.length + 1];
    played ??= await play(current);
    if (!record.pending) {
      const found = await review(played, analyst, () => true);
      // A model that gave nothing usable may do better with another seed.
      for (let attempt = 0; attempt < (analyst.model ? refiner.patience : 1) && !record.pending; attempt++) {
        const asking = Random.of("revision", seed, iteration, attempt).integer(0, 0x7fffffff);
        const { revision, dropped } = await revise({ first, current, history, found, steering }, analyst.model, asking);
        Object.assign(record, { pending: revision, isExhausted: !revision, dropped: record.dropped + dropped });
      }
      save(record);
    }
    const { pending } = record;
    if (!pending) break;
    const revised = await play(pending.harness);
    const pairs = names.map((task, index) => ({ task, previous: played![index]!, revision: revised[index]! }));
    const verdicts = await judge(pairs, iteration);
    if (!Array.isArray(verdicts)) return verdicts;
    const [winRate, validation] = [winRateOf(verdicts), await validate(pending.harness)];
    const standard = history.findLast(({ isKept }) => isKept)?.validation ?? record.validation;
    // Validation measures what paired runs do, on other tasks. A model or a person may see what neither shows.
    const isVetoed = judge !== pairedJudge && winRate < threshold;
    const lead = compareFigures(validation, standard);
    const isKept = !isVetoed && (lead > 0 || (lead === 0 && winRate >= threshold));
    if (isKept) played = revised;
    history.push({ ...pending, diff: diffOf(current, pending.harness), verdicts, winRate, validation, isKept });
    record.pending = undefined;
    record.rollouts += trainTasks.length + valTasks.length;
    record.dropped += verdicts.filter(({ better }) => better === "dropped").length;
    save(record);
  }
  const [last, { report }] = [keptHarness(record, first), record];
  if (report?.harness !== last.name || report.split !== heldOut.split || report.tasks !== heldOut.tasks.length) {
    record.report = await reportOn(last, refiner);
    save(record);
  }
  return endingOf(record, refiner)!;
}
