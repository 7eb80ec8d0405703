// The fixed surfaces of a house, as seen from inside: floors, walls, doorways and the ceiling.
import { Box } from "../house/box.js";
import { FloorPlan } from "../house/floor-plan.js";
import { type Passage, passagesOf, pointBefore } from "../house/passages.js";
import { Rays } from "../house/rays.js";
import { floorAreas, wallsOf } from "../house/walls.js";
import { boundingRect, growRect, headingOf, type Point, type Rect, round, type Vector } from "../math.js";
import { lighter } from "../models/colours.js";
import { MeshBuilder, SIDES } from "../models/mesh-builder.js";
import { DOOR_POST, flooringOf, THRESHOLD, wallColourOf } from "../models/rooms.js";
import { ORIGIN, placedAt } from "../models/transform.js";
import { type House, WALL_HEIGHT } from "../scenario/schema.js";
import type { Label, Part, Thing } from "./thing.js";

export const DOOR_HEIGHT = 2.1;
const CEILING = "#ffffff";
const SKIRTING_HEIGHT = 0.09;
const POST_WIDTH = 0.08;
/** How far a door's frame stands out from the wall. */
const POST_RELIEF = 0.012;
/** Walls pass this far through the floor and the ceiling, so that no pixel falls between them. */
const OVERLAP = 0.01;
/** A doorway's floor lies this far under the rooms' floors, into which its area may reach. */
const THRESHOLD_DROP = 0.0005;
/** The steps in a metre to which edges are rounded, as the simulator's walls are. */
const SNAP_STEPS = 1e4;

export interface Shell {
  readonly ceiling: Part;
  /** The rooms and the doorways. */
  readonly spaces: readonly Thing[];
  /** Sight lines that only walls block. */
  readonly rays: Rays;
}

const snapped = (area: Rect): Rect => area.map((value) => round(value, SNAP_STEPS)) as unknown as Rect;

/** The stretches of an area's edge beyond which there is no floor. Each has the area on its right, seen from above. */
function wallsRound(area: Rect, floor: readonly Rect[]): [Point, Point][] {
  return [0, 1, 2, 3].flatMap((side) => {
    const [line, across, along] = [area[side]!, side % 2, 1 - (side % 2)];
    const beyond = line + (side < 2 ? -0.5 : 0.5) / SNAP_STEPS;
    const openings = floor.filter((other) => other[across]! < beyond && beyond < other[across + 2]!);
    const stretches: [number, number][] = [];
    let from = area[along]!;
    for (const opening of openings.sort((a, b) => a[along]! - b[along]!)) {
      stretches.push([from, Math.min(opening[along]!, area[along + 2]!)]);
      from = Math.max(from, opening[along + 2]!);
    }
    stretches.push([from, area[along + 2]!]);
    const pointAt = (value: number): Point => (across === 0 ? [line, value] : [value, line]);
    return stretches
      .filter(([low, high]) => low < high)
      .map(([low, high]): [Point, Point] =>
        side === 1 || side === 2 ? [pointAt(low), pointAt(high)] : [pointAt(high), pointAt(low)],
      );
  });
}

/** An upright face, whose front is on the right of the line from `a` to `b`. */
export const upright = ([a, b]: readonly [Point, Point], bottom: number, top: number): Vector[] => [
  [a[0], bottom, a[1]],
  [b[0], bottom, b[1]],
  [b[0], top, b[1]],
  [a[0], top, a[1]],
];

const level = ([minX, minZ, maxX, maxZ]: Rect, y: number): Vector[] => [
  [minX, y, minZ],
  [minX, y, maxZ],
  [maxX, y, maxZ],
  [maxX, y, minZ],
];

export function partOf(label: Label | undefined, build: (mesh: MeshBuilder) => void): Part {
  const mesh = new MeshBuilder();
  build(mesh);
  return { label, model: mesh.finish(), transform: placedAt(ORIGIN) };
}

