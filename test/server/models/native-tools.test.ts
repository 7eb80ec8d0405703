import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { parse } from "yaml";
import { parseHarness } from "../../../agents/harness/shipped.js";
import { type ChatRequest, PromptTooLong } from "../../../agents/llm/model.js";
import { modelMember } from "../../../agents/llm/policy.js";
import { promptTokensOf } from "../../../agents/llm/usage.js";
import { Match } from "../../../agents/match.js";
import { member } from "../../../agents/team.js";
import { replyIn, requestBody } from "../../../server/models/chat.js";
import { init } from "../../../sim/init.js";
import { parseReplay, type Replay } from "../../../sim/replay/format.js";
import { defineScenario } from "../../../sim/validation/define.js";
import { cohabit, flat, folderWith, json, readJson } from "../../cli/support.js";
import { callOf, conversationFault } from "./services.js";
import { type Asked, completion, send, standIn } from "./stand-in.js";

beforeAll(init);

const calls = (...tool_calls: object[]) => ({ content: null, tool_calls });
const EXPLORE = callOf("a", "Explore", { room: "kitchen" });
const SOLUTION = [EXPLORE, callOf("b", "Grasp", { object: "apple" }), callOf("c", "Deliver", {})];

/** Plays the flat with a model that sends these messages in turn, and then is done. Every request must be well formed. */
async function play(messages: object[], harness = {}, context = Infinity) {
  const [bodies, requests]: [Asked[], ChatRequest[]] = [[], []];
  const model = async (request: ChatRequest) => {
    if (promptTokensOf(request) > context) throw new PromptTooLong("too long");
    const body = JSON.parse(JSON.stringify(requestBody("m", {}, request)));
    expect(conversationFault(body.messages)).toBeUndefined();
    requests.push(request);
    const message = messages[bodies.push(body) - 1] ?? calls(callOf("z", "Done", {}));
    return replyIn(JSON.stringify(completion(message)), "tools" in body)!;
  };
  const own = modelMember("llm:m", model, parseHarness({ name: "mine", extends: "tool-calls", ...harness }));
  const replay = await Match.start(defineScenario(parse(flat())), [own, member("idle")]).play();
  const decisions = parseReplay(JSON.parse(JSON.stringify(replay))).decisions.filter(({ prompt }) => prompt);
  return { bodies, requests, decisions, commands: decisions.map(({ command }) => command), result: replay.result };
}

it("a model finishes a task by calls, and the replay has what it was sent", async () => {
  const { bodies, requests, decisions, result } = await play(
    SOLUTION.map((call) => calls(call)),
    { wake: [] },
  );
  expect(result.success).toBe(true);
  const { messages, tools } = bodies[2];
  expect(messages.map(({ role }) => role).join()).toBe("system,user,assistant,tool,assistant,tool");
  expect(messages[2]).toEqual({ role: "assistant", ...calls(EXPLORE) });
  expect(messages[3].content).toMatch(/^- Explore\[kitchen\]: [^\n]*$/);
  expect(messages[5].content).toMatch(/^- Grasp\[apple\]: .*holding apple/s);
  expect(messages[5].content).not.toContain("Explore[kitchen]");
  expect(tools).toContainEqual({ type: "function", function: expect.objectContaining({ name: "Grasp" }) });
  expect(decisions.map(({ system, conversation }) => [{ role: "system", content: system }, ...conversation!])).toEqual(
    requests.map((request) => request.messages),
  );
  expect(decisions.map((decision) => decision.tools)).toEqual([requests[0].tools, undefined, undefined]);
});

it("of several calls the first is played, and each gets a result", async () => {
  const { bodies, commands } = await play([calls(callOf("a", "Wait", {}), callOf("a", "Done", {}))]);
  expect(commands).toEqual(["Wait[]", "Done[]"]);
  expect(bodies[1].messages.slice(-2).map(({ content }) => content.slice(0, 8))).toEqual(["- Wait[]", "Not run:"]);
});

it.each([
  [calls(callOf("a", "Explore", '{"room": "kit')), "tool", /are not a JSON object/],
  [calls(callOf("a", "Explore", {})), "tool", /needs the argument "room"/],
  [calls(callOf("a", "browser.search", {})), "tool", /There is no tool named "browser.search"/],
  [{ content: "Let me see." }, "user", /called no tool/],
  [{ content: null }, "user", /was empty/],
])("after %j the model is told what is wrong, and asked again", async (message, role, problem) => {
  const { bodies, decisions } = await play([message, calls(callOf("b", "Wait", {}))]);
  expect(bodies[1].messages.at(-1)).toMatchObject({ role, content: expect.stringMatching(problem) });
  expect(decisions[0]).toMatchObject({ command: "Wait[]", unreadable: 1 });
});

