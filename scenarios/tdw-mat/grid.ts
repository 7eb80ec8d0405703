export type Cell = readonly [i: number, j: number];
/** The cells from (left, near) up to, but not including, (right, far). */
export type Block = readonly [left: number, near: number, right: number, far: number];

export const WALL = -1;

export function neighbours([i, j]: Cell): Cell[] {
  return [
    [i - 1, j],
    [i + 1, j],
    [i, j - 1],
    [i, j + 1],
  ];
}

/** A straight stretch where two rooms touch: the cells of each, side by side and in order. */
export interface Border {
  rooms: readonly [number, number];
  sides: readonly [Cell[], Cell[]];
  /** The offset from one cell of the border to the next. */
  along: Cell;
}

export const DIRECTIONS: readonly Cell[] = [
  [0, 1],
  [1, 0],
];

/** A number for each cell: a room's, or a negative one. All beyond its edge is wall. */
export class Grid {
  private readonly values: Int32Array;

  constructor(
    readonly columns: number,
    readonly rows: number,
    initial: (cell: Cell) => number,
  ) {
    this.values = Int32Array.from(this.cells(), initial);
  }

  *cells(): Generator<Cell> {
    for (let i = 0; i < this.columns; i++) for (let j = 0; j < this.rows; j++) yield [i, j];
  }

  at([i, j]: Cell): number {
    return i < 0 || j < 0 || i >= this.columns || j >= this.rows ? WALL : this.values[i * this.rows + j]!;
  }

  fill(cells: Iterable<Cell>, value: number): void {
    for (const [i, j] of cells) this.values[i * this.rows + j] = value;
  }

  /** The connected groups of the cells whose value passes a test. */
  patches(includes: (value: number) => boolean): Cell[][] {
    const waiting = new Grid(this.columns, this.rows, (cell) => (includes(this.at(cell)) ? 0 : WALL));
    const patches: Cell[][] = [];
    for (const seed of this.cells()) {
      const patch: Cell[] = [];
      const queue = [seed];
      for (const cell of queue) {
        if (waiting.at(cell) === WALL) continue;
        waiting.fill([cell], WALL);
        patch.push(cell);
        queue.push(...neighbours(cell));
      }
      if (patch.length > 0) patches.push(patch);
    }
    return patches;
  }

  /** The borders that run in one direction. */
  borders(along: Cell): Border[] {
    const borders: Border[] = [];
    const facing = ([i, j]: Cell): Cell => [i + along[1], j + along[0]];
    for (const start of this.cells()) {
      const rooms = [this.at(start), this.at(facing(start))] as const;
      if (rooms[0] < 0 || rooms[1] < 0 || rooms[0] === rooms[1]) continue;
      const isOnBorder = (cell: Cell): boolean => this.at(cell) === rooms[0] && this.at(facing(cell)) === rooms[1];
      if (isOnBorder(step(start, along, -1))) continue;
      const side: Cell[] = [];
      for (let cell = start; isOnBorder(cell); cell = step(cell, along, 1)) side.push(cell);
      borders.push({ rooms, sides: [side, side.map(facing)], along });
    }
    return borders;
  }

  /** Covers the cells that hold a value with few blocks, by taking the largest that is left each time. */
  blocks(value: number, areaOf: (block: Block) => number): Block[] {
    const left = new Grid(this.columns, this.rows, (cell) => this.at(cell));
    const blocks: Block[] = [];
    for (let block = left.largestBlock(value, areaOf); block; block = left.largestBlock(value, areaOf)) {
      blocks.push(block);
      left.fill(cellsOf(block), WALL);
    }
    return blocks;
  }

  private largestBlock(value: number, areaOf: (block: Block) => number): Block | undefined {
    let largest: Block | undefined;
    // For each row, how many cells in a line hold the value, ending at column i.
    const runs = new Int32Array(this.rows);
    for (let i = 0; i < this.columns; i++) {
      for (let j = 0; j < this.rows; j++) {
        runs[j] = this.values[i * this.rows + j] === value ? runs[j]! + 1 : 0;
        let width = Infinity;
        for (let near = j; near >= 0 && runs[near]! > 0; near--) {
          width = Math.min(width, runs[near]!);
          const block: Block = [i + 1 - width, near, i + 1, j + 1];
          if (!largest || areaOf(block) > areaOf(largest)) largest = block;
        }
      }
    }
    return largest;
  }
}

export function step([i, j]: Cell, direction: Cell, count: number): Cell {
  return [i + count * direction[0], j + count * direction[1]];
}

export function* cellsOf([left, near, right, far]: Block): Generator<Cell> {
  for (let i = left; i < right; i++) for (let j = near; j < far; j++) yield [i, j];
}
