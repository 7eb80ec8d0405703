// The poses at which a formation fits in a house, on a grid of positions and headings.
import QuickLRU from "quick-lru";
import type { Box } from "../house/box.js";
import type { Layout } from "../house/layout.js";
import { boundingRect, type LoadPose, type Rect } from "../math.js";
import { AGENT_HEIGHT, AGENT_RADIUS } from "../scenario/schema.js";
import { boxAt, type Formation } from "./formation.js";

const CELL = 0.1;
/** The headings in half a turn, after which a formation looks the same. Each is one bit of a cell. */
export const HEADINGS = 32;
export const HEADING_STEP = 180 / HEADINGS;
/** How high above the floor a load's underside is carried, in metres. */
export const CARRY_HEIGHT = 0.35;
/** The clearance of a grid pose, in metres. It is not a round number, so that no round size is a borderline case. */
const MARGIN = 0.0173;
const MAX_CACHED_FORMATIONS = 8;

/** The nonzero cells of a grid. Most are zero, so this is several times smaller. */
interface PackedGrid {
  readonly indices: Uint32Array;
  readonly masks: Int32Array;
}

const cache = new WeakMap<Layout, QuickLRU<string, PackedGrid>>();

/** The walls and furniture that are low enough for a carried load or its bearers to hit. */
export function fixedObstacles(layout: Layout, { size }: Formation): Box[] {
  return layout.solids.boxes.filter(({ bottom }) => bottom < Math.max(AGENT_HEIGHT, CARRY_HEIGHT + size[1]));
}

/** The four slabs whose intersection `clearPolygon` clears: for each, its slope in x per z and its half-width in x. */
const slabs = new Float64Array(8);

/** Sets a slab to the points within `reach` of the polygon's centre along the unit vector (x, z). */
function setSlab(slab: number, x: number, z: number, reach: number): void {
  // The tiny term keeps a slab that runs along x from dividing by 0.
  const perX = 1 / (x + 1e-12);
  slabs[2 * slab] = -z * perX;
  slabs[2 * slab + 1] = (reach + MARGIN) * Math.abs(perX);
}

/** A formation's free poses among a house's walls and furniture. Each instance is a copy that its user may change. */
export class PoseGrid {
  /** For each cell, a bit for each heading at which the formation fits there. The cells of the rim are 0. */
  readonly free: Int32Array;
  readonly columns: number;
  private readonly rows: number;
  /** The first column and row, in cells from the origin. */
  private readonly left: number;
  private readonly near: number;

  constructor(
    layout: Layout,
    private readonly formation: Formation,
  ) {
    const [minX, minZ, maxX, maxZ] = boundingRect(layout.floor);
    // With `| 0`, V8 stores these as integers, and so indexes quickly by the cells that follow from them.
    this.left = (Math.floor(minX / CELL) - 1) | 0;
    this.near = (Math.floor(minZ / CELL) - 1) | 0;
    this.columns = (Math.ceil(maxX / CELL) + 2 - this.left) | 0;
    this.rows = (Math.ceil(maxZ / CELL) + 2 - this.near) | 0;
    this.free = new Int32Array(this.columns * this.rows);

    const grids = cache.get(layout) ?? new QuickLRU({ maxSize: MAX_CACHED_FORMATIONS });
    cache.set(layout, grids);
    const key = `${formation.size} ${formation.grips.length}`;
    const packed = grids.get(key);
    if (packed) for (let i = 0; i < packed.indices.length; i++) this.free[packed.indices[i]!] = packed.masks[i]!;
    else grids.set(key, this.build(layout));
  }

  private build(layout: Layout): PackedGrid {
    const { free } = this;
    for (const area of layout.floor) for (const cell of this.cellsIn(area)) free[cell] = -1;
    this.block(fixedObstacles(layout, this.formation));
    const indices: number[] = [];
    for (let cell = 0; cell < free.length; cell++) if (free[cell] !== 0) indices.push(cell);
    return { indices: new Uint32Array(indices), masks: new Int32Array(indices.map((cell) => free[cell]!)) };
  }

