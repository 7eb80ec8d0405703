import { markdownTable } from "markdown-table";
import { decimalsFor } from "../../server/models/money.js";
import type { Estimate } from "../../trainer/statistics.js";
import {
  type EvaluationTable,
  type RowSummary,
  SCORES,
  SIGNALS,
  type StudyTable,
  sharedBaseline,
  USAGES,
} from "../../trainer/study/table.js";
import { plural } from "../terminal/output.js";
import { figure, interval, textTable } from "../terminal/tables.js";
import { csvEstimate, csvOf, escapeMarkdown } from "./compare.js";
import { type Cell, latexOf, type Section } from "./latex.js";

const COLUMNS = {
  success: ["success", 3],
  progress: ["progress", 3],
  passAt3: ["pass@3", 3],
  passAll3: ["pass^3", 3],
  ticks: ["ticks", 0],
  messages: ["messages", 1],
  rollouts: ["rollouts", 0],
  optimiserSteps: ["optimiser steps", 0],
  setupEpisodes: ["setup rollouts", 0],
  signalCoverage: ["signal coverage", 2],
  sameOutcomeGroups: ["same-outcome groups", 2],
  blameMrr: ["blame MRR", 2],
  blameChance: ["by chance", 2],
  blameTrials: ["blame trials", 0],
  calls: ["calls", 1],
  promptTokens: ["prompt tokens", 0],
  cachedTokens: ["cached", 0],
  replyTokens: ["reply tokens", 0],
  reasoningTokens: ["reasoning", 0],
} as const;
const COST_TITLE = "$ an episode";
const NONE = "–";
const FORMS =
  "These are the compact network's forms of the methods, and not their authors' results with language models.";

const shown = (estimate: Estimate | null | undefined, digits: number, signed = false): Cell =>
  estimate ? [figure(estimate.mean, digits, signed), interval(estimate, digits, signed)] : NONE;

const textOf = (cell: Cell): string => (typeof cell === "string" ? cell : cell.join(" ").trim());

/** The decimals for an evaluation's costs, enough for the cheapest row that costs anything. Undefined if it has no costs. */
function costDecimals({ standings }: EvaluationTable): number | undefined {
  const costs = standings.flatMap(({ usage }) => usage?.cost?.mean ?? []);
  return costs.length > 0 ? Math.max(...costs.map(decimalsFor)) : undefined;
}

/** A sentence on the rows that lost episodes. Empty if none did. */
function lossesNote({ standings }: EvaluationTable): string {
  const rows = standings.flatMap(({ row, lost }) =>
    lost.episodes > 0 ? `${lost.episodes} of ${lost.tried} for ${row}` : [],
  );
  if (rows.length === 0) return "";
  return ` Episodes lost to outages and timeouts were played again, which may flatter a row: ${rows.join("; ")}.`;
}

function evaluationSection({ seeds, hasTraining }: StudyTable, evaluation: EvaluationTable): Section {
  const { name, setting, tasks, repeats, units, standings } = evaluation;
  const decimals = costDecimals(evaluation);
  const shared = sharedBaseline(standings);
  const lineOf = ({ row, scores, baseline, difference, usage }: RowSummary): Cell[] => {
    const [success, ...rest] = SCORES.map((score) => shown(scores[score], COLUMNS[score][1]));
    const cost = decimals === undefined ? [] : [shown(usage?.cost, decimals)];
    const named = shared === undefined ? [difference ? baseline : NONE] : [];
    return [row, success!, ...named, shown(difference?.success, COLUMNS.success[1], true), ...rest, ...cost];
  };
  const [success, ...rest] = SCORES.map((score) => COLUMNS[score][0]);
  const comparison = shared === undefined ? ["baseline", "less its baseline"] : [`less ${shared}`];
  const head = ["row", success!, ...comparison, ...rest, ...(decimals === undefined ? [] : [COST_TITLE])];
  const over = `${plural(seeds.length, hasTraining ? "training seed" : "seed")} and ${plural(units.count, units.unit)}`;
  return {
    title: name,
    caption: `${setting}: ${plural(tasks, "task")} × ${plural(repeats, "repeat")}. 95% intervals from a paired bootstrap over ${over}.${lossesNote(evaluation)}`,
    rows: [head, ...standings.map(lineOf)],
  };
}

