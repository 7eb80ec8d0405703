// Carry, as far as one agent goes: it walks to a grip and takes hold. carrying.ts does what the bearers do together.
import type { Outcome } from "../../events.js";
import { lengthOf } from "../../house/detours.js";
import { boxAt, gripsAt } from "../../loads/formation.js";
import { formationOfLoad, poseOfLoad } from "../../loads/lifting.js";
import type { LoadDestination } from "../../loads/route.js";
import { distanceBetween, headingOf, minBy, type Point, type Vector } from "../../math.js";
import { agentAt, stride, turnTowards } from "../../motion/stride.js";
import { startWalk, walkOn } from "../../motion/walking.js";
import { isTakeable, type Sighting, UNSEEN_ROOM } from "../../observation.js";
import { notice, noticeMissing } from "../../sight/beliefs.js";
import { takeHold } from "../../world/loads.js";
import { type AgentState, NONE, type ObjectState } from "../../world/state.js";
import type { World } from "../../world/world.js";
import { believedSightPoint, isWithin, startApproach } from "../approach.js";
import { unreachable } from "../borders.js";
import { floorNamed } from "../destination.js";
import { obstacleTo } from "../grasping.js";
import { mentionsOf } from "../relevance.js";
import { knownRoom, knownRoomNames, refuseUnseenRoom } from "../rooms.js";
import { BLOCKED, failed, knownFurnitureNames, knownObject, Refusal, type Skill, unknownThing } from "../skill.js";

/** An agent chooses its grip once it sees the load's place from this many metres beyond its bearers' places. */
const CHOOSING_DISTANCE = 1.5;
/** Within this many metres of its grip, an agent steps straight there. */
const STEPPING_DISTANCE = 0.35;
const MAX_STUCK_TICKS = 60;
/** Added to the distance to a grip to which no clear route is known, in metres. */
const NO_ROUTE_PENALTY = 1000;

export interface Carrying {
  readonly object: number;
  /** The name of the room or furniture that `destination` stands for. */
  readonly place: string;
  readonly destination: LoadDestination;
  /** Where the agent believed the load to be when it set out. */
  readonly target: Vector;
  /** The grip that the agent is going to or has hold of, or NONE until it is near the load. */
  grip: number;
  /** For how many ticks the agent has held on without the load moving. */
  waitedTicks: number;
  stuckTicks: number;
}

/** The progress of the agent's Carry of a load, if that is what it is doing. */
export function carryingOf({ activity }: AgentState, load: ObjectState): Carrying | undefined {
  const progress = activity?.skill === carry.name ? (activity.progress as Carrying) : undefined;
  return progress?.object === load.index ? progress : undefined;
}

function readPlace(world: World, agent: AgentState, name: string): Pick<Carrying, "place" | "destination"> {
  const room = knownRoom(world, agent, name) ?? floorNamed(world, agent, name);
  if (room !== undefined) return { place: world.roomName(room), destination: { room } };
  const furniture = world.furnitureIndex(name);
  if (agent.knowledge.furniture[furniture]) return { place: name, destination: { furniture } };
  refuseUnseenRoom(world, agent, name);
  const rooms = knownRoomNames(world, agent);
  throw unknownThing("room or furniture", name, [...rooms, ...knownFurnitureNames(world, agent)]);
}

/** Why a load, as last seen, cannot be taken hold of. */
function obstacleToCarrying(sighting: Sighting): Refusal | undefined {
  const site = sighting.on ?? sighting.within ?? sighting.inside;
  if (!site || !isTakeable(sighting)) return obstacleTo(sighting);
  return new Refusal("not_on_floor", `${sighting.name} is not on the floor. Someone strong enough must pick it up.`);
}

