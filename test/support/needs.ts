import { existsSync } from "node:fs";
import { describe, it } from "vitest";

/** Runs a suite that needs something beyond Node. Without it the suite is skipped by name or, with CI=true, fails. */
export function describeWith(title: string, need: string, found: string | undefined, suite: (found: string) => void) {
  if (found) return describe(title, () => suite(found));
  if (process.env.CI === "true") {
    return it(title, () => {
      throw new Error(`Missing: ${need}`);
    });
  }
  process.stderr.write(`Skipped "${title}": it needs ${need}.\n`);
  return it.skip(`${title} (needs ${need})`, () => {});
}

/** The suite gets the folder that holds the CoELA, tdw and magnebot clones. */
export function describeWithTdwMat(title: string, suite: (folder: string) => void) {
  const folder = process.env.COHABIT_TDW_MAT;
  const found = folder && existsSync(folder) ? folder : undefined;
  return describeWith(title, "TDW-MAT's files, in the folder that COHABIT_TDW_MAT names", found, suite);
}
