// An agent's hold on a control or a load. It is a state, which outlasts the command that began it.
import { type AgentState, NONE } from "./state.js";
import type { World } from "./world.js";

export function hasHold(agent: AgentState): boolean {
  return agent.pressing !== NONE;
}

/** Ends whatever hold the agent has. */
export function releaseHold(world: World, agent: AgentState): void {
  if (agent.pressing === NONE) return;
  const control = world.scenario.controls![agent.pressing]!.name;
  agent.pressing = NONE;
  world.emit({ type: "press", agent: world.agentName(agent), control, isPressed: false });
}
