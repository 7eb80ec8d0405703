import { Group, Mesh, MeshLambertMaterial, Vector3 } from "three";
import { halfExtents } from "../../sim/math.js";
import { objectModel } from "../../sim/models/objects.js";
import type { SceneObject } from "../../sim/scenario/schema.js";
import { geometryOf } from "./geometry.js";
import { GeometryCache } from "./geometry-cache.js";
import type { HouseModel } from "./house-model.js";
import type { ObjectPlacement } from "./placements.js";

/** The length at which an object is drawn. Small ones are enlarged, or they would be a few pixels from above. */
function shownLength({ size, shape, capacity }: SceneObject): number {
  const least = capacity > 0 ? 0.5 : shape === "ball" || Math.max(...size) < 0.135 ? 0.24 : 0.32;
  return Math.max(least, ...size);
}

/** The 3D models of the objects that can be picked up. */
export class ObjectModels {
  readonly root = new Group();
  readonly meshes: readonly Mesh[];
  private readonly models: readonly GeometryCache[];
  private readonly solid = new MeshLambertMaterial({ vertexColors: true });
  private readonly hearsay = new MeshLambertMaterial({ vertexColors: true, transparent: true, opacity: 0.4 });

  constructor(
    private readonly objects: readonly SceneObject[],
    private readonly house: HouseModel,
  ) {
    this.models = objects.map((object) => {
      const length = shownLength(object);
      return new GeometryCache((states) => geometryOf(objectModel(object, states)).scale(length, length, length));
    });
    this.meshes = objects.map((object) => {
      const mesh = new Mesh(undefined, this.solid);
      mesh.name = object.name;
      this.root.add(mesh);
      return mesh;
    });
  }

  show(placements: readonly ObjectPlacement[]): void {
    for (const mesh of this.meshes) mesh.visible = false;
    for (const { object, position, rotation, isLoose, heardFrom, states, within, isShutIn } of placements) {
      const mesh = this.meshes[object]!;
      mesh.geometry = this.models[object]!.in(states);
      const size = mesh.geometry.boundingBox!.getSize(new Vector3()).toArray();
      const half = this.objects[object]!.shape === "ball" ? size[1] / 2 : halfExtents(size, rotation)[1];
      const bottom = isLoose && !within ? this.house.restingHeight(position) : position[1];
      mesh.position.set(position[0], Math.max(bottom, 0.015) + half, position[2]);
      mesh.quaternion.set(...rotation);
      mesh.material = heardFrom === undefined ? this.solid : this.hearsay;
      mesh.visible = !isShutIn;
    }
  }

  dispose(): void {
    for (const model of this.models) model.dispose();
    this.solid.dispose();
    this.hearsay.dispose();
  }
}
