import { darker } from "./colours.js";
import { LEAF, STEEL } from "./finishes.js";
import { BLUE, type ItemModel, lying, PAPER, RED, YELLOW } from "./item.js";
import { SIDES } from "./mesh-builder.js";

export const FOOD: Record<string, ItemModel> = {
  apple(mesh) {
    mesh.ball("#d8352f", [1, 0.9, 1]);
    mesh.cylinder("#5a3a22", 0.04, 0.22, [0, 0.84, 0]);
    mesh.ball(LEAF, [0.4, 0.08, 0.2], [0.2, 0.93, 0]);
  },
  orange(mesh) {
    mesh.ball("#f5921e", [1, 0.96, 1]);
    mesh.ball(darker(LEAF), [0.16, 0.07, 0.16], [0, 0.93, 0]);
  },
  banana(mesh) {
    mesh.turned([0, 200, 0], [0, 0, -0.25], () => {
      mesh.ring("#f7d438", 0.48, 0.24, [0, 0, 0], 140);
      for (const turn of [0, 140])
        mesh.turned([0, turn, 0], [0, 0, 0], () => mesh.ball("#7a5a22", [0.22, 0.22, 0.22], [0.48, 0.01, 0]));
    });
  },
  bread(mesh) {
    for (const [colour, inset, height] of [
      ["#b5742f", 0, 0.18],
      ["#f6e3b4", 0.14, 0.2],
    ] as const) {
      mesh.box(colour, [0.8 - inset, height, 0.8 - inset], [0, 0, 0.08]);
      for (const side of SIDES) mesh.cylinder(colour, 0.27 - inset / 2, height, [side * 0.2, 0, -0.26]);
    }
  },
  loaf(mesh) {
    mesh.box("#bf7a36", [1, 0.44, 0.5], [0, 0, 0], 0.2);
    for (const x of [-0.24, 0, 0.24])
      mesh.turned([0, 25, 0], [x, 0.39, 0], () => mesh.ball("#f6e3b4", [0.1, 0.08, 0.36]));
  },
  burger(mesh) {
    mesh.cylinder("#dd9f4d", 0.44, 0.16, [0, 0, 0], 0.48);
    mesh.cylinder("#5b3320", 0.5, 0.15, [0, 0.16, 0]);
    mesh.box("#f7c531", [0.84, 0.04, 0.84], [0, 0.31, 0]);
    mesh.cylinder("#62b04b", 0.53, 0.06, [0, 0.35, 0]);
    mesh.ball("#e3a552", [0.94, 0.5, 0.94], [0, 0.28, 0]);
  },

  tomato(mesh) {
    mesh.ball("#ee4b2b", [1, 0.78, 1]);
    for (const turn of [0, 60, 120])
      mesh.turned([0, turn, 0], [0, 0.73, 0], () => mesh.ball(darker(LEAF), [0.56, 0.08, 0.11]));
  },
  cheese(mesh) {
    mesh.wedge(YELLOW, 1, 0.42, 50, [-0.3, 0, -0.45]);
    for (const [x, z] of [
      [-0.16, 0.3],
      [0.12, 0.18],
      [-0.16, -0.04],
    ] as const)
      mesh.cylinder("#c9931c", 0.08, 0.43, [x, 0, z]);
  },
  milk_carton(mesh) {
    mesh.box(PAPER, [0.44, 0.72, 0.44]);
    mesh.box(BLUE, [0.45, 0.28, 0.45], [0, 0.2, 0]);
    mesh.turned([45, 0, 0], [0, 0.72, 0], () => mesh.box(BLUE, [0.43, 0.31, 0.31], [0, -0.155, 0]));
    mesh.box(PAPER, [0.44, 0.1, 0.04], [0, 0.9, 0]);
  },
  cereal_box(mesh) {
    mesh.box("#f29a2e", [0.74, 1, 0.3]);
    mesh.box(RED, [0.6, 0.18, 0.32], [0, 0.72, 0]);
    mesh.ball(PAPER, [0.54, 0.36, 0.36], [0, 0.12, 0]);
    mesh.ball(YELLOW, [0.46, 0.24, 0.38], [0, 0.3, 0]);
  },
  can(mesh) {
    mesh.cylinder(STEEL, 0.34, 1);
    mesh.cylinder(RED, 0.35, 0.72, [0, 0.14, 0]);
    mesh.cylinder(PAPER, 0.36, 0.2, [0, 0.4, 0]);
    mesh.ring(darker(STEEL), 0.1, 0.05, [0.1, 0.99, 0]);
  },
  jar(mesh) {
    mesh.cylinder("#8e2440", 0.38, 0.8);
    mesh.cylinder("#e2b84a", 0.35, 0.18, [0, 0.8, 0]);
    lying(mesh, [0, 0.4, 0.3], () => mesh.cylinder(PAPER, 0.22, 0.09));
  },
};
