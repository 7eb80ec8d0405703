// Reads the pairs of episodes in which a person marked one as better, and finds the decisions at which they differ.

import { realpathSync } from "node:fs";
import { relative } from "node:path";
import type { Harness } from "../agents/harness/schema.js";
import { isFolder } from "../server/disk/files.js";
import { loadReplay } from "../server/rebuild/load-replay.js";
import { type Example, harnessFor, lineOf, type SftRequest, wordedExamples } from "../server/replays/sft.js";
import { isOutside, type NamedReplay, PREFERENCES_FILE } from "../server/viewer/preferences.js";
import { ReplayIndex } from "../server/viewer/replay-index.js";
import { InputError, quote } from "../sim/errors.js";
import type { Replay } from "../sim/replay/format.js";
import { describeConditions } from "../sim/scenario/conditions.js";
import { groupBy } from "./statistics.js";

export interface Preference {
  /** The files of the two replays. In a tie, their order means nothing. */
  readonly better: string;
  readonly worse: string;
  readonly isTie: boolean;
}

export interface Preferences {
  readonly preferences: readonly Preference[];
  /** For each mark that is no longer valid, the reason. */
  readonly stale: readonly string[];
  /** How many marks compare one of the folder's episodes with one of another run. */
  readonly acrossRuns: number;
}

/** Reads the valid marks in a folder that was viewed or served. */
export function readPreferences(folder: string): Preferences {
  if (!isFolder(folder)) throw new InputError(`${folder} is a file. Give the folder that holds ${PREFERENCES_FILE}.`);
  const replayIndex = new ReplayIndex(folder);
  replayIndex.list();
  const faultOf = ({ key, hash }: NamedReplay): string | undefined => {
    const entry = replayIndex.entry(key);
    if (!entry) return `${quote(key)} is gone, or cannot be read.`;
    if (entry.hash !== hash) return `${quote(key)} has changed since it was marked.`;
    return entry.interrupted && `${quote(key)} was interrupted.`;
  };
  const [preferences, stale]: [Preference[], string[]] = [[], []];
  const marks = replayIndex.marks();
  const own = marks.filter(({ a, b }) => !isOutside(a) && !isOutside(b));
  for (const { a, b, better } of own) {
    const fault = faultOf(a) ?? faultOf(b);
    const [first, second] = better === "b" ? [b, a] : [a, b];
    if (fault) stale.push(fault);
    else
      preferences.push({
        better: replayIndex.fileOf(first.key)!,
        worse: replayIndex.fileOf(second.key)!,
        isTie: better === "tie",
      });
  }
  return { preferences, stale, acrossRuns: marks.length - own.length };
}

const situationOf = ({ decision, prompt }: Example): string => JSON.stringify([decision.tick, decision.agent, prompt]);

/** A row for each decision at which a seat had the same prompt in both episodes, but gave different commands. */
async function divergences({ better, worse }: Preference, harness: Harness): Promise<string[]> {
  const examplesIn = async (file: string): Promise<Example[]> => wordedExamples(file, await loadReplay(file), harness);
  const others = new Map((await examplesIn(worse)).map((example) => [situationOf(example), example]));
  return (await examplesIn(better)).flatMap((chosen) => {
    const rejected = others.get(situationOf(chosen));
    if (!rejected || rejected.decision.command === chosen.decision.command) return [];
    return lineOf(chosen.prompt, { chosen: chosen.reply, rejected: rejected.reply });
  });
}

/** Why two episodes have no prompt in common that was answered differently. */
function whyNoRow(a: Replay, b: Replay): string {
  const differ = (part: (replay: Replay) => unknown): boolean => JSON.stringify(part(a)) !== JSON.stringify(part(b));
  if (differ(({ scenario: { instruction, house, objects, goal } }) => [instruction, house, objects, goal]))
    return "they play different tasks. Mark pairs that play the same task.";
  if (!differ(({ decisions }) => decisions.map(({ tick, agent, command }) => [tick, agent, command])))
    return "the agents gave the same commands in both.";
  const [first, second] = [a, b].map(({ conditions }) => describeConditions(conditions) || "none").sort();
  if (first !== second)
    return `their conditions differ (${first}; ${second}), and so do their prompts. Mark pairs with the same conditions.`;
  if (a.track !== b.track) return "their tracks differ, and so do their prompts. Mark pairs on the same track.";
  if (differ(({ scenario }) => scenario))
    return "their agents, limits or other settings differ, and so do their prompts. Mark pairs with the same settings.";
  const bySeed = a.seed === b.seed ? "" : ", or their different seeds made them part before any command did";
  return `where they part, one command was refused or is not offered by the harness${bySeed}.`;
}

/** A line for each cause of marks giving no row, with one pair as an example. */
async function explainUnused(folder: string, unused: readonly Preference[]): Promise<string[]> {
  const nameOf = (file: string): string => quote(relative(realpathSync(folder), file));
  const causes = new Map<Preference, string>();
  for (const each of unused) causes.set(each, whyNoRow(await loadReplay(each.better), await loadReplay(each.worse)));
  const byCause = groupBy(unused, (each) => causes.get(each)!);
  return [...byCause].map(([cause, [first, ...others]]) => {
    const more = others.length > 0 ? `, or from ${others.length} more` : "";
    return `No row from ${nameOf(first!.better)} and ${nameOf(first!.worse)}${more}: ${cause}`;
  });
}

/** Yields rows in TRL's conversational preference format. `tell` receives a note on how the marks were used. */
export async function* preferenceRows(
  folder: string,
  request: SftRequest,
  tell: (...lines: string[]) => void,
): AsyncGenerator<string> {
  const harness = await harnessFor(request);
  const { preferences, stale, acrossRuns } = readPreferences(folder);
  const advice = `Marks against another run's episodes: ${acrossRuns}. To use them, give the folder that holds both runs.`;
  const decided = preferences.filter(({ isTie }) => !isTie);
  const marks = preferences.length + stale.length;
  if (marks === 0 && acrossRuns > 0) throw new InputError(advice);
  if (marks === 0) {
    throw new InputError(
      `${folder} has no preference. In cohabit view, compare two of its episodes and mark the better.`,
    );
  }
  let rows = 0;
  const unused: Preference[] = [];
  for (const preference of decided) {
    const found = await divergences(preference, harness);
    rows += found.length;
    if (found.length === 0) unused.push(preference);
    yield found.join("");
  }
  const account = [
    ...stale.map((why) => `Left out: ${why}`),
    ...(await explainUnused(folder, unused)),
    ...(acrossRuns > 0 ? [advice] : []),
    `Marks: ${marks}. Used: ${decided.length - unused.length}. Ties: ${preferences.length - decided.length}. Out of date: ${stale.length}. ` +
      `With no prompt in common that was answered differently: ${unused.length}. Rows: ${rows}.`,
  ];
  if (rows === 0) throw new InputError(account.join("\n"));
  tell(...account);
}
