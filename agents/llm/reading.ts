// Parses a model's reply as a command or a message. Loose formatting is accepted, but meaning is never guessed.
import type { Decision } from "../policy.js";
import { withNames } from "../vision/marks.js";
import { namingProblem } from "../vision/withholding.js";
import { findCalls, pairBrackets } from "./calls.js";
import { choose, type Verdict } from "./choice.js";
import { OBSERVATION, RANKS, type Speaker, sentencesOf } from "./mentions.js";
import type { ChatReply } from "./model.js";
import { objectIn, separate } from "./reply.js";
import { unquoted, Vocabulary } from "./vocabulary.js";

export type Reading =
  | { readonly command: string; readonly reasoning?: string; readonly problem?: undefined }
  | { readonly problem: string; readonly reasoning?: string; readonly command?: undefined };

const MAX_MESSAGE_LENGTH = 500;
/** How deep JSON or tags may be nested inside one another. */
const MAX_NESTING = 2;

const THOUGHT_LABEL = /^[\s*_#]{0,8}(?:thought|reasoning)[*_ ]{0,4}:[*_]{0,2}/i;
const MESSAGE_LABEL = /^[*_# ]{0,8}(?:message|action)[*_ ]{0,4}:[*_]{0,2}/im;

export const PROBLEMS = {
  cutOff: "Your reply was cut off before its end. Be briefer.",
  empty: "Your reply was empty.",
  none: "Your reply has no command of yours in it.",
  undecided: "Your reply speaks of a command, but does not say which to carry out now.",
  several: "Your reply gives more than one command. Give only the one to carry out now.",
};

function verdictOn(answer: string, vocabulary: Vocabulary, speaker: Speaker, isCutOff = false, depth = 0): Verdict {
  const readValue = (value: string): string | undefined => {
    if (vocabulary.menu.includes(value)) return value;
    if (depth === MAX_NESTING) return undefined;
    const verdict = verdictOn(`Action: ${value.trim()}`, vocabulary, speaker, false, depth + 1);
    return typeof verdict === "string" ? undefined : verdict.command;
  };
  const { calls, masked } = findCalls(answer, vocabulary, readValue);
  return choose(sentencesOf(masked, calls, vocabulary, speaker), { isCutOff, hasDrafts: speaker.writesDrafts });
}

/** The model's explanation: the text before the command's label, or else the whole answer. */
function thoughtIn(answer: string, verdict: Verdict): string {
  if (typeof verdict === "string") return answer;
  if (verdict.rank === RANKS.labelled) return verdict.thought || answer.slice(0, verdict.start);
  return answer === verdict.command ? "" : answer;
}

/** The command with names in place of its marks, or else why the model may not name things as it did. */
export function readMarks(decision: Decision, command: string, reasoning?: string): Reading {
  const { marked } = decision.seat;
  if (!marked) return { command, reasoning };
  const problem = namingProblem(decision, command);
  return problem ? { problem, reasoning } : { command: withNames(command, marked), reasoning };
}

export function readCommand(reply: ChatReply, decision: Decision, menu: readonly string[]): Reading {
  const { thinking, answer } = separate(reply, Infinity);
  const { self, briefing } = decision.observation;
  const vocabulary = new Vocabulary(decision, menu);
  const { thinkers, by } = decision.harness.deliberation;
  const speaker = { name: self.name, team: briefing.team, writesDrafts: thinkers > 1 && by === "text" };
  const verdict = verdictOn(answer, vocabulary, speaker, reply.isCutOff);
  const thought = thoughtIn(answer, verdict).replace(THOUGHT_LABEL, "").trim();
  const reasoning = [thinking, thought].filter(Boolean).join("\n\n") || undefined;
  if (typeof verdict === "string") {
    return { problem: PROBLEMS[reply.isCutOff ? "cutOff" : answer ? verdict : "empty"], reasoning };
  }
  const problem = vocabulary.misuse(verdict.command!);
  return problem ? { problem, reasoning } : readMarks(decision, verdict.command!, reasoning);
}

/** Extracts the message to say, dropping any leading thought, JSON or Talk[] wrapper, and invented later turns. */
function messageIn(answer: string): string {
  const lines = answer.split("\n");
  const end = lines.findIndex((line, index) => index > 0 && OBSERVATION.test(line));
  const turn = lines.slice(0, end < 0 ? undefined : end).join("\n");
  const fields = turn.startsWith("{") ? objectIn(turn) : undefined;
  const field = fields?.message ?? fields?.plan ?? fields?.command;
  const text = typeof field === "string" ? field : turn;
  const label = MESSAGE_LABEL.exec(text);
  const isLed = label && (label.index === 0 || THOUGHT_LABEL.test(text));
  const spoken = isLed ? text.slice(label.index + label[0].length) : text.replace(/^plan:/i, "");
  const talk = /\bTalk\[/i.exec(spoken);
  if (!talk) return spoken;
  const open = talk.index + talk[0].length - 1;
  return spoken.slice(open + 1, pairBrackets(spoken).get(open));
}

/** Parses a reply that is wholly a message, and returns it as a Talk command. */
export function readMessage(reply: ChatReply): Reading {
  const { thinking, answer } = separate(reply, Infinity);
  const reasoning = thinking || undefined;
  const text = [...unquoted(messageIn(answer)).replace(/\s+/g, " ")].slice(0, MAX_MESSAGE_LENGTH).join("").trim();
  if (text) return { command: `Talk[${text}]`, reasoning };
  return { problem: PROBLEMS[reply.isCutOff ? "cutOff" : "empty"], reasoning };
}

/** The zero-based indices of the laws that a text cites, as in "Law 2". */
export function citedLaws(text: string, count: number): number[] {
  const lists = [...text.matchAll(/\blaws? #?(\d{1,2}(?:(?:,| and|, and) \d{1,2}){0,20})\b/gi)];
  const numbers = lists.flatMap(([, list]) => list!.match(/\d+/g)!.map(Number));
  return [...new Set(numbers)].filter((number) => number >= 1 && number <= count).map((number) => number - 1);
}
