import { darker, lighter } from "./colours.js";
import { CHARCOAL, type FurnitureModel, LINEN, STEEL, WHITE } from "./finishes.js";
import { divided, SIDES } from "./mesh-builder.js";

/** A sofa deeper than this turns a corner. */
const SECTIONAL_DEPTH = 1.7;

/** A chair or sofa lower than this is measured to its seat, where objects rest, and its back is drawn above that. */
const MAX_SEAT_HEIGHT = 0.5;
const BACK_HEIGHT = 0.4;

/** The heights of the seat and of the back, for a piece of this height. */
const heightsOf = (height: number, seat: number): [seat: number, back: number] =>
  height < MAX_SEAT_HEIGHT ? [height, height + BACK_HEIGHT] : [seat, height];

const sofa: FurnitureModel = (mesh, [w, height, d], { fabric, accent, wood }) => {
  const [seat, h] = heightsOf(height, Math.min(0.46, height * 0.58));
  const arm = Math.min(0.2, w * 0.19);
  const isSectional = d > SECTIONAL_DEPTH;
  const depth = isSectional ? 1.05 : d;
  const middle = (depth - d) / 2;
  const [places, width] = divided(w - 2 * arm, 0.68);
  mesh.legs(darker(wood), [w, 0.08, d]);
  mesh.box(darker(fabric), [w, seat - 0.18, depth], [0, 0.06, middle], 0.04);
  mesh.box(darker(fabric, 0.15), [w, h - 0.06, 0.2], [0, 0.06, 0.1 - d / 2], 0.07);
  for (const side of SIDES) mesh.box(fabric, [arm, seat + 0.14, depth], [(side * (w - arm)) / 2, 0.06, middle], 0.07);
  for (const x of places) {
    mesh.box(lighter(fabric, 0.1), [width - 0.02, 0.15, depth - 0.22], [x, seat - 0.15, middle + 0.1], 0.05);
    mesh.box(fabric, [width - 0.04, h - seat - 0.02, 0.16], [x, seat, 0.25 - d / 2], 0.07);
  }
  if (isSectional) {
    for (const side of SIDES) {
      mesh.box(lighter(fabric, 0.1), [0.95, seat - 0.06, d - depth], [side * (w / 2 - 0.48), 0.06, depth / 2], 0.06);
    }
    mesh.box(lighter(fabric, 0.2), [w - 2, seat - 0.1, d - depth - 0.1], [0, 0.06, depth / 2], 0.06);
  }
  if (places.length < 2) return;
  for (const side of SIDES) {
    mesh.turned([-35, -side * 25, 0], [side * (w / 2 - arm - 0.2), seat, 0.52 - d / 2], () =>
      mesh.box(side > 0 ? LINEN : accent, [0.32, 0.3, 0.11], [0, 0, 0], 0.05),
    );
  }
};

export const SEATING: Record<string, FurnitureModel> = {
  sofa,
  couch: sofa,
  armchair: (mesh, [w, h, d], style) =>
    sofa(mesh, [Math.min(w, 1.2), h, Math.min(d, 1.2)], { ...style, fabric: style.accent }),
  bed(mesh, [w, h, d], { wood, fabric, accent }) {
    const top = Math.min(h, 0.62);
    mesh.box(wood, [w, top - 0.25, d], [0, 0.05, 0], 0.03);
    mesh.box(darker(wood), [w, Math.max(h, top + 0.42), 0.09], [0, 0, 0.045 - d / 2], 0.03);
    mesh.box(WHITE, [w - 0.1, 0.22, d - 0.14], [0, top - 0.25, 0.02], 0.06);
    mesh.box(fabric, [w - 0.03, 0.24, d * 0.64], [0, top - 0.24, d * 0.17], 0.06);
    mesh.box(lighter(fabric, 0.55), [w - 0.02, 0.25, d * 0.11], [0, top - 0.235, -d * 0.13], 0.05);
    mesh.box(accent, [w - 0.01, 0.25, d * 0.14], [0, top - 0.243, d * 0.33], 0.05);
    const [places, width] = divided(w - 0.2, 0.8);
    for (const x of places) mesh.box("#ffffff", [width - 0.1, 0.15, 0.38], [x, top - 0.04, 0.34 - d / 2], 0.07);
  },
  chair(mesh, [w, height, d], { wood, fabric }) {
    const [seat, h] = heightsOf(height, Math.min(0.45, height * 0.55));
    mesh.legs(darker(wood), [w, seat - 0.04, d], 0.04);
    mesh.box(wood, [w, 0.04, d], [0, seat - 0.07, 0]);
    mesh.box(lighter(fabric), [w - 0.07, 0.05, d - 0.1], [0, seat - 0.04, 0.02], 0.02);
    for (const side of SIDES)
      mesh.box(wood, [0.04, h - seat, 0.04], [side * (w / 2 - 0.03), seat - 0.03, 0.03 - d / 2]);
    mesh.box(darker(wood, 0.15), [w, (h - seat) * 0.5, 0.055], [0, (h + seat) / 2, 0.03 - d / 2], 0.02);
  },
  office_chair(mesh, [w, h, d]) {
    for (let spoke = 0; spoke < 5; spoke++) {
      mesh.turned([0, spoke * 72, 0], [0, 0.03, 0], () => mesh.box(STEEL, [0.04, 0.04, w / 2], [0, 0, w / 4]));
    }
    mesh.cylinder(STEEL, 0.03, 0.42);
    mesh.box("#565d6e", [w * 0.8, 0.09, d * 0.8], [0, 0.4, 0], 0.04);
    mesh.box(CHARCOAL, [w * 0.76, h - 0.52, 0.08], [0, 0.52, -d * 0.4], 0.04);
    for (const side of SIDES) mesh.box(CHARCOAL, [0.06, 0.04, d * 0.5], [side * w * 0.44, 0.64, -0.03], 0.02);
  },
  stool(mesh, [w, h, d], { wood, accent }) {
    const radius = Math.min(w, d) / 2;
    mesh.legs(darker(wood), [radius * 1.6, h - 0.05, radius * 1.6], 0.035);
    mesh.cylinder(accent, radius, 0.06, [0, h - 0.06, 0], radius * 0.92);
  },
  bench(mesh, [w, h, d], { wood, accent }) {
    mesh.legs(darker(wood), [w, h - 0.1, d]);
    mesh.box(wood, [w, 0.05, d], [0, h - 0.13, 0]);
    const [places, width] = divided(w - 0.04, 0.55);
    for (const x of places) mesh.box(lighter(accent), [width - 0.015, 0.09, d - 0.04], [x, h - 0.09, 0], 0.035);
  },
};
