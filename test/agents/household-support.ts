import { BASE_HARNESS, type Decision, Match, type Member, member } from "../../agents/index.js";
import { findFamily } from "../../scenarios/index.js";
import type { Conditions, Replay, Scenario } from "../../sim/index.js";

export const team = (names: string): Member[] => names.split(",").map((name) => member(name));

/** Train tasks over a few houses, which take longer to build than to play in. */
export function tasks(count: number, family = "household"): Scenario[] {
  const indexOf = (task: number): number => (task % 6) + 200 * Math.floor(task / 6);
  return Array.from({ length: count }, (_, task) => findFamily(family)!.scenario("train", indexOf(task)));
}

export const play = (scenario: Scenario, members: string | Member[], conditions?: Conditions): Promise<Replay> =>
  Match.start(scenario, typeof members === "string" ? team(members) : members, { conditions }).play();

export async function playAll(
  scenarios: readonly Scenario[],
  members: string | Member[],
  conditions?: Conditions,
): Promise<Replay[]> {
  const replays: Replay[] = [];
  for (const scenario of scenarios) replays.push(await play(scenario, members, conditions));
  return replays;
}

/** The episodes that failed or ran out of time, each with what went wrong. */
export const faultsOf = (replays: readonly Replay[]): string[] =>
  replays
    .filter(({ result }) => !result.success || result.reason !== "agents_done")
    .map(({ scenario, result, failures }) =>
      [scenario.id, result.reason, ...failures.map((f) => f.sentence)].join(" "),
    );

export const meanTicks = (replays: readonly Replay[]): number =>
  replays.reduce((sum, { result }) => sum + result.ticks, 0) / replays.length;

/** A partner who answers each decision by a rule. */
export const partner = (choose: (decision: Decision) => string): Member => ({
  name: "partner",
  harness: BASE_HARNESS,
  policy: { decide: async (decisions) => decisions.map((decision) => ({ command: choose(decision) })) },
});
