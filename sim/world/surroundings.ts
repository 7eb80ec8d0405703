import { type AgentState, isLoose, type ObjectState } from "./state.js";

/** Every object whose edge is within this of the agent's centre is listed. */
const COVERED = 1.1;
/** The list covers this many extra metres, so that it stays valid until the agent has moved this far. */
const SLACK = 0.6;

/** Caches the loose objects near one agent, so that a step need not scan every object. */
export class Surroundings {
  private objects: ObjectState[] = [];
  private x = Number.NaN;
  private z = Number.NaN;

  /** `loads` are left out, since agents neither steer round them as circles nor push them. */
  constructor(private readonly loads: readonly ObjectState[]) {}

  /** Drops the cache. Call it when an object has moved or changed hands. */
  forget(): void {
    this.x = Number.NaN;
  }

  /** The loose objects near the agent, in the order of `all`. */
  of(agent: AgentState, all: readonly ObjectState[]): readonly ObjectState[] {
    if (Math.abs(agent.x - this.x) < SLACK && Math.abs(agent.z - this.z) < SLACK) return this.objects;
    this.gather(agent, all);
    return this.objects;
  }

  private gather({ x, z }: AgentState, all: readonly ObjectState[]): void {
    this.x = x;
    this.z = z;
    this.objects = [];
    for (let i = 0; i < all.length; i++) {
      const object = all[i]!;
      const { position, radius } = object;
      const span = radius + COVERED + SLACK;
      const isNear = Math.abs(position[0] - x) < span && Math.abs(position[2] - z) < span;
      if (isNear && isLoose(object) && !this.loads.includes(object)) this.objects.push(object);
    }
  }
}
