// Moves a load that agents have lifted. While it is held it follows a planned route, and Rapier gets it when it is let go.
import type { Box } from "../house/box.js";
import { type LoadPose, norm, yawRotation } from "../math.js";
import { AGENT_RADIUS, WALL_HEIGHT } from "../scenario/schema.js";
import { notice } from "../sight/beliefs.js";
import { deliverIfThere } from "../world/drop-off.js";
import { hasHold } from "../world/holds.js";
import { bearersOf, boxOfLoad, letGoOfLoad, liftOf } from "../world/loads.js";
import { boxAround } from "../world/spaces.js";
import { type AgentState, isLoose, type LiftedLoad, NONE, type ObjectState } from "../world/state.js";
import type { World } from "../world/world.js";
import { askBystandersAside, bodyOf, pushObjectsAside, smallObjectsOnFloor } from "./clearing.js";
import { boxAt, clearanceAt, type Formation, formationFor, gripsAt, poseBetween, travelBetween } from "./formation.js";
import { mappedLoads, meetsUnseen, routeOnMap } from "./mapped-route.js";
import { CARRY_HEIGHT } from "./pose-grid.js";
import { type LoadDestination, type RouteLimits, routeForLoad } from "./route.js";

/** The speed of the fastest part of a carried load, as a share of the walking speed. */
const CARRY_SPEED = 0.8;
/** The metres by which a load is raised or lowered in a tick. */
const LIFT_SPEED = CARRY_HEIGHT / 10;
/** Bystanders are looked for once in this many ticks. */
const BYSTANDER_TICKS = 8;
/** A load waits for a bystander that is stepping aside within this many metres of it. */
const WAITING_DISTANCE = 0.7;
/** A load that is held up looks for another route once in REPLAN_TICKS, and gives up after MAX_BLOCKED_TICKS in all. */
const REPLAN_TICKS = 60;
const MAX_BLOCKED_TICKS = 450;

export type CarryStatus = "moving" | "set_down" | "no_way" | "blocked";

const formations = new WeakMap<ObjectState, Formation>();

/** A load's formation in this episode. It is cached, since every tick of a carry needs it. */
export function formationOfLoad({ scenario }: World, load: ObjectState): Formation {
  if (!formations.has(load)) formations.set(load, formationFor(scenario.objects[load.index]!, scenario.agents));
  return formations.get(load)!;
}

export function poseOfLoad(world: World, load: ObjectState): LoadPose {
  const { x, z, yaw } = liftOf(world, load.index)?.pose ?? boxOfLoad(world, load);
  return { x, z, yaw };
}

/** Makes a load an obstacle where it stands on the floor or is borne, and not while it is in a hand or on furniture. */
export function updateObstacle(world: World, load: ObjectState): void {
  const key = world.objectName(load);
  if (!liftOf(world, load.index) && !(isLoose(load) && load.support === NONE)) {
    world.obstacles.remove(key);
    return;
  }
  const known = world.state.obstacles.find((each) => each.key === key);
  const box = boxOfLoad(world, load);
  const { x, z, yaw } = box;
  if (known?.position[0] === x && known.position[2] === z && known.yaw === yaw) return;
  // A strong agent with no room around it puts a load down at its own feet, and must be able to step out of it.
  if (!known && world.state.agents.some((agent) => box.distanceTo(agent.x, agent.z) < AGENT_RADIUS)) return;
  world.obstacles.set({ key, position: [x, 0, z], size: world.scenario.objects[load.index]!.size, yaw });
}

function otherLoads(world: World, load: ObjectState): Box[] {
  const key = world.objectName(load);
  return world.obstacles.boxes().filter((_, index) => world.state.obstacles[index]!.key !== key);
}

function closedDoors({ obstacles, state }: World): World["obstacles"]["doors"] {
  return obstacles.doors.filter(({ index }) => !state.doors[index]!.isOpen);
}

