import type { Box } from "../house/box.js";
import type { Model } from "../models/model.js";
import type { Flooring } from "../models/rooms.js";
import type { Transform } from "../models/transform.js";
import type { PictureThing } from "./picture.js";

/** What a segment is called. Parts that share one label object share a segment. */
export type Label = Pick<PictureThing, "kind" | "name">;

/** A model in its place. */
export interface Part {
  /** Undefined for the limit of sight, which shows as nothing. */
  readonly label: Label | undefined;
  readonly model: Model;
  readonly transform: Transform;
  /** The pattern of a floor, in place of its model's colour. */
  readonly flooring?: Flooring;
}

export interface Thing {
  /**
   * The space that the thing, or whatever holds it, really takes. Nothing is drawn of a thing whose box is out of sight.
   * That saves time, and keeps an arm, a held object or an open shelf that reaches through a wall from showing beyond it.
   */
  readonly box: Box;
  /** Called only for things in sight, since a model is built when it is first needed. */
  parts(): readonly Part[];
}
