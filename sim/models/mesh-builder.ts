import type { Vector } from "../math.js";
import { packed } from "./colours.js";
import type { Solid } from "./mesh.js";
import { Model } from "./model.js";
import { ball, box, cylinder, ring, type Shape, wedge } from "./shapes.js";
import { composed, ORIGIN, placedAt, turnedAt } from "./transform.js";

export const SIDES = [-1, 1] as const;

/** Builds one model out of simple solids. Each is placed by its underside, and each colour is written `#rrggbb`. */
export class MeshBuilder {
  private readonly solids: Solid[] = [];
  private frame = placedAt(ORIGIN);

  box(colour: string, [width, height, depth]: Vector, [x, y, z] = ORIGIN, rounding = 0): void {
    // A model drawn at an unusual size may ask for a part of no thickness, or less.
    const size = [width, height, depth].map((length) => Math.max(length, 0.002)) as [number, number, number];
    this.add(colour, box(size, rounding), [x, y + (height - size[1]) / 2, z]);
  }

  cylinder(colour: string, radius: number, height: number, at = ORIGIN, topRadius = radius): void {
    this.add(colour, cylinder(radius, height, topRadius), at);
  }

  /** A slice of a cylinder, with its point at `at`. It starts `from` degrees round from +z, and bends towards +x. */
  wedge(colour: string, radius: number, height: number, degrees: number, at = ORIGIN, from = 0): void {
    this.add(colour, wedge(radius, height, from, degrees), at);
  }

  ball(colour: string, size: Vector, at = ORIGIN): void {
    this.add(colour, ball(size), at);
  }

  /** A ring that lies flat. An arc of less than a full turn starts at +x and bends towards −z. */
  ring(colour: string, radius: number, thickness: number, at = ORIGIN, degrees = 360): void {
    this.add(colour, ring(radius, thickness, degrees), at);
  }

  /** Flat convex faces, whose corners run anticlockwise as seen from the front. */
  faces(colour: string, faces: readonly (readonly Vector[])[]): void {
    for (const face of faces) this.add(colour, () => ({ loops: [face], isCurved: false }), ORIGIN);
  }

  /** Builds parts about another origin, turned by these degrees about x, y and z. */
  turned(degrees: Vector, at: Vector, build: () => void): void {
    const outer = this.frame;
    this.frame = composed(outer, turnedAt(at, degrees));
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

  finish(): Model {
    return new Model(this.solids);
  }

  private add(colour: string, shape: Shape, at: Vector): void {
    this.solids.push({ shape, colour: packed(colour), frame: composed(this.frame, placedAt(at)) });
  }
}

/** The centres of the equal parts, each about `pitch` long, into which a length divides; and their length. */
export function divided(length: number, pitch: number): [centres: number[], each: number] {
  const count = Math.max(1, Math.round(length / pitch));
  const each = length / count;
  return [Array.from({ length: count }, (_, index) => (index + 0.5) * each - length / 2), each];
}