/** The calls and tokens of the rows that have a language model. Empty if none has. */
function usageSections({ name, standings }: EvaluationTable): Section[] {
  const measures = USAGES.filter((measure) => measure !== "cost");
  const lines = standings.flatMap(({ row, usage }) =>
    usage ? [[row, ...measures.map((measure) => shown(usage[measure], COLUMNS[measure][1]))]] : [],
  );
  const section = {
    title: `${name}: language models`,
    caption:
      "Means for an episode, over all its seats. Cached tokens are among the prompt's, and reasoning tokens among the reply's.",
    rows: [["row", ...measures.map((measure) => COLUMNS[measure][0])], ...lines],
  };
  return lines.length > 0 ? [section] : [];
}

function sectionsOf(table: StudyTable): Section[] {
  const lines = table.training.map((means) => [
    means.row,
    ...SIGNALS.map((signal) => (means[signal] === null ? NONE : figure(means[signal], COLUMNS[signal][1]))),
  ]);
  const training = {
    title: "Training",
    caption: "Means over the seeds. Setup rollouts are those for pools, routers and laws, outside the budget.",
    rows: [["row", ...SIGNALS.map((signal) => COLUMNS[signal][0])], ...lines],
  };
  const evaluations = table.evaluations.flatMap((each) => [evaluationSection(table, each), ...usageSections(each)]);
  return table.hasTraining ? [...evaluations, training] : evaluations;
}

function notesOf({ seeds, plannedSeeds, heldBack, hasTraining }: StudyTable): string[] {
  return [
    ...(hasTraining ? [FORMS] : []),
    ...(seeds.length < plannedSeeds ? [`Only ${seeds.length} of ${plannedSeeds} seeds are finished.`] : []),
    ...(hasTraining && seeds.length === 1 ? ["With one seed, the intervals leave out how trainings differ."] : []),
    ...(heldBack.length > 0 ? [`On a test split, and played only with --test: ${heldBack.join(", ")}.`] : []),
  ];
}

export function asText(table: StudyTable): string {
  const sections = sectionsOf(table).map(
    ({ title, caption, rows }) => `${title}\n${caption}\n${textTable(rows.map((row) => row.map(textOf)))}`,
  );
  return [...sections, notesOf(table).join("\n")].filter(Boolean).join("\n\n");
}

export function asMarkdown(table: StudyTable): string {
  const sections = sectionsOf(table).flatMap(({ title, caption, rows }) => [
    `## ${escapeMarkdown(title)}`,
    escapeMarkdown(caption),
    markdownTable(rows.map((row) => row.map(textOf).map(escapeMarkdown))),
  ]);
  return [`# ${escapeMarkdown(table.title)}`, escapeMarkdown(notesOf(table).join(" ")), ...sections]
    .filter(Boolean)
    .join("\n\n");
}

/** LaTeX has these scores in a second table, since all of the columns would fit a page only in tiny type. */
const SECOND_TABLE: readonly Cell[] = (["passAt3", "passAll3", "ticks", "messages"] as const).map(
  (score) => COLUMNS[score][0],
);

/** A page is narrow, so empty columns are left out. Every caption has the notes, since a paper may take one table alone. */
export function asLatex(table: StudyTable): string {
  const sections = sectionsOf(table).flatMap(({ title, caption, rows }) => {
    const [head = [], ...body] = rows;
    const used = [...head.keys()].filter((column) => column > 0 && body.some((row) => row[column] !== NONE));
    const second = used.filter((column) => SECOND_TABLE.includes(head[column]!));
    const part = (title: string, columns: readonly number[]): Section => ({
      title,
      caption: [caption, ...notesOf(table)].join(" "),
      rows: rows.map((row) => [0, ...columns].map((column) => row[column]!)),
    });
    const first = part(
      title,
      used.filter((column) => !second.includes(column)),
    );
    return second.length > 0 ? [first, part(`${title}: other scores`, second)] : first;
  });
  return latexOf(sections);
}

/** The study as CSV, with a line for each evaluation of each row. */
export function asCsv({ evaluations, training, seeds }: StudyTable): string {
  const records = evaluations.flatMap(({ name, tasks, repeats, standings }) =>
    standings.map(({ row, scores, baseline, difference, lost, usage }, index) =>
      Object.fromEntries([
        ...Object.entries({ evaluation: name, row, seeds: seeds.length, tasks, repeats }),
        ...SCORES.flatMap((score) => csvEstimate(score, scores[score])),
        ...SCORES.flatMap((score) => csvEstimate(`${score}_difference`, difference?.[score])),
        ...SIGNALS.map((signal) => [signal, training[index]![signal]]),
        ["lost_share", lost.share.toFixed(6)],
        ...USAGES.flatMap((measure) => csvEstimate(measure, usage?.[measure])),
        ["baseline", baseline],
      ]),
    ),
  );
  return csvOf(records);
}
