import { Box } from "../../sim/house/box.js";
import { distanceBetween, floorPoint, type Vector } from "../../sim/math.js";
import { isTakeable, type Sighting } from "../../sim/observation.js";
import type { Furniture } from "../../sim/scenario/schema.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import type { Told } from "./knowledge.js";
import type { Story } from "./story.js";

/** Reports are rounded, and things get nudged. */
const SAME_PLACE = 0.5;
const RESTING = 0.3;

export function placeInWords({ missing, delivered, usedUp, heldBy, inside, within, on, room }: Sighting): string {
  if (missing) return heldBy ? `no longer with ${heldBy}` : `gone from ${within ?? on ?? room}`;
  if (delivered) return "delivered";
  if (usedUp) return "used up";
  if (heldBy) return `with ${heldBy}${inside ? `, in ${inside}` : ""}`;
  if (inside ?? within) return `in ${inside ?? within}, ${room}`;
  return on ? `on ${on}, ${room}` : `in ${room}`;
}

export function reportInWords({ placement, room }: Told): string {
  if (!placement) return `in ${room}`;
  const { relation, site, reference } = placement;
  return `${relation === "on" ? "on" : "in"} ${site}${reference ? ` next to ${reference}` : ""}`;
}

export function reportedRoom(story: Story, { room, placement }: Told): string | undefined {
  if (room || !placement) return room;
  return story.furnitureNamed(placement.site)?.room ?? placement.site.slice(FLOOR_PREFIX.length);
}

/** The furniture that an object lies on. */
export function supportOf(story: Story, object: number, tick: number): Furniture | undefined {
  const [x, y, z] = story.playback.objectAt(object, tick).position;
  return story.scenario.house.furniture.find(({ position, size, yaw, solid }) => {
    const box = new Box(position, size, yaw);
    return solid && y > box.top && y < box.top + RESTING && box.distanceTo(x, z) === 0;
  });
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
  const { name, room, position, within } = sighting;
  if (story.isPartial || !isTakeable(sighting)) return false;
  return within ? story.within(name, tick) !== within : hasLeft(story, name, room, position, tick);
}

export function isStaleReport(story: Story, told: Told, tick: number): boolean {
  if (story.isPartial) return false;
  const { subject, position, placement } = told;
  const object = story.objectIndex(subject);
  if (object < 0 || !placement || !story.furnitureNamed(placement.site)) {
    return hasLeft(story, subject, reportedRoom(story, told), position && [position[0], 0, position[1]], tick);
  }
  if (placement.relation === "within") return story.within(subject, tick) !== placement.site;
  return story.carrierOf(object, tick) >= 0 || supportOf(story, object, tick)?.name !== placement.site;
}
