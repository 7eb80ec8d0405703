import type { Point } from "../../sim/math.js";
import { THEMES } from "../common/palette.js";
import { goalCountAt } from "../replay/checklist.js";
import { type Context2D, canvasOf } from "../scene/gpu.js";
import { drawText, font, wrap } from "../scene/labels/drawing.js";
import type { SceneRenderer, ViewOptions } from "../scene/renderer.js";

const CAPTION = { font: font(12), lineHeight: 16, marginX: 12, marginY: 5 };
const PICTURE_SCALE = 2;

/** One episode in a picture or a video. `title` starts its caption. */
export interface Pane {
  readonly renderer: SceneRenderer;
  readonly title: string;
}

/** Returns a function that fills a canvas with the scenes side by side, each with a caption. */
export function frameComposer(ctx: Context2D, panes: readonly Pane[], scale: number): (view: ViewOptions) => void {
  const part = canvasOf(Math.ceil(ctx.canvas.width / panes.length), ctx.canvas.height);
  const [width, height] = [part.canvas.width / scale, part.canvas.height / scale];
  return (view) =>
    panes.forEach(({ renderer, title }, index) => {
      const { timeline } = renderer;
      const tick = Math.floor(Math.min(view.tick, timeline.ticks));
      const { met, total } = goalCountAt(timeline, tick);
      const observer = view.knows ? `as ${(timeline.agents[view.agent] ?? timeline.agents.at(-1)!).name} knows it` : "";
      const caption = [title, `tick ${tick}`, `${met} of ${total} done`, observer].filter(Boolean).join(" · ");
      const lines = wrap(part, caption, CAPTION.font, width - 2 * CAPTION.marginX);
      const top = height - CAPTION.marginY - lines.length * CAPTION.lineHeight;
      renderer.draw(part, view, scale, [[0, top - CAPTION.marginY, width, height]]);
      part.fillStyle = THEMES[view.theme].backdrop;
      part.fillRect(0, top, width, height);
      lines.forEach((line, row) => {
        const y = top + (row + 0.5) * CAPTION.lineHeight;
        drawText(part, line, CAPTION.font, THEMES[view.theme].faint, CAPTION.marginX, y);
      });
      ctx.drawImage(part.canvas, index * part.canvas.width, 0);
    });
}

/** A PNG of the scenes, at twice their size on screen. */
export function pictureOf(panes: readonly Pane[], view: ViewOptions, [width, height]: Point): Promise<Blob> {
  const ctx = canvasOf(width * panes.length * PICTURE_SCALE, height * PICTURE_SCALE);
  frameComposer(ctx, panes, PICTURE_SCALE)(view);
  return new Promise((resolve, reject) =>
    ctx.canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("The picture is too large to save.")))),
  );
}
