// Moves or turns one agent by one tick, so that it never ends up inside a wall, furniture or another agent.
import { clamp, norm, wrapAngle } from "../math.js";
import { AGENT_RADIUS } from "../scenario/schema.js";
import type { AgentState } from "../world/state.js";
import type { World } from "../world/world.js";

/** Another agent whose body overlaps one at (x, z). */
export function agentAt(world: World, x: number, z: number, self: AgentState): AgentState | undefined {
  const { agents } = world.state;
  for (let i = 0; i < agents.length; i++) {
    const other = agents[i]!;
    if (other !== self && norm(other.x - x, other.z - z) < 2 * AGENT_RADIUS) return other;
  }
  return undefined;
}

/** Steps by (dx, dz), sliding along walls and furniture. Says whether there was room. */
export function stride(world: World, agent: AgentState, dx: number, dz: number, mayShorten = true): boolean {
  const { solids } = world.obstacles.terrainOf(agent);
  let x = agent.x + dx;
  let z = agent.z + dz;
  if (!solids.hasRoomAt(x, z)) {
    const slid = solids.slideOut(x, z);
    if (!slid) return false;
    // Sliding round a corner lengthens a step, so a shorter one is tried.
    const excess = norm(slid[0] - agent.x, slid[1] - agent.z) / world.scenario.costs.walkSpeed;
    if (excess > 1 + 1e-9) return mayShorten && stride(world, agent, (0.98 * dx) / excess, (0.98 * dz) / excess, false);
    x = slid[0];
    z = slid[1];
  }
  if (agentAt(world, x, z, agent)) return false;
  agent.x = x;
  agent.z = z;
  return true;
}

/** Turns towards a heading, and returns the degrees that were left to turn before it did. */
export function turnTowards(world: World, agent: AgentState, heading: number): number {
  const { turnSpeed } = world.scenario.costs;
  const left = wrapAngle(heading - agent.heading);
  if (Math.abs(left) > 1e-6) agent.heading += clamp(left, -turnSpeed, turnSpeed);
  return Math.abs(left);
}
