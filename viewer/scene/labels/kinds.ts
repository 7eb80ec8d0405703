// What each kind of label looks like.
import { distanceToRect, growRect, type Point, type Rect } from "../../../sim/math.js";
import { INK, TARGET, WARNING } from "../../palette.js";
import { BUBBLE_CHARACTERS } from "../../story/talk.js";
import { shortened } from "../../story/words.js";
import { BADGE_SIDE, type Badge, drawBadge } from "./badges.js";
import { font, type Pen, plate, tail, widthOf, wrap, write } from "./ink.js";
import { around, type Label, sharedArea } from "./layout.js";

const LONGEST_NAME = 28;
const LINE = 16;
const MOST_ICONS = 6;

export interface RoomSign {
  readonly name: string;
  readonly note: string;
  /** The goal still wants something in it. */
  readonly isWanted: boolean;
}

/** It sits on the wall at `anchor`, and slides along it to keep off whatever is there. */
export function roomLabel(pen: Pen, { name, note, isWanted }: RoomSign, anchor: Point, isSmall: boolean): Label {
  const [title, bold, plain] = [
    shortened(name, LONGEST_NAME),
    font(isSmall ? 10 : 11.5, 600),
    font(isSmall ? 9.5 : 11),
  ];
  const [line, padding] = isSmall ? [15, 5] : [19, 8];
  const width = Math.max(widthOf(pen, title, bold), widthOf(pen, note, plain)) + 2 * padding;
  const [x, y] = anchor;
  return {
    kind: "room",
    text: note ? `${name}: ${note}` : name,
    anchor,
    size: [width, note ? 2 * line - 5 : line],
    places: [0, -0.5, 1, 2].flatMap((down) =>
      [0, -0.3, 0.3, -0.7, 0.7].map((aside): Point => [x + aside * width, y + down * line]),
    ),
    draw(pen, box) {
      plate(pen, box, line / 2, isWanted ? TARGET : "#2b3242");
      write(pen, title, bold, isWanted ? INK : "#f1f3f8", box[0] + padding, box[1] + line / 2);
      write(pen, note, plain, isWanted ? INK : "#b9c2d6", box[0] + padding, box[1] + line * 1.2);
    },
  };
}

export function goalLabel(pen: Pen, text: string, anchor: Point, heardColour?: string): Label {
  const [shown, style] = [shortened(text, 2 * LONGEST_NAME), font(11.5, 700)];
  const size: Point = [widthOf(pen, shown, style) + 16, 20];
  return {
    kind: "goal",
    text,
    anchor,
    size,
    places: [anchor, ...around(anchor, size, [14, 34])],
    draw(pen, box) {
      pen.setLineDash(heardColour ? [4, 3] : []);
      plate(pen, box, 6, heardColour ? "#ffffff" : TARGET, heardColour);
      pen.setLineDash([]);
      write(pen, shown, style, INK, box[0] + 8, box[1] + 10);
    },
  };
}

