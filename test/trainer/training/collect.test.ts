import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { readReplay } from "../../../server/disk/files.js";
import { Executor } from "../../../server/executor/executor.js";
import { versionOf } from "../../../server/network/network.js";
import trainingBatches from "../../../trainer/collect/batch.js";
import { trainingJobs } from "../../../trainer/collect/schedule.js";
import { NetworkLearner } from "../../../trainer/learner/network-learner.js";
import { planTraining } from "../../../trainer/training/plan.js";
import { folderWith } from "../../cli/support.js";

const executor = await Executor.open(trainingBatches, { seats: [], usefulWorkers: 1 }, {});
const collector = { collect: (jobs, terms) => executor.playAll([{ ...terms, jobs }]) };
afterAll(() => executor.close());

async function planFor(recipe: string, scenarios = ["transport-small"]) {
  const method = join(folderWith({ "recipe.yaml": recipe }), "recipe.yaml");
  const plan = await planTraining({ scenarios, out: "unused", method });
  return { plan, terms: { ...plan, network: plan.start } };
}

const featureOf = ({ start }, { features, chosen }, name: string): number =>
  features[chosen * start.features.length + start.features.indexOf(name)];

describe("the schedule", () => {
  it("gives a group one task, team and seat, and draws only from the train split", async () => {
    const { plan } = await planFor("{ extends: grpo, group: 4, episodes: 400, partners: { self: 3, rhp: 1 } }", [
      "transport",
      "household",
    ]);
    const jobs = trainingJobs(plan, 7);
    const firsts = jobs.filter(({ repeat }) => repeat === 0);
    expect(jobs).toEqual(firsts.flatMap((first) => [0, 1, 2, 3].map((repeat) => ({ ...first, repeat }))));
    expect(new Set(firsts.map(({ task }) => `${task.family} ${task.split}`))).toEqual(
      new Set(["transport-v1 train", "household-v1 train"]),
    );
    expect(firsts.filter(({ partner }) => partner).length / firsts.length).toBeCloseTo(0.25, 1);
    expect(trainingJobs(plan, 8)).not.toEqual(jobs);
  });
});

describe("collected experience", () => {
  it("has every seat of a cooperative task, and the teacher's telling, asking and passing on", async () => {
    const { plan, terms } = await planFor("{ extends: imitate, episodes: 1, mostSteps: 12 }", ["coop-relay"]);
    const [{ experiences }] = await collector.collect(trainingJobs(plan, 1), terms);
    const said = experiences.map(({ steps }) => steps.map(({ command }) => command).join());
    expect(said).toEqual(Array(4).fill(expect.stringContaining("Talk[We need")));
    expect(said[2]).toContain("Talk[What else does the task need?]");
  });

  it("has every decision of the learner's seats, and none of its partner's", async () => {
    const { plan, terms } = await planFor("{ episodes: 4, partners: scripted, teamSizes: [3] }");
    const saveIn = folderWith();
    const played = await collector.collect(
      trainingJobs(plan, 1).map((job) => ({ ...job, saveIn })),
      terms,
    );
    for (const { experiences, result } of played) {
      expect(experiences).toHaveLength(1);
      const [{ task, seat, steps, progress, policyVersion }] = experiences;
      const { decisions, scenario, team } = readReplay(join(saveIn, `${task}.json`));
      const own = decisions.filter(({ agent }) => agent === scenario.agents[seat].name);
      expect(team.map(({ policy }) => policy)).toEqual(
        [0, 1, 2].map((index) => (index === seat ? "learner" : "scripted")),
      );
      expect(steps.map(({ tick, command }) => [tick, command])).toEqual(
        own.map(({ tick, command }) => [tick, command]),
      );
      expect(Math.exp(steps[0].logProbability)).toBeCloseTo(own[0].probabilities[steps[0].chosen], 3);
      expect([progress.at(-1).value, policyVersion]).toEqual([result.progress, versionOf(plan.start)]);
    }
  });

  it("is bootstrapped where it was cut off, and not at the task's own end", async () => {
    const { plan, terms } = await planFor("episodes: 1");
    const [job] = trainingJobs(plan, 1);
    const [cut, whole] = await collector.collect([{ ...job, mostSteps: 1 }, job], terms);
    expect([cut.result.status, whole.result.status]).toEqual(["truncated", "ended"]);
    const learner = await NetworkLearner.open(plan, {});
    const [cutValues, wholeValues] = await learner.values([cut.experiences[0], whole.experiences[0]]);
    await learner.close();
    expect(cutValues).toHaveLength(2);
    expect(cutValues[1]).not.toBe(0);
    expect(wholeValues.at(-1)).toBe(0);
  });

  it("takes a teacher's own sentences and walks as the nearest options", async () => {
    const { plan, terms } = await planFor("{ extends: imitate, episodes: 8 }");
    const experiences = (await collector.collect(trainingJobs(plan, 1), terms)).flatMap((played) => played.experiences);
    const steps = experiences.flatMap((each) => each.steps);
    expect(experiences.map(({ policyVersion }) => policyVersion)).toEqual(experiences.map(() => undefined));
    expect(steps.filter(({ command }) => command === "Deliver[]").length).toBeGreaterThan(7);
    expect(steps.some((step) => featureOf(plan, step, "saysFound") > 0)).toBe(true);
    const waits = steps.filter(({ command }) => command === "Wait[]");
    expect(waits.length).toBeGreaterThan(0);
    expect(waits.length).toBeLessThanOrEqual(experiences.length * 1.5);
    expect(steps.filter((step) => featureOf(plan, step, "claimed") > 0)).toEqual([]);
    const continued = steps.find(({ command }) => command === "Continue[]");
    expect(["skill=Continue", "underway", "busy"].map((name) => featureOf(plan, continued, name))).toEqual([1, 1, 1]);
  });

  it("is the same from a replay as from play, and on-policy only under the weights and harness that played", async () => {
    const { plan, terms } = await planFor("episodes: 1");
    const saveIn = folderWith();
    const [live] = await collector.collect([{ ...trainingJobs(plan, 3)[0], saveIn }], terms);
    const saved = [{ file: join(saveIn, readdirSync(saveIn)[0]), onlySuccessful: false }];
    const [again] = await collector.collect(saved, terms);
    const essence = ({ experiences }) =>
      experiences.map(({ steps, progress, policyVersion }) => [
        steps.map(({ features, chosen }) => [features, chosen]),
        progress,
        policyVersion,
      ]);
    expect(essence(again)).toEqual(essence(live));

    const weights = plan.start.weights.map((weight) => weight / 2);
    const harness = { ...plan.harness, tools: { ...plan.harness.tools, without: ["Wander"] } };
    for (const change of [{ network: { ...plan.start, weights } }, { harness }]) {
      const [other] = await collector.collect(saved, { ...terms, ...change });
      expect(other.experiences.map(({ policyVersion }) => policyVersion)).toEqual([undefined, undefined]);
    }
    expect((await collector.collect([{ ...saved[0], onlySuccessful: true }], terms))[0].experiences).toEqual([]);
  });
});
