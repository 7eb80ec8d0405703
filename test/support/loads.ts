// Generated houses with loads in them, teams that carry or meddle, and what must hold of every such episode.
import { LOADS, type LoadClass } from "../../scenarios/catalogue/loads.js";
import { findFamily } from "../../scenarios/families.js";
import { Box } from "../../sim/house/box.js";
import { Layout } from "../../sim/house/layout.js";
import { doorBox, passagesOf, roomsReachedFrom } from "../../sim/house/passages.js";
import { boxOf } from "../../sim/house/placement.js";
import { surveyOf } from "../../sim/house/spots.js";
import { defineScenario, Playback, type Replay, type Scenario } from "../../sim/index.js";
import { formationFor } from "../../sim/loads/formation.js";
import { type LoadDestination, routeForLoad } from "../../sim/loads/route.js";
import { standingPoses } from "../../sim/loads/standing.js";
import { distanceBetween, type Point } from "../../sim/math.js";
import { Random } from "../../sim/random.js";
import { AGENT_RADIUS } from "../../sim/scenario/schema.js";
import { everySkill, NAMES, type ObjectInput, thing } from "./build.js";
import { anything } from "./chaos.js";
import { INVARIANTS } from "./invariants.js";
import { type Decide, eventsOf, type Played } from "./play.js";

/** A replay keeps millimetres, and three decimals of a rotation. */
const ROUNDING = 0.005;

export interface Removal {
  scenario: Scenario;
  /** How many of the first agents it takes to lift a load. */
  bearers: number;
  /** A place to which the planner says that `load_1` has a way, if it found one. */
  place: string | undefined;
}

/** A household house with one or two loads, two to four agents, and small things on the floor and on the first load. */
export function removal(seed: number, houses: number, ticks: number): Removal {
  const random = Random.of("removal", seed);
  const { house } = findFamily("household")!.scenario("train", seed % houses);
  const layout = Layout.of(house);
  const count = random.integer(2, 4);
  const bearers = random.chance(0.7) ? 2 : random.integer(2, count);
  const floor = random.shuffled(surveyOf(layout).flatMap(({ spots }) => spots.filter(({ y }) => y < 0.1)));
  const points = floor.map(({ vantage }): Point => vantage);
  const starts: Point[] = [];
  for (const point of points) if (starts.every((start) => distanceBetween(start, point) > 0.5)) starts.push(point);
  const agents = starts.slice(0, count).map((position, seat) => ({
    name: NAMES[seat]!,
    position,
    hands: 1,
    strength: 60 / bearers,
    skills: everySkill(),
    sight: "full" as const,
  }));

  const loads: (ObjectInput & { yaw: number; mass: number })[] = [];
  for (const kind of random.shuffled(Object.keys(LOADS) as LoadClass[]).slice(0, random.integer(1, 2))) {
    const load = { ...LOADS[kind], mass: 60 };
    const clutter = { obstacles: loads.map(boxOf), keepClear: starts.slice(0, count) };
    for (const room of random.shuffled([...house.rooms.keys()])) {
      const poses = standingPoses(layout, formationFor(load, agents), room, clutter);
      if (poses.length === 0 || loads.some(({ position }) => layout.plan.contains(room, position[0], position[2])))
        continue;
      const { x, z, yaw } = random.pick(poses.slice(0, 20));
      loads.push({ ...load, name: `load_${loads.length + 1}`, class: kind, position: [x, 0, z], yaw });
      break;
    }
  }
  const [first, ...others] = loads;
  const toys = points
    .slice(count, count + 10)
    .filter((point) => loads.every((load) => boxOf(load).distanceTo(...point) > 0.3))
    .map(([x, z], index) => thing(`toy_${index}`, [x, 0, z], { size: [0.15, random.pick([0.02, 0.1, 0.5]), 0.15] }));
  if (first) toys.push(thing("toy_rider", [first.position[0], first.size[1], first.position[2]]));

  const places: [string, LoadDestination][] = [
    ...house.rooms.map(({ name }, room): [string, LoadDestination] => [name, { room }]),
    ...random
      .shuffled([...house.furniture.entries()])
      .slice(0, 4)
      .map(([furniture, { name }]): [string, LoadDestination] => [name, { furniture }]),
  ];
  const hasWay = ([, destination]: [string, LoadDestination]) =>
    routeForLoad(
      layout,
      formationFor(first!, agents),
      { x: first!.position[0], z: first!.position[2], yaw: first!.yaw },
      destination,
      { obstacles: others.map(boxOf) },
    );
  const [place, destination] = (first && random.shuffled(places).find(hasWay)) ?? [];
  const predicate = destination && "room" in destination ? "is_in_room" : "is_next_to";
  const wanted = place
    ? { predicate, objects: ["load_1"], targets: [place] }
    : { predicate: "is_on_floor", objects: [toys[0]!.name] };
  const scenario = defineScenario({
    id: `removal-${seed}`,
    instruction: "Move the load.",
    house,
    agents,
    objects: [...loads, ...toys],
    goal: { propositions: [wanted], endsOnSuccess: false },
    limits: { ticks },
  });
  return { scenario, bearers, place };
}

