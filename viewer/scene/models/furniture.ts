import type { BufferGeometry } from "three";
import type { Furniture } from "../../../sim/scenario/schema.js";
import { pickBy } from "../../palette.js";
import { DECOR } from "./decor.js";
import { FABRICS, type FurnitureModel, WOODS } from "./finishes.js";
import { FITTINGS } from "./fittings.js";
import { darker, Kit, lighter } from "./kit.js";
import { SEATING } from "./seating.js";
import { STORAGE } from "./storage.js";

export const FURNITURE_MODELS = new Map(Object.entries({ ...SEATING, ...STORAGE, ...FITTINGS, ...DECOR }));

const plainBlock: FurnitureModel = (kit, [w, h, d], { fabric }) => {
  kit.box(darker(fabric, 0.4), [w * 0.92, h * 0.1, d * 0.92]);
  kit.box(lighter(fabric, 0.3), [w, h * 0.92, d], [0, h * 0.08, 0], 0.04);
};

/** A class without a model borrows that of its last word, so a `garden_chair` is a chair; failing that, it is a block. */
export function furnitureGeometry({
  class: kind,
  size,
  room,
}: Pick<Furniture, "class" | "size" | "room">): BufferGeometry {
  const model = FURNITURE_MODELS.get(kind) ?? FURNITURE_MODELS.get(kind.split(/[_ ]/).at(-1)!) ?? plainBlock;
  const fabric = pickBy(room, FABRICS);
  const accent = FABRICS[(FABRICS.indexOf(fabric) + 2) % FABRICS.length]!;
  const kit = new Kit();
  model(kit, size, { wood: pickBy(room, WOODS), fabric, accent });
  return kit.finish();
}
