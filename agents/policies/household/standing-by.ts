// What an agent does for its partners when it has no work of its own, in a task that needs them.
import { distanceBetween, minBy, rectCentre } from "../../../sim/math.js";
import { exchangeFor, finishersOf, roomOf } from "../../cooperation/reach.js";
import { untoldSecrets } from "../../cooperation/secrets.js";
import { isUninformed } from "../../cooperation/told-goals.js";
import { walkText } from "./commands.js";
import type { PlannerContext, Subtask } from "./context.js";
import { unaskedHolding } from "./doors.js";
import { handoverSubtask } from "./handover.js";
import { guessedCarry } from "./loads.js";

/** A partner is waited for this long after the time that it gave. */
const MEETING_TICKS = 600;
/** The agent sets out for a meeting this much earlier than a straight walk would need. */
const MEETING_MARGIN_TICKS = 90;
/** An agent that can ask for a secret starts guessing only after this long. */
const PATIENCE_TICKS = 2400;
/** An agent that waits where things are left looks round again after this many idle decisions. */
const WAITS_BETWEEN_LOOKS = 3;

const waitAt = ({ state }: PlannerContext, subject: string): Subtask => ({
  subject,
  command: state.at === subject ? "Wait[]" : `Navigate[${subject}]`,
  cost: 0,
});

/** Goes to where a partner asked to meet, once it is time to set out. */
export function meetingSubtask(context: PlannerContext): Subtask | undefined {
  const { situation, observation } = context;
  const { meeting } = situation.memory.teamwork;
  if (!meeting || observation.tick > meeting.tick + MEETING_TICKS) return undefined;
  const { subject } = meeting;
  // A built-in partner calls the agent to a load only to carry it, which comes before this.
  if (!meeting.isFirm && situation.sightingOf(subject)) return undefined;
  const room = situation.plan.indexOf(
    roomOf(situation, subject) ?? situation.access!.doorNamed(subject)?.rooms[0] ?? "",
  );
  if (room === undefined || context.penaltyOf(`Navigate[${subject}]`) > 0) return undefined;
  const walk = situation.distanceTo(situation.plan.centres[room]!, room) / observation.briefing.costs.walkSpeed;
  if (observation.tick + walk + MEETING_MARGIN_TICKS < meeting.tick) return undefined;
  // A partner that may not enter the room comes to its doorway, which is where walking to the partner's side ends.
  const { access } = situation;
  const isForPartner = (name: string): boolean =>
    observation.briefing.team.some((agent) => agent !== observation.self.name && access!.isInTerritory(name, agent));
  const across =
    situation.isRoom(subject) && !isForPartner(subject) ? access!.neighboursOf(subject).find(isForPartner) : undefined;
  return waitAt(context, across ?? subject);
}

/** Whether the agent lacks a part of the goal, and has no hope of being told it. */
export function mustGuess(context: PlannerContext): boolean {
  const { observation, situation } = context;
  return isUninformed(observation, situation.memory) && (!context.mayTalk || observation.tick > PATIENCE_TICKS);
}

