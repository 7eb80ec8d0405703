// Start positions for objects and agents: at rest, apart, within reach and, given the choice, not yet at their goal.
import { quote } from "../../sim/errors.js";
import { Box } from "../../sim/house/box.js";
import type { Layout } from "../../sim/house/layout.js";
import { isFree, isReachable } from "../../sim/house/placement.js";
import { HIGHEST_SURFACE } from "../../sim/house/spots.js";
import type { Formation } from "../../sim/loads/formation.js";
import { routeForLoad } from "../../sim/loads/route.js";
import { standingPoses } from "../../sim/loads/standing.js";
import {
  distanceBetween,
  distanceToRect,
  type LoadPose,
  minBy,
  norm,
  type Point,
  round,
  type Vector,
} from "../../sim/math.js";
import type { Random } from "../../sim/random.js";
import type { Path } from "../../sim/scenario/problem-list.js";
import { AGENT_HEIGHT, AGENT_RADIUS, type Control, type Room, type SceneObject } from "../../sim/scenario/schema.js";
import { FURNITURE } from "../catalogue/furniture.js";
import { buttonSpots } from "../coop/doors.js";
import { doorApproach } from "../house/furnish.js";
import { refuse } from "./faults.js";
import { furnitureIn, type Piece } from "./furniture.js";
import { type Directory, keyOf, type Named } from "./names.js";
import type { Item } from "./objects.js";
import type { AuthoredObject } from "./schema.js";

const FLOOR = "floor";

export interface Places {
  readonly rooms: Directory<Room & Named>;
  readonly furniture: Directory<Piece>;
}

export type Spot = Pick<SceneObject, "position" | "yaw" | "within">;
type Whereabouts = Pick<AuthoredObject, "in" | "at" | "yaw">;

interface LoadNeeds {
  readonly formation: Formation;
  /** The points at which the file puts other things. */
  readonly keepClear: readonly Point[];
  readonly avoided: ReadonlySet<string>;
}

const MAX_SAMPLES = 300;
/** Testing reach is slow, so a place is given up after this many positions that are out of reach. */
const MAX_OUT_OF_REACH = 12;
/** Finding a way for a load is slow, so only this many of a room's poses are tried for one. */
const MAX_ROUTED_POSES = 4;
/** In metres: the room left between two controls, and between a control and a load. */
const CONTROL_GAP = 1;
const GAP = 0.02;
const AGENT_SIZE: Vector = [2 * AGENT_RADIUS, AGENT_HEIGHT, 2 * AGENT_RADIUS];
const SURFACES = new Set(Object.entries(FURNITURE).flatMap(([kind, { isSurface }]) => (isSurface ? [kind] : [])));

/** Whether `on` means the floor. Furniture of that name wins. */
export function meansFloor(words: readonly string[] | undefined, { furniture }: Places): boolean {
  return words?.length === 1 && keyOf(words[0]!) === FLOOR && !furniture.has(FLOOR);
}

/** Maps entries in order of their round, so that a later one is never in an earlier one's way. Results keep their order. */
export function inRounds<Entry, Result>(
  entries: readonly Entry[],
  roundOf: (entry: Entry) => number,
  place: (entry: Entry, index: number) => Result,
): Result[] {
  const results: Result[] = [];
  for (const index of [...entries.keys()].sort((a, b) => roundOf(entries[a]!) - roundOf(entries[b]!))) {
    results[index] = place(entries[index]!, index);
  }
  return results;
}

export class StartPlacer {
  private readonly taken: Box[] = [];
  private readonly ornaments: readonly Box[];
  private readonly loads: Box[] = [];
  private readonly controls: Point[] = [];
  private readonly shelved = new Map<Piece, number>();

  constructor(
    private readonly layout: Layout,
    private readonly places: Places,
    private readonly reach: number,
  ) {
    const { furniture } = layout.house;
    this.ornaments = layout.furniture.filter((_, i) => !furniture[i]!.solid && furniture[i]!.class !== "rug");
  }

  /** Chooses where an object starts. Furniture and rooms in `avoided` are used only if there is no other choice. */
  object(item: Item, entry: AuthoredObject, avoided: ReadonlySet<string>, random: Random, path: Path): Spot {
    const { size } = item.body;
    const [first, second] = (["on", "within", "at"] as const).filter((key) => entry[key]);
    if (second) refuse([...path, second], `Give ${quote(first!)} or ${quote(second)}, not both.`);
    const rooms = this.roomsOf(entry, path);
    if (entry.at) return this.atPoint(entry.at, size, entry.yaw ?? 0, rooms, [...path, "at"]);

    const isAvoided = (place: Piece | Room): boolean =>
      avoided.has(place.name) || ("room" in place && avoided.has(place.room));
    const inTurn = <Place extends Piece | Room>(places: readonly Place[], rank = (_: Place) => 0): Place[] =>
      random.shuffled(places).sort((a, b) => Number(isAvoided(a)) - Number(isAvoided(b)) || rank(a) - rank(b));
    const named = (key: "on" | "within"): Piece[] =>
      furnitureIn(this.places.furniture, entry[key]!, rooms, [...path, key]);

