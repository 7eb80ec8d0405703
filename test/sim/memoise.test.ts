import { expect, it, vi } from "vitest";
import { interned, memoised } from "../../sim/memoise.js";

it.each(["", "7", "007", "__proto__", "constructor", "mug_1", "é"])("interns %j unchanged", (text) => {
  expect(interned(text)).toBe(text);
});

it("computes a recurring text once, even if its value is false", () => {
  const compute = vi.fn((text: string) => text === "yes");
  const isYes = memoised(compute);
  expect(["no", "yes", "no", "yes"].map(isYes)).toEqual([false, true, false, true]);
  expect(compute).toHaveBeenCalledTimes(2);
});

it("keeps neither long texts nor an endless number of short ones", () => {
  const boxed = memoised((text) => ({ text }));
  expect(boxed("x".repeat(1000))).not.toBe(boxed("x".repeat(1000)));
  const first = boxed("first");
  for (let index = 0; index < 5000; index++) boxed(`text ${index}`);
  expect(boxed("first")).not.toBe(first);
});
