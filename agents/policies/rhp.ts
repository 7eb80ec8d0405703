// TDW-MAT's rule-based hierarchical planner, from its published rules. Nothing here is tuned.
import { CONTINUE } from "../../sim/skills/registry.js";
import { type Decision, guidedPolicy, type Policy } from "../policy.js";
import type { Situation } from "../situation.js";

// Its two thresholds are ticks 2,300 and 1,600 of 3,000. They scale with the limit.
const DELIVER_FROM = 2300 / 3000;
const CONTAINERS_UNTIL = 1600 / 3000;

type Aim = "deliver" | "target" | "container";

interface RhpState {
  aim: Aim;
  /** The targets that it has picked up itself. */
  tally: string[];
}

function chooseAim({ load, wants, observation: { tick, briefing } }: Situation, tally: number): Aim {
  const elapsed = tick / briefing.limits.ticks;
  const holdsTargets = load.loose.length + load.contents.length > 0;
  if (holdsTargets && (elapsed > DELIVER_FROM || tally >= wants.total)) return "deliver";
  if (load.container) return load.freeSlots === 0 ? "deliver" : "target";
  if (load.freeHands === 0) return "deliver";
  return elapsed < CONTAINERS_UNTIL ? "container" : "target";
}

function pursue(aim: Aim, { situation, observation: { doing }, options, random }: Decision): string {
  const known =
    aim === "deliver"
      ? ["Deliver[]"]
      : situation.leads
          .filter(({ isContainer, isHearsay }) => !isHearsay && isContainer === (aim === "container"))
          .map(({ command }) => command);
  const offered = known.filter((command) => options.includes(command));
  if (offered.length > 0) return random.pick(offered);
  return doing === "Wander[]" ? CONTINUE : "Wander[]";
}

export const rhp: Policy = guidedPolicy((decision) => {
  const { situation, observation, options } = decision;
  // Its rules cover nothing but carrying things to a drop-off.
  if (situation.standing) return { command: "Done[]" };
  const last = decision.state as RhpState | undefined;
  const carried = [...situation.load.loose, ...situation.load.contents].map(({ name }) => name);
  const tally = [...new Set([...(last?.tally ?? []), ...carried])];
  // Only wandering is broken off for something that comes into view.
  if (observation.doing !== null && observation.doing !== "Wander[]") return { command: CONTINUE };
  const aim = chooseAim(situation, tally.length);
  const stow = aim === "target" ? options.find((option) => option.startsWith("PutIn[")) : undefined;
  return { command: stow ?? pursue(aim, decision), state: { aim, tally } satisfies RhpState };
});
