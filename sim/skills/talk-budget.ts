// Each agent's budget of messages and characters for an episode.
import type { Observation } from "../observation.js";
import type { Scenario } from "../scenario/schema.js";
import type { AgentState } from "../world/state.js";
import { Refusal } from "./skill.js";

/** What an agent may still send. Undefined if the scenario sets no budget. */
export function talkLeftOf(
  { talk: { messages, characters } }: Scenario,
  { sent }: AgentState,
): Observation["talkLeft"] {
  if (messages === undefined && characters === undefined) return undefined;
  return {
    ...(messages !== undefined && { messages: messages - sent.messages }),
    ...(characters !== undefined && { characters: characters - sent.characters }),
  };
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Refuses a message of `length` characters that would pass the agent's budget. */
export function requireBudget(scenario: Scenario, agent: AgentState, length: number): void {
  const { messages = Infinity, characters = Infinity } = talkLeftOf(scenario, agent) ?? {};
  if (messages > 0 && length <= characters) return;
  if (messages === 0 || characters === 0) {
    const spent = messages === 0 ? "messages" : "characters";
    throw new Refusal("talk_budget", `You have no ${spent} left to send. Carry on without talking.`);
  }
  const left = `${counted(characters, "character")}${messages < Infinity ? ` and ${counted(messages, "message")}` : ""}`;
  throw new Refusal("talk_budget", `That message has ${length} characters, and you have ${left} left. Shorten it.`);
}
