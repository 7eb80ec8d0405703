import { describe, expect, it, vi } from "vitest";
import { Refusals, refusalBy } from "../../../server/queue/refusals.js";

/** Has the worker "a" refuse before each check, and returns the check at which that became final, if one did. */
async function checksUntilFinal(refusals, workers) {
  for (let check = 1; check <= 200; check++) {
    refusals.record(refusalBy("a", "No code."));
    await refusals.check(async () => workers);
    if (refusals.areFinal) return check;
  }
  return undefined;
}

describe("workers' refusals", () => {
  it("are told from other failures, and keep their whole cause", () => {
    const refusals = new Refusals();
    expect(refusals.record(refusalBy("a", "On the worker x: one\ntwo"))).toBe("On the worker x: one\ntwo");
    expect(refusals.record("On the worker x: refused by a: no")).toBeUndefined();
  });

  it.each([
    ["soon, when the only worker refuses", ["a"], 2, 0],
    ["never, while a worker has not refused", ["a", "b"], undefined, 2],
    ["after a minute, when the server forbids listing its clients", undefined, 60, 1],
    ["after a minute, when the server lists its clients without names", [""], 60, 1],
  ])("are final %s", async (_, workers, checks, notices) => {
    const onNotice = vi.fn();
    expect(await checksUntilFinal(new Refusals(onNotice), workers)).toBe(checks);
    expect(onNotice).toHaveBeenCalledTimes(notices);
  });

  it("count only since a job last finished", async () => {
    const refusals = new Refusals();
    refusals.record(refusalBy("b", "No code."));
    expect(await checksUntilFinal(refusals, ["a", "b"])).toBe(2);
    refusals.onJobFinished();
    expect(await checksUntilFinal(refusals, ["a", "b"])).toBeUndefined();
  });

  it("do not ask for the list of workers when there are none", async () => {
    const listWorkers = vi.fn();
    await new Refusals().check(listWorkers);
    expect(listWorkers).not.toHaveBeenCalled();
  });
});