/** The same task with doors in some doorways, a button for one of them, and a room that the last agent may not enter. */
export function withBarriers(scenario: Scenario, seed: number): Scenario {
  const random = Random.of("barriers", seed);
  const { house, agents } = scenario;
  const roomOf = ({ position }: Scenario["agents"][number]) =>
    house.rooms[Layout.of(house).plan.roomAt(...position)]!.name;
  const [held, ...rest] = random.shuffled([...house.doorways.keys()]).slice(0, 3);
  const { plan } = Layout.of(house);
  const last = agents.at(-1)!;
  const forbidden = random.integer(0, house.rooms.length - 1);
  const allowed = roomsReachedFrom(plan, [plan.roomAt(...last.position)], ({ rooms }) => !rooms.includes(forbidden));
  return defineScenario({
    ...scenario,
    agents: [...agents.slice(0, -1), { ...last, territory: [...allowed].map((room) => house.rooms[room]!.name) }],
    doors: [
      { name: "door_0", doorway: held!, opensBy: "control" },
      ...rest.map((doorway, index) => ({ name: `door_${index + 1}`, doorway, isOpen: random.chance(0.7) })),
    ],
    controls: [{ name: "button", room: roomOf(last), position: last.position, target: "door_0" }],
  });
}

/**
 * The bearers carry `load_1` to the place, holding on until their partners come, and then everyone searches that room and
 * visits another. Depending on the seed, the others meanwhile stand idle, walk from room to room, or now and then
 * startle a bearer into dropping the load.
 */
export function cooperating({ bearers, place }: Removal, seed: number): Decide {
  const habit = (["idle", "walks", "startles"] as const)[seed % 3];
  let isCarried = false;
  let drops = 0;
  const errands = new Map<string, string[]>();
  return ({ self, doing, result, rooms, tick, messages, objects }) => {
    const random = Random.of("stroll", seed, self.name, tick);
    const load = objects.find(({ name }) => name === "load_1")!;
    if (messages.length > 0 && self.bearing && load.heldBy && random.chance(0.6) && drops++ < 3) return "Release[]";
    if (doing !== null) return "Continue[]";
    isCarried ||= result?.command.startsWith("Carry") === true && !["no_partner", "dropped"].includes(result.code);
    const stroll = `Navigate[${random.pick(rooms).name}]`;
    if (!isCarried && NAMES.indexOf(self.name) < bearers) return `Carry[load_1, ${place}]`;
    if (!isCarried && habit === "startles" && random.chance(0.2)) return "Talk[Look out]";
    if (!isCarried) return habit === "walks" ? stroll : "Wait[]";
    if (!errands.has(self.name)) errands.set(self.name, [`Explore[${load.room}]`, stroll]);
    return errands.get(self.name)!.shift() ?? "Done[]";
  };
}

