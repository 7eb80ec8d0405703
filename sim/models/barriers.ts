// The models of doors and controls.
import type { Control, Door } from "../scenario/schema.js";
import { controlColour, darker } from "./colours.js";
import { BRASS, CHARCOAL, STEEL, WOODS } from "./finishes.js";
import { MeshBuilder } from "./mesh-builder.js";
import type { Model } from "./model.js";

const DOOR_COLOURS = { hand: WOODS[0]!, key: BRASS, control: STEEL };
/** The share of its height that a button's cap keeps while it is pressed. */
export const PRESSED_SHARE = 0.15;

/**
 * One of a door's two leaves, which reaches from the origin towards the door's middle. `side` is the sign of x on its
 * side of the door. Leaves slide into the walls, since a swinging door would be drawn through furniture and agents.
 */
export function doorLeaf(
  { opensBy }: Door,
  side: number,
  [width, height, depth]: readonly [number, number, number],
): Model {
  const mesh = new MeshBuilder();
  const colour = DOOR_COLOURS[opensBy];
  mesh.box(colour, [width, height, depth], [(-side * width) / 2, 0, 0]);
  mesh.box(darker(colour, 0.6), [0.05, height + 0.01, depth + 0.02], [-side * (width - 0.024), 0, 0]);
  mesh.box(
    CHARCOAL,
    [0.03, 0.22, depth + 0.08],
    [-side * Math.max(width - 0.12, width / 2), Math.min(1, height / 2), 0],
  );
  return mesh.finish();
}

/** A button's post, and its cap, which stands on the origin and belongs on top of the post. */
export function controlParts({ name }: Control, height: number, radius: number): { post: Model; cap: Model } {
  const [post, cap] = [new MeshBuilder(), new MeshBuilder()];
  post.cylinder(CHARCOAL, radius * 0.32, height - 0.06);
  post.cylinder("#ffffff", radius, 0.06, [0, height - 0.06, 0]);
  cap.cylinder(controlColour(name), radius * 0.77, radius * 0.64, [0, 0, 0], radius * 0.64);
  return { post: post.finish(), cap: cap.finish() };
}
