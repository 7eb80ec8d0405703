// Lowering a held object and waiting for it to settle, which the skills that put things down share.
import type { Box } from "../house/box.js";
import { notice } from "../sight/beliefs.js";
import { deliverIfThere, useUpIfThere } from "../world/drop-off.js";
import { putDown } from "../world/handling.js";
import { type AgentState, NONE, type ObjectState } from "../world/state.js";
import type { World } from "../world/world.js";

export interface Lowering {
  /** The objects that have yet to be put down or to come to rest. */
  queue: number[];
  /** The ticks spent on the first object in the queue. */
  ticks: number;
}

/** Whether the object has been lowered, which takes half of `costs.putDown`. */
export function isLowered({ scenario }: World, ticks: number): boolean {
  return ticks >= scenario.costs.putDown / 2;
}

/** Whether a released object lies still, or `costs.putDown` is used up. The agent sees where it lands, whichever way it faces. */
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
