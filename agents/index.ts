export type { Facts } from "./facts.js";
export { BASE_HARNESS, type Harness, parseHarness } from "./harness/schema.js";
export { Match, type MatchOptions, type MatchSnapshot } from "./match.js";
export type { Choice, Decision, Policy } from "./policy.js";
export { type Member, member } from "./team.js";
