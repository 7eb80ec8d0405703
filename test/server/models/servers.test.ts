import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { BASE_HARNESS } from "../../../agents/harness/schema.js";
import { PromptTooLong } from "../../../agents/llm/model.js";
import { baseUrl } from "../../../server/models/address.js";
import { Outage } from "../../../server/models/failures.js";
import { Models } from "../../../server/models/models.js";
import type { ModelSettings } from "../../../server/models/settings.js";
import type { Seat } from "../../../server/team/seat.js";
import { InputError } from "../../../sim/errors.js";
import { folderWith } from "../../cli/support.js";
import { type Behaviour, completion, send, standIn } from "./stand-in.js";

afterEach(() => vi.unstubAllEnvs());

async function setUp(behaviour: Behaviour, settings: ModelSettings = {}, seat: Partial<Seat> = {}) {
  const server = await standIn(behaviour);
  const home = folderWith();
  const models = new Models({ llmRetries: 1, ...settings }, home);
  onTestFinished(async () => void (await Promise.all([models.close(), server.close()])));
  const model = (other: Partial<Seat> = {}) =>
    models.modelFor({ policy: "llm:m", harness: BASE_HARNESS, url: server.url, ...seat, ...other });
  const ask = (seed = 1, other?: Partial<Seat>) => model(other)({ messages: [{ role: "user", content: "Hi" }], seed });
  return { server, models, home, model, ask };
}

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

async function failureOf(asking: Promise<unknown>, kind: new (...args: never[]) => Error): Promise<string> {
  const error = await asking.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(kind);
  return (error as Error).message;
}

