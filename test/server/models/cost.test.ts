import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { replyIn } from "../../../server/models/chat.js";
import { Meter } from "../../../server/models/meter.js";
import { money } from "../../../server/models/money.js";
import { costOf, priceOf } from "../../../server/models/prices.js";
import { cohabit, expectRefusal, flat, folderWith, json } from "../../cli/support.js";
import { completion, send, standIn } from "./stand-in.js";

const USAGE = {
  prompt_tokens: 1000,
  completion_tokens: 100,
  prompt_tokens_details: { cached_tokens: 400 },
  completion_tokens_details: { reasoning_tokens: 70 },
};
const PRICE = { input: 10, cachedInput: 1, output: 50 };
/** 600 × 10 + 400 × 1 + 100 × 50 dollars for a million. */
const COST_OF_A_CALL = 0.0114;

it.each([
  ["OpenAI", USAGE, { prompt: 1000, reply: 100, cached: 400, reasoning: 70 }],
  [
    "DeepSeek",
    { prompt_tokens: 9, completion_tokens: 2, prompt_cache_hit_tokens: 8 },
    { prompt: 9, reply: 2, cached: 8 },
  ],
  ["Gemini", { prompt_tokens: 9, completion_tokens: 2, total_tokens: 16 }, { prompt: 9, reply: 7, reasoning: 5 }],
  ["vLLM", { prompt_tokens: 9, completion_tokens: 2, prompt_tokens_details: null }, { prompt: 9, reply: 2 }],
])("reads cached and reasoning tokens as %s gives them", (_, usage, tokens) => {
  expect(replyIn(JSON.stringify(completion({ content: "" }, { usage })))!.tokens).toEqual(tokens);
});

it("charges cached input at its own price or else in full, and reasoning once", () => {
  const tokens = { prompt: 1000, reply: 100, cached: 400, reasoning: 70 };
  expect([costOf(tokens, PRICE), costOf(tokens, { input: 10, output: 50 })]).toEqual([COST_OF_A_CALL, 0.015]);
  expect([0, 0.0000123, 0.0114, 1234.567].map(money)).toEqual(["$0.00", "$0.0000123", "$0.0114", "$1234.57"]);
  expect(priceOf({ "llm:m": PRICE }, "llm:m")).toBe(PRICE);
  expect(() => priceOf({ m: PRICE }, "llm:constructor")).toThrow('The prices do not list "constructor".');
});

it("many requests at once exceed a budget by less than one, and still overlap", async () => {
  const meter = new Meter({ prices: { m: { input: 0, output: 1e6 } }, costBudget: 105 });
  let [atOnce, mostAtOnce] = [0, 0];
  const ask = async () => {
    mostAtOnce = Math.max(mostAtOnce, ++atOnce);
    await new Promise(setImmediate);
    atOnce--;
    return { text: "", tokens: { prompt: 1, reply: 10 } };
  };
  const all = await Promise.allSettled(
    Array.from({ length: 64 }, () => meter.spend("llm:m", { messages: [], seed: 0 }, ask)),
  );
  expect({ cost: meter.usage.cost, mostAtOnce }).toEqual({ cost: 110, mostAtOnce: 10 });
  expect(all.filter(({ status }) => status === "fulfilled")).toHaveLength(11);
});

describe("cohabit run", async () => {
  const server = await standIn(({ messages }, { response }) => {
    const content = /Wait\[\]:/.test(messages.at(-1)!.content) ? "Done[]" : "Wait[]";
    return send(response, 200, completion({ content }, { usage: USAGE }));
  });
  afterAll(() => server.close());
  const files = {
    "flat.yaml": flat(),
    "prices.yaml": `m: ${JSON.stringify(PRICE)}`,
    "other.yaml": "mm: { input: 1, output: 1 }",
  };
  const line = `run flat.yaml --team llm:m,idle --harness dialog --repeats 3 --llm-url ${server.url} --out out`;

  it("stops at a budget, resumes without paying twice, and reports the whole run's cost", async () => {
    const cwd = folderWith(files);
    const stopped = await cohabit(cwd, line, "--prices", "prices.yaml", "--cost-budget", "0.03");
    expect(stopped.code).toBe(1);
    expect(stopped.stderr).toContain("Used 3300 tokens (1200 cached, 210 of reasoning) in 3 requests for $0.0342.");
    expect(stopped.stderr).toMatch(/The budget of \$0.0300 is spent: \$0.0342 was used\.\n.*--resume/s);
    const { summary } = await json(cwd, `${line} --prices prices.yaml --resume`);
    expect(server.asked).toHaveLength(6);
    expect(summary.cost).toBeCloseTo(6 * COST_OF_A_CALL, 9);
    expect(summary.seats).toMatchObject([{ calls: 6, cachedTokens: 2400, reasoningTokens: 420 }, { cost: 0 }]);
    const { stdout } = await cohabit(cwd, `${line} --prices prices.yaml --resume`);
    expect(stdout).toContain("Cost: $0.0684 in all, and $0.0228 an episode.");
    await json(cwd, "run flat.yaml --team idle,idle --repeats 3 --out idle");
    const compare = "compare out idle --prices prices.yaml";
    expect((await cohabit(cwd, compare)).stdout).toMatch(/^cost +\$0\.0228 +\$0\.00$/m);
    expect((await cohabit(cwd, `${compare} --format csv`)).stdout).toMatch(/,cost\n.*,0\.022800\n.*,0\.000000$/m);
    await expectRefusal(cohabit(cwd, "compare out idle --prices other.yaml"), /do not list "m"/);
  });

  it("refuses a budget without prices, or prices without the model, before any request", async () => {
    const [cwd, before] = [folderWith(files), server.asked.length];
    await expectRefusal(cohabit(cwd, `${line} --cost-budget 1`), /--cost-budget needs the price of llm:m/);
    await expectRefusal(cohabit(cwd, `${line} --prices other.yaml`), /do not list "m"/);
    expect(server.asked).toHaveLength(before);
  });

  it("estimates in a dry run, which asks and writes nothing", async () => {
    const [cwd, before] = [folderWith(files), server.asked.length];
    const estimate = async (more = "") =>
      (await json<{ estimate: Record<string, number> }>(cwd, `${line} --dry-run --prices prices.yaml ${more}`))
        .estimate;
    const [plain, doubled, heavy] = [
      await estimate(),
      await estimate("--repeats 6"),
      await estimate("--harness heavy"),
    ];
    expect(plain.promptTokens / plain.calls).toBeGreaterThan(300);
    expect(plain.cost).toBeCloseTo((plain.promptTokens * 10 + plain.replyTokens * 50) / 1e6, 9);
    expect([doubled.calls, heavy.calls]).toEqual([2 * plain.calls, 12 * plain.calls]);
    expect([server.asked.length, existsSync(join(cwd, "out"))]).toEqual([before, false]);
  });
});
