import { expect, it, vi } from "vitest";
import { AttachedMap, interned, memoised } from "../../sim/memoise.js";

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

it("keeps each map's value on its key, where no copy or comparison sees it", () => {
  const [one, other] = [new AttachedMap<object, unknown>(), new AttachedMap<object, unknown>()];
  const key = { name: "mug_1" };
  one.set(key, "replaced");
  // A function would make structuredClone throw.
  const value = one.set(key, () => key);
  expect(one.get(key)).toBe(value);
  expect(other.get(key)).toBeUndefined();
  for (const copy of [{ ...key }, structuredClone(key), JSON.parse(JSON.stringify(key))]) {
    expect(copy).toStrictEqual(key);
    expect(one.get(copy)).toBeUndefined();
  }
});
