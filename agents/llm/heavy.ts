// The HeavySkill method: thinkers reason independently, then deliberation calls read their reasoning and decide.
import { Random } from "../../sim/random.js";
import type { Decision } from "../policy.js";
import { tokensOf, wordDecision } from "../prompt/prompt.js";
import { estimateTokens, firstTokens, lastTokens } from "../prompt/tokens.js";
import { type Answer, consult, type Question } from "./consult.js";
import type { Model } from "./model.js";

const MAX_COMMAND_TOKENS = 60;

export interface Thinking {
  readonly thinkers: readonly Answer[];
  /** The deliberation answers of each round. Empty if deliberation was skipped because the thinkers agreed. */
  readonly rounds: readonly (readonly Answer[])[];
}

/** What a command counts as in a vote. No two messages are worded alike, so all Talk commands count as one. */
const ballotOf = (command: string): string => (command.startsWith("Talk[") ? "Talk" : command);

const usable = (answers: readonly Answer[]): Answer[] => answers.filter(({ command }) => command !== undefined);

/** Majority vote: the first answer with the most common command. Undefined if no answer is usable. */
export function vote(answers: readonly Answer[]): Answer | undefined {
  const ballots = usable(answers).map(({ command }) => ballotOf(command!));
  const counts = ballots.map((ballot) => ballots.filter((other) => other === ballot).length);
  return usable(answers)[counts.indexOf(Math.max(...counts))];
}

/** Joins the ends of the thinkers' reasoning, where the conclusions are, shuffled so that position biases nothing. */
function serialise(answers: readonly Answer[], tokens: number, random: Random): string {
  const kept = random.shuffled(usable(answers));
  const blocks = kept.map(({ command, calls }, index) => {
    const [head, tail] = [`Thinker ${index + 1}:`, `Chose: ${firstTokens(command!, MAX_COMMAND_TOKENS)}`];
    const room = tokens / kept.length - estimateTokens(`${head}\n\n\n…${tail}`);
    const reasoning = room > 0 ? lastTokens((calls.at(-1)!.reasoning ?? "").replace(/\s+/g, " "), room) : "";
    return `${head} ${reasoning}`.trimEnd().concat("\n", tail);
  });
  return blocks.join("\n\n") || "None of them reached a command.";
}

export function think(model: Model, decision: Decision, samples: readonly number[], draft?: string): Promise<Answer[]> {
  return Promise.all(samples.map((sample) => consult(model, decision, { role: "thinker", sample, draft })));
}

/** Builds the question for a round of deliberation from the answers so far. */
export function deliberationOn(
  answers: readonly Answer[],
  decision: Decision,
  round: number,
  draft?: string,
): Question {
  const { harness, seat, observation } = decision;
  const templates = [harness.prompt.deliberation, harness.prompt.question];
  const random = Random.of("cache", seat.seed, observation.tick, round);
  const thoughts = serialise(answers, harness.deliberation.cacheTokens, random);
  // The budget grows by the added text, so that a deliberation sees the same prompt and menu as the thinkers.
  const [asked, plain] = [{ templates, thoughts }, {}].map((asking) =>
    tokensOf(wordDecision(decision, { ...asking, draft, tokens: Infinity })),
  );
  return { role: "deliberation", round, templates, thoughts, draft, extraTokens: asked! - plain! };
}

export async function thinkHeavily(model: Model, decision: Decision, draft?: string): Promise<Thinking> {
  const settings = decision.harness.deliberation;
  const thinkers = await think(model, decision, [...Array(settings.thinkers).keys()], draft);
  const ballots = new Set(thinkers.map(({ command }) => command && ballotOf(command)));
  if (settings.when === "disagreement" && ballots.size === 1 && !ballots.has(undefined))
    return { thinkers, rounds: [] };
  const rounds: Answer[][] = [];
  for (let round = 1; round <= settings.rounds; round++) {
    const question = deliberationOn([...thinkers, ...rounds.flat()], decision, round, draft);
    const samples = Array.from({ length: settings.deliberations }, (_, sample) =>
      consult(model, decision, { ...question, sample }),
    );
    rounds.push(await Promise.all(samples));
  }
  return { thinkers, rounds };
}
