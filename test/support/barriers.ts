// Generated houses with random territories, doors and controls, and what must hold of every episode in them.
import { findFamily } from "../../scenarios/families.js";
import { Layout } from "../../sim/house/layout.js";
import { surveyOf } from "../../sim/house/spots.js";
import { defineScenario, type House, Playback, type Replay, type Scenario } from "../../sim/index.js";
import { boundingRect, distanceBetween, distanceToRect, growRect, isInRect, type Point } from "../../sim/math.js";
import { Random } from "../../sim/random.js";
import { AGENT_RADIUS } from "../../sim/scenario/schema.js";
import { everySkill, NAMES, thing } from "./build.js";
import { pointsAlong } from "./geometry.js";
import { INVARIANTS } from "./invariants.js";
import { type Decide, eventsOf, type Played } from "./play.js";

/** A replay keeps millimetres. */
const BODY = AGENT_RADIUS - 0.002;

function territoryAround({ doorways }: House, start: string, random: Random): string[] {
  const rooms = new Set([start]);
  for (const room of rooms) {
    for (const doorway of doorways) {
      if (doorway.rooms.includes(room) && random.chance(0.55)) rooms.add(doorway.rooms[0]).add(doorway.rooms[1]);
    }
  }
  return [...rooms];
}

/** One of the first `houses` household houses, with 2 to 4 agents, things on its floor, and random barriers. */
export function withBarriers(seed: number, ticks: number, houses = 4): Scenario {
  const random = Random.of("barriers", seed);
  const { house } = findFamily("household")!.scenario("train", seed % houses);
  const layout = Layout.of(house);
  const floor = surveyOf(layout).flatMap(({ spots }, room) =>
    spots.filter(({ y }) => y < 0.1).map(({ vantage }) => ({ room: house.rooms[room]!.name, position: vantage })),
  );
  const places: typeof floor = [];
  for (const spot of random.shuffled(floor)) {
    if (places.every(({ position }) => distanceBetween(position, spot.position) > 0.5)) places.push(spot);
  }
  const agents = NAMES.slice(0, random.integer(2, 4)).map((name) => {
    const { room, position } = places.pop()!;
    const territory = random.chance(0.6) ? territoryAround(house, room, random) : undefined;
    return { name, position, territory, hands: random.pick([1, 1, 2]), skills: everySkill() };
  });
  const objects = Array.from({ length: 8 }, (_, index) => {
    const [x, z] = places.pop()!.position;
    const side = random.pick([0.03, 0.1, 0.2]);
    return thing(`toy_${index}`, [x, 0, z], { size: [side, side, side], shape: random.pick(["box", "ball"] as const) });
  });
  const doors = [...house.doorways.keys()]
    .filter(() => random.chance(0.5))
    .map((doorway, index) => {
      const opensBy = random.pick(["hand", "hand", "key", "control"] as const);
      const key = opensBy === "key" ? random.pick(objects).name : undefined;
      return { name: `door_${index + 1}`, doorway, opensBy, key, isOpen: opensBy === "hand" && random.chance(0.5) };
    });
  const held = doors.filter(({ opensBy }) => opensBy === "control").map(({ name }) => name);
  const controls = [...held, "toy_0", undefined].map((target, index) => ({
    name: `button_${index + 1}`,
    ...random.pick(floor),
    target,
  }));
  return defineScenario({
    id: "barriers",
    instruction: "Do anything.",
    house,
    agents,
    objects,
    doors,
    controls,
    states: { toy_0: { is_powered_on: false } },
    goal: {
      propositions: [{ predicate: "is_in_room", objects: ["toy_1"], targets: [house.rooms[0]!.name] }],
      endsOnSuccess: false,
    },
    limits: { ticks },
    costs: { wait: random.pick([30, 150]), walkSpeed: random.pick([0.042, 0.042, 0.15]) },
  });
}

/** Picks a skill and then one of its options, or else walks to a doorway or to any point, so that agents often meet. */
export function roaming(seed: number): Decide {
  return ({ options = [], briefing, self, tick, doing }) => {
    const random = Random.of("roaming", seed, self.name, tick);
    if (doing !== null && random.chance(0.85)) return "Continue[]";
    if (self.pressing && random.chance(0.8)) return "Wait[]";
    if (random.chance(0.25)) {
      const all = boundingRect(briefing.rooms.flatMap(({ areas }) => areas));
      const [minX, minZ, maxX, maxZ] =
        random.chance(0.7) && briefing.doorways.length > 0 ? growRect(random.pick(briefing.doorways).area, 0.2) : all;
      return `WalkTo[${random.between(minX, maxX).toFixed(2)}, ${random.between(minZ, maxZ).toFixed(2)}]`;
    }
    const choices = options.filter((option) => option !== "Done[]");
    const skill = random.pick([...new Set(choices.map((option) => option.slice(0, option.indexOf("[") + 1)))]);
    return random.pick(choices.filter((option) => option.startsWith(skill)));
  };
}

/** The doorways whose doors are closed at a tick, by the replay's events. */
function closedAt(replay: Replay) {
  const { doors = [], house } = replay.scenario;
  const events = eventsOf(replay, "door");
  return (tick: number) =>
    doors
      .filter(({ name, isOpen }) => !(events.findLast((e) => e.door === name && e.tick <= tick)?.isOpen ?? isOpen))
      .map(({ name, doorway }) => ({ name, area: house.doorways[doorway]!.area }));
}

/** The first time that a body is in a forbidden room or a closed door, or that an object is in or through a closed door. */
export function barrierFault({ replay }: Played): string | undefined {
  const { agents, objects, house } = replay.scenario;
  const playback = new Playback(replay);
  const closedDoors = closedAt(replay);
  const forbidden = agents.map(({ territory }) =>
    house.rooms
      .filter(({ name }) => territory && !territory.includes(name))
      .flatMap(({ name, areas }) => areas.map((area) => ({ name, area }))),
  );
  let before = objects.map((_, index) => playback.objectAt(index, 0));
  for (let tick = 0; tick <= replay.result.ticks; tick++) {
    const closed = closedDoors(tick);
    for (const [seat, { name }] of agents.entries()) {
      const [x, , z] = playback.agentAt(seat, tick).position;
      const hit = [...closed, ...forbidden[seat]!].find(({ area }) => distanceToRect(x, z, area) < BODY);
      if (hit) return `${name} is in ${hit.name} at tick ${tick}`;
    }
    const now = objects.map((_, index) => playback.objectAt(index, tick));
    for (const [index, { position }] of now.entries()) {
      if (position.every((value, axis) => value === before[index]!.position[axis])) continue;
      const trail = pointsAlong(before[index]!.position, position, 0.05);
      const hit = closed.find(({ area }) => trail.some(([x, , z]) => isInRect(x, z, growRect(area, -0.06))));
      const hasJustClosed = hit && !closedDoors(tick - 1).some(({ name }) => name === hit.name);
      if (hit && !hasJustClosed) return `${objects[index]!.name} passes through ${hit.name} at tick ${tick}`;
    }
    before = now;
  }
  return undefined;
}

const { outOfWalls, outOfFurniture, outOfEachOther, withinSpeed, objectsInHouse, inOnePlace } = INVARIANTS;

export const barrierFaultsOf = (played: Played): string[] =>
  [barrierFault, outOfWalls, outOfFurniture, outOfEachOther, withinSpeed, objectsInHouse, inOnePlace].flatMap(
    (check) => check(played) ?? [],
  );

export const positionAtEnd = (replay: Replay, seat: number): Point => {
  const [x, , z] = new Playback(replay).agentAt(seat, replay.result.ticks).position;
  return [x, z];
};
