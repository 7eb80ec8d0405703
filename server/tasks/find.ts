// Where a run's scenarios come from: a built-in family, a file, or a folder of files.

import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { familyNames, findFamily, isBuiltInFamily } from "../../scenarios/families.js";
import { POOL_SIZES, type Split } from "../../scenarios/family.js";
import { usesCooperation } from "../../sim/cooperation.js";
import { InputError, quote, suggestion } from "../../sim/errors.js";
import { init } from "../../sim/init.js";
import { usesMoves } from "../../sim/scenario/moves.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { parseScenario } from "../../sim/validation/define.js";
import { isFolder, namesIn } from "../disk/files.js";
import { digestOf, fileNameOf } from "../disk/names.js";
import type { Manifest } from "../formats/run-folder.js";
import { readScenarioFile, type ScenarioFile, scenarioFiles, titleOf } from "./scenario-files.js";

const DEFAULT_SEATS = 2;

/** All that a worker needs to make one scenario. */
export type Task = { readonly index: number } & (
  | { readonly family: string; readonly split: Split }
  | { readonly file: string; readonly digest: string }
  | { readonly data: unknown; readonly digest: string }
);

export interface Tasks {
  readonly source: Manifest["scenario"];
  /** A short name for this set of tasks, used in folder names. */
  readonly title: string;
  /** The number of tasks. Infinity for a family. */
  readonly count: number;
  /** The default team size: every seat of files that agree on their number, or of a family whose tasks need cooperation. */
  defaultSeats(): Promise<number>;
  /** Whether any of the files, or else the family's first task, needs cooperation. */
  isCooperative(): Promise<boolean>;
  /** Whether an agent has the low-level moves in any of the files, or else in the family's first task. */
  hasMoves(): Promise<boolean>;
  task(index: number): Task;
  /** Tasks with the same key are in the same house. */
  houseKey(index: number): string | number;
}

/** Returns a function that refuses a file whose id it has been given before. */
export function idGuard(): (read: ScenarioFile) => void {
  const owners = new Map<string, string>();
  return ({ file, scenario: { id } }) => {
    // Compare in lower case, since some file systems ignore letter case.
    const key = fileNameOf(id).toLowerCase();
    const owner = owners.get(key);
    if (owner) throw new InputError(`${owner} and ${file} both have the id ${quote(id)}. Give one of them another id.`);
    owners.set(key, file);
  };
}

function fileTasks(path: string, asked: number | undefined): Tasks {
  const claimId = idGuard();
  const entries = scenarioFiles(path).map((file) => {
    const read = readScenarioFile(file, "start");
    const { id, house, agents } = read.scenario;
    claimId(read);
    return {
      file,
      id,
      digest: digestOf(read.scenario),
      house: house.name,
      places: agents.length,
      needsAll: usesCooperation(read.scenario),
      hasMoves: usesMoves(read.scenario),
    };
  });
  const { places } = entries[0]!;
  const seats = entries.every((entry) => entry.places === places) ? places : DEFAULT_SEATS;
  const leftShort = asked === undefined && entries.find((entry) => entry.needsAll && entry.places > seats);
  if (leftShort) {
    throw new InputError(
      `${leftShort.file} needs all its ${leftShort.places} agents, and other files in ${path} have another number. Play them apart, or give --team.`,
    );
  }
  const tooSmall = entries.find((entry) => entry.places < (asked ?? seats));
  if (tooSmall) {
    const room = tooSmall.places === 1 ? "a place for 1 agent" : `places for 1 to ${tooSmall.places} agents`;
    const remedy = "Pass a smaller --team, such as --team scripted.";
    throw new InputError(`${tooSmall.file} has ${room}, and the team has ${asked ?? seats}. ${remedy}`);
  }
  return {
    source: {
      path: resolve(path),
      files: entries.map(({ file, id, digest }) => ({ name: basename(file), id, digest })),
    },
    title: titleOf(path),
    count: entries.length,
    defaultSeats: async () => seats,
    isCooperative: async () => entries.some(({ needsAll }) => needsAll),
    hasMoves: async () => entries.some(({ hasMoves }) => hasMoves),
    task: (index) => ({ index, file: entries[index]!.file, digest: entries[index]!.digest }),
    houseKey: (index) => entries[index]!.house,
  };
}

/** The number of a task's agents if it needs cooperation, and so needs them all. Otherwise undefined. */
export async function seatsNeeded(task: Task): Promise<number | undefined> {
  await init();
  const scenario = scenarioOf(task);
  return usesCooperation(scenario) ? scenario.agents.length : undefined;
}

function notFound(name: string): InputError {
  const folder = dirname(name);
  const nearby = existsSync(folder) && isFolder(folder) ? namesIn(folder).map((entry) => join(folder, entry)) : [];
  const advice = suggestion(name, familyNames()) || suggestion(name, nearby);
  return new InputError(
    `There is no family, file or folder named ${JSON.stringify(name)}.${advice} The families are: ${familyNames().join(", ")}.`,
  );
}

/** Finds what SCENARIO names. Every file is checked now, for a team of `seats`, so that no run stops halfway. */
export async function findTasks(name: string, split: Split, seats?: number): Promise<Tasks> {
  const family = findFamily(name)?.name;
  if (family) {
    // A family's first task stands for the rest.
    const first = { index: 0, family, split };
    return {
      source: { family, split },
      title: `${family}-${split}`,
      count: Infinity,
      defaultSeats: async () => (await seatsNeeded(first)) ?? DEFAULT_SEATS,
      isCooperative: async () => (await seatsNeeded(first)) !== undefined,
      hasMoves: () => init().then(() => usesMoves(scenarioOf(first))),
      task: (index) => ({ index, family, split }),
      houseKey: (index) => index % POOL_SIZES[split],
    };
  }
  if (!existsSync(name)) throw notFound(name);
  await init();
  return fileTasks(name, seats);
}

/** Whether a built-in generator makes the task, without reading a file or calling a plugin. */
export const isGenerated = (task: Task): boolean => "family" in task && isBuiltInFamily(task.family);

/** Makes a task's scenario. Files are read again here, so that a run holds in memory only those in play. */
export function scenarioOf(task: Task): Scenario {
  if ("family" in task) return findFamily(task.family)!.scenario(task.split, task.index);
  if ("data" in task) return parseScenario(task.data);
  const { scenario } = readScenarioFile(task.file, "form");
  if (digestOf(scenario) === task.digest) return scenario;
  throw new InputError(`${task.file} changed during the run. Put it back, or start again with another --out.`);
}
