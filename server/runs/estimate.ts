// A dry run: estimates what a run would ask of its models, without contacting any.
import { rehearsalMember } from "../../agents/llm/rehearsal.js";
import { Match } from "../../agents/match.js";
import { member } from "../../agents/team.js";
import { init } from "../../sim/init.js";
import { isCustomAgent, isModel } from "../formats/agent-names.js";
import { plannedKeys } from "../formats/run-folder.js";
import { episodeSeed } from "../formats/run-terms.js";
import { seatCountsOf } from "../formats/seat-counts.js";
import { costOf, type Prices, priceOf } from "../models/prices.js";
import { scenarioOf } from "../tasks/find.js";
import { membersOf } from "../team/members.js";
import { routedTeam } from "../team/routing.js";
import type { RunPlan } from "./plan.js";

/** The most tasks that are played for one estimate. */
export const SAMPLED_TASKS = 8;
/** The assumed length of a reply: a sentence or two of thought, and a command. */
export const ASSUMED_REPLY_TOKENS = 60;
/** A seat is given this in a dry run without --llm-url. Nothing connects to it. */
export const UNUSED_URL = "http://dry-run.invalid/v1";

export interface UsageEstimate {
  readonly seat: number;
  /** The model, as `--team` names it. */
  readonly policy: string;
  readonly episodes: number;
  readonly calls: number;
  readonly promptTokens: number;
  readonly replyTokens: number;
  /** In dollars, with no discount for cached input. Null without prices. */
  readonly cost: number | null;
}

/** Up to SAMPLED_TASKS of the run's tasks, spread evenly over them. */
function sampleOf(indices: readonly number[]): number[] {
  const tasks = [...new Set(indices)];
  const count = Math.min(SAMPLED_TASKS, tasks.length);
  return Array.from({ length: count }, (_, place) => tasks[Math.floor((place * tasks.length) / count)]!);
}

/**
 * An estimate for each seat that has a model. A sample of the tasks is played with each model's real prompts, but with the
 * commands that `scripted` would give. `scripted` also replaces users' agents, since those may call paid services too.
 * `runs` is how often the run is to be played, each time with another seed.
 */
export async function estimateRun(
  { manifest, tasks, team, pool }: RunPlan,
  prices: Prices | undefined,
  runs = 1,
): Promise<UsageEstimate[]> {
  if (!team.some(isModel)) return [];
  await init();
  const seatPrices = team.map(({ policy }) => prices && priceOf(prices, policy));
  const indices = Array.from(plannedKeys(manifest), ([index]) => index);
  const sample = sampleOf(indices);
  const totals = team.map(() => ({ calls: 0, promptTokens: 0 }));
  for (const index of sample) {
    const scenario = scenarioOf(tasks.task(index));
    const members = (pool ? routedTeam(team, pool, scenario) : team).map(async (seat) => {
      if (isModel(seat)) return rehearsalMember(seat.policy, seat.harness);
      return isCustomAgent(seat) ? member("scripted") : (await membersOf([seat]))[0]!;
    });
    // The guided track is played even for an open one, because `scripted` needs it. The prompts are the same.
    const options = { seed: episodeSeed(manifest.seed, scenario, 0), conditions: manifest.conditions };
    const replay = await Match.start(scenario, await Promise.all(members), options).play();
    for (const [seat, { calls, promptTokens }] of seatCountsOf(replay)!.entries()) {
      totals[seat]!.calls += calls;
      totals[seat]!.promptTokens += promptTokens;
    }
  }
  const episodes = runs * indices.length;
  const scaled = (total: number): number => Math.round((total * episodes) / Math.max(1, sample.length));
  return team.flatMap(({ policy, sampling }, seat) => {
    if (!isModel({ policy })) return [];
    const [calls, prompt] = [scaled(totals[seat]!.calls), scaled(totals[seat]!.promptTokens)];
    const reply = calls * Math.min(ASSUMED_REPLY_TOKENS, sampling?.maxTokens ?? Infinity);
    const price = seatPrices[seat];
    const cost = price ? costOf({ prompt, reply }, price) : null;
    return { seat, policy, episodes, calls, promptTokens: prompt, replyTokens: reply, cost };
  });
}
