import type { Harness } from "../../agents/harness/schema.js";
import { METRICS, type Metric } from "../../trainer/probe/ask.js";
import type { ModelSummary, ProbeSummary } from "../../trainer/probe/summary.js";
import type { Estimate } from "../../trainer/statistics.js";
import { plural } from "../terminal/output.js";
import { describeUnits, figure, interval, textTable } from "../terminal/tables.js";

export interface ProbeReport extends ProbeSummary {
  readonly model?: ModelSummary &
    Pick<Harness["deliberation"], "thinkers" | "deliberations" | "rounds"> & {
      readonly name: string;
      readonly harness: string;
    };
}

function titlesOf({ thinkers, deliberations, voters }: NonNullable<ProbeReport["model"]>): Record<Metric, string> {
  return {
    mean: `Mean@${thinkers}`,
    vote: `Vote@${thinkers}`,
    pass: `Pass@${thinkers}`,
    heavyMean: `Heavy-Mean@${deliberations}`,
    heavyVote: `Heavy-Vote@${deliberations}`,
    heavyPass: `Heavy-Pass@${deliberations}`,
    equalVote: `Vote@${figure(voters, 0)}, at equal tokens`,
  };
}

export function probesAsText({ probes, options, units, chance, recorded, model }: ProbeReport): string[] {
  const row = (title: string, score: Estimate & { tokens?: number }): string[] => [
    title,
    figure(score.mean, 3),
    interval(score, 3),
    ...(model ? [score.tokens === undefined ? "" : figure(score.tokens, 0)] : []),
  ];
  const rows = [
    ["", "good", describeUnits(units), ...(model ? ["tokens"] : [])],
    row("chance", chance),
    ...(model ? [row("chance on the menu shown", model.menuChance)] : []),
    ...(recorded ? [row(`the recorded agent, on ${recorded.probes}`, recorded)] : []),
    ...(model ? METRICS.map((metric) => row(titlesOf(model)[metric], model.metrics[metric])) : []),
  ];
  const heading = `${plural(probes, "probe")}, with ${figure(options, 1)} options on average`;
  if (!model) return [heading, "", textTable(rows, [1])];
  const { name, harness, heavyGain, onMenu } = model;
  return [
    `${name} under the ${harness} harness: ${heading}`,
    "",
    textTable(rows, [1, 3]),
    "",
    `Heavy-Vote less the vote at equal tokens: ${figure(heavyGain.mean, 3, true)} ${interval(heavyGain, 3, true)}`.trim(),
    `Thinkers that gave one of the options: ${figure(onMenu, 3)}`,
  ];
}
