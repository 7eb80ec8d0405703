// A target counts as soon as it is in the drop-off, so an agent need walk only just into it.
import { distanceBetween, minBy, rectCentre, round } from "../../../sim/math.js";
import type { GoalContext, Place } from "../kind.js";

/** In metres: how far inside the drop-off's edge the agent aims, and how far past the door of its room. */
const INSIDE_EDGE = 0.45;
const PAST_DOOR = 1;

/** The WalkTo command for the nearest edge of the drop-off. Undefined if the agent is already inside it. */
export function walkToEdge({ plan, observation }: GoalContext, dropOff: Place): string | undefined {
  const { name } = plan.rooms[dropOff.room]!;
  const { position, room } = observation.self;
  const doors = plan.doorways.filter(({ rooms }) => rooms.includes(name)).map(({ area }) => rectCentre(area));
  const from =
    room === name
      ? position
      : minBy(doors, (door) => plan.distance(position, door) + distanceBetween(door, dropOff.position));
  if (!from) return undefined;
  const distance = distanceBetween(from, dropOff.position);
  const radius = observation.briefing.goal!.dropOff!.radius - INSIDE_EDGE;
  const share = Math.min(radius, distance - (room === name ? 0 : PAST_DOOR)) / distance;
  const along = (axis: 0 | 1): number =>
    round(dropOff.position[axis] + share * (from[axis] - dropOff.position[axis]), 10);
  return share > 0 && share < 1 ? `WalkTo[${along(0)}, ${along(1)}]` : undefined;
}
