// Turns the next stop of a trip into a command, given what is in the agent's hands.
import type { Sighting } from "../../../sim/observation.js";
import { walkToEdge } from "../../goals/delivery/edge.js";
import type { DeliveryPart } from "../../goals/delivery/kind.js";
import { canUseContainers } from "../../goals/load.js";
import type { Situation } from "../../situation.js";
import type { Stop } from "./stop.js";
import type { DropOffTarget } from "./stops.js";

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

export function deliverCommand(
  situation: Situation,
  part: DeliveryPart,
  target: DropOffTarget,
  hasTriedEdge: boolean,
): string {
  const canAim = target.isKnown && !hasTriedEdge && situation.can("WalkTo");
  const edge = canAim ? walkToEdge(situation, target) : undefined;
  if (edge) return edge;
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