/** Sets out for the nearest grip that nobody else has hold of or is going to. */
function chooseGrip(world: World, agent: AgentState, load: ObjectState): Outcome | undefined {
  const grips = gripsAt(formationOfLoad(world, load), poseOfLoad(world, load));
  const terrain = world.obstacles.detourTerrainOf(agent);
  const here: Point = [agent.x, agent.z];
  const taken = world.state.agents.map((other) =>
    other === agent ? NONE : other.bearing === load.index ? other.grip : carryingOf(other, load)?.grip,
  );
  const grip = minBy(grips.keys(), (index) => {
    const point = grips[index]!;
    if (taken.includes(index) || !terrain.solids.hasRoomAt(point[0], point[1])) return Infinity;
    const route = terrain.clearRoute(here, point);
    return route ? lengthOf([here, ...route]) : NO_ROUTE_PENALTY + distanceBetween(here, point);
  });
  if (grip === undefined) {
    return failed(
      "no_grip",
      `There is no free place for you at the ends of ${world.objectName(load)}. Leave it to the others.`,
    );
  }
  setOutForGrip(world, agent, load, grip);
  return undefined;
}

function setOutForGrip(world: World, agent: AgentState, load: ObjectState, grip: number): void {
  carryingOf(agent, load)!.grip = grip;
  startWalk(world, agent, gripsAt(formationOfLoad(world, load), poseOfLoad(world, load))[grip]!);
  agent.walk!.insists = true;
}

/** If the agent has had to let go for a partner who wants the grip beside its own, it moves over and they swap grips. */
function moveOver(world: World, agent: AgentState, load: ObjectState, { grip }: Carrying): void {
  const partner = world.state.agents[agent.givingWay!.to]!;
  const wanted = carryingOf(partner, load)?.grip ?? NONE;
  // Grips alternate between the load's two ends.
  if (agent.walk || !partner.walk || wanted === NONE || wanted % 2 !== grip % 2) return;
  agent.givingWay = null;
  setOutForGrip(world, agent, load, wanted);
  setOutForGrip(world, partner, load, grip);
}

/** One tick of walking to where the load was seen, until the agent is near enough to choose a grip. */
function walkToLoad(world: World, agent: AgentState, load: ObjectState, progress: Carrying): Outcome | undefined {
  const near = formationOfLoad(world, load).radius + CHOOSING_DISTANCE;
  if (!isWithin(world, agent, progress.target, near)) {
    const status = walkOn(world, agent);
    if (status !== "arrived") return status === "blocked" ? BLOCKED : undefined;
  }
  const { 0: x, 1: y, 2: z } = world.positionOf(load);
  if (isWithin(world, agent, [x, y + load.extent[1], z], 2 * near)) notice(world, agent, load);
  else if (agent.knowledge.revisions[load.index] !== load.revision) noticeMissing(world, agent, load.index);
  const obstacle = obstacleToCarrying(agent.knowledge.sightings[load.index]!);
  return obstacle ? failed(obstacle.code, obstacle.feedback) : chooseGrip(world, agent, load);
}

/** One tick of walking to the chosen grip, turning to the load and taking hold. */
function walkToGrip(world: World, agent: AgentState, load: ObjectState, progress: Carrying): Outcome | undefined {
  if (agent.givingWay) moveOver(world, agent, load, progress);
  if (agent.givingWay) return undefined;
  const formation = formationOfLoad(world, load);
  const box = boxAt(formation, poseOfLoad(world, load));
  const grip = box.pointAt(...formation.grips[progress.grip]!);
  const distance = distanceBetween([agent.x, agent.z], grip);
  if (distance < 1e-9) {
    const [right, ahead] = formation.grips[progress.grip]!;
    const inwards = Math.abs(right) > Math.abs(ahead) ? headingOf(-right, 0) : headingOf(0, -ahead);
    if (turnTowards(world, agent, box.yaw + inwards) > world.scenario.costs.turnSpeed) return undefined;
    agent.walk = null;
    takeHold(world, agent, load, progress.grip);
    return undefined;
  }
  const share = Math.min(1, world.scenario.costs.walkSpeed / distance);
  const [dx, dz] = [(grip[0] - agent.x) * share, (grip[1] - agent.z) * share];
  const [x, z] = [agent.x + dx, agent.z + dz];
  const hasRoom = world.obstacles.terrainOf(agent).solids.hasRoomAt(x, z) && !agentAt(world, x, z, agent);
  // An agent that has let go to give way has no walk.
  if (!agent.walk) return chooseGrip(world, agent, load);
  const status = distance < STEPPING_DISTANCE && hasRoom ? undefined : walkOn(world, agent);
  if (status === "walking") return undefined;
  if (status === "blocked" || (status === "arrived" && ++progress.stuckTicks > MAX_STUCK_TICKS)) return BLOCKED;
  agent.walk.cruiseTicks = 0;
  stride(world, agent, dx, dz);
  return undefined;
}

