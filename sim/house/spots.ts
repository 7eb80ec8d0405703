import { type Point, rectCentre, type Vector } from "../math.js";
import type { Layout } from "./layout.js";
import { spansX } from "./passages.js";

const PITCH = 0.8;
export const HEIGHT_ABOVE_SURFACE = 0.05;
/** The height in metres of the tallest furniture whose top agents can see and put things on. */
export const HIGHEST_SURFACE = 1.25;
export const VIEWING_DISTANCE = 2;

/** A place where something could lie. A room is searched once all its spots have been seen. */
export interface SearchSpot {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** A place from which it can be seen. */
  readonly vantage: Point;
}

/** A doorway as seen from one side: the room beyond it, and the two jambs. */
export interface Opening {
  readonly room: number;
  readonly jambs: readonly [Point, Point];
}

export interface RoomSurvey {
  readonly spots: readonly SearchSpot[];
  /** The index of each spot. */
  readonly everySpot: readonly number[];
  /** The spots' x, y and z in one flat array, for speed: every look scans them. */
  readonly coordinates: Float64Array;
  readonly openings: readonly Opening[];
  /** The point that Navigate heads for in this room. Undefined if nobody can get in. */
  readonly middle: Point | undefined;
}

/** Evenly spaced offsets from the middle of a span, about PITCH apart. */
function spread(span: number): number[] {
  const count = Math.max(1, Math.ceil(span / PITCH - 0.25));
  return Array.from({ length: count }, (_, i) => ((i + 0.5) / count - 0.5) * span);
}

function floorSpots(layout: Layout, room: number): SearchSpot[] {
  return layout.house.rooms[room]!.areas.flatMap((area) => {
    const [centreX, centreZ] = rectCentre(area);
    return spread(area[2] - area[0])
      .flatMap((dx) => spread(area[3] - area[1]).map((dz): Point => [centreX + dx, centreZ + dz]))
      .filter((point) => layout.canStandAt(point))
      .map((point) => ({ x: point[0], y: HEIGHT_ABOVE_SURFACE, z: point[1], vantage: point }));
  });
}

/** The points of a piece's top that a search must see. None if nothing can be put on it. */
export function pointsOnSurface(layout: Layout, piece: number): Vector[] {
  const box = layout.furniture[piece]!;
  if (!layout.house.furniture[piece]!.solid || box.top > HIGHEST_SURFACE) return [];
  return spread(2 * box.halfWidth).map((across) => {
    const [x, z] = box.pointAt(across, 0);
    return [x, box.top + HEIGHT_ABOVE_SURFACE, z];
  });
}

function surfaceSpots(layout: Layout, room: number): SearchSpot[] {
  return layout.house.furniture.flatMap((piece, index) => {
    if (layout.plan.indexOf(piece.room) !== room) return [];
    return pointsOnSurface(layout, index).flatMap(([x, y, z]) => {
      const vantage = layout.vantagePoint([x, y, z], VIEWING_DISTANCE);
      return vantage ? [{ x, y, z, vantage }] : [];
    });
  });
}

function openingsOf({ house, plan }: Layout, room: number): Opening[] {
  const name = house.rooms[room]!.name;
  return house.doorways
    .filter(({ rooms }) => rooms.includes(name))
    .map(({ rooms, area }) => {
      const beyond = plan.indexOf(rooms[rooms[0] === name ? 1 : 0])!;
      const [x, z] = rectCentre(area);
      const isAlongX = spansX(plan, area, room, beyond);
      const first: Point = isAlongX ? [area[0], z] : [x, area[1]];
      const second: Point = isAlongX ? [area[2], z] : [x, area[3]];
      return { room: beyond, jambs: [first, second] };
    });
}

const surveys = new WeakMap<Layout, readonly RoomSurvey[]>();

/** For each room of a house, the spots that a search must see and the doorways that lead out. */
export function surveyOf(layout: Layout): readonly RoomSurvey[] {
  let survey = surveys.get(layout);
  if (!survey) {
    survey = layout.plan.centres.map(([centreX, centreZ], room) => {
      const floor = floorSpots(layout, room);
      const offCentre = ({ x, z }: SearchSpot): number => Math.abs(x - centreX) + Math.abs(z - centreZ);
      const spots = [...floor, ...surfaceSpots(layout, room)];
      return {
        spots,
        everySpot: [...spots.keys()],
        coordinates: Float64Array.from(spots.flatMap(({ x, y, z }) => [x, y, z])),
        openings: openingsOf(layout, room),
        middle: floor.toSorted((a, b) => offCentre(a) - offCentre(b))[0]?.vantage,
      };
    });
    surveys.set(layout, survey);
  }
  return survey;
}
