// The floor and walls as an agent without the floor plan has seen them, with a line along each frontier.
import { BufferGeometry, Float32BufferAttribute, Group, type Material, Mesh, MeshBasicMaterial } from "three";
import { boundingRect, distanceToRect, growRect, type Rect, rectCentre } from "../../sim/math.js";
import { MeshBuilder } from "../../sim/models/mesh-builder.js";
import type { House } from "../../sim/scenario/schema.js";
import type { SeenMap } from "../replay/belief-history.js";
import { floorOf } from "./floor.js";
import { geometryOf } from "./geometry.js";
import { buildWalls, outlineOf, sharedArea, slab } from "./walls.js";

/** An agent sees only the face of a wall, which is drawn this many metres thick. Two faces then make one wall. */
const SHOWN_THICKNESS = 0.11;
const FRONTIER = { colour: "#ff8a1f", halfWidth: 0.025 };
const TOUCHING = 0.002;

/** The walls of a map, made thick enough to see by growing each face on every side where there is no floor. */
export function wallsOnMap({ floor, walls }: SeenMap): Rect[] {
  const isFree = (area: Rect): boolean => floor.every((other) => sharedArea(growRect(area, -TOUCHING), other) === 0);
  return walls.map((face) => {
    const across = face[2] - face[0] < face[3] - face[1] ? 0 : 1;
    let wall = face;
    for (const side of [across, across + 2, 1 - across, 3 - across]) {
      const moved = wall[side]! + (side < 2 ? -SHOWN_THICKNESS : SHOWN_THICKNESS);
      const grown = wall.with(side, moved) as unknown as Rect;
      if (isFree(grown)) wall = grown;
    }
    return wall;
  });
}

/** The edges of the seen floor along which there is no wall. */
export function frontiersOf({ floor, walls }: SeenMap): Rect[] {
  const edges = outlineOf(floor).edges.map((ends) => boundingRect(ends.map(([x, z]) => [x, z, x, z])));
  return edges.filter((edge) => walls.every((wall) => distanceToRect(...rectCentre(edge), wall) > TOUCHING));
}

/** Level rectangles that take their texture from a picture of all of `bounds`. */
function floorGeometry(areas: readonly Rect[], [left, near, right, far]: Rect): BufferGeometry {
  const corners = areas.flatMap(([minX, minZ, maxX, maxZ]) => {
    const [a, b, c, d] = [
      [minX, minZ],
      [minX, maxZ],
      [maxX, maxZ],
      [maxX, minZ],
    ] as const;
    return [a, b, c, a, c, d];
  });
  const positions = corners.flatMap(([x, z]) => [x, 0, z]);
  const uvs = corners.flatMap(([x, z]) => [(x - left) / (right - left), (far - z) / (far - near)]);
  const geometry = new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("uv", new Float32BufferAttribute(uvs, 2));
  geometry.computeVertexNormals();
  return geometry;
}

export class MapModel {
  readonly root = new Group();
  private readonly floor: Mesh;
  private readonly walls: Mesh;
  private readonly frontiers = new Mesh(undefined, new MeshBasicMaterial({ color: FRONTIER.colour }));
  private shown: SeenMap | undefined;

  constructor(
    private readonly house: House,
    private readonly bounds: Rect,
    painted: Material,
  ) {
    // The floor has no shadows of walls or furniture, since some of those have not been seen.
    this.floor = floorOf({ ...house, furniture: [] }, [], bounds);
    this.walls = new Mesh(undefined, painted);
    this.walls.castShadow = this.walls.receiveShadow = true;
    this.root.add(this.floor, this.walls, this.frontiers);
  }

  /** Shows a map, or nothing. Returns whether that is a change. */
  show(map: SeenMap | undefined): boolean {
    if (map === this.shown) return false;
    this.shown = map;
    this.root.visible = map !== undefined;
    if (!map) return true;
    const doorways = this.house.doorways.filter(({ area }) =>
      map.floor.some((seen) => distanceToRect(...rectCentre(area), seen) === 0),
    );
    const lines = new MeshBuilder();
    for (const edge of frontiersOf(map)) slab(lines, FRONTIER.colour, growRect(edge, FRONTIER.halfWidth), 0, 0.03);
    for (const mesh of [this.floor, this.walls, this.frontiers]) mesh.geometry.dispose();
    this.floor.geometry = floorGeometry(map.floor, this.bounds);
    this.walls.geometry = geometryOf(buildWalls({ ...this.house, doorways }, wallsOnMap(map)).finish());
    this.frontiers.geometry = geometryOf(lines.finish());
    return true;
  }
}
