import type { Point } from "../math.js";
import type { Box } from "./box.js";
import { ObstructedTerrain } from "./obstructed-terrain.js";
import { type RouteGrid, STEP_COSTS } from "./route-grid.js";

/** The part of a house that one agent has seen, with what it knows to be in its way. Its routes may cross unseen space. */
export class MappedTerrain extends ObstructedTerrain {
  override clearRoute(from: Point, to: Point, more: readonly Box[] = []): Point[] | undefined {
    const { barriers, obstacles } = this.blockage;
    return this.grid.route(from, to, [{ boxes: [...barriers, ...obstacles, ...more], cost: STEP_COSTS.blocked }]);
  }

  /** A route that passes closed doors and loads only to save a long detour. Empty if there is no way at all. */
  override route(from: Point, to: Point): Point[] {
    const { barriers, obstacles } = this.blockage;
    const isSeen = this.isOverFloor(to[0], to[1]);
    if (isSeen && this.canWalkStraight(from, to)) return [to];
    const hindrances = [
      { boxes: this.territory.barriers, cost: STEP_COSTS.blocked },
      { boxes: barriers.slice(this.territory.barriers.length), cost: STEP_COSTS.door },
      { boxes: obstacles, cost: STEP_COSTS.load },
    ];
    return this.grid.route(from, to, hindrances) ?? [];
  }

  private get grid(): RouteGrid {
    return this.navmesh as RouteGrid;
  }
}
