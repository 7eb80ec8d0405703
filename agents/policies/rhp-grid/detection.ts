// How TDW-MAT's baseline finds things in a picture. Every figure is that benchmark's.
import { type Picture, type PictureThing, pointAt } from "../../../sim/camera/picture.js";
import type { CameraSettings } from "../../../sim/camera-settings.js";
import type { Point } from "../../../sim/math.js";
import { EYE_HEIGHT } from "../../../sim/scenario/schema.js";

export const RHP_CAMERA: CameraSettings = { width: 256, height: 256, fieldOfView: 90, pitch: 0, eyeHeight: EYE_HEIGHT };

/** A thing is detected if at least this many of its pixels are less than this many metres deep. */
const MIN_PIXELS = 5;
const DETECTION_RANGE = 10;

/** Where a thing seems to be: the mean of the points that its pixels show. Undefined if it is not detected. */
export function locate(
  picture: Picture,
  { segment, box: [left, top, right, bottom] }: PictureThing,
): Point | undefined {
  const { width, depth, segments } = picture;
  let [sumX, sumZ, count] = [0, 0, 0];
  for (let row = top; row < bottom; row++) {
    for (let column = left; column < right; column++) {
      const pixel = row * width + column;
      if (segments[pixel] !== segment || depth[pixel]! >= DETECTION_RANGE) continue;
      const point = pointAt(picture, column, row);
      sumX += point[0];
      sumZ += point[2];
      count++;
    }
  }
  return count < MIN_PIXELS ? undefined : [sumX / count, sumZ / count];
}
