// The loop of `cohabit harness refine`, after the RHI method: run the harness, revise it, judge the revision against
// it, and keep the revision if validation is no worse.
import type { Harness } from "../../../agents/harness/schema.js";
import { scenarioOf, type Task } from "../../../server/tasks/find.js";
import { Random } from "../../../sim/random.js";
import type { Analyst } from "../../analyst/analyst.js";
import { Sample } from "../../statistics.js";
import type { Steering } from "../repairs.js";
import { review } from "../review.js";
import type { HarnessTrial, TrialResult } from "../trial.js";
import { type Judge, pairedJudge, type Unjudged, winRateOf } from "./judges.js";
import { revise } from "./optimiser.js";
import {
  compareScores,
  diffOf,
  FIGURES,
  type HarnessScores,
  harnessScoresOf,
  type Refinement,
  type RefinementReport,
} from "./record.js";

export interface Refiner {
  readonly first: Harness;
  readonly trial: HarnessTrial;
  readonly trainTasks: readonly Task[];
  readonly valTasks: readonly Task[];
  readonly heldOut: { readonly split: string; readonly tasks: readonly Task[] };
  readonly analyst: Analyst;
  readonly judge: Judge;
  readonly steering: Steering;
  readonly seed: number;
  readonly iterations: number;
  /** Refinement stops after `patience` revisions in a row that were rejected with a win rate under `threshold`. */
  readonly threshold: number;
  readonly patience: number;
  /** Called whenever the record has changed. */
  save(record: Refinement): void;
}

export type RefinementOutcome = "iterations" | "win rate" | "no revision";

export const keptHarness = ({ iterations }: Refinement, first: Harness): Harness =>
  iterations.findLast(({ isKept }) => isKept)?.harness ?? first;

function endingOf({ iterations: history, isExhausted }: Refinement, refiner: Refiner): RefinementOutcome | undefined {
  const { iterations, threshold, patience } = refiner;
  const latest = history.slice(-patience);
  if (latest.length === patience && latest.every(({ winRate, isKept }) => winRate < threshold && !isKept))
    return "win rate";
  if (isExhausted) return "no revision";
  return history.length >= iterations ? "iterations" : undefined;
}

async function reportOn(last: Harness, { first, trial, heldOut, seed }: Refiner): Promise<RefinementReport> {
  const before = await trial(first, heldOut.tasks, { seed });
  const after = last === first ? before : await trial(last, heldOut.tasks, { seed });
  const sample = new Sample(
    heldOut.tasks.map(scenarioOf).map(({ id, house }, index) => {
      return {
        scenario: id,
        house: house.name,
        old: harnessScoresOf([before[index]!]),
        now: harnessScoresOf([after[index]!]),
      };
    }),
  );
  const changes = FIGURES.map((name) => {
    const read = ({ old, now }: Record<"old" | "now", HarnessScores>): number => now[name] - old[name];
    return [name, name === "success" ? sample.gain(read) : sample.mean(read)];
  });
  return {
    split: heldOut.split,
    tasks: heldOut.tasks.length,
    harness: last.name,
    before: harnessScoresOf(before),
    after: harnessScoresOf(after),
    change: Object.fromEntries(changes),
  };
}

/** Continues the refinement in `record`, which is updated in place. */
export async function refine(record: Refinement, refiner: Refiner): Promise<RefinementOutcome | Unjudged> {
  const { first, trial, trainTasks, valTasks, heldOut, analyst, judge, steering, seed, threshold, save } = refiner;
  const { iterations: history } = record;
  const play = (harness: Harness): Promise<TrialResult[]> => trial(harness, trainTasks, { seed, traces: true });
  const validate = async (harness: Harness): Promise<HarnessScores> =>
    harnessScoresOf(await trial(harness, valTasks, { seed }));
  const names = trainTasks.map((task) => scenarioOf(task).id);
  if (!record.validation) {
    record.validation = await validate(first);
    record.rollouts += trainTasks.length + valTasks.length;
    save(record);
  }
  if (analyst.model) record.isExhausted = false;
  // The current harness's episodes are not saved, since the same seeds reproduce them.
  let played: TrialResult[] | undefined;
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
    // A model or a person may see faults that the scores miss, so these judges can veto a revision. The paired judge cannot, since
    // validation measures the same thing.
    const isVetoed = judge !== pairedJudge && winRate < threshold;
    const lead = compareScores(validation, standard);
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
