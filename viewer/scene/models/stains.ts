import { type BufferGeometry, Mesh, Raycaster, Vector3 } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { States } from "../../../sim/goal/scene.js";
import { MeshBuilder } from "./mesh-builder.js";

const GRIME = "#87693e";
const DOWN = new Vector3(0, -1, 0);
/** Each stain's x and z, as shares of the model's half-sides, and its width. Small stains lie beside large ones. */
const SPOTS = [
  [-0.42, 0.3, 1],
  [-0.2, 0.48, 0.45],
  [-0.62, 0.02, 0.4],
  [0.44, -0.3, 0.75],
  [0.62, -0.06, 0.4],
  [0.02, -0.04, 0.5],
] as const;

/** Stains the top of whatever is dirty. The bounding box stays that of the clean model. */
export function withStains(model: BufferGeometry, { is_clean }: States, width: number): BufferGeometry {
  model.computeBoundingBox();
  if (is_clean !== false) return model;
  const { max } = model.boundingBox!;
  const mesh = new Mesh(model);
  const hits = SPOTS.flatMap(([across, ahead, share]) => {
    const [hit] = new Raycaster(new Vector3(across * max.x, max.y + 1, ahead * max.z), DOWN).intersectObject(mesh);
    return hit ? [{ ...hit.point, side: width * share }] : [];
  });
  if (hits.length === 0) return model;
  const stains = new MeshBuilder();
  for (const { x, y, z, side } of hits) stains.ball(GRIME, [side * 1.25, width / 8, side], [x, y - width / 24, z]);
  return Object.assign(mergeGeometries([model, stains.finish()]), { boundingBox: model.boundingBox });
}
