// What each kind of label looks like.

import { distanceToRect, growRect, type Point, type Rect } from "../../../sim/math.js";
import { DARK, TARGET, WARNING } from "../../common/palette.js";
import { shortened } from "../../common/text.js";
import { MAX_BUBBLE_CHARACTERS } from "../../replay/speech.js";
import type { Context2D } from "../gpu.js";
import { sharedArea } from "../walls.js";
import { BADGE_SIDE, type Badge, drawBadge } from "./badges.js";
import { drawTail, drawText, fillBox, font, widthOf, wrap } from "./drawing.js";
import { around, type Label } from "./layout.js";

const MAX_NAME_LENGTH = 28;
const LINE = 16;
const MAX_ICONS = 6;

export interface RoomLabelText {
  readonly name: string;
  readonly note: string;
  /** Whether an unmet proposition names this room. */
  readonly isWanted: boolean;
}

/** A room's name. It sits on the wall at `anchor`, and slides along the wall to avoid other labels. */
export function roomLabel(
  ctx: Context2D,
  { name, note, isWanted }: RoomLabelText,
  anchor: Point,
  isSmall: boolean,
): Label {
  const [title, bold, plain] = [
    shortened(name, MAX_NAME_LENGTH),
    font(isSmall ? 10 : 11.5, 600),
    font(isSmall ? 9.5 : 11),
  ];
  const [line, padding] = isSmall ? [15, 5] : [19, 8];
  const width = Math.max(widthOf(ctx, title, bold), widthOf(ctx, note, plain)) + 2 * padding;
  const [x, y] = anchor;
  return {
    kind: "room",
    text: note ? `${name}: ${note}` : name,
    anchor,
    size: [width, note ? 2 * line - 5 : line],
    places: [0, -0.5, 1, 2].flatMap((down) =>
      [0, -0.3, 0.3, -0.7, 0.7].map((aside): Point => [x + aside * width, y + down * line]),
    ),
    draw(ctx, box) {
      fillBox(ctx, box, line / 2, isWanted ? TARGET : "#2b3242");
      drawText(ctx, title, bold, isWanted ? DARK : "#f1f3f8", box[0] + padding, box[1] + line / 2);
      drawText(ctx, note, plain, isWanted ? DARK : "#b9c2d6", box[0] + padding, box[1] + line * 1.2);
    },
  };
}

export function goalLabel(ctx: Context2D, text: string, anchor: Point, heardColour?: string): Label {
  const [shown, style] = [shortened(text, 2 * MAX_NAME_LENGTH), font(11.5, 700)];
  const size: Point = [widthOf(ctx, shown, style) + 16, 20];
  return {
    kind: "goal",
    text,
    anchor,
    size,
    places: [anchor, ...around(anchor, size, [14, 34])],
    draw(ctx, box) {
      ctx.setLineDash(heardColour ? [4, 3] : []);
      fillBox(ctx, box, 6, heardColour ? "#ffffff" : TARGET, heardColour);
      ctx.setLineDash([]);
      drawText(ctx, shown, style, DARK, box[0] + 8, box[1] + 10);
    },
  };
}

/** The name of furniture that the goal mentions. */
export function furnitureLabel(
  ctx: Context2D,
  name: string,
  text: string,
  badges: readonly Badge[],
  anchor: Point,
): Label {
  const [shown, style] = [shortened(name, MAX_NAME_LENGTH), font(10.5, 600)];
  const width = widthOf(ctx, shown, style);
  const size: Point = [width + 10 + badges.length * (BADGE_SIDE + 1), 17];
  return {
    kind: "furniture",
    text,
    anchor,
    size,
    places: around(anchor, size, [10, 24, 40]),
    drawTail: (ctx, box) => drawTail(ctx, box, anchor, TARGET, 4),
    draw(ctx, box) {
      fillBox(ctx, box, 5, TARGET);
      drawText(ctx, shown, style, DARK, box[0] + 5, box[1] + 8.5);
      badges.forEach((badge, index) => {
        drawBadge(ctx, badge, [box[0] + width + 8 + index * (BADGE_SIDE + 1), box[1] + 2]);
      });
    },
  };
}

export function faucetLabel(name: string, anchor: Point): Label {
  const size: Point = [17, 17];
  return {
    kind: "faucet",
    text: `${name} has a faucet`,
    anchor,
    size,
    places: around(anchor, size, [6, 16]),
    draw: (ctx, box) => drawBadge(ctx, "faucet", [box[0], box[1]], size[0]),
  };
}

export interface ObjectPin {
  readonly text: string;
  readonly icon: CanvasImageSource;
  readonly isWanted: boolean;
  readonly heardColour: string | undefined;
  readonly isStale: boolean;
  readonly badges: readonly Badge[];
}

