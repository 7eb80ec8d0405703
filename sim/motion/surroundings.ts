import { type AgentState, isLoose, type ObjectState } from "../world/state.js";

/** Every object whose edge is within this of the agent's centre is listed. */
const COVERED = 1.1;
/** The list is made this much wider, and so holds until the agent has moved this far. */
const SLACK = 0.6;

/** The loose objects around one agent, so that a step need not scan them all. It changes no result. */
export class Surroundings {
  private objects: ObjectState[] = [];
  private x = Number.NaN;
  private z = Number.NaN;

  /** Call it when an object has moved or changed hands. */
  forget(): void {
    this.x = Number.NaN;
  }

  /** In the order of `all`. */
  of(agent: AgentState, all: readonly ObjectState[]): readonly ObjectState[] {
    if (Math.abs(agent.x - this.x) < SLACK && Math.abs(agent.z - this.z) < SLACK) return this.objects;
    this.x = agent.x;
    this.z = agent.z;
    this.objects = all.filter((object) => {
      const span = object.radius + COVERED + SLACK;
      const { position } = object;
      return Math.abs(position[0] - agent.x) < span && Math.abs(position[2] - agent.z) < span && isLoose(object);
    });
    return this.objects;
  }
}
