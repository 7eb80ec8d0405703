import { distanceBetween, floorPoint, type Vector } from "../../sim/math.js";
import { isTakeable, type Sighting } from "../../sim/observation.js";
import type { Told } from "./knowledge.js";
import type { Story } from "./story.js";

/** Reports are rounded, and things get nudged. */
const SAME_PLACE = 0.5;

export function placeInWords({ missing, delivered, usedUp, heldBy, inside, on, room }: Sighting): string {
  if (missing) return heldBy ? `no longer with ${heldBy}` : `gone from ${room}`;
  if (delivered) return "delivered";
  if (usedUp) return "used up";
  if (heldBy) return `with ${heldBy}${inside ? `, in ${inside}` : ""}`;
  if (inside) return `in ${inside}, ${room}`;
  return on ? `on ${on}, ${room}` : `in ${room}`;
}

function hasLeft(story: Story, name: string, room: string | undefined, place: Vector | undefined, tick: number) {
  const object = story.objectIndex(name);
  if (object < 0) return false;
  const { position, custody } = story.playback.objectAt(object, tick);
  if (custody) return true;
  return place
    ? distanceBetween(floorPoint(position), floorPoint(place)) > SAME_PLACE
    : story.roomAt(position) !== room;
}

/** Whether the agent thinks that it could go and take something which is not there. */
export function isStaleSighting(story: Story, sighting: Sighting, tick: number): boolean {
  return isTakeable(sighting) && hasLeft(story, sighting.name, sighting.room, sighting.position, tick);
}

export function isStaleReport(story: Story, { subject, room, position }: Told, tick: number): boolean {
  return hasLeft(story, subject, room, position && [position[0], 0, position[1]], tick);
}
