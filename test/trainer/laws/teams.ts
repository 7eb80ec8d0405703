// Teams that play as `scripted` does, but for one flaw, and the test of whether a law names that flaw.
import { drive } from "../../../agents/drive.js";
import { type Condition, holds } from "../../../agents/harness/condition.js";
import type { Law } from "../../../agents/harness/laws.js";
import { Match } from "../../../agents/match.js";
import { atOnce, type Decision, guidedPolicy } from "../../../agents/policy.js";
import { type Member, member } from "../../../agents/team.js";
import { findFamily } from "../../../scenarios/families.js";
import type { Split } from "../../../scenarios/family.js";
import { init } from "../../../sim/init.js";
import { CONTINUE } from "../../../sim/skills/registry.js";
import { type Trace, Tracer } from "../../../trainer/analyst/trace.js";
import { verdictsOn } from "../../../trainer/laws/verdicts.js";

/** Marks the decisions at which a flaw acted. The search never reads a decision's reasoning. */
const LAPSE = "lapse";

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
      return { command, reasoning: LAPSE, state: { own, lapse: command } };
    }
    const choice = atOnce(sound.policy)!({ ...decision, state: own });
    return { ...choice, state: { own: choice.state ?? own } };
  };
  return { ...sound, policy: guidedPolicy(choose) };
}

/** It never takes such an option, and plays as well as it can with the others. */
export function withOmission(omitted: Condition): Member {
  const sound = member("scripted");
  const choose = (decision: Decision) => {
    const isOmitted = (command: string) => command !== CONTINUE && holds(omitted, decision.facts(command));
    const options = decision.options.filter((option) => !isOmitted(option));
    const choice = atOnce(sound.policy)!({ ...decision, options });
    const command = isOmitted(choice.command) ? (decision.observation.doing ? CONTINUE : "Wait[]") : choice.command;
    return { ...choice, command, reasoning: options.length < decision.options.length ? LAPSE : undefined };
  };
  return { ...sound, policy: guidedPolicy(choose) };
}

/** The share of the flaw's lapses that break the law (recall), and the share of the law's breaks that are lapses (precision). */
export function overlapOf(law: Law, traces: readonly Trace[]): { recall: number; precision: number } {
  const steps = traces.flatMap((trace) =>
    verdictsOn(trace, [law]).flatMap(({ broken }, step) => {
      const { command, reasoning } = trace.replay.decisions[step];
      return command === CONTINUE ? [] : { isBreak: broken.length > 0, isLapse: reasoning === LAPSE };
    }),
  );
  const [breaks, lapses] = [steps.filter(({ isBreak }) => isBreak), steps.filter(({ isLapse }) => isLapse)];
  const both = breaks.filter(({ isLapse }) => isLapse).length;
  return { recall: both / (lapses.length || 1), precision: both / (breaks.length || 1) };
}

export const lapsesIn = (traces: readonly Trace[]): number =>
  traces.flatMap(({ replay }) => replay.decisions).filter(({ reasoning }) => reasoning === LAPSE).length;

/** A habit must be named by an `avoid` law, and an omission by a `prefer` law. */
export function namesFlaw(law: Law, kind: "avoid" | "prefer", traces: readonly Trace[]): boolean {
  const { recall, precision } = overlapOf(law, traces);
  return kind in law && recall >= 0.5 && precision >= 0.5;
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
