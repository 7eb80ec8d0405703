import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { parse } from "yaml";
import type { Manifest } from "../../../server/formats/run-folder.js";
import type { Replay } from "../../../sim/replay/format.js";
import type { Comparison } from "../../../trainer/compare.js";
import {
  cohabit,
  expectRefusal,
  flat,
  folderWith,
  hashesOf,
  json,
  outcomeOf,
  readJson,
  start,
} from "../../cli/support.js";
import { readerReply } from "./reader.js";
import { type Behaviour, send, standIn } from "./stand-in.js";

afterEach(() => vi.unstubAllEnvs());

async function serve(behaviour: Behaviour = readerReply, models?: string[]) {
  const server = await standIn(behaviour, models);
  onTestFinished(server.close);
  return server;
}

const flats = (more: Record<string, string> = {}) =>
  folderWith({ "flats/a.yaml": flat("a"), "flats/b.yaml": flat("b").replace("Carry the", "Carry that"), ...more });

const everythingIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .flatMap((path) => (statSync(path).isFile() ? readFileSync(path, "utf8") : []))
    .join("\n");

const rowsIn = (...path: string[]) =>
  readFileSync(join(...path), "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line) as Record<"prompt" | "completion", { role: string; content: string }[]>);

describe("a run with a model", () => {
  it("plays, keeps its key to itself, and verifies and runs again with the server off", async () => {
    vi.stubEnv("COHABIT_LLM_KEY", "sk-very-secret");
    const keys = new Set<unknown>();
    const server = await serve((asked, { headers }) => keys.add(headers.authorization) && readerReply(asked));
    const cwd = flats({ "laws.yaml": "laws:\n  - Be brief.\n  - { text: Never wait., avoid: { skill: Wait } }\n" });
    const line = `run flats --team llm:m,llm:m --llm-url ${server.url} --laws laws.yaml --repeats 2 --llm-cache replies`;
    const first = await json(cwd, `${line} --out first`);
    expect(first.summary).toMatchObject({ success: 1, harness: "lean" });
    const seats = first.summary.seats as { calls: number; promptTokens: number; laws: object[] }[];
    expect(seats[0]!.calls + seats[1]!.calls).toBe(server.asked.length);
    expect(seats[0]).toMatchObject({
      promptTokens: 100 * seats[0]!.calls,
      laws: [{ keptShare: null }, { keptShare: 1 }],
    });
    expect(new Set(server.asked.map(({ seed }) => seed)).size).toBe(server.asked.length);
    expect([...keys]).toEqual(["Bearer sk-very-secret"]);

    await server.close();
    expect((await cohabit(cwd, "verify first")).code).toBe(0);
    expect(hashesOf(await json(cwd, `${line} --out again`))).toEqual(hashesOf(first));
    expect(everythingIn(cwd)).not.toContain("very-secret");
    await expectRefusal(cohabit(cwd, `${line} --out first --temperature 0`), /the sampling of llm:m was/);
  });

  it("has its episodes in flight together", async () => {
    const waiting: (() => void)[] = [];
    const server = await serve(async () => {
      await new Promise<void>((resolve) => waiting.push(resolve) >= 6 && waiting.forEach((release) => void release()));
      return "Done[]";
    });
    await json(flats(), `run flats --team llm:m --llm-url ${server.url} --repeats 6 --concurrency 6`);
    expect(server.mostAtOnce).toBe(6);
  });

  it("scores no episode that the server failed, and plays it on resuming, at any URL", async () => {
    const isOfB = (asked: object) => JSON.stringify(asked).includes("Carry that");
    const broken = await serve((asked, { response }) => (isOfB(asked) ? send(response, 503, {}) : readerReply(asked)));
    const cwd = flats();
    const line = "run flats --team llm:m --llm-retries 1 --out run --llm-url";
    const { code, stdout, stderr } = await cohabit(cwd, line, broken.url, "--json");
    expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
    expect(stderr).toMatch(/failed 2 times: status 503.*\nStopped, with 1 of 2 episodes saved/);
    expect(readdirSync(join(cwd, "run/replays"))).toEqual(["a.json"]);

    const mended = await serve();
    expect((await json(cwd, line, mended.url, "--resume")).summary).toMatchObject({ episodes: 2, success: 1 });
    expect(mended.asked.every(isOfB)).toBe(true);
  });

  it("stops soon when the server is down", async () => {
    const server = await serve((_, { response }) => void response.destroy());
    const line = `run flats --team llm:m --repeats 50 --concurrency 1 --llm-retries 0 --llm-url ${server.url}`;
    expect((await cohabit(flats(), line)).code).toBe(1);
    expect(server.asked).toHaveLength(3);
  });

  it("stops at its budget, and goes on from the cache", async () => {
    const [server, cwd] = [await serve(), flats()];
    const line = `run flats --team llm:m --llm-url ${server.url} --out run`;
    expect(await cohabit(cwd, `${line} --token-budget 200`)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/budget of 200/),
    });
    expect((await json(cwd, line, "--resume")).summary.seats).toMatchObject([{ calls: server.asked.length }]);
  });

  it.skipIf(process.platform === "win32")("stops on Ctrl-C while the server stalls", async () => {
    const server = await serve(() => undefined);
    const child = start(flats(), `run flats --team llm:m --llm-url ${server.url}`);
    const outcome = outcomeOf(child);
    await vi.waitUntil(() => server.asked.length > 0, 60_000);
    child.kill("SIGINT");
    expect(await outcome).toMatchObject({ code: 130, stderr: expect.stringContaining("Stopped, with 0 of 2") });
  });

  it("has no default host, and leaves nothing behind after a mistake", async () => {
    const [server, cwd] = [await serve(), flats()];
    await expectRefusal(cohabit(cwd, "run flats --team llm:m"), /needs a server. Give --llm-url/);
    await expectRefusal(cohabit(cwd, `run flats --team llm:n --llm-url ${server.url} --out run`), /no model named "n"/);
    expect(existsSync(join(cwd, "run"))).toBe(false);
  });

  it("leaves a built-in partner its own harness", async () => {
    const [server, cwd] = [await serve(), flats()];
    await json(cwd, `run flats --team llm:m,scripted --harness react --llm-url ${server.url} --out run`);
    expect(readJson<Manifest>(cwd, "run/manifest.json").team.map(({ harness }) => harness.name)).toEqual([
      "react",
      "base",
    ]);
  });
});

