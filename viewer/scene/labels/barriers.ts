// The labels of doors and controls, and the line from a control to what it works.
import { type Point, rectCentre, type Vector } from "../../../sim/math.js";
import { controlColour } from "../../../sim/models/colours.js";
import type { Scenario } from "../../../sim/scenario/schema.js";
import { DARK, POSITIVE } from "../../common/palette.js";
import { listed, shortened } from "../../common/text.js";
import { targetOf } from "../../replay/secrets.js";
import { doorInWords } from "../../replay/states.js";
import { BUTTON_HEIGHT } from "../barrier-models.js";
import type { Context2D } from "../gpu.js";
import { CUTAWAY } from "../walls.js";
import { drawTail, drawText, fillBox, font, widthOf } from "./drawing.js";
import { around, type Label, type LabelFrame } from "./layout.js";

const MAX_TEXT_LENGTH = 30;

interface BarrierTag {
  readonly kind: "door" | "control";
  readonly name: string;
  readonly note: string;
  readonly colour: string;
  readonly anchor: Point;
}

function tagLabel(ctx: Context2D, { kind, name, note, colour, anchor }: BarrierTag): Label {
  const [title, remark] = [shortened(name, MAX_TEXT_LENGTH), shortened(note, MAX_TEXT_LENGTH)];
  const [bold, plain] = [font(10.5, 600), font(10)];
  const size: Point = [Math.max(widthOf(ctx, title, bold), widthOf(ctx, remark, plain)) + 14, note ? 30 : 19];
  return {
    kind,
    subject: name,
    text: note ? `${name}: ${note}` : name,
    anchor,
    size,
    places: around(anchor, size, [10, 24, 40]),
    drawTail: (ctx, box) => drawTail(ctx, box, anchor, colour, 4, 4),
    draw(ctx, box) {
      fillBox(ctx, box, 5, "#ffffff", colour);
      drawText(ctx, title, bold, DARK, box[0] + 7, box[1] + 9.5);
      drawText(ctx, remark, plain, DARK, box[0] + 7, box[1] + 21);
    },
  };
}

/** Where a door or a piece of furniture is. */
function positionOf({ doors = [], house }: Scenario, name: string | undefined): Vector | undefined {
  const door = doors.find((each) => each.name === name);
  if (!door) return house.furniture.find((piece) => piece.name === name)?.position;
  const [x, z] = rectCentre(house.doorways[door.doorway]!.area);
  return [x, CUTAWAY, z];
}

export function barrierLabels(ctx: Context2D, { timeline, tick, observer, project }: LabelFrame): Label[] {
  const { scenario } = timeline;
  const isMapped = (point: Point): boolean => timeline.agents[observer ?? -1]?.beliefs.hasMapped(point, tick) ?? true;
  const mappedDoors = (scenario.doors ?? []).filter(({ doorway }) =>
    isMapped(rectCentre(scenario.house.doorways[doorway]!.area)),
  );
  const mappedControls = (scenario.controls ?? []).filter(({ position }) => isMapped(position));
  const doors = mappedDoors.map((door) => {
    const { name } = door;
    const view = timeline.doorAt(name, tick, observer);
    // An observer may hold a door open from where it cannot see it.
    const pressing = observer === undefined ? undefined : timeline.holdOf(observer, tick).pressing;
    const isOutdated = !view.isOpen && pressing !== undefined && targetOf(timeline, pressing, observer, tick) === name;
    const note = isOutdated ? "shut when last seen" : doorInWords(door, view);
    const anchor = project(positionOf(scenario, name)!);
    return tagLabel(ctx, { kind: "door", name, note, anchor, colour: view.isOpen ? POSITIVE : "#5b6478" });
  });
  const controls = mappedControls.map(({ name, position: [x, z] }): Label => {
    const [target, pressers] = [targetOf(timeline, name, observer, tick), timeline.pressersOf(name, tick, observer)];
    const note = pressers.length > 0 ? `pressed by ${listed(pressers)}` : target ? `works ${target}` : "";
    const [anchor, colour] = [project([x, BUTTON_HEIGHT, z]), controlColour(name)];
    const label = tagLabel(ctx, { kind: "control", name, note, colour, anchor });
    const end = positionOf(scenario, target);
    if (!end || !isMapped([end[0], end[2]])) return label;
    const drawLink: Label["drawTail"] = (ctx, box) => {
      ctx.beginPath();
      ctx.moveTo(...anchor);
      ctx.lineTo(...project(end));
      ctx.setLineDash(pressers.length > 0 ? [] : [5, 5]);
      Object.assign(ctx, { lineWidth: pressers.length > 0 ? 3 : 2, strokeStyle: colour });
      ctx.stroke();
      ctx.setLineDash([]);
      label.drawTail!(ctx, box);
    };
    return { ...label, drawTail: drawLink };
  });
  return [...doors, ...controls];
}

/** Who may enter a room, unless everyone may. */
export function territoryNote({ agents }: Scenario, room: string): string | undefined {
  const barred = agents.filter(({ territory }) => territory?.includes(room) === false).map(({ name }) => name);
  const allowed = agents.map(({ name }) => name).filter((name) => !barred.includes(name));
  if (barred.length === 0) return undefined;
  return allowed.length === 1 ? `${allowed[0]} only` : `not for ${listed(barred, "or")}`;
}
