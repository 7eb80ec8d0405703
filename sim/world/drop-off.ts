import { norm } from "../math.js";
import { AGENT_RADIUS } from "../scenario/schema.js";
import { NONE, type ObjectState } from "./state.js";
import type { World } from "./world.js";

export function isInDropOff({ dropOff, layout }: World, x: number, z: number): boolean {
  if (!dropOff || norm(x - dropOff.box.x, z - dropOff.box.z) > dropOff.radius) return false;
  return layout.plan.contains(dropOff.room, x, z);
}

function isOwed({ wanted, state }: World, index: number): boolean {
  return wanted[index]! && !state.objects[index]!.delivered;
}

/** Marks what is wanted as delivered if this object, with all that it holds, is in the drop-off. */
export function deliverIfThere(world: World, object: ObjectState): void {
  const { objects, agents } = world.state;
  if (!isOwed(world, object.index) && !object.contents.some((index) => isOwed(world, index))) return;
  const position = world.positionOf(object);
  if (!isInDropOff(world, position[0], position[2])) return;
  const agent = object.holder === NONE ? null : world.agentName(agents[object.holder]!);
  for (const index of [object.index, ...object.contents].filter((each) => isOwed(world, each))) {
    const delivered = objects[index]!;
    delivered.delivered = true;
    world.touch(delivered);
    world.emit({ type: "delivered", agent, object: world.objectName(delivered) });
  }
}

export function deliverCarried(world: World): void {
  const { dropOff } = world;
  if (!dropOff) return;
  for (const agent of world.state.agents) {
    if (norm(agent.x - dropOff.box.x, agent.z - dropOff.box.z) > dropOff.radius + AGENT_RADIUS) continue;
    for (const held of agent.hands) if (held !== NONE) deliverIfThere(world, world.state.objects[held]!);
  }
}

/** A container that has just been put down in the drop-off cannot be taken again. */
export function useUpIfThere(world: World, object: ObjectState): void {
  const isContainer = world.scenario.objects[object.index]!.capacity > 0;
  if (!isContainer || !isInDropOff(world, object.position[0], object.position[2])) return;
  object.usedUp = true;
  world.touch(object);
  world.emit({ type: "used_up", object: world.objectName(object) });
}
