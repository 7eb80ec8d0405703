import type { BufferGeometry } from "three";
import type { Vector } from "../../../sim/math.js";
import type { SceneObject } from "../../../sim/scenario/schema.js";
import { pickBy } from "../../palette.js";
import { BRASS, CHARCOAL, FABRICS, LEAF, STEEL } from "./finishes.js";
import { darker, Kit, lighter, SIDES } from "./kit.js";

/** Each is about one unit long, whatever the size of the object: it is scaled when it is placed. */
export const OBJECT_MODELS = new Map<string, (kit: Kit) => void>(
  Object.entries({
    apple(kit: Kit) {
      kit.ball("#d8352f", [1, 0.9, 1]);
      kit.cylinder("#5a3a22", 0.04, 0.22, [0, 0.84, 0]);
      kit.ball(LEAF, [0.4, 0.08, 0.2], [0.2, 0.93, 0]);
    },
    orange(kit: Kit) {
      kit.ball("#f5921e", [1, 0.96, 1]);
      kit.ball(darker(LEAF), [0.16, 0.07, 0.16], [0, 0.93, 0]);
    },
    banana(kit: Kit) {
      kit.turned([0, 200, 0], [0, 0, -0.25], () => {
        kit.ring("#f7d438", 0.48, 0.24, [0, 0, 0], 140);
        for (const turn of [0, 140])
          kit.turned([0, turn, 0], [0, 0, 0], () => kit.ball("#7a5a22", [0.22, 0.22, 0.22], [0.48, 0.01, 0]));
      });
    },
    bread(kit: Kit) {
      for (const [colour, inset, height] of [
        ["#b5742f", 0, 0.18],
        ["#f6e3b4", 0.14, 0.2],
      ] as const) {
        kit.box(colour, [0.8 - inset, height, 0.8 - inset], [0, 0, 0.08]);
        for (const side of SIDES) kit.cylinder(colour, 0.27 - inset / 2, height, [side * 0.2, 0, -0.26]);
      }
    },
    loaf(kit: Kit) {
      kit.box("#bf7a36", [1, 0.44, 0.5], [0, 0, 0], 0.2);
      for (const x of [-0.24, 0, 0.24])
        kit.turned([0, 25, 0], [x, 0.39, 0], () => kit.ball("#f6e3b4", [0.1, 0.08, 0.36]));
    },
    burger(kit: Kit) {
      kit.cylinder("#dd9f4d", 0.44, 0.16, [0, 0, 0], 0.48);
      kit.cylinder("#5b3320", 0.5, 0.15, [0, 0.16, 0]);
      kit.box("#f7c531", [0.84, 0.04, 0.84], [0, 0.31, 0]);
      kit.cylinder("#62b04b", 0.53, 0.06, [0, 0.35, 0]);
      kit.ball("#e3a552", [0.94, 0.5, 0.94], [0, 0.28, 0]);
    },
    calculator(kit: Kit) {
      kit.box("#4a5162", [0.68, 0.12, 1], [0, 0, 0], 0.05);
      kit.box("#bfe0b5", [0.52, 0.13, 0.2], [0, 0, -0.31]);
      for (const x of [-0.19, 0, 0.19]) {
        for (const z of [-0.04, 0.15, 0.34]) kit.box(x > 0 ? "#f0a23c" : "#eef0f4", [0.13, 0.15, 0.13], [x, 0, z]);
      }
    },
    mouse(kit: Kit) {
      kit.ball("#8b95a8", [0.62, 0.4, 0.9]);
      kit.box(CHARCOAL, [0.03, 0.2, 0.34], [0, 0.17, -0.22]);
      kit.ball(CHARCOAL, [0.1, 0.14, 0.18], [0, 0.29, -0.18]);
      kit.ring(CHARCOAL, 0.16, 0.05, [0.16, 0.1, -0.44], 180);
    },
    pen(kit: Kit) {
      kit.turned([0, 30, 90], [0, 0.08, 0], () => {
        kit.cylinder("#2c58c9", 0.07, 0.8, [0, -0.5, 0]);
        kit.cylinder(STEEL, 0.08, 0.24, [0, -0.52, 0]);
        kit.cylinder(BRASS, 0.07, 0.22, [0, 0.3, 0], 0.005);
      });
    },
    lighter(kit: Kit) {
      kit.box("#e0453a", [0.4, 0.2, 0.72], [0, 0, 0.14], 0.08);
      kit.box(STEEL, [0.38, 0.19, 0.2], [0, 0, -0.3]);
      kit.ball("#ffb02e", [0.18, 0.14, 0.3], [0.06, 0.03, -0.52]);
    },
    purse(kit: Kit) {
      kit.box("#b0457f", [1, 0.6, 0.4], [0, 0, 0], 0.13);
      kit.box(BRASS, [0.16, 0.16, 0.44], [0, 0.36, 0]);
      kit.turned([90, 0, 0], [0, 0.56, -0.04], () => kit.ring("#6d2a4e", 0.28, 0.08, [0, 0, 0], 180));
    },
    phone(kit: Kit) {
      kit.box("#23262e", [0.54, 0.09, 1], [0, 0, 0], 0.04);
      kit.box("#62c2f0", [0.44, 0.1, 0.82]);
    },
    bowl(kit: Kit) {
      kit.cylinder("#5fa8c4", 0.26, 0.3, [0, 0, 0], 0.48);
      kit.cylinder("#d5ebf2", 0.44, 0.01, [0, 0.3, 0]);
      kit.ring("#5fa8c4", 0.46, 0.09, [0, 0.28, 0]);
    },
    plate(kit: Kit) {
      kit.cylinder("#fbfaf6", 0.36, 0.07, [0, 0, 0], 0.5);
      kit.ring("#5f88c4", 0.44, 0.05, [0, 0.05, 0]);
    },
    tray: (kit: Kit) => crate(kit, "#a5673c", 0.12),
    basket(kit: Kit) {
      crate(kit, "#d2a35e", 0.38);
      kit.turned([90, 90, 0], [0, 0.36, 0], () => kit.ring("#9a7038", 0.33, 0.07, [0, 0, 0], 180));
    },
  }),
);

function crate(kit: Kit, colour: string, height: number): void {
  kit.box(lighter(colour, 0.12), [0.96, height / 2, 0.7]);
  for (const side of SIDES) {
    kit.box(colour, [1, height, 0.07], [0, 0, side * 0.34], 0.03);
    kit.box(darker(colour), [0.07, height, 0.72], [side * 0.47, 0, 0], 0.03);
  }
}

/** A model whose longest side is 1, centred on the origin. A class without one gets its own box or ball. */
export function objectGeometry({ class: kind, size, shape, capacity }: SceneObject): BufferGeometry {
  const kit = new Kit();
  const colour = lighter(pickBy(kind, FABRICS), 0.1);
  const model = OBJECT_MODELS.get(kind);
  const proportions = size.map((length) => Math.max(length / Math.max(...size), 0.15)) as unknown as Vector;
  if (model) model(kit);
  else if (capacity > 0) crate(kit, colour, 0.3);
  else if (shape === "ball") kit.ball(colour, [1, 1, 1]);
  else kit.box(colour, proportions, [0, 0, 0], 0.06);
  const geometry = kit.finish().center();
  const { max } = geometry.boundingBox!;
  const scale = 0.5 / Math.max(max.x, max.y, max.z);
  return geometry.scale(scale, scale, scale);
}
