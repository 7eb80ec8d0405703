export type { Facts } from "./facts/facts.js";
export { BASE_HARNESS, type Harness } from "./harness/schema.js";
export { parseHarness } from "./harness/shipped.js";
export type { ChatReply, ChatRequest, Model } from "./llm/model.js";
export { modelMember } from "./llm/policy.js";
export { Match, type MatchOptions, type MatchSnapshot } from "./match.js";
export type { Choice, Decision, Policy } from "./policy.js";
export { type Prompt, promptFor } from "./prompt/prompt.js";
export { type Member, member } from "./team.js";
