// Reaching for an object and picking it up, which Grasp, Pick, Place and Rearrange share.

import type { Outcome } from "../events.js";
import { norm, type Vector } from "../math.js";
import { face } from "../motion/walking.js";
import type { Sighting } from "../observation.js";
import { notice, noticeFurniture, noticeMissing } from "../sight/beliefs.js";
import { look } from "../sight/look.js";
import { pickUp } from "../world/handling.js";
import { strengthOf } from "../world/loads.js";
import { type AgentState, NONE, type ObjectState } from "../world/state.js";
import type { World } from "../world/world.js";
import { approach, believedSightPoint, isWithin, startApproach } from "./approach.js";
import { beyondBorder, unreachable } from "./borders.js";
import { BLOCKED, done, failed, knownObject, Refusal } from "./skill.js";

/** If the object is seen to move by this many metres, the agent plans a new walk to it. */
const MOVED = 0.3;

const HANDS_FULL = new Refusal("hands_full", "You have no free hand. Put something down first.");

export interface Grasping {
  object: number;
  target: Vector;
  /** The ticks of reaching that remain. They count down once the agent has arrived and faces the object. */
  ticksLeft: number;
  walks: boolean;
}

/** Why an object, as last seen, cannot be taken. */
export function obstacleTo(sighting: Sighting): Refusal | undefined {
  const { name, heldBy, inside, removable, missing, delivered, usedUp } = sighting;
  if (delivered) return new Refusal("delivered", `${name} has been delivered. Choose something else.`);
  if (usedUp) return new Refusal("used_up", `${name} was left at the drop-off and is used up. Find another.`);
  if (missing) return new Refusal("missing", `${name} is no longer where you saw it. Choose something else.`);
  if (heldBy) return new Refusal("held", `${name} was with ${heldBy} when you last saw it. Choose something else.`);
  if (inside && !removable) return new Refusal("contained", `${name} is in ${inside}. Take ${inside} to carry both.`);
  return undefined;
}

/** Whether the object really is where the agent could lay a hand on it. */
export function canReachObject(world: World, agent: AgentState, object: ObjectState, reach: number): boolean {
  if (object.container !== NONE && !world.isInReceptacle(object)) return false;
  const { holder, within } = world.outermost(object);
  if (holder !== NONE || (within !== NONE && !world.isOpen(within))) return false;
  const { sightPoints } = world;
  const at = 3 * object.index;
  return isWithin(world, agent, [sightPoints[at]!, sightPoints[at + 1]!, sightPoints[at + 2]!], reach);
}

const shut = (name: string, furniture: string): string => `${name} is in ${furniture}, which is closed. Open it first.`;

/** Why the agent, having come to where it believes an object to be, cannot lay a hand on it. */
function failureToReach(world: World, agent: AgentState, index: number): Outcome | undefined {
  const object = world.state.objects[index]!;
  const { within } = agent.knowledge.sightings[index]!;
  if (within !== undefined && !world.isOpen(world.furnitureIndex(within))) {
    noticeFurniture(world, agent, world.furnitureIndex(within));
    return failed("closed", shut(world.objectName(object), within));
  }
  const isInReach = canReachObject(world, agent, object, world.scenario.senses.reach);
  if (isInReach) notice(world, agent, object);
  else look(world, agent);
  const { knowledge } = agent;
  if (knowledge.revisions[index] !== object.revision && !knowledge.sightings[index]!.missing) {
    noticeMissing(world, agent, index);
  }
  const obstacle = obstacleTo(knowledge.sightings[index]!);
  if (obstacle) return failed(obstacle.code, obstacle.feedback);
  const name = world.objectName(object);
  if (isInReach) return undefined;
  const target = believedSightPoint(world, agent, index);
  const refusal = beyondBorder(world, agent, name, target, world.scenario.senses.reach);
  if (refusal) return failed(refusal.code, refusal.feedback);
  return failed("out_of_reach", `You could not get within reach of ${name}. Try again later.`);
}

/** Checks that an object can be taken, as far as the agent knows, and if `walks` sets out for it. */
export function startGrasp(world: World, agent: AgentState, name: string, walks: boolean, ticks: number): Grasping {
  const { index, sighting } = knownObject(world, agent, name);
  if (agent.hands.includes(index)) throw new Refusal("held", `You already hold ${name}. Choose something else.`);
  const obstacle = obstacleTo(sighting);
  if (obstacle) throw obstacle;
  if ((sighting.mass ?? 0) > strengthOf(world, agent)) {
    throw new Refusal("too_heavy", `${name} is too heavy for you alone. Carry it with a partner.`);
  }
  if (!agent.hands.includes(NONE)) throw HANDS_FULL;
  const reaching = startReaching(world, agent, index, walks, ticks);
  if (reaching instanceof Refusal) throw reaching;
  return reaching;
}

/** Begins to reach for a known object, walking there if `walks`, or says why the agent cannot. */
export function startReaching(
  world: World,
  agent: AgentState,
  index: number,
  walks: boolean,
  ticks: number,
): Grasping | Refusal {
  const { name, within } = agent.knowledge.sightings[index]!;
  if (within !== undefined && agent.knowledge.furnitureStates[world.furnitureIndex(within)]?.is_open === false) {
    return new Refusal("closed", shut(name, within));
  }
  const target = believedSightPoint(world, agent, index);
  if (walks && !startApproach(world, agent, target)) return unreachable(world, agent, name, target);
  if (!walks && !isWithin(world, agent, target, world.scenario.senses.reach)) {
    const refusal = beyondBorder(world, agent, name, target, world.scenario.senses.reach);
    return refusal ?? new Refusal("too_far", `${name} is out of reach. Navigate to it first.`);
  }
  return { object: index, target, ticksLeft: ticks, walks };
}

/** One tick of reaching for an object. `handle` is called once the agent has a hand on it. */
export function advanceReaching(
  world: World,
  agent: AgentState,
  progress: Grasping,
  handle: (object: ObjectState) => Outcome,
): Outcome | undefined {
  const sighting = agent.knowledge.sightings[progress.object]!;
  const obstacle = obstacleTo(sighting);
  if (obstacle) return failed(obstacle.code, obstacle.feedback);
  // The target can have moved only if the agent has just seen the object again.
  if (progress.walks && sighting.tick >= world.state.tick - 1) {
    const target = believedSightPoint(world, agent, progress.object);
    if (norm(target[0] - progress.target[0], target[2] - progress.target[2]) > MOVED) {
      progress.target = target;
      startApproach(world, agent, target);
    }
  }
  if (agent.walk) {
    const status = approach(world, agent, progress.target);
    if (status !== "arrived") return status === "blocked" ? BLOCKED : undefined;
    agent.walk = null;
  }
  if (!face(world, agent, progress.target[0], progress.target[2]) || --progress.ticksLeft > 0) return undefined;
  return failureToReach(world, agent, progress.object) ?? handle(world.state.objects[progress.object]!);
}

export function advanceGrasp(world: World, agent: AgentState, progress: Grasping): Outcome | undefined {
  return advanceReaching(world, agent, progress, (object) => {
    // A partner may have given the agent something on the way.
    if (!agent.hands.includes(NONE)) return failed(HANDS_FULL.code, HANDS_FULL.feedback);
    const bearer = world.state.agents.find(({ bearing }) => bearing === object.index);
    if (bearer)
      return failed("held", `${world.agentName(bearer)} has hold of ${world.objectName(object)}. Ask them to let go.`);
    pickUp(world, agent, object);
    return done(`You hold ${world.objectName(object)}.`);
  });
}
