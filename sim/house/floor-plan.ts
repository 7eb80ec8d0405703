import {
  distanceBetween,
  distanceToRect,
  growRect,
  isInRect,
  minBy,
  norm,
  type Point,
  type Rect,
  rectArea,
  rectCentre,
} from "../math.js";
import type { Doorway, Room } from "../scenario/schema.js";

/** Where a partial plan shows no way between two rooms, the walk is taken to be this many times the straight line. */
const UNSEEN_DETOUR = 1.5;

const plans = new WeakMap<readonly Room[], FloorPlan>();

/** Rooms and doorways without furniture: what every agent knows of a house from the start. Rooms go by index. */
export class FloorPlan {
  /** For each room, the centre of the largest of the rectangles that make up its floor. */
  readonly centres: readonly Point[];
  /** Each room's floor area, in square metres. */
  readonly sizes: readonly number[];
  private readonly indexByName: ReadonlyMap<string, number>;
  /** The rectangles of all rooms, copied out of the scenario because its frozen arrays are slow to read. */
  private readonly areas: readonly Rect[];
  private readonly roomOfArea: readonly number[];
  private readonly doorX: Float64Array;
  private readonly doorZ: Float64Array;
  private readonly doorsOfRoom: readonly (readonly number[])[];
  private readonly doorToDoor: Float64Array;

  /** `walls` is given with the part of a plan that an agent has seen, as in a briefing. */
  static of({
    rooms,
    doorways,
    walls,
  }: {
    rooms: readonly Room[];
    doorways: readonly Doorway[];
    walls?: readonly Rect[];
  }): FloorPlan {
    let plan = plans.get(rooms);
    if (plan?.doorways !== doorways) {
      plan = new FloorPlan(rooms, doorways, walls !== undefined);
      plans.set(rooms, plan);
    }
    return plan;
  }

  private constructor(
    readonly rooms: readonly Room[],
    readonly doorways: readonly Doorway[],
    readonly isPartial: boolean,
  ) {
    this.centres = rooms.map(({ areas }) => rectCentre(minBy(areas, (area) => -rectArea(area))!));
    this.sizes = rooms.map(({ areas }) => areas.reduce((sum, area) => sum + rectArea(area), 0));
    this.indexByName = new Map(rooms.map(({ name }, index) => [name, index]));
    this.areas = rooms.flatMap(({ areas }) => areas.map((area) => growRect(area, 0)));
    this.roomOfArea = rooms.flatMap(({ areas }, room) => areas.map(() => room));
    this.doorX = Float64Array.from(doorways, ({ area }) => rectCentre(area)[0]);
    this.doorZ = Float64Array.from(doorways, ({ area }) => rectCentre(area)[1]);
    this.doorsOfRoom = Array.from(rooms, ({ name }) =>
      doorways.flatMap((door, i) => (door.rooms.includes(name) ? [i] : [])),
    );
    this.doorToDoor = this.linkDoors();
  }

  private linkDoors(): Float64Array {
    const count = this.doorways.length;
    const table = new Float64Array(count * count).fill(Infinity);
    for (const doors of this.doorsOfRoom) {
      for (const a of doors)
        for (const b of doors) table[a * count + b] = this.toDoor(this.doorX[a]!, this.doorZ[a]!, b);
    }
    for (let via = 0; via < count; via++) {
      for (let a = 0; a < count; a++) {
        for (let b = 0; b < count; b++) {
          table[a * count + b] = Math.min(table[a * count + b]!, table[a * count + via]! + table[via * count + b]!);
        }
      }
    }
    return table;
  }

  private toDoor(x: number, z: number, door: number): number {
    return norm(this.doorX[door]! - x, this.doorZ[door]! - z);
  }

  indexOf(roomName: string): number | undefined {
    return this.indexByName.get(roomName);
  }

  /** The room that holds a point or, in a doorway or a wall, the nearest. */
  roomAt(x: number, z: number): number {
    const { areas } = this;
    for (let i = 0; i < areas.length; i++) if (isInRect(x, z, areas[i]!)) return this.roomOfArea[i]!;
    return this.roomNearest(x, z);
  }

  private roomNearest(x: number, z: number): number {
    let nearest = 0;
    let least = Infinity;
    for (let i = 0; i < this.areas.length; i++) {
      const gap = distanceToRect(x, z, this.areas[i]!);
      if (gap >= least) continue;
      least = gap;
      nearest = i;
    }
    return this.roomOfArea[nearest]!;
  }

  /** Whether a point is in a room. A doorway counts as in neither of its rooms. */
  contains(room: number, x: number, z: number): boolean {
    for (let i = 0; i < this.areas.length; i++) {
      if (this.roomOfArea[i] === room && isInRect(x, z, this.areas[i]!)) return true;
    }
    return false;
  }

  /** The straight-line distance from a point to a room, or 0 if the point is inside. */
  distanceToRoom(x: number, z: number, room: number): number {
    return Math.min(...this.rooms[room]!.areas.map((area) => distanceToRect(x, z, area)));
  }

  /** The walking distance between two points through doorways, ignoring furniture. Passing the rooms saves finding them. */
  distance(
    from: Point,
    to: Point,
    fromRoom = this.roomAt(from[0], from[1]),
    toRoom = this.roomAt(to[0], to[1]),
  ): number {
    if (fromRoom === toRoom) return distanceBetween(from, to);
    const exits = this.doorsOfRoom[fromRoom]!;
    const entries = this.doorsOfRoom[toRoom]!;
    let least = Infinity;
    for (let i = 0; i < exits.length; i++) {
      const toExit = this.toDoor(from[0], from[1], exits[i]!);
      for (let j = 0; j < entries.length; j++) {
        const toEntry = toExit + this.doorToDoor[exits[i]! * this.doorX.length + entries[j]!]!;
        if (toEntry < least) least = Math.min(least, toEntry + this.toDoor(to[0], to[1], entries[j]!));
      }
    }
    return least === Infinity && this.isPartial ? UNSEEN_DETOUR * distanceBetween(from, to) : least;
  }
}
