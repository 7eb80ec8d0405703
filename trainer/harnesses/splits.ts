// Splits the tasks of a harness search into disjoint parts.
import type { Split } from "../../scenarios/family.js";
import type { Task, Tasks } from "../../server/tasks/find.js";
import { InputError, quote } from "../../sim/errors.js";
import { isHeldOut } from "../held-out.js";
import { MIN_TASKS } from "./review.js";

/** The search starts far beyond the first `val` tasks, so that a later `cohabit run` on `val` is not scored on tasks that the search saw. */
const FIRST_VAL_TASK = 1_000_000;

/**
 * Returns a part for each of `sizes`: training, validation and, optionally, the final report. For a family, the last two
 * take alternate `val` houses, so they share none. Files are assigned to the parts in turn.
 */
export function splitTasks({ source, count, task }: Tasks, sizes: readonly number[], { test = false } = {}): Task[][] {
  if ("family" in source) {
    const from = (split: Split, length: number, first: number, stride: number): Task[] =>
      Array.from({ length }, (_, place) => ({ family: source.family, split, index: first + place * stride }));
    return sizes.map((size, part) => {
      if (part === 0) return from("train", size, 0, 1);
      return test && part === 2
        ? from("test", size, 0, 1)
        : from("val", size, FIRST_VAL_TASK + part - 1, sizes.length - 1);
    });
  }
  if (test) throw new InputError("--test is for built-in families. Leave it out.");
  const held = source.files.find(({ id }) => isHeldOut(id));
  if (held) throw new InputError(`${quote(held.id)} is a test task, and a harness must not be fitted to one.`);
  const least = MIN_TASKS * sizes.length;
  if (count < least) {
    throw new InputError(
      `This needs at least ${least} tasks, and ${source.path} has ${count}. Give a family, or a folder of more.`,
    );
  }
  const all = Array.from({ length: count }, (_, index) => task(index));
  return sizes.map((size, part) => all.filter((_, index) => index % sizes.length === part).slice(0, size));
}
