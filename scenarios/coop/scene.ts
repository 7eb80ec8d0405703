// The part of a coop task that every agent could see: objects, a load, doors, buttons and where agents start.
// It is complete before any secret is drawn, so that nothing in it can give one away.
import { Box } from "../../sim/house/box.js";
import { distanceBetween, floorPoint, type Point, round, type Vector } from "../../sim/math.js";
import type { Random } from "../../sim/random.js";
import { COLOURS, type Control, type Door, type SceneObject } from "../../sim/scenario/schema.js";
import { type Category, ITEM_CLASSES, ITEMS, type ItemClass } from "../catalogue/items.js";
import { LOADS } from "../catalogue/loads.js";
import type { FurnitureSite, Home } from "../household/home.js";
import { objectAt } from "../household/setting.js";
import { storageFor } from "../household/themes.js";
import type { Start } from "../transport/task.js";
import { buttonSpots, type DeadEnd } from "./doors.js";
import type { Removal } from "./loads.js";
import { exitsOf, isDeepIn, type NamedPlace, namedPlaces } from "./places.js";

/** The classes that come in several colours. */
const COLOURED: readonly ItemClass[] = [
  ...(["mug", "cup", "bowl", "plate", "jug", "book", "notebook", "folder", "toy_car", "toy_train"] as const),
  ...(["towel", "sweater", "shirt", "scarf", "hat", "purse", "vase", "candle", "cushion", "lantern"] as const),
];
const CLASSES_IN_A_TASK = 4;
const COLOURS_OF_A_CLASS = 3;
const HIDDEN_CHANCE = 0.15;
const BUTTONS = 3;
/** In metres: how far an agent starts from a load, and from another agent. */
const START_GAP = 0.7;

/** The categories that an instruction can name, each with its plural noun. */
export const CATEGORY_NOUNS = {
  toy: "toys",
  toiletry: "toiletries",
  laundry: "clothes",
  stationery: "stationery",
  electronics: "gadgets",
} as const satisfies Partial<Record<Category, string>>;
/** Members of those categories that their noun does not clearly cover, or that roll. */
const NOT_IN_GROUPS: readonly ItemClass[] = ["ball", "towel", "hair_dryer", "flashlight"];

export interface PlacedObject {
  readonly object: SceneObject;
  readonly site: FurnitureSite;
}

/** All the objects of one category, lying together. */
export interface Group {
  readonly category: keyof typeof CATEGORY_NOUNS;
  readonly members: readonly PlacedObject[];
}

export class Scene {
  readonly objects: SceneObject[] = [];
  readonly doors: Door[] = [];
  readonly controls: Control[] = [];
  /** The objects that are told apart by colour. Only these are in secrets. */
  readonly coloured: PlacedObject[] = [];
  private readonly freeSlots = new Map<FurnitureSite, Vector[]>();
  private readonly starts: Point[] = [];
  private loadBox: Box | undefined = undefined;
  private category: Category | undefined = undefined;

  constructor(
    readonly home: Home,
    readonly random: Random,
  ) {}

  /** How many more objects a site has room for. */
  roomAt(site: FurnitureSite): number {
    return (this.freeSlots.get(site) ?? site.slots).length;
  }

  placeOf(site: FurnitureSite): NamedPlace | undefined {
    return namedPlaces(this.home).find(({ sites }) => sites.includes(site));
  }

  addLoad({ kind, pose }: Removal): SceneObject {
    const { size, mass } = LOADS[kind];
    const colour = this.random.pick(COLOURS);
    const position: Vector = [round(pose.x), 0, round(pose.z)];
    const load: SceneObject = {
      name: `${colour}_${kind}`,
      class: kind,
      position,
      size: [...size],
      yaw: pose.yaw,
      shape: "box",
      mass,
      colour,
      capacity: 0,
    };
    this.loadBox = new Box(position, size, pose.yaw);
    this.objects.push(load);
    return load;
  }

  addDoor({ doorway }: DeadEnd, opensBy: Door["opensBy"], key?: string): Door {
    const door = { name: `door_${this.doors.length + 1}`, doorway, opensBy, ...(key && { key }), isOpen: false };
    this.doors.push(door);
    return door;
  }

  /** Puts buttons that work nothing on the walls of these rooms, in different rooms where there are enough. */
  addButtons(rooms: readonly string[]): boolean {
    const { random, home } = this;
    const order = random.shuffled(rooms);
    for (const [index, colour] of random.shuffled(COLOURS).slice(0, BUTTONS).entries()) {
      const isFree = (spot: Point): boolean =>
        this.controls.every(({ position }) => distanceBetween(position, spot) > 1) &&
        (this.loadBox?.distanceTo(...spot) ?? Infinity) > 1.5;
      const room = [...order.slice(index), ...order].find((each) => buttonSpots(home, each).some(isFree));
      if (!room) return false;
      this.controls.push({
        name: `${colour}_button`,
        room,
        position: [...random.pick(buttonSpots(home, room).filter(isFree))],
      });
    }
    return true;
  }

