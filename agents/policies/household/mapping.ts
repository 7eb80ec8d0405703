// What the planner does about the parts of the house that are not on its map.
import { minBy } from "../../../sim/math.js";
import { commandText } from "../../../sim/skills/command.js";
import { selects } from "../../goals/household/steps.js";
import { walkText } from "./commands.js";
import type { PlannerContext, Subtask } from "./context.js";

/** Walks towards something of use that a partner has found in a room which the agent has not. */
export function leadSubtask(context: PlannerContext): Subtask | undefined {
  const { situation, observation, state, decision } = context;
  // A partner with rooms of its own may have found the thing in one that this agent cannot enter.
  const isConfined = situation.access?.cooperation.agents.some(({ territory }) => territory);
  if (!situation.plan.isPartial || isConfined || !decision.harness.tools.goToHeard || !context.can("WalkTo"))
    return undefined;
  const leads = [...situation.memory.reports.values()].flatMap(({ name, class: kind, room, position }) => {
    const isNeeded = context.pending.some(
      (step) => context.canDo(step) && (step.targets.includes(name) || selects(step, { name, class: kind })),
    );
    if (!position || !isNeeded || situation.isRoom(room) || context.isClaimed(name)) return [];
    const command = walkText(position);
    const cost = name === state.subject ? 0 : situation.plan.distance(observation.self.position, position);
    return context.penaltyOf(command) === 0 && context.isAllowed(command)
      ? { subject: name, command, cost, isSearch: true }
      : [];
  });
  return minBy(leads, ({ cost }) => cost);
}

/** Searches the nearest room that the agent has not seen all of, since it may lead to a room, a door or a control that is needed. */
export function mappingSubtask(context: PlannerContext): Subtask | undefined {
  const { situation, observation, state } = context;
  const { plan } = situation;
  if (!plan.isPartial) return undefined;
  const subtasks = observation.rooms.flatMap(({ name, seen }, room) => {
    const command = commandText("Explore", name);
    if (seen === 1 || !context.isAllowed(command)) return [];
    const cost = room === situation.room ? 0 : situation.distanceTo(plan.centres[room]!, room);
    return { subject: name, command, cost: name === state.subject ? -1 : cost, isSearch: true };
  });
  return minBy(subtasks, ({ cost }) => cost);
}
