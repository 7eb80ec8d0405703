// Routes over a house that is only partly known. A navmesh takes too long to build each time the agent sees more, so this
// is A* on a grid. Space that has not been seen is taken to be free, at a higher cost, which leads a route to a frontier.
import FlatQueue from "flatqueue";
import { boundingRect, clamp, distanceBetween, growRect, norm, type Point, type Rect } from "../math.js";
import { AGENT_HEIGHT, AGENT_RADIUS } from "../scenario/schema.js";
import type { Box } from "./box.js";
import type { Pathfinder } from "./terrain.js";

/** What a step costs on a node, for each metre. */
export const STEP_COSTS = { blocked: 0, seen: 1, unseen: 3, door: 60, load: 200 } as const;
/** A little over the body's radius, so that no step between two nodes passes a gap that is too narrow. */
const CLEARANCE = AGENT_RADIUS + 0.005;
/** How many metres the grid reaches beyond the floor that has been seen. */
const MARGIN = 1.5;
/** A route's ends are moved up to this many metres to get them onto the grid. */
const MAX_SHIFT = 1;

/** Boxes that are in the way for now, and the cost of a step through them. */
export interface Hindrance {
  readonly boxes: readonly Box[];
  readonly cost: number;
}

/** Nodes lie at whole multiples of the cell, counted from the origin, so a larger grid has the same nodes and more. */
export class RouteGrid implements Pathfinder {
  private readonly left: number;
  private readonly near: number;
  private readonly columns: number;
  private readonly rows: number;
  private cachedCosts: Uint8Array | undefined = undefined;

  /** `origins` are places where the agent has stood. Only what is connected to them can be reached. */
  constructor(
    private readonly floor: readonly Rect[],
    private readonly solids: readonly Box[],
    private readonly cell: number,
    private readonly origins: readonly Point[],
  ) {
    const [minX, minZ, maxX, maxZ] = growRect(boundingRect(floor), MARGIN);
    this.left = Math.floor(minX / cell);
    this.near = Math.floor(minZ / cell);
    this.columns = Math.ceil(maxX / cell) + 1 - this.left;
    this.rows = Math.ceil(maxZ / cell) + 1 - this.near;
  }

  /** The nearest place to stand: on floor that has been seen, if there is any within the distance. */
  nearest(point: Point, within: number): Point | undefined {
    const node = this.nodeNear(this.costs, point, within, STEP_COSTS.seen) ?? this.nodeNear(this.costs, point, within);
    if (node === undefined) return undefined;
    return distanceBetween(point, this.pointOf(node)) < this.cell ? point : this.pointOf(node);
  }

  path(from: Point, to: Point): Point[] {
    const corners = this.route(from, to, []);
    return corners ? [from, ...corners] : [];
  }

  /** The corners of the cheapest route, without its start. Undefined if there is none, whatever the unseen space holds. */
  route(from: Point, to: Point, hindrances: readonly Hindrance[]): Point[] | undefined {
    const costs = this.costs.slice();
    for (const { boxes, cost } of hindrances) for (const box of boxes) this.stamp(costs, box, cost);
    // A goal beyond the grid is reached by a straight walk from the grid's edge.
    const [first, last] = [this.pointOf(this.columns + 1), this.pointOf(costs.length - this.columns - 2)];
    const inside: Point = [clamp(to[0], first[0], last[0]), clamp(to[1], first[1], last[1])];
    const [start, end] = [from, inside].map((point) => this.nodeNear(costs, point, MAX_SHIFT));
    const nodes = start === undefined || end === undefined ? undefined : this.search(costs, start, end);
    if (!nodes) return undefined;
    const corners = this.straighten(costs, this.straighten(costs, nodes)).map((node) => this.pointOf(node));
    if (distanceBetween(from, corners[0]!) < AGENT_RADIUS && corners.length > 1) corners.shift();
    if (distanceBetween(inside, to) > 0) return [...corners, to];
    return distanceBetween(corners.at(-1)!, to) < AGENT_RADIUS ? corners.with(-1, to) : corners;
  }

