import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { verifyReplay } from "../../sim/index.js";
import { compareRuns, playRun, readReplay, readRun, scoreRun } from "../../trainer/library/runs.js";
import { readTraining, train } from "../../trainer/library/trainer.js";
import { folderWith, json } from "../cli/support.js";

const scenario = "transport-small";
const freshFolder = () => join(folderWith(), "out");

it("playRun, scoreRun and compareRuns give what the commands give", async () => {
  const seen: string[] = [];
  const options = { scenario, index: [2, 0], seed: 4, keep: { failures: false } };
  const quiet = await playRun({
    ...options,
    conditions: { talk: "off" },
    out: freshFolder(),
    onEpisode: ({ id }) => seen.push(id),
  });
  const cwd = folderWith();
  const { summary, episodes } = await json(cwd, `run ${scenario} --index 0,2 --seed 4 --talk off`);
  expect(quiet.episodes.map(({ hash }) => hash)).toEqual(episodes.map(({ hash }) => hash));
  expect(seen.toSorted()).toEqual(episodes.map(({ id }) => id));
  const { mean, low, high } = scoreRun(readRun(quiet.folder)).ticks;
  expect([mean, [low, high]]).toEqual([summary.ticks, summary.intervals.ticks]);
  const replay = await readReplay(quiet, quiet.episodes[1]);
  expect([replay.result.hash, verifyReplay(replay)]).toEqual([episodes[1].hash, undefined]);
  const talking = await playRun({ ...options, out: freshFolder() });
  expect(compareRuns([quiet, talking])).toEqual(await json(cwd, "compare", quiet.folder, talking.folder));
});

it("an aborted run rejects, and the same call finishes it", async () => {
  const stop = new AbortController();
  const options = { scenario, episodes: 3, out: freshFolder() };
  await expect(playRun({ ...options, signal: stop.signal, onEpisode: () => stop.abort() })).rejects.toThrow("aborted");
  const saved = readRun(options.out).episodes.length;
  const played: unknown[] = [];
  expect((await playRun({ ...options, onEpisode: (row) => played.push(row) })).episodes).toHaveLength(3);
  expect([saved > 0, saved + played.length]).toEqual([true, 3]);
});

it("train resumes, counts only its own time, and names an agent that plays", async () => {
  const method = join(folderWith({ "short.yaml": "episodes: 2\nvalEpisodes: 1\n" }), "short.yaml");
  const options = { scenarios: [scenario], method, workers: 1, out: freshFolder() };
  const began = performance.now();
  await train({ ...options, iterations: 1 });
  const seen: number[] = [];
  const training = await train({ ...options, iterations: 2, onIteration: ({ iteration }) => seen.push(iteration) });
  expect([seen, training.metrics.map(({ iteration }) => iteration)]).toEqual([[2], [0, 1, 2]]);
  expect(training.metrics[2].seconds * 1000).toBeLessThan(performance.now() - began);
  expect(readTraining(options.out)).toEqual(training);
  const run = await playRun({ scenario, episodes: 1, team: [training.agent], out: freshFolder() });
  expect(run.manifest.team[0].digest).toBe(training.metrics[2].policyVersion);
});

it.each([
  [playRun, { scenario, episode: 3 }, /episode.*episodes/],
  [playRun, { scenario, episodes: 0.5 }, /episodes/],
  [playRun, { scenario, index: [] }, /index/],
  [playRun, { scenario, index: [1], episodes: 2 }, /leave out --episodes/],
  [playRun, { scenario, team: "scripted,scripted" }, /team/],
  [playRun, { scenario, team: ["remote"] }, /needs a server/],
  [train, { scenarios: [scenario], minutes: 1, iterations: 1 }, /only one of/],
])("bad options are refused before anything is written: %#", async (call, options, message) => {
  const out = freshFolder();
  await expect(call({ ...options, out })).rejects.toThrow(message);
  expect(existsSync(out)).toBe(false);
});
