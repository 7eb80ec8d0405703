import type { States } from "../goal/scene.js";
import type { Vector } from "../math.js";
import type { SceneObject } from "../scenario/schema.js";
import { BELONGINGS } from "./belongings.js";
import { brightnessOf, lighter, PAINTS, packed, pickBy, relit } from "./colours.js";
import { FABRICS, FRESH_WATER, SCREEN, WOODS } from "./finishes.js";
import { FOOD } from "./food.js";
import { GADGETS } from "./gadgets.js";
import { crate, type StateColours } from "./item.js";
import { KITCHENWARE } from "./kitchenware.js";
import { LOAD_MODELS } from "./loads.js";
import { MeshBuilder } from "./mesh-builder.js";
import { Model } from "./model.js";
import { PAPERS } from "./papers.js";
import { PARTNR_MODELS, SHARED_MODELS } from "./partnr.js";
import { withStains } from "./stains.js";
import { TOYS } from "./toys.js";
import { WASHING } from "./washing.js";

const OWN_MODELS = { ...FOOD, ...KITCHENWARE, ...GADGETS, ...PAPERS, ...TOYS, ...WASHING, ...BELONGINGS };

export const OBJECT_MODELS = new Map([
  ...Object.entries({ ...OWN_MODELS, ...PARTNR_MODELS }),
  ...Object.entries(SHARED_MODELS).flatMap(([model, kinds]) =>
    kinds.map((kind) => [kind, OWN_MODELS[model]!] as const),
  ),
]);

type ObjectShape = Pick<SceneObject, "class" | "size" | "shape" | "capacity" | "colour">;

/** In metres. A smaller object is no load, whatever its class is called. */
const MIN_LOAD_LENGTH = 0.5;

/** Repaints a model in shades of one colour, keeping its light and dark parts, and any water in it. */
function repainted({ solids, bounds }: Model, paint: string): Model {
  const shadeOf = (own: number): number =>
    own === packed(FRESH_WATER) ? own : relit(packed(paint), (light) => light * (0.45 + 0.65 * brightnessOf(own)));
  return new Model(
    solids.map((solid) => ({ ...solid, colour: shadeOf(solid.colour) })),
    bounds,
  );
}

/**
 * A model whose longest side is 1, centred on the origin. A class without one borrows that of its last word, or else
 * gets its own box or ball.
 */
export function objectModel(
  { class: kind, size, shape, capacity, colour: paint }: ObjectShape,
  states: States = {},
): Model {
  const mesh = new MeshBuilder();
  const colour = lighter(pickBy(kind, FABRICS), 0.1);
  const load = capacity === 0 && Math.max(...size) >= MIN_LOAD_LENGTH && LOAD_MODELS.get(kind);
  if (load) {
    const fabric = paint ? PAINTS[paint] : colour;
    load(mesh, size, { fabric, accent: fabric, wood: paint ? fabric : WOODS[0]! });
    return withStains(mesh.finish().toUnitSize(), states, 0.22);
  }
  const model = OBJECT_MODELS.get(kind) ?? OBJECT_MODELS.get(kind.split(/[_ ]/).at(-1)!);
  const proportions = size.map((length) => Math.max(length / Math.max(...size), 0.15)) as unknown as Vector;
  const look: StateColours = {
    water: (empty) => (states.is_filled ? FRESH_WATER : empty),
    light: (lit = SCREEN.on) => (states.is_powered_on === false ? SCREEN.off : lit),
  };
  if (model) model(mesh, look);
  else if (capacity > 0) crate(mesh, colour, 0.3);
  else if (shape === "ball") mesh.ball(colour, [1, 1, 1]);
  else mesh.box(colour, proportions, [0, 0, 0], 0.06);
  const unit = mesh.finish().toUnitSize();
  return withStains(paint ? repainted(unit, PAINTS[paint]) : unit, states, 0.3);
}