describe("a team file", () => {
  it("gives each seat its own server, key, harness, laws and sampling", async () => {
    vi.stubEnv("OPENAI_API_KEY", "sk-for-neither");
    vi.stubEnv("SECOND_KEY", "sk-for-the-second");
    const keys = new Set<string>();
    const noting: Behaviour = (asked, { headers }) =>
      keys.add(`${asked.model} ${headers.authorization}`) && readerReply(asked);
    const [first, second] = [await serve(noting, ["one"]), await serve(noting, ["two"])];
    const team = `seats:
  - { agent: "llm:one", url: "${first.url}", harness: mine.yaml, sampling: { temperature: 0 } }
  - agent: llm:two
    url: ${second.url}
    keyEnv: SECOND_KEY
    laws: laws.yaml
`;
    const cwd = flats({
      "study/team.yaml": `\ufeff${team.replaceAll("\n", "\r\n")}`,
      "study/mine.yaml": "extends: react\n",
      "study/laws.yaml": "- Soyez brèves.\n",
    });
    const { summary } = await json(cwd, "run flats --team study/team.yaml --temperature 1");
    expect(summary).toMatchObject({ team: ["llm:one", "llm:two"], harness: "mine,lean" });
    expect([...keys].sort()).toEqual(["one undefined", "two Bearer sk-for-the-second"]);
    const seen = [first, second].map(({ asked }) => [
      asked[0]!.temperature,
      JSON.stringify(asked[0]).includes("Law 1: Soyez brèves."),
    ]);
    expect(seen).toEqual([
      [0, false],
      [1, true],
    ]);
  });

  it.each([
    ["agent: llm:m\n    key: sk-secret", /team.yaml:4: seats\[1\].key: A key is never kept in a file/],
    ["agent: llm:m\n    harnes: react", /team.yaml:4: .*Did you mean "harness"/],
    ["agent: llm:m\n    harness: recat", /team.yaml:4: .*Did you mean "react"/],
    ["agent: scripted\n    url: http://127.0.0.1", /team.yaml:4: .*This is for a model/],
    ["agent: scriptd", /team.yaml:3: .*Did you mean "scripted"/],
  ])("refuses %j at its line", async (seat, words) => {
    const cwd = flats({ "team.yaml": `seats:\n  - scripted\n  - ${seat}\n` });
    await expectRefusal(cohabit(cwd, "run flats --team team.yaml"), words);
  });
});

