// The heavy objects that agents carry together. Unlike other objects, they are drawn at their true proportions.

import { darker, lighter } from "./colours.js";
import { CHARCOAL, type FurnitureModel, WHITE } from "./finishes.js";
import { divided, SIDES } from "./mesh-builder.js";
import { SEATING } from "./seating.js";
import { STORAGE } from "./storage.js";

const piano: FurnitureModel = (mesh, [w, h, d], { wood }) => {
  const keyHeight = h * 0.6;
  mesh.box(wood, [w, h, d * 0.55], [0, 0, -d * 0.225], 0.02);
  mesh.box(darker(wood), [w, 0.1, d], [0, keyHeight - 0.1, 0], 0.02);
  mesh.box(WHITE, [w - 0.14, 0.03, d * 0.38], [0, keyHeight, d * 0.27]);
  divided(w - 0.2, 0.07)[0].forEach((x, key) => {
    if (key % 7 !== 2 && key % 7 !== 6) mesh.box(CHARCOAL, [0.035, 0.05, d * 0.22], [x, keyHeight, d * 0.18]);
  });
  for (const side of SIDES) mesh.box(darker(wood), [0.07, keyHeight, 0.07], [side * (w / 2 - 0.05), 0, d / 2 - 0.05]);
};

const crate: FurnitureModel = (mesh, [w, h, d], { wood }) => {
  mesh.box(darker(wood, 0.55), [w - 0.04, h - 0.02, d - 0.04]);
  const [boards, width] = divided(d, 0.15);
  for (const z of boards) mesh.box(wood, [w - 0.02, h - 0.01, width - 0.02], [0, 0, z]);
  for (const side of SIDES) mesh.box(lighter(wood, 0.15), [0.08, h, d], [side * (w / 2 - 0.04), 0, 0]);
};

export const LOAD_MODELS = new Map<string, FurnitureModel>([
  ["sofa", SEATING.sofa!],
  ["armchair", SEATING.armchair!],
  ["bench", SEATING.bench!],
  ["chest", STORAGE.trunk!],
  ["piano", piano],
  ["crate", crate],
]);
