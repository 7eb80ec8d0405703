// An agent's view at a tick of a replay, as a PNG.
import { encode, type ImageData } from "fast-png";
import { Camera } from "../../sim/camera/camera.js";
import type { Picture } from "../../sim/camera/picture.js";
import type { CameraOptions } from "../../sim/camera-settings.js";
import type { Replay } from "../../sim/replay/format.js";
import type { ImageName } from "../live/sent-picture.js";

export interface ViewRequest {
  /** By default, the first agent. */
  readonly agent?: string;
  readonly tick?: number;
  readonly image?: ImageName;
  readonly camera?: CameraOptions;
}

const MAX_MILLIMETRES = 0xffff;

const PIXELS: Record<ImageName, (picture: Picture) => Pick<ImageData, "data" | "channels" | "depth">> = {
  colour: ({ colour }) => ({ data: colour, channels: 3, depth: 8 }),
  depth: ({ depth }) => ({
    data: Uint16Array.from(depth, (metres) => Math.min(MAX_MILLIMETRES, Math.round(metres * 1000))),
    channels: 1,
    depth: 16,
  }),
  segments: ({ segments }) => ({ data: segments, channels: 1, depth: 16 }),
};

/** The text of a PNG is Latin-1, so other characters of a name are written as JSON's escapes. */
const asAscii = (json: string): string =>
  json.replace(/[^ -~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** One image of the view. The picture's table of things, pose and intrinsics go in the PNG's text, under `cohabit`. */
export function viewAsPng(replay: Replay, { agent, tick = 0, image = "colour", camera }: ViewRequest): Uint8Array {
  const picture = new Camera(camera).viewReplay(replay, agent ?? replay.scenario.agents[0]!.name, tick);
  const { width, height, things, pose, intrinsics } = picture;
  const text = { cohabit: asAscii(JSON.stringify({ things, pose, intrinsics })) };
  return encode({ width, height, ...PIXELS[image](picture), text });
}