/** Agents that mostly carry loads to the same changing room, and in between do anything at all. */
export function meddling(seed: number): Decide {
  const otherwise = anything(seed, ["Release[]", "Wait[]", "Carry[load_1, load_1]", "Pick[load_1]", "Press[button]"]);
  return (observation) => {
    const { self, tick, doing, rooms, objects } = observation;
    const random = Random.of("meddling", seed, self.name, tick);
    // A message wakes the others in mid-carry, when they may let go.
    if (observation.partners.some(({ bearing }) => bearing) && random.chance(0.2)) return "Talk[Mind the door]";
    if (random.chance(0.15)) return otherwise(observation);
    if (doing !== null) return "Continue[]";
    const plan = Random.of(
      "plan",
      seed,
      Math.floor(tick / 500),
      seed % 2 === 0 && NAMES.indexOf(self.name) > 1 ? 1 : 0,
    );
    const load = plan.pick(objects.filter(({ mass }) => mass !== undefined));
    return self.hands[0] === null && load
      ? `Carry[${load.name}, ${plan.pick(rooms).name}]`
      : `PutDown[${self.hands[0]}]`;
  };
}

/** A load's box in a replay, shrunk by what rounding may have added. */
export function loadBoxAt(playback: Playback, index: number, tick: number): Box {
  const { position, rotation } = playback.objectAt(index, tick);
  const [width, height, depth] = playback.replay.scenario.objects[index]!.size;
  const yaw = (2 * Math.atan2(rotation[1], rotation[3]) * 180) / Math.PI;
  return new Box(
    [position[0], position[1] - height / 2, position[2]],
    [width - 2 * ROUNDING, height, depth - 2 * ROUNDING],
    yaw,
  );
}

/** The first tick at which a load is in a wall, furniture, a closed door, another load or an agent. */
export function overlapIn(replay: Replay): string | undefined {
  const playback = new Playback(replay);
  const { objects, agents, house } = replay.scenario;
  const { doors = [] } = replay.scenario;
  const doorEvents = eventsOf(replay, "door");
  const closedAt = (tick: number) =>
    doors
      .filter(
        ({ name, isOpen }) =>
          !(doorEvents.findLast((event) => event.door === name && event.tick <= tick)?.isOpen ?? isOpen),
      )
      .map(({ doorway }) => doorBox(passagesOf(Layout.of(house).plan)[doorway]!));
  const loads = [...objects.keys()].filter((index) => agents.some(({ strength }) => objects[index]!.mass > strength!));
  for (let tick = 0; tick <= replay.result.ticks; tick++) {
    const boxes = loads.map((index) => loadBoxAt(playback, index, tick));
    for (const [at, box] of boxes.entries()) {
      const isInSolid = [...Layout.of(house).solids.boxes, ...closedAt(tick), ...boxes.slice(0, at)].some((other) =>
        box.overlaps(other),
      );
      const isInAgent = agents.some((_, seat) => {
        const [x, , z] = playback.agentAt(seat, tick).position;
        return box.distanceTo(x, z) < AGENT_RADIUS - ROUNDING;
      });
      if (isInSolid || isInAgent)
        return `${objects[loads[at]!]!.name} is in ${isInAgent ? "an agent" : "a solid"} at tick ${tick}`;
    }
  }
  return undefined;
}

export function loadFaultsOf(played: Played): string[] {
  const { outOfWalls, outOfFurniture, outOfEachOther, withinSpeed, objectsInHouse, commandsCostTicks } = INVARIANTS;
  const checks = [outOfWalls, outOfFurniture, outOfEachOther, withinSpeed, objectsInHouse, commandsCostTicks];
  return [...checks.map((check) => check(played)), overlapIn(played.replay)].filter((fault) => fault !== undefined);
}
