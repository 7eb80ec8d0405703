// The rewards and advantages that plugins add to the trainer, and the plain data that every such stage works on.
import { z } from "zod";
import { InputError, parseWith, quote } from "../../sim/errors.js";
import type { EpisodeResult } from "../../sim/replay/format.js";
import { atOnce, callback, guarded } from "./guard.js";

/** One seat's part in one episode. */
export interface Trajectory {
  /** The scenario's id. */
  readonly task: string;
  readonly seat: number;
  /** The seat's decisions. Two steps have the same `anchor` if the seat was in the same state, ignoring time and messages. */
  readonly steps: readonly { readonly tick: number; readonly command: string; readonly anchor: string }[];
  /** The team's progress at tick 0, and then wherever it had changed by someone's next decision. */
  readonly progress: readonly { readonly tick: number; readonly value: number }[];
  readonly result: EpisodeResult;
  /** Whether all of the goal that held at the start holds at the end. */
  readonly keptStart: boolean;
}

/** An amount of reward. It is credited to the seat's last step before that tick. */
export interface Payment {
  readonly tick: number;
  readonly value: number;
}

export interface Rewarded extends Trajectory {
  /** What each step was paid, undiscounted. */
  readonly rewards: readonly number[];
}

export interface CustomReward {
  readonly name: string;
  pay(trajectory: Trajectory): readonly Payment[];
}

export interface CustomAdvantage {
  readonly name: string;
  /** A group is one seat's trajectories in one task. Give a number for each step of each. */
  weigh(group: readonly Rewarded[]): readonly (readonly number[])[];
}

export const BUILT_IN_REWARDS = ["outcome", "progress", "gated", "repeated-talk"] as const;
const BUILT_IN_ADVANTAGES = ["gae", "group", "gigpo"] as const;

export const customRewards = new Map<string, CustomReward["pay"]>();
export const customAdvantages = new Map<string, CustomAdvantage["weigh"]>();

export const stageName = z
  .string()
  .regex(/^[a-z][\w-]{0,49}$/, "Use up to 50 letters, digits and hyphens, starting with a small letter.");
export const paymentsSchema = z.array(z.object({ tick: z.number(), value: z.number() }));

/** Copies a trajectory for a plugin, without the features and tokens that the learner keeps in it. */
export function plain({ task, seat, steps, progress, result, keptStart }: Trajectory): Trajectory {
  const own = steps.map(({ tick, command, anchor }) => ({ tick, command, anchor }));
  return { task, seat, steps: own, ...structuredClone({ progress, result }), keptStart };
}

/** Checks that a plugin returned a number for each step of each trajectory. */
export function parseAdvantages(given: unknown, batch: readonly Trajectory[], source: string): number[][] {
  const lists = parseWith(z.array(z.array(z.number())), given, [source]);
  if (lists.length === batch.length && batch.every(({ steps }, i) => lists[i]!.length === steps.length)) return lists;
  throw new InputError("It must return a list for each trajectory, with a number for each step.");
}

function claim(kind: string, wanted: string, taken: readonly string[]): void {
  if (taken.includes(wanted)) throw new InputError(`There is already ${kind} named ${quote(wanted)}. Rename yours.`);
}

export function addReward(plugin: string, given: unknown): void {
  const reward = parseWith(z.strictObject({ name: stageName, pay: callback<CustomReward["pay"]>() }), given, [
    "addReward",
  ]);
  claim("a reward", reward.name, [...BUILT_IN_REWARDS, ...customRewards.keys()]);
  const pay = (trajectory: Trajectory): Payment[] =>
    parseWith(paymentsSchema, atOnce(reward.pay(plain(trajectory))), ["pay()"]);
  customRewards.set(reward.name, guarded(plugin, `The reward ${reward.name}`, pay));
}

export function addAdvantage(plugin: string, given: unknown): void {
  const schema = z.strictObject({ name: stageName, weigh: callback<CustomAdvantage["weigh"]>() });
  const advantage = parseWith(schema, given, ["addAdvantage"]);
  claim("an advantage", advantage.name, [...BUILT_IN_ADVANTAGES, ...customAdvantages.keys()]);
  const weigh = (group: readonly Rewarded[]): number[][] => {
    const copies = group.map((each) => ({ ...plain(each), rewards: [...each.rewards] }));
    return parseAdvantages(atOnce(advantage.weigh(copies)), group, "weigh()");
  };
  customAdvantages.set(advantage.name, guarded(plugin, `The advantage ${advantage.name}`, weigh));
}
