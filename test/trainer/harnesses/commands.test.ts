import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import type { Pool } from "../../../agents/harness/pool.js";
import { program } from "../../../cli/program.js";
import { appendMark, PREFERENCES_FILE } from "../../../server/viewer/preferences.js";
import type { Replay } from "../../../sim/replay/format.js";
import { flat, folderWith, type RunOutput, readJson } from "../../cli/support.js";
import { standIn } from "../../server/models/stand-in.js";
import { flats } from "./support.js";

/** The standard output of a command. It runs in this process, since starting another costs more than these do. */
async function cohabit(cwd: string, line: string): Promise<string> {
  const home = process.cwd();
  const [log, error] = (["log", "error"] as const).map((name) => vi.spyOn(console, name).mockImplementation(() => {}));
  process.chdir(cwd);
  try {
    await program().parseAsync(line.split(" "), { from: "user" });
    expect(process.exitCode ?? 0).toBe(0);
    return log.mock.calls.join("\n");
  } finally {
    process.chdir(home);
    log.mockRestore();
    error.mockRestore();
  }
}

const json = async <Output = RunOutput>(cwd: string, line: string): Promise<Output> =>
  JSON.parse(await cohabit(cwd, `${line} --json`));

const expectRefusal = (outcome: Promise<string>, message: RegExp) =>
  expect(outcome).rejects.toMatchObject({ name: "InputError", message: expect.stringMatching(message) });

const WEAK = { "weak.yaml": "tools: { without: [Grasp, PutDown] }" };

describe("harness evolve and run --pool", () => {
  it("write a pool, and play each task under its first choice, verifiably and resumably", async () => {
    const cwd = folderWith(flats(8));
    const { siblings } = await json<{ siblings: object[] }>(
      cwd,
      "harness evolve tasks --team random,random --rounds 1 --out pool.json",
    );
    const evolved = readJson<Pool>(cwd, "pool.json");
    expect(evolved.siblings).toHaveLength(siblings.length);
    expect(evolved.trials.map(({ task }) => task)).toEqual(["flat1", "flat3", "flat5", "flat7"]);

    const sibling = (name: string, without: string[]) => ({
      round: 1,
      parent: "base",
      cause: "",
      tasks: 2,
      repair: "",
      harness: { name, tools: { without } },
    });
    const pool = (scores: number[]) =>
      JSON.stringify({
        ...evolved,
        siblings: [sibling("able", []), sibling("handless", ["Grasp"])],
        trials: [{ ...evolved.trials[0], scores }],
      });
    writeFileSync(join(cwd, "pool.json"), pool([0, 1]));
    const line = "run tasks --pool pool.json --out run --workers 1 --episodes";
    await json(cwd, `${line} 1`);
    const { episodes } = await json(cwd, `${line} 2`);
    expect(episodes).toMatchObject(Array(2).fill({ harness: "handless", success: false }));
    const { decisions } = readJson<Replay>(cwd, "run/replays/flat1.json");
    expect(new Set(decisions.map(({ harness }) => harness))).toEqual(new Set(["handless"]));
    await cohabit(cwd, "verify run");
    expect((await json(cwd, "run --failed-from run --out again")).episodes[0].harness).toBe("handless");
    writeFileSync(join(cwd, "pool.json"), pool([1, 0]));
    await expectRefusal(cohabit(cwd, `${line} 3`), /the pool has changed/);
  });
});

describe("harness refine", () => {
  it("waits for people's marks, and goes on from them", async () => {
    const cwd = folderWith({ ...flats(6), ...WEAK });
    const line = "harness refine tasks --harness weak.yaml --judge people --out out --iterations";
    const { waiting } = await json<{ waiting: { folder: string; pairs: string[][] } }>(cwd, `${line} 1`);
    expect(waiting.pairs).toHaveLength(2);
    for (const pair of waiting.pairs) {
      const [a, b] = pair.map((key) => ({ key, ...readJson<Replay>(cwd, waiting.folder, key).result }));
      appendMark(join(cwd, waiting.folder, PREFERENCES_FILE), { a, b, better: a.success ? "a" : "b" });
    }
    expect(await json(cwd, `${line} 1`)).toMatchObject({
      ending: "iterations",
      iterations: [{ why: "Allow Grasp", winRate: 1, isKept: true }],
      report: { before: { success: 0 }, after: { success: 1 } },
    });
    expect(readFileSync(join(cwd, "out/revisions/1/changes.diff"), "utf8")).toContain('+ tools.without: ["PutDown"]');
    expect(readJson(cwd, "out/revisions/1/verdicts.json")).toMatchObject(Array(2).fill({ better: "revision" }));
    expect(await json(cwd, "harness show out/harness.yaml")).toMatchObject({ tools: { without: ["PutDown"] } });
    await expectRefusal(cohabit(cwd, `${line} 2 --seed 1`), /different refinement: see seed/);
  });

  it("ends the same whether or not it was stopped on the way", async () => {
    const cwd = folderWith({ ...flats(6), ...WEAK });
    const line = "harness refine tasks --harness weak.yaml --out";
    await cohabit(cwd, `${line} whole`);
    await cohabit(cwd, `${line} parts --iterations 1`);
    const stdout = await cohabit(cwd, `${line} parts`);
    expect(stdout).toMatch(/^success +0\.000 +1\.000 +\+1\.000/m);
    expect(readJson(cwd, "parts/refinement.json")).toEqual(readJson(cwd, "whole/refinement.json"));
  });

  it("counts a model team's tokens, and drops a model analyst's replies that say nothing", async () => {
    const server = await standIn(() => "Action: Done[]");
    try {
      const line = `harness refine tasks --team llm:m --analyst llm:m --llm-url ${server.url} --out out`;
      const outcome = await json<{ dropped: number }>(folderWith(flats(6)), line);
      expect(outcome).toMatchObject({ ending: "no revision", report: { before: { tokens: 110 } } });
      expect(outcome.dropped).toBeGreaterThan(0);
    } finally {
      await server.close();
    }
  });

  it.each([
    [flats(5), /at least 6 tasks/],
    [{ ...flats(6), "tasks/held.yaml": flat("a-test-1") }, /is a test task/],
    [{ ...flats(6), "out/notes.txt": "mine" }, /holds other files/],
  ])("refuses what it cannot use, case %#", (files, message) =>
    expectRefusal(cohabit(folderWith(files), "harness refine tasks --out out"), message),
  );
});