/** For an agent that has not been told which objects matter: it takes all that it finds to a partner who knows. */
export function guessedHandover(context: PlannerContext): Subtask | undefined {
  const { situation, observation, progress } = context;
  const access = situation.access!;
  const { self, objects, rooms } = observation;
  const receivers = access.cooperation.informants.filter((name) => access.canMoveThings(name));
  const isMineAlone = (room: string): boolean =>
    access.canEnter(room) && !receivers.some((name) => access.canEnter(room, name));
  if (receivers.length === 0 || !access.canMoveThings(self.name)) return undefined;
  const subtasks = objects.flatMap((sighting) => {
    const { name, on, within, room, heldBy } = sighting;
    // What lies on the floor may have been left there by the partner.
    const isCandidate = heldBy
      ? heldBy === self.name
      : (on ?? within) && isMineAlone(room) && self.hands.includes(null);
    if (!isCandidate || sighting.missing || situation.isWanted(sighting.class, name)) return [];
    const thing = progress.beliefs.fromSighting(sighting);
    const exchange = exchangeFor(situation, thing, receivers);
    // Commands walk up only to things that the planner has beliefs about, so an object in the open is moved in one.
    const command = exchange && `Rearrange[${name}, on, ${progress.beliefs.floorOf(exchange.room).name}]`;
    if (command && !within && context.can("Rearrange"))
      return context.isAllowed(command) ? { subject: name, command, cost: context.distanceTo(thing) } : [];
    return (exchange && handoverSubtask(context, thing, exchange, false)) ?? [];
  });
  const unsearched = rooms.find(
    ({ name, seen }) => seen < 1 && isMineAlone(name) && context.isAllowed(`Explore[${name}]`),
  );
  const search = unsearched && {
    subject: unsearched.name,
    command: `Explore[${unsearched.name}]`,
    cost: 0,
    isSearch: true,
  };
  return minBy(subtasks, ({ subject, cost }) => (subject === context.state.subject ? -Infinity : cost)) ?? search;
}

/** Waits where a partner would bring an object that the agent needs, and looks round there now and then. */
function awaitHandover(context: PlannerContext): Subtask | undefined {
  const { situation, observation, state } = context;
  const access = situation.access!;
  const self = observation.self.name;
  const isAwaiting = context.pending.some((step) => finishersOf(situation, step).includes(self));
  const hasOwnRooms = (giver: string): boolean =>
    observation.rooms.some(({ name }) => access.canEnter(name, giver) && !access.canEnter(name));
  const givers = observation.briefing.team.filter(
    (name) => name !== self && access.canMoveThings(name) && hasOwnRooms(name),
  );
  const rooms = isAwaiting
    ? givers.flatMap((giver) => access.exchangeRooms(giver, self).map((room) => ({ room, giver })))
    : [];
  if (rooms.length === 0) return undefined;
  const isTimeToLook = observation.doing
    ? observation.doing.startsWith("Explore[")
    : state.idled % WAITS_BETWEEN_LOOKS === WAITS_BETWEEN_LOOKS - 1;
  const { room, giver } =
    rooms[Math.floor((state.idled - Number(observation.doing !== null)) / WAITS_BETWEEN_LOOKS) % rooms.length] ??
    rooms[0]!;
  if (isTimeToLook) return { subject: room, command: `Explore[${room}]`, cost: 0 };
  const isShared = access.canEnter(room, giver);
  return waitAt(context, isShared ? room : access.neighboursOf(room).find((other) => access.canEnter(other, giver))!);
}

/** Where talk has a range, agents that have secrets to exchange go to the most central room that all may enter, or else to their border. */
function comeWithinEarshot(context: PlannerContext): Subtask | undefined {
  const { situation, observation } = context;
  const { plan, memory, access } = situation;
  if (access!.cooperation.talk.range === undefined || !context.mayTalk) return undefined;
  if (!isUninformed(observation, memory) && untoldSecrets(situation).length === 0) return undefined;
  const { team, doorways } = observation.briefing;
  const common = observation.rooms.filter(({ name }) => team.every((agent) => access!.canEnter(name, agent)));
  const farthest = ({ name }: { name: string }): number =>
    Math.max(...plan.centres.map((centre) => distanceBetween(centre, plan.centres[plan.indexOf(name)!]!)));
  if (common.length > 0) return waitAt(context, minBy(common, farthest)!.name);
  const border = doorways.find(({ rooms }) => access!.canEnter(rooms[0]) !== access!.canEnter(rooms[1]));
  const walk = border && walkText(rectCentre(border.area));
  return walk ? { subject: walk, command: context.state.at === walk ? "Wait[]" : walk, cost: 0 } : undefined;
}

export function standBy(context: PlannerContext): Subtask | undefined {
  const guess = mustGuess(context) ? guessedCarry(context) : undefined;
  return (
    meetingSubtask(context) ?? comeWithinEarshot(context) ?? guess ?? unaskedHolding(context) ?? awaitHandover(context)
  );
}
