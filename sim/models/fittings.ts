import type { Vector } from "../math.js";
import { darker, lighter } from "./colours.js";
import { CHARCOAL, FRESH_WATER, type FurnitureModel, SCREEN, STEEL, WATER, WHITE } from "./finishes.js";
import { type MeshBuilder, SIDES } from "./mesh-builder.js";
import { cupboard } from "./storage.js";

export const UNIT = "#7d9c98";
const WORKTOP = "#efe9dd";

export function tap(mesh: MeshBuilder, [x, y, z]: Vector): void {
  mesh.cylinder(darker(STEEL, 0.4), 0.03, 0.24, [x, y, z]);
  mesh.box(darker(STEEL, 0.4), [0.055, 0.045, 0.24], [x, y + 0.21, z + 0.1], 0.02);
  for (const side of SIDES) mesh.ball(side > 0 ? FRESH_WATER : "#d8453a", [0.07, 0.07, 0.07], [x + side * 0.1, y, z]);
}

function appliance(mesh: MeshBuilder, [w, h, d]: Vector, colour: string): void {
  mesh.box(colour, [w, h, d], [0, 0, 0], 0.025);
  mesh.box(CHARCOAL, [w * 0.86, 0.06, 0.012], [0, h - 0.12, d / 2]);
}

export const FITTINGS: Record<string, FurnitureModel> = {
  counter: (mesh, size) => cupboard(mesh, size, UNIT, WORKTOP),
  kitchen_island: (mesh, size, { wood }) => cupboard(mesh, size, UNIT, lighter(wood, 0.15), 2),
  sink(mesh, [w, h, d]) {
    cupboard(mesh, [w, h, d], UNIT, WORKTOP);
    const width = Math.min(w - 0.14, 0.8);
    mesh.box(STEEL, [width, 0.008, d * 0.68], [0, h, 0.03]);
    mesh.box(darker(WATER, 0.3), [width - 0.09, 0.012, d * 0.68 - 0.09], [0, h, 0.03]);
    tap(mesh, [0, h, 0.07 - d / 2]);
  },
  stove(mesh, [w, h, d]) {
    appliance(mesh, [w, h - 0.015, d], STEEL);
    mesh.box(CHARCOAL, [w * 0.76, h * 0.42, 0.012], [0, h * 0.24, d / 2]);
    mesh.box(CHARCOAL, [w - 0.03, 0.015, d - 0.03], [0, h - 0.015, 0]);
    for (const x of SIDES) {
      for (const z of SIDES)
        mesh.ring(x === z ? "#c9785f" : STEEL, w * 0.12, 0.03, [x * w * 0.22, h - 0.01, z * d * 0.22]);
    }
  },
  fridge(mesh, [w, h, d]) {
    mesh.box("#cfdade", [w, h, d - 0.07], [0, 0, -0.035], 0.04);
    mesh.box("#e6eef0", [w, h * 0.62, 0.07], [0, 0.04, d / 2 - 0.04], 0.025);
    mesh.box("#e6eef0", [w, h * 0.34, 0.07], [0, h * 0.66, d / 2 - 0.04], 0.025);
    for (const y of [0.4, 0.7]) mesh.box(CHARCOAL, [0.03, h * 0.17, 0.04], [w * 0.36, h * y, d / 2]);
  },
  dishwasher(mesh, size) {
    appliance(mesh, size, STEEL);
    mesh.box(WORKTOP, [size[0], 0.01, size[2]], [0, size[1] - 0.008, 0]);
  },
  washing_machine(mesh, [w, h, d], { isOn }) {
    appliance(mesh, [w, h, d], WHITE);
    mesh.box(isOn ? SCREEN.on : SCREEN.off, [w * 0.8, 0.006, d * 0.14], [0, h, d * 0.36]);
    mesh.turned([90, 0, 0], [0, h * 0.45, d / 2], () => {
      mesh.ring(STEEL, w * 0.3, 0.05);
      mesh.cylinder(darker(WATER, 0.6), w * 0.29, 0.02);
    });
  },
  toilet(mesh, [w, h, d]) {
    mesh.box(WHITE, [w, h, d * 0.28], [0, 0, -d * 0.36], 0.04);
    mesh.cylinder(WHITE, w * 0.34, 0.38, [0, 0, d * 0.14], w * 0.48);
    mesh.cylinder(WATER, w * 0.32, 0.01, [0, 0.38, d * 0.14]);
    mesh.ring("#ffffff", w * 0.4, 0.08, [0, 0.36, d * 0.14]);
  },
  bathtub(mesh, [w, h, d]) {
    mesh.box(WATER, [w - 0.1, h - 0.1, d - 0.1]);
    for (const side of SIDES) {
      mesh.box(WHITE, [w, h, 0.1], [0, 0, side * (d / 2 - 0.05)], 0.04);
      mesh.box(WHITE, [0.14, h, d], [side * (w / 2 - 0.07), 0, 0], 0.04);
    }
    mesh.turned([0, 90, 0], [0.07 - w / 2, h - 0.06, 0], () => tap(mesh, [0, 0, 0]));
  },
  washbasin(mesh, [w, h, d], { wood }) {
    cupboard(mesh, [w, h - 0.04, d], wood, WHITE);
    mesh.cylinder(WATER, d * 0.3, 0.01, [0, h - 0.04, 0.03]);
    mesh.ring("#ffffff", d * 0.33, 0.06, [0, h - 0.05, 0.03]);
    tap(mesh, [0, h - 0.04, 0.05 - d / 2]);
  },
  microwave(mesh, [w, h, d]) {
    mesh.box(WHITE, [w, h, d], [0, 0, 0], 0.02);
    mesh.box(CHARCOAL, [w * 0.62, h * 0.7, 0.01], [-w * 0.12, h * 0.15, d / 2]);
  },
  toaster(mesh, [w, h, d]) {
    mesh.box(STEEL, [w, h, d], [0, 0, 0], 0.04);
    for (const side of SIDES) mesh.box(CHARCOAL, [w * 0.66, 0.005, d * 0.16], [0, h, side * d * 0.17]);
  },
  coffee_maker(mesh, [w, h, d]) {
    mesh.box(CHARCOAL, [w, h, d * 0.45], [0, 0, -d * 0.27], 0.02);
    mesh.box(CHARCOAL, [w, h * 0.22, d], [0, h * 0.78, 0], 0.02);
    mesh.cylinder("#7a4a2e", Math.min(w, d) * 0.3, h * 0.5, [0, 0, d * 0.2]);
  },
};
