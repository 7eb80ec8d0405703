import type { Vector } from "../math.js";
import { darker, lighter } from "./colours.js";
import { type MeshBuilder, SIDES } from "./mesh-builder.js";

/** The colours of the parts that show a state. */
export interface StateColours {
  /** The colour of the inside: water if the object is filled, and otherwise the colour given. */
  water(empty: string): string;
  /** The colour of a screen or a lamp, which is dark while the object is switched off. */
  light(lit?: string): string;
}

/** Draws an object about one unit long, whatever its real size. The model is scaled when it is placed. */
export type ItemModel = (mesh: MeshBuilder, look: StateColours) => void;

export const RED = "#d8453a";
export const BLUE = "#3f7fc4";
export const YELLOW = "#f4c63d";
export const GREEN = "#4fa56b";
export const PINK = "#e78fb0";
export const PAPER = "#fbfaf6";
export const WOOD = "#c08d55";

/** An open vessel on the origin, with `inside` showing in its mouth. */
export function vessel(
  mesh: MeshBuilder,
  colour: string,
  inside: string,
  foot: number,
  mouth: number,
  height: number,
): void {
  mesh.cylinder(colour, foot, height, [0, 0, 0], mouth);
  mesh.cylinder(inside, mouth - 0.03, 0.01, [0, height, 0]);
  mesh.ring(lighter(colour, 0.15), mouth - 0.02, 0.08, [0, height - 0.03, 0]);
}

/** An upright loop that bulges towards +x. */
export function handle(mesh: MeshBuilder, colour: string, radius: number, at: Vector): void {
  mesh.turned([90, 0, 0], at, () =>
    mesh.turned([0, 270, 0], [0, -0.05, 0], () => mesh.ring(colour, radius, 0.1, [0, 0, 0], 180)),
  );
}

/** An upright loop that bulges upwards. */
export function arch(mesh: MeshBuilder, colour: string, radius: number, at: Vector, thickness = 0.08): void {
  mesh.turned([90, 0, 0], at, () => mesh.ring(colour, radius, thickness, [0, -thickness / 2, 0], 180));
}

/** A tube that leans towards −x. */
export function spout(mesh: MeshBuilder, colour: string, length: number, at: Vector, tip = 0.05): void {
  mesh.turned([0, 0, 50], at, () => mesh.cylinder(colour, 0.09, length, [0, 0, 0], tip));
}

/** Builds upright parts so that they lie along +z instead. */
export function lying(mesh: MeshBuilder, at: Vector, build: () => void): void {
  mesh.turned([90, 0, 0], at, build);
}

export function crate(mesh: MeshBuilder, colour: string, height: number): void {
  mesh.box(lighter(colour, 0.12), [0.96, height / 2, 0.7]);
  for (const side of SIDES) {
    mesh.box(colour, [1, height, 0.07], [0, 0, side * 0.34], 0.03);
    mesh.box(darker(colour), [0.07, height, 0.72], [side * 0.47, 0, 0], 0.03);
  }
}
