// Reads the pairs of episodes in which a person marked one as better, and finds the decisions at which they differ.
import type { Harness } from "../agents/harness/schema.js";
import { messagesOf } from "../agents/llm/consult.js";
import { isFolder, readReplay } from "../server/disk/files.js";
import { asAssistant, type Example, harnessFor, type SftRequest, wordedExamples } from "../server/replays/sft.js";
import { type NamedReplay, PREFERENCES_FILE, readMarks } from "../server/viewer/preferences.js";
import { ReplayIndex } from "../server/viewer/replay-index.js";
import { InputError, quote } from "../sim/errors.js";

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
  for (const { a, b, better } of readMarks(replayIndex.marksFile())) {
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
  return { preferences, stale };
}

const situationOf = ({ decision, prompt }: Example): string => JSON.stringify([decision.tick, decision.agent, prompt]);

/** A row for each decision at which a seat had the same prompt in both episodes, but gave different commands. */
async function divergences({ better, worse }: Preference, harness: Harness): Promise<string[]> {
  const examplesIn = (file: string): Promise<Example[]> => wordedExamples(file, readReplay(file), harness);
  const others = new Map((await examplesIn(worse)).map((example) => [situationOf(example), example]));
  return (await examplesIn(better)).flatMap((chosen) => {
    const rejected = others.get(situationOf(chosen));
    if (!rejected || rejected.decision.command === chosen.decision.command) return [];
    const row = {
      prompt: messagesOf(chosen.prompt),
      chosen: asAssistant(chosen.reply),
      rejected: asAssistant(rejected.reply),
    };
    return `${JSON.stringify(row)}\n`;
  });
}

/** Yields rows in TRL's conversational preference format. `tell` receives a note on how the marks were used. */
export async function* preferenceRows(
  folder: string,
  request: SftRequest,
  tell: (...lines: string[]) => void,
): AsyncGenerator<string> {
  const harness = await harnessFor(request);
  const { preferences, stale } = readPreferences(folder);
  const decided = preferences.filter(({ isTie }) => !isTie);
  const marks = preferences.length + stale.length;
  if (marks === 0) {
    throw new InputError(
      `${folder} has no preference. In cohabit view, compare two of its episodes and mark the better.`,
    );
  }
  let [rows, used] = [0, 0];
  for (const preference of decided) {
    const found = await divergences(preference, harness);
    rows += found.length;
    used += Math.min(1, found.length);
    yield found.join("");
  }
  const account = [
    ...stale.map((why) => `Left out: ${why}`),
    `Marks: ${marks}. Used: ${used}. Ties: ${preferences.length - decided.length}. Out of date: ${stale.length}. ` +
      `With no prompt in common that was answered differently: ${decided.length - used}. Rows: ${rows}.`,
  ];
  if (rows === 0) throw new InputError([...account, "Mark pairs that play the same task."].join("\n"));
  tell(...account);
}
