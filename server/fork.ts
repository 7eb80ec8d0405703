import { dirname, resolve } from "node:path";
import type { Harness } from "../agents/harness/schema.js";
import { parseHarness, shippedHarness } from "../agents/harness/shipped.js";
import { Match } from "../agents/match.js";
import type { Choice, Decision, Policy } from "../agents/policy.js";
import { MEMBER_NAMES, type Member, member } from "../agents/team.js";
import { InputError, quote } from "../sim/errors.js";
import { init } from "../sim/init.js";
import type { Replay } from "../sim/replay/format.js";
import { verifyReplay } from "../sim/replay/verify.js";
import { WorkError } from "./errors.js";
import { inFile, readReplay } from "./files.js";
import { loadPlugins, pluginHint, recordsOf, requirePlugins } from "./plugins.js";
import { isRun, readManifest } from "./run-folder.js";
import { findHarness } from "./team.js";

/** The `policyVersion` of a decision that the user made. */
const GIVEN = "given";

export interface ForkRequest {
  /** An index into the replay's decisions. Those before it are kept. */
  readonly decision: number;
  readonly command?: string;
  readonly team?: readonly string[];
  readonly harness?: string;
  /** The files of plugins. */
  readonly plugin?: readonly string[];
}

/** A replay only names its harnesses. Their contents are in the manifest of its run, if it is still in one. */
function recordedHarness(file: string, name = "base"): Harness {
  const folder = dirname(dirname(resolve(file)));
  const seat = isRun(folder) ? readManifest(folder).team.find(({ harness }) => harness.name === name) : undefined;
  const harness = seat ? inFile(folder, () => parseHarness(seat.harness)) : shippedHarness(name);
  if (harness) return harness;
  throw new InputError(`${file} was played under the harness ${quote(name)}. Give its file with --harness.`);
}

function teamFor(file: string, { scenario, team: recorded, conditions }: Replay, request: ForkRequest): Member[] {
  const names = request.team ?? recorded.map(({ policy }) => policy).filter((name) => MEMBER_NAMES.includes(name));
  if (names.length !== scenario.agents.length) {
    throw new InputError(
      `Give --team a built-in agent for each of the seats in ${file}. It has ${scenario.agents.length}.`,
    );
  }
  const given = request.harness === undefined ? undefined : findHarness(request.harness);
  return names.map((name, seat) => {
    const next = member(name, given ?? recordedHarness(file, recorded[seat]?.harness));
    const before = recorded[seat]?.policy ?? "";
    const agent = scenario.agents[seat]!;
    const sightCameWithPolicy = MEMBER_NAMES.includes(before) && member(before).sight !== undefined;
    if (conditions?.sight === "full") return next;
    if ((next.sight ?? (sightCameWithPolicy ? "own" : agent.sight)) === agent.sight) return next;
    throw new InputError(
      `${name} cannot take over from ${agent.name}: one sees the whole house and the other does not, and sight is fixed for an episode. Change --team.`,
    );
  });
}

/**
 * Answers from `script`, by tick, and otherwise lets the policy answer. A policy that made the record is asked all
 * along, so that its state and random stream are where they were, and a fork that changes nothing ends the same.
 */
function following(script: ReadonlyMap<number, string>, policy: Policy, madeRecord: boolean): Policy {
  const choose = async (decision: Decision): Promise<Choice> => {
    const command = script.get(decision.observation.tick);
    if (command !== undefined && !madeRecord) return { command };
    const [choice] = await policy.decide([decision]);
    return command === undefined || command === choice!.command ? choice! : { command };
  };
  return { needsGuidance: policy.needsGuidance, decide: (decisions) => Promise.all(decisions.map(choose)) };
}

/** Puts back the notes of the decisions that were kept, and says who made them where the seat has changed hands. */
function restoreNotes(fork: Replay, original: Replay, kept: number): void {
  const intern = (option: number): number => {
    const text = original.optionTexts[option] ?? "";
    const index = fork.optionTexts.indexOf(text);
    return index >= 0 ? index : fork.optionTexts.push(text) - 1;
  };
  original.decisions.slice(0, kept).forEach((decision, index) => {
    const seat = original.scenario.agents.findIndex(({ name }) => name === decision.agent);
    const [before, now] = [original.team[seat], fork.team[seat]!];
    fork.decisions[index] = {
      ...(before?.policy !== now.policy && { policyVersion: before?.policy ?? "unknown" }),
      ...(before?.harness && before.harness !== now.harness && { harness: before.harness }),
      ...decision,
      options: decision.options?.map(intern),
    };
  });
}

/** Plays a replay again up to one of its decisions, and on from there. */
export async function forkReplay(file: string, request: ForkRequest): Promise<{ original: Replay; fork: Replay }> {
  const original = readReplay(file);
  const { scenario, decisions, seed, track, conditions } = original;
  const turn = decisions[request.decision];
  if (!turn) {
    throw new InputError(`${file} has decisions 0 to ${decisions.length - 1}. Give --decision one of those.`);
  }
  const members = teamFor(file, original, request);
  const plugins = await loadPlugins(request.plugin);
  requirePlugins(file, original);
  await init();
  const difference = inFile(file, () => verifyReplay(original));
  if (difference) {
    throw new WorkError(
      `${file} cannot be forked: it first differs at tick ${difference.tick}: ${difference.description}${pluginHint(original)}`,
    );
  }
  const fixed = decisions.slice(0, request.decision);
  if (request.command !== undefined) fixed.push({ ...turn, command: request.command });
  const team = members.map((next, seat) => {
    const own = fixed.filter(({ agent }) => agent === scenario.agents[seat]!.name);
    const script = new Map(own.map(({ tick, command }) => [tick, command]));
    return { ...next, policy: following(script, next.policy, next.name === original.team[seat]?.policy) };
  });
  const fork = await Match.start(scenario, team, { seed, track, conditions }).play();
  fork.plugins = recordsOf(plugins) ?? original.plugins;
  restoreNotes(fork, original, request.decision);
  if (request.command !== undefined) fork.decisions[request.decision]!.policyVersion = GIVEN;
  return { original, fork };
}
