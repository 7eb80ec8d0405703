import { resolve } from "node:path";
import { isCustomAgent } from "../../server/formats/agent-names.js";
import { type Losses, lossesOf } from "../../server/formats/lost-episodes.js";
import { type EpisodeRow, plannedTasks, type Run } from "../../server/formats/run-folder.js";
import { describeHarness, describeSource, describeTeam } from "../../server/formats/run-terms.js";
import type { Prices } from "../../server/models/prices.js";
import { loadReplay } from "../../server/rebuild/load-replay.js";
import { describeConditions } from "../../sim/scenario/conditions.js";
import { passesOf } from "../../trainer/passes.js";
import { groupBy, MEASURES, type Measure, Sample, scoresOf } from "../../trainer/statistics.js";
import { oneLine, plural } from "../terminal/output.js";
import { COLUMNS, describeUnits, figure, interval, passRows, textTable } from "../terminal/tables.js";
import { seatSummaries, seatsAsText, totalCost } from "./seats.js";

const BY_TASK: readonly Measure[] = ["success", "progress", "ticks", "decisions", "messages"];
const FAILURES_SHOWN = 3;

/** The means for each value of the `task` tag, in order of name. */
function byTask(episodes: readonly EpisodeRow[]): ({ task: string; episodes: number } & Record<Measure, number>)[] {
  const groups = groupBy(episodes, ({ tags }) => tags.task ?? "(none)");
  return [...groups.keys()].sort(new Intl.Collator("en", { numeric: true }).compare).map((task) => {
    const rows = groups.get(task)!;
    const scores = scoresOf(new Sample(rows));
    const means = Object.fromEntries(MEASURES.map((measure) => [measure, scores[measure].mean]));
    return { task, episodes: rows.length, ...(means as Record<Measure, number>) };
  });
}

function tasksAsText(episodes: readonly EpisodeRow[]): string[] {
  const groups = byTask(episodes);
  if (groups.length < 2) return [];
  const head = ["task", "episodes", ...BY_TASK.map((measure) => COLUMNS[measure].title)];
  const rows = groups.map((group) => [
    group.task,
    `${group.episodes}`,
    ...BY_TASK.map((measure) => figure(group[measure], COLUMNS[measure].digits)),
  ]);
  return ["", textTable([head, ...rows], [...head.keys()].slice(1))];
}

function failuresAsText(episodes: readonly EpisodeRow[]): string[] {
  const failed = episodes.filter(({ failures }) => failures?.length);
  if (failed.length === 0) return [];
  const shown = failed.slice(0, FAILURES_SHOWN).map(({ id, failures }) => oneLine(`  ${id}: ${failures![0]}`));
  const rest = failed.length - shown.length;
  return ["", `${plural(failed.length, "episode")} failed:`, ...shown, ...(rest > 0 ? [`  …and ${rest} more`] : [])];
}

function lossesAsText({ episodes, unscored, tried, share }: Losses): string {
  const line = `Lost to outages and timeouts: ${episodes} of ${plural(tried, "episode")} (${figure(100 * share, 1)}%).`;
  return episodes > 0 ? `${line} The means include the ${episodes - unscored} that finished on a later try.` : line;
}

export function runAsJson(run: Run, prices?: Prices): object {
  const { folder, manifest, episodes } = run;
  const sample = new Sample(episodes);
  const scores = Object.entries(scoresOf(sample));
  const { scenario, team, track, conditions = {}, seed } = manifest;
  const seats = seatSummaries(run, prices);
  return {
    summary: {
      folder: resolve(folder),
      scenario: "family" in scenario ? scenario.family : scenario.path,
      split: "family" in scenario ? scenario.split : null,
      team: team.map(({ policy }) => policy),
      harness: describeHarness(manifest),
      track,
      conditions,
      seed,
      episodes: episodes.length,
      ...Object.fromEntries(scores.map(([measure, { mean }]) => [measure, mean])),
      intervals: Object.fromEntries(
        scores.map(([measure, { low, high }]) => [measure, low === null ? null : [low, high]]),
      ),
      units: sample.units,
      passes: passesOf(run),
      lost: lossesOf(run),
      byTask: byTask(episodes),
      seats,
      cost: totalCost(seats),
    },
    episodes: episodes.map(({ bytes, ...row }) => ({ ...row, replay: resolve(folder, row.replay) })),
  };
}

