// The parts of any reply: its thinking, its answer, and the JSON object in that.
import type { ChatReply } from "./model.js";

/** Only the end of a longer answer is searched. */
const LONGEST_ANSWER = 20_000;
const THINKING_OPENS = /<(?:think|thinking|reasoning)>/i;
const THINKING_CLOSES = /<\/(?:think|thinking|reasoning)>/i;

/** Some chat templates open the thinking block themselves, and a reply that was cut off never closes it. */
export function separate({ text, reasoning }: ChatReply): { thinking: string; answer: string } {
  const parts = text.split(THINKING_CLOSES);
  const [answer = "", ...unclosed] = parts.pop()!.split(THINKING_OPENS);
  const thoughts = [reasoning ?? "", ...parts.map((part) => part.split(THINKING_OPENS).join("")), ...unclosed];
  const bare = answer.slice(-LONGEST_ANSWER).replace(/```[a-z]*\n|```/g, "\n");
  return { thinking: thoughts.join("\n").trim(), answer: bare.trim() };
}

/** Words around the object do no harm. */
export function objectIn(answer: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1));
  } catch {
    return undefined;
  }
}
