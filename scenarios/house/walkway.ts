import type { Rect } from "../../sim/math.js";

const CELL = 0.1;
/** Half of the narrowest aisle that counts as a way through. The navmesh keeps an aisle of this width. */
const CLEARANCE = 0.35;

/** A room's open floor on a grid: a quick stand-in for the navmesh while the room is being furnished. */
export class Walkway {
  private readonly columns: number;
  private readonly rows: number;
  /** 1 where a walker fits. The rim is always 0. */
  private open: Uint8Array;

  constructor(private readonly room: Rect) {
    this.columns = Math.round((room[2] - room[0]) / CELL);
    this.rows = Math.round((room[3] - room[1]) / CELL);
    this.open = new Uint8Array(this.columns * this.rows);
    const rim = Math.floor(CLEARANCE / CELL);
    for (let row = rim; row < this.rows - rim; row++) {
      this.open.fill(1, row * this.columns + rim, (row + 1) * this.columns - rim);
    }
  }

  /** Takes these footprints out of the floor, unless that would cut some of it off from the rest. */
  tryToBlock(footprints: readonly Rect[]): boolean {
    const open = this.open.slice();
    for (const footprint of footprints) {
      const [left, right] = this.cellsNear(footprint, 0, this.columns);
      const [near, far] = this.cellsNear(footprint, 1, this.rows);
      for (let row = near; row < far; row++) open.fill(0, row * this.columns + left, row * this.columns + right);
    }
    if (!this.isInOnePiece(open.slice())) return false;
    this.open = open;
    return true;
  }

  /** The cells whose centres are nearer than the clearance, along one axis: the first, and one past the last. */
  private cellsNear(footprint: Rect, axis: 0 | 1, count: number): [number, number] {
    const from = (footprint[axis] - CLEARANCE - this.room[axis]) / CELL;
    const to = (footprint[axis + 2]! + CLEARANCE - this.room[axis]) / CELL;
    return [Math.max(0, Math.round(from)), Math.min(count, Math.round(to))];
  }

  /** Whether the open floor is connected: flood-fills one region, and checks that no open cell is left. */
  private isInOnePiece(cells: Uint8Array): boolean {
    const seeds = [cells.indexOf(1)];
    if (seeds[0] === -1) return false;
    for (const seed of seeds) {
      if (cells[seed] === 0) continue;
      let cell = seed;
      while (cells[cell - 1] === 1) cell--;
      for (const start = cell; cells[cell] === 1; cell++) {
        cells[cell] = 0;
        const above = cell - this.columns;
        const below = cell + this.columns;
        if (cells[above] === 1 && (cell === start || cells[above - 1] === 0)) seeds.push(above);
        if (cells[below] === 1 && (cell === start || cells[below - 1] === 0)) seeds.push(below);
      }
    }
    return !cells.includes(1);
  }
}
