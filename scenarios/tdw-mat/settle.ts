// Furniture boxes are cruder than TDW's models, so some objects and starts have to move. Each moves as little as it can.
import { InputError } from "../../sim/errors.js";
import { Box } from "../../sim/house/box.js";
import type { Layout } from "../../sim/house/layout.js";
import { boxOf, isFree, isReachable, isSupported } from "../../sim/house/placement.js";
import { distanceBetween, floorPoint, norm, type Point, round, type Vector } from "../../sim/math.js";
import { AGENT_HEIGHT, AGENT_RADIUS, type SceneObject } from "../../sim/scenario/schema.js";
import { AGENT_NAMES, REACH } from "../transport/task.js";
import type { Move } from "./report.js";

const SEARCH_STEP = 0.04;
const MAX_MOVE = 3;
/** A surface this far above an object's underside is still the one that it stands on. */
const SAME_SURFACE = 0.05;
/** The gap kept between objects, and between a start and anything else, so that nothing is touched at tick 0. */
const GAP = 0.01;
/** Settling by less than this is not worth a line in the report. */
const MIN_REPORTED_MOVE = 0.01;

/** The offsets at which a new place is sought around a point, nearest first. */
function searchOffsets(): Point[] {
  const steps = MAX_MOVE / SEARCH_STEP;
  const offsets: Point[] = [];
  for (let i = -steps; i <= steps; i++) {
    for (let j = -steps; j <= steps; j++) if (norm(i, j) <= steps) offsets.push([i * SEARCH_STEP, j * SEARCH_STEP]);
  }
  return offsets.sort((a, b) => norm(...a) - norm(...b));
}

const distanceMoved = (from: Vector, to: Vector): number =>
  norm(distanceBetween(floorPoint(from), floorPoint(to)), to[1] - from[1]);

function moveOf(name: string, from: Vector, to: Vector, reason: Move["reason"]): Move {
  return { name, from, to, distance: round(distanceMoved(from, to)), reason };
}

/** Puts things into a house one by one, each clear of those before it. */
export class Settler {
  readonly moves: Move[] = [];
  private readonly taken: Box[] = [];
  private static offsets: Point[] | undefined;

  constructor(private readonly layout: Layout) {}

  /** The objects at rest and within reach, in the same order. Those that need not move are placed first. */
  objects(objects: readonly SceneObject[]): SceneObject[] {
    const dropped = objects.map((object) => {
      const position = this.dropPoint(object.position);
      const fault = this.faultOf(boxOf({ ...object, position }));
      if (!fault) this.take(object, position, "not at rest");
      return { object, position, fault };
    });
    return dropped.map(({ object, position, fault }) => {
      if (!fault) return { ...object, position };
      const nearest = this.nearestPose(object);
      this.take(object, nearest, fault);
      return { ...object, position: nearest };
    });
  }

  start(seat: number, [x, z]: Point): Point {
    const from: Point = [round(x), round(z)];
    const isClear = (point: Point): boolean =>
      this.taken.every((box) => box.distanceTo(...point) >= AGENT_RADIUS + GAP);
    for (const point of this.pointsAround(from)) {
      if (!isClear(point) || !this.layout.canStandAt(point)) continue;
      const position: Vector = [point[0], 0, point[1]];
      this.taken.push(new Box(position, [2 * AGENT_RADIUS, AGENT_HEIGHT, 2 * AGENT_RADIUS]));
      if (distanceBetween(from, point) > 0) {
        this.moves.push(moveOf(AGENT_NAMES[seat]!, [from[0], 0, from[1]], position, "no room to stand"));
      }
      return point;
    }
    throw new InputError(`Agent ${seat} has nowhere to stand within ${MAX_MOVE} m of its start.`);
  }

  private take(object: SceneObject, position: Vector, reason: Move["reason"]): void {
    this.taken.push(boxOf({ ...object, position }));
    const move = moveOf(object.name, object.position, position, reason);
    if (reason !== "not at rest" || move.distance >= MIN_REPORTED_MOVE) this.moves.push(move);
  }

  /** The heights of the floor and of the furniture tops over a point. */
  private surfacesAt(x: number, z: number): number[] {
    const below = this.layout.solids.near(x, z).filter((box) => box.distanceTo(x, z) === 0);
    return [0, ...below.map(({ top }) => round(top))];
  }

  private dropPoint([x, y, z]: Vector): Vector {
    return [x, Math.max(0, ...this.surfacesAt(x, z).filter((top) => top <= y + SAME_SURFACE)), z];
  }

  private faultOf(box: Box): Move["reason"] | undefined {
    if (!isFree(this.layout, box)) return "inside furniture or a wall";
    if (!isSupported(this.layout, box)) return "over an edge";
    if (this.taken.some((other) => other.overlaps(box, GAP))) return "touching another object";
    return isReachable(this.layout, box, REACH) ? undefined : "out of reach";
  }

  /** A move never crosses into another room, which would change where the thing has to be looked for. */
  private *pointsAround([x, z]: Point): Generator<Point> {
    const { plan } = this.layout;
    const room = plan.roomAt(x, z);
    Settler.offsets ??= searchOffsets();
    for (const [dx, dz] of Settler.offsets) {
      const point: Point = [round(x + dx), round(z + dz)];
      if (plan.roomAt(...point) === room) yield point;
    }
  }

  private nearestPose(object: SceneObject): Vector {
    const from = floorPoint(object.position);
    let nearest: Vector | undefined;
    let least = Infinity;
    for (const [x, z] of this.pointsAround(from)) {
      if (distanceBetween(from, [x, z]) >= least) break;
      for (const y of this.surfacesAt(x, z)) {
        const position: Vector = [x, y, z];
        const distance = distanceMoved(object.position, position);
        if (distance < least && !this.faultOf(boxOf({ ...object, position }))) [nearest, least] = [position, distance];
      }
    }
    if (nearest) return nearest;
    const place = `x = ${from[0]}, z = ${-from[1]}`;
    throw new InputError(`The ${object.class} at ${place} has no place to rest within ${MAX_MOVE} m.`);
  }
}
