import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  Color,
  CylinderGeometry,
  Euler,
  ExtrudeGeometry,
  MathUtils,
  Matrix4,
  Shape,
  SphereGeometry,
  TorusGeometry,
} from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Vector } from "../../../sim/math.js";

const ORIGIN: Vector = [0, 0, 0];

export const SIDES = [-1, 1] as const;

export const lighter = (colour: string, share = 0.2): string =>
  `#${new Color(colour).lerp(new Color("white"), share).getHexString()}`;

export const darker = (colour: string, share = 0.25): string =>
  `#${new Color(colour).multiplyScalar(1 - share).getHexString()}`;

/** Builds one model, with its colours in its vertices, out of simple solids. Each is placed by its underside. */
export class MeshBuilder {
  private readonly solids: BufferGeometry[] = [];
  private frame = new Matrix4();

  box(colour: string, [width, height, depth]: Vector, at = ORIGIN, rounding = 0): void {
    // A model drawn at an unusual size may ask for a part of no thickness, or less.
    const size = [width, height, depth].map((length) => Math.max(length, 0.002)) as [number, number, number];
    const solid = rounding > 0 ? new RoundedBoxGeometry(...size, 1, rounding) : new BoxGeometry(...size);
    this.add(colour, solid, at, height / 2);
  }

  cylinder(colour: string, radius: number, height: number, at = ORIGIN, topRadius = radius): void {
    const sides = Math.max(radius, topRadius) > 0.06 ? 20 : 8;
    this.add(colour, new CylinderGeometry(topRadius, radius, height, sides), at, height / 2);
  }

  /** A slice of a cylinder, with its point at `at`. It starts `from` degrees round from +z, and bends towards +x. */
  wedge(colour: string, radius: number, height: number, degrees: number, at = ORIGIN, from = 0): void {
    const outline = new Shape();
    outline.absarc(0, 0, radius, MathUtils.degToRad(from - 90), MathUtils.degToRad(from + degrees - 90));
    outline.lineTo(0, 0);
    const solid = new ExtrudeGeometry(outline, { depth: height, bevelEnabled: false, curveSegments: 4 });
    this.add(colour, solid.rotateX(-Math.PI / 2), at, 0);
  }

  ball(colour: string, [width, height, depth]: Vector, at = ORIGIN): void {
    this.add(colour, new SphereGeometry(0.5, 14, 9).scale(width, height, depth), at, height / 2);
  }

  /** A ring that lies flat. An arc of less than a full turn starts at +x and bends towards −z. */
  ring(colour: string, radius: number, thickness: number, at = ORIGIN, degrees = 360): void {
    const solid = new TorusGeometry(radius, thickness / 2, 6, 20, MathUtils.degToRad(degrees));
    this.add(colour, solid.rotateX(-Math.PI / 2), at, thickness / 2);
  }

  /** Flat faces of four corners each, anticlockwise as seen from outside. */
  faces(colour: string, faces: readonly (readonly Vector[])[]): void {
    const corners = faces.flatMap((face) => [0, 1, 2, 0, 2, 3].flatMap((corner) => face[corner]!));
    const sheet = new BufferGeometry().setAttribute("position", new BufferAttribute(new Float32Array(corners), 3));
    sheet.computeVertexNormals();
    this.add(colour, sheet, ORIGIN, 0);
  }

  /** Builds parts about another origin, turned by these degrees about x, y and z. */
  turned(degrees: Vector, at: Vector, build: () => void): void {
    const outer = this.frame;
    const [x, y, z] = degrees.map(MathUtils.degToRad);
    const turn = new Matrix4().makeRotationFromEuler(new Euler(x, y, z, "YXZ"));
    this.frame = outer.clone().multiply(turn.setPosition(...at));
    build();
    this.frame = outer;
  }

  legs(colour: string, [width, height, depth]: Vector, thickness = 0.05): void {
    for (const x of SIDES) {
      for (const z of SIDES) {
        this.box(colour, [thickness, height, thickness], [x * (width / 2 - thickness), 0, z * (depth / 2 - thickness)]);
      }
    }
  }

  finish(): BufferGeometry {
    return mergeGeometries(this.solids);
  }

  private add(colour: string, shape: BufferGeometry, [x, y, z]: Vector, lift: number): void {
    const solid = shape.index ? shape.toNonIndexed() : shape;
    solid
      .translate(x, y + lift, z)
      .applyMatrix4(this.frame)
      .deleteAttribute("uv");
    const colours = new Float32Array(solid.getAttribute("position").count * 3);
    const tint = new Color(colour);
    for (let offset = 0; offset < colours.length; offset += 3) tint.toArray(colours, offset);
    this.solids.push(solid.setAttribute("color", new BufferAttribute(colours, 3)));
  }
}

/** The centres of the equal parts, each about `pitch` long, into which a length divides; and their length. */
export function divided(length: number, pitch: number): [centres: number[], each: number] {
  const count = Math.max(1, Math.round(length / pitch));
  const each = length / count;
  return [Array.from({ length: count }, (_, index) => (index + 0.5) * each - length / 2), each];
}
