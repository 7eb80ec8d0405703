// An agent's own view, as its camera draws it, beside the scene.
import type { ReadonlySignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Picture } from "../../../sim/camera/picture.js";
import { agentStyle } from "./widgets.js";

type Colours = Pick<Picture, "width" | "height" | "colour">;

function paint(canvas: HTMLCanvasElement, { width, height, colour }: Colours): void {
  const image = new ImageData(width, height);
  const { data } = image;
  data.fill(255);
  for (let pixel = 0; pixel < width * height; pixel++)
    for (let channel = 0; channel < 3; channel++) data[4 * pixel + channel] = colour[3 * pixel + channel]!;
  Object.assign(canvas, { width, height }).getContext("2d")!.putImageData(image, 0, 0);
}

interface OwnViewProps {
  name: string;
  seat: number;
  tick: ReadonlySignal<number>;
  /** Gives the picture at a tick, or undefined if it cannot be had now. A new function redraws the view. */
  pictureAt(tick: number): Colours | Promise<Colours | undefined>;
}

/** It asks for one picture at a time, so a slow source skips ticks and never falls behind. */
export function OwnView({ name, seat, tick, pictureAt }: OwnViewProps) {
  const ref = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const canvas = ref.current!;
    let [isShown, isDrawing] = [true, false];
    const draw = async (): Promise<void> => {
      if (isDrawing) return;
      isDrawing = true;
      const asked = tick.peek();
      const picture = await pictureAt(asked);
      isDrawing = false;
      if (!isShown) return;
      if (picture) {
        paint(canvas, picture);
        canvas.dataset.drawn = `${asked}`;
      }
      if (tick.peek() !== asked) void draw();
    };
    const stop = tick.subscribe(() => void draw());
    return () => {
      isShown = false;
      stop();
    };
  }, [tick, pictureAt]);
  return <canvas ref={ref} class="own-view" style={agentStyle(seat)} role="img" aria-label={`What ${name} sees`} />;
}
