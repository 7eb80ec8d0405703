// Turns the next stop of a trip into a command, given what is in the agent's hands.
import { distanceBetween, minBy, type Point, rectCentre, round } from "../../../sim/math.js";
import type { Sighting } from "../../../sim/observation.js";
import type { Situation } from "../../situation.js";
import type { Home, Stop } from "./stops.js";

/** How far inside the drop-off's edge, and past its door, the agent aims. */
const INSIDE_EDGE = 0.45;
const PAST_DOOR = 1;

/** What is of no more use: it has been delivered, was never wanted, or is a container that cannot help. */
function spareOf(situation: Situation): Sighting | undefined {
  const { container, contents, loose, freeSlots } = situation.load;
  const isSpare = (held: Sighting): boolean => held.delivered || !situation.isWanted(held.class, held.name);
  const spare = loose.find(isSpare);
  if (spare || !container || !isSpare(container) || !contents.every(isSpare)) return spare;
  return !situation.canUseContainers || (contents.length > 0 && freeSlots < 2) ? container : undefined;
}

/** Frees a hand of what is of no more use. Without PutDown, only Deliver can. */
export function unloading(situation: Situation): string | undefined {
  const spare = spareOf(situation);
  if (!spare) return undefined;
  if (situation.can("PutDown")) return `PutDown[${spare.name}]`;
  return situation.can("Deliver") && situation.dropOff?.isHearsay === false ? "Deliver[]" : undefined;
}

/** A target counts as soon as it is in the drop-off, so the agent walks only just into it. */
function edgeOfDropOff({ plan, observation }: Situation, home: Home): Point | undefined {
  const { name } = plan.rooms[home.room]!;
  const { position, room } = observation.self;
  const doors = plan.doorways.filter(({ rooms }) => rooms.includes(name)).map(({ area }) => rectCentre(area));
  const from =
    room === name
      ? position
      : minBy(doors, (door) => plan.distance(position, door) + distanceBetween(door, home.position));
  if (!from) return undefined;
  const distance = distanceBetween(from, home.position);
  const radius = observation.briefing.goal!.dropOff!.radius - INSIDE_EDGE;
  const share = Math.min(radius, distance - (room === name ? 0 : PAST_DOOR)) / distance;
  const along = (axis: 0 | 1): number => round(home.position[axis] + share * (from[axis] - home.position[axis]), 10);
  return share > 0 && share < 1 ? [along(0), along(1)] : undefined;
}

export function delivering(situation: Situation, home: Home, hasTriedEdge: boolean): string {
  const canAim = home.isKnown && !hasTriedEdge && situation.can("WalkTo");
  const edge = canAim ? edgeOfDropOff(situation, home) : undefined;
  if (edge) return `WalkTo[${edge[0]}, ${edge[1]}]`;
  return home.command === "Deliver[]" && !situation.can("Deliver")
    ? `Navigate[${situation.dropOff!.name}]`
    : home.command;
}

/** Putting in is left until a hand is needed, since the last target of a trip can stay in the hand. */
export function goingFor({ load }: Situation, stop: Stop): string {
  const [held] = load.loose;
  const needsHand = load.freeHands === 0 && stop.command.startsWith("Grasp[");
  return needsHand && held && load.container && load.usableSlots > 0
    ? `PutIn[${held.name}, ${load.container.name}]`
    : stop.command;
}