  /** The cells in a rectangle, its edges included, apart from those of the grid's rim. */
  cellsIn([minX, minZ, maxX, maxZ]: Rect): number[] {
    const cells: number[] = [];
    const first = Math.max(1, Math.ceil(minX / CELL - 1e-6) - this.left);
    const last = Math.min(this.columns - 2, Math.floor(maxX / CELL + 1e-6) - this.left);
    const lastRow = Math.min(this.rows - 2, Math.floor(maxZ / CELL + 1e-6) - this.near);
    for (let row = Math.max(1, Math.ceil(minZ / CELL - 1e-6) - this.near); row <= lastRow; row++) {
      for (let column = first; column <= last; column++) cells.push((row * this.columns + column) | 0);
    }
    return cells;
  }

  poseAt(cell: number, heading: number): LoadPose {
    // Dividing gives the same number as the decimal would, which multiplying by CELL does not.
    const x = (this.left + (cell % this.columns)) / (1 / CELL);
    const z = (this.near + Math.floor(cell / this.columns)) / (1 / CELL);
    return { x, z, yaw: heading * HEADING_STEP };
  }

  /** Removes the poses at which the load or a bearer would touch one of the obstacles. */
  block(obstacles: readonly Box[]): void {
    for (let heading = 0; heading < HEADINGS; heading++) {
      const load = boxAt(this.formation, { x: 0, z: 0, yaw: heading * HEADING_STEP });
      const grips = this.formation.grips.map((grip) => load.pointAt(grip[0], grip[1]));
      for (const box of obstacles) {
        const { sin, cos, halfWidth, halfDepth } = box;
        const aligned = Math.abs(cos * load.cos + sin * load.sin);
        const skewed = Math.abs(cos * load.sin - sin * load.cos);
        // Two boxes overlap if they do so along all four of their axes.
        setSlab(0, cos, -sin, halfWidth + aligned * load.halfWidth + skewed * load.halfDepth);
        setSlab(1, sin, cos, halfDepth + skewed * load.halfWidth + aligned * load.halfDepth);
        setSlab(2, load.cos, -load.sin, load.halfWidth + aligned * halfWidth + skewed * halfDepth);
        setSlab(3, load.sin, load.cos, load.halfDepth + skewed * halfWidth + aligned * halfDepth);
        this.clearPolygon(box.x, box.z, box.maxZ - box.z + load.maxZ, heading);

        // A bearer is taken to be an octagon.
        const diagonal = (halfWidth + halfDepth) * Math.SQRT1_2 + AGENT_RADIUS;
        setSlab(0, cos, -sin, halfWidth + AGENT_RADIUS);
        setSlab(1, sin, cos, halfDepth + AGENT_RADIUS);
        setSlab(2, (cos + sin) * Math.SQRT1_2, (cos - sin) * Math.SQRT1_2, diagonal);
        setSlab(3, (cos - sin) * Math.SQRT1_2, -(cos + sin) * Math.SQRT1_2, diagonal);
        for (const grip of grips) {
          this.clearPolygon(box.x - grip[0], box.z - grip[1], box.maxZ - box.z + AGENT_RADIUS, heading);
        }
      }
    }
  }

  /** Clears one heading in the cells that lie in all of `slabs`, about (x, z) and within `halfSpan` of it along z. */
  private clearPolygon(x: number, z: number, halfSpan: number, heading: number): void {
    const { free, columns, left, near } = this;
    const kept = ~(1 << heading);
    const lastRow = Math.min(this.rows - 1, Math.floor((z + halfSpan + MARGIN) / CELL) - near);
    for (let row = Math.max(0, Math.ceil((z - halfSpan - MARGIN) / CELL) - near); row <= lastRow; row++) {
      const dz = (row + near) * CELL - z;
      let low = -Infinity;
      let high = Infinity;
      for (let at = 0; at < slabs.length; at += 2) {
        const middle = slabs[at]! * dz;
        if (middle - slabs[at + 1]! > low) low = middle - slabs[at + 1]!;
        if (middle + slabs[at + 1]! < high) high = middle + slabs[at + 1]!;
      }
      if (low >= high) continue;
      const first = row * columns + Math.max(0, Math.ceil((x + low) / CELL) - left);
      const last = row * columns + Math.min(columns - 1, Math.floor((x + high) / CELL) - left);
      for (let cell = first | 0, end = last | 0; cell <= end; cell++) free[cell]! &= kept;
    }
  }
}
