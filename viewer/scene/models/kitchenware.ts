import { CHARCOAL, STEEL, WHITE } from "./finishes.js";
import { arch, BLUE, crate, GREEN, handle, type ItemModel, PAPER, RED, spout, vessel, WOOD, YELLOW } from "./item.js";
import { darker, type Kit, lighter, SIDES } from "./kit.js";

const GLASS = "#dcecf0";

/** Cutlery is drawn at an angle, so that it cannot be mistaken for the edge of a table. */
function utensil(kit: Kit, grip: string, head: () => void): void {
  kit.turned([0, -30, 0], [0, 0, 0], () => {
    kit.box(grip, [0.11, 0.07, 0.62], [0, 0, 0.22], 0.03);
    head();
  });
}

export const KITCHENWARE: Record<string, ItemModel> = {
  bowl: (kit, look) => vessel(kit, "#d98a5f", look.water("#f8e9d8"), 0.26, 0.48, 0.32),
  plate(kit) {
    kit.cylinder("#fbfaf6", 0.36, 0.07, [0, 0, 0], 0.5);
    kit.ring(BLUE, 0.44, 0.05, [0, 0.05, 0]);
  },
  tray: (kit) => crate(kit, "#a5673c", 0.12),

  mug(kit, look) {
    vessel(kit, RED, look.water("#f3d9d2"), 0.34, 0.34, 0.72);
    handle(kit, RED, 0.22, [0.33, 0.38, 0]);
  },
  cup(kit, look) {
    kit.cylinder(PAPER, 0.34, 0.06, [0, 0, 0], 0.52);
    kit.ring(GREEN, 0.48, 0.05, [0, 0.04, 0]);
    vessel(kit, GREEN, look.water(PAPER), 0.18, 0.35, 0.46);
    handle(kit, GREEN, 0.14, [0.31, 0.28, 0]);
  },
  glass(kit, look) {
    vessel(kit, "#b5d3dc", look.water(GLASS), 0.24, 0.33, 1);
    kit.cylinder(look.water(GLASS), 0.26, 0.68, [0, 0.12, 0], 0.325);
  },
  jug(kit, look) {
    kit.ball(YELLOW, [0.72, 0.7, 0.72]);
    vessel(kit, YELLOW, look.water(darker(YELLOW, 0.6)), 0.22, 0.28, 0.95);
    spout(kit, YELLOW, 0.22, [-0.2, 0.8, 0], 0.03);
    handle(kit, darker(YELLOW), 0.25, [0.27, 0.58, 0]);
  },
  teapot(kit, look) {
    kit.ball("#6f63b8", [0.68, 0.56, 0.68]);
    kit.cylinder(look.water(PAPER), 0.2, 0.06, [0, 0.51, 0]);
    kit.ball("#6f63b8", [0.12, 0.12, 0.12], [0, 0.56, 0]);
    spout(kit, "#6f63b8", 0.4, [-0.24, 0.24, 0], 0.04);
    handle(kit, PAPER, 0.17, [0.3, 0.3, 0]);
  },
  bottle(kit, look) {
    kit.cylinder(look.water(GLASS), 0.2, 0.64);
    kit.cylinder(look.water(GLASS), 0.2, 0.22, [0, 0.64, 0], 0.08);
    kit.cylinder(GREEN, 0.21, 0.2, [0, 0.26, 0]);
    kit.cylinder(darker(GREEN), 0.1, 0.14, [0, 0.86, 0]);
  },
  fork: (kit) =>
    utensil(kit, darker(STEEL), () => {
      kit.box(STEEL, [0.28, 0.05, 0.16], [0, 0, -0.16], 0.02);
      for (const x of [-0.11, 0, 0.11]) kit.box(STEEL, [0.055, 0.05, 0.3], [x, 0, -0.38]);
    }),
  knife: (kit) =>
    utensil(kit, CHARCOAL, () => {
      kit.box(STEEL, [0.2, 0.04, 0.4], [0.045, 0, -0.25]);
      kit.wedge(STEEL, 0.2, 0.04, 90, [-0.055, 0, -0.45], 90);
    }),
  spoon: (kit) => utensil(kit, darker(STEEL), () => kit.ball(STEEL, [0.32, 0.09, 0.46], [0, 0, -0.28])),
  spatula: (kit) =>
    utensil(kit, WOOD, () => {
      kit.box(CHARCOAL, [0.38, 0.05, 0.42], [0, 0, -0.3], 0.02);
      for (const x of [-0.1, 0, 0.1]) kit.box(STEEL, [0.04, 0.06, 0.26], [x, 0, -0.32]);
    }),
  pot(kit, look) {
    vessel(kit, STEEL, look.water(darker(STEEL, 0.65)), 0.38, 0.39, 0.5);
    for (const side of SIDES) kit.box(CHARCOAL, [0.16, 0.06, 0.24], [side * 0.45, 0.38, 0], 0.02);
  },
  pan(kit) {
    vessel(kit, CHARCOAL, "#5a606e", 0.27, 0.33, 0.13);
    kit.box(RED, [0.44, 0.06, 0.1], [0.53, 0.09, 0], 0.025);
  },
  kettle(kit, look) {
    kit.cylinder(CHARCOAL, 0.38, 0.08);
    kit.cylinder(STEEL, 0.36, 0.62, [0, 0.08, 0], 0.25);
    kit.cylinder(look.water(CHARCOAL), 0.2, 0.05, [0, 0.7, 0]);
    kit.ball(look.light(RED), [0.14, 0.14, 0.14], [0, 0.12, 0.32]);
    spout(kit, STEEL, 0.36, [-0.22, 0.42, 0]);
    arch(kit, CHARCOAL, 0.26, [0, 0.68, 0]);
  },
  toaster(kit, look) {
    kit.box("#7fc3b6", [0.94, 0.62, 0.6], [0, 0, 0], 0.13);
    for (const side of SIDES) kit.box(look.light("#ff7a2e"), [0.62, 0.02, 0.12], [0, 0.61, side * 0.11]);
    kit.box(CHARCOAL, [0.1, 0.06, 0.18], [0.5, 0.36, 0]);
  },
  blender(kit, look) {
    kit.cylinder(RED, 0.3, 0.32, [0, 0, 0], 0.22);
    kit.ball(look.light(), [0.14, 0.14, 0.1], [0, 0.08, 0.26]);
    kit.cylinder(GLASS, 0.17, 0.56, [0, 0.32, 0], 0.26);
    kit.cylinder(CHARCOAL, 0.27, 0.07, [0, 0.88, 0]);
    kit.cylinder(WHITE, 0.08, 0.06, [0, 0.95, 0]);
    handle(kit, CHARCOAL, 0.16, [0.22, 0.62, 0]);
  },
  cutting_board(kit) {
    kit.box("#e0b478", [0.8, 0.08, 0.62], [-0.1, 0, 0], 0.04);
    for (const z of [-0.16, 0, 0.16]) kit.box(WOOD, [0.7, 0.085, 0.03], [-0.1, 0, z]);
    kit.ring("#e0b478", 0.1, 0.08, [0.38, 0, 0]);
  },
  lunch_box(kit) {
    kit.box(lighter(BLUE, 0.5), [0.96, 0.3, 0.68], [0, 0, 0], 0.08);
    kit.box(BLUE, [1, 0.12, 0.72], [0, 0.28, 0], 0.05);
    for (const side of SIDES) kit.box(YELLOW, [0.14, 0.24, 0.76], [side * 0.25, 0.18, 0], 0.02);
  },
};
