import { FloorPlan } from "../../sim/house/floor-plan.js";
import { Layout } from "../../sim/house/layout.js";
import { distanceBetween, floorPoint, type Point } from "../../sim/math.js";
import type { Furniture, House } from "../../sim/scenario/schema.js";
import { defineHouse } from "../../sim/validation/define.js";
import type { RoomType } from "../catalogue/furniture.js";
import { DROP_OFF_RADIUS } from "../transport/task.js";
import { floorOf } from "./floor.js";
import { furnitureClass, furniturePose, isSolid } from "./furniture.js";
import { numbering } from "./names.js";
import { hasStrayPivot } from "./pose.js";
import type { HouseReport } from "./report.js";
import { type HouseNumber, MAP_ORIGINS, PATHS, type Source, type TdwRoomType } from "./source.js";

const ROOM_TYPES: Record<TdwRoomType, RoomType> = {
  Kitchen: "kitchen",
  Livingroom: "living_room",
  Bedroom: "bedroom",
  Office: "office",
  Porch: "hallway",
};

/** Furniture whose centre is further than this from any room is outside the house. */
const MAX_DISTANCE_FROM_ROOM = 1;
const PROBE_STEP = 0.25;

export interface ImportedHouse {
  house: House;
  /** The name of the bed to deliver to. */
  bed: string;
  report: HouseReport;
}

async function readPlan(source: Source, number: HouseNumber, furnishing: number) {
  const types = (await source.roomTypes(number, furnishing)).map((type) => ROOM_TYPES[type]);
  const { x, z } = await source.pointInRegionZero(number);
  const floor = floorOf({
    regions: await source.regions(number),
    origin: MAP_ORIGINS[number],
    inRegionZero: [x, z],
    corridors: types.flatMap((type, region) => (type === "hallway" ? [region] : [])),
  });
  if (floor.rooms.length === 0) throw source.fault(PATHS.occupancy(number)[0]!, "It shows no floor.");
  const names = types.map(numbering());
  const rooms = floor.rooms.map(({ region, areas }) => {
    const type = types[region];
    if (!type) throw source.fault(PATHS.roomTypes, `It gives no type for region ${region} of house ${number}.`);
    return { name: names[region]!, type, areas };
  });
  const doorways = floor.doorways.map(({ regions: [a, b], area }) => ({
    rooms: [names[a]!, names[b]!] as const,
    area,
  }));
  const lost = names.filter((name) => !rooms.some((room) => room.name === name));
  const notes = lost.map((name) => `Left out ${name}: none of its floor is joined to the rest.`);
  if (floor.droppedArea > 0) notes.push(`Left out ${floor.droppedArea} m² of floor that is not joined to the rest.`);
  return { rooms, doorways, notes };
}

/** Points of a room, a short step apart, where an agent can stand and from which it can walk the house. */
function* standingPoints(layout: Layout, room: number): Generator<Point> {
  for (const [minX, minZ, maxX, maxZ] of layout.plan.rooms[room]!.areas) {
    for (let x = minX + PROBE_STEP / 2; x < maxX; x += PROBE_STEP) {
      for (let z = minZ + PROBE_STEP / 2; z < maxZ; z += PROBE_STEP) if (layout.canStandAt([x, z])) yield [x, z];
    }
  }
}

/** Converts one furnishing of a house, and checks that its rooms and its bed can be walked to. */
export async function importHouse(source: Source, number: HouseNumber, furnishing: number): Promise<ImportedHouse> {
  const name = `tdw-${number}-${furnishing}`;
  const { rooms, doorways, notes } = await readPlan(source, number, furnishing);
  const plan = FloorPlan.of({ rooms, doorways });
  const nextName = numbering();
  const furniture: Furniture[] = [];
  for (const placed of await source.furniture(number, furnishing)) {
    const record = await source.model(placed.name);
    const pose = furniturePose(placed, record);
    const [x, z] = floorPoint(pose.position);
    const index = plan.roomAt(x, z);
    const room = rooms[index]!;
    const kind = furnitureClass(placed.name, record, pose, room.type);
    if (plan.distanceToRoom(x, z, index) > MAX_DISTANCE_FROM_ROOM) {
      notes.push(`Left out a piece of furniture (${kind}) at (${x}, ${z}): it is outside the house.`);
      continue;
    }
    const piece = { name: nextName(kind), class: kind, room: room.name, ...pose, solid: isSolid(record, pose) };
    if (hasStrayPivot(record)) notes.push(`Centred ${piece.name} on its position: its model's bounds lie elsewhere.`);
    furniture.push(piece);
  }

  const house = defineHouse({ name, rooms, doorways, furniture, navigationCell: 0.05 });
  const layout = Layout.of(house);
  const refuse = (problem: string): Error =>
    source.fault(PATHS.furniture, `In layout ${furnishing} of house ${number}, ${problem}.`);
  const shut = rooms.find((_, index) => standingPoints(layout, index).next().done);
  if (shut) throw refuse(`furniture shuts off ${shut.name}`);
  const bed = furniture.find((piece) => {
    const room = plan.indexOf(piece.room)!;
    if (piece.class !== "bed" || rooms[room]!.type !== "bedroom") return false;
    const centre = floorPoint(piece.position);
    return [...standingPoints(layout, room)].some((point) => distanceBetween(point, centre) < DROP_OFF_RADIUS);
  });
  if (!bed) throw refuse("no bedroom has a bed that can be walked to");

  const passable = furniture.filter(({ solid }) => !solid).map((piece) => piece.name);
  return { house, bed: bed.name, report: { name, notes, notSolid: passable } };
}
