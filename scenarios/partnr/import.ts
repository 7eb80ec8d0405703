import { InputError } from "../../sim/errors.js";
import { init } from "../../sim/init.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { openImportFolder } from "../import-folder.js";
import { checkFile, episodesIn } from "./file.js";
import { labelOf, rebuildEpisode } from "./rebuild.js";
import { type ImportReport, reportAsMarkdown, reportTitle } from "./report.js";

const LONGEST_REASON = 300;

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
  const report: ImportReport = { episodes, imported: 0, tasks: {}, skipped: [] };
  // Written first too, so that an import that was stopped says so.
  await folder.saveReport(reportAsMarkdown(title, report));
  await init();

  const rebuild = (data: unknown, index: number): Scenario | undefined => {
    try {
      return rebuildEpisode(data, index);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const reason = error.message.split("\n")[0]!.slice(0, LONGEST_REASON);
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
