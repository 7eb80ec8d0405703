import type { BufferGeometry } from "three";
import type { States } from "../../sim/goal/scene.js";

/** Caches one thing's geometry for each combination of states in which it has been shown. */
export class GeometryCache {
  private readonly made = new Map<string, BufferGeometry>();

  constructor(private readonly make: (states: States) => BufferGeometry) {}

  in(states: States): BufferGeometry {
    const key = JSON.stringify(states);
    if (!this.made.has(key)) this.made.set(key, this.make(states));
    return this.made.get(key)!;
  }

  dispose(): void {
    for (const geometry of this.made.values()) geometry.dispose();
  }
}
