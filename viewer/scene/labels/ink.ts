import { clamp, type Point, type Rect, rectCentre } from "../../../sim/math.js";

export type Pen = CanvasRenderingContext2D;

export const font = (size: number, weight = 400): string =>
  `${weight} ${size}px -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Liberation Sans", sans-serif`;

export function widthOf(pen: Pen, text: string, style: string): number {
  pen.font = style;
  return Math.ceil(pen.measureText(text).width);
}

export function write(pen: Pen, text: string, style: string, colour: string, x: number, y: number): void {
  pen.font = style;
  pen.fillStyle = colour;
  pen.textBaseline = "middle";
  pen.fillText(text, x, y + 0.5);
}

export function plate(pen: Pen, [left, top, right, bottom]: Rect, radius: number, fill: string, edge?: string): void {
  pen.beginPath();
  pen.roundRect(left, top, right - left, bottom - top, radius);
  pen.fillStyle = fill;
  pen.fill();
  if (!edge) return;
  pen.lineWidth = 2;
  pen.strokeStyle = edge;
  pen.stroke();
}

/** A wedge from a label to what it is about, stopping `short` pixels before it. */
export function tail(pen: Pen, box: Rect, [x, y]: Point, colour: string, width: number, short = 0): void {
  const inset = Math.min(16, (box[3] - box[1]) / 2);
  const [centreX] = rectCentre(box);
  const fromX = box[2] - box[0] > 2 * inset ? clamp(x, box[0] + inset, box[2] - inset) : centreX;
  const fromY = clamp(y, box[1] + inset, box[3] - inset);
  const length = Math.hypot(x - fromX, y - fromY) || 1;
  const [dx, dy] = [(x - fromX) / length, (y - fromY) / length];
  pen.beginPath();
  pen.moveTo(fromX - dy * width, fromY + dx * width);
  pen.lineTo(x - dx * short, y - dy * short);
  pen.lineTo(fromX + dy * width, fromY - dx * width);
  pen.fillStyle = colour;
  pen.fill();
}

/** Breaks at spaces, and inside a word only if it is too long for a line. */
export function wrap(pen: Pen, text: string, style: string, width: number): string[] {
  pen.font = style;
  const fits = (line: string): boolean => pen.measureText(line).width <= width;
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
