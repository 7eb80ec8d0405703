import { BufferAttribute, BufferGeometry, Color, DoubleSide, Mesh, MeshBasicMaterial } from "three";
import type { Box } from "../../sim/house/box.js";
import { cos, sin } from "../../sim/math.js";
import type { AgentPose } from "../../sim/replay/playback.js";
import type { Scenario } from "../../sim/scenario/schema.js";

const RAYS = 120;
/** The distance in metres at which the drawn cone fades out, although an agent may see farther. */
const FADES_AT = 8;
const OPACITY = 0.5;
const HEIGHT = 0.03;

/** How far a ray goes before it enters a box. */
function distanceInto(box: Box, x: number, z: number, dx: number, dz: number): number {
  const [across, ahead] = [box.across(x, z), box.ahead(x, z)];
  const [stepAcross, stepAhead] = [box.across(x + dx, z + dz) - across, box.ahead(x + dx, z + dz) - ahead];
  const [a, b] = [(-box.halfWidth - across) / stepAcross, (box.halfWidth - across) / stepAcross];
  const [c, d] = [(-box.halfDepth - ahead) / stepAhead, (box.halfDepth - ahead) / stepAhead];
  const enters = Math.max(Math.min(a, b), Math.min(c, d));
  return enters >= 0 && enters <= Math.min(Math.max(a, b), Math.max(c, d)) ? enters : Infinity;
}

/** An agent's field of view, as light on the floor that walls, shut doors and tall furniture stop. */
export class SightCone {
  readonly mesh: Mesh;
  private readonly positions = new BufferAttribute(new Float32Array((RAYS + 1) * 3), 3);
  private readonly colours = new BufferAttribute(new Float32Array((RAYS + 1) * 4), 4);

  constructor(
    colour: string,
    private readonly senses: Scenario["senses"],
    private readonly occluders: readonly Box[],
  ) {
    const { r, g, b } = new Color(colour);
    for (let vertex = 0; vertex <= RAYS; vertex++) this.colours.setXYZW(vertex, r, g, b, OPACITY);
    const fan = new BufferGeometry()
      .setAttribute("position", this.positions)
      .setAttribute("color", this.colours)
      .setIndex(Array.from({ length: RAYS - 1 }, (_, ray) => [0, ray + 1, ray + 2]).flat());
    const light = new MeshBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false, side: DoubleSide });
    this.mesh = new Mesh(fan, light);
    this.mesh.frustumCulled = false;
  }

  aim({ position: [x, , z], heading }: AgentPose, shutDoors: readonly Box[] = []): void {
    const range = Math.min(FADES_AT, this.senses.sightRange ?? Infinity);
    const near = [...this.occluders, ...shutDoors].filter((box) => box.distanceTo(x, z) < range);
    this.positions.setXYZ(0, x, HEIGHT, z);
    for (let ray = 0; ray < RAYS; ray++) {
      const angle = heading + this.senses.fieldOfView * (ray / (RAYS - 1) - 0.5);
      const [dx, dz] = [sin(angle), cos(angle)];
      const length = near.reduce((least, box) => Math.min(least, distanceInto(box, x, z, dx, dz)), range);
      this.positions.setXYZ(ray + 1, x + dx * length, HEIGHT, z + dz * length);
      this.colours.setW(ray + 1, OPACITY * (1 - length / FADES_AT));
    }
    this.positions.needsUpdate = this.colours.needsUpdate = true;
  }
}
