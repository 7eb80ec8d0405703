import { darker } from "./colours.js";
import { BRASS, CHARCOAL, STEEL } from "./finishes.js";
import { arch, BLUE, GREEN, type ItemModel, lying, PAPER, PINK, RED, WOOD, YELLOW } from "./item.js";
import { SIDES } from "./mesh-builder.js";

const CASE = "#23262e";

export const GADGETS: Record<string, ItemModel> = {
  calculator(mesh, look) {
    mesh.box("#4a5162", [0.68, 0.12, 1], [0, 0, 0], 0.05);
    mesh.box(look.light("#bfe0b5"), [0.52, 0.13, 0.2], [0, 0, -0.31]);
    for (const x of [-0.19, 0, 0.19]) {
      for (const z of [-0.04, 0.15, 0.34]) mesh.box(x > 0 ? "#f0a23c" : "#eef0f4", [0.13, 0.15, 0.13], [x, 0, z]);
    }
  },
  mouse(mesh) {
    mesh.ball("#8b95a8", [0.62, 0.4, 0.9]);
    mesh.box(CHARCOAL, [0.03, 0.2, 0.34], [0, 0.17, -0.22]);
    mesh.ball(CHARCOAL, [0.1, 0.14, 0.18], [0, 0.29, -0.18]);
    mesh.ring(CHARCOAL, 0.16, 0.05, [0.16, 0.1, -0.44], 180);
  },
  phone(mesh, look) {
    mesh.box(CASE, [0.54, 0.09, 1], [0, 0, 0], 0.04);
    mesh.box(look.light(), [0.44, 0.1, 0.82]);
  },

  tablet(mesh, look) {
    mesh.box(PAPER, [0.76, 0.06, 1], [0, 0, 0], 0.03);
    mesh.box(look.light(), [0.64, 0.07, 0.8], [0, 0, -0.03]);
    mesh.cylinder(STEEL, 0.035, 0.07, [0, 0, 0.435]);
  },
  laptop(mesh, look) {
    mesh.box(STEEL, [1, 0.05, 0.66], [0, 0, 0], 0.02);
    mesh.box(CHARCOAL, [0.84, 0.06, 0.3], [0, 0, -0.08]);
    mesh.box(darker(STEEL), [0.26, 0.06, 0.14], [0, 0, 0.2]);
    mesh.turned([-30, 0, 0], [0, 0.03, -0.32], () => {
      mesh.box(STEEL, [1, 0.62, 0.04], [0, 0, 0], 0.02);
      mesh.box(look.light(), [0.88, 0.5, 0.02], [0, 0.06, 0.02]);
      mesh.box(look.light(), [0.24, 0.2, 0.02], [0, 0.3, -0.02]);
    });
  },
  remote_control(mesh) {
    mesh.box(CHARCOAL, [0.34, 0.11, 1], [0, 0, 0], 0.05);
    mesh.cylinder(RED, 0.06, 0.14, [0.06, 0, -0.38]);
    mesh.cylinder(STEEL, 0.11, 0.13, [0, 0, -0.14]);
    for (const x of SIDES) for (const z of [0.1, 0.24, 0.38]) mesh.box(PAPER, [0.08, 0.13, 0.08], [x * 0.07, 0, z]);
  },
  headphones(mesh, look) {
    mesh.ring(CHARCOAL, 0.42, 0.12, [0, 0.1, 0], 180);
    for (const side of SIDES) {
      mesh.ball(RED, [0.28, 0.34, 0.46], [side * 0.38, 0, 0.16]);
      mesh.ball(look.light(), [0.12, 0.08, 0.16], [side * 0.38, 0.3, 0.16]);
    }
  },
  camera(mesh, look) {
    mesh.box(CHARCOAL, [1, 0.5, 0.36], [0, 0, 0], 0.06);
    mesh.box(STEEL, [1, 0.14, 0.36], [0, 0.46, 0], 0.04);
    mesh.box(look.light(), [0.3, 0.12, 0.26], [0, 0.6, 0]);
    mesh.cylinder(RED, 0.07, 0.06, [0.34, 0.6, 0]);
    lying(mesh, [0, 0.28, 0.16], () => {
      mesh.cylinder(STEEL, 0.24, 0.28);
      mesh.cylinder("#27405e", 0.17, 0.29);
    });
  },
  radio(mesh, look) {
    mesh.box(WOOD, [1, 0.58, 0.36], [0, 0, 0], 0.08);
    lying(mesh, [-0.22, 0.29, 0.14], () => mesh.cylinder(CHARCOAL, 0.2, 0.05));
    mesh.box(look.light(YELLOW), [0.34, 0.16, 0.05], [0.24, 0.32, 0.17]);
    mesh.box(look.light(YELLOW), [0.5, 0.02, 0.16], [-0.12, 0.575, 0]);
    for (const x of [0.15, 0.33]) mesh.ball(PAPER, [0.11, 0.11, 0.08], [x, 0.12, 0.18]);
    mesh.turned([0, 0, 50], [0.36, 0.56, 0], () => mesh.cylinder(STEEL, 0.025, 0.56));
  },
  speaker(mesh, look) {
    mesh.box(CHARCOAL, [0.62, 1, 0.56], [0, 0, 0], 0.06);
    mesh.ring(look.light(), 0.16, 0.07, [0, 0.97, 0]);
    for (const [y, radius] of [
      [0.32, 0.22],
      [0.76, 0.12],
    ] as const) {
      lying(mesh, [0, y, 0.26], () => {
        mesh.cylinder(BRASS, radius, 0.04);
        mesh.cylinder(CASE, radius / 2, 0.06);
      });
    }
  },
  alarm_clock(mesh, look) {
    lying(mesh, [0, 0.44, -0.16], () => {
      mesh.cylinder(RED, 0.42, 0.32);
      mesh.cylinder(PAPER, 0.34, 0.33);
      mesh.box(CHARCOAL, [0.05, 0.35, 0.26], [0, 0, -0.11]);
      mesh.box(CHARCOAL, [0.2, 0.35, 0.05], [0.08, 0, 0]);
    });
    for (const side of SIDES) {
      mesh.ball(look.light(YELLOW), [0.32, 0.22, 0.32], [side * 0.28, 0.76, 0]);
      mesh.box(CHARCOAL, [0.08, 0.16, 0.2], [side * 0.26, 0, 0]);
    }
  },
  flashlight: (mesh, look) =>
    lying(mesh, [0, 0.2, -0.5], () => {
      mesh.cylinder(BLUE, 0.12, 0.66);
      mesh.cylinder(CHARCOAL, 0.12, 0.26, [0, 0.66, 0], 0.2);
      mesh.cylinder(look.light("#fff3b0"), 0.2, 0.08, [0, 0.92, 0]);
      mesh.box(YELLOW, [0.08, 0.14, 0.06], [0, 0.4, -0.12]);
    }),
  hair_dryer(mesh, look) {
    mesh.turned([90, 90, 0], [-0.34, 0.2, -0.25], () => {
      mesh.cylinder(PINK, 0.2, 0.6, [0, 0, 0], 0.14);
      mesh.cylinder(CHARCOAL, 0.14, 0.2, [0, 0.6, 0], 0.1);
    });
    mesh.ball(PINK, [0.42, 0.42, 0.42], [-0.3, 0, -0.25]);
    mesh.box(darker(PINK), [0.2, 0.18, 0.66], [-0.26, 0.1, 0.16], 0.07);
    mesh.box(look.light(), [0.09, 0.2, 0.14], [-0.26, 0.1, 0.12]);
  },
  lantern(mesh, look) {
    mesh.cylinder(GREEN, 0.3, 0.12);
    mesh.cylinder(look.light("#ffe58a"), 0.25, 0.48, [0, 0.12, 0]);
    mesh.cylinder(GREEN, 0.27, 0.18, [0, 0.6, 0], 0.08);
    arch(mesh, CHARCOAL, 0.24, [0, 0.72, 0], 0.05);
  },
};