function routeAround(
  world: World,
  load: ObjectState,
  team: readonly AgentState[],
  destination: LoadDestination,
  loads: readonly Box[],
  bystanders: readonly AgentState[],
): LoadPose[] | undefined {
  const { layout, scenario } = world;
  const limits: RouteLimits = {
    rooms: [...layout.house.rooms.keys()].filter((room) =>
      team.every(({ index }) => world.obstacles.territories[index]!.has(room)),
    ),
    closedDoorways: closedDoors(world).map(({ doorway }) => doorway),
    obstacles: [...loads, ...bystanders.map(bodyOf)],
    keepClear: scenario.controls?.map(({ position }) => position),
  };
  const boxesOf = (objects: readonly ObjectState[]): Box[] =>
    objects.map(({ position, extent }) => boxAround(position, extent));
  const small = smallObjectsOnFloor(world);
  const [formation, start] = [formationOfLoad(world, load), poseOfLoad(world, load)];
  if (team.some(({ knowledge }) => !knowledge.map))
    return routeForLoad(layout, formation, start, destination, { ...limits, avoided: boxesOf(small) });
  // Any bearer that knows a way leads the others.
  for (const leader of team) {
    const { revisions, partnersInSight } = leader.knowledge;
    const inSight = bystanders.filter(
      ({ index, x, z }) =>
        partnersInSight.includes(index) || norm(x - start.x, z - start.z) < formation.radius + WAITING_DISTANCE,
    );
    const route = routeOnMap(world, leader, formation, start, destination, {
      ...limits,
      obstacles: [...mappedLoads(world, leader, load), ...inSight.map(bodyOf)],
      avoided: boxesOf(small.filter(({ index, revision }) => revisions[index] === revision)),
    });
    if (route) return route;
  }
  return undefined;
}

/** A route for these bearers. It goes round agents that have a hold on something else, if it can. */
export function planCarry(
  world: World,
  load: ObjectState,
  team: readonly AgentState[],
  destination: LoadDestination,
): LoadPose[] | undefined {
  // A load that is being carried will have moved on by the time that this one gets there.
  const standing = world.loads
    .filter((other) => other !== load && isLoose(other) && other.support === NONE)
    .map((other) => boxOfLoad(world, other));
  const holders = world.state.agents.filter((agent) => hasHold(agent) && agent.bearing !== load.index);
  const roundHolders = holders.length > 0 ? routeAround(world, load, team, destination, standing, holders) : undefined;
  return roundHolders ?? routeAround(world, load, team, destination, standing, []);
}

/** Makes a bearer the load's `holder`, which is whom others see it with. */
export function nameHolder(world: World, load: ObjectState, bearers: readonly AgentState[]): void {
  if (bearers.some(({ index }) => index === load.holder)) return;
  load.holder = bearers[0]!.index;
  world.touch(load);
  for (const agent of bearers) notice(world, agent, load);
}

/** The load's bearers take its weight. Whatever lay on it slides off. */
export function lift(world: World, load: ObjectState): LiftedLoad {
  const bearers = bearersOf(world, load);
  const { bottom, top } = boxOfLoad(world, load);
  const pose = poseOfLoad(world, load);
  const lifted = { object: load.index, pose, height: bottom, place: "", route: [], haltedTicks: 0, blockedTicks: 0 };
  world.state.lifted.push(lifted);
  nameHolder(world, load, bearers);
  pushObjectsAside(world, load, (bottom + top) / 2, top + WALL_HEIGHT);
  world.physics.lift(load);
  world.emit({ type: "lift", object: world.objectName(load), agents: bearers.map((agent) => world.agentName(agent)) });
  return lifted;
}

/** All bearers let go of a lifted load. From then on it is a loose object again. */
export function letDown(world: World, load: ObjectState, isDropped: boolean): void {
  const bearers = bearersOf(world, load);
  pushObjectsAside(world, load, 0, boxOfLoad(world, load).top);
  world.state.lifted = world.state.lifted.filter(({ object }) => object !== load.index);
  const holder = world.state.agents[load.holder]!;
  load.holder = NONE;
  world.touch(load);
  // A load that has been lowered already rests on clear floor, where Rapier would have nothing to do.
  if (isDropped) world.physics.disturb(load);
  world.emit({ type: "set_down", object: world.objectName(load), isDropped });
  deliverIfThere(world, load);
  for (const agent of bearers) letGoOfLoad(world, agent);
  for (const agent of [holder, ...bearers]) notice(world, agent, load);
}

