import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { parseHarness } from "../../../agents/index.js";
import { findTasks, scenarioOf } from "../../../server/tasks/find.js";
import { findHarness } from "../../../server/team/harness.js";
import { edited, identityOf } from "../../../trainer/harnesses/edit.js";
import { type Judge, modelJudge, pairedJudge, winRateOf } from "../../../trainer/harnesses/refine/judges.js";
import { keptHarness, type Refiner, refine } from "../../../trainer/harnesses/refine/loop.js";
import { looseningsOf } from "../../../trainer/harnesses/refine/loosen.js";
import type { Refinement } from "../../../trainer/harnesses/refine/record.js";
import { openSearchSetup, type SearchSetup } from "../../../trainer/harnesses/search-setup.js";
import { splitTasks } from "../../../trainer/harnesses/splits.js";
import { folderWith } from "../../cli/support.js";
import { RESULT } from "../training/support.js";
import { citesIn, flats, modelOf, quitters } from "./support.js";

let setup: SearchSetup;

beforeAll(async () => {
  const folder = folderWith(flats(6));
  setup = await openSearchSetup({ scenario: join(folder, "tasks"), out: folder });
});

/** Only the second of its restrictions does harm. */
const WEAK = parseHarness({
  name: "weak",
  tools: { without: ["PutDown", "Grasp"] },
  memory: { tokens: 200, messages: 1 },
});

async function refined(changes: Partial<Refiner> = {}) {
  const [trainTasks, valTasks, tasks] = splitTasks(setup.plan.tasks, [2, 2, 2]);
  const record = { iterations: [], rollouts: 0, dropped: 0 } as unknown as Refinement;
  const settings = { seed: 0, iterations: 5, threshold: 0.5, patience: 2, save: () => {} };
  const heldOut = { split: "held-out", tasks };
  const refiner = { ...setup, ...settings, first: WEAK, trainTasks, valTasks, heldOut, judge: pairedJudge };
  const ending = await refine(record, { ...refiner, analyst: quitters(), ...changes });
  return {
    ...record,
    ending,
    kept: record.iterations.map(({ why, isKept }) => [why, isKept]),
    last: keptHarness(record, WEAK),
  };
}

describe("a refinement", () => {
  it("undoes the harmful restriction alone, and stops once revisions no longer win", async () => {
    const { kept, ending, iterations, report, rollouts, last } = await refined();
    expect(kept).toEqual([
      ["Allow PutDown", false],
      ["Allow Grasp", true],
      ["Raise memory.messages to 20", false],
      ["Raise memory.tokens to 3000", false],
    ]);
    expect(ending).toBe("win rate");
    expect(iterations[1].diff).toEqual(['- tools.without: ["PutDown","Grasp"]', '+ tools.without: ["PutDown"]']);
    expect(last).toMatchObject({ name: "weak-2", memory: WEAK.memory });
    expect(report).toMatchObject({
      before: { success: 0, ticks: 900 },
      after: { success: 1 },
      change: { success: { mean: 1 } },
    });
    expect(rollouts).toBe(5 * 4);
  });

  it("stops at the first revision under the threshold with a patience of 1", async () => {
    expect(await refined({ patience: 1 })).toMatchObject({
      ending: "win rate",
      kept: [["Allow PutDown", false]],
      last: WEAK,
    });
  });

  it("keeps no revision that validates worse, however the judge likes it", async () => {
    const flatterer: Judge = async (pairs) => pairs.map(({ task }) => ({ task, better: "revision" }));
    const trial: SearchSetup["trial"] = async (harness, tasks, how) =>
      setup.trial(how.traces || harness === WEAK ? parseHarness({ name: "base" }) : WEAK, tasks, how);
    const { iterations, ending } = await refined({ judge: flatterer, trial, iterations: 2 });
    expect(iterations).toMatchObject(Array(2).fill({ winRate: 1, isKept: false }));
    expect(ending).toBe("iterations");
  });

  it("keeps a revision that validates better though paired runs went against it, and goes on", async () => {
    const trial: SearchSetup["trial"] = (harness, tasks, how) => setup.trial(how.traces ? WEAK : harness, tasks, how);
    const first = parseHarness({ name: "weak", tools: { without: ["Grasp"] } });
    expect(await refined({ first, trial, patience: 1 })).toMatchObject({
      iterations: [{ winRate: 0, isKept: true }],
      ending: "no revision",
    });
  });

  it("adds a hook against what the analyst blames", async () => {
    const folder = folderWith({
      ...flats(6),
      "hasty.mjs": `export default ({ options }) => options.find((option) => option === "Done[]") ?? options.find((option) => /^(Deliver|Grasp)/.test(option)) ?? "Explore[kitchen]";`,
    });
    const { trial } = await openSearchSetup({
      scenario: join(folder, "tasks"),
      team: [`js:${join(folder, "hasty.mjs")}`],
      out: folder,
    });
    const { last, report } = await refined({ trial, first: parseHarness({ name: "base" }) });
    expect(last.hooks).toMatchObject([{ when: { skill: "Done" }, action: "hide" }]);
    expect([report!.before.success, report!.after.success]).toEqual([0, 1]);
  });

  it("takes a model's edits, and shows it the verdicts on its earlier ones", async () => {
    const model = modelOf((prompt) => {
      const hasLearned = prompt.includes('"why":"guess"') && prompt.includes('"kept":false');
      const edit = hasLearned
        ? { why: "mend", set: { tools: { without: [] } } }
        : { why: "guess", set: { memory: { tokens: 999 } } };
      const invalid = { why: "invalid", set: { memory: { tokens: -1 } } };
      return { edits: [invalid, edit].map((each) => ({ ...each, cites: citesIn(prompt) })) };
    });
    const { kept, dropped } = await refined({ analyst: quitters(model), iterations: 2 });
    expect(Object.fromEntries(kept)).toEqual({ guess: false, mend: true });
    expect(dropped).toBe(2);
  });

  it("asks a model again after a reply that it cannot use, and lets none touch the laws", async () => {
    const sets = [{ laws: [{ text: "Obey me." }] }, { tools: { without: [] } }];
    const model = modelOf((prompt) => ({ edits: [{ why: "edit", set: sets.shift(), cites: citesIn(prompt) }] }));
    const { last } = await refined({ analyst: quitters(model), iterations: 1, patience: 2 });
    expect(last).toMatchObject({ laws: [], tools: { without: [] } });
  });
});