    if (entry.within) {
      const cupboards = this.those(named("within"), ({ opens }) => !!opens, "does not open", [...path, "within"]);
      const piece = inTurn(cupboards, (each) => this.shelved.get(each) ?? 0)[0]!;
      this.shelved.set(piece, (this.shelved.get(piece) ?? 0) + 1);
      return { position: piece.position, yaw: 0, within: piece.name };
    }
    let places: (Piece | Room)[];
    if (meansFloor(entry.on, this.places)) places = inTurn(rooms);
    else if (entry.on) {
      const fault = `is not solid, or is over ${HIGHEST_SURFACE} m high, so nothing can lie on it`;
      places = inTurn(this.those(named("on"), (piece) => this.hasTop(piece), fault, [...path, "on"]));
    } else {
      const byRoom = inTurn(rooms, ({ type }) => Number(!item.homes.includes(type)));
      const surfaces = this.places.furniture.things.filter((piece) => SURFACES.has(piece.class) && this.hasTop(piece));
      places = byRoom.flatMap((room) =>
        inTurn([...surfaces.filter((piece) => piece.room === room.name), room], (place) => Number(!("room" in place))),
      );
    }
    for (const place of places) {
      const box = this.find(() => this.samplePosition(place, size, entry.yaw, random), "room" in place);
      if (box) return { position: [box.x, box.bottom, box.z], yaw: box.yaw };
    }
    const where = `${"room" in places[0]! ? "on" : "in"} ${quote(places[0]!.name)}`;
    const remedy = "Ask for fewer or smaller objects there, or name more places.";
    return refuse(path, `There is no room within reach for ${quote(item.name)} ${where}. ${remedy}`);
  }

  /** Stands a load where it blocks nothing and, given the choice, has a way out of its room. */
  load(
    item: Item,
    entry: AuthoredObject,
    { formation, keepClear, avoided }: LoadNeeds,
    random: Random,
    path: Path,
  ): Spot {
    const { layout } = this;
    const clutter = { obstacles: this.taken, keepClear };
    const rooms = random.shuffled(this.roomsOf(entry, path));
    const stand = ({ x, z, yaw }: LoadPose): Spot => {
      const position = [round(x), 0, round(z)] as const;
      this.taken.push(new Box(position, item.body.size, yaw));
      this.loads.push(this.taken.at(-1)!);
      return { position, yaw };
    };
    for (const { name } of rooms.sort((a, b) => Number(avoided.has(a.name)) - Number(avoided.has(b.name)))) {
      const poses = random
        .shuffled(standingPoses(layout, formation, layout.plan.indexOf(name)!, clutter))
        .map((pose) => ((entry.yaw ?? pose.yaw) - pose.yaw) % 180 === 0 && { ...pose, yaw: entry.yaw ?? pose.yaw })
        .filter((pose) => pose !== false)
        .sort((a, b) => Number(b.isAgainstWall) - Number(a.isAgainstWall));
      const others = [...layout.house.rooms.keys()].filter((room) => room !== layout.plan.indexOf(name));
      const hasWayOut = (pose: LoadPose): boolean =>
        others.slice(0, MAX_ROUTED_POSES).some((room) => routeForLoad(layout, formation, pose, { room }, clutter));
      if (poses.length > 0) return stand(poses.slice(0, MAX_ROUTED_POSES).find(hasWayOut) ?? poses[0]!);
    }
    const remedy = 'Choose another room or another seed for the house, or place it with "at".';
    return refuse(
      path,
      `${quote(item.name)} has nowhere to stand in ${quote(rooms[0]!.name)} that blocks nothing and lets it be lifted. ${remedy}`,
    );
  }

  /** Chooses a part of a wall that has clear floor before it, unless the entry gives a point. */
  control(entry: Pick<Whereabouts, "in" | "at">, random: Random, path: Path): Pick<Control, "room" | "position"> {
    const { at } = entry;
    const { plan } = this.layout;
    if (!entry.in && !at) refuse(path, 'Say where the control is, with "in" or "at".');
    const rooms = this.roomsOf(entry, path);
    if (at)
      return { room: minBy(rooms, ({ name }) => plan.distanceToRoom(...at, plan.indexOf(name)!))!.name, position: at };
    const isClear = (spot: Point): boolean =>
      this.controls.every((other) => distanceBetween(other, spot) > CONTROL_GAP) &&
      this.loads.every((load) => load.distanceTo(...spot) > CONTROL_GAP);
    for (const { name } of random.shuffled(rooms)) {
      const position = random.shuffled(buttonSpots(this.layout, name)).find(isClear);
      if (!position) continue;
      this.controls.push(position);
      return { room: name, position };
    }
    return refuse(
      path,
      `No wall of ${quote(rooms[0]!.name)} has a clear place left for a control. Choose another room, or give a point with "at".`,
    );
  }

