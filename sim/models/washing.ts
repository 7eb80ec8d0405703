import { darker, lighter } from "./colours.js";
import { CHARCOAL, STEEL } from "./finishes.js";
import { BLUE, GREEN, handle, type ItemModel, lying, PAPER, PINK, RED, spout, vessel, WOOD, YELLOW } from "./item.js";

const CLEAR = "#e3edf0";

export const WASHING: Record<string, ItemModel> = {
  toothbrush(mesh) {
    mesh.box("#27b0a6", [1, 0.07, 0.13], [0, 0, 0], 0.03);
    mesh.box(PAPER, [0.26, 0.15, 0.14], [0.36, 0.06, 0]);
    mesh.box(BLUE, [0.08, 0.155, 0.145], [0.36, 0.06, 0]);
  },
  toothpaste(mesh) {
    mesh.box(PAPER, [0.3, 0.16, 0.8], [0, 0, -0.08], 0.07);
    mesh.box(RED, [0.12, 0.17, 0.56], [0, 0, -0.08]);
    mesh.box(BLUE, [0.36, 0.05, 0.08], [0, 0.05, -0.48]);
    lying(mesh, [0, 0.09, 0.3], () => mesh.cylinder(BLUE, 0.09, 0.18));
  },
  soap(mesh) {
    mesh.box(PINK, [1, 0.34, 0.66], [0, 0, 0], 0.16);
    for (const [x, width] of [
      [0.24, 0.26],
      [0.04, 0.16],
    ] as const)
      mesh.ball(PAPER, [width, width, width], [x, 0.3, -0.08]);
  },
  soap_dispenser(mesh, look) {
    mesh.box(look.water(CLEAR), [0.5, 0.66, 0.44], [0, 0, 0], 0.12);
    mesh.cylinder(STEEL, 0.06, 0.26, [0, 0.64, 0]);
    mesh.box(CHARCOAL, [0.4, 0.09, 0.14], [-0.1, 0.9, 0], 0.03);
  },
  shampoo(mesh) {
    mesh.box("#8a5cc2", [0.46, 0.82, 0.28], [0, 0, 0], 0.12);
    mesh.box(PAPER, [0.28, 0.34, 0.3], [0, 0.22, 0]);
    mesh.cylinder(YELLOW, 0.12, 0.2, [0, 0.8, 0]);
  },
  hairbrush(mesh) {
    mesh.box(WOOD, [0.13, 0.09, 0.5], [0, 0, 0.26], 0.04);
    mesh.ball(WOOD, [0.44, 0.14, 0.6], [0, 0, -0.2]);
    for (const x of [-0.1, 0, 0.1])
      for (const z of [-0.35, -0.25, -0.15, -0.05]) mesh.box(CHARCOAL, [0.05, 0.14, 0.05], [x, 0.1, z]);
  },
  toilet_roll(mesh) {
    mesh.cylinder(PAPER, 0.4, 0.74);
    mesh.cylinder("#8a6a48", 0.15, 0.75);
    mesh.box(PAPER, [0.6, 0.72, 0.03], [0.3, 0, 0.385]);
  },
  sponge(mesh) {
    mesh.box(YELLOW, [1, 0.3, 0.68], [0, 0.12, 0], 0.06);
    mesh.box(darker(GREEN), [1, 0.14, 0.68], [0, 0, 0], 0.04);
    for (const [x, z] of [
      [-0.26, 0.12],
      [0, -0.14],
      [0.26, 0.1],
    ] as const)
      mesh.cylinder(darker(YELLOW, 0.4), 0.07, 0.01, [x, 0.42, z]);
  },
  spray_bottle(mesh, look) {
    mesh.cylinder(look.water(CLEAR), 0.22, 0.46);
    mesh.cylinder(look.water(CLEAR), 0.22, 0.3, [0, 0.46, 0], 0.07);
    mesh.box(RED, [0.46, 0.16, 0.14], [-0.08, 0.8, 0], 0.04);
    mesh.cylinder(PAPER, 0.08, 0.1, [0, 0.72, 0]);
    mesh.box(PAPER, [0.05, 0.2, 0.08], [-0.2, 0.62, 0]);
  },
  watering_can(mesh, look) {
    vessel(mesh, GREEN, look.water(darker(GREEN, 0.7)), 0.27, 0.24, 0.52);
    spout(mesh, GREEN, 0.5, [-0.18, 0.14, 0], 0.04);
    mesh.ball(YELLOW, [0.16, 0.16, 0.18], [-0.57, 0.39, 0]);
    handle(mesh, darker(GREEN), 0.18, [0.24, 0.28, 0]);
  },
  detergent(mesh) {
    mesh.box(BLUE, [0.72, 0.92, 0.44], [0, 0, 0], 0.03);
    mesh.box(lighter(BLUE, 0.6), [0.74, 0.1, 0.46], [0, 0.9, 0]);
    lying(mesh, [0, 0.46, -0.23], () => {
      mesh.cylinder("#ef7d22", 0.27, 0.46);
      mesh.cylinder(PAPER, 0.16, 0.48, [0, -0.01, 0]);
    });
  },
};
