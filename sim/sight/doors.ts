import { pointBefore } from "../house/passages.js";
import type { Vector } from "../math.js";
import { EYE_HEIGHT } from "../scenario/schema.js";
import type { PlacedDoor } from "../world/obstacles.js";
import { SHARED_CHANNEL } from "../world/sight-cone.js";
import type { AgentState } from "../world/state.js";
import type { World } from "../world/world.js";
import { noticeDoor } from "./beliefs.js";

/** An agent notices a door within this many metres whichever way it faces, so it knows of any that its body meets. */
const ALL_ROUND_RANGE = 1.1;
const OFF_FACE = 0.02;
/** Where across its width a door is looked at, as shares of that width from the middle. */
const SAMPLES = [0, -0.49, 0.49, -0.25, 0.25];

/** Points just off the face of a door that is towards the agent. They are in the open whether the door is closed or not. */
export function facePoints({ passage, box }: PlacedDoor, { x, z }: AgentState): Vector[] {
  const { centre, through, rooms, width } = passage;
  const side = (x - centre[0]) * through[0] + (z - centre[1]) * through[1] > 0 ? rooms[1] : rooms[0];
  const distance = (through[0] === 0 ? box.halfDepth : box.halfWidth) + OFF_FACE;
  return SAMPLES.map((share) => {
    const point = pointBefore(passage, side, distance, share * width);
    return [point[0], EYE_HEIGHT, point[1]];
  });
}

function seesDoor(world: World, agent: AgentState, door: PlacedDoor): boolean {
  const eyes = world.eyes[agent.index]!;
  if (eyes.seesAll || door.box.distanceTo(agent.x, agent.z) <= ALL_ROUND_RANGE) return true;
  eyes.aim();
  return facePoints(door, agent).some((point) => eyes.sees(...point, SHARED_CHANNEL));
}

export function lookAtDoors(world: World, agent: AgentState): void {
  const { doors } = world.state;
  for (let index = 0; index < doors.length; index++) {
    const known = agent.knowledge.doors[index]!;
    if (known.isOpen === doors[index]!.isOpen && known.isLocked === doors[index]!.isLocked) continue;
    if (seesDoor(world, agent, world.obstacles.doors[index]!)) noticeDoor(world, agent, index);
  }
}