/** The name of furniture that the goal mentions. */
export function furnitureLabel(pen: Pen, name: string, text: string, badges: readonly Badge[], anchor: Point): Label {
  const [shown, style] = [shortened(name, LONGEST_NAME), font(10.5, 600)];
  const width = widthOf(pen, shown, style);
  const size: Point = [width + 10 + badges.length * (BADGE_SIDE + 1), 17];
  return {
    kind: "furniture",
    text,
    anchor,
    size,
    places: around(anchor, size, [10, 24, 40]),
    drawTail: (pen, box) => tail(pen, box, anchor, TARGET, 4),
    draw(pen, box) {
      plate(pen, box, 5, TARGET);
      write(pen, shown, style, INK, box[0] + 5, box[1] + 8.5);
      badges.forEach((badge, index) => {
        drawBadge(pen, badge, [box[0] + width + 8 + index * (BADGE_SIDE + 1), box[1] + 2]);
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
    draw: (pen, box) => drawBadge(pen, "faucet", [box[0], box[1]], size[0]),
  };
}

export interface Pin {
  readonly text: string;
  readonly icon: CanvasImageSource;
  readonly isWanted: boolean;
  readonly heardColour: string | undefined;
  readonly isStale: boolean;
  readonly badges: readonly Badge[];
}

/** Round for what the goal wants, and square for a container. Hearsay has a broken edge in its teller's colour. */
export function pinLabel(pin: Pin, anchor: Point, side: number): Label {
  const { text, icon, isWanted, heardColour, isStale, badges } = pin;
  const size: Point = [side, side];
  const edge = heardColour ?? (isWanted ? TARGET : "#5b6478");
  return {
    kind: "object",
    text,
    anchor,
    size,
    places: around(anchor, size, [9, 22, 38]),
    drawTail: (pen, box) => tail(pen, box, anchor, heardColour ?? INK, 5, 3),
    draw(pen, box) {
      const radius = isWanted ? side / 2 : 6;
      plate(pen, box, radius, heardColour ? "#ffffff" : INK);
      pen.setLineDash(heardColour ? [4, 3] : []);
      plate(pen, growRect(box, -2), radius - 2, isWanted && !heardColour ? "#fff8d6" : "#f1f3f8", edge);
      pen.setLineDash([]);
      pen.drawImage(icon, box[0] + 3, box[1] + 3, side - 6, side - 6);
      badges.forEach((badge, index) => {
        const left = index % 2 ? box[2] + 3 - BADGE_SIDE : box[0] - 3;
        drawBadge(pen, badge, [left, index < 2 ? box[3] + 3 - BADGE_SIDE : box[1] - 3]);
      });
      if (!isStale) return;
      plate(pen, [box[2] - 10, box[1] - 2, box[2] + 2, box[1] + 10], 6, WARNING);
      write(pen, "!", font(10, 700), "#ffffff", box[2] - 5.7, box[1] + 4);
    },
  };
}

export interface Tag {
  readonly name: string;
  readonly note: string;
  readonly colour: string;
  readonly load: readonly { name: string; icon: CanvasImageSource }[];
}

export function agentLabel(pen: Pen, { name, note, colour, load }: Tag, anchor: Point, radius: number): Label {
  const [title, bold, plain] = [shortened(name, LONGEST_NAME), font(12.5, 700), font(11.5)];
  const remark = shortened(note, LONGEST_NAME);
  const icons = load.slice(0, MOST_ICONS);
  const titleWidth = widthOf(pen, title, bold) + 16;
  const remarkWidth = remark ? widthOf(pen, remark, plain) + 6 : 0;
  const rest = remarkWidth + icons.length * 19;
  const size: Point = [titleWidth + (rest && rest + 8), 23];
  return {
    kind: "agent",
    text: `${name}${note && `: ${note}`}${load.length > 0 ? `, carrying ${load.map((item) => item.name).join(", ")}` : ""}`,
    anchor,
    size,
    places: around(anchor, size, [radius + 6, radius + 24, radius + 48]),
    isEssential: true,
    drawTail: (pen, box) => tail(pen, box, anchor, colour, 5, radius * 0.8),
    draw(pen, box) {
      const middle = box[1] + 11.5;
      plate(pen, growRect(box, -1), 11, "#ffffff", colour);
      plate(pen, [box[0], box[1], box[0] + titleWidth, box[3]], 11.5, colour);
      write(pen, title, bold, "#ffffff", box[0] + 8, middle);
      write(pen, remark, plain, INK, box[0] + titleWidth + 5, middle);
      icons.forEach(({ icon }, index) => {
        pen.drawImage(icon, box[0] + titleWidth + remarkWidth + 2 + index * 19, middle - 9.5, 19, 19);
      });
    },
  };
}

export interface Speech {
  readonly speaker: string;
  readonly text: string;
  readonly colour: string;
  /** Where it was said. The bubble stays there while it is read, and its tail follows the speaker. */
  readonly origin: Point;
  /** Undefined if the speaker is not drawn. */
  readonly mouth: Point | undefined;
}

/** A bubble goes a pixel farther from its speaker to cover this many square pixels less of the house. */
const COVER_PER_PIXEL = 90;
/** A longer tail is drawn thin, so as to hide less. */
const LONG_TAIL = 70;

export function bubbleLabel(pen: Pen, speech: Speech, viewWidth: number, rooms: readonly Rect[]): Label {
  const { speaker, text, colour, origin, mouth } = speech;
  const style = font(12.5);
  const shown = (mouth ? "" : `${shortened(speaker, LONGEST_NAME)}: `) + shortened(text, BUBBLE_CHARACTERS);
  const lines = wrap(pen, shown, style, Math.min(viewWidth - 40, text.length > 120 ? 340 : 230));
  const size: Point = [Math.max(...lines.map((line) => widthOf(pen, line, style))) + 22, lines.length * LINE + 16];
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
    drawTail: (pen, box) =>
      mouth && tail(pen, box, mouth, colour, distanceToRect(...mouth, box) > LONG_TAIL ? 3 : 7, 14),
    draw(pen, box) {
      plate(pen, growRect(box, -1), 12, "#ffffff", colour);
      lines.forEach((line, index) => {
        write(pen, line, style, INK, box[0] + 11, box[1] + 8 + (index + 0.5) * LINE);
      });
    },
  };
}
