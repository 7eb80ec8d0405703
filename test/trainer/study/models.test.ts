import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { parse } from "yaml";
import { escapeLatex, latexOf } from "../../../cli/reports/latex.js";
import { planEvaluation } from "../../../trainer/study/evaluate.js";
import { parseStudy } from "../../../trainer/study/file.js";
import type { StudyTable } from "../../../trainer/study/table.js";
import { cohabit, expectRefusal, flat, folderWith, json, outcomeOf, start } from "../../cli/support.js";
import { callOf } from "../../server/models/services.js";
import { completion, send, standIn } from "../../server/models/stand-in.js";
import { describeWith } from "../../support/needs.js";
import { modulesMissing, PYTHON, pythonNeed } from "../../support/python.js";

const HARNESSES = ["dialog", "react", "tool-calls"];
const MODELS = ["big_1", "small"];
const STUDY = {
  scenarios: "coop",
  seeds: 1,
  prices: { big_1: { input: 10, cachedInput: 1, output: 50 }, small: { input: 1, output: 5 } },
  rows: MODELS.flatMap((model) =>
    HARNESSES.map((harness) => ({ name: `${model} & 100% ${harness}`, agent: `llm:${model}`, episodes: 0, harness })),
  ),
  evaluations: [{ name: "val", episodes: 2, repeats: 1 }],
};

describe("a study of two models under three harnesses", async () => {
  let onAsked = (_: number): boolean => true;
  // Each seat waits once, and is then done.
  const server = await standIn(({ messages, tools }, { response, count }) => {
    if (!onAsked(count)) return undefined;
    const skill = /Wait\[\]:/.test(messages.at(-1)!.content) ? "Done" : "Wait";
    const message = tools ? { content: null, tool_calls: [callOf(`${count}`, skill, {})] } : { content: `${skill}[]` };
    const usage = { prompt_tokens: 1000, completion_tokens: 100, prompt_tokens_details: { cached_tokens: 400 } };
    return send(response, 200, completion(message, { usage }));
  }, MODELS);
  afterAll(() => server.close());
  const line = `study study.json --out out --llm-url ${server.url} --concurrency 1`;
  const folderFor = (changes = {}) => folderWith({ "study.json": JSON.stringify({ ...STUDY, ...changes }) });

  it("is killed, stops at one budget for all rows, resumes, and gives its costs", async () => {
    const cwd = folderFor();
    const child = start(cwd, line);
    onAsked = (count) => count !== 11 || !child.kill("SIGKILL");
    await once(child, "close");
    // The second row lacks 6 replies, at $0.0114 each, and the third is stopped at its third.
    const stopped = await cohabit(cwd, `${line} --resume --cost-budget 0.1`);
    expect(stopped).toMatchObject({ code: 1, stderr: expect.stringContaining("in 9 requests for $0.103") });
    const table = await json<StudyTable>(cwd, `${line} --resume`);
    expect(server.asked).toHaveLength(6 * 8 + 1);
    const usages = table.evaluations[0].standings.map(({ usage }) => usage!);
    expect(usages[0]).toMatchObject({ calls: { mean: 4, low: 4, high: 4 }, cachedTokens: { mean: 1600 } });
    expect(usages.map(({ cost }) => cost!.mean.toFixed(4)).join(" ")).toBe("0.0456 0.0456 0.0456 0.0060 0.0060 0.0060");
    const read = (kind: string) => readFileSync(join(cwd, `out/table.${kind}`), "utf8");
    expect(read("tex")).toMatch(
      /^\{big\\_1 \\& 100\\% dialog\} & 0\.000 & .* & 0\.04560 \\\\.*\n.*\[0\.04560, 0\.04560\]/m,
    );
    expect(read("md")).toMatch(/big\\_1 \\& 100% dialog .* 0\.04560 \[0\.04560, 0\.04560\]/);
    expect(read("md")).not.toMatch(/training|network/i);
    expect(read("csv")).toMatch(
      /,cost,cost_low,cost_high,baseline\nval,big_1 & 100% dialog,.*,0\.0456,0\.0456,0\.0456,big_1/,
    );
  });

  it("is estimated, or refused for a missing price, before any request", async () => {
    const before = server.asked.length;
    const cwd = folderFor({ rows: STUDY.rows.slice(2, 4), seeds: 3, evaluations: [{ name: "val", episodes: 1 }] });
    // It gets a process of its own, since a shared one has already loaded the engines.
    const { parts } = JSON.parse((await outcomeOf(start(cwd, "study study.json --out out --dry-run --json"))).stdout);
    expect(parts).toHaveLength(4);
    expect(parts[3]).toMatchObject({ policy: "llm:small", episodes: 9, cost: expect.any(Number) });
    expect(existsSync(join(cwd, "out"))).toBe(false);
    await expectRefusal(cohabit(folderFor({ prices: { big_1: STUDY.prices.big_1 } }), line), /do not list "small"/);
    expect(server.asked).toHaveLength(before);
  });
});