/** An object's pin: round if the goal needs it, else square. Hearsay has a dashed edge in the speaker's colour. */
export function pinLabel(pin: ObjectPin, anchor: Point, side: number): Label {
  const { text, icon, isWanted, heardColour, isStale, badges } = pin;
  const size: Point = [side, side];
  const edge = heardColour ?? (isWanted ? TARGET : "#5b6478");
  return {
    kind: "object",
    text,
    anchor,
    size,
    places: around(anchor, size, [9, 22, 38]),
    drawTail: (ctx, box) => drawTail(ctx, box, anchor, heardColour ?? DARK, 5, 3),
    draw(ctx, box) {
      const radius = isWanted ? side / 2 : 6;
      fillBox(ctx, box, radius, heardColour ? "#ffffff" : DARK);
      ctx.setLineDash(heardColour ? [4, 3] : []);
      fillBox(ctx, growRect(box, -2), radius - 2, isWanted && !heardColour ? "#fff8d6" : "#f1f3f8", edge);
      ctx.setLineDash([]);
      ctx.drawImage(icon, box[0] + 3, box[1] + 3, side - 6, side - 6);
      badges.forEach((badge, index) => {
        const left = index % 2 ? box[2] + 3 - BADGE_SIDE : box[0] - 3;
        drawBadge(ctx, badge, [left, index < 2 ? box[3] + 3 - BADGE_SIDE : box[1] - 3]);
      });
      if (!isStale) return;
      fillBox(ctx, [box[2] - 10, box[1] - 2, box[2] + 2, box[1] + 10], 6, WARNING);
      drawText(ctx, "!", font(10, 700), "#ffffff", box[2] - 5.7, box[1] + 4);
    },
  };
}

export interface AgentTag {
  readonly name: string;
  readonly note: string;
  readonly colour: string;
  readonly load: readonly { name: string; icon: CanvasImageSource }[];
}

export function agentLabel(
  ctx: Context2D,
  { name, note, colour, load }: AgentTag,
  anchor: Point,
  radius: number,
): Label {
  const [title, bold, plain] = [shortened(name, MAX_NAME_LENGTH), font(12.5, 700), font(11.5)];
  const remark = shortened(note, MAX_NAME_LENGTH);
  const icons = load.slice(0, MAX_ICONS);
  const titleWidth = widthOf(ctx, title, bold) + 16;
  const remarkWidth = remark ? widthOf(ctx, remark, plain) + 6 : 0;
  const rest = remarkWidth + icons.length * 19;
  const size: Point = [titleWidth + (rest && rest + 8), 23];
  return {
    kind: "agent",
    text: `${name}${note && `: ${note}`}${load.length > 0 ? `, carrying ${load.map((item) => item.name).join(", ")}` : ""}`,
    anchor,
    size,
    places: around(anchor, size, [radius + 6, radius + 24, radius + 48]),
    isEssential: true,
    drawTail: (ctx, box) => drawTail(ctx, box, anchor, colour, 5, radius * 0.8),
    draw(ctx, box) {
      const middle = box[1] + 11.5;
      fillBox(ctx, growRect(box, -1), 11, "#ffffff", colour);
      fillBox(ctx, [box[0], box[1], box[0] + titleWidth, box[3]], 11.5, colour);
      drawText(ctx, title, bold, "#ffffff", box[0] + 8, middle);
      drawText(ctx, remark, plain, DARK, box[0] + titleWidth + 5, middle);
      icons.forEach(({ icon }, index) => {
        ctx.drawImage(icon, box[0] + titleWidth + remarkWidth + 2 + index * 19, middle - 9.5, 19, 19);
      });
    },
  };
}

export interface SpeechBubble {
  readonly speaker: string;
  readonly text: string;
  readonly colour: string;
  /** Where the message was spoken. The bubble stays there while it is read, and its tail follows the speaker. */
  readonly origin: Point;
  /** Where the speaker is now, or undefined if the speaker is not drawn. */
  readonly mouth: Point | undefined;
}

/** In placing a bubble, covering this many square pixels of the house costs as much as one pixel of distance. */
const COVER_PER_PIXEL = 90;
/** A bubble's tail that is longer than this many pixels is drawn thin, so that it hides less. */
const LONG_TAIL = 70;

export function bubbleLabel(ctx: Context2D, speech: SpeechBubble, viewWidth: number, rooms: readonly Rect[]): Label {
  const { speaker, text, colour, origin, mouth } = speech;
  const style = font(12.5);
  const shown = (mouth ? "" : `${shortened(speaker, MAX_NAME_LENGTH)}: `) + shortened(text, MAX_BUBBLE_CHARACTERS);
  const lines = wrap(ctx, shown, style, Math.min(viewWidth - 40, text.length > 120 ? 340 : 230));
  const size: Point = [Math.max(...lines.map((line) => widthOf(ctx, line, style))) + 22, lines.length * LINE + 16];
  const cost = (box: Rect): number => {
    const covered = rooms.reduce((sum, room) => sum + sharedArea(room, box), 0);
    return distanceToRect(...origin, box) + covered / COVER_PER_PIXEL;
  };
  return {
    kind: "bubble",
    text: `${speaker}: ${text}`,
    anchor: mouth ?? origin,
    size,
    places: around(origin, size, [26, 50, 75, 100, 125, 155, 190, 240]),
    cost,
    isEssential: true,
    drawTail: (ctx, box) =>
      mouth && drawTail(ctx, box, mouth, colour, distanceToRect(...mouth, box) > LONG_TAIL ? 3 : 7, 14),
    draw(ctx, box) {
      fillBox(ctx, growRect(box, -1), 12, "#ffffff", colour);
      lines.forEach((line, index) => {
        drawText(ctx, line, style, DARK, box[0] + 11, box[1] + 8 + (index + 0.5) * LINE);
      });
    },
  };
}
