import { Box } from "../../sim/house/box.js";
import { Layout } from "../../sim/house/layout.js";
import { isReachable } from "../../sim/house/placement.js";
import { distanceToRect, growRect, type Rect, rectArea, round, type Vector } from "../../sim/math.js";
import { Random } from "../../sim/random.js";
import type { House, Room } from "../../sim/scenario/schema.js";
import { FURNITURE } from "../catalogue/furniture.js";
import { doorApproach } from "./furnish.js";

/** An object that stays within this many metres of its slot, however it is turned, touches nothing else. */
export const FLOOR_SLOT_RADIUS = 0.25;
export const SURFACE_SLOT_RADIUS = 0.15;

const FLOOR_SAMPLES_PER_SQUARE_METRE = 2.5;
/** Random points are sampled until a room has this many floor slots, or MAX_SAMPLES is reached. */
const MIN_FLOOR_SLOTS = 12;
const MAX_SAMPLES = 300;
const MAX_SLOTS_PER_PIECE = 6;
/** Extra metres between a slot and a doorway, so that the widest object clears the door posts. */
const DOOR_MARGIN = 0.1;
/** No slot is this near two solids at once, since an object there could block the gap between them. */
const NARROW_GAP = 0.6;
/** The size used to test a slot's visibility. If an object this small can be seen, any can. */
const SMALLEST_OBJECT: Vector = [0.01, 0.01, 0.01];

const SURFACES = new Set(Object.entries(FURNITURE).flatMap(([kind, { isSurface }]) => (isSurface ? [kind] : [])));

/** The places in a room where an object lies at rest and within reach. */
export interface RoomSlots {
  /** Slots on the floor, clear of doorways. An agent can stand on each. They may be near one another. */
  readonly floor: readonly Vector[];
  /** For each piece of furniture with a free top, its slots, which do not overlap. */
  readonly surfaces: readonly (readonly Vector[])[];
  /** The slots of `surfaces`, by the name of the piece. */
  readonly tops: ReadonlyMap<string, readonly Vector[]>;
}

/** Finds the slots of a generated house, each room's when they are first asked for. */
export class Slots {
  private readonly layout: Layout;
  private readonly byRoom = new Map<Room, RoomSlots>();

  constructor(
    readonly house: House,
    private readonly reach: number,
  ) {
    this.layout = Layout.of(house);
  }

  of(room: Room): RoomSlots {
    let slots = this.byRoom.get(room);
    if (!slots) {
      const random = Random.of("slots", this.house.name, room.name);
      const floor = room.areas.flatMap((area) => this.onFloor(area, random));
      const tops = new Map(this.onFurniture(room, random));
      slots = { floor, surfaces: [...tops.values()], tops };
      this.byRoom.set(room, slots);
    }
    return slots;
  }

  private inReach(slot: Vector): boolean {
    return isReachable(this.layout, new Box(slot, SMALLEST_OBJECT), this.reach);
  }

  private onFloor(area: Rect, random: Random): Vector[] {
    const around = growRect(area, NARROW_GAP);
    const solids = this.layout.solids.boxes.filter(
      ({ minX, minZ, maxX, maxZ }) => minX < around[2] && maxX > around[0] && minZ < around[3] && maxZ > around[1],
    );
    const approaches = this.house.doorways.map((doorway) => doorApproach(doorway.area));
    const [minX, minZ, maxX, maxZ] = growRect(area, -FLOOR_SLOT_RADIUS);
    const slots: Vector[] = [];
    const samples = rectArea(area) * FLOOR_SAMPLES_PER_SQUARE_METRE;
    for (let sample = 0; sample < samples || (slots.length < MIN_FLOOR_SLOTS && sample < MAX_SAMPLES); sample++) {
      const [x, z] = [round(random.between(minX, maxX)), round(random.between(minZ, maxZ))];
      if (approaches.some((approach) => distanceToRect(x, z, approach) < DOOR_MARGIN)) continue;
      const near = solids.filter((solid) => solid.distanceTo(x, z) < NARROW_GAP);
      if (near.length > 1 || near.some((solid) => solid.distanceTo(x, z) <= FLOOR_SLOT_RADIUS)) continue;
      if (this.layout.canStandAt([x, z])) slots.push([x, 0, z]);
    }
    return slots;
  }

  private onFurniture(room: Room, random: Random): [piece: string, slots: Vector[]][] {
    const pieces = this.house.furniture.flatMap((piece, i) =>
      piece.room === room.name ? [{ piece, box: this.layout.furniture[i]! }] : [],
    );
    return pieces
      .filter(({ piece }) => SURFACES.has(piece.class))
      .map(({ piece, box }): [string, Vector[]] => {
        const ornaments = pieces.filter((other) => Math.abs(other.box.bottom - box.top) < 0.01);
        const slots = random
          .shuffled(slotsOver(box, random))
          .filter(([x, , z]) => ornaments.every((ornament) => ornament.box.distanceTo(x, z) > SURFACE_SLOT_RADIUS))
          .slice(0, MAX_SLOTS_PER_PIECE)
          .filter((slot) => this.inReach(slot));
        return [piece.name, slots];
      })
      .filter(([, slots]) => slots.length > 0);
  }
}

/** Divides a top into cells that each hold a slot, and puts the slot anywhere in its cell. */
function slotsOver(top: Box, random: Random): Vector[] {
  const cellsAlong = (half: number): number => Math.floor(round(half / SURFACE_SLOT_RADIUS));
  const offset = (half: number, cell: number): number => {
    const halfCell = half / cellsAlong(half);
    return -half + (2 * cell + 1) * halfCell + random.between(-1, 1) * (halfCell - SURFACE_SLOT_RADIUS);
  };
  const slots: Vector[] = [];
  for (let column = 0; column < cellsAlong(top.halfWidth); column++) {
    for (let row = 0; row < cellsAlong(top.halfDepth); row++) {
      const [x, z] = top.pointAt(offset(top.halfWidth, column), offset(top.halfDepth, row));
      slots.push([round(x), round(top.top), round(z)]);
    }
  }
  return slots;
}
