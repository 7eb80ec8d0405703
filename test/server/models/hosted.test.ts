import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { RENDERERS } from "../../../cli/reports/compare.js";
import { runAsJson, runAsText } from "../../../cli/reports/run.js";
import { seatSummaries } from "../../../cli/reports/seats.js";
import { WorkError } from "../../../scenarios/disk/errors.js";
import { readReplay } from "../../../server/disk/files.js";
import { recordLoss } from "../../../server/formats/lost-episodes.js";
import { type Run, readRun } from "../../../server/formats/run-folder.js";
import { planRun } from "../../../server/runs/plan.js";
import type { RunRequest } from "../../../server/runs/request.js";
import { playRun, type RunControls } from "../../../server/runs/run.js";
import { InputError } from "../../../sim/errors.js";
import { compareRuns } from "../../../trainer/compare.js";
import { cohabit, flat, folderWith } from "../../cli/support.js";
import { readerReply } from "./reader.js";
import * as services from "./services.js";
import { type Behaviour, send, standIn } from "./stand-in.js";

afterEach(() => vi.unstubAllEnvs());

async function setUp(behaviour: Behaviour) {
  const server = await standIn(behaviour);
  onTestFinished(server.close);
  const cwd = folderWith({ "flat.yaml": flat() });
  const out = join(cwd, "run");
  const run = async (request: RunRequest = {}, controls: RunControls = {}) => {
    const given = { scenario: join(cwd, "flat.yaml"), team: ["llm:m"], llmUrl: server.url, out, ...request };
    return playRun(await planRun(given), controls);
  };
  return { server, cwd, out, run };
}

const seatOf = (run: Run) => seatSummaries(run)![0]!;
const textOf = (run: Run) => runAsText(run).join("\n");
const firstDecision = ({ folder, episodes }: Run) => readReplay(join(folder, episodes[0]!.replay)).decisions[0]!;

describe("a default run plays against", () => {
  it.each<[string, Behaviour, object, number]>([
    ["OpenAI's reasoning models", services.openAiReasoning, { temperature: null }, 910],
    ["Gemini", services.gemini, { seed: null }, 10],
    ["Anthropic", services.anthropic, { temperature: null }, 10],
    ["xAI", services.xAi, {}, 310],
  ])("%s", async (_, service, changedFields, replyTokens) => {
    const { server, run, out } = await setUp(service);
    const played = await run();
    const seat = seatOf(readRun(out));
    expect(played.episodes).toMatchObject([{ success: true }]);
    expect(seat).toMatchObject({ unreadable: 0, cutOff: 0, replyTokens: replyTokens * seat.calls });
    expect(seat.changedFields).toEqual(changedFields);
    expect(firstDecision(played).changedFields ?? {}).toEqual(changedFields);
    expect(server.asked).toHaveLength(seat.calls + Object.keys(changedFields).length);
    expect(Object.keys(server.asked[0]!)).toEqual(["model", "messages", "temperature", "seed"]);
    for (const field of Object.keys(changedFields)) expect(textOf(played)).toContain(`${field} was dropped`);
  });

  it("Anthropic under a constrained harness, whose schema it ignores", async () => {
    const { run, server } = await setUp((asked, exchange) =>
      "temperature" in asked ? services.anthropic(asked, exchange) : "I will stop here.\nAction: Done[]",
    );
    expect(firstDecision(await run({ harness: "compact" }))).toMatchObject({ command: "Done[]" });
    expect(server.asked.at(-1)).toHaveProperty("response_format");
  });

  it("Azure, with its api-version and its key header", async () => {
    vi.stubEnv("COHABIT_LLM_KEY", "azure-secret");
    const { server, run } = await setUp(services.azure);
    server.route = services.AZURE_ROUTE;
    const llmUrl = new URL(services.AZURE_ROUTE, server.url).href;
    await expect(run({ llmUrl: llmUrl.split("?")[0] })).rejects.toThrow(/ends in an \?api-version=/);
    expect((await run({ llmUrl })).episodes).toMatchObject([{ success: true }]);
  });

  it("gpt-oss on vLLM, which gives only tool calls", async () => {
    const played = await (await setUp(services.gptOss)).run();
    expect([played.episodes[0]!.success, seatOf(played).unreadable]).toEqual([true, 0]);
  });

  it.each<[string, Behaviour]>([
    ["Azure that filters a reply", services.endingIn("content_filter")],
    ["DeepSeek that is short of resources", services.endingIn("insufficient_system_resource")],
    ["OpenRouter whose budget is in use", services.openRouterBusy],
    ["llama.cpp whose slots are overloaded", services.llamaCppOverloaded],
  ])("%s, by sending the same request again", async (_, failure) => {
    const { run, server } = await setUp(services.once(failure));
    expect((await run()).episodes).toMatchObject([{ success: true }]);
    expect(server.asked[1]).toEqual(server.asked[0]);
  });
});

