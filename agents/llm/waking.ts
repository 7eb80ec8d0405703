// Applies a harness's `wake` rules, which spare a model the calls that would only say `Continue[]`.
import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import { CONTINUE, SKILLS } from "../../sim/skills/registry.js";
import { isHidden, testerOf } from "../harness/options.js";
import type { WakeCause } from "../harness/schema.js";
import type { Choice, Decision } from "../policy.js";
import { RECENT_MESSAGES } from "../prompt/knowledge.js";
import { stateOf } from "./state.js";

const REPORT_VERBS = ["found", "searched", "will", "am at", "have", "put", "picked up"];
/** A sentence with one of these may be meant for the listener to act on, however it begins. */
const ADDRESS = /\?|\b(?:you|your|please|need|help|question)\b/i;

/** Whether a message only tells of its speaker's own work. In doubt it does not, so that the model is asked. */
function isReport(text: string): boolean {
  const verbs = [...REPORT_VERBS, ...[...SKILLS.values()].flatMap(({ words }) => words.past ?? [])];
  const sentences = text.trim().split(/(?<=[.!;])\s+/);
  return !ADDRESS.test(text) && sentences.every((sentence) => verbs.some((verb) => sentence.startsWith(`I ${verb} `)));
}

/** Whether a message names a command's first argument: the object that it fetches, or the place that it goes to. */
function mentions(text: string, command: string): boolean {
  const [subject] = splitArguments(parseCommand(command)?.text ?? "");
  return subject !== undefined && text.split(/[^\p{L}\d_-]+/u).includes(subject);
}

function hasHappened(cause: WakeCause, { observation: { wake, messages, doing } }: Decision): boolean {
  if (cause === "request") return messages.some(({ text }) => !isReport(text));
  if (cause === "mention") return messages.some(({ text }) => mentions(text, doing!));
  return wake.includes(cause);
}

/**
 * `Continue[]`, if the harness finds this waking not worth a call. The policy's state counts the messages that the model
 * has not yet read, so that it is asked before the memory or the token budget could drop one.
 */
export function continueUnasked(decision: Decision): Choice | undefined {
  const { harness, situation, observation } = decision;
  const { doing, messages } = observation;
  if (!harness.wake || doing === null || isHidden(harness, situation, CONTINUE)) return undefined;
  const state = stateOf(decision);
  const unread = (state.unread ?? 0) + messages.length;
  if (unread > 0 && unread >= Math.min(RECENT_MESSAGES, harness.memory.messages / 2)) return undefined;
  const holds = testerOf(harness, situation, doing);
  const isWorthACall = harness.wake.some((rule) => hasHappened(rule.for, decision) && holds(rule.when ?? {}));
  return isWorthACall ? undefined : { command: CONTINUE, state: { ...state, unread } };
}
