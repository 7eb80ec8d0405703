import { extname } from "node:path";
import { Command } from "commander";
import { InputError } from "../../sim/errors.js";
import { choice, somePath } from "../flags/common.js";
import { pricesOption } from "../flags/model.js";
import { note, print, printJson } from "../terminal/output.js";

const FORMATS = ["table", "csv", "markdown"] as const;
type Format = (typeof FORMATS)[number];

const BY_EXTENSION: Readonly<Record<string, Format | "json">> = { ".csv": "csv", ".md": "markdown", ".json": "json" };

interface CompareFlags {
  by?: string;
  format?: Format;
  json?: boolean;
  out?: string;
  prices?: string;
}

async function compare(folders: string[], { by, format: asked, json, out, prices }: CompareFlags): Promise<void> {
  if (folders.length < 2) throw new InputError("Give at least two run folders: cohabit compare RUN RUN…");
  if (json && asked && !out)
    throw new InputError("--json and --format both want standard output. Drop one, or add --out.");
  const { readRun } = await import("../../server/formats/run-folder.js");
  const { compareRuns } = await import("../../trainer/compare.js");
  const { RENDERERS } = await import("../reports/compare.js");
  const comparison = compareRuns(folders.map(readRun), by, prices);
  const format = asked ?? BY_EXTENSION[extname(out ?? "").toLowerCase()] ?? (json ? "json" : "table");
  const text = format === "json" ? JSON.stringify(comparison, null, 2) : RENDERERS[format](comparison);
  if (comparison.notes.length > 0 && (out || format === "csv")) note(...comparison.notes);
  if (out) {
    const { saveOutput } = await import("../../server/disk/output-file.js");
    saveOutput(out, `${text}\n`);
    note(`Wrote ${out}.`);
  }
  if (json) printJson(comparison);
  else if (!out) print(text);
}

export function compareCommand(): Command {
  return new Command("compare")
    .description("compare runs with the first, on the episodes that they share")
    .argument("<runs...>", "two or more run folders")
    .option("--by <tag>", "the tag to break results down by (default: task)")
    .addOption(
      choice("--format <format>", "the output format (default: by the extension of --out, or else table)", FORMATS),
    )
    .addOption(pricesOption())
    .option("--out <file>", "write the comparison to a file", somePath)
    .option("--json", "print every figure as JSON")
    .action(compare);
}
