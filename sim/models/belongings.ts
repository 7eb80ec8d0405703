import { darker, lighter } from "./colours.js";
import { BRASS, CHARCOAL, STEEL } from "./finishes.js";
import { BLUE, crate, GREEN, type ItemModel, PAPER, PINK, RED, vessel, WOOD, YELLOW } from "./item.js";
import { type MeshBuilder, SIDES } from "./mesh-builder.js";

/** A garment laid flat, with its sleeves this long and this many degrees from its sides. */
function top(mesh: MeshBuilder, colour: string, thickness: number, sleeve: number, degrees: number): void {
  mesh.box(colour, [0.56, thickness, 0.76], [0, 0, 0], 0.03);
  mesh.ring(PAPER, 0.11, 0.06, [0, thickness - 0.03, -0.32]);
  for (const side of SIDES) {
    mesh.turned([0, side * degrees, 0], [side * 0.24, 0, -0.32], () =>
      mesh.box(darker(colour), [0.2, thickness * 0.9, sleeve], [0, 0, sleeve / 2], 0.03),
    );
  }
}

export const BELONGINGS: Record<string, ItemModel> = {
  lighter(mesh) {
    mesh.box("#e0453a", [0.4, 0.2, 0.72], [0, 0, 0.14], 0.08);
    mesh.box(STEEL, [0.38, 0.19, 0.2], [0, 0, -0.3]);
    mesh.ball("#ffb02e", [0.18, 0.14, 0.3], [0.06, 0.03, -0.52]);
  },
  purse(mesh) {
    mesh.box("#b0457f", [1, 0.6, 0.4], [0, 0, 0], 0.13);
    mesh.box(BRASS, [0.16, 0.16, 0.44], [0, 0.36, 0]);
    mesh.turned([90, 0, 0], [0, 0.56, -0.04], () => mesh.ring("#6d2a4e", 0.28, 0.08, [0, 0, 0], 180));
  },
  basket(mesh) {
    crate(mesh, "#d2a35e", 0.38);
    mesh.turned([90, 90, 0], [0, 0.36, 0], () => mesh.ring("#9a7038", 0.33, 0.07, [0, 0, 0], 180));
  },

  towel(mesh) {
    for (const y of [0, 0.12]) mesh.box("#3fb3b0", [1, 0.14, 0.74], [0, y, 0], 0.06);
    for (const x of [0.22, 0.34]) mesh.box(PAPER, [0.06, 0.265, 0.7], [x, 0, 0]);
  },
  shirt(mesh) {
    top(mesh, lighter(BLUE, 0.25), 0.09, 0.32, 55);
    for (const z of [-0.1, 0.06, 0.22]) mesh.cylinder(PAPER, 0.03, 0.1, [0, 0, z]);
  },
  sweater(mesh) {
    top(mesh, "#b8453f", 0.16, 0.68, 18);
    for (const z of [-0.06, 0.08]) mesh.box(PAPER, [0.54, 0.165, 0.06], [0, 0, z]);
  },
  socks(mesh) {
    for (const [x, z] of [
      [-0.26, 0.1],
      [0.12, -0.14],
    ] as const) {
      mesh.box("#ef7d22", [0.24, 0.12, 0.66], [x, 0, z], 0.05);
      mesh.box("#ef7d22", [0.42, 0.12, 0.24], [x + 0.1, 0, z + 0.28], 0.06);
      mesh.box(PAPER, [0.26, 0.13, 0.14], [x, 0, z - 0.28]);
    }
  },
  scarf(mesh) {
    mesh.ring(GREEN, 0.24, 0.18, [0, 0, -0.24]);
    for (const side of SIDES) {
      mesh.turned([0, side * 16, 0], [0, 0, -0.04], () => {
        mesh.box(GREEN, [0.2, 0.1, 0.6], [side * 0.04, 0, 0.3], 0.03);
        for (const z of [0.34, 0.52]) mesh.box(YELLOW, [0.21, 0.11, 0.07], [side * 0.04, 0, z]);
      });
    }
  },
  hat(mesh) {
    mesh.cylinder("#e6c784", 0.5, 0.04);
    mesh.cylinder("#e6c784", 0.28, 0.34, [0, 0, 0], 0.23);
    mesh.cylinder(RED, 0.3, 0.11, [0, 0.04, 0], 0.28);
  },
  wallet(mesh) {
    mesh.box(GREEN, [0.7, 0.04, 0.3], [-0.04, 0.08, -0.34]);
    mesh.box("#70452a", [1, 0.18, 0.74], [0, 0, 0], 0.06);
    mesh.box(darker("#70452a", 0.4), [0.34, 0.2, 0.26], [0.35, 0, 0], 0.04);
    mesh.cylinder(BRASS, 0.06, 0.22, [0.3, 0, 0]);
  },
  keys(mesh) {
    mesh.ring(CHARCOAL, 0.17, 0.05, [0, 0.03, -0.3]);
    for (const side of SIDES) {
      const metal = side > 0 ? YELLOW : STEEL;
      mesh.turned([0, side * 32, 0], [0, 0, -0.26], () => {
        mesh.ring(metal, 0.09, 0.09, [0, 0, 0.2]);
        mesh.box(metal, [0.08, 0.06, 0.5], [0, 0, 0.54]);
        for (const z of [0.6, 0.74]) mesh.box(metal, [0.12, 0.06, 0.07], [0.07, 0, z]);
      });
    }
  },
  sunglasses(mesh) {
    mesh.box(RED, [1, 0.06, 0.06], [0, 0.24, 0.2]);
    for (const side of SIDES) {
      mesh.turned([-35, 0, 0], [side * 0.25, 0, 0.38], () => mesh.box("#1b2029", [0.42, 0.32, 0.06], [0, 0, 0], 0.03));
      mesh.box(RED, [0.05, 0.05, 0.6], [side * 0.47, 0.24, -0.1]);
    }
  },
  vase(mesh, look) {
    mesh.ball("#2f5fa8", [0.6, 0.68, 0.6]);
    mesh.ring(PAPER, 0.28, 0.07, [0, 0.3, 0]);
    vessel(mesh, "#2f5fa8", look.water("#16294a"), 0.08, 0.21, 1);
  },
  candle(mesh) {
    mesh.cylinder(BRASS, 0.3, 0.07, [0, 0, 0], 0.38);
    mesh.cylinder("#fdf1d6", 0.2, 0.62, [0, 0.07, 0]);
    mesh.ball("#ffa62e", [0.16, 0.3, 0.16], [0, 0.7, 0]);
  },
  photo_frame(mesh) {
    mesh.box(darker(WOOD), [0.1, 0.5, 0.06], [0, 0, -0.3]);
    mesh.turned([-28, 0, 0], [0, 0, 0.1], () => {
      mesh.box(darker(WOOD, 0.5), [0.8, 1, 0.07]);
      mesh.box("#a9dcf2", [0.6, 0.8, 0.08], [0, 0.1, 0.01]);
      mesh.box(GREEN, [0.6, 0.3, 0.09], [0, 0.1, 0.01]);
      mesh.ball(YELLOW, [0.22, 0.22, 0.1], [0.12, 0.58, 0.03]);
    });
  },
  figurine(mesh) {
    mesh.box(CHARCOAL, [0.48, 0.14, 0.48]);
    mesh.cylinder(BRASS, 0.2, 0.6, [0, 0.14, 0], 0.07);
    mesh.ball(BRASS, [0.24, 0.26, 0.24], [0, 0.74, 0]);
    mesh.turned([0, 0, 20], [0, 0.6, 0], () => mesh.box(BRASS, [0.6, 0.08, 0.08], [0, 0, 0], 0.03));
  },
  cushion(mesh) {
    mesh.box(PINK, [0.9, 0.3, 0.9], [0, 0, 0], 0.15);
    mesh.ball(darker(PINK, 0.5), [0.14, 0.06, 0.14], [0, 0.27, 0]);
    for (const x of SIDES) for (const z of SIDES) mesh.ball(YELLOW, [0.14, 0.14, 0.14], [x * 0.43, 0.08, z * 0.43]);
  },
};
