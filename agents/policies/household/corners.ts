// Where to stand so that an object is placed in a corner of a surface. Place takes the free space nearest to the agent.
import { FloorPlan } from "../../../sim/house/floor-plan.js";
import { distanceToRect, type Point, type Rect } from "../../../sim/math.js";
import type { KnownFurniture, Observation } from "../../../sim/observation.js";
import { AGENT_RADIUS } from "../../../sim/scenario/schema.js";

/** In metres: how far from furniture and walls an agent's centre can be, with a margin. */
const CLEARANCE = AGENT_RADIUS + 0.05;
/** In metres: how far short of the end of an edge the agent may stand, and still be nearest to the corner. */
const INSET = 0.07;
const OFFSETS = [
  [CLEARANCE, -INSET],
  [-INSET, CLEARANCE],
  [CLEARANCE, CLEARANCE],
] as const;
/** In metres: how much less room to stand a corner may have than the best, and still be used. */
const TOLERANCE = 0.1;
const SIGNS = [
  [-1, -1],
  [-1, 1],
  [1, -1],
  [1, 1],
] as const;

/** Whether a piece stands on the floor, and is not flat like a rug. */
export const isObstacle = ({ position, size }: KnownFurniture): boolean => position[1] === 0 && size[1] > 0.1;

/** The floor that a piece covers. Agents are not told which way it faces, so it counts as long along each axis that has room. */
function footprintOf(plan: FloorPlan, { position: [x, , z], size: [width, , depth], room }: KnownFurniture): Rect {
  const [short, long] = [Math.min(width, depth) / 2, Math.max(width, depth) / 2];
  const index = plan.indexOf(room)!;
  const isWallWithin = (dx: number, dz: number): boolean =>
    !plan.contains(index, x + dx, z + dz) || !plan.contains(index, x - dx, z - dz);
  const reach = long - 0.01;
  const [halfX, halfZ] = [isWallWithin(reach, 0) ? short : long, isWallWithin(0, reach) ? short : long];
  return [x - halfX, z - halfZ, x + halfX, z + halfZ];
}

/** For each corner of a piece that has room to stand, the points beside it, best first. */
export function cornerStands({ briefing, furniture }: Observation, piece: KnownFurniture): Point[][] {
  const plan = FloorPlan.of(briefing);
  const room = plan.indexOf(piece.room)!;
  const [minX, minZ, maxX, maxZ] = footprintOf(plan, piece);
  const obstacles = furniture
    .filter((other) => other !== piece && other.room === piece.room && isObstacle(other))
    .map((other) => footprintOf(plan, other));
  const clearanceAt = ([x, z]: Point): number => {
    if (!plan.contains(room, x, z)) return 0;
    const isNearWall = SIGNS.some(([dx, dz]) => !plan.contains(room, x + dx * AGENT_RADIUS, z + dz * AGENT_RADIUS));
    return Math.min(
      isNearWall ? AGENT_RADIUS / 2 : AGENT_RADIUS,
      ...obstacles.map((rect) => distanceToRect(x, z, rect)),
    );
  };
  const byCorner = SIGNS.map(([signX, signZ]) => {
    const [x, z] = [signX < 0 ? minX : maxX, signZ < 0 ? minZ : maxZ];
    const points = OFFSETS.map(([dx, dz]): Point => [x + signX * dx, z + signZ * dz]);
    return points.filter((point) => clearanceAt(point) > 0).sort((a, b) => clearanceAt(b) - clearanceAt(a));
  }).filter((points) => points.length > 0);
  const best = Math.max(...byCorner.map((points) => clearanceAt(points[0]!)));
  return byCorner.filter((points) => clearanceAt(points[0]!) > best - TOLERANCE);
}
