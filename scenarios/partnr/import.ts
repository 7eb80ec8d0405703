import { InputError } from "../../sim/errors.js";
import { init } from "../../sim/init.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { openImportFolder } from "../import-folder.js";
import { checkFile, episodesIn } from "./file.js";
import { labelOf, rebuildEpisode } from "./rebuild.js";
import { type ImportReport, reportAsMarkdown, reportTitle } from "./report.js";

const MAX_REASON_LENGTH = 300;
/** Warnings quote the file, so there could be any number of different ones. Past this many, they are counted together. */
const MAX_WARNINGS = 200;
const OTHER_WARNINGS = "Other warnings, each of which is in its scenario's note.";

interface ImportOptions {
  file: string;
  out: string;
  onProgress?(done: number, total: number): void;
}

/** Writes a scenario for each episode that can be rebuilt, one at a time, and a report that names the others. */
export async function importPartnr({
  file,
  out,
  onProgress,
}: ImportOptions): Promise<ImportReport & { report: string }> {
  const { episodes, digest } = await checkFile(file);
  const title = reportTitle(digest);
  const folder = await openImportFolder(out, title, file);
  const report: ImportReport = { episodes, imported: 0, tasks: {}, skipped: [], warnings: {} };
  // The report is also written now, so that an import that is stopped leaves one saying that it has not finished.
  await folder.saveReport(reportAsMarkdown(title, report));
  await init();

  const { warnings } = report;
  const warn = (warning: string): void => {
    const key = warning in warnings || Object.keys(warnings).length < MAX_WARNINGS ? warning : OTHER_WARNINGS;
    warnings[key] = (warnings[key] ?? 0) + 1;
  };
  const rebuild = (data: unknown, index: number): Scenario | undefined => {
    try {
      return rebuildEpisode(data, index, warn);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const reason = error.message.split("\n")[0]!.slice(0, MAX_REASON_LENGTH);
      report.skipped.push({ index, id: labelOf(data, "episode_id"), reason });
      return undefined;
    }
  };
  let index = 0;
  for await (const data of episodesIn(file)) {
    const scenario = rebuild(data, index);
    if (scenario) {
      await folder.saveScenario(scenario);
      report.imported++;
      report.tasks[scenario.tags.task!] = (report.tasks[scenario.tags.task!] ?? 0) + 1;
    }
    index++;
    onProgress?.(index, episodes);
  }
  return { ...report, report: await folder.saveReport(reportAsMarkdown(title, report)) };
}
