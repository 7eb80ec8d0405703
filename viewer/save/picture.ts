import type { Point } from "../../sim/math.js";
import { THEMES } from "../palette.js";
import { canvasOf } from "../scene/gpu.js";
import { font, type Pen, write } from "../scene/labels/ink.js";
import type { Stage, View } from "../scene/stage.js";
import { tallyAt } from "../story/goal.js";

const CAPTION_HEIGHT = 26;
const PICTURE_SCALE = 2;

/** Draws the stages side by side, each with a caption, over all of a canvas. */
export function composer(pen: Pen, stages: readonly Stage[], scale: number): (view: View) => void {
  const part = canvasOf(Math.ceil(pen.canvas.width / stages.length), pen.canvas.height);
  const [width, height] = [part.canvas.width / scale, part.canvas.height / scale];
  return (view) =>
    stages.forEach((stage, index) => {
      const { story } = stage;
      const tick = Math.floor(Math.min(view.tick, story.ticks));
      const { met, total } = tallyAt(story, tick);
      const team = story.replay.team.map(({ policy }) => policy).join(" + ");
      const knower = view.knows ? `as ${(story.parts[view.agent] ?? story.parts.at(-1)!).name} knows it` : "";
      const caption = [story.scenario.id, team, `tick ${tick}`, `${met} of ${total} done`, knower]
        .filter(Boolean)
        .join("  ·  ");
      stage.draw(part, view, scale, [[0, height - CAPTION_HEIGHT, width, height]]);
      write(part, caption, font(12), THEMES[view.theme].faint, 12, height - CAPTION_HEIGHT / 2);
      pen.drawImage(part.canvas, index * part.canvas.width, 0);
    });
}

/** What the stages show, at twice the size that each has on screen. */
export function pictureOf(stages: readonly Stage[], view: View, [width, height]: Point): Promise<Blob> {
  const pen = canvasOf(width * stages.length * PICTURE_SCALE, height * PICTURE_SCALE);
  composer(pen, stages, PICTURE_SCALE)(view);
  return new Promise((resolve, reject) =>
    pen.canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("The picture is too large to save.")))),
  );
}
