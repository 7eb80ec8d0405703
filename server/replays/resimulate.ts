// Plays recorded decisions again, so that each seat's memory is rebuilt as it was at the time.
import { type Driver, drive, type SeatHooks } from "../../agents/drive.js";
import { expand } from "../../agents/harness/macros.js";
import type { Harness } from "../../agents/harness/schema.js";
import { Match } from "../../agents/match.js";
import type { Decision } from "../../agents/policy.js";
import { conditionsFor, type Member } from "../../agents/team.js";
import { WorkError } from "../../scenarios/disk/errors.js";
import { InputError, quote } from "../../sim/errors.js";
import { init } from "../../sim/init.js";
import type { RecordedDecision, Replay } from "../../sim/replay/format.js";
import { verifyReplay } from "../../sim/verify.js";
import { inFile } from "../disk/files.js";
import { pluginHint, requirePlugins } from "../plugins/load.js";

export type Step = Pick<RecordedDecision, "tick" | "agent" | "command" | "macro">;
export type Setting = Pick<Replay, "scenario" | "seed" | "track" | "conditions">;

/** Refuses a replay that does not resimulate exactly. `done` completes the message "FILE cannot be …". */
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
  return Match.start(scenario, team, { seed, track, conditions, record, isRecorded: true });
}

/** A step's command under this harness: the macro that was called if the harness has it, else the plain command. */
export function commandUnder({ tools }: Harness, { command, macro }: Step): string {
  return macro !== undefined && expand(tools.macros, macro)?.[0] === command ? macro : command;
}

/** Returns a function that finds the recorded step for a decision, by tick and agent. */
function stepFinder<Found extends Step>(steps: readonly Found[]): (decision: Decision) => Found | undefined {
  const byTurn = new Map(steps.map((step) => [`${step.tick} ${step.agent}`, step]));
  return ({ observation }) => byTurn.get(`${observation.tick} ${observation.self.name}`);
}

/**
 * A `decide` hook that plays `steps`, and leaves other decisions to the policies. For a seat that `isAsked`, the policy
 * is also asked at recorded steps, so that its state and random stream advance as they originally did. A seat that
 * `isRecurrent` is always asked, and keeps its new state even if it would have chosen another command.
 */
export function following(
  steps: readonly Step[],
  isAsked: (seat: number) => boolean,
  isRecurrent: (seat: number) => boolean = () => false,
): NonNullable<SeatHooks["decide"]> {
  const stepFor = stepFinder(steps);
  return async (decision, seat, askPolicy) => {
    const step = stepFor(decision);
    if (!step) return askPolicy();
    const command = commandUnder(decision.harness, step);
    const choice = isAsked(seat) || isRecurrent(seat) ? await askPolicy() : undefined;
    return choice?.command === command ? choice : { command, state: isRecurrent(seat) ? choice?.state : undefined };
  };
}

export interface Resimulation<Recorded extends Step> extends Pick<Driver, "afterStep" | "lastTick" | "leaveRunning"> {
  /** Called for each decision, with its recorded step and that step's command under the seat's harness. */
  visit?(decision: Decision, seat: number, step: Recorded, command: string): unknown;
  /** Whether to ask the policies too, so that their state and random streams advance as they originally did. */
  readonly asksPolicies?: boolean;
}

/**
 * Plays recorded steps on a match that has just been restarted. It stops after the last of them or at `lastTick`. It returns
 * false, and stops early, if the agents come to decide at other times than they did.
 */
export async function resimulate<Recorded extends Step>(
  match: Match,
  steps: readonly Recorded[],
  { visit, asksPolicies = false, ...driver }: Resimulation<Recorded> = {},
): Promise<boolean> {
  const { episode } = match;
  const agentsByTick = new Map<number, string[]>();
  for (const { tick, agent } of steps) agentsByTick.set(tick, [...(agentsByTick.get(tick) ?? []), agent]);
  const turns = [...agentsByTick];
  const [stepFor, follow] = [stepFinder(steps), following(steps, () => asksPolicies)];
  let played = 0;
  await drive(match, {
    ...driver,
    until() {
      const [tick, agents] = turns[played] ?? [];
      if (episode.tick !== tick || episode.due.join() !== agents!.join()) return true;
      played++;
      return false;
    },
    async decide(decision, seat, askPolicy) {
      const step = stepFor(decision)!;
      const visiting = visit?.(decision, seat, step, commandUnder(decision.harness, step));
      if (visiting instanceof Promise) await visiting;
      return follow(decision, seat, askPolicy);
    },
  });
  return played === turns.length || turns[played]![0] >= (driver.lastTick ?? Infinity);
}
