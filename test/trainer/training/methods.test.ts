import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { LAW_FEATURES, markLaws, REFERENCE_FEATURES } from "../../../agents/features/extras.js";
import { Match, member } from "../../../agents/index.js";
import { findFamily } from "../../../scenarios/index.js";
import { init } from "../../../sim/index.js";
import { Random } from "../../../sim/random.js";
import { ERROR_CLASSES } from "../../../trainer/analyst/analyst.js";
import { logsOf } from "../../../trainer/learner/objective.js";
import { darsPayments, potentialOf, potentialsOf, taskGraphOf, withEdges } from "../../../trainer/methods/dars.js";
import { fitPrices, pairsIn, penaltiesOf, withBlame } from "../../../trainer/methods/fault.js";
import { gigpoAdvantages } from "../../../trainer/methods/gigpo.js";
import { lawAbiding } from "../../../trainer/methods/llawco.js";
import { multiplier, sharpo, withReference } from "../../../trainer/methods/sharpo.js";
import { sumOf } from "../../../trainer/statistics.js";
import { reciprocalRank } from "../../../trainer/training/blame.js";
import { experience, closeTo as near } from "./support.js";

const closeTo = (...values: number[]) => near(expect, values, 4);

describe("DARS", () => {
  beforeAll(init);
  // The chain c1, c3, c4, and c2 by itself.
  const edges = [
    [0, 2],
    [2, 3],
  ] as const;
  const after = (first: string) => potentialOf([first, "verified", "verified", "verified"], edges, 1);

  it("gives the potentials of the authors' example", () => {
    expect(["verified", "broken", "unestablished"].map(after)).toEqual(near(expect, [1, 0.375804, 0.75], 6));
  });

  it("has ablations without edges, and with a chain in the episode's order", () => {
    const changes = [3, 1, 0, 2].map((node, tick) => ({ tick, node, state: "verified" }));
    const graph = {
      nodes: ["c1", "c2", "c3", "c4"],
      edges,
      changes: [...changes, { tick: 9, node: 1, state: "broken" }],
    };
    const last = (kind: string) => potentialsOf(withEdges(graph, kind), 1).at(-1).value;
    expect(["goal", "none", "chain"].map(last)).toEqual(closeTo(0.75, 0.75, (1 + Math.exp(-1) + Math.exp(-2)) / 4));
  });

  it("pays nothing for breaking and repairing, however often and whatever the clip", () => {
    const loop = fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { maxLength: 30 });
    const check = (values: number[], clip: number): void => {
      const potentials = [1, ...values, 1].map((value, tick) => ({ tick, value }));
      expect(sumOf(darsPayments(potentials, { clip, weight: 1 }).map(({ value }) => value))).toBeLessThan(1e-9);
    };
    fc.assert(fc.property(loop, fc.double({ min: 0.01, max: 1, noNaN: true }), check), { seed: 1 });
    const worked = [1, 0.375804, 0.75, 1].map((value, tick) => ({ tick, value }));
    expect(darsPayments(worked, { clip: 1, weight: 1 }).map(({ value }) => value)).toEqual(
      closeTo(-0.624196, 0.374196, 0.25),
    );
    expect(darsPayments(worked, { clip: 0.3, weight: 2 }).map(({ value }) => value)).toEqual(closeTo(-0.6, 0.1, 0.5));
  });

  it("feeds GiGPO's steps, and leaves the episodes' standing to the outcome", () => {
    const failed = (paid: number) => ({
      ...experience({ steps: [{ anchor: "start" }, { anchor: `${paid}` }] }),
      rewards: [paid, 0],
      shaping: [paid, 0],
    });
    expect(gigpoAdvantages([failed(0.5), failed(0)], { stepDiscount: 1, stepWeight: 1 })).toEqual([
      closeTo(Math.SQRT1_2, 0),
      closeTo(-Math.SQRT1_2, 0),
    ]);
  });

  it.each(["transport-small", "household-temporal", "household-heterogeneous"])(
    "verifies every node in a success on %s",
    async (family) => {
      for (const index of [0, 1, 2]) {
        const replay = await Match.start(findFamily(family).scenario("train", index), [
          member("oracle"),
          member("oracle"),
        ]).play();
        const graph = taskGraphOf(replay);
        expect([replay.result.success, potentialsOf(graph, 1).at(-1).value]).toEqual([true, 1]);
        const firstAt = (node: number) => graph.changes.find((change) => change.node === node).tick;
        for (const [from, to] of graph.edges.filter(([, to]) => graph.nodes[to].startsWith("held"))) {
          expect(firstAt(from)).toBeLessThanOrEqual(firstAt(to));
        }
      }
    },
  );

  it("pays for a stop on the way, though the object has still to go on", async () => {
    const tasks = Array.from({ length: 30 }, (_, index) =>
      findFamily("household-temporal").scenario("train", 200 * index),
    );
    const shared = ({ goal: { propositions } }) =>
      new Set(propositions.map(({ objects }) => `${objects}`)).size < propositions.length;
    const replay = await Match.start(tasks.find(shared), [member("oracle"), member("oracle")]).play();
    const payments = darsPayments(potentialsOf(taskGraphOf(replay), 1), { clip: 1, weight: 1 });
    const placements = replay.events.filter(({ type, tick }) => type === "progress" && tick > 0);
    expect(placements.length).toBeGreaterThan(1);
    for (const { tick } of placements)
      expect(payments.find((payment) => payment.tick === tick).value).toBeGreaterThan(0);
  });

  it("breaks a node when a target is dropped, and verifies it when it is picked up again", async () => {
    const scenario = findFamily("transport-small").scenario("train", 0);
    const [target] = scenario.goal.propositions[0].objects;
    const commands = [`Grasp[${target}]`, `PutDown[${target}]`, "Wait[]", "Wait[]", `Grasp[${target}]`, "Done[]"];
    const decide = async (decisions) =>
      decisions.map(({ observation }) => ({ command: observation.doing ? "Continue[]" : commands.shift() }));
    const replay = await Match.start(scenario, [{ ...member("oracle"), policy: { decide } }]).play();
    const graph = taskGraphOf(replay);
    const held = graph.changes.filter(({ node }) => graph.nodes[node].startsWith("held"));
    expect(held.map(({ state }) => state)).toEqual(["verified", "broken", "verified"]);
    expect(held[1].tick).toBe(replay.events.find(({ type }) => type === "put_down").tick);
    const payments = darsPayments(potentialsOf(graph, 1), { clip: 1, weight: 1 });
    expect(sumOf(payments.map(({ value }) => value))).toBeCloseTo(1 / graph.nodes.length);
  });
});

