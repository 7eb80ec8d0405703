import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { citedLaws } from "../../../agents/llm/reading.js";
import { readRun } from "../../../server/formats/run-folder.js";
import { sftRows } from "../../../server/replays/sft.js";
import { readLaws } from "../../../server/team/harness.js";
import { lawsFileText } from "../../../trainer/laws/file.js";
import type { LearnedLaws } from "../../../trainer/laws/learn.js";
import { tracesFrom } from "../../../trainer/laws/runs.js";
import { cohabit, expectRefusal, flat, folderWith, json } from "../../cli/support.js";
import { standIn } from "../../server/models/stand-in.js";

const TASKS = Array.from({ length: 24 }, (_, index) => [
  `tasks/${index}.yaml`,
  flat(`flat${index}`).replace("name: flat", `name: house${index % 6}`),
]);
const cwd = folderWith({
  ...Object.fromEntries(TASKS),
  "held.yaml": flat("flat-test-0"),
  "dawdler.mjs": `export default ({ observation: { doing, tick }, options }) => {
    if (doing) return "Continue[]";
    if (tick < 100) return "Wait[]";
    return ["Deliver[", "Grasp[apple", "Explore[kitchen", "Explore[bedroom"]
      .flatMap((start) => options.filter((option) => option.startsWith(start)))[0] ?? "Done[]";
  };`,
  "kept.yaml": "laws: [Be kind., { text: Never wander, avoid: { skill: Wander } }]",
  "broken.yaml": "laws: [{ text: Never fetch., avoid: { skill: Grasp } }]",
});

beforeAll(async () => {
  await json(cwd, "run tasks --team js:dawdler.mjs,idle --workers 1 --out slow");
  await json(cwd, "run held.yaml --workers 1 --out held");
});

describe("cohabit laws learn", () => {
  it("names a flaw that is the same in every episode, in a file that --laws reads", async () => {
    const { stdout, code } = await cohabit(cwd, "laws learn slow --out laws.yaml --most 1");
    expect(code).toBe(0);
    expect(stdout).toMatch(/^Law 1: Do not wait\.\n.*\n {2}Such commands come to nothing.*\n.* in 16 of 16 episodes/);
    expect(readLaws(join(cwd, "laws.yaml"))).toEqual([{ text: "Do not wait.", avoid: { skill: "Wait" } }]);
  });

  it("holds out whole houses, and studies the user's own seat", async () => {
    const { traces, validation, seats } = await tracesFrom(join(cwd, "slow"), { episodes: 6, isSearch: false });
    const [own, held] = [traces, validation].map(
      (some) => new Set(some.map(({ replay }) => replay.scenario.house.name)),
    );
    expect([traces.length + validation.length, held.size > 0, [...held].some((house) => own.has(house))]).toEqual([
      6,
      true,
      false,
    ]);
    expect(seats).toEqual([0]);
  });

  it("refuses too few tasks, and a second run with the same ones", async () => {
    const run = join(cwd, "slow");
    await expect(tracesFrom(run, { episodes: 6, isSearch: true })).rejects.toThrow(/at least 5 tasks/);
    await expect(tracesFrom(run, { episodes: 24, isSearch: true, val: run })).rejects.toThrow(/has tasks of/);
  });

  it("refuses a test run unless it is told otherwise, and can ask a model", async () => {
    await expectRefusal(cohabit(cwd, "laws learn held --out no.yaml"), /test split.*--allow-test/);
    const server = await standIn(({ messages: [{ content }] }) => {
      const [, step, command] = /^Step (\d+), .*?: (Grasp\[apple\])/m.exec(content) ?? [];
      const explanations = [+step, 999].map((cited) => ({ step: cited, command, reason: "Too slow." }));
      return JSON.stringify(step ? { explanations } : { laws: ["Be quick: run."] });
    });
    const line = `laws learn held --out model.json --allow-test --analyst llm:m --llm-url ${server.url}`;
    const learned = await json<LearnedLaws>(cwd, line).finally(server.close);
    expect(learned.explanations).toEqual({ supported: 1, dropped: 1, unreadable: 0 });
    expect(readLaws(join(cwd, "model.json"))).toEqual([{ text: "Be quick: run." }]);
  });

  it("writes any sentence, and no law at all, so that it reads back", () => {
    for (const laws of [[], [{ text: "- a: b # c", prefer: { distance: { max: 2 } } }]]) {
      expect(readLaws(join(folderWith({ "l.yaml": lawsFileText("l.yaml", laws) }), "l.yaml"))).toEqual(laws);
    }
  });
});

describe("rows for fine-tuning, under laws", () => {
  async function repliesWith(laws: string, breaks?: number): Promise<string[]> {
    let text = "";
    for await (const rows of sftRows(join(cwd, "held"), { laws: join(cwd, laws), successful: true, breaks }))
      text += rows;
    return text
      .trim()
      .split("\n")
      .map((row) => JSON.parse(row).completion[0].content);
  }

  it("cite the law that a command keeps, before the action", async () => {
    const [first] = await repliesWith("kept.yaml");
    expect(first).toMatch(/^Thought: I keep Law 2: Never wander\..*\nAction: \w+\[/);
    expect(citedLaws(first, 2)).toEqual([1]);
  });

  it("leave out a success that broke one, unless breaks are allowed", async () => {
    expect(readRun(join(cwd, "held")).episodes[0].success).toBe(true);
    await expect(repliesWith("broken.yaml")).rejects.toThrow(/break a law are left out/);
    const fetching = (await repliesWith("broken.yaml", 9)).filter((reply) => reply.includes("Action: Grasp"));
    expect(fetching).not.toEqual([]);
    expect(fetching.filter((reply) => reply.includes("Law"))).toEqual([]);
  });
});
