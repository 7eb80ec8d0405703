import { stringify } from "csv-stringify/sync";
import { markdownTable } from "markdown-table";
import { money } from "../../server/models/money.js";
import type { Comparison, RunScores } from "../../trainer/compare.js";
import { type Estimate, MEASURES, type Measure, type Scores, type Units } from "../../trainer/statistics.js";
import { oneLine, plural } from "../terminal/output.js";
import { COLUMNS, figure, textTable, withInterval } from "../terminal/tables.js";

/** A title and a table, whose first row is its head. */
type ComparisonSection = readonly [title: string, rows: readonly (readonly string[])[]];

const NOTHING = "-";

function cell(estimate: Estimate | null | undefined, measure: Measure, signed = false): string {
  return withInterval(estimate, COLUMNS[measure].digits, signed);
}

const over = (units: Units | undefined): string => (units ? plural(units.count, units.unit) : NOTHING);

function measureRows(columns: readonly (Scores | undefined)[], signed: boolean): string[][] {
  return MEASURES.map((measure) => [
    COLUMNS[measure].title,
    ...columns.map((scores) => cell(scores?.[measure], measure, signed)),
  ]);
}

function runsSection({ runs }: Comparison): ComparisonSection {
  const columns = (["scenario", "track", "conditions", "harness", "seed", "folder"] as const).filter((column) =>
    runs.some((run) => run[column] !== ""),
  );
  const rows = runs.map((run) => [run.name, ...columns.map((column) => `${run[column]}` || NOTHING)]);
  return ["Runs", [["run", ...columns], ...rows]];
}

function scoresSection({ overall }: Comparison): ComparisonSection {
  const rows = [
    ["", ...overall.map(({ run }) => run)],
    ["episodes", ...overall.map(({ episodes }) => `${episodes}`)],
    ["intervals over", ...overall.map(({ units }) => over(units))],
    ...measureRows(
      overall.map(({ scores }) => scores),
      false,
    ),
  ];
  if (overall.some(({ tokens, lost }) => tokens || lost.episodes > 0)) {
    rows.push([
      "lost to outages and timeouts",
      ...overall.map(({ lost }) => `${lost.episodes} of ${lost.tried} (${figure(100 * lost.share, 1)}%)`),
    ]);
  }
  if (overall.some(({ tokens }) => tokens)) {
    rows.push(["tokens", ...overall.map(({ tokens }) => (tokens ? figure(tokens, 0) : NOTHING))]);
  }
  if (overall[0]!.cost !== null) rows.push(["cost", ...overall.map(({ cost }) => money(cost!))]);
  return ["Means, with 95% intervals", rows];
}

function differencesSection({ overall: [first, ...others] }: Comparison): ComparisonSection | undefined {
  const differences = others.map(({ difference }) => difference);
  if (!differences.some(Boolean)) return undefined;
  const rows = [
    ["", ...others.map(({ run }) => run)],
    ["pairs", ...differences.map((difference) => `${difference?.pairs ?? 0}`)],
    ["intervals over", ...differences.map((difference) => over(difference?.units))],
    ...measureRows(
      differences.map((difference) => difference?.scores),
      true,
    ),
  ];
  return [`Paired differences: each run minus ${first!.run}`, rows];
}

function efficiencySection({ overall }: Comparison): ComparisonSection | undefined {
  const rows = overall.flatMap(({ run, efficiency }) =>
    efficiency ? [[run, efficiency.solo, `${efficiency.pairs}`, cell(efficiency, "progress")]] : [],
  );
  if (rows.length === 0) return undefined;
  return [
    "Efficiency improvement: (team - solo) / team, on progress",
    [["team", "solo", "pairs", "improvement"], ...rows],
  ];
}

function groupsSection({ by, groups, overall }: Comparison): ComparisonSection | undefined {
  if (by === null) return undefined;
  const hasEfficiency = overall.some(({ efficiency }) => efficiency);
  const head = [by, "run", "episodes", "progress", "paired difference", ...(hasEfficiency ? ["efficiency"] : [])];
  const rows = groups.flatMap(({ value, standings }) =>
    standings.map(({ run, episodes, scores, difference, efficiency }) => [
      value,
      run,
      `${episodes}`,
      cell(scores.progress, "progress"),
      cell(difference?.scores.progress, "progress", true),
      ...(hasEfficiency ? [cell(efficiency, "progress")] : []),
    ]),
  );
  return [`Progress by ${by}`, [head, ...rows]];
}

