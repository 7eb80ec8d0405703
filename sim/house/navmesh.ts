import {
  FloatArray,
  floodFillPruneNavMesh,
  type NavMesh,
  NavMeshQuery,
  Raw,
  UnsignedCharArray,
  UnsignedIntArray,
} from "@recast-navigation/core";
import { generateSoloNavMesh } from "@recast-navigation/generators";
import { InputError } from "../errors.js";
import { growRect, minBy, type Point, type Rect } from "../math.js";
import { AGENT_HEIGHT, AGENT_RADIUS } from "../scenario/schema.js";
import { Box } from "./box.js";
import { WALL_THICKNESS } from "./walls.js";

const CELL_HEIGHT = 0.25;
const NARROW_SEARCH_RADIUS = 0.01;
const MAX_CORNERS = 256;
const MAX_POLYGONS = 1024;

/** Frees a navmesh's WASM memory on garbage collection, since an episode may use a house that has left the cache. */
const release = new FinalizationRegistry<{ query: NavMeshQuery; mesh: NavMesh }>(({ query, mesh }) => {
  query.destroy();
  mesh.destroy();
});

function makeBuffers() {
  const corners = new FloatArray();
  const cornerFlags = new UnsignedCharArray();
  const cornerPolygons = new UnsignedIntArray();
  corners.resize(3 * MAX_CORNERS);
  cornerFlags.resize(MAX_CORNERS);
  cornerPolygons.resize(MAX_CORNERS);
  const [polygon, point, isOver, count] = [
    new Raw.UnsignedIntRef(),
    new Raw.Vec3(),
    new Raw.BoolRef(),
    new Raw.IntRef(),
  ];
  return { polygon, point, isOver, count, corridor: new UnsignedIntArray(), corners, cornerFlags, cornerPolygons };
}

let shared: ReturnType<typeof makeBuffers> | undefined;

/** The buffers that all queries share. The library's wrappers allocate on each call, which costs as much as the search. */
function buffers(): ReturnType<typeof makeBuffers> {
  shared ??= makeBuffers();
  return shared;
}

/** The triangles for Recast. An obstacle is given as a low ceiling over its footprint, which excludes that floor. */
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
    // Shrink the footprint by 2 mm, so that an edge on a cell's border does not block the next cell.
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
    if (!Raw.Module) throw new InputError('The engines are not loaded. First await init(), from "cohabit/sim".');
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

  /** The id of the polygon nearest to a point, or 0 if none. Its nearest point is left in the `point` buffer. */
  private polygonNear(point: Point, within: number): number {
    // Most points are on the mesh, and a narrow search finds those among far fewer polygons.
    const under = this.search(point, NARROW_SEARCH_RADIUS);
    return under !== 0 && buffers().isOver.value ? under : this.search(point, within);
  }

  private search(point: Point, within: number): number {
    const { polygon, point: nearest, isOver } = buffers();
    polygon.value = 0;
    const { raw, defaultFilter } = this.query;
    raw.findNearestPoly(
      [point[0], CELL_HEIGHT, point[1]],
      [within, 2, within],
      defaultFilter.raw,
      polygon,
      nearest,
      isOver,
    );
    return polygon.value;
  }

  /** The nearest point of the mesh, looking about `within` metres around. */
  nearest(point: Point, within: number): Point | undefined {
    return this.polygonNear(point, within) === 0 ? undefined : [buffers().point.x, buffers().point.z];
  }

  /** The corners of a short way between two points on or beside the mesh, with both ends moved onto it. */
  path(from: Point, to: Point): Point[] {
    const first = this.polygonNear(from, 1);
    const last = this.polygonNear(to, 1);
    if (first === 0 || last === 0) return [];
    const { raw, defaultFilter } = this.query;
    const { corridor, corners, cornerFlags, cornerPolygons, count } = buffers();
    const start = [from[0], CELL_HEIGHT, from[1]];
    const end = [to[0], CELL_HEIGHT, to[1]];
    raw.findPath(first, last, start, end, defaultFilter.raw, corridor.raw, MAX_POLYGONS);
    count.value = 0;
    raw.findStraightPath(
      start,
      end,
      corridor.raw,
      corners.raw,
      cornerFlags.raw,
      cornerPolygons.raw,
      count,
      MAX_CORNERS,
      0,
    );
    const points: Point[] = [];
    for (let i = 0, length = count.value; i < length; i++) points.push([corners.get(3 * i), corners.get(3 * i + 2)]);
    return points;
  }
}
