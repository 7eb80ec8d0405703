// How doors open and close, and how they stop a walk.
import { BARRIER_CLEARANCE, passesNear } from "../house/detours.js";
import { AGENT_RADIUS } from "../scenario/schema.js";
import { noticeDoor } from "../sight/beliefs.js";
import { lookAtDoors } from "../sight/doors.js";
import type { PlacedDoor } from "../world/obstacles.js";
import { boxAround } from "../world/spaces.js";
import { type AgentState, isLoose, NONE, type Walk } from "../world/state.js";
import type { World } from "../world/world.js";

/** A walk stops at a closed door once it is this near. That is more than a body's radius and one straight stretch. */
const STOPPING_DISTANCE = 0.65;
/** An object this near a door may lean on it. */
const LEANING_GAP = 0.02;

/** Opens or closes a door at once. The caller has made sure that it closes on nothing. */
export function moveDoor(world: World, door: PlacedDoor, isOpen: boolean, agent: AgentState | undefined): void {
  const { doors, objects, agents } = world.state;
  doors[door.index] = { isOpen, isLocked: false, closer: NONE };
  world.obstacles.doorMoved(door);
  world.emit({ type: "door", door: door.name, isOpen, agent: agent ? world.agentName(agent) : null });
  for (const object of isOpen ? objects : []) {
    const mayLean = isLoose(object) && door.box.overlaps(boxAround(object.position, object.extent), LEANING_GAP);
    if (mayLean) world.physics.disturb(object);
  }
  for (const each of agents) if (!each.done) lookAtDoors(world, each);
}

export function isDoorwayClear({ state, obstacles, loads }: World, { box }: PlacedDoor): boolean {
  return (
    state.agents.every(({ x, z }) => box.distanceTo(x, z) >= AGENT_RADIUS) &&
    !obstacles.boxes().some((other) => other.overlaps(box)) &&
    // A load is among the obstacles, with its exact box.
    !state.objects.some(
      (object) => isLoose(object) && !loads.includes(object) && box.overlaps(boxAround(object.position, object.extent)),
    )
  );
}

/** Opens each door whose control is pressed, and closes those that are due to close once their doorways are clear. */
export function updateDoors(world: World): void {
  const { agents, doors } = world.state;
  const { controls } = world.scenario;
  for (const door of world.obstacles.doors) {
    const { isOpen, closer } = doors[door.index]!;
    const isHeld = door.opensBy === "control";
    const presser = isHeld
      ? agents.find(({ pressing }) => pressing !== NONE && controls![pressing]!.target === door.name)
      : undefined;
    if (presser) {
      if (!isOpen) moveDoor(world, door, true, presser);
    } else if (isOpen && (isHeld || closer !== NONE) && isDoorwayClear(world, door)) {
      moveDoor(world, door, false, agents[closer]);
    }
  }
}

/** Whether the walk has come to a closed door that its route goes through. If so, it records the door in the walk. */
export function stopsAtDoor(world: World, agent: AgentState, walk: Walk): boolean {
  for (const { index, box } of world.obstacles.doors) {
    if (world.state.doors[index]!.isOpen || box.distanceTo(agent.x, agent.z) > STOPPING_DISTANCE) continue;
    if (!passesNear(box, [agent.x, agent.z], walk.corners, BARRIER_CLEARANCE)) continue;
    noticeDoor(world, agent, index);
    walk.closedDoor = index;
    return true;
  }
  return false;
}
