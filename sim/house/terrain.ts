import { cos, distanceBetween, floorPoint, isInRect, type Point, type Rect, sin, type Vector } from "../math.js";
import { AGENT_RADIUS } from "../scenario/schema.js";
import type { FloorPlan } from "./floor-plan.js";
import type { Rays } from "./rays.js";
import type { Solids } from "./solids.js";

export const RING_STEP = 0.3;
export const RING = Array.from({ length: 16 }, (_, i): Point => [sin(i * 22.5), cos(i * 22.5)]);

/** Where an agent's centre can be, and the ways between such places: a `Navmesh`, or a `RouteGrid` for a map with gaps. */
export interface Pathfinder {
  /** The nearest such place, looking about `within` metres around. */
  nearest(point: Point, within: number): Point | undefined;
  /** The corners of a short way between two points, from the first to the last. Empty if there is none. */
  path(from: Point, to: Point): Point[];
}

/** Where a body can stand and walk. A `Layout` is the terrain of a house; `ObstructedTerrain` adds obstacles to one. */
export class Terrain {
  constructor(
    readonly plan: FloorPlan,
    readonly floor: readonly Rect[],
    readonly solids: Solids,
    readonly rays: Rays,
    readonly navmesh: Pathfinder,
  ) {}

  isOverFloor(x: number, z: number): boolean {
    return this.floor.some((area) => isInRect(x, z, area));
  }

  /** The nearest place, about `within` metres around, where an agent fits and from which it can walk the house. */
  standingPointNear(point: Point, within: number): Point | undefined {
    const onMesh = this.navmesh.nearest(point, within);
    // The navmesh may be off by a cell at corners, so move the point clear of the exact boxes.
    return onMesh && this.solids.slideOut(onMesh[0], onMesh[1]);
  }

  /** Whether an agent fits here and can walk the house from here. */
  canStandAt(point: Point): boolean {
    if (!this.isOverFloor(point[0], point[1]) || !this.solids.hasRoomAt(point[0], point[1])) return false;
    const onMesh = this.navmesh.nearest(point, AGENT_RADIUS);
    return onMesh !== undefined && distanceBetween(point, onMesh) < AGENT_RADIUS;
  }

  /**
   * A place to stand, within `reach` of a point and with a clear line to it. The nearest walkable place may be behind
   * a wall or a cupboard, and then rings around the point are tried.
   */
  vantagePoint(target: Vector, reach: number): Point | undefined {
    const centre = floorPoint(target);
    const sees = (point: Point): boolean => this.hasView(point, target);
    const serves = (point: Point | undefined): point is Point =>
      point !== undefined && distanceBetween(point, centre) <= reach && sees(point);
    const nearest = this.standingPointNear(centre, reach);
    if (serves(nearest)) return nearest;
    for (let radius = RING_STEP; radius <= reach; radius += RING_STEP) {
      for (const [dx, dz] of RING) {
        const candidate: Point = [centre[0] + radius * dx, centre[1] + radius * dz];
        if (!this.solids.hasRoomAt(candidate[0], candidate[1]) || !sees(candidate)) continue;
        const point = this.standingPointNear(candidate, RING_STEP);
        if (serves(point)) return point;
      }
    }
    return undefined;
  }

  protected hasView(point: Point, target: Vector): boolean {
    return this.rays.inLineOfSight(point[0], point[1], target[0], target[1], target[2]);
  }

  canWalkStraight(from: Point, to: Point): boolean {
    return this.rays.canWalkStraight(from, to);
  }

  /** The waypoints of a walk, without its starting point. */
  route(from: Point, to: Point): Point[] {
    if (this.rays.canWalkStraight(from, to)) return [to];
    const corners = this.navmesh.path(from, to);
    // The path starts at the nearest point of the navmesh. Drop that point, unless the agent has strayed off the mesh.
    if (corners.length > 0 && distanceBetween(from, corners[0]!) < AGENT_RADIUS) corners.shift();
    return corners;
  }
}
