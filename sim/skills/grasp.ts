import { sightPoint } from "../house/placement.js";
import { norm, type Vector } from "../math.js";
import { face } from "../motion/walking.js";
import { isTakeable, type Sighting } from "../observation.js";
import { notice, noticeMissing } from "../sight/beliefs.js";
import { look } from "../sight/look.js";
import type { Outcome } from "../world/events.js";
import { pickUp } from "../world/handling.js";
import { type AgentState, isLoose, NONE } from "../world/state.js";
import type { World } from "../world/world.js";
import { approach, believedSightPoint, isWithin, startApproach } from "./approach.js";
import { noWayTo } from "./going.js";
import { BLOCKED, done, failed, knownObject, Refusal, type Skill } from "./skill.js";

/** An object that is seen to have moved this far is approached afresh. */
const MOVED = 0.3;

interface Grasping {
  object: number;
  target: Vector;
  /** Counts down once the agent is there and faces it. */
  ticksLeft: number;
}

/** Why an object, as last seen, cannot be taken. */
function obstacleTo({ name, heldBy, inside, missing, delivered, usedUp }: Sighting): Refusal | undefined {
  if (delivered) return new Refusal("delivered", `${name} has been delivered. Choose something else.`);
  if (usedUp) return new Refusal("used_up", `${name} was left at the drop-off and is used up. Find another.`);
  if (missing) return new Refusal("missing", `${name} is no longer where you saw it. Choose something else.`);
  if (heldBy) return new Refusal("held", `${name} was with ${heldBy} when you last saw it. Choose something else.`);
  if (inside) return new Refusal("contained", `${name} is in ${inside}. Grasp ${inside} to carry both.`);
  return undefined;
}

function take(world: World, agent: AgentState, index: number): Outcome | undefined {
  const object = world.state.objects[index]!;
  const [x, y, z] = object.position;
  const top = sightPoint(x, y + object.extent[1], z);
  const isInReach = isLoose(object) && isWithin(world, agent, top, world.scenario.senses.reach);
  if (isInReach) notice(world, agent, object);
  else look(world, agent);
  const { knowledge } = agent;
  if (knowledge.revisions[index] !== object.revision && !knowledge.sightings[index]!.missing) {
    noticeMissing(world, agent, index);
  }
  const obstacle = obstacleTo(knowledge.sightings[index]!);
  if (obstacle) return failed(obstacle.code, obstacle.feedback);
  const name = world.objectName(object);
  if (!isInReach) return failed("out_of_reach", `You could not get within reach of ${name}. Try again later.`);
  pickUp(world, agent, object);
  return done(`You hold ${name}.`);
}

export const grasp: Skill<Grasping> = {
  name: "Grasp",
  parameters: ["object"],
  description: "Walk to an object that you have seen and pick it up.",
  start(world, agent, [name]) {
    const { index, sighting } = knownObject(world, agent, name!);
    if (agent.hands.includes(index)) throw new Refusal("held", `You already hold ${name}. Choose something else.`);
    const obstacle = obstacleTo(sighting);
    if (obstacle) throw obstacle;
    if (!agent.hands.includes(NONE)) throw new Refusal("hands_full", "Your hands are full. Free one first.");
    const target = believedSightPoint(world, agent, index);
    if (!startApproach(world, agent, target)) throw noWayTo(name!);
    return { object: index, target, ticksLeft: world.scenario.costs.pickUp };
  },
  advance(world, agent, progress) {
    const sighting = agent.knowledge.sightings[progress.object]!;
    const obstacle = obstacleTo(sighting);
    if (obstacle) return failed(obstacle.code, obstacle.feedback);
    if (norm(sighting.position[0] - progress.target[0], sighting.position[2] - progress.target[2]) > MOVED) {
      progress.target = believedSightPoint(world, agent, progress.object);
      startApproach(world, agent, progress.target);
    }
    if (agent.walk) {
      const status = approach(world, agent, progress.target);
      if (status !== "arrived") return status === "blocked" ? BLOCKED : undefined;
      agent.walk = null;
    }
    if (!face(world, agent, progress.target[0], progress.target[2]) || --progress.ticksLeft > 0) return undefined;
    return take(world, agent, progress.object);
  },
  options: ({ objects, self }) => (self.hands.includes(null) ? objects.filter(isTakeable).map(({ name }) => name) : []),
};
