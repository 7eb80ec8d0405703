import type { Vector } from "../math.js";
import { darker, lighter } from "./colours.js";
import { BRASS, CHARCOAL, FABRICS, type FurnitureModel, LINEN, STEEL } from "./finishes.js";
import { divided, type MeshBuilder, SIDES } from "./mesh-builder.js";

/** A carcass with a grid of doors or drawers, under a top that overhangs a little. */
export function cupboard(
  mesh: MeshBuilder,
  [w, h, d]: Vector,
  body: string,
  top: string,
  rows = 1,
  pitch = 0.55,
): void {
  mesh.box(darker(body), [w - 0.02, h - 0.04, d - 0.04], [0, 0, -0.01]);
  mesh.box(top, [w, 0.04, d], [0, h - 0.04, 0], 0.012);
  const [columns, width] = divided(w - 0.05, pitch);
  const height = (h - 0.12) / rows;
  for (const x of columns) {
    for (let row = 0; row < rows; row++) {
      const y = 0.07 + row * height;
      mesh.box(body, [width - 0.025, height - 0.025, 0.02], [x, y, d / 2 - 0.025]);
      mesh.box(BRASS, [Math.min(0.12, width / 3), 0.025, 0.03], [x, y + height * 0.62, d / 2]);
    }
  }
}

const table: FurnitureModel = (mesh, [w, h, d], { wood }) => {
  mesh.legs(darker(wood), [w, h - 0.05, d], 0.06);
  mesh.box(darker(wood, 0.12), [w, 0.05, d], [0, h - 0.054, 0], 0.02);
  const [boards, width] = divided(d - 0.08, 0.2);
  boards.forEach((z, index) => {
    mesh.box(lighter(wood, index % 2 ? 0.03 : 0.06), [w - 0.08, 0.006, width - 0.008], [0, h - 0.006, z]);
  });
};

const chest =
  (rows: number, pitch?: number): FurnitureModel =>
  (mesh, size, { wood }) =>
    cupboard(mesh, size, wood, lighter(wood, 0.06), rows, pitch);

/** Open shelves on four posts, with a full top for objects to rest on. */
const rack =
  (pitch: number, posts?: string): FurnitureModel =>
  (mesh, [w, h, d], { wood }) => {
    mesh.legs(posts ?? darker(wood), [w, h - 0.03, d], 0.04);
    const [shelves, gap] = divided(h, pitch);
    for (const centre of shelves) mesh.box(wood, [w, 0.03, d], [0, centre + (h + gap) / 2 - 0.03, 0]);
  };

export const STORAGE: Record<string, FurnitureModel> = {
  table,
  console_table: table,
  coffee_table(mesh, size, style) {
    table(mesh, size, style);
    mesh.box(darker(style.wood), [size[0] - 0.1, 0.02, size[2] - 0.1], [0, size[1] * 0.3, 0]);
  },
  dining_table(mesh, size, style) {
    table(mesh, size, style);
    mesh.box(LINEN, [size[0] + 0.006, 0.012, size[2] * 0.32], [0, size[1] - 0.009, 0]);
  },
  side_table(mesh, [w, h, d], { wood }) {
    const radius = Math.min(w, d) / 2;
    mesh.cylinder(darker(wood), radius * 0.6, 0.03);
    mesh.cylinder(darker(wood), 0.03, h - 0.04);
    mesh.cylinder(lighter(wood, 0.06), radius, 0.04, [0, h - 0.04, 0]);
  },
  desk(mesh, [w, h, d], { wood }) {
    mesh.legs(CHARCOAL, [w, h - 0.04, d], 0.04);
    mesh.turned([0, 0, 0], [w / 2 - 0.24, 0, 0], () => cupboard(mesh, [0.44, h - 0.02, d - 0.06], wood, wood, 3));
    mesh.box(lighter(wood, 0.08), [w, 0.04, d], [0, h - 0.04, 0], 0.015);
    mesh.box("#4d6660", [w * 0.42, 0.004, d * 0.55], [-w * 0.06, h, d * 0.1]);
    mesh.turned([0, 12, 0], [-w * 0.06, h + 0.004, d * 0.1], () => mesh.box("#ffffff", [0.19, 0.003, 0.26]));
  },
  nightstand: chest(2),
  dresser: chest(3),
  chest_of_drawers: chest(3),
  cabinet: chest(1),
  stand: chest(1),
  filing_cabinet: (mesh, size) => cupboard(mesh, size, STEEL, darker(STEEL), 3),
  shelves: rack(0.36),
  shoe_rack: rack(0.2),
  serving_cart: rack(0.4, BRASS),
  hamper(mesh, [w, h, d], { wood }) {
    mesh.box(LINEN, [w * 0.94, h - 0.04, d * 0.94], [0, 0, 0], 0.04);
    mesh.box(wood, [w, 0.04, d], [0, h - 0.04, 0], 0.015);
  },
  wardrobe(mesh, size, { wood }) {
    cupboard(mesh, size, lighter(wood, 0.08), darker(wood, 0.1));
    mesh.box(wood, [size[0] - 0.12, 0.01, size[2] - 0.12], [0, size[1], 0]);
  },
  tv_stand: (mesh, size, { wood }) => cupboard(mesh, size, LINEN, wood),
  bookshelf(mesh, [w, h, d], { wood }) {
    mesh.box(darker(wood, 0.5), [w, h, 0.02], [0, 0, 0.01 - d / 2]);
    for (const side of SIDES) mesh.box(wood, [0.035, h, d], [side * (w / 2 - 0.018), 0, 0]);
    const [shelves, gap] = divided(h - 0.04, 0.38);
    const [books, width] = divided(w - 0.1, 0.075);
    shelves.forEach((centre, shelf) => {
      const y = centre + h / 2 - gap / 2;
      mesh.box(wood, [w, 0.03, d], [0, y - 0.02, 0]);
      books.forEach((x, index) => {
        const turn = index * 5 + shelf * 3;
        if (turn % 7 === 3) return;
        const colour = lighter(FABRICS[turn % FABRICS.length]!, 0.1);
        mesh.box(colour, [width - 0.008, gap * (0.6 + (turn % 4) * 0.07), d * 0.8], [x, y + 0.01, 0.02]);
      });
    });
    // The top is shallow, so that the books show from above.
    mesh.box(wood, [w, 0.03, d * 0.35], [0, h - 0.03, -d * 0.325]);
  },
  trunk(mesh, [w, h, d], { wood }) {
    mesh.box(darker(wood), [w, h * 0.72, d], [0, 0, 0], 0.02);
    mesh.box(wood, [w, h * 0.28, d], [0, h * 0.72, 0], 0.06);
    for (const side of SIDES) mesh.box(BRASS, [0.05, h + 0.005, d + 0.01], [side * w * 0.3, 0, 0]);
  },
  suitcase(mesh, [w, h, d], { accent }) {
    mesh.box(darker(accent), [w, h, d], [0, 0, 0], 0.04);
    for (const side of SIDES) mesh.box(CHARCOAL, [0.025, h + 0.004, d + 0.006], [side * w * 0.28, 0, 0]);
    mesh.box(CHARCOAL, [w * 0.3, 0.03, 0.025], [0, h, 0]);
  },
  box(mesh, [w, h, d]) {
    mesh.box("#c69d68", [w, h, d]);
    mesh.box(LINEN, [0.07, h + 0.003, d + 0.004]);
  },
};
