// Why a team fails: diagnoses its saved episodes, writes the diagnoses beside them, and ranks the classes.
import { setImmediate } from "node:timers/promises";
import pLimit from "p-limit";
import { WorkError } from "../../scenarios/disk/errors.js";
import { writeAnalysis } from "../../server/formats/analysis-file.js";
import { MissingPlugin } from "../../server/plugins/load.js";
import { loadReplay } from "../../server/rebuild/load-replay.js";
import { InputError } from "../../sim/errors.js";
import type { Replay } from "../../sim/replay/format.js";
import type { Analyst, Diagnosis, ErrorClass } from "./analyst.js";
import { type EpisodeErrorCounts, type ErrorExample, type Ranking, rankClasses } from "./ranking.js";
import { SavedEpisodes } from "./saved.js";

export interface WhyReport extends Ranking {
  readonly analyst: string;
  readonly teams: readonly string[];
  readonly episodes: number;
  readonly failed: number;
  /** How many claims the traces supported, and how many were dropped. */
  readonly diagnoses: number;
  readonly dropped: number;
  /** Episodes that are left out: a model's reply could not be read, or a server cut them off. */
  readonly unreadable: number;
  readonly interrupted: number;
  /** Files that could not be analysed or written, and harnesses that could not be found. */
  readonly problems: readonly string[];
}

interface WhyControls {
  readonly concurrency: number;
  readonly onEpisode?: () => void;
}

function tallyOf(file: string, { result, decisions }: Replay, diagnoses: readonly Diagnosis[]): EpisodeErrorCounts {
  const errors = new Map<ErrorClass, { count: number; first: ErrorExample }>();
  for (const { class: kind, step, evidence } of diagnoses) {
    const { tick, agent, command } = decisions[step]!;
    const first = { replay: file, decision: step, tick, agent, command, evidence };
    if (!errors.has(kind)) errors.set(kind, { count: 0, first });
    errors.get(kind)!.count++;
  }
  return { success: result.success, progress: result.progress, errors };
}

/** Diagnoses every episode under a path. A bad file is reported and skipped, unless all are bad, when the first error is thrown. */
export async function explainEpisodes(
  files: readonly string[],
  analyst: Analyst,
  { concurrency, onEpisode }: WhyControls,
): Promise<WhyReport> {
  const saved = new SavedEpisodes();
  const teams = new Set<string>();
  const counts = { diagnoses: 0, dropped: 0, unreadable: 0, interrupted: 0 };
  const errors: Error[] = [];

  async function attempt<Value>(work: () => Value | Promise<Value>): Promise<Value | undefined> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof MissingPlugin || !(error instanceof InputError || error instanceof WorkError)) throw error;
      errors.push(error);
      return undefined;
    }
  }

  async function study(file: string): Promise<EpisodeErrorCounts | undefined> {
    // Yields to the event loop, so that a progress bar can draw and the physics engine's memory can be freed.
    await setImmediate();
    const replay = await attempt(() => loadReplay(file));
    if (replay?.interrupted) counts.interrupted++;
    const trace = replay && !replay.interrupted && (await attempt(() => saved.traceOf(file, replay)));
    if (!trace) return undefined;
    const { diagnoses, dropped, isUnreadable } = await analyst.diagnose(trace);
    if (isUnreadable) {
      counts.unreadable++;
      return undefined;
    }
    teams.add(replay.team.map(({ policy }) => policy).join(" + "));
    counts.diagnoses += diagnoses.length;
    counts.dropped += dropped;
    await attempt(() =>
      writeAnalysis(file, replay, { diagnoses: { analyst: analyst.name, claims: diagnoses, dropped } }),
    );
    return tallyOf(file, replay, diagnoses);
  }

  const limit = pLimit(concurrency);
  const studied = await limit.map(files, (file) => study(file).finally(onEpisode)).finally(() => limit.clearQueue());
  const tallies = studied.filter((tally) => tally !== undefined);
  if (tallies.length + counts.unreadable + counts.interrupted === 0 && errors[0]) throw errors[0];
  const unknown = [...saved.unknownHarnesses].map(
    (name) => `The harness ${JSON.stringify(name)} is in no manifest, so what was on offer was worked out under base.`,
  );
  return {
    analyst: analyst.name,
    teams: [...teams].filter(Boolean).sort(),
    episodes: tallies.length,
    failed: tallies.filter(({ success }) => !success).length,
    ...counts,
    ...rankClasses(tallies),
    problems: [...unknown, ...new Set(errors.map(({ message }) => message))],
  };
}
