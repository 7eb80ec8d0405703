// A reward says what the team is paid, and when.
import {
  type BUILT_IN_REWARDS,
  type CustomReward,
  customRewards,
  type Payment,
  type Trajectory,
} from "../../scenarios/plugin/stages.js";

const REWARDS: Readonly<Record<(typeof BUILT_IN_REWARDS)[number], CustomReward["pay"]>> = {
  outcome: ({ result }) => [{ tick: result.ticks, value: Number(result.success) }],
  progress: ({ progress }) =>
    progress.slice(1).map(({ tick, value }, last) => ({ tick, value: value - progress[last]!.value })),
  gated: ({ result, keptStart }) => [{ tick: result.ticks, value: keptStart ? result.progress : 0 }],
  "repeated-talk": ({ steps }) => {
    const said = new Set<string>();
    return steps.flatMap(({ tick, command }) => {
      if (said.has(command)) return { tick: tick + 1, value: -1 };
      if (command.startsWith("Talk[")) said.add(command);
      return [];
    });
  },
};

/** `weights` has a weight for each reward's name. */
export function paymentsFor(trajectory: Trajectory, weights: Readonly<Record<string, number>>): Payment[] {
  return Object.entries(weights).flatMap(([name, weight]) => {
    const pay = customRewards.get(name) ?? REWARDS[name as keyof typeof REWARDS];
    return pay(trajectory).map(({ tick, value }) => ({ tick, value: weight * value }));
  });
}

/** Skills last different times, so a discount is for each 100 ticks. */
export const discountOver = (ticks: number, discount: number): number => discount ** (ticks / 100);

/** Each step's reward: the payments made before the seat's next step. The last step gets all later payments, even after `Done[]`. */
export function rewardsOf({ steps }: Pick<Trajectory, "steps">, payments: readonly Payment[], discount = 1): number[] {
  const rewards = steps.map(() => 0);
  for (const { tick, value } of payments) {
    const index = Math.max(
      0,
      steps.findLastIndex((step) => step.tick < tick),
    );
    rewards[index]! += value * discountOver(Math.max(0, tick - steps[index]!.tick), discount);
  }
  return rewards;
}
