import { BufferAttribute, Mesh, MeshBasicMaterial, RingGeometry } from "three";
import type { Furniture } from "../../sim/scenario/schema.js";

const RADIUS = 0.7;

/** The halo round a lamp that is switched on. */
export function glowOver({ position: [x, y, z], size }: Furniture): Mesh {
  const disc = new RingGeometry(0, RADIUS, 24, 4).rotateX(-Math.PI / 2);
  const points = disc.getAttribute("position");
  const colours = new BufferAttribute(new Float32Array(points.count * 4), 4);
  for (let vertex = 0; vertex < points.count; vertex++) {
    const nearness = 1 - Math.hypot(points.getX(vertex), points.getZ(vertex)) / RADIUS;
    colours.setXYZW(vertex, 1, 0.85, 0.3, nearness ** 2);
  }
  const light = new MeshBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false });
  const glow = new Mesh(disc.setAttribute("color", colours), light);
  glow.position.set(x, y + size[1] + 0.02, z);
  return glow;
}
