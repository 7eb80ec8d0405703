import type { Vector } from "../../../sim/math.js";
import { CHARCOAL, FRESH_WATER, type FurnitureModel, SCREEN, STEEL, WATER, WHITE } from "./finishes.js";
import { darker, type Kit, lighter, SIDES } from "./kit.js";
import { cupboard } from "./storage.js";

export const UNIT = "#7d9c98";
const WORKTOP = "#efe9dd";

export function tap(kit: Kit, [x, y, z]: Vector): void {
  kit.cylinder(darker(STEEL, 0.4), 0.03, 0.24, [x, y, z]);
  kit.box(darker(STEEL, 0.4), [0.055, 0.045, 0.24], [x, y + 0.21, z + 0.1], 0.02);
  for (const side of SIDES) kit.ball(side > 0 ? FRESH_WATER : "#d8453a", [0.07, 0.07, 0.07], [x + side * 0.1, y, z]);
}

function appliance(kit: Kit, [w, h, d]: Vector, colour: string): void {
  kit.box(colour, [w, h, d], [0, 0, 0], 0.025);
  kit.box(CHARCOAL, [w * 0.86, 0.06, 0.012], [0, h - 0.12, d / 2]);
}

export const FITTINGS: Record<string, FurnitureModel> = {
  counter: (kit, size) => cupboard(kit, size, UNIT, WORKTOP),
  kitchen_island: (kit, size, { wood }) => cupboard(kit, size, UNIT, lighter(wood, 0.15), 2),
  sink(kit, [w, h, d]) {
    cupboard(kit, [w, h, d], UNIT, WORKTOP);
    const width = Math.min(w - 0.14, 0.8);
    kit.box(STEEL, [width, 0.008, d * 0.68], [0, h, 0.03]);
    kit.box(darker(WATER, 0.3), [width - 0.09, 0.012, d * 0.68 - 0.09], [0, h, 0.03]);
    tap(kit, [0, h, 0.07 - d / 2]);
  },
  stove(kit, [w, h, d]) {
    appliance(kit, [w, h - 0.015, d], STEEL);
    kit.box(CHARCOAL, [w * 0.76, h * 0.42, 0.012], [0, h * 0.24, d / 2]);
    kit.box(CHARCOAL, [w - 0.03, 0.015, d - 0.03], [0, h - 0.015, 0]);
    for (const x of SIDES) {
      for (const z of SIDES)
        kit.ring(x === z ? "#c9785f" : STEEL, w * 0.12, 0.03, [x * w * 0.22, h - 0.01, z * d * 0.22]);
    }
  },
  fridge(kit, [w, h, d]) {
    kit.box("#cfdade", [w, h, d - 0.07], [0, 0, -0.035], 0.04);
    kit.box("#e6eef0", [w, h * 0.62, 0.07], [0, 0.04, d / 2 - 0.04], 0.025);
    kit.box("#e6eef0", [w, h * 0.34, 0.07], [0, h * 0.66, d / 2 - 0.04], 0.025);
    for (const y of [0.4, 0.7]) kit.box(CHARCOAL, [0.03, h * 0.17, 0.04], [w * 0.36, h * y, d / 2]);
  },
  dishwasher(kit, size) {
    appliance(kit, size, STEEL);
    kit.box(WORKTOP, [size[0], 0.01, size[2]], [0, size[1] - 0.008, 0]);
  },
  washing_machine(kit, [w, h, d], { isOn }) {
    appliance(kit, [w, h, d], WHITE);
    kit.box(isOn ? SCREEN.on : SCREEN.off, [w * 0.8, 0.006, d * 0.14], [0, h, d * 0.36]);
    kit.turned([90, 0, 0], [0, h * 0.45, d / 2], () => {
      kit.ring(STEEL, w * 0.3, 0.05);
      kit.cylinder(darker(WATER, 0.6), w * 0.29, 0.02);
    });
  },
  toilet(kit, [w, h, d]) {
    kit.box(WHITE, [w, h, d * 0.28], [0, 0, -d * 0.36], 0.04);
    kit.cylinder(WHITE, w * 0.34, 0.38, [0, 0, d * 0.14], w * 0.48);
    kit.cylinder(WATER, w * 0.32, 0.01, [0, 0.38, d * 0.14]);
    kit.ring("#ffffff", w * 0.4, 0.08, [0, 0.36, d * 0.14]);
  },
  bathtub(kit, [w, h, d]) {
    kit.box(WATER, [w - 0.1, h - 0.1, d - 0.1]);
    for (const side of SIDES) {
      kit.box(WHITE, [w, h, 0.1], [0, 0, side * (d / 2 - 0.05)], 0.04);
      kit.box(WHITE, [0.14, h, d], [side * (w / 2 - 0.07), 0, 0], 0.04);
    }
    kit.turned([0, 90, 0], [0.07 - w / 2, h - 0.06, 0], () => tap(kit, [0, 0, 0]));
  },
  washbasin(kit, [w, h, d], { wood }) {
    cupboard(kit, [w, h - 0.04, d], wood, WHITE);
    kit.cylinder(WATER, d * 0.3, 0.01, [0, h - 0.04, 0.03]);
    kit.ring("#ffffff", d * 0.33, 0.06, [0, h - 0.05, 0.03]);
    tap(kit, [0, h - 0.04, 0.05 - d / 2]);
  },
  microwave(kit, [w, h, d]) {
    kit.box(WHITE, [w, h, d], [0, 0, 0], 0.02);
    kit.box(CHARCOAL, [w * 0.62, h * 0.7, 0.01], [-w * 0.12, h * 0.15, d / 2]);
  },
  toaster(kit, [w, h, d]) {
    kit.box(STEEL, [w, h, d], [0, 0, 0], 0.04);
    for (const side of SIDES) kit.box(CHARCOAL, [w * 0.66, 0.005, d * 0.16], [0, h, side * d * 0.17]);
  },
  coffee_maker(kit, [w, h, d]) {
    kit.box(CHARCOAL, [w, h, d * 0.45], [0, 0, -d * 0.27], 0.02);
    kit.box(CHARCOAL, [w, h * 0.22, d], [0, h * 0.78, 0], 0.02);
    kit.cylinder("#7a4a2e", Math.min(w, d) * 0.3, h * 0.5, [0, 0, d * 0.2]);
  },
};
