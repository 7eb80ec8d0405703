// The settings of a camera. They are outside camera/ because the replay format stores them, and the camera reads replays.
import { z } from "zod";
import { EYE_HEIGHT } from "./scenario/schema.js";

/** In pixels. A picture this wide and high takes 38 MB. */
export const MAX_PICTURE_SIDE = 2048;
export const MAX_FIELD_OF_VIEW = 150;

const between = (schema: z.ZodNumber, min: number, max: number, unit: string): z.ZodNumber => {
  const message = `Give from ${min} to ${max} ${unit}.`;
  return schema.min(min, message).max(max, message);
};

const side = between(z.int(), 1, MAX_PICTURE_SIDE, "pixels").default(256);

export const cameraSettingsSchema = z.strictObject({
  width: side,
  height: side,
  /** The angle across the picture's width. If left out, it is the scenario's, up to MAX_FIELD_OF_VIEW. */
  fieldOfView: between(z.number(), 10, MAX_FIELD_OF_VIEW, "degrees").optional(),
  /** How far the camera looks up. It looks a little down by default, since things lie on tables and floors. */
  pitch: between(z.number(), -90, 90, "degrees").default(-20),
  /** It stays under the top of a door. */
  eyeHeight: between(z.number(), 0.1, 2, "metres").default(EYE_HEIGHT),
});

export type CameraOptions = z.input<typeof cameraSettingsSchema>;
export type CameraSettings = z.output<typeof cameraSettingsSchema>;
