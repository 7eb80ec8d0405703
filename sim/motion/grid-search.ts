import type { Solids } from "../house/solids.js";
import type { Point } from "../math.js";

const STEP = 0.1;
const MAX_NODES = 6000;
const DIAGONAL = STEP * Math.SQRT1_2;
const MOVES = [
  [STEP, 0],
  [0, STEP],
  [-STEP, 0],
  [0, -STEP],
  [DIAGONAL, DIAGONAL],
  [DIAGONAL, -DIAGONAL],
  [-DIAGONAL, DIAGONAL],
  [-DIAGONAL, -DIAGONAL],
] as const;

interface SearchNode {
  point: Point;
  previous: SearchNode | undefined;
}

const cellOf = ([x, z]: Point): number => Math.round(x / DIAGONAL) * 4096 + Math.round(z / DIAGONAL);

/**
 * Breadth-first search for a path to the nearest point that `isGoal` accepts, through points that `isOpen` accepts. It uses
 * the exact boxes, because the navmesh leaves out other agents and tight corners.
 */
export function searchPath(
  solids: Solids,
  start: Point,
  isGoal: (point: Point) => boolean,
  isOpen: (point: Point) => boolean,
): Point[] | undefined {
  const nodes: SearchNode[] = [{ point: start, previous: undefined }];
  const seen = new Set([cellOf(start)]);
  for (const node of nodes) {
    if (isGoal(node.point)) {
      const trail: Point[] = [];
      for (let at = node; at.previous; at = at.previous) trail.push(at.point);
      return trail.reverse();
    }
    if (nodes.length > MAX_NODES) continue;
    for (const [dx, dz] of MOVES) {
      const point = solids.slideOut(node.point[0] + dx, node.point[1] + dz);
      if (!point || seen.has(cellOf(point)) || !isOpen(point)) continue;
      seen.add(cellOf(point));
      nodes.push({ point, previous: node });
    }
  }
  return undefined;
}