export function runAsText(run: Run, prices?: Prices): string[] {
  const { manifest, episodes } = run;
  const sample = new Sample(episodes);
  const scores = scoresOf(sample);
  const rows = MEASURES.map((measure) => {
    const { title, digits } = COLUMNS[measure];
    return [title, figure(scores[measure].mean, digits), interval(scores[measure], digits)];
  });
  for (const [title, estimate] of passRows(passesOf(run)))
    rows.push([title, figure(estimate.mean, 3), interval(estimate, 3)]);
  const { scenario, track, seed, repeats } = manifest;
  const conditions = describeConditions(manifest.conditions);
  const repeated = manifest.only
    ? " that failed before"
    : repeats > 1
      ? ` (${plural(plannedTasks(manifest), "task")}, ${repeats} times each)`
      : "";
  return [
    oneLine(
      `${describeTeam(manifest)} on ${describeSource(scenario)}: ${plural(episodes.length, "episode")}${repeated}`,
    ),
    oneLine(`${track} track, ${describeHarness(manifest)} harness, seed ${seed}${conditions && `, ${conditions}`}`),
    "",
    textTable([["", "mean", describeUnits(sample.units)], ...rows], [1]),
    ...(manifest.team.some(isCustomAgent) ? [lossesAsText(lossesOf(run))] : []),
    ...tasksAsText(episodes),
    ...seatsAsText(run, prices),
    ...failuresAsText(episodes),
  ];
}

export interface Dialogue {
  readonly episode: string;
  readonly instruction: string;
  /** What only some agents were told. Left out if all were told the same. */
  readonly secrets?: readonly { knownTo: readonly string[]; text: string }[];
  readonly messages: readonly { tick: number; agent: string; text: string; said?: string }[];
  /** A sentence for each part of the goal that was not met. */
  readonly failures: readonly string[];
}

/** The dialogue of the first episode whose replay was kept or, if none was, of the first episode. */
export async function firstDialogue({ folder, episodes }: Run): Promise<Dialogue> {
  const { id, replay } = episodes.find(({ kept }) => kept !== false) ?? episodes[0]!;
  const { scenario, events, failures } = await loadReplay(resolve(folder, replay));
  const messages = events
    .filter((event) => event.type === "message")
    .map(({ tick, agent, text, said }) => ({ tick, agent, text, said }));
  const ownInstructions = scenario.agents.flatMap(({ name, instruction: text }) =>
    text ? { knownTo: [name], text } : [],
  );
  const secrets = [
    ...ownInstructions,
    ...(scenario.secrets ?? []).flatMap(({ knownTo, text }) => (text ? { knownTo, text } : [])),
  ];
  return {
    episode: id,
    instruction: scenario.instruction,
    ...(secrets.length > 0 && { secrets }),
    messages,
    failures: failures.map(({ sentence }) => sentence),
  };
}

export function dialogueAsText({ episode, instruction, secrets = [], messages, failures }: Dialogue): string[] {
  const width = String(messages.at(-1)?.tick).length;
  const lines = messages.map(({ tick, agent, text, said = text }) => {
    const line = `  tick ${String(tick).padStart(width)}  ${agent}: ${said}`;
    return said === text ? line : `${line} (heard as: ${text})`;
  });
  const talk = lines.length > 0 ? lines : ["  Nobody spoke."];
  const unmet = failures.length > 0 ? ["", "Not met:", ...failures.map((sentence) => `  ${sentence}`)] : [];
  const told = secrets.map(({ knownTo, text }) => `To ${knownTo.join(" and ")}: ${text}`);
  return [`Dialogue of ${episode}`, instruction, ...told, "", ...talk, ...unmet].map(oneLine);
}
