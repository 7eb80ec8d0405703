// Turns the next stop of a trip into a command, given what is in the agent's hands.
import { distanceBetween, minBy, type Point, rectCentre, round } from "../../../sim/math.js";
import type { Sighting } from "../../../sim/observation.js";
import type { DeliveryPart } from "../../goals/delivery/kind.js";
import { canUseContainers } from "../../goals/load.js";
import type { Situation } from "../../situation.js";
import type { Stop } from "./stop.js";
import type { DropOffTarget } from "./stops.js";

/** In metres: how far inside the drop-off's edge the agent aims, and how far past the door of its room. */
const INSIDE_EDGE = 0.45;
const PAST_DOOR = 1;

/** A held object to put down: one that is delivered or not wanted now, or a container that cannot be used. */
function spareOf(part: DeliveryPart): Sighting | undefined {
  const { container, contents, loose, freeSlots } = part.load;
  const isSpare = (held: Sighting): boolean => held.delivered || !part.isDue(held.class, held.name);
  const spare = loose.find(isSpare);
  if (spare || !container || !isSpare(container) || !contents.every(isSpare)) return spare;
  return !canUseContainers(part.context.observation) || (contents.length > 0 && freeSlots < 2) ? container : undefined;
}

/** The command that frees a hand of a spare object: PutDown or, for an agent without it, Deliver. */
export function unloadCommand(situation: Situation, part: DeliveryPart): string | undefined {
  const spare = spareOf(part);
  if (!spare) return undefined;
  if (situation.can("PutDown")) return `PutDown[${spare.name}]`;
  return situation.can("Deliver") && part.destination?.isHearsay === false ? "Deliver[]" : undefined;
}

/** A target counts as soon as it is in the drop-off, so the agent walks only just into it. */
function edgeOfDropOff({ plan, observation }: Situation, target: DropOffTarget): Point | undefined {
  const { name } = plan.rooms[target.room]!;
  const { position, room } = observation.self;
  const doors = plan.doorways.filter(({ rooms }) => rooms.includes(name)).map(({ area }) => rectCentre(area));
  const from =
    room === name
      ? position
      : minBy(doors, (door) => plan.distance(position, door) + distanceBetween(door, target.position));
  if (!from) return undefined;
  const distance = distanceBetween(from, target.position);
  const radius = observation.briefing.goal!.dropOff!.radius - INSIDE_EDGE;
  const share = Math.min(radius, distance - (room === name ? 0 : PAST_DOOR)) / distance;
  const along = (axis: 0 | 1): number =>
    round(target.position[axis] + share * (from[axis] - target.position[axis]), 10);
  return share > 0 && share < 1 ? [along(0), along(1)] : undefined;
}

export function deliverCommand(
  situation: Situation,
  part: DeliveryPart,
  target: DropOffTarget,
  hasTriedEdge: boolean,
): string {
  const canAim = target.isKnown && !hasTriedEdge && situation.can("WalkTo");
  const edge = canAim ? edgeOfDropOff(situation, target) : undefined;
  if (edge) return `WalkTo[${edge[0]}, ${edge[1]}]`;
  return target.command === "Deliver[]" && !situation.can("Deliver")
    ? `Navigate[${part.destination!.name}]`
    : target.command;
}

/** The command for a stop. PutIn comes first only if a hand is needed, since a trip's last target can stay in hand. */
export function commandForStop({ load }: DeliveryPart, stop: Stop): string {
  const [held] = load.loose;
  const needsHand = load.freeHands === 0 && stop.command.startsWith("Grasp[");
  return needsHand && held && load.container && load.usableSlots > 0
    ? `PutIn[${held.name}, ${load.container.name}]`
    : stop.command;
}
