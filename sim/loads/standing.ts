// Where a load may stand: out of everyone's way, and so that it can be lifted again.
import { accessPoint } from "../house/access.js";
import { Box } from "../house/box.js";
import type { Layout } from "../house/layout.js";
import { surveyOf } from "../house/spots.js";
import { cos, distanceBetween, growRect, type LoadPose, type Point, sin } from "../math.js";
import { AGENT_RADIUS, WALL_HEIGHT } from "../scenario/schema.js";
import { boxAt, type Formation, gripsAt, obstaclesAround } from "./formation.js";
import { fixedObstacles, HEADINGS, PoseGrid } from "./pose-grid.js";

/** In metres: the floor kept clear before a doorway and beside it, before furniture, and around a point to keep clear. */
const DOOR_APPROACH = 0.9;
const DOOR_SURROUND = 0.15;
const FURNITURE_APPROACH = 0.5;
const POINT_SURROUND = 0.6;
/** Half the widths of the aisles that must stay connected: from one that an agent just fits to one that it walks with ease. */
const AISLES = [AGENT_RADIUS, 0.245, 0.3];
const OUTLINE_STEP = 0.08;
/** A load whose long side is within this many metres of a wall stands against it. */
const WALL_GAP = 0.13;
const FURNITURE_REACH = 2;

/** The headings of a PoseGrid at which a load is square to the walls. */
export const SQUARE_HEADINGS = [0, HEADINGS / 2];

/** What there is in a house besides its walls and furniture. */
export interface Clutter {
  /** Other loads, and anything else that a load cannot pass through. */
  readonly obstacles?: readonly Box[];
  /** Points that a standing load must leave room around, such as controls and the places where agents start. */
  readonly keepClear?: readonly Point[];
}

/** Points all round a box at a distance from it, in order. */
function outlineOf(box: Box, distance: number): Point[] {
  const { halfWidth: w, halfDepth: d } = box;
  const corners = [
    [w, d],
    [w, -d],
    [-w, -d],
    [-w, d],
  ] as const;
  const points: Point[] = [];
  corners.forEach(([across, ahead], corner) => {
    for (let angle = 90 * corner; angle < 90 * corner + 90; angle += 15) {
      points.push(box.pointAt(across + distance * sin(angle), ahead + distance * cos(angle)));
    }
    const next = corners[(corner + 1) % 4]!;
    const [outAcross, outAhead] = [distance * sin(90 * corner + 90), distance * cos(90 * corner + 90)];
    const steps = Math.ceil(distanceBetween([across, ahead], next) / OUTLINE_STEP);
    for (let step = 0; step < steps; step++) {
      const share = step / steps;
      points.push(
        box.pointAt(across + (next[0] - across) * share + outAcross, ahead + (next[1] - ahead) * share + outAhead),
      );
    }
  });
  return points;
}

/** Whether the open floor around a box is one unbroken stretch. If so, every walk that the box cuts can go round it. */
function canBeWalkedRound(box: Box, obstacles: readonly Box[], halfAisle: number): boolean {
  const near = obstacles.filter((obstacle) => box.gapTo(obstacle) < 2 * halfAisle);
  if (near.length === 0) return true;
  const isOpen = (point: Point): boolean => {
    for (const other of near) if (other.distanceTo(point[0], point[1]) < halfAisle) return false;
    return true;
  };
  const outline = outlineOf(box, halfAisle);
  let stretches = 0;
  let wasOpen = isOpen(outline.at(-1)!);
  for (const point of outline) {
    const open = isOpen(point);
    if (open && !wasOpen && ++stretches > 1) return false;
    wasOpen = open;
  }
  return true;
}

const zonesByLayout = new WeakMap<Layout, (readonly Box[] | undefined)[]>();

const squareAt = ([x, z]: Point, halfSide: number): Box => Box.over(growRect([x, z, x, z], halfSide), WALL_HEIGHT);

