// Who has hold of each load, and where it is.
import { Box } from "../house/box.js";
import { headingOf, round, type Vector } from "../math.js";
import { type AgentState, type LiftedLoad, NONE, type ObjectState } from "./state.js";
import type { World } from "./world.js";

/** The steps in a metre to which a load's position is rounded. */
const POSE_STEPS = 10_000;

export const strengthOf = ({ scenario }: World, agent: AgentState): number =>
  scenario.agents[agent.index]!.strength ?? Infinity;

export const bearersOf = ({ state }: World, load: ObjectState): AgentState[] =>
  state.agents.filter(({ bearing }) => bearing === load.index);

export const liftOf = ({ state }: World, object: number): LiftedLoad | undefined =>
  state.lifted.find((each) => each.object === object);

/** Whether the agent bears a load that is on its way, or has halted only briefly. Others then give way to it. */
export function isUnderWay(world: World, agent: AgentState): boolean {
  return agent.bearing !== NONE && (liftOf(world, agent.bearing)?.haltedTicks ?? Infinity) < world.scenario.costs.wait;
}

/** The last box that was worked out, since every tick asks for it. A move replaces an object's position and rotation whole. */
let last: (Pick<ObjectState, "position" | "rotation"> & { size: Vector; box: Box }) | undefined;

/** The box that a load fills. A load is always upright. */
export function boxOfLoad({ scenario }: World, { index, position, rotation }: ObjectState): Box {
  const { size } = scenario.objects[index]!;
  if (last?.position === position && last.rotation === rotation && last.size === size) return last.box;
  const { 1: y, 3: w } = rotation;
  // Rounding undoes the noise of quaternions and of Rapier, so that Carry plans from the very pose that a generator tested.
  const [x, z] = [round(position[0], POSE_STEPS), round(position[2], POSE_STEPS)];
  const box = new Box([x, position[1] - size[1] / 2, z], size, round(headingOf(2 * y * w, w * w - y * y)));
  last = { position, rotation, size, box };
  return box;
}

export function takeHold(world: World, agent: AgentState, load: ObjectState, grip: number): void {
  agent.bearing = load.index;
  agent.grip = grip;
  world.emit({ type: "grip", agent: world.agentName(agent), object: world.objectName(load), isHolding: true });
}

/** Ends the agent's hold on a load. If the other bearers are too weak for it, it drops later in the same tick. */
export function letGoOfLoad(world: World, agent: AgentState): void {
  const object = world.objectName(world.state.objects[agent.bearing]!);
  agent.bearing = NONE;
  agent.grip = NONE;
  world.emit({ type: "grip", agent: world.agentName(agent), object, isHolding: false });
}