describe("a user's agent", () => {
  const CHOOSE = `({ options, random }) => random.pick(options)`;

  it("plays the same as a function or as a batching policy, in one thread or two", async () => {
    const cwd = flats({
      "one.mjs": `export default ${CHOOSE};`,
      "many.mjs": `export default { decide: async (all) => all.map((each) => ({ command: (${CHOOSE})(each), reply: \`\${all.length}\` })) };`,
    });
    const alone = await json(cwd, "run flats --repeats 3 --team js:one.mjs,scripted --workers 2");
    const batched = await json(cwd, "run flats --repeats 3 --team js:many.mjs,scripted --workers 1");
    expect(hashesOf(batched)).toEqual(hashesOf(alone));
    const sizes = batched.episodes.flatMap(({ replay }) =>
      readJson<Replay>(replay).decisions.map(({ reply }) => Number(reply ?? 0)),
    );
    expect(Math.max(...sizes)).toBe(6);
  });

  it("is named, with its line, when it fails; and a change in it is another run", async () => {
    const cwd = flats({
      "bad.mjs": "export default () => {\n  throw new Error('oops');\n};",
      "none.mjs": "export const a = 1;",
      "good.mjs": "export default () => 'Done[]';",
    });
    await expectRefusal(cohabit(cwd, "run flats --team js:bad.mjs"), /bad.mjs:2: The agent failed: Error: oops/);
    await expectRefusal(cohabit(cwd, "run flats --team js:none.mjs"), /must export, as its default/);
    await json(cwd, "run flats --team js:good.mjs --out run");
    await expectRefusal(cohabit(cwd, "run --failed-from run"), /is loaded only if you name it/);
    writeFileSync(join(cwd, "good.mjs"), "export default () => 'Wait[]';");
    await expectRefusal(cohabit(cwd, "run flats --team js:good.mjs --out run"), /the code of js:good.mjs has changed/);
  });
});