describe("FAULT", () => {
  const pairOf = (...counts: number[]) => ERROR_CLASSES.map((_, kind) => counts[kind] ?? 0);

  it("pairs a better episode with a worse one, by their counts of errors", () => {
    const group = [
      { rewards: [0, 1], errors: [[1], []] },
      { rewards: [0], errors: [[0, 0, 1]] },
      { rewards: [1], errors: [[]] },
    ];
    expect(pairsIn(group)).toEqual([pairOf(2, 0), pairOf(2, 1)]);
  });

  it("prices a class by how well it tells the worse episode, and never below 0", () => {
    // The worse has the error three times in four, and σ(ln 3) is 3/4. The ridge takes off a little.
    const [price, helpful, unseen] = fitPrices([pairOf(1, -1), pairOf(1), pairOf(1), pairOf(-1)]);
    expect(1 / (1 + Math.exp(price)) - 0.25).toBeCloseTo(0.01 * price, 6);
    expect(price).toBeCloseTo(Math.log(3), 0.8);
    expect([helpful, unseen]).toEqual([0, 0]);
  });

  it("shares a bounded budget between the diagnosed steps", () => {
    const errors = [[], [0], [0, 1], [2]];
    expect(penaltiesOf(errors, [1, 2, 0], { rate: 0.1, budget: 0.5 })).toEqual(closeTo(0, 0.1, 0.3, 0));
    expect(penaltiesOf(errors, [1, 2, 0], { rate: 1, budget: 0.5 })).toEqual(closeTo(0, 0.125, 0.375, 0));
    expect(penaltiesOf(errors, [0, 0, 0], { rate: 1, budget: 0.5 })).toEqual([0, 0, 0, 0]);
    expect(withBlame([1, 1, 1, 1], [0, 0.1, 0.3, 0], { budget: 0.5 })).toEqual(closeTo(1.2, 1, 0.6, 1.2));
    expect(withBlame([1, 1, 1, 1], [0, 0.1, 0.3, 0], { budget: 0.5, blame: false })).toEqual([1, 1, 1, 1]);
  });

  it("is judged by the rank of the fatal step, with ties at chance", () => {
    expect(reciprocalRank([0, -1, 2], 1)).toBe(1);
    expect(reciprocalRank([-2, -1, -1, 3], 1)).toBeCloseTo((1 / 2 + 1 / 3) / 2);
    expect(reciprocalRank([0, 0, 0, 0], 2)).toBeCloseTo(25 / 48);
  });
});

