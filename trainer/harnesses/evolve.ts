// Evolves Harness-S's pool. In each round, a parent harness's failures suggest repairs, and each repair makes a child.
import { POOL_FORMAT, POOL_VERSION, type Pool, type Sibling } from "../../agents/harness/pool.js";
import type { Harness } from "../../agents/harness/schema.js";
import type { Task } from "../../server/tasks/find.js";
import { Random } from "../../sim/random.js";
import type { Analyst } from "../analyst/analyst.js";
import { groupBy } from "../statistics.js";
import { type Edit, edited, identityOf, numbered } from "./edit.js";
import { proposeEdits } from "./propose.js";
import { type Repair, repairsByRules, type Steering } from "./repairs.js";
import { type FailureReview, review } from "./review.js";
import { pairedTrials, scoreOf } from "./router.js";
import type { HarnessTrial, TrialResult } from "./trial.js";

const MAX_PARENTS = 4;
/** Harness-S replays a failed group as 8 episodes, each under a different sibling. */
const ENOUGH_SIBLINGS = 8;

export interface Evolution {
  readonly base: Harness;
  readonly trial: HarnessTrial;
  readonly trainTasks: readonly Task[];
  readonly valTasks: readonly Task[];
  readonly analyst: Analyst;
  readonly seed: number;
  /** The number of rounds, 3 by default. */
  readonly rounds?: number;
  /** The most children made in one round, 12 by default. Each is played on every validation task. */
  readonly children?: number;
  /** Whether repairs bias options or hide them. `bias` by default. */
  readonly steering?: Steering;
  onRound?(round: number, siblings: number): void;
}

/** Greedily picks the harnesses that together solve the most tasks. Ties go to the higher total score, and then to the later harness. */
export function widestCover(scores: readonly (readonly number[])[], most: number): number[] {
  const [chosen, solved] = [[] as number[], new Set<number>()];
  const totals = scores.map((own) => own.reduce((sum, score) => sum + score, 0));
  const gainOf = (index: number): number =>
    scores[index]!.filter((score, task) => score === 1 && !solved.has(task)).length;
  while (chosen.length < Math.min(most, scores.length)) {
    const [best] = [...scores.keys()]
      .filter((index) => !chosen.includes(index))
      .sort((a, b) => gainOf(b) - gainOf(a) || totals[b]! - totals[a]! || b - a);
    chosen.push(best!);
    for (const [task, score] of scores[best!]!.entries()) if (score === 1) solved.add(task);
  }
  return chosen;
}

/** The first of each list, then the second of each, and so on. */
function inTurn<Item>(lists: readonly (readonly Item[])[]): Item[] {
  const ranked = lists.flatMap((list) => list.map((item, rank) => ({ item, rank })));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}

class ChildGenerator {
  readonly siblings: Sibling[] = [];
  dropped = 0;
  private readonly known: Set<string>;
  private readonly steering: Steering;

  constructor(private readonly terms: Evolution) {
    this.known = new Set([identityOf(terms.base)]);
    this.steering = terms.steering ?? "bias";
  }

  /** Makes children from the episodes that satisfy `isBlamed`, until the pool has `size` siblings. The parents take turns. */
  async breed(
    played: ReadonlyMap<Harness, readonly TrialResult[]>,
    isBlamed: (episode: TrialResult) => boolean,
    { round, size }: { round: number; size: number },
  ): Promise<void> {
    const broods = [];
    for (const [parent, tried] of played) {
      const found = await review(tried, this.terms.analyst, isBlamed);
      this.dropped += found.dropped;
      broods.push((await this.repairs(parent, found, round)).map((repair) => ({ parent, ...repair })));
    }
    for (const { parent, cause, tasks, edit } of inTurn(broods)) {
      if (this.siblings.length >= size) return;
      const harness = edited(parent, edit, numbered(this.terms.base, this.siblings.length + 1));
      if (!harness || !this.isFit(edit)) this.dropped++;
      else if (!this.known.has(identityOf(harness))) {
        this.known.add(identityOf(harness));
        this.siblings.push({ round, parent: parent.name, cause, tasks, repair: edit.why, harness });
      }
    }
  }

  /** If the team follows biases, edits that hide options are refused, because a hidden option gets no gradient. */
  private isFit({ addHooks = [], set }: Edit): boolean {
    const hides = addHooks.some(({ action }) => action === "hide") || set?.tools !== undefined;
    return !(hides && this.steering === "bias");
  }

  private async repairs(parent: Harness, found: FailureReview, round: number): Promise<Repair[]> {
    const { analyst, seed } = this.terms;
    const { model } = analyst;
    // Causes take turns, or the commonest cause would get every child of a round.
    if (!model)
      return inTurn([...groupBy(repairsByRules(parent, found, this.steering), ({ cause }) => cause).values()]);
    const means =
      this.steering === "bias" ? 'Steer with "bias" hooks, and hide nothing.' : 'These agents heed only "hide" hooks.';
    const request = `Propose up to 3 edits, each of which repairs this cause in another way. ${means}`;
    const byCause = found.causes.map(async (group) => {
      const [cause] = group;
      const asking = { request, seed: Random.of("repair", seed, round, cause).integer(0, 0x7fffffff) };
      const { edits, dropped } = await proposeEdits(model, parent, { ...found, causes: [group] }, asking);
      this.dropped += dropped;
      return edits.map((each) => ({ cause, ...each }));
    });
    return inTurn(await Promise.all(byCause));
  }
}

/** Evolves a pool. Its `rollouts` is the number of episodes that this took. */
export async function evolvePool(terms: Evolution): Promise<Pool> {
  const { base, trial, trainTasks, valTasks, analyst, seed, rounds = 3, children = 12 } = terms;
  const breeder = new ChildGenerator(terms);
  const { siblings } = breeder;
  const validate = async (harness: Harness): Promise<number[]> =>
    (await trial(harness, valTasks, { seed })).map(scoreOf);
  const scores = [await validate(base)];
  let [parents, parentRollouts] = [[base], 0];
  for (let round = 1; round <= rounds; round++) {
    const played = new Map<Harness, TrialResult[]>();
    const how = { seed: Random.of("parents", seed, round).integer(0, 0x7fffffff), traces: true };
    for (const parent of parents) played.set(parent, await trial(parent, trainTasks, how));
    parentRollouts += parents.length * trainTasks.length;
    const size = siblings.length + children;
    await breeder.breed(played, ({ result }) => !result.success, { round, size });
    // If failures give too few siblings, the errors in successful episodes are used too.
    const least = Math.min(size, ENOUGH_SIBLINGS);
    if (siblings.length < least) await breeder.breed(played, () => true, { round, size: least });
    for (const { harness } of siblings.slice(scores.length - 1)) scores.push(await validate(harness));
    const all = [base, ...siblings.map(({ harness }) => harness)];
    parents = widestCover(scores, MAX_PARENTS).map((index) => all[index]!);
    terms.onRound?.(round, siblings.length);
  }
  return {
    format: POOL_FORMAT,
    version: POOL_VERSION,
    analyst: analyst.name,
    seed,
    rollouts: parentRollouts + scores.length * valTasks.length,
    dropped: breeder.dropped,
    base,
    siblings,
    trials: pairedTrials(valTasks, scores),
  };
}
