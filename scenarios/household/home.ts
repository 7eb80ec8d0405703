import type { Box } from "../../sim/house/box.js";
import { Layout } from "../../sim/house/layout.js";
import { REACH_MARGIN, sightPoint } from "../../sim/house/placement.js";
import { distanceBetween, type Point, type Vector } from "../../sim/math.js";
import { Random } from "../../sim/random.js";
import { EYE_HEIGHT, type Furniture, type House } from "../../sim/scenario/schema.js";
import { type RoomType, traitsOf } from "../catalogue/furniture.js";
import { generateHouse } from "../house/generate.js";
import type { Range } from "../house/plots.js";
import { Slots } from "../house/slots.js";
import { REACH, STATE_REACH } from "./task.js";

const ROOMS: readonly RoomType[] = ["kitchen", "bathroom", "bedroom", "living_room"];
const EXTRA_ROOMS: readonly RoomType[] = ["dining_room", "office", "hallway", "bedroom", "bathroom"];
const EXTRA_ROOM_COUNT: Range = [1, 4];
const ROOM_SPAN: Range = [3.8, 6];
/** How many objects a task puts in one piece, at most. */
const ROOM_INSIDE = 3;
/** The distance in metres from a piece to where an agent stands to use it. */
const STANDING_OFF = 0.4;
const LANDMARKS = ["sofa", "bed", "armchair", "wardrobe", "bookshelf"];

export type Relation = "on" | "inside";

/** The top or the inside of a piece of furniture. */
export interface FurnitureSite {
  readonly piece: Furniture;
  readonly relation: Relation;
  readonly roomType: RoomType;
  /** One position for each object that the place has room for. */
  readonly slots: readonly Vector[];
}

const tableOrClass = ({ class: kind }: Furniture): string => (kind.endsWith("_table") ? "table" : kind);

function drawExtraRooms(name: string): RoomType[] {
  const random = Random.of("household", name, "rooms");
  return random.shuffled(EXTRA_ROOMS).slice(0, random.integer(...EXTRA_ROOM_COUNT));
}

/** A house, with all that its tasks need to know of it. */
export class Home {
  readonly house: House;
  readonly slots: Slots;
  readonly places: readonly FurnitureSite[];
  /** Sets of places that have a short name: "the desk", "a counter in the kitchen", "a table in the office", "a bed". */
  readonly destinations: readonly (readonly FurnitureSite[])[];
  /** Sets of furniture that an instruction can name briefly, and that the human can get near enough to clean or switch. */
  readonly fixtures: readonly (readonly Furniture[])[];
  /** Large pieces, each the only one of its class in its room, with open floor before them. */
  readonly landmarks: readonly Furniture[];
  private readonly layout: Layout;

  /** `extras` are the rooms besides the four that every home has. */
  constructor(name: string, extras: readonly RoomType[] = drawExtraRooms(name)) {
    this.house = generateHouse({ name, rooms: [...ROOMS, ...extras], roomSpan: ROOM_SPAN, fitted: true });
    this.layout = Layout.of(this.house);
    this.slots = new Slots(this.house, REACH);
    this.places = this.house.furniture.flatMap((piece) => this.placesOf(piece));

    const inRooms = this.groupedBy((piece) => `${piece.room} ${piece.class}`);
    const wider = [
      ...this.groupedBy((piece) => `${piece.room} ${tableOrClass(piece)}`),
      ...this.groupedBy((piece) => piece.class),
    ];
    const named = [...new Map([...inRooms, ...wider].map((set) => [String(set.map((one) => one.name)), set])).values()];
    this.destinations = (["on", "inside"] as const).flatMap((relation) =>
      named.flatMap((pieces) => {
        const places = this.places.filter((place) => place.relation === relation && pieces.includes(place.piece));
        return places.length === pieces.length ? [places] : [];
      }),
    );
    this.fixtures = inRooms.filter((pieces) => pieces.every((piece) => this.isFixture(piece)));
    this.landmarks = inRooms
      .flatMap((pieces) => (pieces.length === 1 ? pieces : []))
      .filter((piece) => LANDMARKS.includes(piece.class) && this.isOpenInFront(piece));
  }

  boxOf(piece: Furniture): Box {
    return this.layout.furniture[this.house.furniture.indexOf(piece)]!;
  }

  roomTypeOf({ room }: Furniture): RoomType {
    return this.house.rooms.find(({ name }) => name === room)!.type as RoomType;
  }

  private groupedBy(keyOf: (piece: Furniture) => string): Furniture[][] {
    const groups = new Map<string, Furniture[]>();
    for (const piece of this.house.furniture) groups.set(keyOf(piece), [...(groups.get(keyOf(piece)) ?? []), piece]);
    return [...groups.values()];
  }

  private placesOf(piece: Furniture): FurnitureSite[] {
    const room = this.house.rooms.find(({ name }) => name === piece.room)!;
    const top = this.slots.of(room).tops.get(piece.name);
    const inside = piece.opens && this.isOpenInFront(piece) && Array<Vector>(ROOM_INSIDE).fill(piece.position);
    const roomType = room.type as RoomType;
    return [
      ...(top ? [{ piece, relation: "on", roomType, slots: top } as const] : []),
      ...(inside ? [{ piece, relation: "inside", roomType, slots: inside } as const] : []),
    ];
  }

  private isOpenInFront(piece: Furniture): boolean {
    const box = this.boxOf(piece);
    return this.layout.canStandAt(box.pointAt(0, box.halfDepth + STANDING_OFF));
  }

  private isFixture(piece: Furniture): boolean {
    const { cleanable, switchable } = traitsOf(piece.class);
    if (!cleanable && !switchable) return false;
    const box = this.boxOf(piece);
    const reach = STATE_REACH - REACH_MARGIN;
    if (box.top < EYE_HEIGHT) return this.layout.vantagePoint(sightPoint(box.x, box.top, box.z), reach) !== undefined;
    const centre: Point = [box.x, box.z];
    const point = this.layout.standingPointNear(centre, reach);
    if (!point || distanceBetween(point, centre) > reach) return false;
    return this.layout.plan.roomAt(...point) === this.layout.plan.indexOf(piece.room);
  }
}
