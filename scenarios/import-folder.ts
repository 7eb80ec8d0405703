import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { InputError } from "../sim/errors.js";
import type { Scenario } from "../sim/scenario/schema.js";

/** Where an import writes. Each method gives the path of the file that it wrote. */
export interface ImportFolder {
  saveScenario(scenario: Scenario): Promise<string>;
  /** The report is Markdown, so that running the folder passes over it. */
  saveReport(markdown: string): Promise<string>;
}

/** Refuses a folder whose report does not start with `title`: two sources would mix there, and a report be lost. */
export async function openImportFolder(folder: string, title: string, source: string): Promise<ImportFolder> {
  const refuse = ({ code }: NodeJS.ErrnoException): never => {
    throw new InputError(`Cannot write in ${folder} (${code}). Choose another folder with --out.`);
  };
  const reportFile = join(folder, "report.md");
  if (existsSync(reportFile)) {
    const [found] = (await readFile(reportFile, "utf8").catch(refuse)).split("\n");
    if (found!.trim() !== title) {
      throw new InputError(
        `${reportFile} is not from an import of ${source}, so nothing was written. Move it, or choose another folder with --out.`,
      );
    }
  }
  await mkdir(folder, { recursive: true }).catch(refuse);
  const save = async (file: string, text: string): Promise<string> => {
    // An import can be repeated, so it need not wait for the disk after each of 100,000 files.
    await writeFileAtomic(file, text, { fsync: false }).catch(refuse);
    return file;
  };
  return {
    saveScenario: (scenario) => save(join(folder, `${scenario.id}.json`), `${JSON.stringify(scenario)}\n`),
    saveReport: (markdown) => save(reportFile, markdown),
  };
}
