// Carries, together with partners, what is too heavy for one. Loads come before other work, so that bearers meet without a word.

import { seenRoomsIn } from "../../../sim/observation.js";
import { requestToCarry } from "../../cooperation/options.js";
import { carryTarget, hasMappedAll, takesSeveral } from "../../cooperation/reach.js";
import { isTalkScarce } from "../../cooperation/secrets.js";
import type { SpokenStatement } from "../../talk/statements.js";
import { REQUEST_TICKS } from "../../teamwork.js";
import { accessCommand } from "./commands.js";
import type { PlannerContext, Subtask } from "./context.js";

/** Whether a partner is known to be waiting at a load, or on its way there. */
function isAwaitedAt({ observation, situation }: PlannerContext, load: string): boolean {
  const { carryRequest, meeting } = situation.memory.teamwork;
  const isAsked = [carryRequest, meeting].some(
    (each) => each?.subject === load && observation.tick - each.tick < REQUEST_TICKS,
  );
  return isAsked || observation.partners.some(({ bearing }) => bearing === load);
}

/** Asks partners to come, with the place and the time. When talk is scarce, that is only worth it after a wait in vain. */
function invitation(context: PlannerContext, load: string, target: string, metres: number): SpokenStatement[] {
  const { observation, situation, state } = context;
  const hasWaited = state.waits.includes(load);
  if (!hasWaited && (isTalkScarce(observation) || isAwaitedAt(context, load))) return [];
  const tick = observation.tick + Math.ceil(metres / observation.briefing.costs.walkSpeed);
  const request = requestToCarry(situation, load, target);
  return hasWaited ? [request] : [request, { kind: "meet", subject: load, tick }];
}

/**
 * Whether a Carry found no way over the floor that its bearers had seen, so that the agent should see more of the house
 * first. A partner that has since asked again has done so, and can lead.
 */
function mustMapFirst(context: PlannerContext, command: string): boolean {
  const { situation } = context;
  if (!situation.plan.isPartial || context.penaltyOf(command) < 1 || hasMappedAll(situation)) return false;
  return (situation.memory.teamwork.carryRequest?.tick ?? -1) <= (situation.memory.failures.get(command) ?? -1);
}

export function carryingSubtask(context: PlannerContext): Subtask | undefined {
  const { situation, observation, progress } = context;
  if (!context.can("Carry") || observation.self.hands.some((held) => held !== null)) return undefined;
  for (const step of context.open) {
    // Bearers must choose alike, so they go by the order of names and not by distance.
    for (const thing of progress.candidates[step.index]!.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
      const { name } = thing;
      const sighting = situation.sightingOf(name);
      const isUnseenLoad = !sighting && situation.memory.teamwork.carryRequest?.subject === name;
      if (
        !(isUnseenLoad || takesSeveral(situation, sighting?.mass)) ||
        progress.satisfiers[step.index]!.includes(thing)
      )
        continue;
      if (context.isPostponed(name) && !isAwaitedAt(context, name)) continue;
      const target = carryTarget(situation, step);
      const command =
        target && (sighting && !sighting.missing ? `Carry[${name}, ${target}]` : accessCommand(context, thing));
      if (!command || !context.isAllowed(command) || mustMapFirst(context, command)) continue;
      return { subject: name, command, cost: 0, say: invitation(context, name, target, context.distanceTo(thing)) };
    }
  }
  return undefined;
}

/** For an agent that has not been told where a load goes: it takes hold, and names one room after another until its partner agrees. */
export function guessedCarry(context: PlannerContext): Subtask | undefined {
  const { situation, observation, state } = context;
  if (!context.can("Carry") || observation.self.hands.some((held) => held !== null)) return undefined;
  for (const { name, class: kind, mass, room, missing } of observation.objects) {
    if (missing || !takesSeveral(situation, mass) || situation.isWanted(kind, name)) continue;
    const commands = seenRoomsIn(observation).flatMap((other) => (other === room ? [] : `Carry[${name}, ${other}]`));
    const isMoved = state.penalties.some(({ command, count }) => count < 1 && command.startsWith(`Carry[${name},`));
    const command = commands.find((each) => context.penaltyOf(each) === 0 && context.isAllowed(each));
    if (command && !isMoved) return { subject: name, command, cost: 0 };
  }
  return undefined;
}
