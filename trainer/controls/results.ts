// Scores the rows of `cohabit controls`, pairs each with the team's own run, and gives each a verdict.
import { resolve } from "node:path";
import type { Run } from "../../server/formats/run-folder.js";
import { describeSource, describeTeam } from "../../server/formats/run-terms.js";
import { describeConditions } from "../../sim/scenario/conditions.js";
import { type ComparedRun, comparedRunOf, notesOnLosses, pairsOf } from "../compare.js";
import { passesOf } from "../passes.js";
import { differencesOf, Sample, type Scores, scoresOf, type Units } from "../statistics.js";
import type { ControlRow, ControlsPlan } from "./plan.js";
import { type ControlFigures, LEVELS, levelOf, type NeedVerdict, needOf, recoveryOf, speedOf } from "./verdicts.js";
import { conclusionOf, sentenceOf } from "./wording.js";

/** Fewer pairs than this can all differ by the same number of ticks, which would give an interval of no width. */
const MIN_TIMED_PAIRS = 5;

export interface ControlsResults {
  readonly folder: string;
  readonly scenario: string;
  readonly team: string;
  readonly conditions: string;
  /** The number of episodes in each row. */
  readonly episodes: number;
  readonly units: Units;
  readonly rows: readonly (ControlFigures & { readonly sentence: string })[];
  /** Which agents the tasks need, and whether they need talk, in words. */
  readonly conclusion: string;
  readonly notes: readonly string[];
}

const pairedWith = (run: ComparedRun, other: ComparedRun) => pairsOf(run.episodes, run, other);

function needIn(run: ComparedRun, team: ComparedRun): NeedVerdict {
  const pairs = new Sample(pairedWith(run, team));
  return needOf({
    team: pairs.share(({ other }) => other.success),
    difference: differencesOf(pairs).success,
    ratio: pairs.ratio(
      ({ row }) => Number(row.success),
      ({ other }) => Number(other.success),
    ),
  });
}

function extraTicksOf(run: ComparedRun, team: ComparedRun): ControlFigures["extraTicks"] {
  const pairs = pairedWith(run, team).filter(({ row, other }) => row.success && other.success);
  if (pairs.length < MIN_TIMED_PAIRS) return null;
  return { ...differencesOf(new Sample(pairs)).ticks, pairs: pairs.length };
}

/** `played` has a finished run for each of the plan's rows. */
export function controlsResults(
  { folder, rows, notes }: Pick<ControlsPlan, "folder" | "rows" | "notes">,
  played: readonly Run[],
): ControlsResults {
  const runs = played.map((run, index) => comparedRunOf(run, rows[index]!.title));
  const team = runs[0]!;
  const talkOff = runs[rows.findIndex(({ kind }) => kind === "talk_off")];
  const less = (run: ComparedRun, other: ComparedRun): Scores => differencesOf(new Sample(pairedWith(run, other)));
  const verdictOf = ({ kind }: ControlRow, run: ComparedRun, { success }: Scores): ControlFigures["verdict"] => {
    if (kind === "team") return null;
    if (kind === "idle" || kind === "talk_off" || kind === "talk_swapped") return needIn(run, team);
    if (kind !== "secrets_shared") return levelOf(success, LEVELS[kind]);
    return recoveryOf(needIn(talkOff!, team), less(run, talkOff!).success, less(run, team).success);
  };
  const figures = rows.map((row, index): ControlFigures => {
    const run = runs[index]!;
    const scores = scoresOf(new Sample(run.episodes));
    const extraTicks = run === team ? null : extraTicksOf(run, team);
    return {
      ...row,
      folder: resolve(run.folder),
      scores,
      passes: passesOf(run),
      difference: run === team ? null : less(run, team),
      extraTicks,
      verdict: verdictOf(row, run, scores),
      speed: speedOf(extraTicks),
    };
  });
  const isSilent = team.manifest.team.length > 1 && team.episodes.every(({ messages }) => messages === 0);
  return {
    folder: resolve(folder),
    scenario: describeSource(team.manifest.scenario),
    team: describeTeam(team.manifest),
    conditions: describeConditions(team.manifest.conditions),
    episodes: team.episodes.length,
    units: new Sample(team.episodes).units,
    rows: figures.map((row) => ({ ...row, sentence: sentenceOf(row, figures[0]!) })),
    conclusion: conclusionOf(figures),
    notes: [
      ...notes,
      ...(isSilent ? ["The team never spoke, so taking talk away could cost it nothing."] : []),
      ...runs.flatMap(notesOnLosses),
    ],
  };
}