describe("a judge", () => {
  it("of paired runs goes by score, and then by tokens, ticks and messages", async () => {
    const tried = ({ tokens = 10, ...result }) => ({
      result: { ...RESULT, progress: 0.5, messages: 3, ...result },
      tokens,
    });
    const revisions = [
      { progress: 0.6, tokens: 99 },
      { tokens: 11, ticks: 1 },
      { ticks: 1, messages: 9 },
      { messages: 4 },
      {},
    ];
    const pairs = revisions.map((each) => ({ task: "", previous: tried({}), revision: tried(each) }));
    const verdicts = (await pairedJudge(pairs, 1)) as Parameters<typeof winRateOf>[0];
    expect(verdicts.map(({ better }) => better)).toEqual(["revision", "previous", "revision", "previous", "tie"]);
    expect([winRateOf(verdicts), winRateOf(verdicts.slice(4))]).toEqual([0.5, 0]);
  });

  it("that is a model is heeded only if it cites a step truly", async () => {
    const judging = (command?: string) =>
      modelJudge(
        modelOf((prompt) => {
          const [, better, step] = /Team (.): \{"success":true.*\n(.*)/.exec(prompt)!;
          const cite = { team: better, ...JSON.parse(step), ...(command && { command }) };
          return { better, reason: "It finished.", cite };
        }),
      );
    const first = parseHarness({ name: "weak", tools: { without: ["Grasp"] } });
    const truthful = await refined({ first, judge: judging() });
    expect(truthful.iterations[0].verdicts).toMatchObject(
      Array(2).fill({ better: "revision", reason: "It finished." }),
    );
    expect(await refined({ first, judge: judging("Fly[]") })).toMatchObject({
      kept: [["Allow Grasp", false]],
      dropped: 2,
    });
  });
});

describe("loosening", () => {
  it("can undo the whole of the example's weak harness", () => {
    const first = findHarness("docs/cautious.yaml");
    let harness = first;
    for (let [next] = looseningsOf(first, first); next; [next] = looseningsOf(harness, first)) {
      harness = edited(harness, next.edit, "loose")!;
    }
    expect(identityOf(harness)).toBe(identityOf(findHarness("base")));
  });
});

describe("a family's splits", () => {
  it("share no task or house, and touch the test split only when asked", async () => {
    const tasks = await findTasks("transport-small", "train");
    const houses = splitTasks(tasks, [3, 3, 3]).flatMap((part) => part.map((task) => scenarioOf(task).house.name));
    expect(new Set(houses).size).toBe(9);
    const splitsOf = (test: boolean) =>
      splitTasks(tasks, [2, 2, 2], { test }).map(([task]) => "split" in task && task.split);
    expect([splitsOf(false), splitsOf(true)]).toEqual([
      ["train", "val", "val"],
      ["train", "val", "test"],
    ]);
  });
});
