// Splits a model's reply into its thinking and its answer, and finds JSON objects in the answer.
import type { ChatReply } from "./model.js";

const DEFAULT_ANSWER_LENGTH = 20_000;

const THINKING_TAG = "(?:seed:)?(?:think|thinking|thoughts?|reasoning|analysis|reflection|scratchpad|inner_monologue)";
/** Markers that open thinking, by model family. A server that strips gpt-oss's special tokens leaves channel names. */
const OPENS = String.raw`<${THINKING_TAG}>|\[THINK\]|◁think▷|<\|(?:begin_of_thought|START_THINKING)\|>|<\|channel>thought|<\|channel\|>analysis(?:<\|message\|>)?|^\s{0,4}analysis(?=\w| We\b)|^Here is my thought process:`;
const CLOSES = String.raw`</${THINKING_TAG}>|\[/THINK\]|◁/think▷|<\|(?:end_of_thought|END_THINKING)\|>|<channel\|>|(?:<\|end\|>\s{0,2})?(?:<\|start\|>assistant)?<\|channel\|>(?:final|commentary)(?:<\|message\|>)?|assistant(?:final|commentary)|\.\.\.done thinking\.|\nHere is my response:`;
const TURN_ENDS = String.raw`<\|(?:im_end|eot_id|eom_id|endoftext|end_of_text|end|return|call|user|observation)\|>|<\|im_start\|>user|</s>|<end_of_turn>|<｜(?:end▁of▁sentence|User)｜>|\[INST\]|(?<=\S)assistantanalysis`;
const MARKER = new RegExp(`(${OPENS})|(${CLOSES})|${TURN_ENDS}`, "gi");

/**
 * Separates thinking from the answer. Some chat templates open the thinking block themselves, and a cut-off reply never
 * closes it. Text after an end-of-turn token is dropped. Of an answer over `maxLength`, only the end is kept.
 */
export function separate(
  { text, reasoning }: ChatReply,
  maxLength = DEFAULT_ANSWER_LENGTH,
): { thinking: string; answer: string } {
  const thoughts = [reasoning ?? ""];
  let answers: string[] = [];
  let isThinking = false;
  let hasThought = false;
  let position = 0;
  for (const { 0: marker, 1: opens, 2: closes, index } of text.matchAll(MARKER)) {
    (isThinking ? thoughts : answers).push(text.slice(position, index));
    position = index + marker.length;
    if (closes && !isThinking && !hasThought) {
      thoughts.push(answers.join("\n"));
      answers = [];
    }
    hasThought ||= Boolean(closes);
    if (opens || closes) isThinking = Boolean(opens);
    else if (!isThinking) {
      position = text.length;
      break;
    }
  }
  (isThinking ? thoughts : answers).push(text.slice(position));
  const answer = answers.join("\n").replace(/```(?:[a-z_]{0,12}\r?\n)?/g, "\n");
  return { thinking: thoughts.join("\n").trim(), answer: answer.slice(-maxLength).trim() };
}

/** The index just past the brace that closes the one at `start`, or −1. */
export function endOfObject(text: string, start: number): number {
  const token = /\\.|["{}]/g;
  token.lastIndex = start;
  let depth = 0;
  let isInString = false;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    if (match[0] === '"') isInString = !isInString;
    else if (!isInString && match[0] === "{") depth++;
    else if (!isInString && match[0] === "}" && --depth === 0) return token.lastIndex;
  }
  return -1;
}

/** Parses an object as JSON, or with single quotes as Python prints it. Undefined if the text is neither. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(text.includes('"') ? text : text.replaceAll("'", '"'));
  } catch {
    return undefined;
  }
}

/** The single JSON object in an answer, ignoring text around it. Undefined if there are none, or two that differ. */
export function objectIn(answer: string): Record<string, unknown> | undefined {
  const objects = new Map<string, Record<string, unknown>>();
  for (let start = answer.indexOf("{"); start >= 0; ) {
    const end = endOfObject(answer, start);
    if (end < 0) break;
    const text = answer.slice(start, end);
    const object = parseObject(text);
    if (object) objects.set(text.replace(/\s+/g, ""), object);
    start = answer.indexOf("{", end);
  }
  return objects.size === 1 ? [...objects.values()][0] : undefined;
}
