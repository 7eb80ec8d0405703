import { box, type ObjectKind } from "./objects.js";

/**
 * Objects that take several agents to carry. Some share a class with furniture, so they have a table of their own. The
 * width is the longer side, and the front faces +z.
 */
export const LOADS = {
  sofa: box([1.8, 0.75, 0.8], 50),
  armchair: box([0.8, 0.85, 0.75], 32),
  chest: box([1, 0.55, 0.5], 40),
  piano: box([1.45, 1.15, 0.6], 120),
  bench: box([1.4, 0.45, 0.4], 30),
  crate: box([0.7, 0.6, 0.6], 45),
} as const satisfies Record<string, ObjectKind>;

export type LoadClass = keyof typeof LOADS;
