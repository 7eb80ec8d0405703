// Estimates the team's probability of taking each option (its propensity). A choice that it always makes says nothing about the
// alternatives.
import { Random } from "../../sim/random.js";
import { parseCommand } from "../../sim/skills/command.js";
import type { Trace } from "../analyst/trace.js";
import { sumOf } from "../statistics.js";
import type { EncodedChoice } from "./choices.js";

const EPOCHS = 10;
const RATE = 0.3;

/** An option's nonzero facts. Each fact has one weight shared by all skills, and another for the option's own skill. */
interface Inputs {
  readonly columns: readonly number[];
  readonly values: readonly number[];
  readonly ownWeights: number;
}

function inputsOf({ names, steps }: Trace, step: number, skills: Map<string, number>): Inputs[] {
  const { options, features } = steps[step]!;
  return options.map((option, index) => {
    const skill = parseCommand(option)?.skill ?? "";
    if (!skills.has(skill)) skills.set(skill, skills.size + 1);
    const [columns, values]: [number[], number[]] = [[], []];
    for (let column = 0; column < names.length; column++) {
      const value = features[index * names.length + column]!;
      if (value === 0) continue;
      columns.push(column);
      values.push(Math.asinh(value));
    }
    return { columns, values, ownWeights: skills.get(skill)! * names.length };
  });
}

function chancesOf(options: readonly Inputs[], weights: Float64Array): number[] {
  const scores = options.map(({ columns, values, ownWeights }) => {
    let score = 0;
    for (let at = 0; at < columns.length; at++) {
      score += values[at]! * (weights[columns[at]!]! + weights[ownWeights + columns[at]!]!);
    }
    return score;
  });
  const best = Math.max(...scores);
  const odds = scores.map((score) => Math.exp(score - best));
  const total = sumOf(odds);
  return odds.map((each) => each / total);
}

/** Fits a conditional logit model to the team's choices, with AdaGrad. */
function fitted(traces: readonly Trace[], choices: readonly EncodedChoice[]): number[][] {
  const skills = new Map<string, number>();
  const examples = choices.map(({ trace, step }) => ({
    options: inputsOf(traces[trace]!, step, skills),
    chosen: traces[trace]!.steps[step]!.chosen,
  }));
  const weights = new Float64Array((skills.size + 1) * (traces[0]?.names.length ?? 0));
  const [squares, slopes] = [weights.map(() => 1), weights.slice()];
  const random = Random.of("habits");
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const { options, chosen } of random.shuffled(examples)) {
      chancesOf(options, weights).forEach((chance, option) => {
        const { columns, values, ownWeights } = options[option]!;
        const surprise = Number(option === chosen) - chance;
        for (let at = 0; at < columns.length; at++) {
          slopes[columns[at]!]! += surprise * values[at]!;
          slopes[ownWeights + columns[at]!]! += surprise * values[at]!;
        }
      });
      for (let at = 0; at < weights.length; at++) {
        if (slopes[at] === 0) continue;
        squares[at]! += slopes[at]! ** 2;
        weights[at]! += (RATE * slopes[at]!) / Math.sqrt(squares[at]!);
        slopes[at] = 0;
      }
    }
  }
  return examples.map(({ options }) => chancesOf(options, weights));
}

/** The probability of each option at each choice. A network records these, and for other agents they are fitted. */
export function propensitiesOf(traces: readonly Trace[], choices: readonly EncodedChoice[]): (readonly number[])[] {
  const recorded = choices.map(({ trace, step }) => {
    const { probabilities } = traces[trace]!.replay.decisions[step]!;
    return probabilities?.length === traces[trace]!.steps[step]!.options.length ? probabilities : undefined;
  });
  return recorded.every((chances) => chances !== undefined) ? recorded : fitted(traces, choices);
}
