import type { Solids } from "../house/solids.js";
import type { Point } from "../math.js";

const STEP = 0.1;
const MOST_VISITS = 6000;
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

interface Visit {
  point: Point;
  previous: Visit | undefined;
}

const cellOf = ([x, z]: Point): number => Math.round(x / DIAGONAL) * 4096 + Math.round(z / DIAGONAL);

/**
 * The way, in small steps, to the nearest place that `isGoal` accepts, through places that `isOpen` accepts.
 * It works from the boxes themselves, for what the navmesh cannot answer: it knows nothing of agents or of tight nooks.
 */
export function floodTo(
  solids: Solids,
  start: Point,
  isGoal: (point: Point) => boolean,
  isOpen: (point: Point) => boolean,
): Point[] | undefined {
  const visits: Visit[] = [{ point: start, previous: undefined }];
  const seen = new Set([cellOf(start)]);
  for (const visit of visits) {
    if (isGoal(visit.point)) {
      const trail: Point[] = [];
      for (let at = visit; at.previous; at = at.previous) trail.push(at.point);
      return trail.reverse();
    }
    if (visits.length > MOST_VISITS) continue;
    for (const [dx, dz] of MOVES) {
      const point = solids.slideOut(visit.point[0] + dx, visit.point[1] + dz);
      if (!point || seen.has(cellOf(point)) || !isOpen(point)) continue;
      seen.add(cellOf(point));
      visits.push({ point, previous: visit });
    }
  }
  return undefined;
}
