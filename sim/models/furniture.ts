import type { States } from "../goal/scene.js";
import type { Box } from "../house/box.js";
import type { Vector } from "../math.js";
import type { Furniture } from "../scenario/schema.js";
import { darker, lighter, pickBy } from "./colours.js";
import { DECOR } from "./decor.js";
import { FABRICS, type FurnitureModel, type FurnitureStyle, WOODS } from "./finishes.js";
import { FITTINGS, tap } from "./fittings.js";
import { landingHeight } from "./mesh.js";
import { MeshBuilder } from "./mesh-builder.js";
import { Model } from "./model.js";
import { openedParts } from "./opened.js";
import { SEATING } from "./seating.js";
import { stainFront, withStains } from "./stains.js";
import { STORAGE } from "./storage.js";

export const FURNITURE_MODELS = new Map(
  Object.entries({ ...SEATING, ...STORAGE, ...FITTINGS, ...DECOR, washer_dryer: FITTINGS.washing_machine! }),
);

/** In metres. The top of a taller piece is out of an agent's sight, so its front is stained too. */
const MAX_STAINED_TOP = 1.2;

const plainBlock: FurnitureModel = (mesh, [w, h, d], { fabric }) => {
  mesh.box(darker(fabric, 0.4), [w * 0.92, h * 0.1, d * 0.92]);
  mesh.box(lighter(fabric, 0.3), [w, h * 0.92, d], [0, h * 0.08, 0], 0.04);
};

/** Models that already include a tap, so a piece with a faucet needs none added. */
const PLUMBED = new Set([FITTINGS.sink, FITTINGS.washbasin, FITTINGS.bathtub]);

/** A class without a model borrows that of its last word, so a `garden_chair` is a chair; failing that, it is a block. */
export function furnitureModel(
  { class: kind, size, room, faucet }: Pick<Furniture, "class" | "size" | "room" | "faucet">,
  states: States = {},
): Model {
  const known = FURNITURE_MODELS.has(kind) ? kind : kind.split(/[_ ]/).at(-1)!;
  const model = FURNITURE_MODELS.get(known) ?? plainBlock;
  const fabric = pickBy(room, FABRICS);
  const accent = FABRICS[(FABRICS.indexOf(fabric) + 2) % FABRICS.length]!;
  const style: FurnitureStyle = { wood: pickBy(room, WOODS), fabric, accent, isOn: states.is_powered_on };
  const mesh = new MeshBuilder();
  model(mesh, size, style);
  if (faucet && !PLUMBED.has(model)) tap(mesh, [0, size[1], 0.07 - size[2] / 2]);
  if (states.is_clean === false && size[1] > MAX_STAINED_TOP) stainFront(mesh, size);
  const shut = withStains(mesh.finish(), states, 0.13);
  if (!states.is_open) return shut;
  const doors = new MeshBuilder();
  openedParts(doors, known, size, style);
  return new Model([...shut.solids, ...doors.finish().solids]);
}

/** Whether the simulator rests an object whose underside is here on top of this box. */
export const restsOn = (box: Box, [x, y, z]: Vector): boolean =>
  y >= 0.1 && Math.abs(box.top - y) < 0.03 && box.distanceTo(x, z) === 0;

/** The height at which to draw an object that rests on a piece. A sofa's seat, say, is lower than the top of its box. */
export function restingHeight(piece: Model, box: Box, [x, y, z]: Vector): number {
  const height = landingHeight(piece.mesh(), [box.across(x, z), y + 0.3 - box.bottom, box.ahead(x, z)]);
  return height === undefined ? y : box.bottom + height;
}
