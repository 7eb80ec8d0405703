import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import { Random } from "../../../sim/random.js";
import { logSoftmax } from "../../../trainer/learner/losses.js";
import { objectiveOf } from "../../../trainer/learner/objective.js";
import { PYTHON } from "../../support/python.js";
import { closeTo, experience } from "../training/support.js";
import { describeWithModels } from "./support.js";

const WIDTH = 5;

function replyFrom(random: Random) {
  const logits = Array.from({ length: random.integer(1, 6) }, () =>
    Array.from({ length: WIDTH }, () => random.between(-2, 2)),
  );
  return { logits, chosen: logits.map(() => random.integer(0, WIDTH - 1)) };
}

function caseOf(seed: number) {
  const random = Random.of("losses", seed);
  const samples = Array.from({ length: random.integer(1, 4) }, () => {
    const { logits, chosen } = replyFrom(random);
    const near = () => logits.map((own, token) => logSoftmax(own)[chosen[token]] + random.between(-0.5, 0.5));
    return { logits, chosen, before: near(), reference: near(), advantage: random.between(-2, 2) };
  });
  const terms = {
    ratio: seed % 2 === 0 ? "step" : "sequence",
    clip: seed % 2 === 0 ? [0.2, 0.28] : [0.05, 0.07],
    ...Object.fromEntries(["entropy", "kl", "imitation"].map((key) => [key, random.next()])),
  };
  return { terms, samples, examples: Array.from({ length: random.integer(0, 2) }, () => replyFrom(random)) };
}

function inTypeScript({ terms, samples, examples }: ReturnType<typeof caseOf>) {
  const asSteps = ({ chosen, before = [], advantage, reference }) =>
    experience({
      steps: chosen.map((token, at) => ({ chosen: token, logProbability: before[at] })),
      advantages: chosen.map(() => advantage),
      reference,
    });
  const logits = [...samples, ...examples].flatMap((reply) => reply.logits);
  return objectiveOf({ weighted: samples.map(asSteps), examples: examples.map(asSteps) }, logits, {
    ...terms,
    talk: 0,
  });
}

describeWithModels("the model's losses", () => {
  it("have the network's values and slopes, with a token as the step", () => {
    const cases = Array.from({ length: 40 }, (_, seed) => caseOf(seed));
    const python = spawnSync(PYTHON, ["python/tests/losses.py"], { input: JSON.stringify(cases), encoding: "utf8" });
    expect(python.status, python.stderr).toBe(0);
    const ours = cases.map(inTypeScript);
    expect(JSON.parse(python.stdout)).toEqual(
      ours.map(({ loss, slopes, measures }) => ({
        loss: expect.closeTo(loss, 9),
        slopes: slopes.map((own) => closeTo(expect, [...own], 9)),
        measures: Object.fromEntries(Object.entries(measures).map(([name, value]) => [name, expect.closeTo(value, 6)])),
      })),
    );
    for (const ratio of [0, 1]) {
      const shares = ours.filter((_, seed) => seed % 2 === ratio).map(({ measures }) => measures.clipped);
      expect(shares.some((share) => share > 0 && share < 1)).toBe(true);
    }
  });
});
