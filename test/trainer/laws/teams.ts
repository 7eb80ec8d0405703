// Teams that play as `scripted` does, but for one bad habit.
import { drive } from "../../../agents/drive.js";
import { type Condition, holds } from "../../../agents/harness/condition.js";
import { Match } from "../../../agents/match.js";
import { atOnce, type Decision, guidedPolicy } from "../../../agents/policy.js";
import { type Member, member } from "../../../agents/team.js";
import { findFamily } from "../../../scenarios/families.js";
import type { Split } from "../../../scenarios/family.js";
import { init } from "../../../sim/init.js";
import { CONTINUE } from "../../../sim/skills/registry.js";
import { type Trace, Tracer } from "../../../trainer/analyst/trace.js";

/** When it is free, it takes such an option with that chance, and sees it through. */
export function withHabit(habit: Condition, chance: number): Member {
  const sound = member("scripted");
  const choose = (decision: Decision) => {
    const { observation, options, random, facts } = decision;
    const { own, lapse } = (decision.state ?? {}) as { own?: unknown; lapse?: string };
    if (observation.doing === lapse) return { command: CONTINUE };
    const tempting = observation.doing === null ? options.filter((option) => holds(habit, facts(option))) : [];
    if (tempting.length > 0 && random.chance(chance)) {
      const command = random.pick(tempting);
      return { command, state: { own, lapse: command } };
    }
    const choice = atOnce(sound.policy)!({ ...decision, state: own });
    return { ...choice, state: { own: choice.state ?? own } };
  };
  return { ...sound, policy: guidedPolicy(choose) };
}

export async function tracesOf(player: Member, family: string, split: Split, count: number): Promise<Trace[]> {
  await init();
  const traces: Trace[] = [];
  for (let index = 0; index < count; index++) {
    const match = Match.start(findFamily(family)!.scenario(split, index), [player, player], { seed: index });
    const tracer = new Tracer();
    await drive(match, { observe: tracer.observe });
    traces.push(tracer.finish(match.replay()));
  }
  return traces;
}
