import type { Vector } from "../math.js";
import { type Mesh, meshOf, type Solid } from "./mesh.js";
import { composed, placedAt, type Transform, transformed } from "./transform.js";

export interface Bounds {
  readonly min: Vector;
  readonly max: Vector;
}

function boundsOf(solids: readonly Solid[]): Bounds {
  const min: [number, number, number] = [Infinity, Infinity, Infinity];
  const max: [number, number, number] = [-Infinity, -Infinity, -Infinity];
  for (const { shape, frame } of solids) {
    for (const loop of shape(0).loops) {
      for (const point of loop) {
        transformed(frame, point).forEach((value, axis) => {
          min[axis] = Math.min(min[axis]!, value);
          max[axis] = Math.max(max[axis]!, value);
        });
      }
    }
  }
  return { min, max };
}

/** How one thing looks, as coloured solids. The viewer and the camera both draw these. */
export class Model {
  private readonly meshes = new Map<number, Mesh>();

  constructor(
    readonly solids: readonly Solid[],
    private knownBounds?: Bounds,
  ) {}

  get bounds(): Bounds {
    this.knownBounds ??= boundsOf(this.solids);
    return this.knownBounds;
  }

  /** The model's faces, true to within about `tolerance`. The mesh of each tolerance is kept, so use only a few. */
  mesh(tolerance = 0): Mesh {
    let mesh = this.meshes.get(tolerance);
    if (!mesh) {
      mesh = meshOf(this.solids, tolerance);
      this.meshes.set(tolerance, mesh);
    }
    return mesh;
  }

  /** The model centred on the origin, with a longest side of 1. */
  toUnitSize(): Model {
    const { min, max } = this.bounds;
    const scale = 1 / Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
    const shift = (axis: 0 | 1 | 2): number => (-scale * (min[axis] + max[axis])) / 2;
    const fit: Transform = placedAt([shift(0), shift(1), shift(2)], undefined, scale);
    const solids = this.solids.map((solid) => ({ ...solid, frame: composed(fit, solid.frame) }));
    return new Model(solids, { min: transformed(fit, min), max: transformed(fit, max) });
  }
}
