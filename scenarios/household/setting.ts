import { distanceBetween, distanceToRect, floorPoint, type Vector } from "../../sim/math.js";
import type { Random } from "../../sim/random.js";
import type { Room, SceneObject } from "../../sim/scenario/schema.js";
import { traitsOf } from "../catalogue/furniture.js";
import { ITEM_CLASSES, ITEMS, type ItemClass } from "../catalogue/items.js";
import { Scatter } from "../transport/scatter.js";
import type { Start } from "../transport/task.js";
import { drawAmount, type GoalDraft, newObjectSet, type ObjectSet } from "./draft.js";
import type { FurnitureSite } from "./home.js";
import type { GeneratedTask } from "./task.js";
import { storageFor } from "./themes.js";

export type StartPosition = Pick<SceneObject, "position" | "within">;

const CLUTTER_CLASSES = [4, 7] as const;
const HIDDEN_CHANCE = 0.11;
/** How often an item of a DROPPED category starts on the floor. Other items do so only when there is nowhere else. */
const FLOOR_CHANCE = 0.3;
const DROPPED = ["toy", "laundry", "reading", "accessory"];
/** How often a thing has been left in a room where it does not belong. */
const STRAY_CHANCE = 0.3;
/** Metres between the starts of things that must end up next to each other: more than "next to" and their sizes. */
const APART = 1.1;
const STATE_CHANCES = { is_clean: 0.5, is_filled: 0.3, is_powered_on: 0.3 };

/** Gives out start positions. Clutter is treated like the goal's objects, so where a thing lies says little about it. */
class StartPlacer {
  private readonly scatter: Scatter;
  private readonly positions = new Map<ObjectSet, Vector[]>();
  private readonly shuffledSlots = new Map<FurnitureSite, Vector[]>();

  constructor(
    private readonly draft: GoalDraft,
    private readonly random: Random,
  ) {
    this.scatter = new Scatter(draft.home.slots);
  }

  /** The two agents' starts, in different rooms. */
  starts(): Start[] {
    const rooms = this.random.shuffled(this.draft.home.house.rooms);
    return [0, 1].map((seat) => ({
      position: floorPoint(this.scatter.floorPlace(rooms.slice(seat), this.random)),
      heading: this.random.integer(-180, 179),
    }));
  }

  spotFor(objectSet: ObjectSet): StartPosition {
    const spot = objectSet.startsOn ? this.take(objectSet.startsOn) : this.find(objectSet);
    this.positions.set(objectSet, [...(this.positions.get(objectSet) ?? []), spot.position]);
    return spot;
  }

  private find(objectSet: ObjectSet): StartPosition {
    const { random } = this;
    const rooms = this.roomsFor(objectSet);
    const storage: readonly string[] = storageFor(objectSet.kind);
    const isStorage = ({ relation, piece }: FurnitureSite): boolean =>
      relation === "inside" && storage.includes(piece.class);
    const hidden = random.chance(HIDDEN_CHANCE) && this.onFurniture(objectSet, rooms, isStorage);
    if (hidden) return hidden;
    const isDropped = DROPPED.includes(ITEMS[objectSet.kind].category) && random.chance(FLOOR_CHANCE);
    const spot =
      (isDropped && this.onFloor(objectSet, rooms)) ||
      this.onFurniture(objectSet, rooms, ({ relation }) => relation === "on") ||
      this.onFloor(objectSet, rooms) ||
      this.onFurniture(objectSet, rooms, ({ relation }) => relation === "inside");
    if (!spot) throw new RangeError(`${this.draft.home.house.name} has no place left for a ${objectSet.kind}.`);
    return spot;
  }

  /** The rooms that the objects may start in, likeliest first. Bathrooms come last, unless the objects belong there. */
  private roomsFor({ kind, barred }: ObjectSet): Room[] {
    const homes: readonly string[] = ITEMS[kind].rooms;
    const isStray = this.random.chance(STRAY_CHANCE);
    const rank = ({ type }: Room): number => (homes.includes(type) ? 0 : type === "bathroom" ? 2 : isStray ? 0 : 1);
    const rooms = this.draft.home.house.rooms.filter(({ name }) => !barred.has(name));
    return this.random.shuffled(rooms).sort((a, b) => rank(a) - rank(b));
  }

  private isClear({ apartFrom }: ObjectSet, position: Vector): boolean {
    const point = floorPoint(position);
    return apartFrom.every((other) => {
      if ("kind" in other) {
        return (this.positions.get(other) ?? []).every((taken) => distanceBetween(point, floorPoint(taken)) >= APART);
      }
      const { minX, minZ, maxX, maxZ } = this.draft.home.boxOf(other);
      return distanceToRect(...point, [minX, minZ, maxX, maxZ]) >= APART;
    });
  }