it("a command in text is played, and so is a loosely spelt call", async () => {
  const { commands } = await play([{ content: "Action: Wait[]" }, calls(callOf("", "navigate", { target: "Bed" }))]);
  expect(commands.slice(0, 2)).toEqual(["Wait[]", "Navigate[bed]"]);
});

it("sends back the reasoning that services demand", async () => {
  const signed = { ...callOf("a", "Wait", {}), extra_content: { google: { thought_signature: "s" } } };
  const message = { ...calls(signed), reasoning_content: "Hm.", reasoning_details: [{ data: "d" }] };
  expect((await play([message])).bodies[1].messages[2]).toEqual({ role: "assistant", ...message });
});

it.each([
  ["the harness's budget", { memory: { tokens: 1800 } }, Infinity],
  ["the server's context", {}, 1800],
])("drops the oldest calls whole to fit %s", async (_, harness, context) => {
  const talks = Array.from({ length: 10 }, (_, index) => ({
    content: "I think it over. ".repeat(10),
    tool_calls: [callOf(`t${index}`, "Navigate", { target: `nowhere_${index}` })],
  }));
  const { requests } = await play(talks, { ...harness, limits: { refusals: 20 } }, context);
  expect(Math.max(...requests.map(promptTokensOf))).toBeLessThanOrEqual(1800);
  const ids = requests[10].messages.flatMap(({ tool_call_id }) => tool_call_id ?? []);
  expect([ids.at(-1), ids.includes("t0")]).toEqual(["t9", false]);
});

it("works with a plan, which is asked for without tools, and with a constrained menu", async () => {
  const planned = await play([{ content: "I search." }], { deliberation: { planRounds: 1 } });
  expect([planned.commands[0], "tools" in planned.bodies[0]]).toEqual(["Talk[I search.]", false]);
  const prompt = { menu: true, constrained: true };
  const { bodies, commands } = await play([calls(callOf("a", "Explore", { room: "attic" })), calls(EXPLORE)], {
    prompt,
  });
  expect([bodies[0].tool_choice, bodies[0].response_format, commands[0]]).toEqual([
    "required",
    undefined,
    "Explore[kitchen]",
  ]);
});

it("keeps the conversation well formed, whatever the replies are", async () => {
  const name = fc.constantFrom("Wait", "Talk", "Continue", "Navigate", "a b", "");
  const given = fc.oneof(
    fc.constantFrom({}, { text: "Hi" }, { target: "bed" }),
    fc.string(),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const call = fc.tuple(fc.constantFrom("a", "b", "", undefined), name, given).map((each) => callOf(...each));
  const message = fc.record({
    content: fc.constantFrom(null, "", "Wait[]", "Hm."),
    tool_calls: fc.array(call, { maxLength: 6 }),
  });
  const property = fc.asyncProperty(fc.array(message, { maxLength: 8 }), async (messages) => {
    expect((await play(messages)).commands.at(-1)).toBe("Done[]");
  });
  await fc.assert(property, { seed: 3, numRuns: 40 });
});

describe("cohabit run", async () => {
  const server = await standIn(({ messages }, { response, count }) => {
    const fault = conversationFault(messages);
    if (fault) return send(response, 400, { error: fault });
    if (count === 1) return send(response, 500, { error: { message: "Failed to parse input at pos 12" } });
    // Like a real service's, its ids are never the same twice.
    const call = { ...SOLUTION[messages.filter(({ role }) => role === "tool").length], id: `call_${count}` };
    return send(response, 200, completion(calls(call), { usage: { prompt_tokens: 90, completion_tokens: 10 } }));
  });
  afterAll(() => server.close());

  it("resumes in mid-episode from recorded replies, and exports the decisions as text", async () => {
    const cwd = folderWith({ "flat.yaml": flat(), "mine.yaml": "extends: tool-calls\nwake: []" });
    const line = `run flat.yaml --team llm:m,idle --harness mine.yaml --llm-url ${server.url} --out out`;
    const spent = Number(/(\d+) were used/.exec((await cohabit(cwd, `${line} --token-budget 1`)).stderr)![1]);
    expect(spent).toBeGreaterThan(0);
    expect((await cohabit(cwd, `${line} --resume --token-budget 200`)).code).toBe(1);
    const { summary, episodes } = await json(cwd, `${line} --resume`);
    expect(server.asked).toHaveLength(4);
    expect(summary).toMatchObject({ success: 1, lost: { episodes: 0 }, seats: [{ calls: 4, unreadable: 1 }, {}] });
    const { decisions } = readJson<Replay>(episodes[0].replay);
    expect(decisions.findLast(({ conversation }) => conversation)!.conversation!.at(-1)!.tool_call_id).toBe("call_3");
    await cohabit(cwd, "export out --format sft --out rows.jsonl");
    const rows = readFileSync(join(cwd, "rows.jsonl"), "utf8").trim().split("\n");
    expect(JSON.parse(rows.at(-1)!).completion).toEqual([{ role: "assistant", content: "Action: Deliver[]" }]);
  });
});
