// Scenario files, short or full, alone or in a folder.
import { basename, join, resolve } from "node:path";
import { readScenario, type Scrutiny } from "../scenarios/authored/read.js";
import { InputError, type Problem } from "../sim/errors.js";
import type { Scenario } from "../sim/scenario/schema.js";
import { describeInFile, inFile, isFolder, parseFile } from "./files.js";
import { namesIn } from "./run-folder.js";

const SCENARIO_FILE = /(?<!\.schema)\.(json|ya?ml)$/i;
const LONGEST_ID = 80;

export interface ScenarioFile {
  readonly file: string;
  readonly scenario: Scenario;
  readonly warnings: readonly string[];
  /** Puts the file and the line in front of something said of a place in the scenario. */
  describe(problem: Problem): string;
}

/** The name of a file or folder, without its ending. */
export function titleOf(path: string): string {
  return basename(resolve(path)).replace(SCENARIO_FILE, "").normalize("NFC");
}

/** A file's name may hold what an id may not. */
function idOf(file: string): string {
  const words = titleOf(file).replace(/[[\],\p{Cc}\s]+/gu, " ");
  return (
    words
      .slice(0, LONGEST_ID)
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

/** Call `await init()` first. */
export function readScenarioFile(file: string, scrutiny: Scrutiny): ScenarioFile {
  const { data, lineOf } = parseFile(file);
  const { scenario, warnings, originOf } = inFile(file, () => readScenario(data, idOf(file), scrutiny), lineOf);
  const describe = ({ path, message }: Problem): string =>
    describeInFile(file, { path: originOf(path), message }, lineOf);
  return { file, scenario, warnings: warnings.map(describe), describe };
}
