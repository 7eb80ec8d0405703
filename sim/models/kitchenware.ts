import { darker, lighter } from "./colours.js";
import { CHARCOAL, STEEL, WHITE } from "./finishes.js";
import { arch, BLUE, crate, GREEN, handle, type ItemModel, PAPER, RED, spout, vessel, WOOD, YELLOW } from "./item.js";
import { type MeshBuilder, SIDES } from "./mesh-builder.js";

const GLASS = "#dcecf0";

/** Cutlery is drawn at an angle, so that it cannot be mistaken for the edge of a table. */
function utensil(mesh: MeshBuilder, grip: string, head: () => void): void {
  mesh.turned([0, -30, 0], [0, 0, 0], () => {
    mesh.box(grip, [0.11, 0.07, 0.62], [0, 0, 0.22], 0.03);
    head();
  });
}

export const KITCHENWARE: Record<string, ItemModel> = {
  bowl: (mesh, look) => vessel(mesh, "#d98a5f", look.water("#f8e9d8"), 0.26, 0.48, 0.32),
  plate(mesh) {
    mesh.cylinder("#fbfaf6", 0.36, 0.07, [0, 0, 0], 0.5);
    mesh.ring(BLUE, 0.44, 0.05, [0, 0.05, 0]);
  },
  tray: (mesh) => crate(mesh, "#a5673c", 0.12),

  mug(mesh, look) {
    vessel(mesh, RED, look.water("#f3d9d2"), 0.34, 0.34, 0.72);
    handle(mesh, RED, 0.22, [0.33, 0.38, 0]);
  },
  cup(mesh, look) {
    mesh.cylinder(PAPER, 0.34, 0.06, [0, 0, 0], 0.52);
    mesh.ring(GREEN, 0.48, 0.05, [0, 0.04, 0]);
    vessel(mesh, GREEN, look.water(PAPER), 0.18, 0.35, 0.46);
    handle(mesh, GREEN, 0.14, [0.31, 0.28, 0]);
  },
  glass(mesh, look) {
    vessel(mesh, "#b5d3dc", look.water(GLASS), 0.24, 0.33, 1);
    mesh.cylinder(look.water(GLASS), 0.26, 0.68, [0, 0.12, 0], 0.325);
  },
  jug(mesh, look) {
    mesh.ball(YELLOW, [0.72, 0.7, 0.72]);
    vessel(mesh, YELLOW, look.water(darker(YELLOW, 0.6)), 0.22, 0.28, 0.95);
    spout(mesh, YELLOW, 0.22, [-0.2, 0.8, 0], 0.03);
    handle(mesh, darker(YELLOW), 0.25, [0.27, 0.58, 0]);
  },
  teapot(mesh, look) {
    mesh.ball("#6f63b8", [0.68, 0.56, 0.68]);
    mesh.cylinder(look.water(PAPER), 0.2, 0.06, [0, 0.51, 0]);
    mesh.ball("#6f63b8", [0.12, 0.12, 0.12], [0, 0.56, 0]);
    spout(mesh, "#6f63b8", 0.4, [-0.24, 0.24, 0], 0.04);
    handle(mesh, PAPER, 0.17, [0.3, 0.3, 0]);
  },
  bottle(mesh, look) {
    mesh.cylinder(look.water(GLASS), 0.2, 0.64);
    mesh.cylinder(look.water(GLASS), 0.2, 0.22, [0, 0.64, 0], 0.08);
    mesh.cylinder(GREEN, 0.21, 0.2, [0, 0.26, 0]);
    mesh.cylinder(darker(GREEN), 0.1, 0.14, [0, 0.86, 0]);
  },
  fork: (mesh) =>
    utensil(mesh, darker(STEEL), () => {
      mesh.box(STEEL, [0.28, 0.05, 0.16], [0, 0, -0.16], 0.02);
      for (const x of [-0.11, 0, 0.11]) mesh.box(STEEL, [0.055, 0.05, 0.3], [x, 0, -0.38]);
    }),
  knife: (mesh) =>
    utensil(mesh, CHARCOAL, () => {
      mesh.box(STEEL, [0.2, 0.04, 0.4], [0.045, 0, -0.25]);
      mesh.wedge(STEEL, 0.2, 0.04, 90, [-0.055, 0, -0.45], 90);
    }),
  spoon: (mesh) => utensil(mesh, darker(STEEL), () => mesh.ball(STEEL, [0.32, 0.09, 0.46], [0, 0, -0.28])),
  spatula: (mesh) =>
    utensil(mesh, WOOD, () => {
      mesh.box(CHARCOAL, [0.38, 0.05, 0.42], [0, 0, -0.3], 0.02);
      for (const x of [-0.1, 0, 0.1]) mesh.box(STEEL, [0.04, 0.06, 0.26], [x, 0, -0.32]);
    }),
  pot(mesh, look) {
    vessel(mesh, STEEL, look.water(darker(STEEL, 0.65)), 0.38, 0.39, 0.5);
    for (const side of SIDES) mesh.box(CHARCOAL, [0.16, 0.06, 0.24], [side * 0.45, 0.38, 0], 0.02);
  },
  pan(mesh) {
    vessel(mesh, CHARCOAL, "#5a606e", 0.27, 0.33, 0.13);
    mesh.box(RED, [0.44, 0.06, 0.1], [0.53, 0.09, 0], 0.025);
  },
  kettle(mesh, look) {
    mesh.cylinder(CHARCOAL, 0.38, 0.08);
    mesh.cylinder(STEEL, 0.36, 0.62, [0, 0.08, 0], 0.25);
    mesh.cylinder(look.water(CHARCOAL), 0.2, 0.05, [0, 0.7, 0]);
    mesh.ring(look.light(RED), 0.35, 0.09, [0, 0.08, 0]);
    spout(mesh, STEEL, 0.36, [-0.22, 0.42, 0]);
    arch(mesh, CHARCOAL, 0.26, [0, 0.68, 0]);
  },
  toaster(mesh, look) {
    mesh.box("#7fc3b6", [0.94, 0.62, 0.6], [0, 0, 0], 0.13);
    for (const side of SIDES) mesh.box(look.light("#ff7a2e"), [0.62, 0.02, 0.12], [0, 0.61, side * 0.11]);
    mesh.box(CHARCOAL, [0.1, 0.06, 0.18], [0.5, 0.36, 0]);
  },
  blender(mesh, look) {
    mesh.cylinder(RED, 0.3, 0.32, [0, 0, 0], 0.22);
    mesh.ring(look.light(), 0.26, 0.08, [0, 0.12, 0]);
    mesh.cylinder(GLASS, 0.17, 0.56, [0, 0.32, 0], 0.26);
    mesh.cylinder(CHARCOAL, 0.27, 0.07, [0, 0.88, 0]);
    mesh.cylinder(WHITE, 0.08, 0.06, [0, 0.95, 0]);
    handle(mesh, CHARCOAL, 0.16, [0.22, 0.62, 0]);
  },
  cutting_board(mesh) {
    mesh.box("#e0b478", [0.8, 0.08, 0.62], [-0.1, 0, 0], 0.04);
    for (const z of [-0.16, 0, 0.16]) mesh.box(WOOD, [0.7, 0.085, 0.03], [-0.1, 0, z]);
    mesh.ring("#e0b478", 0.1, 0.08, [0.38, 0, 0]);
  },
  lunch_box(mesh) {
    mesh.box(lighter(BLUE, 0.5), [0.96, 0.3, 0.68], [0, 0, 0], 0.08);
    mesh.box(BLUE, [1, 0.12, 0.72], [0, 0.28, 0], 0.05);
    for (const side of SIDES) mesh.box(YELLOW, [0.14, 0.24, 0.76], [side * 0.25, 0.18, 0], 0.02);
  },
};
