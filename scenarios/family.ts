import { InputError, quote } from "../sim/errors.js";
import type { Scenario } from "../sim/scenario/schema.js";

export const SPLITS = ["train", "val", "test"] as const;
export type Split = (typeof SPLITS)[number];

/** The highest task index that a command can ask for. */
export const MAX_INDEX = 999_999;

/** An endless supply of tasks of one kind. */
export interface Family {
  /** The family's name with its version, as in `transport-v1`. */
  readonly name: string;
  readonly description: string;
  /** The same task for the same split and index, from 0 up, whatever was asked for before. Call `await init()` first. */
  scenario(split: Split, index: number): Scenario;
}

export const POOL_SIZES: Readonly<Record<Split, number>> = { train: 200, val: 20, test: 20 };

interface PooledFamily<Home> extends Pick<Family, "name" | "description"> {
  /** Builds a house of a pool, with whatever its tasks share. Each name is asked for once. */
  home(name: string): Home;
  task(id: string, home: Home): Scenario;
}

/** A family in which each split cycles through its own pool of houses. A house is built on first use and then cached. */
export function pooledFamily<Home>({ name, description, home, task }: PooledFamily<Home>): Family {
  const homes = new Map<string, Home>();
  return {
    name,
    description,
    scenario(split, index) {
      if (!SPLITS.includes(split)) {
        throw new InputError(`There is no split named ${quote(String(split))}. Use train, val or test.`);
      }
      if (!Number.isSafeInteger(index) || index < 0) {
        throw new InputError(`A task's index is a whole number from 0 up, and this one is ${index}.`);
      }
      const houseName = `${name}-${split}-house-${String(index % POOL_SIZES[split]).padStart(3, "0")}`;
      if (!homes.has(houseName)) homes.set(houseName, home(houseName));
      return task(`${name}-${split}-${String(index).padStart(5, "0")}`, homes.get(houseName)!);
    },
  };
}
