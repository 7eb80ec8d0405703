import { InputError, quote } from "../../sim/errors.js";
import { Layout } from "../../sim/house/layout.js";
import { type Rect, rectCentre, round } from "../../sim/math.js";
import { Random } from "../../sim/random.js";
import type { Furniture, House } from "../../sim/scenario/schema.js";
import { defineHouse } from "../../sim/validation/define.js";
import { FURNITURE, type RoomType, traitsOf } from "../catalogue/furniture.js";
import { numbered } from "../names.js";
import { drawDoors, privacyViolations } from "./doors.js";
import { furnish } from "./furnish.js";
import { drawPlots, type Range } from "./plots.js";

export interface HouseOptions {
  /** The house's name, which is also its seed: the same options always give the same house. */
  name: string;
  /** One entry for each room, with at least one that is not a hallway. Hallways join into one corridor. */
  rooms: readonly RoomType[];
  /** The least and most metres across a room, from 3.2 up. Bathrooms and hallways are narrower. */
  roomSpan: Range;
  /** Whether cupboards and the like open and sinks have faucets, as household tasks need. */
  fitted?: boolean;
}

const ATTEMPTS = 200;
/** After this many attempts, a plan is accepted even if its only way to some room is through a bedroom or bathroom. */
const ATTEMPTS_AT_PRIVACY = 100;

const inMetres = (area: Rect): Rect => [
  round(area[0] / 10),
  round(area[1] / 10),
  round(area[2] / 10),
  round(area[3] / 10),
];

function fittingsOf(furnitureClass: string): Pick<Furniture, "opens" | "faucet"> {
  const { opens, faucet } = traitsOf(furnitureClass);
  return { ...(opens && { opens }), ...(faucet && { faucet }) };
}

function drawHouse({ name, rooms: types, roomSpan, fitted }: HouseOptions, attempt: number): House | undefined {
  const stream = (...purpose: string[]): Random => Random.of("house", name, attempt, ...purpose);
  const plots = numbered(drawPlots(types, roomSpan, stream("plots")), ({ type }) => type, stream("room names"));
  const doors = drawDoors(plots, stream("doors"));
  if (!doors || (attempt < ATTEMPTS_AT_PRIVACY && privacyViolations(plots, doors) > 0)) return undefined;

  const furniture: Omit<Furniture, "name">[] = [];
  for (const [index, { name: room, type, area }] of plots.entries()) {
    const doorways = doors.filter(({ between }) => between.includes(index)).map((door) => inMetres(door.area));
    const pieces = furnish(type, inMetres(area), doorways, stream("furniture", room));
    if (!pieces) return undefined;
    for (const piece of pieces) {
      furniture.push({ ...piece, room, solid: FURNITURE[piece.class].solid, ...(fitted && fittingsOf(piece.class)) });
    }
  }
  return defineHouse({
    name,
    rooms: plots.map(({ name, type, area }) => ({ name, type, areas: [inMetres(area)] })),
    doorways: doors.map(({ between: [a, b], area }) => ({
      rooms: [plots[a]!.name, plots[b]!.name],
      area: inMetres(area),
    })),
    furniture: numbered(furniture, (piece) => piece.class, stream("furniture names")),
  });
}

/** Whether the navmesh reaches every doorway. Furnishing checks that only on a rough grid. */
function isWalkable(house: House): boolean {
  const layout = Layout.of(house);
  return house.doorways.every(({ area }) => layout.canStandAt(rectCentre(area)));
}

/** A furnished house in which every room can be walked to. Call `await init()` first. */
export function generateHouse(options: HouseOptions): House {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const house = drawHouse(options, attempt);
    if (house && isWalkable(house)) return house;
  }
  throw new InputError(`The rooms of ${quote(options.name)} cannot be laid out and furnished. Make them larger.`);
}
