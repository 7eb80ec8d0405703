import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { InputError } from "../sim/errors.js";
import type { Scenario } from "../sim/scenario/schema.js";
import { writing } from "./disk/errors.js";
import { writeAtomically } from "./disk/write.js";

/** Where an import writes. Each method gives the path of the file that it wrote. */
export interface ImportFolder {
  saveScenario(scenario: Scenario): Promise<string>;
  /** Writes the report. It is Markdown, so that `cohabit run` on the folder does not take it for a scenario. */
  saveReport(markdown: string): Promise<string>;
}

/** Opens an import's folder. It refuses one whose report lacks `title`, since that holds an import from another source. */
export async function openImportFolder(folder: string, title: string, source: string): Promise<ImportFolder> {
  const reportFile = join(folder, "report.md");
  if (existsSync(reportFile)) {
    const [found] = writing(reportFile, () => readFileSync(reportFile, "utf8")).split("\n");
    if (found!.trim() !== title) {
      throw new InputError(
        `${reportFile} is not from an import of ${source}, so nothing was written. Move it, or choose another folder with --out.`,
      );
    }
  }
  writing(folder, () => mkdirSync(folder, { recursive: true }));
  const save = async (file: string, text: string): Promise<string> => {
    writeAtomically(file, text);
    // Yielding to the event loop lets a progress bar draw, and lets the engines' unused memory be freed.
    await setImmediate();
    return file;
  };
  return {
    saveScenario: (scenario) => save(join(folder, `${scenario.id}.json`), `${JSON.stringify(scenario)}\n`),
    saveReport: (markdown) => save(reportFile, markdown),
  };
}