  private onFloor(objectSet: ObjectSet, rooms: readonly Room[]): StartPosition | undefined {
    if (objectSet.barredFromFloor) return undefined;
    const position = this.scatter.floorPlace(rooms, this.random);
    return this.isClear(objectSet, position) ? { position } : undefined;
  }

  private onFurniture(
    objectSet: ObjectSet,
    rooms: readonly Room[],
    suits: (place: FurnitureSite) => boolean,
  ): StartPosition | undefined {
    const { draft } = this;
    for (const room of rooms) {
      const places = draft.home.places.filter(
        (place) =>
          place.piece.room === room.name &&
          suits(place) &&
          draft.roomLeft(place) > 0 &&
          !objectSet.barred.has(place) &&
          // An object that must start apart from others is never put inside furniture, since its shelf position is not yet
          // known.
          (objectSet.apartFrom.length === 0 ||
            (place.relation === "on" && place.slots.every((slot) => this.isClear(objectSet, slot)))),
      );
      if (places.length === 0) continue;
      const place = this.random.pick(places);
      draft.reserve([place], 1);
      return this.take(place);
    }
    return undefined;
  }

  private take(place: FurnitureSite): StartPosition {
    if (!this.shuffledSlots.has(place)) this.shuffledSlots.set(place, this.random.shuffled(place.slots));
    const position = this.shuffledSlots.get(place)!.pop()!;
    return place.relation === "on" ? { position } : { position, within: place.piece.name };
  }
}

function drawClutter({ objectSets }: GoalDraft, random: Random): ObjectSet[] {
  const kinds = new Set(objectSets.map(({ kind }) => kind));
  const total = kinds.size + random.integer(...CLUTTER_CLASSES);
  while (kinds.size < total) kinds.add(random.pick(ITEM_CLASSES));
  return [...kinds].slice(objectSets.length).map((kind) => newObjectSet(kind, drawAmount(kind, random)));
}

function furnitureStates({ home, fixtureStates }: GoalDraft, random: Random): Record<string, Record<string, boolean>> {
  const states: Record<string, Record<string, boolean>> = {};
  for (const piece of home.house.furniture) {
    const { cleanable, switchable } = traitsOf(piece.class);
    if (!cleanable && !switchable) continue;
    const own: Record<string, boolean> = {};
    if (cleanable) own.is_clean = random.chance(STATE_CHANCES.is_clean);
    if (switchable) own.is_powered_on = random.chance(STATE_CHANCES.is_powered_on);
    states[piece.name] = Object.assign(own, fixtureStates.get(piece.name));
  }
  return states;
}

/** Builds a scenario's object. It copies the catalogue's arrays, because the scenario is frozen and frozen arrays read slowly. */
export function objectAt({ position, within }: StartPosition, name: string, kind: ItemClass, yaw: number): SceneObject {
  const { size, shape, mass, needsWashing } = ITEMS[kind].body;
  return {
    name,
    class: kind,
    position: [...position],
    size: [...size],
    yaw,
    shape,
    mass,
    capacity: 0,
    ...(within && { within }),
    ...(needsWashing !== undefined && { needsWashing }),
  };
}

/** Sets the scene for a drafted goal, so that no part of it holds yet: agents, objects, clutter and states. */
export function setScene(draft: GoalDraft, random: Random): Pick<GeneratedTask, "starts" | "objects" | "states"> {
  const placer = new StartPlacer(draft, random);
  const starts = placer.starts();
  const states = furnitureStates(draft, random);
  const pinnedFirst = draft.objectSets.toSorted((a, b) => Number(!a.startsOn) - Number(!b.startsOn));
  const placed = [...pinnedFirst, ...drawClutter(draft, random)].flatMap((objectSet) =>
    objectSet.names.map((name) => ({ objectSet, name, spot: placer.spotFor(objectSet) })),
  );
  const objects = random.shuffled(placed).map(({ objectSet, name, spot }) => {
    const item = ITEMS[objectSet.kind];
    if (item.states.length > 0) {
      const drawn = item.states.map((state) => [state, objectSet.states[state] ?? random.chance(STATE_CHANCES[state])]);
      states[name] = Object.fromEntries(drawn);
    }
    return objectAt(spot, name, objectSet.kind, spot.within ? 0 : random.integer(-180, 179));
  });
  return { starts, objects, states };
}
