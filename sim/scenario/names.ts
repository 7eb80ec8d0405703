import type { Furniture, House, Scenario } from "./schema.js";

export type EntityKind = "object" | "furniture" | "room";

interface HouseNames {
  readonly rooms: ReadonlySet<string>;
  readonly furniture: ReadonlyMap<string, Furniture>;
}

const byHouse = new WeakMap<House, HouseNames>();

function houseNamesOf(house: House): HouseNames {
  let names = byHouse.get(house);
  if (!names) {
    names = {
      rooms: new Set(house.rooms.map(({ name }) => name)),
      furniture: new Map(house.furniture.map((piece) => [piece.name, piece])),
    };
    byHouse.set(house, names);
  }
  return names;
}

/** What the names in a scenario stand for. A house's part is worked out once, since many tasks share it. */
export class Names {
  readonly rooms: HouseNames["rooms"];
  readonly furniture: HouseNames["furniture"];
  readonly objects: ReadonlySet<string>;

  constructor({ house, objects }: Scenario) {
    const { rooms, furniture } = houseNamesOf(house);
    this.rooms = rooms;
    this.furniture = furniture;
    this.objects = new Set(objects.map(({ name }) => name));
  }

  kindOf(name: string): EntityKind | undefined {
    if (this.objects.has(name)) return "object";
    if (this.furniture.has(name)) return "furniture";
    return this.rooms.has(name) ? "room" : undefined;
  }

  *things(): Iterable<string> {
    yield* this.objects;
    yield* this.furniture.keys();
  }

  *all(): Iterable<string> {
    yield* this.things();
    yield* this.rooms;
  }
}