describe("a request", () => {
  it("keeps to what vLLM, llama.cpp and Ollama share", async () => {
    const { server, model } = await setUp(() => "ok");
    const schema = { type: "object" };
    await model()({ messages: [{ role: "user", content: "Hi" }], seed: 7, schema });
    expect(server.asked).toEqual([
      {
        model: "m",
        messages: [{ role: "user", content: "Hi" }],
        temperature: 0.7,
        seed: 7,
        response_format: { type: "json_schema", json_schema: { name: "decision", strict: true, schema } },
      },
    ]);
  });

  it("takes a seat's fields, and keeps samples apart even without a seed", async () => {
    const sampling = { topP: 0.9, extra: { seed: null, max_tokens: null, max_completion_tokens: 99 } };
    const { server, ask } = await setUp((_, { count }) => `reply ${count}`, {}, { sampling });
    expect([(await ask(1)).text, (await ask(2)).text, (await ask(1)).text]).toEqual(["reply 1", "reply 2", "reply 1"]);
    expect(Object.keys(server.asked[0]!)).toEqual([
      "model",
      "messages",
      "temperature",
      "top_p",
      "max_completion_tokens",
    ]);
  });

  it.each([
    ["http://localhost:11434", "http://localhost:11434/v1"],
    [" http://localhost:8080/v1/ ", "http://localhost:8080/v1"],
    ["https://example.test/api/v2/chat/completions", "https://example.test/api/v2"],
    [
      "https://example.test/d/m/chat/completions?api-version=2024-10-21",
      "https://example.test/d/m?api-version=2024-10-21",
    ],
  ])("reads the URL %s", (given, read) => expect(baseUrl(given)).toBe(read));

  it.each([
    "localhost:8080",
    "",
    "http://me:hunter2@example.test",
    "http://example.test/v1?key=hunter2",
    "http://example.test/v1?api-version=1&key=hunter2",
  ])("refuses the URL %j without repeating it", (given) =>
    expect(() => baseUrl(given)).toThrow(/^A model server's URL (?!.*hunter2)/),
  );
});

describe("a refused field", () => {
  const refusing =
    (field: string, status: number, body: (asked: object) => unknown): Behaviour =>
    (asked, { response }) =>
      field in asked ? send(response, status, body(asked)) : "ok";

  it.each<[string, number, (asked: object) => unknown]>([
    ["seed", 422, (input) => ({ detail: [{ type: "extra_forbidden", loc: ["body", "seed"], input }] })],
    ["temperature", 400, () => ({ error: "The model seed-1.6 takes no temperature." })],
    ["response_format", 400, () => ({ error: { message: "This response_format type is unavailable now" } })],
  ])("such as %s is dropped, and no other", async (field, status, body) => {
    const { model } = await setUp(refusing(field, status, body), { llmRetries: 0 });
    const asking = [1, 2, 3].map((seed) => model()({ messages: [{ role: "user", content: "Hi" }], seed, schema: {} }));
    for (const reply of await Promise.all(asking)) expect(reply.changedFields).toEqual({ [field]: null });
  });

  it("is still sent afterwards, if dropping it did not help", async () => {
    const { ask, server } = await setUp((asked, { response }) => send(response, 400, { error: "Bad", input: asked }));
    await failureOf(ask(1), InputError);
    server.behaviour = () => "ok";
    await ask(2);
    expect(server.asked.at(-1)).toMatchObject({ seed: 2, temperature: 0.7 });
  });

  it("is still sent for another seat that sets it", async () => {
    const { ask, server } = await setUp(refusing("seed", 400, () => "Unknown field: seed"));
    await ask(1);
    await failureOf(ask(2, { sampling: { extra: { seed: 5 } } }), Outage);
    expect(server.asked.at(-1)!.seed).toBe(5);
  });

  it("is not renamed when its value is at fault", async () => {
    const { ask } = await setUp(refusing("max_tokens", 400, () => "max_tokens is too large: 99999"));
    expect(await failureOf(ask(1, { sampling: { maxTokens: 99_999 } }), InputError)).toMatch(/too large/);
  });
});

describe("a reply", () => {
  it.each([
    ["reasoning", completion({ content: "a", reasoning: "hm" }), { text: "a", reasoning: "hm" }],
    ["reasoning_content", completion({ content: "a", reasoning_content: "hm" }), { text: "a", reasoning: "hm" }],
    ["null content", completion({ content: null }, { usage: null }), { text: "" }],
    ["content in parts", completion({ content: [{ type: "text", text: "a" }, { text: "b" }] }), { text: "ab" }],
    ["a length stop", completion({ content: "a" }, {}, "length"), { text: "a", isCutOff: true }],
    [
      "zeros for usage",
      completion({ content: "a" }, { usage: { prompt_tokens: 0, completion_tokens: 0 } }),
      { text: "a" },
    ],
  ])("may have %s", async (_, body, reply) => {
    const { ask, models } = await setUp((_, { response }) => send(response, 200, body));
    expect(await ask()).toEqual(reply);
    expect(models.usage.tokens).toBeGreaterThan(0);
  });

  it.each([
    ["llama.cpp", { error: { type: "exceed_context_size_error", message: "the request exceeds the available size" } }],
    ["vLLM", { error: { message: "This model's maximum context length is 2048 tokens." } }],
  ])("from %s may say that the prompt is too long", async (_, body) => {
    const { ask, server } = await setUp((_, { response }) => send(response, 400, body));
    await failureOf(ask(), PromptTooLong);
    expect(server.asked).toHaveLength(1);
  });

  it.each([
    [2048, "fp_ollama", true],
    [2050, "fp_ollama", true],
    [2047, "fp_ollama", false],
    [2048, "fp_other", false],
  ])("with %i prompt tokens from %s shows a prompt that was cut: %s", async (tokens, system_fingerprint, isCut) => {
    const rest = { system_fingerprint, usage: { prompt_tokens: tokens, completion_tokens: 2 } };
    const { ask } = await setUp((_, { response }) => send(response, 200, completion({ content: "Wait[]" }, rest)));
    expect(await ask().catch((error) => error instanceof PromptTooLong)).toEqual(
      isCut || expect.objectContaining({ text: "Wait[]" }),
    );
  });
});

const status =
  (code: number): Behaviour =>
  (_, { response }) =>
    send(response, code, { error: { message: "Loading model" } });

const SETBACKS: Record<string, [Behaviour, RegExp]> = {
  ...Object.fromEntries([408, 429, 500, 502, 503, 504].map((code) => [code, [status(code), RegExp(`status ${code}`)]])),
  garbage: [(_, { response }) => send(response, 200, '\u0000{"choices":'), /no chat completion/],
  "no choices": [(_, { response }) => send(response, 200, { choices: [] }), /no chat completion/],
  "a failed generation": [(_, { response }) => send(response, 200, completion({}, {}, "error")), /could not finish/],
  "a dropped connection": [(_, { response }) => void response.destroy(), /connection failed/],
  "a drop in mid-reply": [(_, { response }) => void response.write("{", () => response.destroy()), /connection failed/],
  "a stall": [() => undefined, /no reply in 2 s/],
  "a stall in mid-reply": [(_, { response }) => void response.write("{"), /no reply in 2 s/],
  "a flood": [(_, { response }) => send(response, 200, "x".repeat(5_000_000)), /too large/],
};

describe("a server that fails", () => {
  it.each(Object.keys(SETBACKS))("with %s is asked again, and is an outage if it goes on", async (name) => {
    const [fail, words] = SETBACKS[name]!;
    const settings = name.includes("stall") ? { llmTimeout: 2 } : {};
    const once = await setUp((asked, exchange) => (exchange.count > 1 ? "ok" : fail(asked, exchange)), settings);
    const always = await setUp(fail, { ...settings, llmRetries: 0 });
    const [reply, message] = await Promise.all([once.ask(), failureOf(always.ask(), Outage)]);
    expect(reply.text).toBe("ok");
    expect(message).toMatch(words);
    expect(filesIn(always.home)).toEqual([]);
  });

  it.each([() => "1", () => new Date(Date.now() + 2000).toUTCString()])(
    "is left alone for its Retry-After",
    async (after) => {
      const times: number[] = [];
      const { ask } = await setUp((_, { response }) =>
        times.push(Date.now()) > 1 ? "ok" : send(response, 429, {}, { "retry-after": after() }),
      );
      await ask();
      expect(times[1]! - times[0]!).toBeGreaterThanOrEqual(1000);
    },
  );

  it("is not waited for if it asks for hours", async () => {
    const { ask, server } = await setUp((_, { response }) => send(response, 429, {}, { "retry-after": "7200" }));
    await failureOf(ask(), Outage);
    expect(server.asked).toHaveLength(1);
  });

  it("is an outage and no mistake, once it has answered", async () => {
    const { ask, server } = await setUp(() => "ok");
    await ask(1);
    server.behaviour = status(400);
    expect(await failureOf(ask(2), Outage)).toMatch(/refused a request/);
    await server.close();
    expect(await failureOf(ask(3), Outage)).toMatch(/failed 2 times: the connection failed/);
  });

  it("does not time out the requests in its queue while it is answering earlier ones", async () => {
    let queue: Promise<unknown> = Promise.resolve();
    const oneByOne = () => {
      queue = queue.then(() => setTimeout(400, "ok"));
      return queue as Promise<string>;
    };
    const { ask } = await setUp(oneByOne, { llmTimeout: 2, llmRetries: 0 });
    expect(await Promise.all(Array.from({ length: 8 }, (_, seed) => ask(seed)))).toHaveLength(8);
  });
});

describe("a mistake is named without a retry:", () => {
  it("nothing listening", async () => {
    const { ask, server } = await setUp(() => "ok");
    await server.close();
    expect(await failureOf(ask(), InputError)).toContain(`No server answers at ${server.url}`);
  });

  it("https for http", async () => {
    const { ask, server } = await setUp(() => "ok");
    expect(await failureOf(ask(1, { url: server.url.replace("http", "https") }), InputError)).toMatch(/be http:/);
  });

  it("a wrong path", async () => {
    const { ask, server } = await setUp(() => "ok");
    expect(await failureOf(ask(1, { url: `${server.url}/api` }), InputError)).toMatch(/Check the URL/);
  });

  it.each<[string, number, unknown, RegExp]>([
    ["a web page", 200, "<!doctype html>", /is no OpenAI-compatible server/],
    ["a redirect", 307, "", /is no OpenAI-compatible server/],
    ["no key", 401, { error: "Unauthorized" }, /wants a key/],
    ["a field", 400, { error: { message: "Unsupported role: 'system'" } }, /Unsupported role: 'system'/],
    ["an error in an array", 400, [{ error: { message: "API key not valid" } }], /status 400, "API key not valid"/],
  ])("%s", async (_, code, body, words) => {
    const { ask, server } = await setUp((_, { response }) => send(response, code, body, { location: "/v1/models" }));
    expect(await failureOf(ask(), InputError)).toMatch(words);
    expect(server.asked).toHaveLength(1);
  });

  it("a model that is not among the server's", async () => {
    const { ask, server } = await setUp((_, { response }) => send(response, 404, { error: "model 'qwn3' not found" }));
    server.models = ["qwen3", "smollm2"];
    expect(await failureOf(ask(1, { policy: "llm:qwn3" }), InputError)).toMatch(
      /no model named "qwn3". Did you mean "qwen3"/,
    );
  });

  it("another name than the one model of a server that would answer to any", async () => {
    const { ask, server } = await setUp(() => "ok");
    server.models = ["/models/smol.gguf"];
    expect(await failureOf(ask(1, { policy: "llm:large" }), InputError)).toMatch(/no model named "large"/);
    expect((await ask(1, { policy: "llm:smol" })).text).toBe("ok");
  });
});

describe("the key", () => {
  const KEY = "sk-a/very+secret";

  it("is sent, and is kept out of errors, replies and the cache even if the server repeats it", async () => {
    vi.stubEnv("MY_KEY", ` ${KEY}\r\n`);
    const seen: unknown[] = [];
    const echo: Behaviour = (_, { response, headers: { authorization }, count }) => {
      seen.push(authorization);
      return count === 1 ? send(response, 401, { error: `Bad key ${authorization}` }) : `I got ${authorization}`;
    };
    const { ask, home } = await setUp(echo, {}, { keyEnv: "MY_KEY" });
    expect(await failureOf(ask(), InputError)).toMatch(
      /refused the key in MY_KEY: status 401, "Bad key Bearer \[key\]"/,
    );
    expect((await ask()).text).toBe("I got Bearer [key]");
    expect(seen).toEqual([`Bearer ${KEY}`, `Bearer ${KEY}`]);
    expect(filesIn(home).map((file) => readFileSync(file, "utf8").includes("secret"))).toEqual([false]);
  });
});

describe("the limits", () => {
  it("hold requests to the concurrency", async () => {
    let open = () => {};
    const gate = new Promise<void>((resolve) => {
      open = resolve;
    });
    const { ask, server } = await setUp(() => gate.then(() => "ok"), { concurrency: 3 });
    const all = Promise.all(Array.from({ length: 10 }, (_, seed) => ask(seed)));
    await vi.waitUntil(() => server.asked.length >= 3, 20_000);
    await setTimeout(200);
    open();
    await all;
    expect(server.mostAtOnce).toBe(3);
  });

  it("stop at the budget, which the cache does not count against", async () => {
    const { ask, models } = await setUp(() => "ok", { tokenBudget: 200 });
    await ask(1);
    await ask(2);
    await expect(ask(3)).rejects.toThrow("The budget of 200 tokens is spent: 220 were used.");
    await ask(1);
    expect(models.usage).toEqual({ requests: 2, tokens: 220, cached: 1, cutOff: 0 });
  });
});

describe("the cache", () => {
  it("tells seeds and sampling apart, and asks again for a damaged entry", async () => {
    const { ask, home } = await setUp((_, { count }) => `${count}`);
    const texts = async () => [
      (await ask(1)).text,
      (await ask(2)).text,
      (await ask(1, { sampling: { temperature: 0 } })).text,
    ];
    expect([await texts(), await texts()]).toEqual(Array(2).fill(["1", "2", "3"]));
    for (const file of filesIn(home)) writeFileSync(file, '{"te');
    expect(await texts()).toEqual(["4", "5", "6"]);
  });

  it("can be turned off", async () => {
    const { ask, home } = await setUp((_, { count }) => `${count}`, { llmCache: false });
    expect([(await ask()).text, (await ask()).text, filesIn(home)]).toEqual(["1", "2", []]);
  });
});
