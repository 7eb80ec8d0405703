import { Box } from "../../sim/house/box.js";
import { distanceBetween, floorPoint, type Vector } from "../../sim/math.js";
import { isTakeable, type Sighting } from "../../sim/observation.js";
import type { Furniture, SceneObject } from "../../sim/scenario/schema.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import type { HeardStatement } from "./belief-history.js";
import type { ReplayTimeline } from "./timeline.js";

/** Metres within which an object has not moved, since reported positions are rounded and objects get nudged. */
const SAME_PLACE = 0.5;
const RESTING = 0.3;

/** A container as a place: "in basket_1", or "on tray_1". */
export const containerInWords = ({ name, receptacle }: Pick<SceneObject, "name" | "receptacle">): string =>
  `${receptacle === "on" ? "on" : "in"} ${name}`;

export function placeInWords(
  { missing, delivered, usedUp, heldBy, inside, within, on, room }: Sighting,
  timeline?: ReplayTimeline,
): string {
  if (missing) return heldBy ? `no longer with ${heldBy}` : `gone from ${within ?? on ?? room}`;
  if (delivered) return "delivered";
  if (usedUp) return "used up";
  const container =
    inside && containerInWords(timeline?.scenario.objects[timeline.objectIndex(inside)] ?? { name: inside });
  if (heldBy) return `with ${heldBy}${container ? `, ${container}` : ""}`;
  if (container) return `${container}, ${room}`;
  if (within) return `in ${within}, ${room}`;
  return on ? `on ${on}, ${room}` : `in ${room}`;
}

export function reportInWords({ placement, room }: HeardStatement): string {
  if (!placement) return room ? `in ${room}` : "found";
  const { relation, site, reference } = placement;
  return `${relation === "on" ? "on" : "in"} ${site}${reference ? ` next to ${reference}` : ""}`;
}

export function reportedRoom(timeline: ReplayTimeline, { room, placement }: HeardStatement): string | undefined {
  if (room || !placement) return room;
  if (placement.site.startsWith(FLOOR_PREFIX)) return placement.site.slice(FLOOR_PREFIX.length);
  return timeline.furnitureNamed(placement.site)?.room;
}

/** The furniture that an object lies on, by itself or in its container. */
export function supportOf(timeline: ReplayTimeline, object: number, tick: number): Furniture | undefined {
  const container = timeline.containerOf(object, tick);
  const [x, y, z] = timeline.playback.objectAt(
    container ? timeline.objectIndex(container.name) : object,
    tick,
  ).position;
  return timeline.scenario.house.furniture.find(({ position, size, yaw, solid }) => {
    const box = new Box(position, size, yaw);
    return solid && y > box.top && y < box.top + RESTING && box.distanceTo(x, z) === 0;
  });
}

function hasLeft(
  timeline: ReplayTimeline,
  name: string,
  room: string | undefined,
  place: Vector | undefined,
  tick: number,
) {
  const object = timeline.objectIndex(name);
  if (object < 0) return false;
  const { position, custody } = timeline.playback.objectAt(object, tick);
  const container = timeline.containerOf(object, tick);
  if (custody && (!container?.receptacle || timeline.carrierOf(object, tick) >= 0)) return true;
  return place
    ? distanceBetween(floorPoint(position), floorPoint(place)) > SAME_PLACE
    : timeline.roomAt(position) !== room;
}

/** Whether an agent believes that it can pick an object up from a place where the object no longer is. */
export function isStaleSighting(timeline: ReplayTimeline, sighting: Sighting, tick: number): boolean {
  const { name, room, position, within, inside } = sighting;
  if (timeline.isPartial || !isTakeable(sighting)) return false;
  const object = timeline.objectIndex(name);
  if (object >= 0 && (timeline.containerOf(object, tick)?.name ?? null) !== inside) return true;
  return within ? timeline.within(name, tick) !== within : hasLeft(timeline, name, room, position, tick);
}

export function isStaleReport(timeline: ReplayTimeline, told: HeardStatement, tick: number): boolean {
  if (timeline.isPartial) return false;
  const { subject, position, placement } = told;
  const object = timeline.objectIndex(subject);
  if (object >= 0 && placement && timeline.objectIndex(placement.site) >= 0) {
    return timeline.containerOf(object, tick)?.name !== placement.site;
  }
  if (object < 0 || !placement || !timeline.furnitureNamed(placement.site)) {
    return hasLeft(timeline, subject, reportedRoom(timeline, told), position && [position[0], 0, position[1]], tick);
  }
  if (placement.relation === "within") return timeline.within(subject, tick) !== placement.site;
  return timeline.carrierOf(object, tick) >= 0 || supportOf(timeline, object, tick)?.name !== placement.site;
}
