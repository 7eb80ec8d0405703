// Cross-fitted ridge regression: each row is predicted by a fit that did not include it.
import { sumOf } from "../statistics.js";

export interface Series {
  /** Series of one group are held out together. */
  readonly group: string;
  readonly inputs: readonly (readonly number[])[];
  readonly targets: readonly number[];
}

const FOLDS = 5;
/** The ridge penalty, in units of one series' rows, because the rows of a series are correlated. */
const PENALTY = 8;
const SWEEPS = 100;

/** Each row as its standardised inputs, followed by a constant 1 and the target. */
function standardised(series: readonly Series[]): number[][][] {
  const all = series.flatMap(({ inputs }) => inputs);
  const scales = (all[0] ?? []).map((_, column) => {
    const values = all.map((row) => row[column]!);
    const mean = sumOf(values) / all.length;
    return { mean, deviation: Math.sqrt(sumOf(values.map((value) => (value - mean) ** 2)) / all.length) };
  });
  const varying = scales.flatMap((scale, column) => (scale.deviation > 1e-6 ? { ...scale, column } : []));
  return series.map(({ inputs, targets }) =>
    inputs.map((row, index) => [
      ...varying.map(({ column, mean, deviation }) => (row[column]! - mean) / deviation),
      1,
      targets[index]!,
    ]),
  );
}

function productsOf(rows: readonly (readonly number[])[], width: number): Float64Array {
  const products = new Float64Array(width * width);
  for (const row of rows) {
    for (let i = 0; i < width; i++) for (let j = 0; j < width; j++) products[i * width + j]! += row[i]! * row[j]!;
  }
  return products;
}

/** Solves the normal equations by Gauss–Seidel iteration. The intercept is not penalised. */
function solve(products: Float64Array, width: number, penalty: number): number[] {
  const target = width - 1;
  const weights = new Array<number>(target).fill(0);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (let i = target - 1; i >= 0; i--) {
      let rest = products[i * width + target]!;
      for (let j = 0; j < target; j++) if (j !== i) rest -= products[i * width + j]! * weights[j]!;
      weights[i] = rest / (products[i * width + i]! + (i === target - 1 ? 0 : penalty) || 1);
    }
  }
  return weights;
}

/** A prediction for each row of each series. */
export function crossFitted(series: readonly Series[]): number[][] {
  const rows = standardised(series);
  const width = rows.flat()[0]?.length ?? 2;
  const groups = [...new Set(series.map(({ group }) => group))];
  const folds = series.map(({ group }) => groups.indexOf(group) % FOLDS);
  const parts = Array.from({ length: FOLDS }, (_, fold) =>
    productsOf(rows.filter((_, index) => folds[index] === fold).flat(), width),
  );
  const penalty = (PENALTY * rows.flat().length) / series.length;
  const fits = parts.map((own) => {
    const others = own.map((_, at) => sumOf(parts.map((part) => (part === own ? 0 : part[at]!))));
    return solve(others, width, penalty);
  });
  return rows.map((own, index) => own.map((row) => sumOf(fits[folds[index]!]!.map((weight, at) => weight * row[at]!))));
}
