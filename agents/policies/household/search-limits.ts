// How territories and held doors change where it is worth searching.
import type { PlannerContext } from "./context.js";

/** Multiplies the cost of a search for which a partner would have to come and hold a door. */
const HELD_DOOR = 4;
/** Multiplies it while a partner does, so that one visit is enough. */
const WHILE_HELD = 0.08;
/** Until PATIENCE_TICKS, a place with less chance than this is left while a partner may still find the object in its own rooms. */
const MIN_CHANCE = 0.008;
const PATIENCE_TICKS = 2400;

/** What to multiply the cost of searching a room, or furniture in it, by. Infinity if it is not worth it yet. */
export function searchPenalty(
  { situation, observation }: PlannerContext,
  subject: string,
  room: string,
  chance: number,
): number {
  const access = situation.access!;
  const isLeftToPartner = observation.rooms.some(
    ({ name }) => !access.canEnter(name) && situation.partnerSearched(name) < 1,
  );
  const isUnfinished = observation.rooms.some(({ name, seen }) => name === subject && seen < 1);
  if (chance < MIN_CHANCE && !isUnfinished && isLeftToPartner && observation.tick < PATIENCE_TICKS) return Infinity;
  const door = access.cooperation.doors.find((each) => each.opensBy === "control" && access.isBehind(each, room));
  if (!door) return 1;
  const { room: here } = observation.self;
  if (access.isBehind(door, here) || (door.rooms.includes(here) && access.viewOf(door).isOpen)) return WHILE_HELD;
  // The first visit is worth its price, since the partner has to hold the door once in any case.
  const isVisited = observation.rooms.some(({ name, searches }) => name === room && searches > 0);
  return isVisited ? HELD_DOOR : 1;
}

/** Whether a partner could have put something in a room. */
export function isOpenToPartner({ situation: { access }, observation }: PlannerContext, room: string): boolean {
  const isAble = (agent: string): boolean =>
    agent !== observation.self.name && access!.canMoveThings(agent) && access!.canEnter(room, agent);
  return !access || observation.briefing.team.some(isAble);
}