  /** Each node's cost. Nodes on the rim, and those that cannot be reached, are blocked. */
  private get costs(): Uint8Array {
    if (this.cachedCosts) return this.cachedCosts;
    const { columns, rows } = this;
    const open = new Uint8Array(columns * rows);
    for (let row = 1; row < rows - 1; row++) open.fill(STEP_COSTS.unseen, row * columns + 1, (row + 1) * columns - 1);
    for (const area of this.floor) this.eachRow(area, (first, last) => open.fill(STEP_COSTS.seen, first, last + 1));
    for (const box of this.solids) if (box.bottom < AGENT_HEIGHT) this.stamp(open, box, STEP_COSTS.blocked);
    const costs = new Uint8Array(open.length);
    const stack = this.origins.flatMap((origin) => this.nodeNear(open, origin, MAX_SHIFT) ?? []);
    for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
      // Fill the whole run of open nodes in this row, and go on from each run that it touches in the next rows.
      if (!open[node]) continue;
      while (open[node - 1]) node--;
      for (const first = node; open[node]; node++) {
        costs[node] = open[node]!;
        open[node] = 0;
        if (open[node - columns] && (node === first || !open[node - columns - 1])) stack.push(node - columns);
        if (open[node + columns] && (node === first || !open[node + columns - 1])) stack.push(node + columns);
      }
    }
    this.cachedCosts = costs;
    return costs;
  }

  private pointOf(node: number): Point {
    const row = Math.floor(node / this.columns);
    return [(this.left + node - row * this.columns) * this.cell, (this.near + row) * this.cell];
  }

  /** Calls `visit` with the first and last node of each row of an area, leaving out the grid's rim. */
  private eachRow([minX, minZ, maxX, maxZ]: Rect, visit: (first: number, last: number, z: number) => void): void {
    const { cell, columns, left, near } = this;
    const first = Math.max(1, Math.ceil(minX / cell - 1e-6) - left);
    const last = Math.min(columns - 2, Math.floor(maxX / cell + 1e-6) - left);
    const lastRow = first > last ? 0 : Math.min(this.rows - 2, Math.floor(maxZ / cell + 1e-6) - near);
    for (let row = Math.max(1, Math.ceil(minZ / cell - 1e-6) - near); row <= lastRow; row++) {
      visit(row * columns + first, row * columns + last, (near + row) * cell);
    }
  }

  /** Sets the cost of each open node at which a body would touch the box. */
  private stamp(costs: Uint8Array, box: Box, cost: number): void {
    this.eachRow(growRect([box.minX, box.minZ, box.maxX, box.maxZ], CLEARANCE), (first, last, z) => {
      for (let node = first, column = this.left + (first % this.columns); node <= last; node++, column++) {
        if (costs[node] && box.distanceTo(column * this.cell, z) < CLEARANCE) costs[node] = cost;
      }
    });
  }

  /** The nearest open node within a distance or, with `cost`, the nearest of that cost. */
  private nodeNear(costs: Uint8Array, [x, z]: Point, within: number, cost?: number): number | undefined {
    let nearest: number | undefined;
    // Most points are on the grid, and a narrow search finds those among far fewer nodes.
    for (const radius of [this.cell, within + this.cell]) {
      let least = radius;
      this.eachRow(growRect([x, z, x, z], radius), (first, last, nodeZ) => {
        for (let node = first, column = this.left + (first % this.columns); node <= last; node++, column++) {
          if (cost === undefined ? !costs[node] : costs[node] !== cost) continue;
          const distance = norm(column * this.cell - x, nodeZ - z);
          if (distance < least) [nearest, least] = [node, distance];
        }
      });
      if (nearest !== undefined) break;
    }
    return nearest;
  }

  private search(costs: Uint8Array, start: number, end: number): number[] | undefined {
    const { columns } = this;
    const [endColumn, endRow] = [end % columns, Math.floor(end / columns)];
    const spent = new Float32Array(costs.length);
    const previous = new Int32Array(costs.length);
    const isClosed = new Uint8Array(costs.length);
    const queue = new FlatQueue<number>();
    previous[start] = start;
    queue.push(start, 0);
    for (let node = queue.pop(); node !== end; node = queue.pop()) {
      if (node === undefined) return undefined;
      if (isClosed[node]) continue;
      isClosed[node] = 1;
      const row = Math.floor(node / columns);
      const column = node - row * columns;
      for (let dz = -1; dz <= 1; dz++) {
        for (let dx = -1; dx <= 1; dx++) {
          const next = node + dz * columns + dx;
          if (isClosed[next] || !costs[next] || !costs[node + dx] || !costs[node + dz * columns]) continue;
          const cost = Math.fround(spent[node]! + costs[next]! * (dx * dz === 0 ? 1 : Math.SQRT2));
          if (previous[next] !== 0 && cost >= spent[next]!) continue;
          spent[next] = cost;
          previous[next] = node;
          const across = Math.abs(column + dx - endColumn);
          const along = Math.abs(row + dz - endRow);
          queue.push(next, cost + Math.max(across, along) + (Math.SQRT2 - 1) * Math.min(across, along));
        }
      }
    }
    const nodes = [end];
    while (nodes.at(-1) !== start) nodes.push(previous[nodes.at(-1)!]!);
    return nodes.reverse();
  }

  /** The highest cost on the straight line between two nodes, or Infinity if the line is blocked. */
  private highestCost(costs: Uint8Array, from: number, to: number): number {
    const { columns } = this;
    const dx = (to % columns) - (from % columns);
    const dz = Math.floor(to / columns) - Math.floor(from / columns);
    const steps = 2 * Math.max(1, Math.abs(dx), Math.abs(dz));
    let highest = 0;
    for (let step = 0; step <= steps; step++) {
      const cost = costs[from + Math.round((dz * step) / steps) * columns + Math.round((dx * step) / steps)]!;
      if (cost === STEP_COSTS.blocked) return Infinity;
      highest = Math.max(highest, cost);
    }
    return highest;
  }

  /** Drops each node that a straight line can skip without crossing anything that costs more than the steps it replaces. */
  private straighten(costs: Uint8Array, nodes: readonly number[]): number[] {
    const kept = [nodes[0]!];
    let allowed = costs[nodes[0]!]!;
    for (let i = 1; i < nodes.length; i++) {
      const highest = Math.max(allowed, costs[nodes[i]!]!);
      if (i > 1 && this.highestCost(costs, kept.at(-1)!, nodes[i]!) > highest) {
        kept.push(nodes[i - 1]!);
        allowed = Math.max(costs[nodes[i - 1]!]!, costs[nodes[i]!]!);
      } else allowed = highest;
    }
    return nodes.length > 1 ? [...kept, nodes.at(-1)!] : kept;
  }
}
