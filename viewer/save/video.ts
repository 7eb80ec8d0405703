import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  QUALITY_HIGH,
} from "mediabunny";
import { canvasOf } from "../scene/gpu.js";
import type { Stage, View } from "../scene/stage.js";
import { advance, lastTickOf, type Moment, type Pace } from "../story/clock.js";
import { composer } from "./picture.js";

const SIZE = { width: 1920, height: 1080 };
const SCALE = 1.5;
const FRAME_RATE = 30;

/** Draws and encodes the episode frame by frame, so a slow computer takes longer and drops nothing. Undefined if stopped. */
export async function videoOf(
  stages: readonly Stage[],
  view: View,
  pace: Pace,
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<Blob | undefined> {
  const codec = await getFirstEncodableVideoCodec(["avc", "vp9"], SIZE);
  if (!codec) throw new Error("This browser cannot encode video. Open the page in Chrome, Edge or a recent Firefox.");
  const pen = canvasOf(SIZE.width, SIZE.height);
  const compose = composer(pen, stages, SCALE);
  const source = new CanvasSource(pen.canvas, { codec, quality: QUALITY_HIGH });
  const output = new Output({ format: new Mp4OutputFormat({ fastStart: "in-memory" }), target: new BufferTarget() });
  output.addVideoTrack(source, { frameRate: FRAME_RATE });
  await output.start();

  const stories = stages.map(({ story }) => story);
  const end = lastTickOf(stories);
  let now: Moment = { tick: 0, hold: 0 };
  for (let frame = 0, drawn = -1; !signal.aborted; frame++) {
    if (now.tick !== drawn) compose({ ...view, tick: now.tick });
    drawn = now.tick;
    await source.add(frame / FRAME_RATE, 1 / FRAME_RATE);
    if (now.tick >= end && now.hold === 0) {
      await output.finalize();
      return new Blob([output.target.buffer!], { type: "video/mp4" });
    }
    onProgress(now.tick / end);
    now = advance(stories, now, 1 / FRAME_RATE, pace);
    // Lets the page show progress and hear a click on Cancel. Unlike a timer, this is not slowed in a hidden tab.
    await new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      port2.postMessage(0);
    });
  }
  await output.cancel();
  return undefined;
}
