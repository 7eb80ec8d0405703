import type { States } from "../goal/scene.js";
import { minBy, norm, type Vector } from "../math.js";
import { landingHeight, type Mesh } from "./mesh.js";
import { MeshBuilder } from "./mesh-builder.js";
import { Model } from "./model.js";

const GRIME = "#87693e";
/** Each stain's x and z, as shares of the model's half-sides, and its width. Small stains lie beside large ones. */
const SPOTS = [
  [-0.42, 0.3, 1],
  [-0.2, 0.48, 0.45],
  [-0.62, 0.02, 0.4],
  [0.44, -0.3, 0.75],
  [0.62, -0.06, 0.4],
  [0.02, -0.04, 0.5],
] as const;

/** The point on top of a mesh at (x, z) or, where the mesh is not under that, its point nearest to (x, y, z). */
function spotOn(mesh: Mesh, [x, y, z]: Vector): Vector {
  const height = landingHeight(mesh, [x, Infinity, z]);
  if (height !== undefined) return [x, height, z];
  const { points } = mesh;
  const starts = Array.from({ length: points.length / 3 }, (_, point) => 3 * point);
  const at = minBy(starts, (start) => norm(norm(points[start]! - x, points[start + 2]! - z), points[start + 1]! - y))!;
  return [points[at]!, points[at + 1]!, points[at + 2]!];
}

/** Stains the top of whatever is dirty. The bounds stay those of the clean model. */
export function withStains(model: Model, { is_clean }: States, width: number): Model {
  if (is_clean !== false) return model;
  const { max } = model.bounds;
  const stains = new MeshBuilder();
  for (const [across, ahead, share] of SPOTS) {
    const [x, y, z] = spotOn(model.mesh(), [across * max[0], max[1], ahead * max[2]]);
    const side = width * share;
    stains.ball(GRIME, [side * 1.25, width / 5, side], [x, y - width / 12, z]);
  }
  return new Model([...model.solids, ...stains.finish().solids], model.bounds);
}

/** Stains the front of a piece of furniture of this size, thickly enough to show on the inside of an open one. */
export function stainFront(mesh: MeshBuilder, [w, h, d]: Vector): void {
  for (const [across, up, share] of SPOTS) {
    mesh.ball(GRIME, [0.2 * share, 0.26 * share, 0.07], [(across * w) / 2, h * (0.55 + up / 3), d / 2]);
  }
}
