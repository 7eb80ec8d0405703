import type { Scenario } from "../../sim/scenario/schema.js";
import { openImportFolder } from "../import-folder.js";
import { type ImportReport, reportAsMarkdown, reportTitle } from "./report.js";

/** Writes a file for each scenario, and the report. */
export async function saveImport(
  path: string,
  { scenarios, report }: { scenarios: readonly Scenario[]; report: ImportReport },
): Promise<{ scenarios: string[]; report: string }> {
  const folder = await openImportFolder(path, reportTitle(report.split), `the ${report.split} split`);
  const files: string[] = [];
  for (const scenario of scenarios) files.push(await folder.saveScenario(scenario));
  return { scenarios: files, report: await folder.saveReport(reportAsMarkdown(report)) };
}
