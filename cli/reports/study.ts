import { markdownTable } from "markdown-table";
import type { Estimate } from "../../trainer/statistics.js";
import { type EvaluationTable, type RowSummary, SCORES, SIGNALS, type StudyTable } from "../../trainer/study/table.js";
import { plural } from "../terminal/output.js";
import { figure, interval, textTable } from "../terminal/tables.js";
import { csvEstimate, csvOf, escapeMarkdown } from "./compare.js";

const COLUMNS = {
  success: ["success", 3],
  progress: ["progress", 3],
  passAt3: ["pass@3", 3],
  ticks: ["ticks", 0],
  messages: ["messages", 1],
  rollouts: ["rollouts", 0],
  setupEpisodes: ["setup rollouts", 0],
  signalCoverage: ["signal coverage", 2],
  sameOutcomeGroups: ["same-outcome groups", 2],
  blameMrr: ["blame MRR", 2],
  blameChance: ["by chance", 2],
  blameTrials: ["blame trials", 0],
} as const;
const NONE = "–";
const FORMS =
  "These are the compact network's forms of the methods, and not their authors' results with language models.";

interface StudySection {
  readonly title: string;
  readonly caption: string;
  readonly rows: readonly (readonly string[])[];
}

const shown = (estimate: Estimate | null | undefined, digits: number, signed = false): string =>
  estimate ? `${figure(estimate.mean, digits, signed)} ${interval(estimate, digits, signed)}`.trim() : NONE;

function evaluationSection({ baseline, seeds }: StudyTable, evaluation: EvaluationTable): StudySection {
  const { name, setting, tasks, repeats, units, standings } = evaluation;
  const lineOf = ({ row, scores, difference }: RowSummary): string[] => {
    const [success, ...rest] = SCORES.map((score) => shown(scores[score], COLUMNS[score][1]));
    return [row, success!, shown(difference?.success, COLUMNS.success[1], true), ...rest];
  };
  const [success, ...rest] = SCORES.map((score) => COLUMNS[score][0]);
  const over = `${plural(seeds.length, "training seed")} and ${plural(units.count, units.unit)}`;
  return {
    title: name,
    caption: `${setting}: ${plural(tasks, "task")} × ${plural(repeats, "repeat")}. 95% intervals from a paired bootstrap over ${over}.`,
    rows: [["row", success!, `less ${baseline}`, ...rest], ...standings.map(lineOf)],
  };
}

function sectionsOf(table: StudyTable): StudySection[] {
  const lines = table.training.map((means) => [
    means.row,
    ...SIGNALS.map((signal) => (means[signal] === null ? NONE : figure(means[signal], COLUMNS[signal][1]))),
  ]);
  const training = {
    title: "Training",
    caption: "Means over the seeds. Setup rollouts are those for pools, routers and laws, outside the budget.",
    rows: [["row", ...SIGNALS.map((signal) => COLUMNS[signal][0])], ...lines],
  };
  return [...table.evaluations.map((evaluation) => evaluationSection(table, evaluation)), training];
}

function notesOf({ seeds, plannedSeeds, heldBack }: StudyTable): string[] {
  return [
    FORMS,
    ...(seeds.length < plannedSeeds ? [`Only ${seeds.length} of ${plannedSeeds} seeds are finished.`] : []),
    ...(seeds.length === 1 ? ["With one seed, the intervals leave out how trainings differ."] : []),
    ...(heldBack.length > 0 ? [`On a test split, and played only with --test: ${heldBack.join(", ")}.`] : []),
  ];
}

export function asText(table: StudyTable): string {
  const sections = sectionsOf(table).map(({ title, caption, rows }) => `${title}\n${caption}\n${textTable(rows)}`);
  return [...sections, notesOf(table).join("\n")].join("\n\n");
}

export function asMarkdown(table: StudyTable): string {
  const sections = sectionsOf(table).flatMap(({ title, caption, rows }) => [
    `## ${escapeMarkdown(title)}`,
    escapeMarkdown(caption),
    markdownTable(rows.map((row) => row.map(escapeMarkdown))),
  ]);
  return [`# ${escapeMarkdown(table.title)}`, escapeMarkdown(notesOf(table).join(" ")), ...sections].join("\n\n");
}

/** The study as CSV, with a line for each evaluation of each row. */
export function asCsv({ evaluations, training, seeds }: StudyTable): string {
  const records = evaluations.flatMap(({ name, tasks, repeats, standings }) =>
    standings.map(({ row, scores, difference }, index) =>
      Object.fromEntries([
        ...Object.entries({ evaluation: name, row, seeds: seeds.length, tasks, repeats }),
        ...SCORES.flatMap((score) => csvEstimate(score, scores[score])),
        ...SCORES.flatMap((score) => csvEstimate(`${score}_difference`, difference?.[score])),
        ...SIGNALS.map((signal) => [signal, training[index]![signal]]),
      ]),
    ),
  );
  return csvOf(records);
}
