import { distanceBetween, floorPoint, minBy, type Point, type Vector } from "../math.js";
import { AGENT_RADIUS } from "../scenario/schema.js";
import type { Box } from "./box.js";
import { type Blockage, findDetour, isClear, pointsInRooms } from "./detours.js";
import type { Rays } from "./rays.js";
import { RING, RING_STEP, Terrain } from "./terrain.js";
import type { Territory } from "./territory.js";

/** How many metres a walk's goal may be moved to get it out of an obstacle. */
const MAX_GOAL_SHIFT = 3;
/** The corners of the square, in metres around its goal, within which a walk ends. */
const ARRIVAL_ERRORS = [-0.05, 0.05].flatMap((dx) => [-0.05, 0.05].map((dz): Point => [dx, dz]));

/** A house as one agent finds it at one moment: with the rooms that it may not enter, closed doors and other obstacles. */
export class ObstructedTerrain extends Terrain {
  protected readonly blockage: Blockage;

  /** `rays` are those of the house with `doors` closed. Obstacles and forbidden rooms do not block sight. */
  constructor(
    private readonly house: Terrain,
    protected readonly territory: Territory,
    doors: readonly Box[],
    obstacles: readonly Box[],
    rays: Rays,
  ) {
    super(house.plan, house.floor, territory.solids.with([...doors, ...obstacles]), rays, house.navmesh);
    this.blockage = { barriers: [...territory.barriers, ...doors], obstacles };
  }

  override canWalkStraight(from: Point, to: Point): boolean {
    return this.house.canWalkStraight(from, to) && isClear(this.blockage, from, [to]);
  }

  /** A view into a forbidden room may graze a jamb, so it must also hold from wherever near the point a walk ends. */
  protected override hasView(point: Point, target: Vector): boolean {
    if (!super.hasView(point, target)) return false;
    if (this.territory.has(this.plan.roomAt(target[0], target[2]))) return true;
    return ARRIVAL_ERRORS.every(([dx, dz]) => super.hasView([point[0] + dx, point[1] + dz], target));
  }

  /** The rings of `Terrain.vantagePoint` can miss a narrow view through a doorway, so the borders are tried as well. */
  override vantagePoint(target: Vector, reach: number): Point | undefined {
    const centre = floorPoint(target);
    const sees = (point: Point): boolean => this.solids.hasRoomAt(point[0], point[1]) && this.hasView(point, target);
    const borders = this.territory.borders.map(({ point }) => point);
    return (
      super.vantagePoint(target, reach) ??
      borders.find((point) => distanceBetween(point, centre) <= reach && sees(point))
    );
  }

  /** The goal itself if a body fits there, and otherwise the nearest point where one does, in the same room if possible. */
  goalNear(goal: Point): Point {
    const slid = this.solids.slideOut(goal[0], goal[1]);
    if (slid) return slid;
    const room = this.plan.roomAt(goal[0], goal[1]);
    const candidates: Point[] = [];
    for (let radius = RING_STEP; radius <= MAX_GOAL_SHIFT; radius += RING_STEP) {
      for (const [dx, dz] of RING) {
        const point: Point = [goal[0] + radius * dx, goal[1] + radius * dz];
        if (!this.canStandAt(point)) continue;
        if (this.plan.roomAt(point[0], point[1]) === room) return point;
        candidates.push(point);
      }
    }
    return minBy(candidates, (point) => this.plan.distance(point, goal)) ?? goal;
  }

  /** Whether a point is in a closed door or a forbidden room, or a body there would be well into one. */
  isAtBarrier([x, z]: Point): boolean {
    return this.blockage.barriers.some((box) => box.distanceTo(x, z) < AGENT_RADIUS / 2);
  }

  /** Whether a point lies between an obstacle and a wall or furniture that are less than `width` apart there. */
  isInGap([x, z]: Point, width: number): boolean {
    const nearest = (boxes: readonly Box[]): number => Math.min(...boxes.map((box) => box.distanceTo(x, z)));
    return nearest(this.blockage.obstacles) + nearest(this.house.solids.near(x, z)) < width;
  }

  /** A route that is clear of everything, and of some more boxes. Undefined if none is found. */
  clearRoute(from: Point, to: Point, more: readonly Box[] = []): Point[] | undefined {
    const { barriers, obstacles } = this.blockage;
    return findDetour(this.house, { barriers, obstacles: [...obstacles, ...more] }, from, to);
  }

  /** A clear route if there is one. Otherwise one through closed doors or, failing that, through obstacles too. */
  override route(from: Point, to: Point): Point[] {
    const { barriers } = this.territory;
    const { obstacles } = this.blockage;
    const hasDoors = this.blockage.barriers.length > barriers.length;
    return (
      this.clearRoute(from, to) ??
      (hasDoors ? findDetour(this.house, { barriers, obstacles }, from, to) : undefined) ??
      (obstacles.length > 0 ? findDetour(this.house, { barriers, obstacles: [] }, from, to) : undefined) ??
      // The shortest way across a room may cut through a forbidden one beside it, and then the route needs more waypoints.
      findDetour(this.house, { barriers, obstacles: [] }, from, to, pointsInRooms(this.house)) ??
      this.house.route(from, to)
    );
  }
}