describe("SHARPO", () => {
  const plan = { recipe: {}, start: { features: REFERENCE_FEATURES } };
  const step = (tick: number, chosen: number) => ({
    tick,
    chosen,
    options: ["A[]", "B[]"],
    features: new Float32Array(4),
    logProbability: -1,
  });

  it("bounds its multiplier, and turns it by the advantage's sign", () => {
    const gap = Math.log(3);
    expect([multiplier(1, 0, 0.2), multiplier(2, gap, 0.2), multiplier(-2, gap, 0.2), multiplier(1, 99, 0.2)]).toEqual(
      closeTo(1, 1.1, 0.9, 1.2),
    );
  });

  it("shows the teacher what the reference took, and leaves the student's input alone", () => {
    const own = experience({ steps: [step(150, 0)] });
    const hinted = withReference(own, experience({ steps: [step(0, 1), step(600, 1)] }), REFERENCE_FEATURES);
    expect([[...hinted.steps[0].features], [...own.steps[0].features]]).toEqual([
      [0, 0, 1, 0.5],
      [0, 0, 0, 0],
    ]);
  });

  it("changes nothing in a group without a success", async () => {
    const played = (group: string, success: boolean, advantage: number) =>
      experience({ group, result: { success }, steps: [step(0, 0)], advantages: [advantage] });
    const batch = [played("a", true, 1), played("a", true, 1), played("a", false, -1), played("b", false, -1)];
    const run = { plan, settings: { mix: 0.2 }, learner: { score: async (all) => all.map(() => [-1 + Math.log(3)]) } };
    expect((await sharpo.advantage(batch, run)).flat()).toEqual(closeTo(1.1, 1.1, -0.9, -1));
    expect(sharpo.examples([], batch, run)).toHaveLength(2);
  });

  it("teaches a network to follow a reference by showing each success itself", async () => {
    const played = (success: boolean, chosen: number) =>
      experience({ group: "a", result: { success }, steps: [step(0, chosen)], advantages: [1] });
    const examples = sharpo.examples([], [played(true, 0), played(true, 1), played(false, 0)], { plan });
    expect(examples.map(({ steps }) => [...steps[0].features])).toEqual([
      [1, 1, 0, 0],
      [0, 0, 1, 1],
    ]);
  });
});

describe("Harness-S", () => {
  it("keeps a step's probabilities in its sibling's context", () => {
    const [logs] = logsOf([experience({ steps: [{ biases: [Math.log(3), 0] }] })], [[0, 0]]);
    expect([...logs.map(Math.exp)]).toEqual(closeTo(0.75, 0.25));
  });
});

describe("LLawCo", () => {
  const names = ["skill=Continue", "skill=Explore", "skill=Grasp", "searched", ...LAW_FEATURES];
  const laws = [
    { text: "", avoid: { skill: "Explore", searched: true } },
    { text: "", prefer: { skill: "Grasp" } },
    { text: "Be kind." },
  ];
  const marked = (...options: number[][]): Float32Array => {
    const features = Float32Array.from(options.flatMap((option) => [...option, 0, 0]));
    markLaws(features, names, laws);
    return features;
  };
  const [again, fresh, grasp] = [
    [1, 1, 0, 1],
    [0, 1, 0, 0],
    [0, 0, 1, 0],
  ];

  it("gives each option its standing under the laws that are put to the test", () => {
    expect([...marked(again, fresh, grasp)]).toEqual([...again, 2, 0, ...fresh, 1, 1, ...grasp, 0, 2]);
    expect([...marked(fresh)]).toEqual([...fresh, 0, 0]);
  });

  it("imitates only what keeps the laws, under varied sets of them", () => {
    const played = (task: string, choices: number[]) =>
      experience({ task, steps: choices.map((chosen) => ({ chosen, features: marked(again, grasp) })) });
    const successes = [played("good", [1, 1, 1, 0]), played("bad", [1, 0, 0, 1])];
    const kept = (filter: boolean, seed = 0) =>
      lawAbiding(successes, laws, names, { filter, tolerance: 0.25 }, Random.of(seed));
    const all = [...Array(40).keys()].flatMap((seed) => kept(true, seed));
    expect(new Set(all.flatMap(({ task, steps }) => steps.map(({ chosen }) => `${task} ${chosen}`)))).toEqual(
      new Set(["good 1"]),
    );
    expect(new Set(all.map(({ steps }) => steps[0].features[4])).size).toBeGreaterThan(2);
    expect(kept(false)).toEqual(successes);
    const quitter = { ...played("quitter", [1]), result: successes[1].result };
    const tasksOf = (...given) =>
      lawAbiding(given, laws, names, { filter: true, tolerance: 0.25 }, Random.of(0)).map(({ task }) => task);
    expect(new Set(tasksOf(...successes, quitter))).toEqual(new Set(["good"]));
    expect(new Set(tasksOf(played("worse", [0, 0, 1]), successes[1]))).toEqual(new Set(["bad"]));
  });
});
