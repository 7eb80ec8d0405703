// A run with --pool: each task is played under the sibling harness that the pool ranks first for it.
import { firstChoice, type Pool, parsePool } from "../../agents/harness/pool.js";
import type { Harness } from "../../agents/harness/schema.js";
import { taskConditions } from "../../agents/harness/task-conditions.js";
import { recordOf } from "../../agents/team.js";
import type { Replay } from "../../sim/replay/format.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { readDocument } from "../disk/files.js";
import { isStudied } from "../formats/agent-names.js";
import type { Manifest } from "../formats/run-folder.js";
import type { Seat } from "./seat.js";

const MAX_BYTES = 16_000_000;

type Seated = Pick<Seat, "policy" | "harness">;

export function readPool(path: string): Pool {
  return readDocument(path, parsePool, MAX_BYTES);
}

/** The seats that take `--harness`: those of the agents under study, or all of a team of built-in agents. */
export function studiedSeats(team: readonly Pick<Seat, "policy">[]): number[] {
  return team.flatMap((seat, index) => (isStudied(seat) || !team.some(isStudied) ? index : []));
}

export function underHarness<Each extends Seated>(team: readonly Each[], change: (own: Harness) => Harness): Each[] {
  const seats = studiedSeats(team);
  return team.map((seat, index) => (seats.includes(index) ? { ...seat, harness: change(seat.harness) } : seat));
}

/** The team under the pool's best harness for this task. Each seat keeps its own laws. */
export function routedTeam<Each extends Seated>(team: readonly Each[], pool: Pool, scenario: Scenario): Each[] {
  const sibling = firstChoice(pool, taskConditions(scenario));
  return underHarness(team, ({ laws }) => ({ ...sibling, laws }));
}

/** A run's seats as they played one of its tasks, whether or not it had a pool. */
export function asPlayed<Each extends Seated>(team: readonly Each[], { pool }: Manifest, scenario: Scenario): Each[] {
  return pool ? routedTeam(team, parsePool(pool), scenario) : [...team];
}

/** Rewrites a routed replay so that its team matches the manifest's, and each decision names the harness used. */
export function recordRouting(replay: Replay, team: readonly Seat[]): Replay {
  const listed = team.map(({ policy, harness }) => recordOf({ name: policy, harness }));
  const played = new Map(replay.scenario.agents.map(({ name }, seat) => [name, seat]));
  const decisions = replay.decisions.map((decision) => {
    const seat = played.get(decision.agent)!;
    const { harness } = replay.team[seat]!;
    return harness === listed[seat]!.harness ? decision : { ...decision, harness };
  });
  return { ...replay, team: listed, decisions };
}
