import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  QUALITY_HIGH,
} from "mediabunny";
import { advance, lastTickOf, type PlaybackPosition, type PlaybackSettings } from "../replay/playback-clock.js";
import { canvasOf } from "../scene/gpu.js";
import type { ViewOptions } from "../scene/renderer.js";
import { frameComposer, type Pane } from "./picture.js";

const SIZE = { width: 1920, height: 1080 };
const SCALE = 1.5;
const FRAME_RATE = 30;

/** Encodes an MP4 frame by frame, so that a slow computer drops no frames. Undefined if `signal` aborts. */
export async function videoOf(
  panes: readonly Pane[],
  view: ViewOptions,
  pace: PlaybackSettings,
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<Blob | undefined> {
  const codec = await getFirstEncodableVideoCodec(["avc", "vp9"], SIZE);
  if (!codec) throw new Error("This browser cannot encode video. Open the page in Chrome, Edge or a recent Firefox.");
  const ctx = canvasOf(SIZE.width, SIZE.height);
  const compose = frameComposer(ctx, panes, SCALE);
  const source = new CanvasSource(ctx.canvas, { codec, quality: QUALITY_HIGH });
  const output = new Output({ format: new Mp4OutputFormat({ fastStart: "in-memory" }), target: new BufferTarget() });
  output.addVideoTrack(source, { frameRate: FRAME_RATE });
  await output.start();

  const timelines = panes.map(({ renderer }) => renderer.timeline);
  const end = lastTickOf(timelines);
  let now: PlaybackPosition = { tick: 0, hold: 0 };
  for (let frame = 0, drawn = -1; !signal.aborted; frame++) {
    if (now.tick !== drawn) compose({ ...view, tick: now.tick });
    drawn = now.tick;
    await source.add(frame / FRAME_RATE, 1 / FRAME_RATE);
    if (now.tick >= end && now.hold === 0) {
      await output.finalize();
      return new Blob([output.target.buffer!], { type: "video/mp4" });
    }
    onProgress(now.tick / end);
    now = advance(timelines, now, 1 / FRAME_RATE, pace);
    // Yields, so that the page can show progress and handle Cancel. A timer would be throttled in a hidden tab.
    await new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      port2.postMessage(0);
    });
  }
  await output.cancel();
  return undefined;
}
