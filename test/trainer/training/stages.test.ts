import { describe, expect, it } from "vitest";
import { Diverged } from "../../../trainer/core/learner.js";
import { paymentsFor, rewardsOf } from "../../../trainer/core/rewards.js";
import { adamStep, freshAdam } from "../../../trainer/learner/adam.js";
import {
  imitationLoss,
  klLoss,
  logitSlopes,
  logSoftmax,
  sequenceLoss,
  stepLoss,
} from "../../../trainer/learner/losses.js";
import { gigpoAdvantages } from "../../../trainer/methods/gigpo.js";
import { groupAdvantages } from "../../../trainer/methods/grpo.js";
import { methodRuns } from "../../../trainer/methods/index.js";
import { gae } from "../../../trainer/methods/mappo.js";
import { credit } from "../../../trainer/training/credit.js";
import { findRecipe } from "../../../trainer/training/recipe.js";
import { signalOf } from "../../../trainer/training/signal.js";
import { experience, closeTo as near } from "./support.js";

const closeTo = (...values: number[]) => near(expect, values, 4);

const credited = (experiences, recipe, metrics, learner?) =>
  credit([{ experiences }], recipe, methodRuns({ plan: { recipe }, learner }, 1, metrics));

describe("rewards", () => {
  const progress = [
    [0, 0.25],
    [100, 0.5],
    [150, 1],
    [280, 0.75],
  ].map(([tick, value]) => ({ tick, value }));
  const played = (more = {}) => experience({ steps: [{}, {}, {}], progress, result: { progress: 0.75 }, ...more });
  const under = (weights, trajectory = played(), discount = 1) =>
    rewardsOf(trajectory, paymentsFor(trajectory, weights), discount);

  it("pay progress to the step during which it came, and take it back when it is undone", () => {
    expect(under({ progress: 1 })).toEqual([0.25, 0.5, -0.25]);
  });

  it("pay the outcome to the last step", () => {
    expect(under({ outcome: 1 })).toEqual([0, 0, 0]);
    expect(under({ outcome: 1 }, played({ result: { success: true } }))).toEqual([0, 0, 1]);
  });

  it("gate the share that is met on keeping what held at the start", () => {
    expect(under({ gated: 1 })).toEqual([0, 0, 0.75]);
    expect(under({ gated: 1 }, played({ keptStart: false }))).toEqual([0, 0, 0]);
  });

  it("charge for a message that the seat has sent before, and for no other command", () => {
    const steps = ["Talk[a]", "Wait[]", "Talk[b]", "Wait[]", "Talk[a]", "Talk[a]"].map((command) => ({ command }));
    expect(under({ "repeated-talk": 0.5 }, played({ steps }))).toEqual([0, 0, 0, 0, -0.5, -0.5]);
  });

  it("add up by their weights", () => expect(under({ progress: 2, gated: -1 })).toEqual([0.5, 1, -1.25]));

  it("reach a seat after its Done, discounted by the wait", () => {
    const early = played({ steps: [{ command: "Done[]" }] });
    expect(under({ progress: 1 }, early, 0.5)).toEqual(closeTo(0.25 * 0.5 + 0.5 * 0.5 ** 1.5 - 0.25 * 0.5 ** 2.8));
  });
});

