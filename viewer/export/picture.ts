import type { Point } from "../../sim/math.js";
import { THEMES } from "../common/palette.js";
import { goalCountAt } from "../replay/checklist.js";
import { type Context2D, canvasOf } from "../scene/gpu.js";
import { drawText, font } from "../scene/labels/drawing.js";
import type { SceneRenderer, ViewOptions } from "../scene/renderer.js";

const CAPTION_HEIGHT = 26;
const PICTURE_SCALE = 2;

/** Returns a function that fills a canvas with the scenes side by side, each with a caption. */
export function frameComposer(
  ctx: Context2D,
  renderers: readonly SceneRenderer[],
  scale: number,
): (view: ViewOptions) => void {
  const part = canvasOf(Math.ceil(ctx.canvas.width / renderers.length), ctx.canvas.height);
  const [width, height] = [part.canvas.width / scale, part.canvas.height / scale];
  return (view) =>
    renderers.forEach((renderer, index) => {
      const { timeline } = renderer;
      const tick = Math.floor(Math.min(view.tick, timeline.ticks));
      const { met, total } = goalCountAt(timeline, tick);
      const team = timeline.replay.team.map(({ policy }) => policy).join(" + ");
      const observer = view.knows ? `as ${(timeline.agents[view.agent] ?? timeline.agents.at(-1)!).name} knows it` : "";
      const caption = [timeline.scenario.id, team, `tick ${tick}`, `${met} of ${total} done`, observer]
        .filter(Boolean)
        .join("  ·  ");
      renderer.draw(part, view, scale, [[0, height - CAPTION_HEIGHT, width, height]]);
      drawText(part, caption, font(12), THEMES[view.theme].faint, 12, height - CAPTION_HEIGHT / 2);
      ctx.drawImage(part.canvas, index * part.canvas.width, 0);
    });
}

/** A PNG of the scenes, at twice their size on screen. */
export function pictureOf(
  renderers: readonly SceneRenderer[],
  view: ViewOptions,
  [width, height]: Point,
): Promise<Blob> {
  const ctx = canvasOf(width * renderers.length * PICTURE_SCALE, height * PICTURE_SCALE);
  frameComposer(ctx, renderers, PICTURE_SCALE)(view);
  return new Promise((resolve, reject) =>
    ctx.canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("The picture is too large to save.")))),
  );
}
