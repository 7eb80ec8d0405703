import { floodFillPruneNavMesh, type NavMesh, NavMeshQuery } from "@recast-navigation/core";
import { generateSoloNavMesh } from "@recast-navigation/generators";
import { InputError } from "../errors.js";
import { growRect, minBy, type Point, type Rect } from "../math.js";
import { AGENT_HEIGHT, AGENT_RADIUS } from "../scenario/schema.js";
import { Box } from "./box.js";
import { WALL_THICKNESS } from "./walls.js";

const CELL_HEIGHT = 0.25;
const MAX_CORNERS = 256;

/** Houses leave the cache while episodes may still use them, so their WASM memory is freed by the collector. */
const release = new FinalizationRegistry<{ query: NavMeshQuery; mesh: NavMesh }>(({ query, mesh }) => {
  query.destroy();
  mesh.destroy();
});

/** Floor faces up. An obstacle is only a low ceiling over its footprint, which Recast will not walk under or on. */
function triangles(floor: readonly Rect[], obstacles: readonly Box[]): [positions: number[], indices: number[]] {
  const positions: number[] = [];
  const indices: number[] = [];
  const addQuad = (box: Box, y: number, winding: readonly number[]): void => {
    indices.push(...winding.map((corner) => positions.length / 3 + corner));
    for (const [x, z] of box.corners()) positions.push(x, y, z);
  };
  // The floor runs on under the walls, or Recast would trim one more cell from its edge as a ledge.
  for (const area of floor) addQuad(Box.over(growRect(area, WALL_THICKNESS - 0.01), 0), 0, [0, 2, 1, 0, 3, 2]);
  for (const { x, z, bottom, halfWidth, halfDepth, yaw } of obstacles) {
    // A hair smaller, so that an edge that lies on a cell's border does not claim the next cell.
    const footprint = new Box([x, 0, z], [2 * halfWidth - 0.002, 0, 2 * halfDepth - 0.002], yaw);
    if (bottom < AGENT_HEIGHT) addQuad(footprint, 3.5 * CELL_HEIGHT, [0, 1, 2, 0, 2, 3]);
  }
  return [positions, indices];
}

/** A polygon of the connected part with the most floor. */
function seedOfLargestPart(mesh: NavMesh): number {
  const tile = mesh.getTile(0);
  const parts: { seed: number; area: number }[] = [];
  const visited = new Set<number>();
  for (let seed = 0; seed < tile.header()!.polyCount(); seed++) {
    if (visited.has(seed)) continue;
    visited.add(seed);
    const queue = [seed];
    let area = 0;
    for (const index of queue) {
      const polygon = tile.polys(index);
      const count = polygon.vertCount();
      for (let edge = 0; edge < count; edge++) {
        const [a, b] = [3 * polygon.verts(edge), 3 * polygon.verts((edge + 1) % count)];
        area += tile.verts(a) * tile.verts(b + 2) - tile.verts(b) * tile.verts(a + 2);
        const neighbour = polygon.neis(edge) - 1;
        if (neighbour >= 0 && !visited.has(neighbour)) {
          visited.add(neighbour);
          queue.push(neighbour);
        }
      }
    }
    parts.push({ seed, area: Math.abs(area) });
  }
  return mesh.getPolyRefBase(tile) | minBy(parts, ({ area }) => -area)!.seed;
}

/** Where an agent's centre can be: the largest connected part of the floor. */
export class Navmesh {
  private readonly query: NavMeshQuery;

  constructor(floor: readonly Rect[], obstacles: readonly Box[], cell: number) {
    const { navMesh } = generateSoloNavMesh(...triangles(floor, obstacles), {
      cs: cell,
      ch: CELL_HEIGHT,
      walkableHeight: 6,
      walkableClimb: 1,
      walkableRadius: Math.round(AGENT_RADIUS / cell),
      maxSimplificationError: 0.9,
      maxEdgeLen: 0,
      minRegionArea: 2,
      // Floors are flat, so no height samples are needed; but 0, which means none, crashes Recast.
      detailSampleDist: 1000,
    });
    if (!navMesh) throw new InputError("The house has no floor that an agent can stand on. Make its rooms larger.");
    floodFillPruneNavMesh(navMesh, [seedOfLargestPart(navMesh)]);
    this.query = new NavMeshQuery(navMesh);
    release.register(this, { query: this.query, mesh: navMesh });
  }

  /** The nearest point of the mesh, looking about `within` metres around. */
  nearest([x, z]: Point, within: number): Point | undefined {
    const halfExtents = { x: within, y: 2, z: within };
    const { nearestRef, nearestPoint } = this.query.findNearestPoly({ x, y: CELL_HEIGHT, z }, { halfExtents });
    return nearestRef === 0 ? undefined : [nearestPoint.x, nearestPoint.z];
  }

  /** The corners of a short way between two points on or beside the mesh, with both ends moved onto it. */
  path(from: Point, to: Point): Point[] {
    const { path } = this.query.computePath(
      { x: from[0], y: CELL_HEIGHT, z: from[1] },
      { x: to[0], y: CELL_HEIGHT, z: to[1] },
      { halfExtents: { x: 1, y: 2, z: 1 }, maxPathPolys: 4 * MAX_CORNERS, maxStraightPathPoints: MAX_CORNERS },
    );
    return path.map(({ x, z }) => [x, z]);
  }
}
