import { CHARCOAL, STEEL } from "./finishes.js";
import { BLUE, GREEN, type ItemModel, PAPER, PINK, RED, YELLOW } from "./item.js";
import { darker, type Kit, SIDES } from "./kit.js";

const FUR = "#b07a45";
const SKIN = "#f0c6a0";

function wheels(kit: Kit, track: number, axles: readonly number[]): void {
  for (const x of axles) kit.turned([90, 0, 0], [x, 0.12, -track / 2], () => kit.cylinder(CHARCOAL, 0.12, track));
}

export const TOYS: Record<string, ItemModel> = {
  teddy_bear(kit) {
    kit.ball(FUR, [0.56, 0.58, 0.5]);
    kit.ball(FUR, [0.5, 0.44, 0.46], [0, 0.5, 0.02]);
    kit.ball(SKIN, [0.22, 0.16, 0.16], [0, 0.58, 0.22]);
    kit.ball(RED, [0.26, 0.1, 0.12], [0, 0.46, 0.2]);
    for (const side of SIDES) {
      kit.ball(darker(FUR), [0.19, 0.19, 0.12], [side * 0.2, 0.83, 0]);
      kit.ball(darker(FUR), [0.3, 0.17, 0.18], [side * 0.3, 0.32, 0.08]);
      kit.ball(darker(FUR), [0.2, 0.2, 0.36], [side * 0.2, 0, 0.26]);
      kit.ball(CHARCOAL, [0.06, 0.06, 0.06], [side * 0.1, 0.75, 0.21]);
    }
  },
  doll(kit) {
    kit.ball(YELLOW, [0.4, 0.22, 0.36], [0, 0, -0.36]);
    kit.ball(SKIN, [0.27, 0.24, 0.27], [0, 0.04, -0.3]);
    kit.wedge(PINK, 0.56, 0.16, 56, [0, 0, -0.26], -28);
    kit.box(SKIN, [0.6, 0.09, 0.08], [0, 0, -0.08], 0.04);
    for (const side of SIDES) kit.box(SKIN, [0.09, 0.09, 0.3], [side * 0.08, 0, 0.36], 0.04);
  },
  toy_car(kit) {
    kit.box(RED, [1, 0.22, 0.46], [0, 0.1, 0], 0.08);
    kit.box("#bfe3f2", [0.54, 0.2, 0.4], [-0.06, 0.28, 0], 0.07);
    kit.box(RED, [0.36, 0.04, 0.38], [-0.06, 0.46, 0], 0.02);
    wheels(kit, 0.56, [-0.3, 0.3]);
  },
  toy_train(kit, look) {
    kit.box(RED, [1, 0.08, 0.36], [0, 0.12, 0]);
    kit.turned([0, 0, -90], [-0.14, 0.34, 0], () => kit.cylinder(GREEN, 0.15, 0.58));
    kit.box(BLUE, [0.34, 0.38, 0.36], [-0.3, 0.2, 0]);
    kit.box(RED, [0.42, 0.05, 0.42], [-0.3, 0.58, 0]);
    kit.cylinder(CHARCOAL, 0.05, 0.2, [0.3, 0.45, 0], 0.09);
    kit.ball(look.light(YELLOW), [0.14, 0.16, 0.16], [0.46, 0.27, 0]);
    wheels(kit, 0.44, [-0.32, 0, 0.32]);
  },
  toy_robot(kit, look) {
    kit.box(BLUE, [0.46, 0.38, 0.32], [0, 0.24, 0], 0.04);
    kit.box(STEEL, [0.38, 0.26, 0.3], [0, 0.63, 0], 0.04);
    kit.ball(look.light(RED), [0.12, 0.12, 0.12], [0, 0.88, 0]);
    for (const side of SIDES) {
      kit.box(STEEL, [0.15, 0.24, 0.24], [side * 0.12, 0, 0.02]);
      kit.box(RED, [0.11, 0.12, 0.36], [side * 0.29, 0.44, 0.1]);
      kit.ball(look.light(YELLOW), [0.09, 0.09, 0.06], [side * 0.09, 0.72, 0.15]);
    }
  },
  ball(kit) {
    kit.ball(PAPER, [0.97, 0.97, 0.97], [0, 0.015, 0]);
    [RED, BLUE, YELLOW].forEach((colour, gore) => {
      kit.turned([0, gore * 60, 0], [0, 0, 0], () => kit.ball(colour, [1.03, 1.03, 0.72], [0, -0.015, 0]));
    });
  },
  puzzle(kit) {
    kit.box(CHARCOAL, [1, 0.14, 1]);
    [RED, YELLOW, GREEN, BLUE].forEach((colour, piece) => {
      kit.turned([0, piece * 90, 0], [0, 0.14, 0], () => {
        kit.box(colour, [0.45, 0.04, 0.45], [0.23, 0, 0.23]);
        kit.cylinder(colour, 0.1, 0.05, [-0.05, 0, 0.23]);
      });
    });
  },
  board_game(kit) {
    kit.box("#6b3f26", [1, 0.14, 1]);
    for (let square = 0; square < 16; square++) {
      const [x, z] = [square % 4, Math.floor(square / 4)];
      if ((x + z) % 2 === 0) kit.box(PAPER, [0.22, 0.15, 0.22], [x * 0.22 - 0.33, 0, z * 0.22 - 0.33]);
    }
    for (const side of SIDES) kit.cylinder(side > 0 ? RED : BLUE, 0.1, 0.24, [side * 0.11, 0.15, side * 0.33], 0.04);
  },
};
