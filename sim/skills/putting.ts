import type { Box } from "../house/box.js";
import { walkOn } from "../motion/walking.js";
import { notice } from "../sight/beliefs.js";
import { deliverIfThere, isInDropOff, useUpIfThere } from "../world/drop-off.js";
import { putDown as letFall, putIn as stow } from "../world/handling.js";
import { type AgentState, NONE, type ObjectState } from "../world/state.js";
import type { World } from "../world/world.js";
import { approachFurniture, startApproachingFurniture } from "./approach.js";
import { noWayTo } from "./going.js";
import { BLOCKED, done, failed, heldNames, heldObject, offerIf, Refusal, type Skill } from "./skill.js";

export const putIn: Skill<{ object: number; container: number; ticksLeft: number }> = {
  name: "PutIn",
  parameters: ["object", "container"],
  description: "Put the object in one hand into the container in the other.",
  start(world, agent, [objectName, containerName]) {
    const object = heldObject(world, agent, objectName!);
    const container = heldObject(world, agent, containerName!);
    const { capacity } = world.scenario.objects[container.index]!;
    if (capacity === 0) throw new Refusal("not_a_container", `${containerName} holds nothing. Find a container.`);
    if (world.scenario.objects[object.index]!.capacity > 0) {
      throw new Refusal("is_a_container", `${objectName} is a container and goes in nothing. Carry it in your hand.`);
    }
    if (container.contents.length >= capacity) {
      throw new Refusal("container_full", `${containerName} is full. Carry ${objectName} in your hand.`);
    }
    return { object: object.index, container: container.index, ticksLeft: world.scenario.costs.putIn };
  },
  advance(world, agent, progress) {
    if (--progress.ticksLeft > 0) return undefined;
    const object = world.state.objects[progress.object]!;
    const container = world.state.objects[progress.container]!;
    stow(world, agent, object, container);
    return done(`${world.objectName(object)} is in ${world.objectName(container)}.`);
  },
  options({ objects, self }) {
    if (self.hands.includes(null)) return [];
    const held = objects.filter(({ heldBy, inside }) => heldBy === self.name && inside === null);
    const options: string[] = [];
    for (const container of held) {
      if (container.capacity === 0) continue;
      let space = container.capacity;
      for (const { inside } of objects) if (inside === container.name) space--;
      for (const { name, capacity } of held)
        if (space > 0 && capacity === 0) options.push(`${name}, ${container.name}`);
    }
    return options;
  },
};

interface Lowering {
  /** What is still to be put down, or to come to rest. */
  queue: number[];
  /** Spent on the first of them. */
  ticks: number;
}

/** Half the cost of putting a thing down goes on lowering it. */
export function isLowered({ scenario }: World, ticks: number): boolean {
  return ticks >= scenario.costs.putDown / 2;
}

/** Up to the other half goes on waiting for it to lie still. The agent follows it with its eyes, even if it is beside it. */
export function hasSettled(world: World, agent: AgentState, object: ObjectState, ticks: number): boolean {
  const isOver = ticks >= world.scenario.costs.putDown || !world.physics.isMoving(object);
  const believesHeld = agent.knowledge.sightings[object.index]!.heldBy === world.agentName(agent);
  if ((isOver || believesHeld) && object.holder === NONE && object.container === NONE) {
    notice(world, agent, object);
    for (const index of object.contents) notice(world, agent, world.state.objects[index]!);
  }
  return isOver;
}

/** One tick of putting things down in turn. Says whether all are down. */
function lower(world: World, agent: AgentState, progress: Lowering, surface?: Box): boolean {
  const object = world.state.objects[progress.queue[0]!]!;
  if (!isLowered(world, ++progress.ticks)) return false;
  if (object.holder === agent.index) {
    letFall(world, agent, object, surface);
    deliverIfThere(world, object);
    useUpIfThere(world, object);
  }
  if (!hasSettled(world, agent, object, progress.ticks)) return false;
  progress.queue.shift();
  progress.ticks = 0;
  return progress.queue.length === 0;
}

export const putDown: Skill<Lowering> = {
  name: "PutDown",
  parameters: ["object"],
  description: "Put down what is in one hand, on the floor where you stand.",
  start: (world, agent, [name]) => ({ queue: [heldObject(world, agent, name!).index], ticks: 0 }),
  advance: (world, agent, progress) => (lower(world, agent, progress) ? done("You have put it down.") : undefined),
  options: heldNames,
};

export const deliver: Skill<Lowering & { load: number[] }> = {
  name: "Deliver",
  parameters: [],
  description: "Carry all that you hold to the drop-off, once you have seen it, and put it down there.",
  start(world, agent) {
    const { dropOff } = world;
    if (!dropOff) throw new Refusal("no_drop_off", "This task has no drop-off. Put things down another way.");
    const kind = world.scenario.house.furniture[dropOff.furniture]!.class;
    if (!agent.knowledge.furniture[dropOff.furniture]) {
      throw new Refusal("not_found", `You have not seen the ${kind} yet. Explore to find it.`);
    }
    const queue = agent.hands.filter((held) => held !== NONE);
    if (queue.length === 0) throw new Refusal("not_holding", "Your hands are empty. Grasp something first.");
    if (!startApproachingFurniture(world, agent, dropOff.furniture)) throw noWayTo(`the ${kind}`);
    const load = queue.flatMap((held) => [held, ...world.state.objects[held]!.contents]);
    return { queue, ticks: 0, load };
  },
  advance(world, agent, progress) {
    const { box, furniture } = world.dropOff!;
    if (agent.walk) {
      const status = isInDropOff(world, agent.x, agent.z)
        ? approachFurniture(world, agent, furniture)
        : walkOn(world, agent);
      if (status !== "arrived") return status === "blocked" ? BLOCKED : undefined;
      agent.walk = null;
    }
    if (!lower(world, agent, progress, box)) return undefined;
    const isShort = progress.load.some((index) => world.wanted[index] && !world.state.objects[index]!.delivered);
    return isShort
      ? failed(
          "no_room",
          "You have put your load down, but found no room in the drop-off itself. Try from another side.",
        )
      : done("You have put your load down at the drop-off.");
  },
  options: (observation) =>
    offerIf(heldNames(observation).length > 0 && observation.furniture.some(({ isDropOff }) => isDropOff)),
};