function moveTo(world: World, load: ObjectState, lifted: LiftedLoad, pose: LoadPose, height: number): void {
  const { size } = world.scenario.objects[load.index]!;
  const bottom = height < lifted.height ? 0 : height;
  lifted.pose = pose;
  lifted.height = height;
  world.moveObject(load, [pose.x, height + size[1] / 2, pose.z], yawRotation(pose.yaw));
  updateObstacle(world, load);
  pushObjectsAside(world, load, bottom, height + size[1]);
}

/** What keeps the load from its next pose: something that stays, such as a door that has closed, or an agent. */
function hindranceAt(
  world: World,
  load: ObjectState,
  formation: Formation,
  from: LoadPose,
  to: LoadPose,
): "thing" | "agent" | undefined {
  const box = boxAt(formation, to);
  const places = bearersOf(world, load).map(({ grip }) => box.pointAt(...formation.grips[grip]!));
  const isHeldUp = world.state.agents.some(({ x, z, bearing, givingWay }) => {
    if (bearing === load.index) return false;
    const isSteppingAside = givingWay?.to === load.holder && givingWay.trail.length > 0;
    const gap = Math.min(
      box.distanceTo(x, z),
      ...places.map((place) => norm(place[0] - x, place[1] - z) - AGENT_RADIUS),
    );
    return gap < (isSteppingAside ? WAITING_DISTANCE : AGENT_RADIUS);
  });
  if (isHeldUp) return "agent";
  if (world.scenario.senses.map === "unknown" && meetsUnseen(world, bearersOf(world, load), formation, from, to))
    return "thing";
  const things = [...otherLoads(world, load), ...closedDoors(world).map((door) => door.box)];
  const clearance = clearanceAt(formation, to, things);
  return clearance < 0 && clearance < clearanceAt(formation, from, things) ? "thing" : undefined;
}

/** One tick of being held up. Now and then it looks for a route round whatever is in the way. */
function waitOrReplan(
  world: World,
  load: ObjectState,
  lifted: LiftedLoad,
  destination: LoadDestination,
  hindrance: "thing" | "agent",
): CarryStatus {
  if (++lifted.blockedTicks > MAX_BLOCKED_TICKS) return "blocked";
  const team = bearersOf(world, load);
  if (hindrance === "thing" && world.state.lifted.length === 1) {
    const route = planCarry(world, load, team, destination);
    if (!route) return "no_way";
    lifted.route = route;
  } else if (lifted.blockedTicks % REPLAN_TICKS === 0) {
    const others = world.state.agents.filter((agent) => !team.includes(agent));
    lifted.route = routeAround(world, load, team, destination, otherLoads(world, load), others) ?? lifted.route;
  }
  return "moving";
}

/** One tick of carrying: the load rises, follows its route with its bearers, and is lowered at the end. */
export function carryOn(
  world: World,
  load: ObjectState,
  lifted: LiftedLoad,
  destination: LoadDestination,
): CarryStatus {
  const { pose, route, height } = lifted;
  const [target] = route;
  if (!target) {
    moveTo(world, load, lifted, pose, Math.max(0, height - LIFT_SPEED));
    if (lifted.height > 0) return "moving";
    letDown(world, load, false);
    return "set_down";
  }
  const formation = formationOfLoad(world, load);
  if (world.state.tick % BYSTANDER_TICKS === 0) askBystandersAside(world, formation, lifted);
  if (height < CARRY_HEIGHT) {
    moveTo(world, load, lifted, pose, Math.min(CARRY_HEIGHT, height + LIFT_SPEED));
    return "moving";
  }
  const { walkSpeed, turnSpeed } = world.scenario.costs;
  const ticksLeft = Math.max(
    travelBetween(formation, pose, target) / (CARRY_SPEED * walkSpeed),
    Math.abs(target.yaw - pose.yaw) / turnSpeed,
  );
  const next = ticksLeft <= 1 ? target : poseBetween(pose, target, 1 / ticksLeft);
  const hindrance = hindranceAt(world, load, formation, pose, next);
  if (hindrance) return waitOrReplan(world, load, lifted, destination, hindrance);
  const grips = gripsAt(formation, next);
  for (const agent of bearersOf(world, load)) {
    [agent.x, agent.z] = grips[agent.grip]!;
    agent.heading += next.yaw - pose.yaw;
  }
  if (next === target) route.shift();
  moveTo(world, load, lifted, next, height);
  return "moving";
}
