// Geometry written apart from the simulator's, from a scenario's own numbers, so that each can check the other.
import type { House } from "../../sim/index.js";
import type { Vector } from "../../sim/math.js";
import type { Furniture } from "../../sim/scenario/schema.js";

type Piece = Pick<Furniture, "position" | "size" | "yaw">;

export function isOverFloor({ rooms, doorways }: House, x: number, z: number, slack = 1e-6): boolean {
  const holds = (area: readonly number[]): boolean =>
    x >= area[0]! - slack && x <= area[2]! + slack && z >= area[1]! - slack && z <= area[3]! + slack;
  return rooms.some(({ areas }) => areas.some(holds)) || doorways.some(({ area }) => holds(area));
}

/** From a point to a piece's footprint; negative inside. */
export function gapTo({ position, size, yaw }: Piece, x: number, z: number): number {
  const [dx, dz] = [x - position[0], z - position[2]];
  const [sine, cosine] = [Math.sin((yaw * Math.PI) / 180), Math.cos((yaw * Math.PI) / 180)];
  const across = Math.abs(dx * cosine - dz * sine) - size[0] / 2;
  const ahead = Math.abs(dx * sine + dz * cosine) - size[2] / 2;
  return across > 0 && ahead > 0 ? Math.hypot(across, ahead) : Math.max(across, ahead);
}

/** Whether a point is more than `depth` inside a piece. */
export function isInside(piece: Piece, [x, y, z]: Vector, depth = 0): boolean {
  const { position, size } = piece;
  if (y <= position[1] + depth || y >= position[1] + size[1] - depth) return false;
  const span = size[0] + size[2];
  return Math.abs(x - position[0]) < span && Math.abs(z - position[2]) < span && gapTo(piece, x, z) < -depth;
}

/** Points from one end of a line to the other, at most `pitch` apart. */
export function pointsAlong(from: Vector, to: Vector, pitch: number): Vector[] {
  const [dx, dy, dz] = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
  const steps = Math.max(1, Math.ceil(Math.hypot(dx, dy, dz) / pitch));
  return Array.from({ length: steps + 1 }, (_, step) => {
    const share = step / steps;
    return [from[0] + share * dx, from[1] + share * dy, from[2] + share * dz];
  });
}

/** Whether a point is more than `depth` into a wall or solid furniture, or outside the house. */
export function isInSolid(house: House, point: Vector, depth: number): boolean {
  if (!isOverFloor(house, point[0], point[2], depth)) return true;
  return house.furniture.some((piece) => piece.solid && isInside(piece, point, depth));
}

export const floorGap = (a: Vector, b: Vector): number => Math.hypot(a[0] - b[0], a[2] - b[2]);
