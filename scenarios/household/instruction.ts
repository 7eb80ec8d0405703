import type { Random } from "../../sim/random.js";
import type { HouseInput } from "../../sim/scenario/schema.js";
import type { Split } from "../family.js";
import { type Clause, clausesOf } from "./wording/clauses.js";
import { type NameableObject, Naming } from "./wording/naming.js";
import { PHRASES, type Say, speaker } from "./wording/phrases.js";
import { type AnyGoal, comparisonsOf, type InstructionStep, sequence, stepsOf } from "./wording/steps.js";
import { Writer } from "./wording/writer.js";

interface InstructionInput {
  house: HouseInput;
  objects: readonly (NameableObject & { needsWashing?: boolean | undefined })[];
  goal: AnyGoal;
}

/** Two clauses that together have more characters than this get a sentence each. */
const MAX_SENTENCE_LENGTH = 110;

/** Joins clauses with "and". A comma is added if the first has an "and" of its own. */
function joined(clauses: readonly string[]): string {
  if (clauses.length === 1) return clauses[0]!;
  const isPlain = clauses.length === 2 && !/,| and | or /.test(clauses[0]!);
  return `${clauses.slice(0, -1).join(", ")}${isPlain ? "" : ","} and ${clauses.at(-1)}`;
}

function chainSentences(stages: readonly string[], isFirst: boolean, say: Say, random: Random): string[] {
  const [first, ...rest] = stages as [string, ...string[]];
  const isShort = stages.length === 2 && stages.join("").length < 1.3 * MAX_SENTENCE_LENGTH;
  if (isShort && !first.includes(", and ") && random.chance(0.6)) {
    return [say(isFirst ? "opening" : "apart", stages.join(say("andThen")))];
  }
  return [
    isFirst ? say("first", first) : say("apart", `first ${first}`),
    ...rest.map((stage, i) => say(i > 0 && i === rest.length - 1 ? "last" : "next", stage)),
  ];
}

/** Groups clauses that have no required order into sentences. */
function looseRuns(clauses: readonly Clause[], writer: Writer, random: Random): string[] {
  const runs: string[][] = [];
  for (const clause of clauses) {
    const continues = writer.continues(clause);
    const text = writer.clause(clause);
    const run = runs.at(-1);
    const fits = run?.length === 1 && run[0]!.length + text.length < MAX_SENTENCE_LENGTH;
    const isOpen = run !== undefined && !run.at(-1)!.includes(", but only");
    if (isOpen && (continues || (fits && random.chance(0.6)))) run.push(text);
    else runs.push([text]);
  }
  return runs.map(joined);
}

/**
 * Writes the instruction for any valid goal, saying exactly what the goal checks. Things are called by their class where that
 * is unambiguous, and otherwise by name. Some phrasings are used only when `split` is `test`.
 */
export function instructionFor({ house, objects, goal }: InstructionInput, random: Random, split: Split): string {
  const steps = stepsOf(goal);
  const comparisons = comparisonsOf(goal, steps);
  const say = speaker(PHRASES, random, split);
  const marksTemporary = steps.some(({ lasts }) => lasts);
  const writer = new Writer({
    naming: new Naming(house, objects, random),
    say,
    comparisons,
    needsWashing: new Set(objects.filter(({ needsWashing }) => needsWashing).map(({ name }) => name)),
    dropOff: goal.dropOff?.furniture,
    marksTemporary,
  });
  const clauses: Clause[] = [];
  const merged = (stage: readonly InstructionStep[]): Clause[] => {
    const found = clausesOf(stage, steps, comparisons);
    clauses.push(...found);
    return found;
  };

  const { chains, loose } = sequence(steps);
  const sentences = chains.flatMap((chain, i) => {
    const stages = chain.map((stage) => joined(merged(stage).map((clause) => writer.clause(clause))));
    writer.changeSubject();
    return chainSentences(stages, i === 0, say, random);
  });
  for (const run of looseRuns(merged(loose), writer, random)) {
    // After a sequence, a bare sentence would read as its next step.
    const afterChains = run.includes(", but only") ? "apart" : "anyTime";
    sentences.push(say(chains.length > 0 ? afterChains : sentences.length > 0 ? "also" : "opening", run));
  }
  sentences.push(
    ...comparisons
      .filter((comparison) => !writer.saidComparisons.has(comparison))
      .map((comparison) => writer.comparison(comparison)),
  );
  if (!marksTemporary && clauses.some(({ isTemporary }) => isTemporary))
    sentences.push("Nothing has to stay that way.");
  return sentences.map((sentence) => sentence[0]!.toUpperCase() + sentence.slice(1)).join(" ");
}
