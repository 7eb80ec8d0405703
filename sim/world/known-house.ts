// The house as an agent without the floor plan knows it. Observations and skills get its geometry only from here, and this
// reads nothing of the real house but the patches, doorways and furniture that the agent has seen.

import { Layout } from "../house/layout.js";
import { passagesOf, pointBefore } from "../house/passages.js";
import { mergeRects, patchesOf } from "../house/patches.js";
import { boundingRect, type Point, type Rect, round } from "../math.js";
import { AttachedMap } from "../memoise.js";
import { UNSEEN_ROOM } from "../observation.js";
import type { Doorway, Room, Scenario } from "../scenario/schema.js";
import type { AgentState, MapKnowledge } from "./state.js";

/** How many metres an unseen room's stand-in floor reaches beyond its doorway. */
const STAND_IN_DEPTH = 0.6;
const ROOM_NUMBERS = 1000;

interface RealHouse {
  readonly scenario: Scenario;
  readonly layout: Layout;
}

/** One side of a doorway that the agent has found. */
export interface DoorwaySide {
  /** The name of the room there for as long as it is unseen. Commands accept it afterwards too. */
  readonly name: string;
  readonly doorway: number;
  /** The room's index in the real house, once the agent has seen the floor on this side. */
  readonly room: number | undefined;
  /** A place to stand just beyond the doorway, if the floor there is free. */
  readonly point: Point;
  readonly area: Rect;
}

export interface KnownPlan {
  /** In order of name. They include a stand-in for the room beyond each doorway that the agent has not seen through. */
  readonly rooms: readonly Room[];
  /** In the order of `MapKnowledge.doorways`. */
  readonly doorways: readonly Doorway[];
  readonly walls: readonly Rect[];
  readonly floor: readonly Rect[];
  readonly sides: readonly DoorwaySide[];
}

export const inOrderOfName = <Item extends { readonly name: string }>(items: readonly Item[]): Item[] =>
  items.toSorted((a, b) => (a.name < b.name ? -1 : 1));

/** A name made from a place, so that two agents who find the same doorway call the room beyond it the same. */
function unseenName([x, z]: Point, isTaken: (name: string) => boolean): string {
  const hash = Math.abs(Math.round(10 * x) * 7919 + Math.round(10 * z) * 31);
  for (let number = hash % ROOM_NUMBERS; ; number++) {
    if (!isTaken(`${UNSEEN_ROOM}_${number}`)) return `${UNSEEN_ROOM}_${number}`;
  }
}

function sidesOf({ layout }: RealHouse, map: MapKnowledge, rooms: readonly Room[]): DoorwaySide[] {
  const names = new Set(rooms.map(({ name }) => name));
  return map.doorways.flatMap((doorway) => {
    const passage = passagesOf(layout.plan)[doorway]!;
    return passage.rooms.map((room, side) => {
      const at = (depth: number, aside = 0): Point => {
        const [x, z] = pointBefore(passage, room, passage.depth / 2 + depth, aside);
        return [round(x), round(z)];
      };
      const corners = [at(0, -passage.width / 2), at(STAND_IN_DEPTH, passage.width / 2)];
      const point = at(STAND_IN_DEPTH / 2);
      const name = unseenName(point, (each) => names.has(each));
      names.add(name);
      const isSeen = patchesOf(layout).doorways[doorway]!.sides[side]!.some((patch) => map.patches[patch]);
      const area = boundingRect(corners.map(([x, z]) => [x, z, x, z]));
      return { name, doorway, room: isSeen ? room : undefined, point, area };
    });
  });
}

function buildPlan(real: RealHouse, map: MapKnowledge): KnownPlan {
  const { house } = real.scenario;
  const { patches, byRoom, doorways: patched } = patchesOf(real.layout);
  const seen = byRoom.map((indices) => indices.flatMap((index) => (map.patches[index] ? patches[index]! : [])));
  const rooms = inOrderOfName(
    house.rooms.flatMap(({ name, type }, room) =>
      map.rooms[room] ? { name, type, areas: mergeRects(seen[room]!.map(({ area }) => area)) } : [],
    ),
  );
  const sides = sidesOf(real, map, rooms);
  const nameOf = ({ room, name }: DoorwaySide): string => (room === undefined ? name : house.rooms[room]!.name);
  const doorways = map.doorways.map((doorway, index): Doorway => {
    const [first, second] = sides
      .slice(2 * index, 2 * index + 2)
      .map(nameOf)
      .sort();
    return { rooms: [first!, second!], area: patched[doorway]!.area };
  });
  const unseen = sides.flatMap(({ name, room, area }) =>
    room === undefined ? { name, type: UNSEEN_ROOM, areas: [area] } : [],
  );
  const walls = [...seen.flat().flatMap(({ walls }) => walls), ...map.doorways.flatMap((each) => patched[each]!.jambs)];
  return {
    rooms: inOrderOfName([...rooms, ...unseen]),
    doorways,
    walls: mergeRects(walls),
    floor: [...rooms.flatMap(({ areas }) => areas), ...doorways.map(({ area }) => area)],
    sides,
  };
}

const plans = new AttachedMap<MapKnowledge, { version: number; plan: KnownPlan }>();

export function knownPlanOf(real: RealHouse, map: MapKnowledge): KnownPlan {
  if (plans.get(map)?.version !== map.version) plans.set(map, { version: map.version, plan: buildPlan(real, map) });
  return plans.get(map)!.plan;
}

const layouts = new AttachedMap<KnownPlan, { furnitureVersion: number; layout: Layout }>();

/** The layout that an agent plans over: the real one if it has the floor plan. Otherwise its indices are its own. */
export function knownLayoutOf(real: RealHouse, { index, knowledge }: AgentState): Layout {
  const { map, furnitureVersion } = knowledge;
  if (!map) return real.layout;
  const plan = knownPlanOf(real, map);
  if (layouts.get(plan)?.furnitureVersion !== furnitureVersion) {
    const { house, agents } = real.scenario;
    const { rooms, doorways, floor, walls } = plan;
    const furniture = inOrderOfName(house.furniture.filter((_, piece) => knowledge.furniture[piece]));
    const known = { name: "", rooms, doorways, furniture, navigationCell: house.navigationCell };
    const origins = [agents[index]!.position, map.origin];
    layouts.set(plan, { furnitureVersion, layout: new Layout(known, { floor, walls, origins }) });
  }
  return layouts.get(plan)!.layout;
}

/** The rooms of a territory that are on an agent's map. An unseen room is taken to be open to all. */
export function knownTerritory(rooms: readonly Room[], territory: readonly string[] | undefined): string[] | undefined {
  return territory && rooms.flatMap(({ name, type }) => (type === UNSEEN_ROOM || territory.includes(name) ? name : []));
}