  /** Puts a few objects of one category on one surface in these rooms. The house then has no others of that category. */
  addGroup(rooms: readonly string[], count: number): Group | undefined {
    const { random } = this;
    const sites = this.sitesIn(rooms).filter(
      (site) => site.relation === "on" && this.roomAt(site) >= count && this.placeOf(site)?.sites.length === 1,
    );
    if (sites.length === 0) return undefined;
    const site = random.pick(sites);
    const category = random.pick(Object.keys(CATEGORY_NOUNS) as Group["category"][]);
    this.category = category;
    const kinds = ITEM_CLASSES.filter((kind) => ITEMS[kind].category === category && !NOT_IN_GROUPS.includes(kind));
    return {
      category,
      members: random
        .shuffled(kinds)
        .slice(0, count)
        .map((kind) => this.put(`${kind}_1`, kind, site)),
    };
  }

  addKey(rooms: readonly string[]): PlacedObject | undefined {
    const sites = this.sitesIn(rooms).filter((site) => site.relation === "on" && this.placeOf(site));
    return sites.length > 0 ? this.put("keys_1", "keys", this.random.pick(sites)) : undefined;
  }

  /** Deals the coloured objects out in turn to sets of rooms, where they cannot be reached from outside the set. */
  addColoured(zones: readonly (readonly string[])[], hiddenChance = HIDDEN_CHANCE): void {
    const { random } = this;
    const kinds = random
      .shuffled(COLOURED.filter((kind) => ITEMS[kind].category !== this.category))
      .slice(0, CLASSES_IN_A_TASK);
    const objects = kinds.flatMap((kind) =>
      random
        .shuffled(COLOURS)
        .slice(0, COLOURS_OF_A_CLASS)
        .map((colour) => ({ kind, colour })),
    );
    const sitesByZone = zones.map((zone) => this.sitesIn(zone));
    random.shuffled(objects).forEach(({ kind, colour }, index) => {
      // One slot of each site is kept free, since any site may be the answer to a secret.
      const free = sitesByZone[index % zones.length]!.filter((site) => this.roomAt(site) > 1 && suits(kind, site));
      const relation = random.chance(hiddenChance) ? "inside" : "on";
      const preferred = free.filter((site) => site.relation === relation);
      if (free.length === 0) return;
      this.coloured.push(
        this.put(`${colour}_${kind}`, kind, random.pick(preferred.length > 0 ? preferred : free), { colour }),
      );
    });
  }

  /** A place for an agent to start, in one of these rooms. */
  start(rooms: readonly string[]): Required<Start> {
    const { home, random } = this;
    const isFree = (point: Point): boolean =>
      (this.loadBox?.distanceTo(...point) ?? Infinity) > START_GAP &&
      this.starts.every((other) => distanceBetween(other, point) > START_GAP);
    const room = random
      .shuffled(home.house.rooms.filter(({ name }) => rooms.includes(name)))
      .find((each) => home.slots.of(each).floor.map(floorPoint).some(isFree))!;
    const position = random.pick(home.slots.of(room).floor.map(floorPoint).filter(isFree));
    this.starts.push(position);
    return { position, heading: random.integer(-180, 179) };
  }

  private sitesIn(rooms: readonly string[]): FurnitureSite[] {
    const exits = exitsOf(this.home, rooms);
    return this.home.places.filter((site) => this.roomAt(site) > 0 && isDeepIn(this.home, rooms, exits, site));
  }

  private put(name: string, kind: ItemClass, site: FurnitureSite, extra: Partial<SceneObject> = {}): PlacedObject {
    if (!this.freeSlots.has(site)) this.freeSlots.set(site, this.random.shuffled(site.slots));
    const position = this.freeSlots.get(site)!.pop()!;
    const spot = site.relation === "on" ? { position } : { position, within: site.piece.name };
    const { needsWashing: _, ...plain } = objectAt(spot, name, kind, spot.within ? 0 : this.random.integer(-180, 179));
    const object = { ...plain, ...extra };
    this.objects.push(object);
    return { object, site };
  }
}

/** Whether anyone would keep an object of this class there. */
export function suits(kind: ItemClass, { relation, piece, roomType }: FurnitureSite): boolean {
  const storage: readonly string[] = storageFor(kind);
  if (relation === "inside" && !storage.includes(piece.class)) return false;
  return (
    roomType !== "bathroom" || !["tableware", "reading", "stationery", "electronics"].includes(ITEMS[kind].category)
  );
}