/** The floor of a room that must stay open: before its doorways and furniture, and where agents stand to use a piece. */
function accessZones(layout: Layout, room: number): readonly Box[] {
  const zones = zonesByLayout.get(layout) ?? [];
  zonesByLayout.set(layout, zones);
  const { house } = layout;
  zones[room] ??= [
    ...surveyOf(layout)[room]!.openings.map(({ jambs: [a, b] }) => {
      const [x, z] = a[1] === b[1] ? [DOOR_SURROUND, DOOR_APPROACH] : [DOOR_APPROACH, DOOR_SURROUND];
      return Box.over([a[0] - x, a[1] - z, b[0] + x, b[1] + z], WALL_HEIGHT);
    }),
    ...house.furniture.flatMap((piece, index) => {
      if (!piece.solid || piece.room !== house.rooms[room]!.name) return [];
      const box = layout.furniture[index]!;
      const [x, z] = box.pointAt(0, box.halfDepth + FURNITURE_APPROACH / 2);
      const front = new Box([x, 0, z], [2 * box.halfWidth, WALL_HEIGHT, FURNITURE_APPROACH], box.yaw);
      const vantage = layout.vantagePoint(accessPoint(layout, index), FURNITURE_REACH);
      return vantage ? [front, squareAt(vantage, AGENT_RADIUS)] : [front];
    }),
  ];
  return zones[room];
}

/** Makes the test of whether a load may stand at a pose in a room, given that it and its bearers fit there. */
export function standingTest(
  layout: Layout,
  formation: Formation,
  room: number,
  { obstacles = [], keepClear = [] }: Clutter,
): (pose: LoadPose) => boolean {
  const zones = [...accessZones(layout, room), ...keepClear.map((point) => squareAt(point, POINT_SURROUND))];
  const all = [...fixedObstacles(layout, formation), ...obstacles];
  return (pose) => {
    const box = boxAt(formation, pose);
    if (zones.some((zone) => box.gapTo(zone) < 0)) return false;
    const grips = gripsAt(formation, pose);
    if (![...box.corners(), ...grips].every(([x, z]) => layout.plan.contains(room, x, z))) return false;
    const near = obstaclesAround(all, pose.x, pose.z, formation.radius + 2 * Math.max(...AISLES));
    // A bearer needs more room to walk up to its grip than to stand there.
    if (grips.some(([x, z]) => near.some((other) => other.distanceTo(x, z) < Math.max(...AISLES)))) return false;
    return (
      AISLES.every((halfAisle) => canBeWalkedRound(box, near, halfAisle)) &&
      grips.every((grip) => layout.canStandAt(grip))
    );
  };
}

/** Whether a wall runs along a load's back (-1) or front (1), or else 0. For a load deeper than wide, its left or right. */
export function wallSide(layout: Layout, box: Box): number {
  const isWall = (side: number): boolean =>
    [-1, 1].every((end) => {
      const [x, z] =
        box.halfWidth >= box.halfDepth
          ? box.pointAt(end * box.halfWidth, side * (box.halfDepth + WALL_GAP))
          : box.pointAt(side * (box.halfWidth + WALL_GAP), end * box.halfDepth);
      return !layout.isOverFloor(x, z);
    });
  return isWall(-1) ? -1 : Number(isWall(1));
}

export interface StandingPose extends LoadPose {
  readonly isAgainstWall: boolean;
}

/**
 * The poses in a room (by index) at which a load blocks no doorway, furniture or walk, and all its grips can be reached.
 * Those with their back to a wall come first.
 */
export function standingPoses(
  layout: Layout,
  formation: Formation,
  room: number,
  clutter: Clutter = {},
): StandingPose[] {
  const grid = new PoseGrid(layout, formation);
  grid.block(clutter.obstacles ?? []);
  const mayStand = standingTest(layout, formation, room, clutter);
  const poses: StandingPose[] = [];
  for (const cell of new Set(layout.house.rooms[room]!.areas.flatMap((area) => grid.cellsIn(area)))) {
    for (const heading of SQUARE_HEADINGS) {
      if ((grid.free[cell]! & (1 << heading)) === 0) continue;
      const pose = grid.poseAt(cell, heading);
      const side = wallSide(layout, boxAt(formation, pose));
      // Open floor has many poses that are much alike, so only one in nine is tried.
      const isTried = side !== 0 || ((cell % grid.columns) % 3 === 0 && Math.floor(cell / grid.columns) % 3 === 0);
      if (isTried && mayStand(pose))
        poses.push({ x: pose.x, z: pose.z, yaw: pose.yaw - (side > 0 ? 180 : 0), isAgainstWall: side !== 0 });
    }
  }
  return poses.sort((a, b) => Number(b.isAgainstWall) - Number(a.isAgainstWall));
}
