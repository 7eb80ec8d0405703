// How TDW-MAT's baseline finds its way over its grid. Every figure is that benchmark's.
import FlatQueue from "flatqueue";
import { headingOf, type Point, wrapAngle } from "../../../sim/math.js";
import type { AgentView } from "../../../sim/observation.js";
import { TURN_ANGLE } from "../../../sim/scenario/moves.js";
import { AVOIDED, cellAt, centreOf, type Grid, SEEN, WALL } from "./grid.js";

const FREE_COST = 1;
/** The cost of a cell that is 0, 1 or 2 cells from an obstacle, diagonals included. */
const OBSTACLE_COSTS = [50, 10, 5];
const UNSEEN_SURCHARGE = 5;
const WALL_SURCHARGE = 10_000;
/** The agent steers for the cell that is this many moves along its route. */
const LOOK_AHEAD = 5;

/** The cost of entering each cell. None is impassable, so there is always a route. */
export function costsOf({ cells, columns, rows }: Grid): Uint16Array {
  const costs = new Uint16Array(cells.length).fill(FREE_COST);
  const reach = OBSTACLE_COSTS.length - 1;
  for (let cell = 0; cell < cells.length; cell++) {
    if (!(cells[cell]! & AVOIDED)) continue;
    const column = cell % columns;
    const row = (cell - column) / columns;
    for (let j = Math.max(0, row - reach); j <= Math.min(rows - 1, row + reach); j++) {
      for (let i = Math.max(0, column - reach); i <= Math.min(columns - 1, column + reach); i++) {
        const cost = OBSTACLE_COSTS[Math.max(Math.abs(i - column), Math.abs(j - row))]!;
        if (cost > costs[j * columns + i]!) costs[j * columns + i] = cost;
      }
    }
  }
  for (let cell = 0; cell < cells.length; cell++) {
    costs[cell]! += (cells[cell]! & SEEN ? 0 : UNSEEN_SURCHARGE) + (cells[cell]! & WALL ? WALL_SURCHARGE : 0);
  }
  return costs;
}

/** The cheapest route by A* without diagonal moves, as the cells from `start` to `goal`, both included. */
export function findRoute(grid: Grid, start: number, goal: number): number[] {
  const { columns, rows } = grid;
  const costs = costsOf(grid);
  const [goalColumn, goalRow] = [goal % columns, Math.floor(goal / columns)];
  const least = new Float64Array(costs.length).fill(Infinity);
  const previous = new Int32Array(costs.length);
  const open = new FlatQueue<number>();
  const relax = (from: number, column: number, row: number): void => {
    const cell = row * columns + column;
    const cost = least[from]! + costs[cell]!;
    if (cost >= least[cell]!) return;
    least[cell] = cost;
    previous[cell] = from;
    open.push(cell, cost + FREE_COST * (Math.abs(column - goalColumn) + Math.abs(row - goalRow)));
  };
  least[start] = 0;
  for (let cell = start; cell !== goal; cell = open.pop()!) {
    const column = cell % columns;
    const row = (cell - column) / columns;
    if (column > 0) relax(cell, column - 1, row);
    if (row > 0) relax(cell, column, row - 1);
    if (row < rows - 1) relax(cell, column, row + 1);
    if (column < columns - 1) relax(cell, column + 1, row);
  }
  const route = [goal];
  while (route.at(-1) !== start) route.push(previous[route.at(-1)!]!);
  return route.reverse();
}

/** Plans the whole route afresh, and gives the one step or turn that begins it. */
export function nextMove(
  grid: Grid,
  { position, heading }: Pick<AgentView, "position" | "heading">,
  goal: Point,
): string {
  const route = findRoute(grid, cellAt(grid, ...position), cellAt(grid, ...goal));
  const [x, z] = centreOf(grid, route[Math.min(LOOK_AHEAD, route.length - 1)]!);
  const angle = wrapAngle(headingOf(x - position[0], z - position[1]) - heading);
  if (Math.abs(angle) < TURN_ANGLE) return "MoveForward[]";
  return angle > 0 ? "TurnLeft[]" : "TurnRight[]";
}
