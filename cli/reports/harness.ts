// The output of `cohabit harness refine`.
import { join } from "node:path";
import { HARNESS_FILE } from "../../trainer/harnesses/refine/folder.js";
import type { Unjudged } from "../../trainer/harnesses/refine/judges.js";
import type { RefinementOutcome } from "../../trainer/harnesses/refine/loop.js";
import type { HarnessScores, Iteration, Refinement } from "../../trainer/harnesses/refine/record.js";
import { note, oneLine, plural, print, printJson } from "../terminal/output.js";
import { figure, interval, textTable } from "../terminal/tables.js";

interface HarnessReportFlags {
  readonly out: string;
  readonly json?: boolean;
}

const DIGITS = { success: 3, progress: 3, ticks: 0, messages: 1, tokens: 0 } as const;
const SHOWN = Object.keys(DIGITS) as (keyof typeof DIGITS)[];

const ENDINGS: Readonly<Record<RefinementOutcome, string>> = {
  iterations: "It stopped at --iterations.",
  "win rate": "It stopped because the win rate fell under --threshold.",
  "no revision": "It stopped because the optimiser had nothing more to propose.",
};

const cellsOf = (figures: HarnessScores): string[] => SHOWN.map((name) => figure(figures[name], DIGITS[name]));

export function noteIteration({ why, winRate, isKept }: Iteration, iteration: number): void {
  note(`Revision ${iteration}, win rate ${figure(winRate, 2)}, ${isKept ? "kept" : "not kept"}: ${oneLine(why)}`);
}

export function reportUnjudged({ folder, pairs }: Unjudged, { json }: HarnessReportFlags, howToResume: string): void {
  const lines = [
    `A revision is waiting for your verdicts. Start cohabit view on ${folder}, compare each pair, and mark the better:`,
    textTable(pairs),
    howToResume,
  ];
  if (json) printJson({ waiting: { folder, pairs } });
  else print(...lines);
}

export function reportRefinement(
  record: Refinement,
  ending: RefinementOutcome,
  { out, json }: HarnessReportFlags,
): void {
  const { validation, iterations, report, rollouts, dropped } = record;
  const harness = join(out, HARNESS_FILE);
  if (json) {
    const revisions = iterations.map(({ harness, ...rest }) => rest);
    printJson({ harness, ending, validation, iterations: revisions, report, rollouts, dropped });
    return;
  }
  const { split, tasks, before, after, change } = report!;
  const revisions = iterations.map((each, index) => [
    `${index + 1}`,
    figure(each.winRate, 2),
    ...cellsOf(each.validation),
    each.isKept ? "yes" : "no",
    each.why,
  ]);
  const changes = SHOWN.map((name, index) => [
    name,
    cellsOf(before)[index]!,
    cellsOf(after)[index]!,
    figure(change[name].mean, DIGITS[name], true),
    interval(change[name], DIGITS[name], true),
  ]);
  print(
    "On validation:",
    textTable(
      [["revision", "win rate", ...SHOWN, "kept", "change"], ["0", "", ...cellsOf(validation!), "", ""], ...revisions],
      [1, 2, 3, 4, 5, 6],
    ),
    "",
    `On ${plural(tasks, `${split} task`)}:`,
    textTable([["", "before", "after", "change", "95% interval"], ...changes], [1, 2, 3]),
    "",
    `${ENDINGS[ending]} It took ${plural(rollouts, "rollout")} before the report, and dropped ${dropped} claims and edits.`,
    `The harness is in ${harness}`,
  );
}
