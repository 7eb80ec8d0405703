// Takes a team through decisions that were already made, so that each seat comes to know what it knew then.

import { expand } from "../agents/harness/macros.js";
import type { Harness } from "../agents/harness/schema.js";
import { type Intercept, Match } from "../agents/match.js";
import type { Decision } from "../agents/policy.js";
import { conditionsFor, type Member } from "../agents/team.js";
import { InputError, quote } from "../sim/errors.js";
import { init } from "../sim/init.js";
import type { RecordedDecision, Replay } from "../sim/replay/format.js";
import { verifyReplay } from "../sim/replay/verify.js";
import { WorkError } from "./errors.js";
import { inFile } from "./files.js";
import { pluginHint, requirePlugins } from "./plugins.js";

export type Step = Pick<RecordedDecision, "tick" | "agent" | "command" | "macro">;
export type Setting = Pick<Replay, "scenario" | "seed" | "track" | "conditions">;

/** Refuses a replay that does not come out the same when it is simulated. `done` is what cannot then be done to it. */
export async function requireExact(file: string, replay: Replay, done: string): Promise<void> {
  requirePlugins(file, replay);
  await init();
  const difference = inFile(file, () => verifyReplay(replay));
  if (!difference) return;
  const { tick, description } = difference;
  throw new WorkError(
    `${file} cannot be ${done}: it first differs at tick ${tick}: ${description}${pluginHint(replay)}`,
  );
}

export function restart(
  { scenario, seed, track, conditions }: Setting,
  team: readonly Member[],
  { record = true } = {},
): Match {
  if (conditionsFor(team, conditions)?.control !== conditions?.control) {
    const { name } = team.find(({ harness }) => harness.control)!.harness;
    throw new InputError(`The harness ${quote(name)} is for centralised control, which is fixed for an episode.`);
  }
  return Match.start(scenario, team, { seed, track, conditions, record });
}

/** The macro that was called, if this harness has it too. */
export function commandUnder({ tools }: Harness, { command, macro }: Step): string {
  return macro !== undefined && expand(tools.macros, macro)?.[0] === command ? macro : command;
}

/** Finds the step that answers a decision. */
export function stepFinder<Found extends Step>(steps: readonly Found[]): (decision: Decision) => Found | undefined {
  const byTurn = new Map(steps.map((step) => [`${step.tick} ${step.agent}`, step]));
  return ({ observation }) => byTurn.get(`${observation.tick} ${observation.self.name}`);
}

/**
 * Answers from `steps`, and leaves other decisions to the policies. A seat that `isAsked` has its policy answer all
 * along, so that its state and random stream are where they were.
 */
export function following(steps: readonly Step[], isAsked: (seat: number) => boolean): Intercept {
  const stepFor = stepFinder(steps);
  return async (decision, seat, usual) => {
    const step = stepFor(decision);
    if (!step) return usual();
    const command = commandUnder(decision.harness, step);
    const choice = isAsked(seat) ? await usual() : undefined;
    return choice?.command === command ? choice : { command };
  };
}
