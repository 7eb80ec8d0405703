// How the scripted agent fits replies, waiting and its farewell around what its planners would do.
import { parseCommand } from "../../sim/skills/command.js";
import { CONTINUE } from "../../sim/skills/registry.js";
import { fitsBudget } from "../cooperation/secrets.js";
import { isHidden } from "../harness/options.js";
import { FAREWELL, replyOf } from "../harness/replies.js";
import type { Decision } from "../policy.js";
import type { Situation } from "../situation.js";

/** With fewer commands left than this, the agent keeps them for its work. */
const MIN_COMMANDS_TO_REPLY = 6;
/** The share of a limited number of commands that may go on replies. */
const MAX_REPLY_SHARE = 1 / 6;
/** A partner that asks without pause could keep the agent from working, so it replies only this often in this many ticks. */
const MAX_BURST = 8;
const BURST_TICKS = 150;
const MAX_JOINED_LENGTH = 1000;

function canSpareReply({ observation, memory, commands }: Situation): boolean {
  const limit = observation.briefing.limits.decisions ?? Infinity;
  const isBurst = observation.tick - (memory.spokeAt[MAX_BURST - 1] ?? -Infinity) < BURST_TICKS;
  return !isBurst && limit - commands >= MIN_COMMANDS_TO_REPLY && memory.conversation.replies < limit * MAX_REPLY_SHARE;
}

/** A reply, followed by the planner's sentences that it lacks. Goals that are joined by "Then" stay together. */
function joined(reply: string, own: string): string {
  const sentences = own.split(/(?<=[.?]) (?!Then )/);
  return [reply, ...sentences.filter((sentence) => !reply.includes(sentence))].join(" ");
}

/** The command to give in place of the `planned` one, once what partners have asked is taken into account. */
export function withAnswers({ situation, observation, harness, team }: Decision, planned: string): string {
  const { unanswered, hasBeenAsked, waitUntil } = situation.memory.conversation;
  const { doing, tick } = observation;
  if ((unanswered.length === 0 && !hasBeenAsked) || doing?.startsWith("Talk[")) return planned;
  const isWaiting = tick < waitUntil && situation.can("Wait");
  // A word in mid-carry would halt the load, and the answer can wait until it is down.
  if (observation.self.bearing && planned === CONTINUE && situation.sightingOf(observation.self.bearing)?.heldBy)
    return planned;
  const command = isWaiting ? (doing === "Wait[]" ? CONTINUE : "Wait[]") : planned;
  if (team || harness.tools.say.length === 0 || !situation.can("Talk")) return command;
  const reply = canSpareReply(situation) ? replyOf(situation) : undefined;
  let text = reply ?? (hasBeenAsked && command === "Done[]" ? FAREWELL : undefined);
  const own = parseCommand(command)!;
  // The planner's own message goes out with the reply, unless it is too long or would be taken for the reply's example.
  if (reply && own.skill === "Talk" && !reply.includes(own.text) && own.text.length < MAX_JOINED_LENGTH) {
    if (unanswered.some(({ kind }) => kind !== "unread")) text = joined(reply, own.text);
  }
  const talk = `Talk[${text}]`;
  return text === undefined || !fitsBudget(observation, talk) || isHidden(harness, situation, talk) ? command : talk;
}
