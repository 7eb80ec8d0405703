import { dirname, resolve } from "node:path";
import { drive } from "../../agents/drive.js";
import { shippedHarness } from "../../agents/harness/shipped.js";
import { MEMBER_NAMES, member } from "../../agents/team.js";
import { InputError, quote } from "../../sim/errors.js";
import type { Replay } from "../../sim/replay/format.js";
import { hasSecrets, knowsEverySecret } from "../../sim/scenario/secrets.js";
import type { SeatNeeds } from "../../sim/validation/define.js";
import { isModel, isNetwork } from "../formats/agent-names.js";
import { isRun, readManifest } from "../formats/run-folder.js";
import type { Usage } from "../models/meter.js";
import type { ModelSettings } from "../models/settings.js";
import { loadPlugins, recordsOf } from "../plugins/load.js";
import { isVersion } from "../policy-server/frames.js";
import { loadReplay } from "../rebuild/load-replay.js";
import { membersOf, modelsFor } from "../team/members.js";
import type { Seat } from "../team/seat.js";
import { type EarlierSeat, seatsOf, type TeamRequest } from "../team/seats.js";
import { earlierSeats } from "../team/stored.js";
import { following, requireExact, restart, type Step } from "./resimulate.js";

/** The `policyVersion` of a decision that the user made. */
const GIVEN = "given";

export interface ForkRequest extends TeamRequest, ModelSettings {
  /** The index of the replay's decision at which to branch. Earlier decisions are kept. */
  readonly decision: number;
  readonly command?: string;
  /** The paths of plugins to load. */
  readonly plugin?: readonly string[];
  /** Where the fork will be written. */
  readonly out: string;
}

/** The run folder that contains a replay file, if any. */
function runOf(file: string): string | undefined {
  const folder = dirname(dirname(resolve(file)));
  return isRun(folder) ? folder : undefined;
}

/** The seats that played a replay. The replay has only harness names and law texts, so its run's manifest is used. */
function recordedSeats(file: string, { team }: Replay, request: ForkRequest): EarlierSeat[] {
  const run = runOf(file);
  const manifest = run === undefined ? undefined : readManifest(run);
  const listed = manifest ? earlierSeats(run!, manifest) : [];
  return team.map(({ policy, harness: name = "base", laws = [] }, seat) => {
    if (manifest?.team[seat]?.policy === policy && listed[seat]?.harness?.name === name) return listed[seat];
    const shipped = shippedHarness(name);
    if (shipped || request.harness) {
      return { policy, harness: shipped && { ...shipped, laws: request.laws ? [] : laws.map((text) => ({ text })) } };
    }
    throw new InputError(`${file} was played under the harness ${quote(name)}. Give its file with --harness.`);
  });
}

/** Refuses a network whose weights have changed since it played, as when it was trained further or replaced. */
function requireSameWeights(file: string, { scenario, decisions }: Replay, seats: readonly Seat[]): void {
  seats.forEach(({ policy, network, digest }, seat) => {
    const { name } = scenario.agents[seat]!;
    const last = decisions.findLast(({ agent, policyVersion = "" }) => agent === name && isVersion(policyVersion));
    if (!network || !last || last.policyVersion === digest) return;
    throw new InputError(
      `${policy} was version ${last.policyVersion} when it played ${file}, and is now ${digest}. Give --team to say who plays on.`,
    );
  });
}

/** Refuses an agent that would have been shown more, or less, than the one whose seat it takes. */
function requireSameKnowledge({ scenario, team, conditions = {} }: Replay, seat: number, policy: string): void {
  const needsOf = (name = ""): SeatNeeds => (MEMBER_NAMES.includes(name) ? member(name) : {});
  const [now, before] = [needsOf(policy), needsOf(team[seat]?.policy)];
  const agent = scenario.agents[seat]!;
  const refusal = (why: string): InputError =>
    new InputError(`${policy} cannot take over from ${agent.name}: ${why} is fixed for an episode. Change --team.`);
  const sight = now.sight ?? (before.sight ? "own" : agent.sight);
  if (conditions.sight !== "full" && sight !== agent.sight)
    throw refusal("one sees the whole house and the other does not, and sight");
  if (!hasSecrets(scenario) || conditions.shareSecrets || conditions.control === "centralised") return;
  if (now.knowsSecrets ? !knowsEverySecret(scenario, agent.name) : before.knowsSecrets)
    throw refusal("one is told every secret and the other is not, and who knows them");
}

