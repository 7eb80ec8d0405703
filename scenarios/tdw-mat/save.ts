import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { InputError } from "../../sim/errors.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { type ImportReport, reportAsMarkdown, reportTitle } from "./report.js";

/** Writes a file for each scenario, and the report. That is Markdown, so that running the folder passes over it. */
export async function saveImport(
  folder: string,
  { scenarios, report }: { scenarios: readonly Scenario[]; report: ImportReport },
): Promise<{ scenarios: string[]; report: string }> {
  const refuse = ({ code }: NodeJS.ErrnoException): never => {
    throw new InputError(`Cannot write in ${folder} (${code}). Choose another folder with --out.`);
  };
  const reportFile = join(folder, "report.md");
  if (existsSync(reportFile)) {
    const [title] = (await readFile(reportFile, "utf8").catch(refuse)).split("\n");
    if (title!.trim() !== reportTitle(report.split)) {
      throw new InputError(
        `${reportFile} is not from an import of the ${report.split} split, so nothing was written. Move it, or choose another folder with --out.`,
      );
    }
  }
  await mkdir(folder, { recursive: true }).catch(refuse);
  const files: string[] = [];
  for (const scenario of scenarios) {
    const file = join(folder, `${scenario.id}.json`);
    await writeFileAtomic(file, `${JSON.stringify(scenario)}\n`).catch(refuse);
    files.push(file);
  }
  await writeFileAtomic(reportFile, reportAsMarkdown(report)).catch(refuse);
  return { scenarios: files, report: reportFile };
}
