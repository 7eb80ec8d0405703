// The places at which one room leads into another.
import { growRect, type Point, type Rect, rectCentre } from "../math.js";
import { AGENT_RADIUS, WALL_HEIGHT } from "../scenario/schema.js";
import { Box } from "./box.js";
import type { FloorPlan } from "./floor-plan.js";
import { WALL_THICKNESS } from "./walls.js";

/** How far from a passage's middle an agent stands to face through it. It is then clear of a door, and of a partner opposite. */
export const PASSAGE_STANDOFF = 0.35;
const MIN_DOOR_THICKNESS = 0.1;
const TOUCHING = 1e-4;

/** A doorway, or an edge along which two rooms touch with no wall. */
export interface Passage {
  readonly rooms: readonly [number, number];
  readonly centre: Point;
  /** The unit direction from the first room into the second. It lies along x or z. */
  readonly through: Point;
  readonly width: number;
  /** The gap between the two rooms. */
  readonly depth: number;
}

export function overlapOf(a: Rect, b: Rect): Rect | undefined {
  const rect: Rect = [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
  return rect[0] <= rect[2] && rect[1] <= rect[3] ? rect : undefined;
}

/** Whether a doorway's jambs are at its two ends along x. The ends that do not lie on one of its rooms are the jambs. */
export function spansX(plan: FloorPlan, area: Rect, first: number, second: number): boolean {
  const [x, z] = rectCentre(area);
  const gapFrom = (px: number, pz: number): number =>
    Math.min(plan.distanceToRoom(px, pz, first), plan.distanceToRoom(px, pz, second));
  return gapFrom(area[0], z) + gapFrom(area[2], z) >= gapFrom(x, area[1]) + gapFrom(x, area[3]);
}

/** The passage over an area. `axis` is the one along which it is walked through: 0 for x and 1 for z. */
function passageOver(plan: FloorPlan, area: Rect, rooms: readonly [number, number], axis: 0 | 1): Passage {
  const middle = rectCentre(area);
  const at = (along: number): Point => (axis === 0 ? [along, middle[1]] : [middle[0], along]);
  const [start, end] = [area[axis], area[axis + 2]!];
  const lean = (room: number): number =>
    plan.distanceToRoom(...at(start - AGENT_RADIUS), room) - plan.distanceToRoom(...at(end + AGENT_RADIUS), room);
  const sign = lean(rooms[0]) <= lean(rooms[1]) ? 1 : -1;
  // A doorway's area may reach into its rooms, and only the part between them is the passage.
  const partsIn = (room: number): Rect[] =>
    plan.rooms[room]!.areas.map((each) => overlapOf(each, area)).filter((part) => part !== undefined);
  const low = Math.max(start, ...partsIn(rooms[sign > 0 ? 0 : 1]).map((part) => part[axis + 2]!));
  const high = Math.min(end, ...partsIn(rooms[sign > 0 ? 1 : 0]).map((part) => part[axis]));
  return {
    rooms,
    centre: at((low + high) / 2),
    through: axis === 0 ? [sign, 0] : [0, sign],
    width: axis === 0 ? area[3] - area[1] : area[2] - area[0],
    depth: Math.max(0, high - low),
  };
}

function openEdgesOf(plan: FloorPlan): Passage[] {
  const areas = plan.rooms.flatMap((room, index) => room.areas.map((area) => ({ room: index, area })));
  const edges: Passage[] = [];
  for (const first of areas) {
    const grown = growRect(first.area, TOUCHING);
    for (const second of areas) {
      const edge = first.room < second.room && overlapOf(grown, second.area);
      if (!edge) continue;
      const axis = edge[2] - edge[0] < edge[3] - edge[1] ? 0 : 1;
      edges.push(passageOver(plan, edge, [first.room, second.room], axis));
    }
  }
  return edges.filter(({ width }) => width > 2 * AGENT_RADIUS);
}

const known = new WeakMap<FloorPlan, readonly Passage[]>();

/** A house's passages: first its doorways, in their order, and then its open edges. */
export function passagesOf(plan: FloorPlan): readonly Passage[] {
  let passages = known.get(plan);
  if (!passages) {
    const doorways = plan.doorways.map(({ rooms, area }) => {
      const [first, second] = [plan.indexOf(rooms[0])!, plan.indexOf(rooms[1])!];
      return passageOver(plan, area, [first, second], spansX(plan, area, first, second) ? 1 : 0);
    });
    passages = [...doorways, ...openEdgesOf(plan)];
    known.set(plan, passages);
  }
  return passages;
}

/** The point that is `distance` from a passage's middle towards one of its rooms, and `aside` along its width. */
export function pointBefore({ rooms, centre, through }: Passage, room: number, distance: number, aside = 0): Point {
  const along = room === rooms[1] ? distance : -distance;
  return [centre[0] + along * through[0] + aside * through[1], centre[1] + along * through[1] - aside * through[0]];
}

/** A box as wide as a passage and as high as a wall. */
export function boxAcross({ through, width }: Passage, [x, z]: Point, thickness: number): Box {
  return new Box([x, 0, z], through[0] === 0 ? [width, WALL_HEIGHT, thickness] : [thickness, WALL_HEIGHT, width]);
}

/** The space that a closed door fills. */
export function doorBox(passage: Passage): Box {
  return boxAcross(passage, passage.centre, Math.max(MIN_DOOR_THICKNESS, Math.min(passage.depth, WALL_THICKNESS)));
}

/** The rooms that can be reached from some rooms, through the passages that `isOpen` accepts. */
export function roomsReachedFrom(
  plan: FloorPlan,
  starts: Iterable<number>,
  isOpen: (passage: Passage, index: number) => boolean,
): Set<number> {
  const open = passagesOf(plan).filter(isOpen);
  const reached = new Set(starts);
  for (const room of reached) {
    for (const { rooms } of open) if (rooms.includes(room)) reached.add(rooms[0]).add(rooms[1]);
  }
  return reached;
}
