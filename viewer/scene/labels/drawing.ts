import { clamp, type Point, type Rect, rectCentre } from "../../../sim/math.js";
import type { Context2D } from "../gpu.js";

export const font = (size: number, weight = 400): string =>
  `${weight} ${size}px -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Liberation Sans", sans-serif`;

export function widthOf(ctx: Context2D, text: string, style: string): number {
  ctx.font = style;
  return Math.ceil(ctx.measureText(text).width);
}

export function drawText(ctx: Context2D, text: string, style: string, colour: string, x: number, y: number): void {
  ctx.font = style;
  ctx.fillStyle = colour;
  ctx.textBaseline = "middle";
  ctx.fillText(text, x, y + 0.5);
}

export function fillBox(
  ctx: Context2D,
  [left, top, right, bottom]: Rect,
  radius: number,
  fill: string,
  edge?: string,
): void {
  ctx.beginPath();
  ctx.roundRect(left, top, right - left, bottom - top, radius);
  ctx.fillStyle = fill;
  ctx.fill();
  if (!edge) return;
  ctx.lineWidth = 2;
  ctx.strokeStyle = edge;
  ctx.stroke();
}

/** Draws a wedge from a label to its subject, stopping `short` pixels before the subject. */
export function drawTail(ctx: Context2D, box: Rect, [x, y]: Point, colour: string, width: number, short = 0): void {
  const inset = Math.min(16, (box[3] - box[1]) / 2);
  const [centreX] = rectCentre(box);
  const fromX = box[2] - box[0] > 2 * inset ? clamp(x, box[0] + inset, box[2] - inset) : centreX;
  const fromY = clamp(y, box[1] + inset, box[3] - inset);
  const length = Math.hypot(x - fromX, y - fromY) || 1;
  const [dx, dy] = [(x - fromX) / length, (y - fromY) / length];
  ctx.beginPath();
  ctx.moveTo(fromX - dy * width, fromY + dx * width);
  ctx.lineTo(x - dx * short, y - dy * short);
  ctx.lineTo(fromX + dy * width, fromY - dx * width);
  ctx.fillStyle = colour;
  ctx.fill();
}

/** Wraps text into lines. It breaks inside a word only if the word is too long for a line. */
export function wrap(ctx: Context2D, text: string, style: string, width: number): string[] {
  ctx.font = style;
  const fits = (line: string): boolean => ctx.measureText(line).width <= width;
  const lines = [""];
  for (const word of text.trim().split(/\s+/)) {
    const joined = `${lines.at(-1)} ${word}`.trim();
    if (fits(joined)) lines[lines.length - 1] = joined;
    else if (fits(word)) lines.push(word);
    else {
      for (const character of ` ${word}`) {
        if (!fits(lines.at(-1) + character)) lines.push("");
        lines[lines.length - 1] += character;
      }
    }
  }
  return lines;
}
