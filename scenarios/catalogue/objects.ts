import type { SceneObject } from "../../sim/scenario/schema.js";
import { pluralOf, singularOf } from "./words.js";

/** What all objects of a class share. Sizes are in metres and masses in kilograms. */
export type ObjectKind = Pick<SceneObject, "size" | "shape" | "mass" | "capacity">;

export const CONTAINER_CAPACITY = 3;

export const box = (size: ObjectKind["size"], mass: number): ObjectKind => ({ size, shape: "box", mass, capacity: 0 });
export const ball = (width: number, mass: number): ObjectKind => ({
  ...box([width, width, width], mass),
  shape: "ball",
});
const container = (size: ObjectKind["size"], mass: number): ObjectKind => ({
  ...box(size, mass),
  capacity: CONTAINER_CAPACITY,
});

export const OBJECTS = {
  apple: ball(0.08, 0.18),
  banana: box([0.19, 0.04, 0.07], 0.12),
  orange: ball(0.085, 0.2),
  bread: box([0.14, 0.06, 0.09], 0.1),
  loaf: box([0.26, 0.11, 0.12], 0.6),
  burger: box([0.11, 0.08, 0.11], 0.25),
  bowl: container([0.26, 0.1, 0.26], 0.5),
  plate: container([0.27, 0.03, 0.27], 0.5),
  tray: container([0.38, 0.04, 0.27], 0.5),
  calculator: box([0.09, 0.02, 0.16], 0.12),
  mouse: box([0.065, 0.04, 0.11], 0.1),
  pen: box([0.145, 0.015, 0.015], 0.02),
  lighter: box([0.03, 0.015, 0.08], 0.02),
  purse: box([0.2, 0.11, 0.07], 0.3),
  phone: box([0.072, 0.012, 0.148], 0.18),
  basket: container([0.36, 0.2, 0.27], 0.6),
} as const satisfies Record<string, ObjectKind>;

export type ObjectClass = keyof typeof OBJECTS;

/** A count with its noun, such as "1 apple" or "2 loaves". */
export function countInWords(count: number, objectClass: string): string {
  return `${count} ${count === 1 ? singularOf(objectClass) : pluralOf(objectClass)}`;
}
