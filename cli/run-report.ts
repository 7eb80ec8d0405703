import { resolve } from "node:path";
import { readReplay } from "../server/files.js";
import type { Run } from "../server/run-folder.js";
import { describeHarness, describeSource, describeTeam } from "../server/run-terms.js";
import { MEASURES, Sample, scoresOf } from "../trainer/statistics.js";
import { oneLine, plural } from "./output.js";
import { COLUMNS, describeUnits, figure, interval, textTable } from "./tables.js";

export function runAsJson({ folder, manifest, episodes }: Run): object {
  const sample = new Sample(episodes);
  const scores = Object.entries(scoresOf(sample));
  const { scenario, team, track, seed } = manifest;
  return {
    summary: {
      folder: resolve(folder),
      scenario: "family" in scenario ? scenario.family : scenario.path,
      split: "family" in scenario ? scenario.split : null,
      team: team.map(({ policy }) => policy),
      harness: describeHarness(manifest),
      track,
      seed,
      episodes: episodes.length,
      ...Object.fromEntries(scores.map(([measure, { mean }]) => [measure, mean])),
      intervals: Object.fromEntries(
        scores.map(([measure, { low, high }]) => [measure, low === null ? null : [low, high]]),
      ),
      units: sample.units,
    },
    episodes: episodes.map(({ bytes, ...row }) => ({ ...row, replay: resolve(folder, row.replay) })),
  };
}

export function runAsText({ manifest, episodes }: Run): string[] {
  const sample = new Sample(episodes);
  const scores = scoresOf(sample);
  const rows = MEASURES.map((measure) => {
    const { title, digits } = COLUMNS[measure];
    return [title, figure(scores[measure].mean, digits), interval(scores[measure], digits)];
  });
  const { scenario, track, seed, repeats } = manifest;
  const repeated = repeats > 1 ? ` (${plural(manifest.episodes, "task")}, ${repeats} times each)` : "";
  return [
    oneLine(
      `${describeTeam(manifest)} on ${describeSource(scenario)}: ${plural(episodes.length, "episode")}${repeated}`,
    ),
    oneLine(`${track} track, ${describeHarness(manifest)} harness, seed ${seed}`),
    "",
    textTable([["", "mean", describeUnits(sample.units)], ...rows], [1]),
  ];
}

export interface Dialogue {
  readonly episode: string;
  readonly instruction: string;
  readonly messages: readonly { tick: number; agent: string; text: string }[];
}

export function firstDialogue({ folder, episodes }: Run): Dialogue {
  const { id, replay } = episodes[0]!;
  const { scenario, events } = readReplay(resolve(folder, replay));
  const messages = events
    .filter((event) => event.type === "message")
    .map(({ tick, agent, text }) => ({ tick, agent, text }));
  return { episode: id, instruction: scenario.instruction, messages };
}

export function dialogueAsText({ episode, instruction, messages }: Dialogue): string[] {
  const width = String(messages.at(-1)?.tick).length;
  const lines = messages.map(({ tick, agent, text }) => `  tick ${String(tick).padStart(width)}  ${agent}: ${text}`);
  return [`Dialogue of ${episode}`, instruction, "", ...(lines.length > 0 ? lines : ["  Nobody spoke."])].map(oneLine);
}
