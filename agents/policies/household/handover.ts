// Takes an object to a partner who can finish with it, and hands it over or leaves it there.
import { distanceBetween } from "../../../sim/math.js";
import type { Exchange } from "../../access.js";
import { handoverFor } from "../../cooperation/reach.js";
import { isTalkScarce, knowsStep } from "../../cooperation/secrets.js";
import type { Belief } from "../../goals/household/beliefs.js";
import type { Step } from "../../goals/household/steps.js";
import { fetchCommand, placeText } from "./commands.js";
import type { PlannerContext, Subtask } from "./context.js";

/** A bonus in metres, since a partner is waiting for the object. */
const AWAITED = 8;

/** Whether a partner can be handed something now. */
function isAtHand(
  { observation: { partners, self, briefing } }: PlannerContext,
  { room, receiver }: Exchange,
): boolean {
  const partner = partners.find(({ name }) => name === receiver);
  if (!partner?.hands.includes(null) || partner.bearing || partner.pressing) return false;
  return (
    (partner.room === room && self.room === room) ||
    distanceBetween(partner.position, self.position) <= briefing.senses.reach
  );
}

/** With `isExpected`, the receiver knows what the object is for, and may be given it. Otherwise it is left on the floor. */
export function handoverSubtask(
  context: PlannerContext,
  thing: Belief,
  exchange: Exchange,
  isExpected: boolean,
): Subtask | undefined {
  const { observation, progress, state } = context;
  const { room, receiver } = exchange;
  const floor = progress.beliefs.floorOf(room);
  const leave = placeText(context, thing, floor);
  if (!context.isAllowed(leave)) return undefined;
  const base = { subject: thing.name, cost: context.distanceTo(thing) - AWAITED };
  if (!context.holds(thing)) {
    const command = fetchCommand(context, thing);
    return command && context.isAllowed(command) ? { ...base, command } : undefined;
  }
  const give = `Give[${thing.name}, ${receiver}]`;
  const mayGive = isExpected && context.can("Give") && context.penaltyOf(give) === 0 && context.isAllowed(give);
  if (mayGive && isAtHand(context, exchange)) return { ...base, command: give };
  if (state.at === room || observation.doing === leave || (!mayGive && context.can("Rearrange")))
    return { ...base, command: leave };
  const tick = observation.tick + Math.ceil(context.distanceTo(floor) / observation.briefing.costs.walkSpeed);
  return {
    ...base,
    command: `Navigate[${room}]`,
    say: isTalkScarce(observation) ? [] : [{ kind: "meet", subject: room, tick }],
  };
}

export function handoverSubtasks(context: PlannerContext, step: Step, thing: Belief): Subtask[] {
  const { situation } = context;
  const exchange = handoverFor(situation, step, thing);
  const subtask = exchange && handoverSubtask(context, thing, exchange, knowsStep(situation, exchange.receiver, step));
  return subtask ? [subtask] : [];
}
