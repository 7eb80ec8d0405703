import QuickLRU from "quick-lru";
import { boundingRect, growRect, type Point, type Rect } from "../math.js";
import { type House, WALL_HEIGHT } from "../scenario/schema.js";
import { Box } from "./box.js";
import { FloorPlan } from "./floor-plan.js";
import { Navmesh } from "./navmesh.js";
import { Rays } from "./rays.js";
import { RouteGrid } from "./route-grid.js";
import { Solids } from "./solids.js";
import { Terrain } from "./terrain.js";
import { floorAreas, WALL_THICKNESS, wallsOf } from "./walls.js";

/** The size of the layout cache: enough for the houses of every split of one family. */
const MAX_CACHED_LAYOUTS = 256;
const byContent = new QuickLRU<string, Layout>({ maxSize: MAX_CACHED_LAYOUTS });
const byIdentity = new WeakMap<House, Layout>();

/** What a layout of a partly seen house has in place of the whole floor and the walls round it. */
export interface SeenGeometry {
  readonly floor: readonly Rect[];
  readonly walls: readonly Rect[];
  /** Places where the agent has stood. */
  readonly origins: readonly Point[];
}

/** Solids and rays need at least one box, and an agent may have seen no wall. A ceiling is in nobody's way. */
function ceilingOver(floor: readonly Rect[]): Box {
  const [minX, minZ, maxX, maxZ] = boundingRect(floor);
  return new Box([(minX + maxX) / 2, WALL_HEIGHT, (minZ + maxZ) / 2], [maxX - minX, WALL_THICKNESS, maxZ - minZ]);
}

/** A house's fixed geometry: walls, furniture boxes and navmesh. It is built once and shared by all its episodes. */
export class Layout extends Terrain {
  readonly walls: readonly Box[];
  /** A box for each piece, solid or not, in the order of `house.furniture`. */
  readonly furniture: readonly Box[];
  readonly furnitureIndex: ReadonlyMap<string, number>;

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
  constructor(
    readonly house: House,
    seen?: SeenGeometry,
  ) {
    // Copied, since frozen arrays are slow to read.
    const floor = (seen?.floor ?? floorAreas(house)).map((area) => growRect(area, 0));
    const walls = (seen?.walls ?? wallsOf(house)).map((wall) => Box.over(wall, WALL_HEIGHT));
    const furniture = house.furniture.map(({ position, size, yaw }) => new Box(position, size, yaw));
    const boxes = [...walls, ...furniture.filter((_, i) => house.furniture[i]!.solid)];
    if (seen) boxes.push(ceilingOver(floor));
    const cell = house.navigationCell;
    const navmesh = seen ? new RouteGrid(floor, boxes, cell, seen.origins) : new Navmesh(floor, boxes, cell);
    super(FloorPlan.of(house), floor, Solids.of(boxes), new Rays(boxes), navmesh);
    this.walls = walls;
    this.furniture = furniture;
    this.furnitureIndex = new Map(house.furniture.map(({ name }, index) => [name, index]));
  }
}