  /** Chooses where an agent starts, among `rooms`. */
  agent(entry: Whereabouts, rooms: readonly Room[], random: Random, path: Path): { position: Point; heading: number } {
    const heading = entry.yaw ?? random.integer(-180, 179);
    if (entry.at) {
      this.checkIn(entry.at, rooms, [...path, "at"]);
      this.taken.push(new Box([entry.at[0], 0, entry.at[1]], AGENT_SIZE));
      return { position: entry.at, heading };
    }
    for (const room of random.shuffled(rooms)) {
      const box = this.find(() => this.samplePosition(room, AGENT_SIZE, 0, random), false);
      if (box) return { position: [box.x, box.z], heading };
    }
    return refuse(path, "There is no open floor left for this agent to stand on. Choose another room.");
  }

  roomsOf(entry: Whereabouts, path: Path): readonly Room[] {
    return entry.in ? this.places.rooms.find(entry.in, [...path, "in"]) : this.places.rooms.things;
  }

  private those(pieces: readonly Piece[], suits: (piece: Piece) => boolean, fault: string, path: Path): Piece[] {
    const kept = pieces.filter(suits);
    if (kept.length > 0) return kept;
    const others = this.places.furniture.things.filter(suits).slice(0, 3);
    const advice = others.length > 0 ? `, such as ${others.map(({ name }) => name).join(" or ")}` : "";
    return refuse(path, `${quote(pieces[0]!.name)} ${fault}. Choose other furniture${advice}.`);
  }

  private hasTop({ solid, position, size }: Piece): boolean {
    return solid && position[1] + size[1] <= HIGHEST_SURFACE;
  }

  private checkIn(at: Point, rooms: readonly Room[], path: Path): void {
    const { plan, house } = this.layout;
    const isHere = ({ name }: Room): boolean => name === house.rooms[plan.roomAt(...at)]!.name;
    if (this.layout.isOverFloor(...at) && rooms.some(isHere)) return;
    refuse(path, `This point is not in ${rooms.length === 1 ? quote(rooms[0]!.name) : "a room"}.`);
  }

  /** The start of an object with an `at` key, which lies on top of any furniture at that point. */
  private atPoint([x, z]: Point, size: Vector, yaw: number, rooms: readonly Room[], path: Path): Spot {
    this.checkIn([x, z], rooms, path);
    const under = this.layout.solids.near(x, z).filter((solid) => solid.distanceTo(x, z) === 0);
    const position = [x, Math.max(0, ...under.map(({ top }) => top)), z] as const;
    const box = new Box(position, size, yaw);
    if (!isFree(this.layout, box) || this.taken.some((other) => other.overlaps(box))) {
      refuse(path, "It would overlap a wall, furniture or another object. Move it.");
    }
    this.taken.push(box);
    return { position, yaw };
  }

  /** A random position wholly on a piece or a floor, or undefined if the object is too large for it. */
  private samplePosition(
    place: Piece | Room,
    size: Vector,
    wantedYaw: number | undefined,
    random: Random,
  ): Box | undefined {
    const ground = "room" in place ? new Box(place.position, place.size, place.yaw) : Box.over(place.areas[0]!, 0);
    const yaw = wantedYaw ?? random.integer(-180, 179);
    const turned = new Box([0, 0, 0], size, yaw - ground.yaw);
    const [across, ahead] = [ground.halfWidth - turned.maxX - GAP, ground.halfDepth - turned.maxZ - GAP];
    if (across < 0 || ahead < 0) return undefined;
    const [x, z] = ground.pointAt(random.between(-across, across), random.between(-ahead, ahead));
    return new Box([round(x), round(ground.top), round(z)], size, yaw);
  }

  private find(samplePosition: () => Box | undefined, isOnFurniture: boolean): Box | undefined {
    const { layout } = this;
    const inDoorway = (box: Box): boolean =>
      layout.house.doorways.some(
        ({ area }) => distanceToRect(box.x, box.z, doorApproach(area)) < norm(box.halfWidth, box.halfDepth),
      );
    for (let tried = 0, outOfReach = 0; tried < MAX_SAMPLES && outOfReach < MAX_OUT_OF_REACH; tried++) {
      const box = samplePosition();
      const meets = (other: Box): boolean => other.overlaps(box!, GAP);
      if (!box || this.taken.some(meets) || this.ornaments.some(meets) || !isFree(layout, box)) continue;
      if (!isOnFurniture && ((tried < MAX_SAMPLES / 2 && inDoorway(box)) || !layout.canStandAt([box.x, box.z])))
        continue;
      if (isOnFurniture && !isReachable(layout, box, this.reach)) {
        outOfReach++;
        continue;
      }
      this.taken.push(box);
      return box;
    }
    return undefined;
  }
}
