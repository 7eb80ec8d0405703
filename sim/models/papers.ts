import { darker } from "./colours.js";
import { BRASS, CHARCOAL, STEEL } from "./finishes.js";
import { BLUE, GREEN, type ItemModel, PAPER, PINK, RED, YELLOW } from "./item.js";
import { SIDES } from "./mesh-builder.js";

export const PAPERS: Record<string, ItemModel> = {
  pen(mesh) {
    mesh.turned([0, 30, 90], [0, 0.08, 0], () => {
      mesh.cylinder("#2c58c9", 0.07, 0.8, [0, -0.5, 0]);
      mesh.cylinder(STEEL, 0.08, 0.24, [0, -0.52, 0]);
      mesh.cylinder(BRASS, 0.07, 0.22, [0, 0.3, 0], 0.005);
    });
  },

  book(mesh) {
    mesh.box(PAPER, [0.68, 0.14, 0.94], [0, 0.04, 0]);
    for (const y of [0, 0.17]) mesh.box("#a3333d", [0.74, 0.04, 1], [0, y, 0]);
    mesh.box(darker("#a3333d"), [0.1, 0.22, 1], [-0.34, 0, 0], 0.03);
    for (const z of [-0.24, -0.1]) mesh.box(BRASS, [0.4, 0.01, 0.07], [0.04, 0.21, z]);
  },
  magazine(mesh) {
    mesh.box(PINK, [0.74, 0.05, 1]);
    mesh.box(PAPER, [0.6, 0.06, 0.14], [0, 0, -0.36]);
    mesh.cylinder("#f0c6a0", 0.15, 0.065, [0.06, 0, -0.02]);
    mesh.box(BLUE, [0.44, 0.06, 0.34], [0.06, 0, 0.3]);
  },
  newspaper(mesh) {
    mesh.box("#e4e1d8", [0.76, 0.06, 1]);
    mesh.box(CHARCOAL, [0.62, 0.07, 0.12], [0, 0, -0.36]);
    mesh.box("#7d8796", [0.28, 0.07, 0.3], [-0.17, 0, -0.07]);
    for (const z of [-0.2, -0.07, 0.06]) mesh.box("#7d8796", [0.26, 0.07, 0.04], [0.18, 0, z]);
    for (const z of [0.2, 0.33]) mesh.box("#7d8796", [0.62, 0.07, 0.04], [0, 0, z]);
  },
  notebook(mesh) {
    mesh.box(GREEN, [0.72, 0.09, 1]);
    mesh.box(PAPER, [0.38, 0.1, 0.22], [0.05, 0, -0.2]);
    for (let coil = -3; coil <= 3; coil++) mesh.box(CHARCOAL, [0.14, 0.12, 0.05], [-0.34, 0, coil * 0.135]);
  },
  folder(mesh) {
    mesh.box(darker(YELLOW), [1, 0.03, 0.7]);
    mesh.box(darker(YELLOW), [0.38, 0.03, 0.12], [-0.31, 0, -0.4]);
    mesh.box(PAPER, [0.86, 0.05, 0.6], [0, 0, -0.02]);
    mesh.box(YELLOW, [1, 0.08, 0.58], [0, 0, 0.06]);
  },
  stapler(mesh) {
    mesh.box(CHARCOAL, [1, 0.08, 0.3], [0, 0, 0], 0.03);
    mesh.turned([0, 0, 14], [-0.46, 0.08, 0], () => {
      mesh.box(STEEL, [0.88, 0.08, 0.18], [0.46, 0, 0]);
      mesh.box(RED, [0.96, 0.15, 0.28], [0.46, 0.06, 0], 0.06);
    });
  },
  scissors(mesh) {
    for (const side of SIDES) {
      mesh.turned([0, side * 20, 0], [0, 0, 0], () => {
        mesh.box(STEEL, [0.09, 0.05, 0.78], [0, 0, -0.16]);
        mesh.ring("#ef7d22", 0.13, 0.08, [side * 0.03, 0, 0.34]);
      });
    }
  },
};
