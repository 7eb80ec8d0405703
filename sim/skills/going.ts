import { quote } from "../errors.js";
import { distanceBetween, type Point, type Vector } from "../math.js";
import { face, startWalk, walkOn } from "../motion/walking.js";
import { isTakeable } from "../observation.js";
import { Random } from "../random.js";
import { type AgentState, NONE } from "../world/state.js";
import type { World } from "../world/world.js";
import {
  approach,
  approachFurniture,
  believedSightPoint,
  startApproach,
  startApproachingFurniture,
} from "./approach.js";
import { floorNamed } from "./destination.js";
import { isMentioned, mentionsOf, onceForFurniture } from "./relevance.js";
import {
  BLOCKED,
  done,
  knownFurnitureNames,
  knownObjectNames,
  offerIf,
  Refusal,
  type Skill,
  unknownThing,
} from "./skill.js";

/** Going to a room, or wandering, is over this near the place that it was headed for. */
const NEAR_ENOUGH = 2;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)$/;

export const noWayTo = (name: string): Refusal =>
  new Refusal("unreachable", `There is no way to ${name}. Choose somewhere else.`);

type Destination = { name: string } & ({ room: number } | { furniture: number } | { point: Vector });

function setOut(world: World, agent: AgentState, name: string): Destination {
  const { house } = world.scenario;
  const room = world.layout.plan.indexOf(name) ?? floorNamed(world, name);
  if (room !== undefined) {
    const { middle } = world.survey[room]!;
    if (!middle) throw noWayTo(name);
    startWalk(world, agent, middle);
    return { name, room };
  }
  const furniture = world.furnitureIndex(name);
  if (agent.knowledge.furniture[furniture]) {
    if (!startApproachingFurniture(world, agent, furniture)) throw noWayTo(name);
    return { name, furniture };
  }
  const object = world.objectIndex.get(name) ?? NONE;
  if (agent.knowledge.sightings[object]) {
    const point = believedSightPoint(world, agent, object);
    if (!startApproach(world, agent, point)) throw noWayTo(name);
    return { name, point };
  }
  throw unknownThing("room, furniture or object", name, [
    ...house.rooms.map((known) => known.name),
    ...knownFurnitureNames(world, agent),
    ...knownObjectNames(agent),
  ]);
}

/** Faucets and what the goal names are on offer from anywhere, and other furniture that opens from its own room. */
const piecesToVisit = onceForFurniture((observation) => {
  const { names } = mentionsOf(observation);
  return observation.furniture
    .filter(({ name, opens, faucet }) => opens || faucet || names.has(name))
    .map(({ name, room, faucet }) => ({ name, onlyFrom: faucet || names.has(name) ? undefined : room }));
});

export const navigate: Skill<Destination> = {
  name: "Navigate",
  parameters: ["room, furniture or object"],
  description: "Walk into a room, or up to furniture or an object that you have seen.",
  start: (world, agent, [name]) => setOut(world, agent, name!),
  advance(world, agent, destination) {
    const isWellInside = (room: number): boolean =>
      distanceBetween([agent.x, agent.z], agent.walk!.goal) <= NEAR_ENOUGH / 2 &&
      world.layout.plan.contains(room, agent.x, agent.z);
    let status: ReturnType<typeof walkOn>;
    if ("room" in destination) status = isWellInside(destination.room) ? "arrived" : walkOn(world, agent);
    else if ("point" in destination) status = approach(world, agent, destination.point);
    else status = approachFurniture(world, agent, destination.furniture);
    if (status === "walking") return undefined;
    return status === "blocked" ? BLOCKED : done(`You are at ${destination.name}.`);
  },
  options(observation) {
    const { rooms, objects, self, briefing } = observation;
    const elsewhere: string[] = [];
    for (const { name } of rooms) if (name !== self.room) elsewhere.push(name);
    // Where Grasp walks by itself, there is no call to walk up to things.
    if (briefing.skills.includes("Grasp")) return elsewhere;
    const mentions = mentionsOf(observation);
    for (const { name, onlyFrom } of piecesToVisit(observation)) {
      if (onlyFrom === undefined || onlyFrom === self.room) elsewhere.push(name);
    }
    for (const sighting of objects) {
      if (isTakeable(sighting) && isMentioned(mentions, sighting)) elsewhere.push(sighting.name);
    }
    return elsewhere;
  },
};

export const walkTo: Skill<{ point: Point }> = {
  name: "WalkTo",
  parameters: ["x", "z"],
  description: "Walk as near as you can to a point of the floor plan, in metres, and face it.",
  start(world, agent, args) {
    const bad = args.find((text) => !DECIMAL.test(text));
    if (bad !== undefined) throw new Refusal("bad_arguments", `${quote(bad)} is not a number. Write WalkTo[2.5, -1].`);
    const point: Point = [Number(args[0]), Number(args[1])];
    const { layout } = world;
    // A point on furniture is walked up to from a side that shows its top.
    const under = layout.solids.near(...point).filter((box) => box.distanceTo(...point) === 0);
    const height = Math.max(0, ...under.map(({ top }) => top)) + 0.05;
    const goal =
      layout.isOverFloor(...point) &&
      (layout.vantagePoint([point[0], height, point[1]], NEAR_ENOUGH) ?? layout.standingPointNear(point, NEAR_ENOUGH));
    if (!goal) throw new Refusal("unreachable", "There is no floor at that point. Choose one inside a room.");
    startWalk(world, agent, goal);
    return { point };
  },
  advance(world, agent, { point }) {
    if (agent.walk) {
      const status = walkOn(world, agent);
      if (status !== "arrived") return status === "blocked" ? BLOCKED : undefined;
      agent.walk = null;
    }
    return face(world, agent, point[0], point[1]) ? done("You are there.") : undefined;
  },
  options: () => [],
};

export const wander: Skill<null> = {
  name: "Wander",
  parameters: [],
  description: "Walk towards a random place in the house that you have not seen.",
  start(world, agent) {
    const { unseenSpots } = agent.knowledge;
    const unseen = world.survey.flatMap(({ spots }, room) => unseenSpots[room]!.map((spot) => spots[spot]!));
    const choices = unseen.length > 0 ? unseen : world.survey.flatMap(({ spots }) => spots);
    if (choices.length === 0) throw noWayTo("anywhere new");
    startWalk(world, agent, new Random(agent.random).pick(choices).vantage);
    return null;
  },
  advance(world, agent) {
    const isNear = distanceBetween([agent.x, agent.z], agent.walk!.goal) <= NEAR_ENOUGH;
    const status = isNear ? "arrived" : walkOn(world, agent);
    if (status === "walking") return undefined;
    return status === "blocked" ? BLOCKED : done("You have wandered somewhere new.");
  },
  options: () => offerIf(true),
};
