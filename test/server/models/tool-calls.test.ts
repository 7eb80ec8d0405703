import fc from "fast-check";
import { beforeAll, expect, it } from "vitest";
import { parseHarness } from "../../../agents/harness/shipped.js";
import { chooseByModel } from "../../../agents/llm/policy.js";
import { Match } from "../../../agents/match.js";
import type { Decision } from "../../../agents/policy.js";
import { NO_COMMAND } from "../../../agents/prompt/words.js";
import { findFamily } from "../../../scenarios/index.js";
import { replyIn } from "../../../server/models/chat.js";
import { init } from "../../../sim/init.js";
import { calling } from "./services.js";

let decision: Decision;

beforeAll(async () => {
  await init();
  const decide = async (decisions: readonly Decision[]) => {
    decision ??= decisions[0]!;
    return decisions.map(() => ({ command: "Wait[]" }));
  };
  const member = { name: "m", harness: parseHarness({ name: "dialog" }), policy: { decide } };
  const match = Match.start(findFamily("transport").scenario("val", 0), [member, member]);
  await match.step();
  return () => void match.episode.cutOff();
});

const commandIn = async (body: object) =>
  (await chooseByModel(async () => replyIn(JSON.stringify(body))!, decision)).command;

it.each<[string, unknown, string | null, string]>([
  ["Explore", '{"room": "kitchen_1"}', null, "Explore[kitchen_1]"],
  ["functions.explore<|channel|>commentary", { room: "kitchen_1" }, null, "Explore[kitchen_1]"],
  ["Explore", "kitchen_1", "", "Explore[kitchen_1]"],
  ["Explore[kitchen_1]", "{}", null, "Explore[kitchen_1]"],
  ["Navigate", '{"reason": "It is near.", "target": "bed_1"}', null, "Navigate[bed_1]"],
  ["PutIn", '{"container": "bowl_1", "object": "apple_1"}', null, "PutIn[apple_1, bowl_1]"],
  ["Talk", '{"to": "Bob", "text": "Wait, please."}', null, "Talk[Wait, please.]"],
  ["Wait", undefined, "It is too early for Done[].", "Wait[]"],
  ["act", '{"command": "Explore[kitchen_1]"}', null, "Explore[kitchen_1]"],
  ["Explore", '{"room": "kitchen_1"}', "I will look in the kitchen.", "Explore[kitchen_1]"],
  ["browser.search", '{"query": "apples"}', "Action: Wait[]", "Wait[]"],
  ["browser.search", '{"query": "apples"}', null, NO_COMMAND],
  ["Explore", '{"room": "kit', null, NO_COMMAND],
])("the call %s(%j), beside the text %j, is played as %s", async (name, given, content, command) => {
  expect(await commandIn(calling(name, given, content))).toBe(command);
});

it("a call with any arguments is read as its own skill or as none", async () => {
  const given = fc.oneof(fc.json({ maxDepth: 3 }), fc.jsonValue({ maxDepth: 3 }), fc.string());
  const property = fc.asyncProperty(given, async (each) => {
    const command = await commandIn(calling("Grasp", each));
    expect(command === NO_COMMAND || command.startsWith("Grasp[")).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
