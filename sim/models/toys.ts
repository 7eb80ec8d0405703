import { darker } from "./colours.js";
import { CHARCOAL, STEEL } from "./finishes.js";
import { BLUE, GREEN, type ItemModel, PAPER, PINK, RED, YELLOW } from "./item.js";
import { type MeshBuilder, SIDES } from "./mesh-builder.js";

const FUR = "#b07a45";
const SKIN = "#f0c6a0";

function wheels(mesh: MeshBuilder, track: number, axles: readonly number[]): void {
  for (const x of axles) mesh.turned([90, 0, 0], [x, 0.12, -track / 2], () => mesh.cylinder(CHARCOAL, 0.12, track));
}

export const TOYS: Record<string, ItemModel> = {
  teddy_bear(mesh) {
    mesh.ball(FUR, [0.56, 0.58, 0.5]);
    mesh.ball(FUR, [0.5, 0.44, 0.46], [0, 0.5, 0.02]);
    mesh.ball(SKIN, [0.22, 0.16, 0.16], [0, 0.58, 0.22]);
    mesh.ball(RED, [0.26, 0.1, 0.12], [0, 0.46, 0.2]);
    for (const side of SIDES) {
      mesh.ball(darker(FUR), [0.19, 0.19, 0.12], [side * 0.2, 0.83, 0]);
      mesh.ball(darker(FUR), [0.3, 0.17, 0.18], [side * 0.3, 0.32, 0.08]);
      mesh.ball(darker(FUR), [0.2, 0.2, 0.36], [side * 0.2, 0, 0.26]);
      mesh.ball(CHARCOAL, [0.06, 0.06, 0.06], [side * 0.1, 0.75, 0.21]);
    }
  },
  doll(mesh) {
    mesh.ball(YELLOW, [0.4, 0.22, 0.36], [0, 0, -0.36]);
    mesh.ball(SKIN, [0.27, 0.24, 0.27], [0, 0.04, -0.3]);
    mesh.wedge(PINK, 0.56, 0.16, 56, [0, 0, -0.26], -28);
    mesh.box(SKIN, [0.6, 0.09, 0.08], [0, 0, -0.08], 0.04);
    for (const side of SIDES) mesh.box(SKIN, [0.09, 0.09, 0.3], [side * 0.08, 0, 0.36], 0.04);
  },
  toy_car(mesh) {
    mesh.box(RED, [1, 0.22, 0.46], [0, 0.1, 0], 0.08);
    mesh.box("#bfe3f2", [0.54, 0.2, 0.4], [-0.06, 0.28, 0], 0.07);
    mesh.box(RED, [0.36, 0.04, 0.38], [-0.06, 0.46, 0], 0.02);
    wheels(mesh, 0.56, [-0.3, 0.3]);
  },
  toy_train(mesh, look) {
    mesh.box(RED, [1, 0.08, 0.36], [0, 0.12, 0]);
    mesh.turned([0, 0, -90], [-0.14, 0.34, 0], () => mesh.cylinder(GREEN, 0.15, 0.58));
    mesh.box(BLUE, [0.34, 0.38, 0.36], [-0.3, 0.2, 0]);
    mesh.box(RED, [0.42, 0.05, 0.42], [-0.3, 0.58, 0]);
    mesh.cylinder(CHARCOAL, 0.05, 0.2, [0.3, 0.45, 0], 0.09);
    mesh.ball(look.light(YELLOW), [0.14, 0.16, 0.16], [0.46, 0.27, 0]);
    wheels(mesh, 0.44, [-0.32, 0, 0.32]);
  },
  toy_robot(mesh, look) {
    mesh.box(BLUE, [0.46, 0.38, 0.32], [0, 0.24, 0], 0.04);
    mesh.box(STEEL, [0.38, 0.26, 0.3], [0, 0.63, 0], 0.04);
    mesh.ball(look.light(RED), [0.12, 0.12, 0.12], [0, 0.88, 0]);
    for (const side of SIDES) {
      mesh.box(STEEL, [0.15, 0.24, 0.24], [side * 0.12, 0, 0.02]);
      mesh.box(RED, [0.11, 0.12, 0.36], [side * 0.29, 0.44, 0.1]);
      mesh.ball(look.light(YELLOW), [0.09, 0.09, 0.06], [side * 0.09, 0.72, 0.15]);
    }
  },
  ball(mesh) {
    mesh.ball(PAPER, [0.97, 0.97, 0.97], [0, 0.015, 0]);
    [RED, BLUE, YELLOW].forEach((colour, gore) => {
      mesh.turned([0, gore * 60, 0], [0, 0, 0], () => mesh.ball(colour, [1.03, 1.03, 0.72], [0, -0.015, 0]));
    });
  },
  puzzle(mesh) {
    mesh.box(CHARCOAL, [1, 0.14, 1]);
    [RED, YELLOW, GREEN, BLUE].forEach((colour, piece) => {
      mesh.turned([0, piece * 90, 0], [0, 0.14, 0], () => {
        mesh.box(colour, [0.45, 0.04, 0.45], [0.23, 0, 0.23]);
        mesh.cylinder(colour, 0.1, 0.05, [-0.05, 0, 0.23]);
      });
    });
  },
  board_game(mesh) {
    mesh.box("#6b3f26", [1, 0.14, 1]);
    for (let square = 0; square < 16; square++) {
      const [x, z] = [square % 4, Math.floor(square / 4)];
      if ((x + z) % 2 === 0) mesh.box(PAPER, [0.22, 0.15, 0.22], [x * 0.22 - 0.33, 0, z * 0.22 - 0.33]);
    }
    for (const side of SIDES) mesh.cylinder(side > 0 ? RED : BLUE, 0.1, 0.24, [side * 0.11, 0.15, side * 0.33], 0.04);
  },
};
