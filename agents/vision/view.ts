// Gives seats their pictures. Outside the viewer, get it from load.ts.
import { encode } from "fast-png";
import QuickLRU from "quick-lru";
import { Camera } from "../../sim/camera/camera.js";
import type { Picture } from "../../sim/camera/picture.js";
import type { CameraOptions } from "../../sim/camera-settings.js";
import type { Mark, RecordedDecision, Replay } from "../../sim/replay/format.js";
import type { ControllerState } from "../controller-state.js";
import type { Decision } from "../policy.js";
import { drawMarks } from "./draw-marks.js";
import { assignMarks } from "./marks.js";

/** A camera holds only scratch buffers, so every seat with the same settings shares one. */
const cameras = new QuickLRU<string, Camera>({ maxSize: 4 });

export function cameraWith(options: CameraOptions): Camera {
  const key = JSON.stringify(options);
  if (!cameras.has(key)) cameras.set(key, new Camera(options));
  return cameras.get(key)!;
}

/** The picture with its marks, as a PNG in a data URL. */
function markedImage(picture: Picture, marks: readonly Mark[]): string {
  const png = encode({ width: picture.width, height: picture.height, data: drawMarks(picture, marks), channels: 3 });
  return `data:image/png;base64,${btoa(Array.from(png, (byte) => String.fromCharCode(byte)).join(""))}`;
}

/** Adds the seat's picture to its decision, and numbers the things that are marked for the first time. */
export function addPicture(decision: Decision, state: ControllerState, picture: Picture): void {
  state.marked ??= [];
  const marks = assignMarks(state.marked, picture, decision.observation);
  let url: string | undefined;
  const image = (): string => (url ??= markedImage(picture, marks));
  Object.assign(decision, { picture, marks, image } satisfies Partial<Decision>);
}

/** The image that a model was sent at a decision, drawn again from the replay. Undefined if it was sent none. */
export function recordedImage(replay: Replay, { agent, tick, picture }: RecordedDecision): string | undefined {
  return picture && markedImage(cameraWith(picture.camera).viewReplay(replay, agent, tick), picture.marks);
}