function seatsFor(file: string, replay: Replay, request: ForkRequest): Seat[] {
  const { scenario, team: recorded } = replay;
  const isKnown =
    recorded.length > 0 &&
    recorded.every((seat) => MEMBER_NAMES.includes(seat.policy) || isModel(seat) || isNetwork(seat));
  const seats = request.team || isKnown ? seatsOf(request, recordedSeats(file, replay, request)) : [];
  if (seats.length !== scenario.agents.length) {
    throw new InputError(`Give --team an agent for each of the seats in ${file}. It has ${scenario.agents.length}.`);
  }
  if (!request.team) requireSameWeights(file, replay, seats);
  for (const [seat, { policy }] of seats.entries()) requireSameKnowledge(replay, seat, policy);
  return seats;
}

/** Copies the kept decisions' notes to the fork, with the original policy and harness where these have changed. */
function restoreNotes(fork: Replay, original: Replay, kept: number): void {
  const intern = (option: number): number => {
    const text = original.optionTexts[option] ?? "";
    const index = fork.optionTexts.indexOf(text);
    return index >= 0 ? index : fork.optionTexts.push(text) - 1;
  };
  original.decisions.slice(0, kept).forEach((decision, index) => {
    const seat = original.scenario.agents.findIndex(({ name }) => name === decision.agent);
    const [before, now] = [original.team[seat], fork.team[seat]!];
    // A decision's `laws` and `cited` are indices into the seat's laws, so they are dropped if those changed.
    const hasOtherLaws = before?.laws?.some((law, place) => law !== now.laws?.[place]);
    fork.decisions[index] = {
      ...(before?.policy !== now.policy && { policyVersion: before?.policy ?? "unknown" }),
      ...(before?.harness && before.harness !== now.harness && { harness: before.harness }),
      ...decision,
      ...(hasOtherLaws && { laws: undefined, cited: undefined }),
      options: decision.options?.map(intern),
    };
  });
}

/** Resimulates a replay up to a decision, and plays on from there. Models are not asked for the kept decisions. */
export async function forkReplay(
  file: string,
  request: ForkRequest,
): Promise<{ original: Replay; fork: Replay; usage?: Usage }> {
  const original = await loadReplay(file);
  const { decisions } = original;
  const turn = decisions[request.decision];
  if (!turn) {
    throw new InputError(`${file} has decisions 0 to ${decisions.length - 1}. Give --decision one of those.`);
  }
  const plugins = await loadPlugins(request.plugin);
  const seats = seatsFor(file, original, request);
  await requireExact(file, original, "forked");
  const fixed: Step[] = decisions.slice(0, request.decision);
  if (request.command !== undefined) fixed.push({ tick: turn.tick, agent: turn.agent, command: request.command });
  const models = await modelsFor(seats, request);
  try {
    const members = await membersOf(seats, models);
    const match = restart(original, members);
    const decide = following(
      fixed,
      (seat) => !isModel(seats[seat]!) && seats[seat]!.policy === original.team[seat]?.policy,
      (seat) => members[seat]!.policy.isRecurrent === true,
    );
    await drive(match, { decide });
    const fork = match.replay();
    fork.plugins = recordsOf(plugins) ?? original.plugins;
    restoreNotes(fork, original, request.decision);
    if (request.command !== undefined) fork.decisions[request.decision]!.policyVersion = GIVEN;
    return { original, fork, usage: models?.usage };
  } finally {
    await models?.close();
  }
}
