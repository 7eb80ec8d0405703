import { BRASS, CHARCOAL, STEEL } from "./finishes.js";
import { arch, BLUE, GREEN, type ItemModel, lying, PAPER, PINK, RED, WOOD, YELLOW } from "./item.js";
import { darker, SIDES } from "./kit.js";

const CASE = "#23262e";

export const GADGETS: Record<string, ItemModel> = {
  calculator(kit, look) {
    kit.box("#4a5162", [0.68, 0.12, 1], [0, 0, 0], 0.05);
    kit.box(look.light("#bfe0b5"), [0.52, 0.13, 0.2], [0, 0, -0.31]);
    for (const x of [-0.19, 0, 0.19]) {
      for (const z of [-0.04, 0.15, 0.34]) kit.box(x > 0 ? "#f0a23c" : "#eef0f4", [0.13, 0.15, 0.13], [x, 0, z]);
    }
  },
  mouse(kit) {
    kit.ball("#8b95a8", [0.62, 0.4, 0.9]);
    kit.box(CHARCOAL, [0.03, 0.2, 0.34], [0, 0.17, -0.22]);
    kit.ball(CHARCOAL, [0.1, 0.14, 0.18], [0, 0.29, -0.18]);
    kit.ring(CHARCOAL, 0.16, 0.05, [0.16, 0.1, -0.44], 180);
  },
  phone(kit, look) {
    kit.box(CASE, [0.54, 0.09, 1], [0, 0, 0], 0.04);
    kit.box(look.light(), [0.44, 0.1, 0.82]);
  },

  tablet(kit, look) {
    kit.box(PAPER, [0.76, 0.06, 1], [0, 0, 0], 0.03);
    kit.box(look.light(), [0.64, 0.07, 0.8], [0, 0, -0.03]);
    kit.cylinder(STEEL, 0.035, 0.07, [0, 0, 0.435]);
  },
  laptop(kit, look) {
    kit.box(STEEL, [1, 0.05, 0.66], [0, 0, 0], 0.02);
    kit.box(CHARCOAL, [0.84, 0.06, 0.3], [0, 0, -0.08]);
    kit.box(darker(STEEL), [0.26, 0.06, 0.14], [0, 0, 0.2]);
    kit.turned([-30, 0, 0], [0, 0.03, -0.32], () => {
      kit.box(STEEL, [1, 0.62, 0.04], [0, 0, 0], 0.02);
      kit.box(look.light(), [0.88, 0.5, 0.02], [0, 0.06, 0.02]);
    });
  },
  remote_control(kit) {
    kit.box(CHARCOAL, [0.34, 0.11, 1], [0, 0, 0], 0.05);
    kit.cylinder(RED, 0.06, 0.14, [0.06, 0, -0.38]);
    kit.cylinder(STEEL, 0.11, 0.13, [0, 0, -0.14]);
    for (const x of SIDES) for (const z of [0.1, 0.24, 0.38]) kit.box(PAPER, [0.08, 0.13, 0.08], [x * 0.07, 0, z]);
  },
  headphones(kit, look) {
    kit.ring(CHARCOAL, 0.42, 0.12, [0, 0.1, 0], 180);
    for (const side of SIDES) {
      kit.ball(RED, [0.28, 0.34, 0.46], [side * 0.38, 0, 0.16]);
      kit.ball(look.light(), [0.12, 0.08, 0.16], [side * 0.38, 0.3, 0.16]);
    }
  },
  camera(kit, look) {
    kit.box(CHARCOAL, [1, 0.5, 0.36], [0, 0, 0], 0.06);
    kit.box(STEEL, [1, 0.14, 0.36], [0, 0.46, 0], 0.04);
    kit.box(look.light(), [0.3, 0.12, 0.26], [0, 0.6, 0]);
    kit.cylinder(RED, 0.07, 0.06, [0.34, 0.6, 0]);
    lying(kit, [0, 0.28, 0.16], () => {
      kit.cylinder(STEEL, 0.24, 0.28);
      kit.cylinder("#27405e", 0.17, 0.29);
    });
  },
  radio(kit, look) {
    kit.box(WOOD, [1, 0.58, 0.36], [0, 0, 0], 0.08);
    lying(kit, [-0.22, 0.29, 0.14], () => kit.cylinder(CHARCOAL, 0.2, 0.05));
    kit.box(look.light(YELLOW), [0.34, 0.16, 0.05], [0.24, 0.32, 0.17]);
    for (const x of [0.15, 0.33]) kit.ball(PAPER, [0.11, 0.11, 0.08], [x, 0.12, 0.18]);
    kit.turned([0, 0, 50], [0.36, 0.56, 0], () => kit.cylinder(STEEL, 0.025, 0.56));
  },
  speaker(kit, look) {
    kit.box(CHARCOAL, [0.62, 1, 0.56], [0, 0, 0], 0.06);
    kit.ring(look.light(), 0.16, 0.07, [0, 0.97, 0]);
    for (const [y, radius] of [
      [0.32, 0.22],
      [0.76, 0.12],
    ] as const) {
      lying(kit, [0, y, 0.26], () => {
        kit.cylinder(BRASS, radius, 0.04);
        kit.cylinder(CASE, radius / 2, 0.06);
      });
    }
  },
  alarm_clock(kit, look) {
    lying(kit, [0, 0.44, -0.16], () => {
      kit.cylinder(RED, 0.42, 0.32);
      kit.cylinder(PAPER, 0.34, 0.33);
      kit.box(CHARCOAL, [0.05, 0.35, 0.26], [0, 0, -0.11]);
      kit.box(CHARCOAL, [0.2, 0.35, 0.05], [0.08, 0, 0]);
    });
    for (const side of SIDES) {
      kit.ball(look.light(YELLOW), [0.32, 0.22, 0.32], [side * 0.28, 0.76, 0]);
      kit.box(CHARCOAL, [0.08, 0.16, 0.2], [side * 0.26, 0, 0]);
    }
  },
  flashlight: (kit, look) =>
    lying(kit, [0, 0.2, -0.5], () => {
      kit.cylinder(BLUE, 0.12, 0.66);
      kit.cylinder(CHARCOAL, 0.12, 0.26, [0, 0.66, 0], 0.2);
      kit.cylinder(look.light("#fff3b0"), 0.2, 0.08, [0, 0.92, 0]);
      kit.box(YELLOW, [0.08, 0.14, 0.06], [0, 0.4, -0.12]);
    }),
  hair_dryer(kit, look) {
    kit.turned([90, 90, 0], [-0.34, 0.2, -0.25], () => {
      kit.cylinder(PINK, 0.2, 0.6, [0, 0, 0], 0.14);
      kit.cylinder(CHARCOAL, 0.14, 0.2, [0, 0.6, 0], 0.1);
    });
    kit.ball(PINK, [0.42, 0.42, 0.42], [-0.3, 0, -0.25]);
    kit.box(darker(PINK), [0.2, 0.18, 0.66], [-0.26, 0.1, 0.16], 0.07);
    kit.box(look.light(), [0.09, 0.2, 0.14], [-0.26, 0.1, 0.12]);
  },
  lantern(kit, look) {
    kit.cylinder(GREEN, 0.3, 0.12);
    kit.cylinder(look.light("#ffe58a"), 0.25, 0.48, [0, 0.12, 0]);
    kit.cylinder(GREEN, 0.27, 0.18, [0, 0.6, 0], 0.08);
    arch(kit, CHARCOAL, 0.24, [0, 0.72, 0], 0.05);
  },
};
