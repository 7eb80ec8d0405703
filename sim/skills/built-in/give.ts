import type { Outcome } from "../../events.js";
import { floorPoint, norm, type Vector } from "../../math.js";
import { face } from "../../motion/walking.js";
import { EYE_HEIGHT } from "../../scenario/schema.js";
import { notice } from "../../sight/beliefs.js";
import { handOver } from "../../world/handling.js";
import { type AgentState, NONE } from "../../world/state.js";
import type { World } from "../../world/world.js";
import { approach, isWithin, startApproach } from "../approach.js";
import { knownBorders, startWalkToBorder } from "../borders.js";
import { BLOCKED, done, failed, heldNames, heldObject, Refusal, type Skill, unknownThing } from "../skill.js";

/** If the partner is seen to move by this many metres, the giver plans a new walk to it. */
const MOVED = 0.5;
/** The most new walks after a partner that keeps moving away. */
const MAX_CHASES = 12;

interface Giving {
  object: number;
  partner: number;
  /** Where the giver last saw the partner. */
  target: Vector;
  chases: number;
  ticksLeft: number;
}

const eyesOf = ({ x, z }: AgentState): Vector => [x, EYE_HEIGHT, z];

function isInReach(world: World, agent: AgentState, partner: AgentState): boolean {
  return isWithin(world, agent, eyesOf(partner), world.scenario.senses.reach);
}

function setOut(world: World, agent: AgentState, target: Vector): void {
  if (startApproach(world, agent, target)) return;
  const point = floorPoint(target);
  if (knownBorders(world, agent).length === 0) return;
  startWalkToBorder(world, agent, point, world.layout.plan.roomAt(...point));
}

/** Keeps the walk aimed at a partner that moves. One that is walking too is given the object as soon as it is in reach. */
function follow(world: World, agent: AgentState, progress: Giving): void {
  const partner = world.state.agents[progress.partner]!;
  if (!agent.knowledge.partnersInSight.includes(partner.index) || progress.chases === MAX_CHASES) return;
  if (norm(partner.x - progress.target[0], partner.z - progress.target[2]) <= MOVED) return;
  progress.chases++;
  progress.target = eyesOf(partner);
  if (isInReach(world, agent, partner)) agent.walk = null;
  else setOut(world, agent, progress.target);
}

function finish(world: World, agent: AgentState, progress: Giving): Outcome {
  const { objects, agents } = world.state;
  const [object, partner] = [objects[progress.object]!, agents[progress.partner]!];
  const name = world.agentName(partner);
  if (!isInReach(world, agent, partner)) {
    return failed("too_far", `${name} is out of your reach. Ask ${name} to come to you and wait.`);
  }
  if (!partner.hands.includes(NONE) || partner.bearing !== NONE) {
    return failed("hands_full", `${name} has no free hand. Wait until ${name} has put something down.`);
  }
  handOver(world, agent, object, partner);
  for (const index of [object.index, ...object.contents]) {
    notice(world, agent, objects[index]!);
    notice(world, partner, objects[index]!);
  }
  world.wake(partner, "sighting");
  return done(`${name} holds ${world.objectName(object)}.`);
}

export const give: Skill<Giving> = {
  name: "Give",
  kind: "give",
  walks: true,
  cost: "pickUp",
  words: { verb: "give", past: "gave", action: "give something to a partner" },
  parameters: ["object", "agent"],
  description: "Walk up to a partner who is in sight, and put what you hold in their free hand.",
  start(world, agent, [objectName, name], ticks) {
    const object = heldObject(world, agent, objectName!);
    const partner = world.state.agents[world.agentNames.indexOf(name!)];
    if (!partner || partner === agent) {
      const partners = world.agentNames.filter((_, index) => index !== agent.index);
      throw unknownThing("partner", name!, partners);
    }
    const { strength = Infinity } = world.scenario.agents[partner.index]!;
    if (world.scenario.objects[object.index]!.mass > strength) {
      throw new Refusal("too_heavy", `${objectName} is too heavy for ${name}. Carry it yourself.`);
    }
    if (!agent.knowledge.partnersInSight.includes(partner.index) && !isInReach(world, agent, partner)) {
      throw new Refusal("too_far", `${name} is neither in sight nor within reach. Meet ${name} first.`);
    }
    const target = eyesOf(partner);
    setOut(world, agent, target);
    return { object: object.index, partner: partner.index, target, chases: 0, ticksLeft: ticks };
  },
  advance(world, agent, progress) {
    if (agent.walk) follow(world, agent, progress);
    if (agent.walk) {
      const status = approach(world, agent, progress.target);
      if (status !== "arrived") return status === "blocked" ? BLOCKED : undefined;
      agent.walk = null;
    }
    if (!face(world, agent, progress.target[0], progress.target[2]) || --progress.ticksLeft > 0) return undefined;
    return finish(world, agent, progress);
  },
  options: (observation) =>
    heldNames(observation).flatMap((held) => observation.partners.map(({ name }) => `${held}, ${name}`)),
};
