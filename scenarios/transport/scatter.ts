import { norm, type Vector } from "../../sim/math.js";
import type { Random } from "../../sim/random.js";
import type { Room } from "../../sim/scenario/schema.js";
import { FLOOR_SLOT_RADIUS, type Slots } from "../house/slots.js";

/** These values put about a third of the small objects on the floor, as in TDW-MAT's train episodes. */
const FLOOR_CHANCE = 0.45;
const CLUSTER_SIZES = [1, 1, 1, 1, 1, 2, 2, 3];
/** The least distance in metres between any two things on the floor, agents included. */
const FLOOR_SPACING = 2 * FLOOR_SLOT_RADIUS + 0.2;

/** The first item that suits, searching cyclically from a random index. */
function findFrom<Item>(items: readonly Item[], random: Random, suits: (item: Item) => boolean): Item | undefined {
  const start = random.integer(0, items.length - 1);
  for (let step = 0; step < items.length; step++) {
    const item = items[(start + step) % items.length]!;
    if (suits(item)) return item;
  }
  return undefined;
}

/** Hands out the slots of a house for one task, each at most once. */
export class Scatter {
  private readonly onFloor: Vector[] = [];
  private readonly onFurniture = new Set<Vector>();

  constructor(private readonly slots: Slots) {}

  /** A place on the floor of the first of these rooms that has one left. */
  floorPlace(rooms: readonly Room[], random: Random): Vector {
    return this.inFirstRoom(rooms, (room) => this.takeFloor(room, random))[0]!;
  }

  /** Up to `most` places that lie together, in the first of these rooms that has any left. */
  cluster(rooms: readonly Room[], most: number, random: Random): Vector[] {
    const size = Math.min(most, random.pick(CLUSTER_SIZES));
    const prefersFloor = random.chance(FLOOR_CHANCE);
    return this.inFirstRoom(rooms, (room) =>
      prefersFloor
        ? (this.takeFloor(room, random) ?? this.takeSurface(room, size, random))
        : (this.takeSurface(room, size, random) ?? this.takeFloor(room, random)),
    );
  }

  private inFirstRoom(rooms: readonly Room[], take: (room: Room) => Vector[] | undefined): Vector[] {
    for (const room of rooms) {
      const places = take(room);
      if (places) return places;
    }
    throw new RangeError(`${this.slots.house.name} has no place left for another object.`);
  }

  private takeFloor(room: Room, random: Random): Vector[] | undefined {
    const place = findFrom(this.slots.of(room).floor, random, (slot) =>
      this.onFloor.every((other) => norm(slot[0] - other[0], slot[2] - other[2]) >= FLOOR_SPACING),
    );
    if (!place) return undefined;
    this.onFloor.push(place);
    return [place];
  }

  private takeSurface(room: Room, size: number, random: Random): Vector[] | undefined {
    const isFree = (slot: Vector): boolean => !this.onFurniture.has(slot);
    const top = findFrom(this.slots.of(room).surfaces, random, (slots) => slots.some(isFree));
    if (!top) return undefined;
    const places = random.shuffled(top.filter(isFree)).slice(0, size);
    for (const place of places) this.onFurniture.add(place);
    return places;
  }
}
