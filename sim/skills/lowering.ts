// Lowering a held object and waiting for it to settle, which the skills that put things down share.
import type { Box } from "../house/box.js";
import { notice } from "../sight/beliefs.js";
import { deliverIfThere, useUpIfThere } from "../world/drop-off.js";
import { putDown } from "../world/handling.js";
import { type AgentState, NONE, type ObjectState } from "../world/state.js";
import type { World } from "../world/world.js";

export interface Lowering {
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
export function lower(world: World, agent: AgentState, progress: Lowering, surface?: Box): boolean {
  const object = world.state.objects[progress.queue[0]!]!;
  if (!isLowered(world, ++progress.ticks)) return false;
  if (object.holder === agent.index) {
    putDown(world, agent, object, surface);
    deliverIfThere(world, object);
    useUpIfThere(world, object);
  }
  if (!hasSettled(world, agent, object, progress.ticks)) return false;
  progress.queue.shift();
  progress.ticks = 0;
  return progress.queue.length === 0;
}