it("keeps a stopped evaluation's finished episodes, and reports the one that an outage dropped", async () => {
  const server = await standIn((_, { response, count }) => (count === 2 ? send(response, 503, "busy") : "Done[]"));
  onTestFinished(() => server.close());
  const rows = [{ name: "a", agent: "llm:m", partner: "idle", harness: "dialog" }];
  const study = { scenarios: "flat.yaml", seeds: 1, rows, evaluations: [{ name: "val" }] };
  const cwd = folderWith({ "flat.yaml": flat(), "study.json": JSON.stringify(study) });
  const line = `study study.json --out out --llm-url ${server.url} --concurrency 1 --llm-retries 0 --no-llm-cache`;
  expect(await cohabit(cwd, line)).toMatchObject({ code: 1, stderr: expect.stringContaining("1 of 3 episodes") });
  await expectRefusal(cohabit(cwd, line), /add --resume/);
  await json(cwd, `${line} --resume`);
  expect(server.asked).toHaveLength(4);
  expect(existsSync(join(cwd, "out/playing"))).toBe(false);
  // The count comes from the saved results, so it outlasts the command that played them.
  const table = await json<StudyTable>(cwd, `${line} --resume`);
  expect(table.evaluations[0].standings[0].lost).toEqual({ episodes: 1, tried: 3, share: 1 / 3 });
  const read = (kind: string) => readFileSync(join(cwd, `out/table.${kind}`), "utf8");
  expect(read("tex")).toContain("which may flatter a row: 1 of 3 for a.");
  expect(read("csv")).toContain(",0.333333,");
});

describe("a row", () => {
  const planOf = (row: object, evaluation = {}, llmUrl?: string) => {
    const changes = { conditions: { sight: "full", talk: "on" }, evaluations: [{ name: "val", ...evaluation }] };
    const { rows, evaluations } = parseStudy({ ...STUDY, ...changes, rows: [{ name: "a", ...row }] }, "study.yaml");
    return planEvaluation(evaluations[0], { row: rows[0], agent: rows[0].agent!, seed: 0 }, { llmUrl });
  };

  it("overrides the study's partner and conditions, and an evaluation overrides the row's", async () => {
    const row = { agent: "scripted", partner: "idle", conditions: { talk: "off" } };
    const plans = [await planOf(row), await planOf(row, { partner: "self", conditions: { talk: "scrambled" } })];
    expect(plans.map(({ manifest }) => [manifest.team[1].policy, manifest.conditions])).toEqual([
      ["idle", { sight: "full", talk: "off" }],
      ["scripted", { sight: "full", talk: "scrambled" }],
    ]);
  });

  it("may have its own server, which does not get the key of --llm-url", async () => {
    vi.stubEnv("COHABIT_LLM_KEY", "main-secret");
    const row = { agent: "llm:a", url: "http://127.0.0.1:2/v1", sampling: { temperature: 0 } };
    const own = { url: row.url, keyEnv: undefined, sampling: row.sampling };
    expect((await planOf(row, {}, "http://127.0.0.1:1")).team).toMatchObject([own, own]);
    expect((await planOf({ ...row, partner: "llm:b" }, {}, "http://127.0.0.1:1")).team).toMatchObject([
      own,
      { url: "http://127.0.0.1:1/v1", keyEnv: "COHABIT_LLM_KEY" },
    ]);
    vi.unstubAllEnvs();
  });

  it.each([
    [{ agent: "llm:a", episodes: 5 }, /^rows\[0\]\.episodes: .*not trained/],
    [{ agent: "scripted", url: "http://127.0.0.1:1" }, /^rows\[0\]\.url: This is for a model/],
    [{ method: "grpo" }, /^rows\[0\]: Give the study or this row `episodes`/],
  ])("is refused with %j", (row, message) => expect(() => planOf(row)).toThrow(message));
});

const missing = modulesMissing(["cohabit.agent", "socketio"]);
describeWith("Python agents in a study", pythonNeed(missing), missing.length === 0 ? PYTHON : undefined, () => {
  it("are found beside the study's file, and a row is played again if it names another class", async () => {
    const agents = `import cohabit
class Quits(cohabit.Agent):
    def act(self, turn): return "Done[]"
class Talks(cohabit.Agent):
    said = False
    def act(self, turn):
        said, self.said = self.said, True
        return "Done[]" if said else "Talk[Hello.]"
`;
    const studyOf = (agent: string) => {
      const [rows, evaluations] = [[{ name: "a", agent, partner: "py:mine:Quits" }], [{ name: "val", repeats: 1 }]];
      return JSON.stringify({ scenarios: "flat.yaml", seeds: 1, rows, evaluations });
    };
    const studies = { "in/quits.json": studyOf("py:mine:Quits"), "in/talks.json": studyOf("py:mine:Talks") };
    const cwd = folderWith({ "in/flat.yaml": flat(), "in/mine.py": agents, ...studies });
    const messagesIn = async (file: string) =>
      (await json<StudyTable>(cwd, `study in/${file} --out out --resume`)).evaluations[0].standings[0].scores.messages;
    expect([await messagesIn("quits.json"), await messagesIn("talks.json")]).toMatchObject([{ mean: 0 }, { mean: 1 }]);
  });
});

it("LaTeX keeps any name as text", () => {
  expect(escapeLatex("a_b 5% R&D #1 $x {y} \\input ~^ <|> -- é×模\n😀")).toBe(
    String.raw`a\_b 5\% R\&D \#1 \$x \{y\} \textbackslash{}input \textasciitilde{}\textasciicircum{} \textless{}\textbar{}\textgreater{} -{}-{} é×[U+6A21] [U+1F600]`,
  );
  const rows = [
    ["row", "gain"],
    ["[1] *", ["-0.5", "[-1.0, +0.1]"] as const],
  ];
  expect(latexOf([{ title: "t", caption: "c", rows }])).toContain(
    "{[1] *} & $-$0.5 \\\\[-2pt]\n & {\\scriptsize [$-$1.0, +0.1]}",
  );
});

it("reads the manual's study of models", () => {
  const [, example] = /## Language models.*?```yaml\r?\n(.*?)```/s.exec(readFileSync("docs/studies.md", "utf8"))!;
  expect(parseStudy(parse(example), "study.yaml").rows).toHaveLength(6);
});
