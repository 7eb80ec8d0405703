// An evaluation is the run that `cohabit run` would play, with the training's seed.

import { digestOf } from "../../server/disk/names.js";
import { isPerson, isPython, isRemote, nameSince } from "../../server/formats/agent-names.js";
import { loadPlugins } from "../../server/plugins/load.js";
import { planRun, type RunPlan } from "../../server/runs/plan.js";
import type { RunRequest } from "../../server/runs/request.js";
import { findTasks, seatsNeeded } from "../../server/tasks/find.js";
import { readLaws, withLaws } from "../../server/team/harness.js";
import { seatsOf } from "../../server/team/seats.js";
import { InputError, quote } from "../../sim/errors.js";
import { SELF } from "../core/recipe.js";
import { isHeldOut } from "../held-out.js";
import type { Evaluation, StudyRow } from "./file.js";

const DEFAULT_SEATS = 2;

export type EvaluationFlags = Pick<RunRequest, "plugin" | "llmUrl" | "temperature" | "maxTokens" | "policyServer">;

export interface EvaluatedAgent {
  readonly row: StudyRow;
  /** The agent, as `--team` names it. */
  readonly agent: string;
  /** The files of the laws and the pool that its training made. */
  readonly laws?: string;
  readonly pool?: string;
  readonly seed: number;
  /** The version of Cohabit whose names of agents the study uses. By default, this one. */
  readonly version?: string;
}

/** Runs `work`, and says in which part of the study an error in its input lies. */
export async function within<Result>(place: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`In ${place}: ${error.message}`) : error;
  }
}

export const placeOf = (evaluation: Evaluation, row: StudyRow): string =>
  `the evaluation ${quote(evaluation.name)} of ${quote(row.name)}`;

/**
 * Plans an evaluation's run. The agent takes every seat, or only the first if there is a partner, who plays under its
 * default harness. Where the evaluation and the row both give a setting, the evaluation's holds.
 */
export async function planEvaluation(
  evaluation: Evaluation,
  { row, agent, laws, pool, seed, version }: EvaluatedAgent,
  { plugin, llmUrl, temperature, maxTokens, policyServer }: EvaluationFlags,
  out?: string,
): Promise<RunPlan> {
  const {
    folder,
    scenario,
    split,
    episodes,
    repeats,
    harness = row.harness,
    routed,
    partner: named = row.partner,
  } = evaluation;
  const partner = named === SELF ? undefined : named;
  const conditions = { ...evaluation.conditions, ...row.conditions, ...evaluation.ownConditions };
  const absent = [agent, partner ?? agent].find((policy) => isRemote({ policy }) || isPerson({ policy }));
  if (absent) throw new InputError(`A study cannot wait for a ${absent} seat. Use cohabit run or cohabit serve.`);
  const flags = { llmUrl, temperature, maxTokens, policyServer };
  await loadPlugins(plugin);
  const needed = await seatsNeeded((await findTasks(scenario, split, 1)).task(0));
  const seats = needed ?? Math.max(row.recipe?.teamSizes[0] ?? DEFAULT_SEATS, partner ? DEFAULT_SEATS : 1);
  const team = Array.from({ length: seats }, (_, seat) => nameSince(version, (seat > 0 && partner) || agent));
  const details = team.map((_, seat) => ({ ...(seat > 0 && partner ? {} : row.seat), folder }));
  const own = { ...flags, details, harness, laws: row.laws, pool: routed ? pool : undefined };
  const plan = await planRun({ ...conditions, ...own, team, scenario, split, episodes, repeats, seed, plugin, out });
  const learned = laws === undefined ? [] : readLaws(laws);
  const players = partner ? seatsOf({ ...own, team: team.slice(0, 1) }) : plan.team;
  const seated = [
    ...players.map((seat) => ({ ...seat, harness: withLaws(seat.harness, learned) })),
    ...(partner ? seatsOf({ ...flags, team: team.slice(1), details: details.slice(1) }) : []),
  ];
  const records = plan.manifest.team.map((record, seat) => ({ ...record, harness: seated[seat]!.harness }));
  return { ...plan, team: seated, manifest: { ...plan.manifest, team: JSON.parse(JSON.stringify(records)) } };
}

export function isTest({ manifest: { scenario } }: RunPlan): boolean {
  return "family" in scenario ? scenario.split === "test" : scenario.files.some(({ id }) => isHeldOut(id));
}

/** A digest of everything that affects the results. File paths are left out, so a study can be moved. */
export function termsOf({ manifest }: RunPlan): string {
  const { cohabit, scenario, team, ...rest } = manifest;
  return digestOf({
    ...rest,
    scenario: "family" in scenario ? scenario : scenario.files,
    team: team.map(({ policy, harness, digest, sampling }) => [
      // A Python digest is of the module, which may define several agents.
      isPython({ policy }) ? [policy, digest] : (digest ?? policy),
      harness,
      ...(sampling ? [sampling] : []),
    ]),
  });
}
