// The planner for deliveries. Whenever it learns something it plans its next trip afresh, says what has changed, and sets out.
import { CONTINUE } from "../../../sim/skills/registry.js";
import type { DeliveryPart } from "../../goals/delivery/kind.js";
import { errandsOf } from "../../harness/errands.js";
import { isHidden } from "../../harness/options.js";
import type { Decision } from "../../policy.js";
import type { Situation } from "../../situation.js";
import { subjectsOf, talkCommand } from "../../talk/statements.js";
import { announcement } from "../delivery/claims.js";
import { commandForStop, deliverCommand, unloadCommand } from "../delivery/hands.js";
import { dropOffTargetOf, isAllowed, stopsOf } from "../delivery/stops.js";
import { planTrip } from "../delivery/trip.js";
import { type Proposal, priorityOf } from "../proposal.js";
import type { Stop } from "./stop.js";

/** Skills that would have to start all over if they were interrupted. */
const UNINTERRUPTIBLE = /^(PutIn|PutDown|Talk)\[/;
const WAIT = "Wait[]";

interface DeliveryState {
  /** The command that the agent meant to give after speaking. */
  next?: string;
  /** The walk to the edge of the drop-off that is under way, or that ended without a delivery. */
  edge?: { command: string; hasEnded: boolean };
}

function towardsDropOff(
  decision: Decision,
  part: DeliveryPart,
  last: DeliveryState,
): { command: string; state: DeliveryState } {
  const { situation, observation } = decision;
  const { result, doing } = observation;
  const hasEnded = last.edge !== undefined && (last.edge.hasEnded || result?.command === last.edge.command);
  if (last.edge && doing === last.edge.command) return { command: doing, state: { edge: last.edge } };
  const command = deliverCommand(situation, part, dropOffTargetOf(situation, part), hasEnded);
  return { command, state: hasEnded || command.startsWith("WalkTo[") ? { edge: { command, hasEnded } } : {} };
}

function speech({ situation, harness, team }: Decision, trip: readonly Stop[]): string | undefined {
  const { say } = harness.tools;
  if (team || say.length === 0 || !situation.hasPartners || !situation.can("Talk")) return undefined;
  const statements = announcement(situation, trip, say.includes("claim"));
  const command = statements.length > 0 ? talkCommand(statements, situation.isRoom) : undefined;
  return command && !isHidden(harness, situation, command) ? command : undefined;
}

/** Whether the agent was woken by anything other than messages, or by a message that affects its plan. */
function hasReasonToReplan({ observation, situation }: Decision): boolean {
  const { wake, self, doing } = observation;
  if (wake.some((reason) => reason !== "message")) return true;
  const subjects = situation.memory.claims.get(self.name)?.subjects;
  const isOwn = (name: string): boolean => !subjects || subjects.includes(name) || doing!.includes(name);
  return situation.memory.conversation.heard.some((statement) =>
    ["searched", "claim", "done"].includes(statement.kind) ? subjectsOf(statement).some(isOwn) : true,
  );
}

/** The stop for the first errand that the agent can set out on: a place to search, or an object for which it has room. */
function requestedStop(situation: Situation, { load }: DeliveryPart, stops: readonly Stop[]): Stop | undefined {
  const { plan, observation } = situation;
  for (const { subject: name } of errandsOf(situation)) {
    const piece = observation.furniture.find((each) => each.name === name);
    const room = plan.indexOf(piece?.room ?? name);
    const command = `${piece ? "Navigate" : "Explore"}[${name}]`;
    if (room !== undefined)
      return { kind: "room", name, command, position: plan.centres[room]!, room, yield: 0, cost: 0 };
    const stop = stops.find((each) => each.name === name);
    if (stop && load.freeHands + load.usableSlots > 0) return stop;
  }
  return undefined;
}

export function planDelivery(decision: Decision, part: DeliveryPart): Proposal {
  const { situation, observation } = decision;
  const { doing, wake, result } = observation;
  const last = (decision.state ?? {}) as DeliveryState;
  const propose = (command: string, state: DeliveryState): Proposal => ({
    command: command === doing ? CONTINUE : command,
    state,
    priority: priorityOf(command),
  });
  if (doing !== null && (UNINTERRUPTIBLE.test(doing) || !hasReasonToReplan(decision))) return propose(doing, last);
  const hasJustSpoken = result?.command.startsWith("Talk[") ?? false;
  if (last.next && hasJustSpoken && wake.length === 1) return propose(last.next, { edge: last.edge });
  const unload = unloadCommand(situation, part);
  if (unload && isAllowed(decision, unload)) return propose(unload, {});

  const stops = stopsOf(decision, part);
  const requested = requestedStop(situation, part, stops);
  const trip = requested ? [requested] : planTrip(situation, part, stops, dropOffTargetOf(situation, part));
  let plan: { command: string; state: DeliveryState } = { command: WAIT, state: {} };
  if (trip[0]) plan = { command: commandForStop(part, trip[0]), state: {} };
  else if (part.load.owed > 0) plan = towardsDropOff(decision, part, last);
  if (!isAllowed(decision, plan.command)) plan = { command: situation.can("Wait") ? WAIT : "Done[]", state: {} };

  const talk = speech(decision, trip);
  if (!talk) return propose(plan.command, plan.state);
  return { command: talk, state: { edge: plan.state.edge, next: plan.command }, priority: priorityOf(plan.command) };
}
