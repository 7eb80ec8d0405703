// Reads scenario files, in the short or the full format, singly or from a folder.
import { basename, join, resolve } from "node:path";
import { type CheckLevel, readScenario } from "../../scenarios/authored/read.js";
import { InputError, type Problem } from "../../sim/errors.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { describeInFile, inFile, isFolder, namesIn, parseFile } from "../disk/files.js";

const SCENARIO_FILE = /(?<!\.schema)\.(json|ya?ml)$/i;
const MAX_ID_LENGTH = 80;

export interface ScenarioFile {
  readonly file: string;
  readonly scenario: Scenario;
  readonly warnings: readonly string[];
  /** Formats a problem in the scenario with its file and line. */
  describe(problem: Problem): string;
}

/** The name of a file or folder, without its ending. */
export function titleOf(path: string): string {
  return basename(resolve(path)).replace(SCENARIO_FILE, "").normalize("NFC");
}

/** A scenario's default id: its file's name, without the characters that an id may not have. */
function idOf(file: string): string {
  const words = titleOf(file).replace(/[[\],\p{Cc}\s]+/gu, " ");
  return (
    words
      .slice(0, MAX_ID_LENGTH)
      .replace(/\p{Cs}/u, "")
      .trim() || "task"
  );
}

export function scenarioFiles(path: string): string[] {
  if (!isFolder(path)) return [path];
  const files = namesIn(path)
    .filter((name) => SCENARIO_FILE.test(name))
    .map((name) => join(path, name))
    .filter((file) => !isFolder(file));
  if (files.length === 0) throw new InputError(`${path} has no scenario in it. Give a folder of .json or .yaml files.`);
  return files;
}

/** Reads and checks a scenario file. Call `await init()` first. */
export function readScenarioFile(file: string, scrutiny: CheckLevel): ScenarioFile {
  const { data, lineOf } = parseFile(file);
  const { scenario, warnings, originOf } = inFile(file, () => readScenario(data, idOf(file), scrutiny), lineOf);
  const describe = ({ path, message }: Problem): string =>
    describeInFile(file, { path: originOf(path), message }, lineOf);
  return { file, scenario, warnings: warnings.map(describe), describe };
}
