import { BRASS, CHARCOAL, STEEL } from "./finishes.js";
import { BLUE, crate, GREEN, type ItemModel, PAPER, PINK, RED, vessel, WOOD, YELLOW } from "./item.js";
import { darker, type Kit, lighter, SIDES } from "./kit.js";

/** A garment laid flat, with its sleeves this long and this many degrees from its sides. */
function top(kit: Kit, colour: string, thickness: number, sleeve: number, degrees: number): void {
  kit.box(colour, [0.56, thickness, 0.76], [0, 0, 0], 0.03);
  kit.ring(PAPER, 0.11, 0.06, [0, thickness - 0.03, -0.32]);
  for (const side of SIDES) {
    kit.turned([0, side * degrees, 0], [side * 0.24, 0, -0.32], () =>
      kit.box(darker(colour), [0.2, thickness * 0.9, sleeve], [0, 0, sleeve / 2], 0.03),
    );
  }
}

export const BELONGINGS: Record<string, ItemModel> = {
  lighter(kit) {
    kit.box("#e0453a", [0.4, 0.2, 0.72], [0, 0, 0.14], 0.08);
    kit.box(STEEL, [0.38, 0.19, 0.2], [0, 0, -0.3]);
    kit.ball("#ffb02e", [0.18, 0.14, 0.3], [0.06, 0.03, -0.52]);
  },
  purse(kit) {
    kit.box("#b0457f", [1, 0.6, 0.4], [0, 0, 0], 0.13);
    kit.box(BRASS, [0.16, 0.16, 0.44], [0, 0.36, 0]);
    kit.turned([90, 0, 0], [0, 0.56, -0.04], () => kit.ring("#6d2a4e", 0.28, 0.08, [0, 0, 0], 180));
  },
  basket(kit) {
    crate(kit, "#d2a35e", 0.38);
    kit.turned([90, 90, 0], [0, 0.36, 0], () => kit.ring("#9a7038", 0.33, 0.07, [0, 0, 0], 180));
  },

  towel(kit) {
    for (const y of [0, 0.12]) kit.box("#3fb3b0", [1, 0.14, 0.74], [0, y, 0], 0.06);
    for (const x of [0.22, 0.34]) kit.box(PAPER, [0.06, 0.265, 0.7], [x, 0, 0]);
  },
  shirt(kit) {
    top(kit, lighter(BLUE, 0.25), 0.09, 0.32, 55);
    for (const z of [-0.1, 0.06, 0.22]) kit.cylinder(PAPER, 0.03, 0.1, [0, 0, z]);
  },
  sweater(kit) {
    top(kit, "#b8453f", 0.16, 0.68, 18);
    for (const z of [-0.06, 0.08]) kit.box(PAPER, [0.54, 0.165, 0.06], [0, 0, z]);
  },
  socks(kit) {
    for (const [x, z] of [
      [-0.26, 0.1],
      [0.12, -0.14],
    ] as const) {
      kit.box("#ef7d22", [0.24, 0.12, 0.66], [x, 0, z], 0.05);
      kit.box("#ef7d22", [0.42, 0.12, 0.24], [x + 0.1, 0, z + 0.28], 0.06);
      kit.box(PAPER, [0.26, 0.13, 0.14], [x, 0, z - 0.28]);
    }
  },
  scarf(kit) {
    kit.ring(GREEN, 0.24, 0.18, [0, 0, -0.24]);
    for (const side of SIDES) {
      kit.turned([0, side * 16, 0], [0, 0, -0.04], () => {
        kit.box(GREEN, [0.2, 0.1, 0.6], [side * 0.04, 0, 0.3], 0.03);
        for (const z of [0.34, 0.52]) kit.box(YELLOW, [0.21, 0.11, 0.07], [side * 0.04, 0, z]);
      });
    }
  },
  hat(kit) {
    kit.cylinder("#e6c784", 0.5, 0.04);
    kit.cylinder("#e6c784", 0.28, 0.34, [0, 0, 0], 0.23);
    kit.cylinder(RED, 0.3, 0.11, [0, 0.04, 0], 0.28);
  },
  wallet(kit) {
    kit.box(GREEN, [0.7, 0.04, 0.3], [-0.04, 0.08, -0.34]);
    kit.box("#70452a", [1, 0.18, 0.74], [0, 0, 0], 0.06);
    kit.box(darker("#70452a", 0.4), [0.34, 0.2, 0.26], [0.35, 0, 0], 0.04);
    kit.cylinder(BRASS, 0.06, 0.22, [0.3, 0, 0]);
  },
  keys(kit) {
    kit.ring(CHARCOAL, 0.17, 0.05, [0, 0.03, -0.3]);
    for (const side of SIDES) {
      const metal = side > 0 ? YELLOW : STEEL;
      kit.turned([0, side * 32, 0], [0, 0, -0.26], () => {
        kit.ring(metal, 0.09, 0.09, [0, 0, 0.2]);
        kit.box(metal, [0.08, 0.06, 0.5], [0, 0, 0.54]);
        for (const z of [0.6, 0.74]) kit.box(metal, [0.12, 0.06, 0.07], [0.07, 0, z]);
      });
    }
  },
  sunglasses(kit) {
    kit.box(RED, [1, 0.06, 0.06], [0, 0.24, 0.2]);
    for (const side of SIDES) {
      kit.turned([-35, 0, 0], [side * 0.25, 0, 0.38], () => kit.box("#1b2029", [0.42, 0.32, 0.06], [0, 0, 0], 0.03));
      kit.box(RED, [0.05, 0.05, 0.6], [side * 0.47, 0.24, -0.1]);
    }
  },
  vase(kit, look) {
    kit.ball("#2f5fa8", [0.6, 0.68, 0.6]);
    kit.ring(PAPER, 0.28, 0.07, [0, 0.3, 0]);
    vessel(kit, "#2f5fa8", look.water("#16294a"), 0.08, 0.21, 1);
  },
  candle(kit) {
    kit.cylinder(BRASS, 0.3, 0.07, [0, 0, 0], 0.38);
    kit.cylinder("#fdf1d6", 0.2, 0.62, [0, 0.07, 0]);
    kit.ball("#ffa62e", [0.16, 0.3, 0.16], [0, 0.7, 0]);
  },
  photo_frame(kit) {
    kit.box(darker(WOOD), [0.1, 0.5, 0.06], [0, 0, -0.3]);
    kit.turned([-28, 0, 0], [0, 0, 0.1], () => {
      kit.box(darker(WOOD, 0.5), [0.8, 1, 0.07]);
      kit.box("#a9dcf2", [0.6, 0.8, 0.08], [0, 0.1, 0.01]);
      kit.box(GREEN, [0.6, 0.3, 0.09], [0, 0.1, 0.01]);
      kit.ball(YELLOW, [0.22, 0.22, 0.1], [0.12, 0.58, 0.03]);
    });
  },
  figurine(kit) {
    kit.box(CHARCOAL, [0.48, 0.14, 0.48]);
    kit.cylinder(BRASS, 0.2, 0.6, [0, 0.14, 0], 0.07);
    kit.ball(BRASS, [0.24, 0.26, 0.24], [0, 0.74, 0]);
    kit.turned([0, 0, 20], [0, 0.6, 0], () => kit.box(BRASS, [0.6, 0.08, 0.08], [0, 0, 0], 0.03));
  },
  cushion(kit) {
    kit.box(PINK, [0.9, 0.3, 0.9], [0, 0, 0], 0.15);
    kit.ball(darker(PINK, 0.5), [0.14, 0.06, 0.14], [0, 0.27, 0]);
    for (const x of SIDES) for (const z of SIDES) kit.ball(YELLOW, [0.14, 0.14, 0.14], [x * 0.43, 0.08, z * 0.43]);
  },
};
