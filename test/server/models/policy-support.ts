import {
  type ChatRequest,
  type Decision,
  Match,
  type Model,
  member,
  modelMember,
  parseHarness,
} from "../../../agents/index.js";
import { findFamily } from "../../../scenarios/families.js";
import type { Scenario } from "../../../sim/scenario/schema.js";
import { readerReply } from "./reader.js";

export const task = (family: string, index = 0) => findFamily(family)!.scenario("train", index);
export const harness = (data: object = {}) => parseHarness({ name: "test", ...data });
export const reader: Model = async (request) => ({ text: readerReply(request) });
export const textOf = ({ messages }: ChatRequest) => messages.map(({ content }) => content).join("\n");

/** A model that answers by `script`, and what it was asked. */
export function scripted(script: (request: ChatRequest, count: number) => string) {
  const asked: ChatRequest[] = [];
  const model: Model = async (request) => ({ text: script(request, asked.push(request)) });
  return { asked, model };
}

export async function firstDecision(model: Model, data: object = {}) {
  const match = Match.start(task("transport-small"), [modelMember("llm:m", model, harness(data)), member("idle")]);
  await match.step();
  match.episode.cutOff();
  return (await match.play()).decisions[0]!;
}

/** Shows `look` every decision of a scripted team under a harness. */
export async function watch(scenario: Scenario, data: object, look: (decision: Decision) => void) {
  const { policy } = member("scripted");
  const decide = (decisions: readonly Decision[]) => {
    decisions.forEach(look);
    return policy.decide(decisions);
  };
  const watched = { name: "watched", harness: harness(data), policy: { decide } };
  return Match.start(scenario, [watched, watched]).play();
}
