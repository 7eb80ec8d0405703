// An agent's hold on a control or a load. It is a state, which outlasts the command that began it.
import { letGoOfLoad } from "./loads.js";
import { type AgentState, NONE } from "./state.js";
import type { World } from "./world.js";

export function hasHold(agent: AgentState): boolean {
  return agent.pressing !== NONE || agent.bearing !== NONE;
}

/** Ends whatever hold the agent has. */
export function releaseHold(world: World, agent: AgentState): void {
  if (agent.bearing !== NONE) letGoOfLoad(world, agent);
  if (agent.pressing === NONE) return;
  const control = world.scenario.controls![agent.pressing]!.name;
  agent.pressing = NONE;
  world.emit({ type: "press", agent: world.agentName(agent), control, isPressed: false });
}
