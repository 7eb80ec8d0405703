import { NOT_COMPARABLE } from "./rebuild.js";

export interface SkippedEpisode {
  /** The episode's index in the file, from 0. */
  index: number;
  id: string;
  reason: string;
}

export interface ImportReport {
  episodes: number;
  imported: number;
  /** How many were imported of each task type. */
  tasks: Record<string, number>;
  skipped: SkippedEpisode[];
  /** What was not read or not kept, with the number of imported episodes that it applies to. */
  warnings: Record<string, number>;
}

/** The first line of the Markdown report, by which an import knows a folder that was made from the same file. */
export const reportTitle = (digest: string): string => `# PARTNR import: ${digest.slice(0, 16)}`;

/** The report's totals, as lines of text. */
export function summarise({ episodes, imported, tasks, skipped }: ImportReport): string[] {
  const types = Object.entries(tasks).map(([type, count]) => `${type} ${count}`);
  return [
    `Episodes: ${episodes}. Imported: ${imported}. Skipped: ${skipped.length}.`,
    ...(types.length > 0 ? [`Tasks: ${types.sort().join(", ")}.`] : []),
    NOT_COMPARABLE,
  ];
}

/** Escapes text from the episode file, so that it stays plain text in a Markdown table. */
const cell = (text: string): string => text.replace(/[\p{Cc}\p{Cf}\p{Z}]+/gu, " ").replace(/[\\`*_[\]<>|&~]/g, "\\$&");

export function reportAsMarkdown(title: string, report: ImportReport): string {
  const { episodes, imported, skipped, warnings } = report;
  const lines = [title, "", ...summarise(report).map((line) => `- ${line}`)];
  if (imported + skipped.length < episodes) lines.push("- This import has not finished. Run the same command again.");
  const rows = skipped.map(({ index, id, reason }) => `| ${index} | ${cell(id)} | ${cell(reason)} |`);
  const table = ["", "## Skipped", "", "| index | episode | reason |", "|---|---|---|", ...rows];
  const warned = Object.entries(warnings).map(([warning, count]) => `| ${count} | ${cell(warning)} |`);
  if (warned.length > 0) lines.push("", "## Warnings", "", "| episodes | warning |", "|---|---|", ...warned);
  return `${lines.concat(rows.length > 0 ? table : []).join("\n")}\n`;
}