function crossPlaySections({ crossPlay }: Comparison): ComparisonSection[] {
  if (!crossPlay) return [];
  const { agents, cells, episodes } = crossPlay;
  return (["success", "progress"] as const).map((measure) => [
    `Cross-play: ${measure} on ${plural(episodes, "shared episode")}, with the first seat down and its partner across`,
    [
      ["", ...agents],
      ...cells.map((row, first) => [agents[first]!, ...row.map((each) => cell(each?.scores[measure], measure))]),
    ],
  ]);
}

function sectionsOf(comparison: Comparison): ComparisonSection[] {
  const first = [runsSection, scoresSection, differencesSection, efficiencySection].map((section) =>
    section(comparison),
  );
  return [...first, ...crossPlaySections(comparison), groupsSection(comparison)].filter((each) => each !== undefined);
}

function asTable(comparison: Comparison, shown = sectionsOf(comparison)): string {
  const sections = shown.map(([title, rows]) => `${oneLine(title)}\n${textTable(rows)}`);
  return [...sections, ...comparison.notes.map((note) => `Note: ${oneLine(note)}`)].join("\n\n");
}

export const crossPlayAsText = (comparison: Comparison): string => asTable(comparison, crossPlaySections(comparison));

/** Escapes Markdown. Brackets that cannot form a link are left alone, so intervals stay readable in the source. */
export function escapeMarkdown(text: string): string {
  return oneLine(text).replace(/[\\`*_|<>&~$]|\](?=[([:])|:(?=\/\/)/g, "\\$&");
}

function asMarkdown(comparison: Comparison): string {
  const sections = sectionsOf(comparison).map(
    ([title, rows]) => `### ${escapeMarkdown(title)}\n\n${markdownTable(rows.map((row) => row.map(escapeMarkdown)))}`,
  );
  return [...sections, ...comparison.notes.map((note) => `Note: ${escapeMarkdown(note)}`)].join("\n\n");
}

export function csvEstimate(name: string, estimate: Estimate | null | undefined): [string, number | undefined][] {
  const value = (number: number | null | undefined): number | undefined =>
    typeof number === "number" ? Number(number.toFixed(6)) : undefined;
  return [
    [name, value(estimate?.mean)],
    [`${name}_low`, value(estimate?.low)],
    [`${name}_high`, value(estimate?.high)],
  ];
}

/** A row for each run overall, where `tag` is empty, and for each run in each group. */
function asCsv({ runs, overall, by, groups }: Comparison): string {
  const record = (tag: string, value: string, standing: RunScores, lostShare?: number): object => {
    const { run, episodes, units, scores, tokens, cost, difference, efficiency } = standing;
    const { name, ...heading } = runs.find(({ name }) => name === run)!;
    return Object.fromEntries([
      ...Object.entries({ tag, value, run, ...heading, episodes, unit: units.unit, units: units.count }),
      ...MEASURES.flatMap((measure) => csvEstimate(measure, scores[measure])),
      ["pairs", difference?.pairs],
      ...MEASURES.flatMap((measure) => csvEstimate(`${measure}_difference`, difference?.scores[measure])),
      ["solo", efficiency?.solo],
      ...csvEstimate("efficiency", efficiency),
      ["tokens", tokens?.toFixed(1)],
      ["lost_share", lostShare?.toFixed(6)],
      ["cost", cost?.toFixed(6)],
    ]);
  };
  const records = [
    ...overall.map((standing) => record("", "", standing, standing.lost.share)),
    ...groups.flatMap(({ value, standings }) => standings.map((standing) => record(by!, value, standing))),
  ];
  return csvOf(records);
}

export function csvOf(records: object[]): string {
  const string = (text: string): string => oneLine(text).trim();
  return stringify(records, { header: true, eof: false, escape_formulas: true, cast: { string } });
}

export const RENDERERS = { table: asTable, csv: asCsv, markdown: asMarkdown };