describe("a run stops with the cause, and neither scores nor caches, against", () => {
  const noMessage = { choices: [{ finish_reason: "content_filter: PROHIBITED_CONTENT" }] };

  it.each<[string, Behaviour, RegExp]>([
    ["Azure's filter on replies", services.endingIn("content_filter"), /filtered the reply.*content_filter/],
    ["Azure's filter on prompts", services.azurePromptFilter, /filtered a prompt.*content management policy/],
    ["Gemini's filter", (_, { response }) => send(response, 200, noMessage), /filtered the reply.*PROHIBITED/],
    ["DeepSeek", services.endingIn("insufficient_system_resource"), /insufficient_system_resource/],
    ["OpenRouter that stays busy", services.openRouterBusy, /status 402, "Budget in use"/],
    ["OpenRouter without credit", services.openRouterOutOfCredit, /wants payment.*Insufficient credits/],
    ["llama.cpp that stays overloaded", services.llamaCppOverloaded, /lower --concurrency/],
  ])("%s", async (_, failure, cause) => {
    const { run, out } = await setUp(failure);
    const llmCache = folderWith();
    const error = await run({}, { llmRetries: 0, llmCache }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(WorkError);
    expect(error.message).toMatch(cause);
    expect([readRun(out).episodes, readdirSync(llmCache)]).toEqual([[], []]);
  });
});

describe("what the user set", () => {
  it("is sent under its other name if need be", async () => {
    const { run, server } = await setUp(services.openAiReasoning);
    const played = await run({ maxTokens: 2000 }, { llmRetries: 0 });
    expect(server.asked.at(-1)).toMatchObject({ max_completion_tokens: 2000 });
    expect(textOf(played)).toContain("max_tokens was sent as max_completion_tokens, and temperature was dropped");
  });

  it("is never dropped, even where it equals the default and the cache has a reply without it", async () => {
    const { run, cwd } = await setUp(services.anthropic);
    const llmCache = folderWith();
    await run({}, { llmCache });
    const error = await run({ temperature: 0.7, out: join(cwd, "set") }, { llmCache }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(/`temperature` is deprecated.*never dropped/);
  });

  it("may cut replies off, and those are counted", async () => {
    const { run, server } = await setUp(services.openAiReasoning);
    const played = await run({ maxTokens: 512, temperature: 1 });
    const cutOff = server.asked.length - 1;
    expect(runAsJson(played)).toMatchObject({ summary: { seats: [{ cutOff }] } });
    expect(textOf(played)).toMatch(RegExp(`replies cut off +${cutOff}\n`));
  });

  it("is kept when a run's failures are played again", async () => {
    const { run, server, out, cwd } = await setUp(() => "Done[]");
    await run({ maxTokens: 512 });
    await run({ team: undefined, failedFrom: out, seed: 1, out: join(cwd, "again") });
    expect(server.asked.map(({ max_tokens }) => max_tokens)).toEqual([512, 512]);
  });
});

it("a run that is played from the cache still says which fields were dropped", async () => {
  const { run, server, cwd } = await setUp(services.gemini);
  const llmCache = folderWith();
  await run({}, { llmCache });
  await server.close();
  expect(seatOf(await run({ out: join(cwd, "again") }, { llmCache })).changedFields).toEqual({ seed: null });
});

it("a request that timed out is counted, though it was answered when repeated", async () => {
  const { run } = await setUp(services.once(() => undefined));
  expect(seatOf(await run({}, { llmTimeout: 0.5 })).timeouts).toBeGreaterThanOrEqual(1);
});

it("the share of lost episodes stands beside the score, in a run's report and in a comparison", async () => {
  const { run, out } = await setUp(readerReply);
  const whole = await run({ repeats: 4 });
  expect(textOf(whole)).toContain("Lost to outages and timeouts: 0 of 4 episodes (0.0%).");
  for (const place of [1, 1, 3]) recordLoss(out, whole.episodes[place]!, "It timed out.");
  expect(textOf(whole)).toContain("Lost to outages and timeouts: 2 of 4 episodes (50.0%).");
  expect(runAsJson(whole)).toMatchObject({ summary: { lost: { episodes: 2, unscored: 0, share: 0.5 } } });
  expect(runAsJson(await run({ repeats: 1, resume: true }))).toMatchObject({ summary: { lost: { episodes: 0 } } });

  const comparison = compareRuns([{ ...whole, episodes: whole.episodes.slice(0, 3) }]);
  expect(comparison.overall[0]!.lost).toEqual({ episodes: 2, unscored: 1, tried: 4, share: 0.5 });
  expect(RENDERERS.table(comparison)).toMatch(/lost to outages and timeouts +2 of 4 \(50.0%\).*1 left out/s);
  expect(RENDERERS.csv(comparison)).toMatch(/,lost_share,cost\n.*,0\.500000,\n/);
});

it("an episode that timed out still counts as lost once a resumed run has gathered its shard and played it", async () => {
  const { run, server } = await setUp(() => undefined);
  await expect(run({ repeats: 2, shard: [1, 2] }, { llmTimeout: 0.2, llmRetries: 0 })).rejects.toThrow(
    /no reply in 0.2 s.*not scored: 1 of 1 episodes/,
  );
  server.behaviour = readerReply;
  expect(runAsJson(await run({ repeats: 2, resume: true }))).toMatchObject({
    summary: { episodes: 2, success: 1, lost: { episodes: 1, unscored: 0, share: 0.5 } },
  });
});

it("a command other than run says that it dropped a field, and that a reply was cut off", async () => {
  const { server, cwd, run } = await setUp((asked, exchange) =>
    "seed" in asked ? services.gemini(asked, exchange) : services.endingIn("length")(asked, exchange),
  );
  await run({ team: ["random"] });
  const { stderr } = await cohabit(cwd, `why run --analyst llm:m --llm-url ${server.url}`);
  expect(stderr).toMatch(/so seed was dropped.*1 reply was cut off/s);
});

it.each(["household", "transport"])("the team file in docs/models.md plays %s", async (scenario) => {
  const docs = readFileSync("docs/models.md", "utf8");
  const hosted = await standIn(
    (asked, exchange) => (asked.temperature ? services.openAiReasoning(asked, exchange) : "Done[]"),
    ["large-model"],
  );
  const local = await standIn(() => "Done[]", ["small-model"]);
  onTestFinished(async () => void (await Promise.all([hosted.close(), local.close()])));
  const urls = [hosted.url, local.url];
  const team = /```yaml\r?\n(seats:.*?)```/s.exec(docs)![1]!.replace(/https?:\S+/g, () => urls.shift()!);
  const cwd = folderWith({ "team.yaml": team });
  vi.stubEnv("EXAMPLE_KEY", "sk-example-key");
  const plan = await planRun({ scenario, episodes: 1, team: [join(cwd, "team.yaml")], out: join(cwd, "run") });
  expect((await playRun(plan)).episodes).toHaveLength(1);
  expect(hosted.asked.at(-1)).toMatchObject({ max_completion_tokens: 4000, reasoning_effort: "low" });
  expect(local.asked.at(-1)).toMatchObject({ temperature: 0.2, top_p: 0.9 });
});
