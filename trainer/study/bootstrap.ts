// 95% intervals for a mean over training seeds and houses, both of which are a sample.
import { Random } from "../../sim/random.js";
import type { Estimate } from "../statistics.js";

const DRAWS = 2000;
const TAIL = 0.025;

/** For each seed and each house, the sum of a measure over its tasks. */
export type Sums = readonly (readonly number[])[];

/** Draws `count` items with replacement, and returns how often each was drawn. */
function drawn(count: number, random: Random): number[] {
  const times = new Array<number>(count).fill(0);
  for (let draw = 0; draw < count; draw++) times[random.integer(0, count - 1)]!++;
  return times;
}

/** Resamples seeds and houses with replacement. Every estimate uses the same draws, so the difference of two rows is paired. */
export class Bootstrap {
  private readonly draws: readonly { readonly seeds: readonly number[]; readonly houses: readonly number[] }[];

  /** `sizes` is the number of tasks in each house. */
  constructor(
    private readonly seeds: number,
    private readonly sizes: readonly number[],
  ) {
    const random = Random.of("bootstrap");
    this.draws = Array.from({ length: DRAWS }, () => ({
      seeds: drawn(seeds, random),
      houses: drawn(sizes.length, random),
    }));
  }

  /** The mean of `sums`, minus that of `baseline` if it is given, with its interval. */
  estimate(sums: Sums, baseline?: Sums): Estimate {
    const cells = sums.map((row, seed) => row.map((sum, house) => sum - (baseline?.[seed]?.[house] ?? 0)));
    const mean = this.meanOf(cells);
    if (this.seeds * this.sizes.length === 1) return { mean, low: null, high: null };
    const means = Float64Array.from(this.draws, ({ seeds, houses }) => this.meanOf(cells, seeds, houses)).sort();
    return { mean, low: means[TAIL * DRAWS - 1]!, high: means[(1 - TAIL) * DRAWS]! };
  }

  /**
   * The estimate of a score from 0 to 1. If every episode scored 0, or every one 1, all draws agree and their interval has no
   * width, so the exact binomial bound for that many tasks is given instead.
   */
  share(sums: Sums): Estimate {
    const estimate = this.estimate(sums);
    if (estimate.low === null) return estimate;
    const bound = TAIL ** (1 / this.sizes.reduce((tasks, size) => tasks + size, 0));
    if (estimate.mean === 0) return { ...estimate, high: 1 - bound };
    return estimate.mean === 1 ? { ...estimate, low: bound } : estimate;
  }

  private meanOf(cells: Sums, seeds?: readonly number[], houses?: readonly number[]): number {
    let [total, tasks] = [0, 0];
    for (let seed = 0; seed < this.seeds; seed++) {
      for (let house = 0; house < this.sizes.length; house++) {
        const times = (seeds?.[seed] ?? 1) * (houses?.[house] ?? 1);
        total += times * cells[seed]![house]!;
        tasks += times * this.sizes[house]!;
      }
    }
    return total / tasks;
  }
}