export const carry: Skill<Carrying> = {
  name: "Carry",
  kind: "carry",
  walks: true,
  words: { verb: "carry", past: "carried", action: "carry a heavy object" },
  parameters: ["heavy object", "room or furniture"],
  description:
    "Walk to a heavy object and take hold. Once enough of you have named the same place, you carry it there together.",
  start(world, agent, [name, placeName]) {
    const { index, sighting } = knownObject(world, agent, name!);
    if (sighting.mass === undefined) {
      throw new Refusal("not_heavy", `${name} is light enough for anyone to pick up. Carry is for heavy objects.`);
    }
    const { place, destination } = readPlace(world, agent, placeName!);
    const room = "room" in destination ? place : world.scenario.house.furniture[destination.furniture]!.room;
    if (!world.obstacles.territories[agent.index]!.has(world.layout.plan.indexOf(room)!)) {
      throw new Refusal("no_way", `You may not enter ${room}. Choose another place for ${name}.`);
    }
    const target = believedSightPoint(world, agent, index);
    const progress = { object: index, place, destination, target, grip: NONE, waitedTicks: 0, stuckTicks: 0 };
    if (agent.bearing === index) return { ...progress, grip: agent.grip };
    if (agent.hands.some((held) => held !== NONE)) {
      throw new Refusal("hands_full", `Carrying ${name} takes all your hands. Put down what you hold first.`);
    }
    const obstacle = obstacleToCarrying(sighting);
    if (obstacle) throw obstacle;
    const { radius } = formationOfLoad(world, world.state.objects[index]!);
    if (!startApproach(world, agent, target, radius + CHOOSING_DISTANCE))
      throw unreachable(world, agent, name!, target);
    return progress;
  },
  keepsHold: (agent, { object }) => agent.bearing === object,
  advance(world, agent, progress) {
    if (agent.bearing === progress.object) return undefined;
    const load = world.state.objects[progress.object]!;
    if (agent.hands.some((held) => held !== NONE)) {
      return failed("hands_full", "You were given something to hold. Put it down first.");
    }
    // An agent that has chosen a grip is near enough to see the load being taken.
    if (progress.grip !== NONE) notice(world, agent, load);
    const obstacle = obstacleToCarrying(agent.knowledge.sightings[load.index]!);
    if (obstacle) return failed(obstacle.code, obstacle.feedback);
    return (progress.grip === NONE ? walkToLoad : walkToGrip)(world, agent, load, progress);
  },
  options(observation) {
    const { objects, rooms, furniture, self } = observation;
    if (self.hands.some((held) => held !== null)) return [];
    const loads = objects.filter(
      (each) => each.name === self.bearing || (each.mass !== undefined && !obstacleToCarrying(each)),
    );
    if (loads.length === 0) return [];
    const { names, references } = mentionsOf(observation);
    const places = [
      ...rooms.filter(({ type }) => type !== UNSEEN_ROOM),
      ...furniture.filter((piece) => names.has(piece.name) || references.has(piece.class)),
    ];
    return loads.flatMap((load) => places.map((place) => `${load.name}, ${place.name}`));
  },
};
