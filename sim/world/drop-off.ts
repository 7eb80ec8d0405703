import { norm } from "../math.js";
import { AGENT_RADIUS } from "../scenario/schema.js";
import { NONE, type ObjectState } from "./state.js";
import type { World } from "./world.js";

export function isInDropOff({ dropOff, layout }: World, x: number, z: number): boolean {
  if (!dropOff || norm(x - dropOff.box.x, z - dropOff.box.z) > dropOff.radius) return false;
  return layout.plan.contains(dropOff.room, x, z);
}

function awaitsDelivery({ wanted, state }: World, index: number): boolean {
  return wanted[index]! && !state.objects[index]!.delivered;
}

function holdsUndelivered(world: World, { index, contents }: ObjectState): boolean {
  for (let i = 0; i < contents.length; i++) if (awaitsDelivery(world, contents[i]!)) return true;
  return awaitsDelivery(world, index);
}

/** If this object is in the drop-off, marks it and its contents as delivered, where the goal wants them. */
export function deliverIfThere(world: World, object: ObjectState): void {
  const { objects, agents } = world.state;
  if (!holdsUndelivered(world, object)) return;
  const position = world.positionOf(object);
  if (!isInDropOff(world, position[0], position[2])) return;
  const agent = object.holder === NONE ? null : world.agentName(agents[object.holder]!);
  for (const index of [object.index, ...object.contents].filter((each) => awaitsDelivery(world, each))) {
    const delivered = objects[index]!;
    delivered.delivered = true;
    world.touch(delivered);
    world.emit({ type: "delivered", agent, object: world.objectName(delivered) });
  }
}

export function deliverCarried(world: World): void {
  const { dropOff } = world;
  if (!dropOff) return;
  const { agents, objects } = world.state;
  const reach = dropOff.radius + AGENT_RADIUS;
  for (let i = 0; i < agents.length; i++) {
    const { x, z, hands } = agents[i]!;
    if (Math.abs(x - dropOff.box.x) > reach || Math.abs(z - dropOff.box.z) > reach) continue;
    for (let hand = 0; hand < hands.length; hand++) {
      const held = hands[hand]!;
      if (held === NONE || !holdsUndelivered(world, objects[held]!)) continue;
      if (norm(x - dropOff.box.x, z - dropOff.box.z) <= reach) deliverIfThere(world, objects[held]!);
    }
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
