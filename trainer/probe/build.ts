import { setImmediate } from "node:timers/promises";
import { openQuestions } from "../../agents/cooperation/secrets.js";
import { loadReplay } from "../../server/rebuild/load-replay.js";
import { requireExact, resimulate, restart } from "../../server/replays/resimulate.js";
import { InputError } from "../../sim/errors.js";
import { Random } from "../../sim/random.js";
import type { Replay } from "../../sim/replay/format.js";
import { parseCommand } from "../../sim/skills/command.js";
import type { Probe, ProbedEpisode } from "./format.js";
import { grade } from "./grade.js";
import { playersFor, worldsAt } from "./worlds.js";

/** The most decisions that are tried for each probe that is asked for. */
const MAX_TRIES = 8;
const MIN_OPTIONS = 3;

export interface BuildRequest {
  readonly probes: number;
  readonly worlds: number;
  readonly seed: number;
}

const isTalk = (command: string): boolean => parseCommand(command)?.skill === "Talk";

/** The base harness's options, without talk: a model's own wording of a message could not be matched to a graded option. */
async function optionsAt(replay: Replay, index: number): Promise<string[]> {
  const { tick, agent } = replay.decisions[index]!;
  const match = restart(replay, playersFor(replay.scenario), { record: false });
  let options: readonly string[] = [];
  await resimulate(match, replay.decisions, {
    lastTick: tick + 1,
    visit(decision, _, step) {
      // An agent that has yet to learn a secret could choose well only by luck, and its grades would give the secret away.
      if (step.agent === agent) options = openQuestions(decision.situation).length > 0 ? [] : decision.options;
    },
  });
  return options.filter((option) => !isTalk(option));
}

async function probeAt(
  replay: Replay,
  decision: number,
  { worlds: count, seed }: BuildRequest,
): Promise<Probe | undefined> {
  const { decisions, scenario } = replay;
  const step = decisions[decision]!;
  const offered = await optionsAt(replay, decision);
  if (offered.length < MIN_OPTIONS) return undefined;
  const random = Random.of("worlds", seed, scenario.id, decision);
  const worlds = await worldsAt(replay, decisions, { tick: step.tick, count, random });
  const turn = decisions.filter(({ tick }) => tick === step.tick);
  const options = worlds.length > 0 ? await grade(worlds, turn, step, offered) : undefined;
  return options && { decision, worlds: worlds.length, options };
}

/** Builds probes from random decisions at which an agent was idle, one episode at a time. It may return fewer than were asked for. */
export async function buildProbes(
  files: readonly string[],
  request: BuildRequest,
  { signal, onProbe }: { signal?: AbortSignal; onProbe?(): void } = {},
): Promise<ProbedEpisode[]> {
  const order = Random.of("probes", request.seed).shuffled(files);
  const episodes = new Map<string, ProbedEpisode>();
  let found = 0;
  for (let tries = 0; found < request.probes && tries < MAX_TRIES * request.probes && !signal?.aborted; tries++) {
    const [file, round] = [order[tries % order.length]!, Math.floor(tries / order.length)];
    const recorded = await loadReplay(file);
    if (round === 0) await requireExact(file, recorded, "probed");
    // The guided track gives the options that are needed here. It changes only what agents are shown, so the episode is the same.
    const replay: Replay = { ...recorded, track: "guided" };
    const { scenario, seed, conditions, decisions } = replay;
    // An agent that spoke decides again a moment later, and that choice can be graded.
    const free = decisions.flatMap(({ wake, command }, index) =>
      (wake.includes("start") || wake.includes("result")) && !isTalk(command) ? index : [],
    );
    const decision = Random.of("decisions", request.seed, scenario.id, seed).shuffled(free)[round];
    const probe = decision === undefined ? undefined : await probeAt(replay, decision, request);
    await setImmediate();
    if (!probe) continue;
    const probes = [...(episodes.get(file)?.probes ?? []), probe].sort((a, b) => a.decision - b.decision);
    const last = decisions[probes.at(-1)!.decision]!.tick;
    const steps = decisions
      .filter(({ tick }) => tick <= last)
      .map(({ tick, agent, command }) => ({ tick, agent, command }));
    episodes.set(file, { scenario, seed, conditions, steps, probes });
    found++;
    onProbe?.();
  }
  if (found > 0 || signal?.aborted) return [...episodes.values()];
  throw new InputError(
    "None of the decisions tried has clearly better and worse options. Give a run with more episodes.",
  );
}
