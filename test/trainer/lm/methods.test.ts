import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { readReplay } from "../../../server/disk/files.js";
import { readMetrics, readTrainingManifest } from "../../../server/formats/training-folder.js";
import { Backbone } from "../../../server/lm/backbone.js";
import { readLaws } from "../../../server/team/harness.js";
import { readPool } from "../../../server/team/routing.js";
import { planTraining } from "../../../trainer/training/plan.js";
import { train } from "../../../trainer/training/train.js";
import { cohabit, expectRefusal, folderWith, json, MAIN, outcomeOf } from "../../cli/support.js";
import { describeWithModels, FLATS, SHORT_MENU, startTiny } from "./support.js";

const SMALL = {
  episodes: 8,
  group: 4,
  minibatches: 2,
  valEpisodes: 1,
  valReplays: 1,
  learningRate: 0.01,
  lm: { rank: 2, maxTokens: 40 },
};

describeWithModels("training a tiny language model", () => {
  const cwd = folderWith({
    ...FLATS,
    "menu.json": JSON.stringify(SHORT_MENU),
    "small.json": JSON.stringify(SMALL),
    "laws.yaml": "laws: [{ text: Do not stop early., avoid: { skill: Done } }]",
  });
  const at = (name: string): string => join(cwd, name);
  let tiny: Awaited<ReturnType<typeof startTiny>>;
  beforeAll(async () => {
    tiny = await startTiny();
  });
  afterAll(() => tiny?.stop());

  /** `sent` has what the learner was asked, by route. */
  async function trained(name: string, recipe: object, request: object = {}, iterations = 1) {
    writeFileSync(at(`${name}.json`), JSON.stringify({ ...SMALL, ...recipe }));
    const plan = await planTraining({
      scenarios: [at("flats")],
      learner: `lm:${tiny.model}`,
      harness: at("menu.json"),
      method: at(`${name}.json`),
      out: at(name),
      ...request,
    });
    const spy = vi.spyOn(Backbone.prototype, "call");
    const rows = await train(plan, { iterations, learnerUrl: tiny.url });
    const calls = [...spy.mock.calls];
    spy.mockRestore();
    const sent = (route: string) => calls.flatMap(([own, body]) => (own === route ? body : []));
    expect(rows.at(-1).policyVersion).not.toBe(rows[0].policyVersion);
    return { rows, last: rows.at(-1), sent };
  }

  it("imitates a teacher, in the form that the harness asks for", async () => {
    const { rows, sent } = await trained("imitate", { extends: "imitate", group: 1, episodes: 3 }, {}, 3);
    expect(rows[3].imitationLoss).toBeLessThan(rows[1].imitationLoss);
    const examples = sent("update").flatMap(({ examples }) => examples);
    expect(examples.map(({ text }) => text)).toContain('{"command":"Grasp[apple]"}');
    for (const { messages, text } of examples) expect(messages[1].content).toContain(JSON.parse(text).command);
  });

  it("hands the recipe's template arguments to the learner, which refuses one that is not the template's", async () => {
    const recipe = { lm: { chat_template_kwargs: { tokenize: true } } };
    await expect(trained("template", recipe)).rejects.toThrow(/chat_template_kwargs cannot set tokenize/);
  });

  it("imitates a saved run, from an earlier adapter", async () => {
    await json(cwd, "run flats --workers 1 --out played");
    const request = { from: [at("played")], init: at("imitate") };
    const { rows } = await trained("saved", { extends: "imitate" }, request);
    expect(rows[0].policyVersion).toBe(readMetrics(at("imitate")).at(-1).policyVersion);
  });

  it("gets other weights from each way of weighing the same episodes", async () => {
    const lasts = [];
    for (const method of ["grpo", "gspo", "gigpo", "dars"])
      lasts.push((await trained(method, { extends: method })).last);
    expect(new Set(lasts.map(({ ticks }) => ticks)).size).toBe(1);
    expect(new Set(lasts.map(({ policyVersion }) => policyVersion)).size).toBe(4);
  });

  it("is its own analyst in FAULT, without its adapter, unless another is named", async () => {
    const own = await trained("fault", { extends: "fault", episodes: 4 });
    expect(readTrainingManifest(at("fault")).analyst).toBe("self");
    const reviews = own.sent("generate").filter(({ messages }) => messages[0].content.startsWith("You review"));
    expect(new Set(reviews.map(({ model }) => model))).toEqual(new Set(["backbone"]));
    expect((await trained("fault-rules", { extends: "fault" }, { analyst: "rules" })).last.diagnoses).toBeGreaterThan(
      0,
    );
  });

  it("shows SHARPO's reference to the teacher alone", async () => {
    const { sent } = await trained("sharpo", { extends: "sharpo" });
    const isHinted = ({ ask }): boolean =>
      /^In a run of this task that succeeded.*Grasp\[apple\]/s.test(ask.messages[1].content);
    expect(sent("score").some(isHinted)).toBe(true);
    const samples = sent("update").flatMap(({ samples }) => samples);
    expect(samples.some(isHinted)).toBe(false);
    expect(new Set(samples.map(({ advantage }) => advantage)).size).toBeGreaterThan(4);
  });

  it("learns in a sibling's context after Harness-S rescues a group", async () => {
    const recipe = { extends: "harness-s", episodes: 12, group: 2, rescue: { tasks: 3 } };
    const { last, sent } = await trained("rescue", recipe, { analyst: "rules" });
    expect(last.episodes).toBeGreaterThan(12);
    const hints = readPool(at("rescue/pool.json")).siblings.flatMap(({ harness }) =>
      harness.hooks.flatMap(({ text }) => text ?? []),
    );
    const prompts = sent("update").flatMap(({ samples }) => samples.map(({ ask }) => ask.messages[1].content));
    expect(prompts.some((prompt) => hints.some((hint) => prompt.includes(hint)))).toBe(true);
  });

  it("imitates its own successes under LLawCo, with the laws in the prompt and cited", async () => {
    const thinking = { extends: "compact", prompt: { thought: true }, tools: { without: ["Talk"], say: [] } };
    writeFileSync(at("thinking.json"), JSON.stringify({ ...thinking, limits: { decisions: 8 } }));
    const recipe = { extends: "llawco", teacher: "scripted", episodes: 2, group: 1, llawco: { episodes: 2 } };
    const { sent, rows } = await trained("llawco", recipe, { harness: at("thinking.json"), laws: at("laws.yaml") });
    expect(rows[0].setupEpisodes).toBe(3);
    expect(readLaws(at("llawco/laws.yaml"))[0].text).toBe("Do not stop early.");
    const questions = sent("generate").flatMap(({ model, messages }) =>
      model === "backbone" ? messages.at(-1).content : [],
    );
    expect(questions.join()).toMatch(/Explain what went wrong.*Which of these laws/s);
    for (const { messages, text } of sent("update").flatMap(({ examples }) => examples)) {
      expect(messages[0].content).toContain("Law 1: Do not stop early.");
      expect(text).toMatch(/^\{"thought":"I keep Law 1: Do not stop early\./);
    }
    const own = await trained(
      "own",
      { extends: "llawco", llawco: { most: 0, tolerance: 1 } },
      { laws: at("laws.yaml") },
    );
    expect(own.last.keptEpisodes).toBe(own.last.success);
    expect(
      JSON.stringify(own.sent("update").flatMap(({ examples }) => examples.map(({ text }) => text))),
    ).not.toContain("Done");
  });

  it("trains deliberations on probes, and not the thinkers", async () => {
    await json(cwd, "run transport-small --split train --episodes 3 --workers 1 --out source");
    await json(cwd, "probe source --probes 3 --worlds 2 --out probes.json");
    const harness = at("heavy.json");
    writeFileSync(harness, JSON.stringify({ extends: "compact", deliberation: { thinkers: 2, deliberations: 2 } }));
    const { sent, last } = await trained(
      "deliberating",
      { episodes: 24, group: 8 },
      { scenarios: [at("probes.json")], harness },
    );
    expect([last.episodes, last.valSuccess >= 0]).toEqual([24, true]);
    const samples = sent("update").flatMap(({ samples }) => samples);
    for (const { ask } of samples) expect(ask.messages[1].content).toContain("Thinker 2:");
  });

  it("stops with the cause when its learner is killed, and resumes to the same weights", {
    timeout: 300_000,
  }, async () => {
    const line = `train flats --learner lm:${tiny.model} --harness menu.json --method small.json --iterations 3 --out`;
    const trainer = spawn(process.execPath, [MAIN, ...line.split(" "), "killed"], { cwd });
    const outcome = outcomeOf(trainer);
    const isUnderWay = () => expect(readFileSync(at("killed/checkpoint.json"), "utf8")).toMatch(/"iteration":[12]/);
    await vi.waitFor(isUnderWay, { timeout: 200_000, interval: 10 });
    process.kill(Number(execFileSync("pgrep", ["-P", `${trainer.pid}`])), "SIGKILL");
    await once(trainer, "close");
    expect(await outcome).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/killed.*memory.*To go on, run:.* --resume/s),
    });
    const [resumed, whole] = [
      await json(cwd, `${line} killed --resume --learner-url ${tiny.url}`),
      await json(cwd, `${line} whole --learner-url ${tiny.url}`),
    ];
    expect(resumed.metrics.policyVersion).toBe(whole.metrics.policyVersion);
    expect(readdirSync(at("killed/state"))).toHaveLength(2);
  });

  it("plays its adapter in a run, which verifies", async () => {
    const { episodes } = await json(cwd, "run flats --team lm:imitate,scripted --harness menu.json --out adapted");
    const { reply, command } = readReplay(episodes[0].replay).decisions[0];
    expect(JSON.parse(reply)).toEqual({ command });
    expect((await cohabit(cwd, "verify adapted")).code).toBe(0);
  });

  it("refuses a learner that holds another model, and a checkpoint with a damaged file", async () => {
    const line = `train flats --harness menu.json --method small.json --learner-url ${tiny.url} --learner`;
    await expectRefusal(cohabit(cwd, `${line} lm:some/other --out other`), /holds .*tiny, and not some\/other/);
    writeFileSync(join(at("whole/state"), readdirSync(at("whole/state"))[0]), "");
    await expectRefusal(cohabit(cwd, `${line} lm:${tiny.model} --out whole --resume`), /missing or damaged/);
  });
});
