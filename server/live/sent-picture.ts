// A client's request for pictures, and a picture as socket.io and OpenEnv send it.
import { z } from "zod";
import type { Picture } from "../../sim/camera/picture.js";
import { type CameraSettings, cameraSettingsSchema, MAX_FIELD_OF_VIEW } from "../../sim/camera-settings.js";
import { clamp, cos, sin } from "../../sim/math.js";
import type { Briefing } from "../../sim/observation.js";

export const IMAGES = ["colour", "depth", "segments"] as const;
export type ImageName = (typeof IMAGES)[number];

const DEFAULT_EYE_HEIGHT = cameraSettingsSchema.parse({}).eyeHeight;

/** A client chooses its own camera, so it may not see more with it than the task's senses allow. */
export const cameraRequestSchema = cameraSettingsSchema
  .extend({
    images: z
      .array(z.enum(IMAGES))
      .min(1)
      .max(IMAGES.length)
      .default([...IMAGES]),
  })
  .refine(({ eyeHeight }) => eyeHeight <= DEFAULT_EYE_HEIGHT, {
    path: ["eyeHeight"],
    error: `A client's camera may be no higher than its agent's eyes, at ${DEFAULT_EYE_HEIGHT} m.`,
  });

export type CameraRequest = z.output<typeof cameraRequestSchema>;

/** The settings for a client's camera. Its field of view is at most the agent's own, and it does not tilt so far as to look behind. */
export function settingsFor({ images, ...settings }: CameraRequest, { senses }: Briefing): CameraSettings {
  const { fieldOfView, width, height, pitch } = settings;
  const across = Math.min(fieldOfView ?? MAX_FIELD_OF_VIEW, senses.fieldOfView);
  // At this pitch, the picture's edge is straight below or above the camera.
  const toVertical = Math.floor((Math.atan2(width * cos(across / 2), height * sin(across / 2)) * 180) / Math.PI);
  const steepest = senses.fieldOfView > 180 ? 90 : toVertical;
  return { ...settings, fieldOfView: fieldOfView && across, pitch: clamp(pitch, -steepest, steepest) };
}

/** A picture with only the images that were asked for, each as its little-endian bytes. */
export type SentPicture = Omit<Picture, ImageName> & Partial<Record<ImageName, Uint8Array>>;

export function pictureToSend(picture: Picture, images: readonly ImageName[] = IMAGES): SentPicture {
  const { colour, depth, segments, ...rest } = picture;
  const bytesOf = ({ buffer, byteOffset, byteLength }: Picture[ImageName]): Uint8Array =>
    new Uint8Array(buffer, byteOffset, byteLength);
  return { ...rest, ...Object.fromEntries(images.map((name) => [name, bytesOf(picture[name])])) };
}

/** Reads a picture that has all its images. They are copied, since received bytes need not be aligned. */
export function receivedPicture({ colour, depth, segments, ...rest }: SentPicture): Picture {
  return {
    ...rest,
    colour: new Uint8Array(colour!),
    depth: new Float32Array(new Uint8Array(depth!).buffer),
    segments: new Uint16Array(new Uint8Array(segments!).buffer),
  };
}