describe("advantages", () => {
  const member = (anchors: string, rewards: number[]) => ({
    ...experience({ steps: [...anchors].map((anchor) => ({ anchor })) }),
    rewards,
  });

  it("are GRPO's with the sample deviation", () => {
    const group = [member("ab", [0, 1]), member("a", [0]), member("a", [0]), member("a", [0])];
    expect(groupAdvantages(group)).toEqual([closeTo(1.5, 1.5), closeTo(-0.5), closeTo(-0.5), closeTo(-0.5)]);
  });

  it("are zero in a group whose returns differ only by rounding", () => {
    expect(groupAdvantages([member("ab", [0.1, 0.2]), member("a", [0.3])])).toEqual([[0, 0], [0]]);
  });

  it("are GiGPO's, with steps from one state compared by their discounted returns", () => {
    // The episodes stand at 0.57735, 0.57735 and -1.1547. From a, the returns are 0.5, 0.25 and 0; from b, 1 and 0.
    const group = [member("ab", [0, 1]), member("acd", [0, 0, 1]), member("ab", [0, 0])];
    expect(gigpoAdvantages(group, { stepDiscount: 0.5, stepWeight: 2 })).toEqual([
      closeTo(0.57735 + 2, 0.57735 + Math.SQRT2),
      closeTo(0.57735, 0.57735, 0.57735),
      closeTo(-1.1547 - 2, -1.1547 - Math.SQRT2),
    ]);
  });

  it("are GiGPO's, with no gain from stopping and leaving the work to a partner", () => {
    const paidAt = (tick: number, ...commands: string[]) => {
      const own = experience({ steps: commands.map((command, step) => ({ command, anchor: `${step}` })) });
      const payments = [{ tick, value: 1 }];
      return { ...own, payments, rewards: rewardsOf(own, payments) };
    };
    const group = [paidAt(600, "Done[]"), paidAt(300, "Grasp[a]", "Deliver[]", "Done[]")];
    const [[quitting], [working]] = gigpoAdvantages(group, { stepDiscount: 0.95, stepWeight: 1 });
    expect([quitting, working]).toEqual(closeTo(-Math.SQRT1_2, Math.SQRT1_2));
  });

  it("are GAE's, discounted by ticks", () => {
    // The surprises are 1 + 0.9 × 0.4 − 0.5 and 2 + 0.81 × end − 0.4.
    const steps = { ticks: [0, 100, 300], rewards: [1, 2] };
    const settings = { discount: 0.9, lambda: 0.5 };
    expect(gae({ ...steps, values: [0.5, 0.4, 0] }, settings)).toEqual(closeTo(0.86 + 0.45 * 1.6, 1.6));
    expect(gae({ ...steps, values: [0.5, 0.4, 1] }, settings)).toEqual(closeTo(0.86 + 0.45 * 2.41, 2.41));
  });

  it("compare only one seat in one task, and report how many groups have a signal", async () => {
    const recipe = findRecipe("gigpo", { reward: "outcome" });
    const played = (group: string, success: boolean, anchor: string) =>
      experience({ group, result: { success }, steps: [{ anchor }] });
    const batch = [played("a", true, "x"), played("b", false, "x"), played("a", false, "x"), played("b", false, "y")];
    const metrics = {};
    const weighted = await credited(batch, recipe, metrics);
    expect(weighted.map(({ group, advantages }) => [group, ...advantages])).toEqual([
      ["a", ...closeTo(Math.SQRT2)],
      ["a", ...closeTo(-Math.SQRT2)],
      ["b", 0],
      ["b", 0],
    ]);
    expect({ ...metrics, ...signalOf(weighted, batch, recipe) }).toMatchObject({
      reward: 0.25,
      sameOutcomeGroups: 0.5,
      signalCoverage: 0.5,
      sharedAnchors: 0.5,
    });
  });

  it("give the critic its targets before they are standardised", async () => {
    const recipe = findRecipe("mappo", { reward: "outcome", discount: 1, lambda: 1 });
    const batch = [true, false].map((success) => experience({ result: { success } }));
    const weighted = await credited(
      batch,
      recipe,
      {},
      {
        values: async () => [
          [0.25, 0],
          [0.5, 0],
        ],
      },
    );
    expect(weighted.map(({ targets }) => targets)).toEqual([[1], [0]]);
    expect(weighted.flatMap(({ advantages }) => advantages)).toEqual(closeTo(Math.SQRT1_2, -Math.SQRT1_2));
  });
});

describe("losses", () => {
  const ratios = (values: number[], advantages: number[]) => ({
    now: values.map(Math.log),
    before: values.map(() => 0),
    advantages,
    clip: [0.2, 0.28],
  });

  it("clip a step's ratio only where it has gone the way of its advantage", () => {
    const { value, slopes, clipped } = stepLoss(ratios([1.5, 1.5, 0.5, 0.5, 1.25], [1, -1, 1, -1, 2]));
    expect(value).toBeCloseTo(-1.28 + 1.5 - 0.5 + 0.8 - 2.5);
    expect(slopes).toEqual(closeTo(0, 1.5, -0.5, 0, -2.5));
    expect(clipped).toBe(2);
  });

  it("give a sequence the geometric mean of its ratios", () => {
    expect(sequenceLoss(ratios([2.42, 0.5], [1, 1]))).toEqual({
      value: expect.closeTo(-2.2),
      slopes: closeTo(-1.1, -1.1),
      clipped: 0,
    });
    expect(sequenceLoss(ratios([2, 1], [1, 1]))).toEqual({ value: expect.closeTo(-2.56), slopes: [0, 0], clipped: 2 });
  });

  it("estimate KL as u − ln u − 1", () => {
    expect(klLoss([Math.log(0.25)], [Math.log(0.5)])).toEqual({
      value: expect.closeTo(1 - Math.LN2),
      slopes: closeTo(-1),
    });
  });

  it("imitate by cross-entropy", () => {
    const logs = logSoftmax([1000, 1000 + Math.log(3)]);
    const { value, slopes } = imitationLoss([logs[0]]);
    expect(value).toBeCloseTo(Math.log(4));
    const own = logitSlopes(logs, 0, slopes[0], 0);
    expect([own.entropy, ...own.slopes]).toEqual(closeTo(0.562335, -0.75, 0.75));
  });
});

describe("Adam", () => {
  it("takes the steps of the formula, on a gradient cut down to the limit", () => {
    const state = freshAdam(Float32Array.of(1, 1));
    expect(adamStep(state, Float32Array.of(3, -4), 0.1, 1)).toBe(5);
    expect([...state.weights]).toEqual(closeTo(0.9, 1.1));
    // The means are now 0.054 and 0.008, and the mean squares 0.00035964 and 0.00127936.
    adamStep(state, Float32Array.of(0, 0.8), 0.1, 1);
    expect([...state.weights]).toEqual(closeTo(0.9 - 0.067006, 1.1 - 0.005263));
  });

  it("leaves the weights alone when the gradient is not a number", () => {
    const state = freshAdam(Float32Array.of(1));
    expect(() => adamStep(state, Float32Array.of(Number.NaN), 0.1, 1)).toThrow(Diverged);
    expect([...state.weights]).toEqual([1]);
  });
});
