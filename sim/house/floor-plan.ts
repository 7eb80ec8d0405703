import { distanceBetween, distanceToRect, minBy, type Point, rectArea, rectCentre } from "../math.js";
import type { Doorway, Room } from "../scenario/schema.js";

const plans = new WeakMap<readonly Room[], FloorPlan>();

/** Rooms and doorways without furniture: what every agent knows of a house from the start. Rooms go by index. */
export class FloorPlan {
  /** For each room, the centre of its largest area. */
  readonly centres: readonly Point[];
  /** For each room, in square metres. */
  readonly sizes: readonly number[];
  private readonly indexByName: ReadonlyMap<string, number>;
  private readonly doors: readonly Point[];
  private readonly doorsOfRoom: readonly (readonly number[])[];
  private readonly doorToDoor: Float64Array;

  static of({ rooms, doorways }: { rooms: readonly Room[]; doorways: readonly Doorway[] }): FloorPlan {
    let plan = plans.get(rooms);
    if (plan?.doorways !== doorways) {
      plan = new FloorPlan(rooms, doorways);
      plans.set(rooms, plan);
    }
    return plan;
  }

  private constructor(
    readonly rooms: readonly Room[],
    readonly doorways: readonly Doorway[],
  ) {
    this.centres = rooms.map(({ areas }) => rectCentre(minBy(areas, (area) => -rectArea(area))!));
    this.sizes = rooms.map(({ areas }) => areas.reduce((sum, area) => sum + rectArea(area), 0));
    this.indexByName = new Map(rooms.map(({ name }, index) => [name, index]));
    this.doors = doorways.map(({ area }) => rectCentre(area));
    this.doorsOfRoom = rooms.map(({ name }) => doorways.flatMap((door, i) => (door.rooms.includes(name) ? [i] : [])));
    this.doorToDoor = this.linkDoors();
  }

  private linkDoors(): Float64Array {
    const count = this.doors.length;
    const table = new Float64Array(count * count).fill(Infinity);
    for (const doors of this.doorsOfRoom) {
      for (const a of doors)
        for (const b of doors) table[a * count + b] = distanceBetween(this.doors[a]!, this.doors[b]!);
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

  indexOf(roomName: string): number | undefined {
    return this.indexByName.get(roomName);
  }

  /** The room that holds a point or, in a doorway or a wall, the nearest. */
  roomAt(x: number, z: number): number {
    let nearest = 0;
    let least = Infinity;
    for (let index = 0; index < this.rooms.length && least > 0; index++) {
      const distance = this.distanceToRoom(x, z, index);
      if (distance < least) {
        least = distance;
        nearest = index;
      }
    }
    return nearest;
  }

  /** In a straight line; 0 inside. */
  distanceToRoom(x: number, z: number, room: number): number {
    let least = Infinity;
    for (const area of this.rooms[room]!.areas) least = Math.min(least, distanceToRect(x, z, area));
    return least;
  }

  /** The walk between two points by way of doorways, ignoring furniture. Pass the rooms when they are known. */
  distance(from: Point, to: Point, fromRoom = this.roomAt(...from), toRoom = this.roomAt(...to)): number {
    if (fromRoom === toRoom) return distanceBetween(from, to);
    let least = Infinity;
    for (const exit of this.doorsOfRoom[fromRoom]!) {
      const toExit = distanceBetween(from, this.doors[exit]!);
      for (const entry of this.doorsOfRoom[toRoom]!) {
        const toEntry = toExit + this.doorToDoor[exit * this.doors.length + entry]!;
        if (toEntry < least) least = Math.min(least, toEntry + distanceBetween(this.doors[entry]!, to));
      }
    }
    return least;
  }
}
