import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect } from "vitest";
import type { EpisodeRow } from "../../server/formats/run-folder.js";
import { runWarm } from "../support/warm-commands.js";

export const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

const scratch = mkdtempSync(join(tmpdir(), "cohabit-test-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

export function folderWith(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(scratch, "case-"));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
}

export function outcomeOf(child: ChildProcess): Promise<Outcome> {
  const text = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream]!.setEncoding("utf8").on("data", (piece) => {
      text[stream] += piece;
    });
  }
  return new Promise((resolve) => child.on("close", (code) => resolve({ code, ...text })));
}

/** Starts the built command in `cwd`. The words of `line` are its first arguments. */
export function start(cwd: string, line: string, ...more: string[]): ChildProcess {
  return spawn(process.execPath, [MAIN, ...line.split(" ").filter(Boolean), ...more], { cwd });
}

/** Runs the built command to its end, in a process that is already warm if it can. */
export async function cohabit(cwd: string, line: string, ...more: string[]): Promise<Outcome> {
  const args = [...line.split(" ").filter(Boolean), ...more];
  return (await runWarm(cwd, args)) ?? outcomeOf(start(cwd, line, ...more));
}

export interface RunOutput {
  summary: Record<string, unknown>;
  episodes: EpisodeRow[];
}

/** The standard output of a command that must succeed, with `--json`. */
export async function json<Output = RunOutput>(cwd: string, line: string, ...more: string[]): Promise<Output> {
  const { code, stdout, stderr } = await cohabit(cwd, line, ...more, "--json");
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

export async function expectRefusal(outcome: Promise<Outcome>, message: RegExp): Promise<void> {
  const { code, stdout, stderr } = await outcome;
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^ {4}at /m);
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
}

export function readJson<Data>(...path: string[]): Data {
  return JSON.parse(readFileSync(join(...path), "utf8"));
}

export function hashesOf({ episodes }: RunOutput): string[][] {
  return episodes.map(({ id, hash }) => [id, hash]);
}

/** Two rooms, two agents and one apple, as a person would write them. */
export function flat(id = "flat", task = "food"): string {
  return `format: cohabit-scenario
id: ${JSON.stringify(id)}
tags: { task: ${JSON.stringify(task)} }
instruction: Carry the apple to the bed.
house:
  name: flat
  rooms:
    - { name: bedroom, type: bedroom, areas: [[0, 0, 4, 4]] }
    - { name: kitchen, type: kitchen, areas: [[4.2, 0, 9, 4]] }
  doorways:
    - { rooms: [bedroom, kitchen], area: [4, 1.4, 4.2, 2.6] }
  furniture:
    - { name: bed, class: bed, room: bedroom, position: [1, 0, 1.2], size: [1.4, 0.5, 2] }
objects:
  - { name: apple, class: apple, position: [8, 0, 1], size: [0.08, 0.08, 0.08] }
agents:
  - name: Ann
    position: [3, 3]
    skills: &all [Navigate, WalkTo, Explore, Wander, Grasp, PutIn, PutDown, Deliver, Talk, Wait, Done]
  - name: Ben
    position: [6, 3]
    skills: *all
goal:
  propositions:
    - { predicate: is_delivered, objects: [apple] }
  dropOff: { furniture: bed }
limits: { ticks: 900 }
`;
}