function addWalls(mesh: MeshBuilder, walls: readonly [Point, Point][], colour: string, skirting: string): void {
  for (const wall of walls) {
    mesh.faces(colour, [upright(wall, SKIRTING_HEIGHT, WALL_HEIGHT + OVERLAP)]);
    mesh.faces(skirting, [upright(wall, -OVERLAP, SKIRTING_HEIGHT)]);
  }
}

/** The piece of a room's wall that is over one of its doorways. */
function overDoor(passage: Passage, room: number): Vector[] {
  const half = (room === passage.rooms[1] ? 1 : -1) * (passage.width / 2 + OVERLAP);
  const [a, b] = SIDES.map((side) => pointBefore(passage, room, passage.depth / 2, side * half));
  return upright([a!, b!], DOOR_HEIGHT + OVERLAP, WALL_HEIGHT + OVERLAP);
}

function spaceOver(areas: readonly Rect[], build: () => Part[]): Thing {
  let parts: Part[] | undefined;
  return { box: Box.over(growRect(boundingRect(areas), POST_WIDTH), WALL_HEIGHT), parts: () => (parts ??= build()) };
}

function buildShell(house: House): Shell {
  const floor = floorAreas(house).map(snapped);
  const passages = passagesOf(FloorPlan.of(house)).slice(0, house.doorways.length);
  const rooms = house.rooms.map((room) => {
    const areas = room.areas.map(snapped);
    return spaceOver(areas, () => {
      const colour = wallColourOf(room);
      const walls = areas.flatMap((area) => wallsRound(area, floor));
      // Floors that touch overlap by a hair, so that no pixel falls between them.
      const sheets = areas.map((area) => level(growRect(area, 1e-6), 0));
      const { name } = room;
      return [
        {
          ...partOf({ kind: "floor", name }, (mesh) => mesh.faces(THRESHOLD, sheets)),
          flooring: flooringOf(room.type),
        },
        partOf({ kind: "wall", name }, (mesh) => addWalls(mesh, walls, colour, lighter(colour, 0.85))),
      ];
    });
  });
  const doorways = house.doorways.map((doorway, index) => {
    const area = snapped(doorway.area);
    const passage = passages[index]!;
    const { centre, through, width, depth } = passage;
    // A doorway is not named after its rooms, since the far one may be out of sight.
    const build = (mesh: MeshBuilder): void => {
      mesh.faces(THRESHOLD, [level(growRect(area, OVERLAP), -THRESHOLD_DROP)]);
      addWalls(mesh, wallsRound(area, floor), DOOR_POST, DOOR_POST);
      // The wall above belongs to the doorway, so that a `wall` pixel always shows something that blocks the way.
      for (const room of passage.rooms) mesh.faces(wallColourOf(house.rooms[room]!), [overDoor(passage, room)]);
      mesh.turned([0, headingOf(...through), 0], [centre[0], 0, centre[1]], () => {
        const frame = depth + 2 * POST_RELIEF;
        mesh.box(DOOR_POST, [width + 2 * POST_WIDTH, POST_WIDTH, frame], [0, DOOR_HEIGHT, 0]);
        for (const side of SIDES) {
          mesh.box(DOOR_POST, [POST_WIDTH, DOOR_HEIGHT, frame], [(side * (width + POST_WIDTH)) / 2, 0, 0]);
        }
      });
    };
    return spaceOver([area], () => [partOf({ kind: "doorway", name: "doorway" }, build)]);
  });
  const roof = level(growRect(boundingRect(floor), OVERLAP), WALL_HEIGHT).reverse();
  return {
    ceiling: partOf({ kind: "ceiling", name: "ceiling" }, (mesh) => mesh.faces(CEILING, [roof])),
    spaces: [...rooms, ...doorways],
    rays: new Rays(wallsOf(house).map((wall) => Box.over(wall, WALL_HEIGHT))),
  };
}

const shells = new WeakMap<House, Shell>();

export function shellOf(house: House): Shell {
  if (!shells.has(house)) shells.set(house, buildShell(house));
  return shells.get(house)!;
}
