import { CHARCOAL, STEEL } from "./finishes.js";
import { BLUE, GREEN, handle, type ItemModel, lying, PAPER, PINK, RED, spout, vessel, WOOD, YELLOW } from "./item.js";
import { darker, lighter } from "./kit.js";

const CLEAR = "#e3edf0";

export const WASHING: Record<string, ItemModel> = {
  toothbrush(kit) {
    kit.box("#27b0a6", [1, 0.07, 0.13], [0, 0, 0], 0.03);
    kit.box(PAPER, [0.26, 0.15, 0.14], [0.36, 0.06, 0]);
    kit.box(BLUE, [0.08, 0.155, 0.145], [0.36, 0.06, 0]);
  },
  toothpaste(kit) {
    kit.box(PAPER, [0.3, 0.16, 0.8], [0, 0, -0.08], 0.07);
    kit.box(RED, [0.12, 0.17, 0.56], [0, 0, -0.08]);
    kit.box(BLUE, [0.36, 0.05, 0.08], [0, 0.05, -0.48]);
    lying(kit, [0, 0.09, 0.3], () => kit.cylinder(BLUE, 0.09, 0.18));
  },
  soap(kit) {
    kit.box(PINK, [1, 0.34, 0.66], [0, 0, 0], 0.16);
    for (const [x, width] of [
      [0.24, 0.26],
      [0.04, 0.16],
    ] as const)
      kit.ball(PAPER, [width, width, width], [x, 0.3, -0.08]);
  },
  soap_dispenser(kit, look) {
    kit.box(look.water(CLEAR), [0.5, 0.66, 0.44], [0, 0, 0], 0.12);
    kit.cylinder(STEEL, 0.06, 0.26, [0, 0.64, 0]);
    kit.box(CHARCOAL, [0.4, 0.09, 0.14], [-0.1, 0.9, 0], 0.03);
  },
  shampoo(kit) {
    kit.box("#8a5cc2", [0.46, 0.82, 0.28], [0, 0, 0], 0.12);
    kit.box(PAPER, [0.28, 0.34, 0.3], [0, 0.22, 0]);
    kit.cylinder(YELLOW, 0.12, 0.2, [0, 0.8, 0]);
  },
  hairbrush(kit) {
    kit.box(WOOD, [0.13, 0.09, 0.5], [0, 0, 0.26], 0.04);
    kit.ball(WOOD, [0.44, 0.14, 0.6], [0, 0, -0.2]);
    for (const x of [-0.1, 0, 0.1])
      for (const z of [-0.35, -0.25, -0.15, -0.05]) kit.box(CHARCOAL, [0.05, 0.14, 0.05], [x, 0.1, z]);
  },
  toilet_roll(kit) {
    kit.cylinder(PAPER, 0.4, 0.74);
    kit.cylinder("#8a6a48", 0.15, 0.75);
    kit.box(PAPER, [0.6, 0.72, 0.03], [0.3, 0, 0.385]);
  },
  sponge(kit) {
    kit.box(YELLOW, [1, 0.3, 0.68], [0, 0.12, 0], 0.06);
    kit.box(darker(GREEN), [1, 0.14, 0.68], [0, 0, 0], 0.04);
    for (const [x, z] of [
      [-0.26, 0.12],
      [0, -0.14],
      [0.26, 0.1],
    ] as const)
      kit.cylinder(darker(YELLOW, 0.4), 0.07, 0.01, [x, 0.42, z]);
  },
  spray_bottle(kit, look) {
    kit.cylinder(look.water(CLEAR), 0.22, 0.46);
    kit.cylinder(look.water(CLEAR), 0.22, 0.3, [0, 0.46, 0], 0.07);
    kit.box(RED, [0.46, 0.16, 0.14], [-0.08, 0.8, 0], 0.04);
    kit.cylinder(PAPER, 0.08, 0.1, [0, 0.72, 0]);
    kit.box(PAPER, [0.05, 0.2, 0.08], [-0.2, 0.62, 0]);
  },
  watering_can(kit, look) {
    vessel(kit, GREEN, look.water(darker(GREEN, 0.7)), 0.27, 0.24, 0.52);
    spout(kit, GREEN, 0.5, [-0.18, 0.14, 0], 0.04);
    kit.ball(YELLOW, [0.16, 0.16, 0.18], [-0.57, 0.39, 0]);
    handle(kit, darker(GREEN), 0.18, [0.24, 0.28, 0]);
  },
  detergent(kit) {
    kit.box(BLUE, [0.72, 0.92, 0.44], [0, 0, 0], 0.03);
    kit.box(lighter(BLUE, 0.6), [0.74, 0.1, 0.46], [0, 0.9, 0]);
    lying(kit, [0, 0.46, -0.23], () => {
      kit.cylinder("#ef7d22", 0.27, 0.46);
      kit.cylinder(PAPER, 0.16, 0.48, [0, -0.01, 0]);
    });
  },
};
