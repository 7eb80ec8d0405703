// Digests of the released harnesses' stored forms and prompts, which released-prompts.test.ts compares with a release's.
import { createHash } from "node:crypto";
import { Match, member, modelMember, parseHarness, promptFor } from "../../agents/index.js";
import { findFamily } from "../../scenarios/families.js";

export const RELEASED = ["base", "dialog", "react", "coela", "roco", "central", "heavy", "heavy-text", "compact"];
const FAMILIES = ["household-heterogeneous-v1", "transport-small-v1"];
const STEPS = 30;
/** The first steps are also put to a model, for the questions that only the model's policy asks. */
const ASKED_STEPS = 3;
const SMALL_BUDGET = 900;

const digestOf = (value) => createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);

/** `scripted` plays, so the episode does not depend on how a reply is read. */
async function promptsIn(family, harness) {
  const prompts = [];
  const model = async ({ messages, schema }) => {
    prompts.push([messages, schema]);
    return { text: "Action: Wait[]" };
  };
  const scenario = findFamily(family).scenario("val", 0);
  const asked = Match.start(scenario, Array(2).fill(modelMember("llm:m", model, harness)), { record: false });
  for (let step = 0; step < ASKED_STEPS && asked.episode.status === "running"; step++) await asked.step();

  const { policy } = member("scripted");
  const small = { ...harness, memory: { ...harness.memory, tokens: SMALL_BUDGET } };
  const decide = (decisions) => {
    for (const decision of decisions) prompts.push(promptFor(decision), promptFor({ ...decision, harness: small }));
    return policy.decide(decisions);
  };
  const played = Match.start(scenario, Array(2).fill({ name: "m", harness, policy: { decide } }), { record: false });
  for (let step = 0; step < STEPS && played.episode.status === "running"; step++) await played.step();
  return prompts;
}

export async function promptDigests(name) {
  const harness = parseHarness({ name, extends: name });
  const digests = { stored: digestOf(harness) };
  for (const family of FAMILIES) digests[family] = digestOf(await promptsIn(family, harness));
  return digests;
}
