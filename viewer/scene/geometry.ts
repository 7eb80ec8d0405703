import { Box3, BufferGeometry, Color, Float32BufferAttribute, Vector3 } from "three";
import { trianglesOf } from "../../sim/models/mesh.js";
import type { Model } from "../../sim/models/model.js";

/** A model at its finest, as a three.js geometry with its colours in its vertices. */
export function geometryOf(model: Model): BufferGeometry {
  const mesh = model.mesh();
  const triangles = trianglesOf(mesh);
  const pointAt = (index: number): Vector3 => new Vector3().fromArray(mesh.points, 3 * index);
  // On a curve, the normal at a point is the mean of the normals of the faces round it, weighted by their areas.
  const means = Array.from({ length: mesh.points.length / 3 }, () => new Vector3());
  for (const { points, face } of triangles) {
    if (!mesh.curved[face]) continue;
    const [a, b, c] = points.map(pointAt);
    const area = b!.sub(a!).cross(c!.sub(a!));
    for (const point of points) means[point]!.add(area);
  }
  const [positions, normals, colours]: [number[], number[], number[]] = [[], [], []];
  for (const { points, face } of triangles) {
    const [flat, colour] = [new Vector3().fromArray(mesh.planes, 4 * face), new Color(mesh.colours[face])];
    for (const point of points) {
      positions.push(...pointAt(point));
      normals.push(...(mesh.curved[face] ? means[point]!.normalize() : flat));
      colours.push(...colour);
    }
  }
  const geometry = new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("normal", new Float32BufferAttribute(normals, 3))
    .setAttribute("color", new Float32BufferAttribute(colours, 3));
  geometry.boundingBox = new Box3(new Vector3(...model.bounds.min), new Vector3(...model.bounds.max));
  return geometry;
}
