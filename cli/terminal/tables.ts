import Table from "cli-table3";
import type { Passes } from "../../trainer/passes.js";
import type { Estimate, Measure, Units } from "../../trainer/statistics.js";
import { oneLine, plural } from "./output.js";

const BORDERS = ["top", "bottom"]
  .flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`])
  .concat("left", "left-mid", "mid", "mid-mid", "right", "right-mid");

export const COLUMNS: Readonly<Record<Measure, { title: string; digits: number }>> = {
  success: { title: "success", digits: 3 },
  progress: { title: "progress", digits: 3 },
  halfwayProgress: { title: "progress at half time", digits: 3 },
  ticks: { title: "ticks", digits: 0 },
  decisions: { title: "decisions", digits: 1 },
  messages: { title: "messages", digits: 1 },
};

/** Formats rows as plain columns for a terminal. `rightAligned` lists the columns to align right. */
export function textTable(rows: readonly (readonly string[])[], rightAligned: readonly number[] = []): string {
  const table = new Table({
    chars: { ...Object.fromEntries(BORDERS.map((part) => [part, ""])), middle: "  " },
    style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
    colAligns: rows[0]?.map((_, column) => (rightAligned.includes(column) ? "right" : "left")),
  });
  for (const row of rows) table.push(row.map(oneLine));
  return table.toString().replace(/ +$/gm, "");
}

export function figure(value: number, digits: number, signed = false): string {
  const rounded = Number(value.toFixed(digits)) + 0;
  return `${signed && rounded > 0 ? "+" : ""}${rounded.toFixed(digits)}`;
}

export function interval({ low, high }: Estimate, digits: number, signed = false): string {
  return low === null || high === null ? "" : `[${figure(low, digits, signed)}, ${figure(high, digits, signed)}]`;
}

/** A mean and its interval in one cell, or "-" if there is no estimate. */
export function withInterval(estimate: Estimate | null | undefined, digits: number, signed = false): string {
  return estimate ? `${figure(estimate.mean, digits, signed)} ${interval(estimate, digits, signed)}`.trim() : "-";
}

/** pass@k and pass^k with their titles, or nothing for a run without repeats. */
export function passRows(passes: Passes | null): [title: string, estimate: Estimate][] {
  if (!passes) return [];
  return [
    [`pass@${passes.k}`, passes.passAtK],
    [`pass^${passes.k}`, passes.passAllK],
  ];
}

export function describeUnits({ unit, count }: Units): string {
  return count > 1 ? `95% interval over ${plural(count, unit)}` : "one episode gives no interval";
}
