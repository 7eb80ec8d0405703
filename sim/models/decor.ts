import { darker, lighter } from "./colours.js";
import { BRASS, CHARCOAL, CLAY, type FurnitureModel, LEAF, LINEN, SCREEN, STEEL, WATER, WHITE } from "./finishes.js";
import { divided, SIDES } from "./mesh-builder.js";

const lamp: FurnitureModel = (mesh, [w, h, d], { isOn = true }) => {
  const radius = Math.min(w, d, 0.44) / 2;
  const shade = Math.min(0.3, h * 0.5);
  mesh.cylinder(CHARCOAL, radius * 0.65, 0.03);
  mesh.cylinder(BRASS, 0.018, h - shade);
  mesh.cylinder(isOn ? "#ffe2a3" : "#a39d92", radius, shade, [0, h - shade, 0], radius * 0.62);
  mesh.cylinder(isOn ? "#fffbea" : CHARCOAL, radius * 0.45, 0.005, [0, h, 0]);
};

const vessel =
  (colour: string): FurnitureModel =>
  (mesh, [w, h, d]) => {
    const width = Math.max(w, d);
    mesh.ball(colour, [width, h * 0.75, width]);
    mesh.cylinder(colour, width * 0.2, h * 0.4, [0, h * 0.6, 0], width * 0.3);
    mesh.cylinder(darker(colour, 0.7), width * 0.22, 0.003, [0, h, 0]);
  };

const flat =
  (colour: string): FurnitureModel =>
  (mesh, [w, h, d]) =>
    mesh.box(colour, [w, Math.min(h, 0.025), d]);

const beaker =
  (colour: string): FurnitureModel =>
  (mesh, [w, h]) =>
    mesh.cylinder(colour, w * 0.35, h, [0, 0, 0], w / 2);

export const DECOR: Record<string, FurnitureModel> = {
  floor_lamp: lamp,
  table_lamp: lamp,
  plant(mesh, [w, h]) {
    mesh.cylinder(CLAY, w * 0.28, h * 0.3, [0, 0, 0], w * 0.4);
    mesh.cylinder("#4a3527", w * 0.34, 0.005, [0, h * 0.3, 0]);
    for (let leaf = 0; leaf < 13; leaf++) {
      const colour = [LEAF, darker(LEAF), "#7fb56a"][leaf % 3]!;
      mesh.turned([58 - leaf * 3.6, leaf * 137.5, 0], [0, h * (0.28 + leaf * 0.02), 0], () =>
        mesh.ball(colour, [w * 0.34, h * 0.44, 0.035]),
      );
    }
  },
  rug(mesh, [w, , d], { accent }) {
    const bands = [lighter(accent, 0.12), LINEN, lighter(accent, 0.3)];
    bands.forEach((colour, band) => {
      const inset = [0, 0.22, 0.34][band]!;
      mesh.box(colour, [w - inset, 0.006 + band * 0.003, d - inset]);
    });
    const [places, width] = divided(w - 0.7, 0.55);
    const side = Math.min(width, d - 0.5) * 0.5;
    for (const x of places) mesh.turned([0, 45, 0], [x, 0, 0], () => mesh.box(LINEN, [side, 0.015, side]));
  },
  picture(mesh, [w, h], { wood, fabric, accent }) {
    mesh.box(darker(wood, 0.4), [w, h, 0.03]);
    mesh.box(LINEN, [w - 0.06, h - 0.06, 0.036], [0, 0.03, 0]);
    mesh.box(fabric, [w - 0.12, h * 0.32, 0.042], [0, 0.06, 0]);
    mesh.ball(accent, [h * 0.28, h * 0.28, 0.06], [w * 0.2, h * 0.52, 0]);
  },
  tv(mesh, [w, h, d], { isOn }) {
    mesh.box(CHARCOAL, [w * 0.35, 0.02, d]);
    mesh.box(CHARCOAL, [0.06, 0.1, 0.04]);
    mesh.box("#23262e", [w, h - 0.07, 0.06], [0, 0.07, 0], 0.015);
    mesh.box(isOn ? SCREEN.on : SCREEN.off, [w - 0.06, h - 0.13, 0.004], [0, 0.1, 0.031]);
  },
  laptop(mesh, [w, h, d]) {
    mesh.box(STEEL, [w, 0.015, d]);
    mesh.box(CHARCOAL, [w * 0.85, 0.018, d * 0.4], [0, 0, -d * 0.1]);
    mesh.turned([-15, 0, 0], [0, 0, -d / 2], () => mesh.box("#47607f", [w, h, 0.012]));
  },
  printer(mesh, [w, h, d]) {
    mesh.box("#d9dbde", [w, h * 0.7, d], [0, 0, 0], 0.025);
    mesh.box(CHARCOAL, [w * 0.7, 0.005, d * 0.5], [0, h * 0.7, d * 0.1]);
    mesh.turned([-25, 0, 0], [0, h * 0.68, -d * 0.25], () => mesh.box("#ffffff", [w * 0.5, h * 0.4, 0.01]));
  },
  throw_pillow: (mesh, size) => mesh.box(LINEN, size, [0, 0, 0], 0.06),
  toy(mesh, [w, h, d], { fabric, accent }) {
    const side = Math.min(w * 0.45, d);
    for (const x of SIDES) mesh.box(x > 0 ? fabric : accent, [side, h / 2, side], [x * w * 0.25, 0, 0], 0.02);
    mesh.turned([0, 25, 0], [0, h / 2, 0], () => mesh.box(BRASS, [side, h / 2, side], [0, 0, 0], 0.02));
  },
  pan(mesh, [w, h, d]) {
    const radius = Math.min(w, d) * 0.38;
    mesh.cylinder(CHARCOAL, radius * 0.85, h * 0.5, [0, 0, radius - d / 2], radius);
    mesh.box(CHARCOAL, [0.03, 0.02, d - radius], [0, h * 0.35, radius / 2]);
  },
  globe(mesh, [w, h]) {
    mesh.cylinder(BRASS, w * 0.3, h * 0.3, [0, 0, 0], 0.01);
    mesh.ball(darker(WATER), [w, w, w], [0, h - w, 0]);
  },
  headphone(mesh, [w]) {
    mesh.ring(CHARCOAL, w * 0.35, 0.025, [0, 0, 0], 180);
    for (const side of SIDES) mesh.ball(CHARCOAL, [0.06, 0.07, 0.1], [side * w * 0.35, 0, 0.02]);
  },
  book: (mesh, size, { fabric }) => mesh.box(fabric, size),
  vase: vessel(CLAY),
  jug: vessel(WHITE),
  teakettle: vessel(STEEL),
  decorative_bowl: vessel(BRASS),
  wineglass: beaker("#d8ecf2"),
  pepper_mill: beaker(CHARCOAL),
  pencil: beaker(BRASS),
  fork: flat(STEEL),
  knife: flat(STEEL),
  spoon: flat(STEEL),
  kitchen_utensil: flat(BRASS),
  cookie_sheet: flat(STEEL),
};