describe("second tries:", () => {
  it("--failed-from plays the same failed episodes, under another harness", async () => {
    const givesUpOnB: Behaviour = (asked) =>
      /Carry that.*Talk\[text/s.test(asked.messages[0]!.content) ? "Done[]" : readerReply(asked);
    const [server, cwd] = [await serve(givesUpOnB), flats()];
    const first = await json(
      cwd,
      `run flats --team llm:m,llm:m --seed 5 --repeats 2 --temperature 0 --llm-url ${server.url} --out first`,
    );
    await expectRefusal(cohabit(cwd, "run --failed-from first"), /needs a server/);
    const second = await json(cwd, `run --failed-from first --harness react --llm-url ${server.url} --out second`);
    const failed = first.episodes.filter(({ success }) => !success);
    expect(failed).toHaveLength(2);
    expect(second.episodes).toMatchObject(failed.map(({ id, seed }) => ({ id, seed, success: true })));
    expect(server.asked.at(-1)!.temperature).toBe(0);
    expect((await cohabit(cwd, "verify second")).code).toBe(0);
    expect((await json(cwd, `run --failed-from second --llm-url ${server.url}`)).episodes).toEqual([]);
    await expectRefusal(cohabit(cwd, "run transport --failed-from first --team idle"), /does not hold the same tasks/);
  });

  it("fork lets a model speak where it had not, and asks it only what comes after", async () => {
    const [server, cwd] = [await serve(), flats()];
    await json(cwd, `run flats --team llm:m,llm:m --harness react --llm-url ${server.url} --out run`);
    const original = readJson<Replay>(cwd, "run/replays/a.json");
    server.asked.length = 0;
    await json(
      cwd,
      `fork run/replays/a.json --decision 2 --harness dialog --llm-url ${server.url} --out fork.json --command`,
      "Talk[Hello there]",
    );
    const { decisions, result } = readJson<Replay>(cwd, "fork.json");
    expect(decisions.slice(0, 2)).toMatchObject(
      original.decisions.slice(0, 2).map(({ prompt }) => ({ prompt, harness: "react" })),
    );
    expect(server.asked).toHaveLength(decisions.length - 3);
    expect(JSON.stringify(server.asked.at(-1))).toContain("Hello there");
    expect(result.messages).toBe(1);
    expect((await cohabit(cwd, "verify fork.json")).code).toBe(0);
  });
});

it("compare draws a cross-play matrix", async () => {
  const [server, cwd] = [await serve(() => "Done[]"), flats()];
  for (const [out, team] of Object.entries({ a: "llm:m,llm:m", b: "llm:m,scripted", c: "scripted,scripted" })) {
    await json(cwd, `run flats --team ${team} --llm-url ${server.url} --out ${out}`);
  }
  const { crossPlay, overall } = await json<Comparison>(cwd, "compare a b c");
  expect(crossPlay!.agents).toEqual(["llm:m", "scripted"]);
  expect(crossPlay!.cells.map((row) => row.map((cell) => cell?.scores.progress.mean))).toEqual([
    [0, 1],
    [undefined, 1],
  ]);
  expect(overall.map(({ tokens }) => tokens)).toEqual([220, 110, null]);
  expect((await cohabit(cwd, "compare a b c")).stdout).toMatch(/Cross-play: .*\n +llm:m +scripted\nllm:m +0\.000/);
});

describe("export --format sft", () => {
  it("writes what a model was sent and said, less what was refused", async () => {
    const server = await serve((asked, { count }) => (count === 1 ? "Grasp[unicorn]" : readerReply(asked)));
    const cwd = flats();
    await json(cwd, `run flats/a.yaml --team llm:m --llm-url ${server.url} --out run`);
    await json(cwd, "export run --format sft --out rows.jsonl");
    const rows = rowsIn(cwd, "rows.jsonl");
    expect(rows).toEqual(
      server.asked
        .slice(1)
        .map((asked) => ({ prompt: asked.messages, completion: [{ role: "assistant", content: readerReply(asked) }] })),
    );

    await json(cwd, "export run --format sft --harness lean --out worded.jsonl");
    expect(rowsIn(cwd, "worded.jsonl")).toEqual(rows);
  });

  it("words a built-in agent's decisions under any harness", async () => {
    const cwd = flats();
    await json(cwd, "run flats --out run");
    await json(cwd, "export run --format sft --harness compact --successful --out rows.jsonl");
    const rows = rowsIn(cwd, "rows.jsonl");
    expect(rows.length).toBeGreaterThan(3);
    for (const { prompt, completion } of rows)
      expect(prompt[1]!.content).toContain(JSON.parse(completion[0]!.content).command);
    await json(cwd, "run flats --team idle --out idle");
    await expectRefusal(
      cohabit(cwd, "export idle --format sft --successful --out rows.jsonl"),
      /no decision to export/,
    );
    expect(rowsIn(cwd, "rows.jsonl")).toEqual(rows);
  });
});

it("a condition that could never hold is refused, and one on a macro is not", async () => {
  const cwd = flats({
    "laws.yaml": "- { text: Never., avoid: { skill: [Fetch, explore] } }",
    "macro.yaml": "- { text: Never., avoid: { skill: Fetch } }",
    "fetch.yaml": "tools: { macros: [{ name: Fetch, description: Go., steps: ['Deliver[]'] }] }",
    "hook.yaml": "hooks:\n  - action: hide\n    when: { skill: Wonder }",
    "range.yaml": "hooks:\n  - { action: hide, when: { distance: { min: 5, max: 1 } } }",
  });
  await expectRefusal(cohabit(cwd, "run flats --harness fetch.yaml --laws laws.yaml"), /"Never.": .* named "explore"/);
  await expectRefusal(cohabit(cwd, "harness show hook.yaml"), /hook.yaml:3: .*Did you mean "Wander"/);
  await expectRefusal(cohabit(cwd, "harness show range.yaml"), /range.yaml:2: .*Put min below max/);
  expect((await cohabit(cwd, "run flats --harness fetch.yaml --laws macro.yaml")).code).toBe(0);
});

it("bench sends a team that waits on another process to run", async () => {
  const cwd = flats({ "team.yaml": "seats: [{ agent: 'llm:m' }]" });
  for (const team of ["llm:m", "team.yaml", "remote"]) {
    await expectRefusal(cohabit(cwd, `bench flats --team ${team}`), /Use run for it/);
  }
});

it("harness show prints a file that reads back the same", async () => {
  const cwd = folderWith();
  const { stdout } = await cohabit(cwd, "harness show compact");
  writeFileSync(join(cwd, "copy.yaml"), stdout);
  expect(await json(cwd, "harness show copy.yaml")).toEqual(parse(stdout));
  expect(parse(stdout)).toMatchObject({ name: "compact", prompt: { constrained: true } });
  expect((await cohabit(cwd, "harness list")).stdout).toMatch(/^roco +agrees on a plan/m);
});
