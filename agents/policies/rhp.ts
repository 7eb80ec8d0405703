// TDW-MAT's rule-based hierarchical planner, from its published rules. Nothing here is tuned.
import { CONTINUE } from "../../sim/skills/registry.js";
import { type DeliveryPart, deliveryIn } from "../goals/delivery/kind.js";
import type { KnownLocation } from "../goals/kind.js";
import { canUseContainers } from "../goals/load.js";
import { type Decision, guidedPolicy, type Policy } from "../policy.js";

// The published thresholds are ticks 2,300 and 1,600 of 3,000. Here they scale with the time limit.
const DELIVER_FROM = 2300 / 3000;
const CONTAINERS_UNTIL = 1600 / 3000;

export type Aim = "deliver" | "target" | "container";

interface RhpState {
  aim: Aim;
  /** The names of the targets that this agent has picked up. */
  tally: string[];
}

/** The names of the carried objects, leaving out a container that is not itself a target. */
function targetsHeld(part: DeliveryPart): string[] {
  const { loose, contents, container } = part.load;
  const isTarget = container && part.wants(container.class, container.name);
  return [...loose, ...contents, ...(isTarget ? [container] : [])].map(({ name }) => name);
}

/** The published rules, which `rhp-grid` shares. `tally` is how many targets the agent has accounted for. */
export function chooseAim(part: DeliveryPart, tally: number, freeSlots = part.load.usableSlots): Aim {
  const { load, targets } = part;
  const holdsTargets = targetsHeld(part).length > 0;
  const { observation } = part.context;
  const usesContainers = canUseContainers(observation);
  const elapsed = observation.tick / observation.briefing.limits.ticks;
  if (holdsTargets && (elapsed > DELIVER_FROM || tally >= targets.total)) return "deliver";
  if (load.container && usesContainers) return freeSlots <= 0 ? "deliver" : "target";
  if (load.freeHands === 0) return "deliver";
  return usesContainers && elapsed < CONTAINERS_UNTIL ? "container" : "target";
}

export const stowingIn = (options: readonly string[]): string | undefined =>
  options.find((option) => option.startsWith("PutIn["));

function pursue(aim: Aim, part: DeliveryPart, { observation: { doing }, options, random }: Decision): string {
  const serves = (location: KnownLocation): boolean =>
    aim === "container" ? location.isContainer : part.wants(location.class, location.name);
  const known =
    aim === "deliver"
      ? ["Deliver[]"]
      : part.locations.filter((location) => !location.isHearsay && serves(location)).map(({ command }) => command);
  const offered = known.filter((command) => options.includes(command));
  if (offered.length > 0) return random.pick(offered);
  return doing === "Wander[]" ? CONTINUE : "Wander[]";
}

export const rhp: Policy = guidedPolicy((decision) => {
  const { situation, observation, options } = decision;
  // The published rules cover only deliveries.
  const part = deliveryIn(situation);
  if (!part) return { command: "Done[]" };
  const last = decision.state as RhpState | undefined;
  const tally = [...new Set([...(last?.tally ?? []), ...targetsHeld(part)])];
  // A new sighting interrupts only Wander.
  if (observation.doing !== null && observation.doing !== "Wander[]") return { command: CONTINUE };
  const aim = chooseAim(part, tally.length);
  const stow = aim === "target" ? stowingIn(options) : undefined;
  return { command: stow ?? pursue(aim, part, decision), state: { aim, tally } satisfies RhpState };
});
