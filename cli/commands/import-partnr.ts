import { Command } from "commander";
import { quote } from "../../sim/errors.js";
import { somePath } from "../flags/common.js";
import { oneLine, print, printJson } from "../terminal/output.js";

/** How many skipped episodes, and how many warnings, are printed. The report has them all. */
const MAX_SHOWN = 10;

async function importEpisodes(file: string, { out, json }: { out: string; json?: boolean }): Promise<void> {
  const { importPartnr } = await import("../../scenarios/partnr/import.js");
  const { NOT_COMPARABLE } = await import("../../scenarios/partnr/rebuild.js");
  const { summarise } = await import("../../scenarios/partnr/report.js");
  const { progressBar } = await import("../terminal/progress.js");
  const bar = progressBar("episodes");
  const onProgress = (done: number, total: number): void => (done === 1 ? bar.start(total, done) : bar.update(done));
  const result = await importPartnr({ file, out, onProgress }).finally(() => bar.stop());
  if (result.imported === 0) process.exitCode = 1;
  if (json) return printJson({ ...result, note: NOT_COMPARABLE });
  const skipped = result.skipped
    .slice(0, MAX_SHOWN)
    .map(({ index, id, reason }) => oneLine(`Skipped episode ${quote(id)}, at index ${index}: ${reason}`));
  const warnings = Object.entries(result.warnings)
    .slice(0, MAX_SHOWN)
    .map(([warning, count]) => oneLine(`Warning, for ${count} of the episodes: ${warning}`));
  const wrote = result.imported > 0 ? `Wrote the scenarios to ${out}.` : "No episode could be rebuilt.";
  print(...summarise(result), ...skipped, ...warnings, `${wrote} The full report is ${result.report}.`);
}

export function partnrCommand(): Command {
  return new Command("partnr")
    .description("import PARTNR's episodes, each into a generated house")
    .argument("<file>", "a .json or .json.gz episode file")
    .requiredOption("--out <dir>", "where to write the scenarios and report.md", somePath)
    .option("--json", "print the report as JSON")
    .action(importEpisodes);
}
