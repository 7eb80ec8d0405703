import QuickLRU from "quick-lru";
import {
  cos,
  distanceBetween,
  floorPoint,
  growRect,
  isInRect,
  type Point,
  type Rect,
  sin,
  type Vector,
} from "../math.js";
import { AGENT_RADIUS, type House, WALL_HEIGHT } from "../scenario/schema.js";
import { Box } from "./box.js";
import { FloorPlan } from "./floor-plan.js";
import { Navmesh } from "./navmesh.js";
import { Rays } from "./rays.js";
import { Solids } from "./solids.js";
import { floorAreas, wallsOf } from "./walls.js";

/** The size of the layout cache: enough for the houses of every split of one family. */
const MAX_CACHED_LAYOUTS = 256;
const byContent = new QuickLRU<string, Layout>({ maxSize: MAX_CACHED_LAYOUTS });
const byIdentity = new WeakMap<House, Layout>();

const RING_STEP = 0.3;
const RING = Array.from({ length: 16 }, (_, i): Point => [sin(i * 22.5), cos(i * 22.5)]);

/** A house's fixed geometry: walls, furniture boxes and navmesh. It is built once and shared by all its episodes. */
export class Layout {
  readonly plan: FloorPlan;
  readonly floor: readonly Rect[];
  readonly walls: readonly Box[];
  /** A box for each piece, solid or not, in the order of `house.furniture`. */
  readonly furniture: readonly Box[];
  readonly furnitureIndex: ReadonlyMap<string, number>;
  readonly solids: Solids;
  readonly rays: Rays;
  readonly navmesh: Navmesh;

  /** The cached layout of a house. Call `await init()` first. */
  static of(house: House): Layout {
    let layout = byIdentity.get(house);
    if (!layout) {
      const key = JSON.stringify(house);
      layout = byContent.get(key) ?? new Layout(house);
      byContent.set(key, layout);
      byIdentity.set(house, layout);
    }
    return layout;
  }

  /** Builds a layout without using the cache. */
  constructor(readonly house: House) {
    this.plan = FloorPlan.of(house);
    // Copied, since frozen arrays are slow to read.
    this.floor = floorAreas(house).map((area) => growRect(area, 0));
    this.walls = wallsOf(house).map((wall) => Box.over(wall, WALL_HEIGHT));
    this.furniture = house.furniture.map(({ position, size, yaw }) => new Box(position, size, yaw));
    this.furnitureIndex = new Map(house.furniture.map(({ name }, index) => [name, index]));
    this.solids = new Solids([...this.walls, ...this.furniture.filter((_, i) => house.furniture[i]!.solid)]);
    this.rays = new Rays(this.solids.boxes);
    this.navmesh = new Navmesh(this.floor, this.solids.boxes, house.navigationCell);
  }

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
    const sees = (point: Point): boolean =>
      this.rays.inLineOfSight(point[0], point[1], target[0], target[1], target[2]);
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

  /** The waypoints of a walk, without its starting point. */
  route(from: Point, to: Point): Point[] {
    if (this.rays.canWalkStraight(from, to)) return [to];
    const corners = this.navmesh.path(from, to);
    // The path starts at the nearest point of the navmesh. Drop that point, unless the agent has strayed off the mesh.
    if (corners.length > 0 && distanceBetween(from, corners[0]!) < AGENT_RADIUS) corners.shift();
    return corners;
  }
}
