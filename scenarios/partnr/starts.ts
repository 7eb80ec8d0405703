// Where the objects and agents start, and whether the goal is then still to be met.
import { evaluateGoal, progressOf, satisfiedCounts, startGoal } from "../../sim/goal/evaluator.js";
import { lossesOf } from "../../sim/goal/history.js";
import type { Thing } from "../../sim/goal/scene.js";
import { Box } from "../../sim/house/box.js";
import { floorPoint, norm, type Vector } from "../../sim/math.js";
import type { Random } from "../../sim/random.js";
import type { Room, Scenario } from "../../sim/scenario/schema.js";
import { FLOOR_SLOT_RADIUS } from "../house/slots.js";
import type { Start } from "../transport/task.js";
import type { SourceEpisode } from "./episode.js";
import type { Home, Piece } from "./pool.js";
import { roomTypeOf } from "./rooms.js";
import { type Solution, staysPut } from "./solution.js";

export interface Place {
  readonly position: Vector;
  readonly room: string;
  readonly on?: string;
  readonly within?: string;
}

export interface StandIns {
  readonly home: Home;
  readonly rooms: ReadonlyMap<string, Room>;
  readonly furniture: ReadonlyMap<string, Piece>;
}

const FLOOR_SPACING = 2 * FLOOR_SLOT_RADIUS + 0.2;

/** Hands out the places of a house, each at most once. */
class Places {
  private readonly onTops = new Set<Vector>();
  private readonly onFloor: Vector[] = [];

  constructor(
    private readonly home: Home,
    private readonly random: Random,
  ) {}

  freeOn({ top }: Piece): Vector[] {
    return top.filter((cell) => !this.onTops.has(cell));
  }

  on(piece: Piece | undefined): Place | undefined {
    const free = piece ? this.freeOn(piece) : [];
    if (!piece || free.length === 0) return undefined;
    const position = this.random.pick(free);
    this.onTops.add(position);
    return { position, room: piece.furniture.room, on: piece.furniture.name };
  }

  /** A place on the floor of the first of the rooms that has one left. */
  floor(rooms: readonly Room[]): Place | undefined {
    for (const room of rooms) {
      const free = this.home.slots
        .of(room)
        .floor.filter(([x, , z]) => this.onFloor.every((other) => norm(x - other[0], z - other[2]) >= FLOOR_SPACING));
      if (free.length === 0) continue;
      this.onFloor.push(this.random.pick(free));
      return { position: this.onFloor.at(-1)!, room: room.name };
    }
    return undefined;
  }
}

/** Where each object and agent starts. Undefined if the house has too few places. */
export function chooseStarts(
  episode: SourceEpisode,
  solution: Solution,
  { home, rooms, furniture }: StandIns,
  random: Random,
): { objects: Map<string, Place>; agents: Start[] } | undefined {
  const places = new Places(home, random);
  const inUse = new Set(furniture.values());
  const spare = home.pieces.filter((piece) => piece.top.length > 0 && !inUse.has(piece));
  const { propositions } = episode.logic;
  const goesInside = (handle: string): boolean => {
    const uses = propositions.filter(({ targets }) => targets.includes(handle)).map(({ predicate }) => predicate);
    return uses.includes("is_inside") && !uses.includes("is_on_top");
  };

  const placeOf = (handle: string): Place | undefined => {
    const { start, isWithin, roomNames } = episode.objects.get(handle)!;
    if (start) {
      const piece = furniture.get(start)!;
      const { name, room, position, size } = piece.furniture;
      return isWithin ? { position: [position[0], size[1] / 2, position[2]], room, within: name } : places.on(piece);
    }
    const destinations = propositions.flatMap(({ predicate, objects, targets }) =>
      predicate === "is_in_room" && objects.includes(handle) ? targets.map((id) => rooms.get(id)!.name) : [],
    );
    if (start === null) {
      const costOf = ({ name, type }: Room): number =>
        2 * Number(destinations.includes(name)) + Number(roomNames.every((each) => roomTypeOf(each) !== type));
      return places.floor(random.shuffled(home.house.rooms).sort((a, b) => costOf(a) - costOf(b)));
    }
    const gathering = solution.gatherings.find(({ objects }) => objects.includes(handle));
    // Others are brought to a landmark, so it starts where they are to go.
    const isLandmark = gathering?.objects.find((name) => staysPut(episode, name)) === handle;
    const [support] = isLandmark ? gathering!.supports : [];
    if (support && !goesInside(support)) return places.on(furniture.get(support));
    const roomy = spare.filter((piece) => places.freeOn(piece).length >= (gathering?.objects.length ?? 1));
    const away = roomy.filter((piece) => !destinations.includes(piece.furniture.room));
    const pieces = away.length > 0 ? away : roomy;
    return pieces.length > 0 ? places.on(random.pick(pieces)) : places.floor(random.shuffled(home.house.rooms));
  };

  const objects = new Map<string, Place>();
  for (const handle of episode.objects.keys()) {
    const place = placeOf(handle);
    if (!place) return undefined;
    objects.set(handle, place);
  }
  const agents = [0, 1].flatMap(() => places.floor(random.shuffled(home.house.rooms)) ?? []);
  if (agents.length < 2) return undefined;
  return {
    objects,
    agents: agents.map(({ position }) => ({ position: floorPoint(position), heading: 15 * random.integer(-11, 12) })),
  };
}

/** The share of the goal that is met at the start, or 1 if the start already breaks its order or a dependency for good. */
export function initialProgress(
  { house, objects, states, goal }: Scenario,
  places: ReadonlyMap<string, Place>,
): number {
  const thing = (name: string): Thing => {
    const place = places.get(name);
    const piece = house.furniture.find((each) => each.name === name);
    const { position, size, yaw } = piece ?? objects.find((each) => each.name === name)!;
    const box = new Box(position, size, yaw);
    return {
      name,
      bounds: { min: [box.minX, box.bottom, box.minZ], max: [box.maxX, box.top, box.maxZ] },
      room: (place ?? piece)!.room,
      on: place?.on ?? null,
      within: place?.within ?? null,
      isOnFloor: place !== undefined && !place.on && !place.within,
      delivered: false,
      states: states[name] ?? {},
    };
  };
  const state = startGoal(goal);
  for (let tick = 0; tick <= goal.propositions.length && evaluateGoal(goal, state, { thing }, tick); ) tick++;
  const isBegun = (index: number): boolean => state.histories[index]!.firstAt.length > 0;
  const isTooLate = goal.dependencies.some(
    ({ propositions, on, relation, mode }) =>
      relation === "before_satisfied" &&
      (mode === "all" ? on.some(isBegun) : on.every(isBegun)) &&
      !propositions.every(isBegun),
  );
  if (isTooLate || lossesOf(goal, state).some(({ broke }) => broke !== "terminal")) return 1;
  return progressOf(goal, satisfiedCounts(goal, state));
}
