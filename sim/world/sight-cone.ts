import type { Box } from "../house/box.js";
import { NO_BLOCKER, type Rays } from "../house/rays.js";
import { cos, sin } from "../math.js";
import type { Scenario } from "../scenario/schema.js";
import type { AgentState } from "./state.js";

/** An agent notices anything within this many metres, whichever way it faces. */
const ALL_ROUND_RANGE = 0.3;
/** Sight lines aim this far over the top of a thing, so that they do not graze what it stands on. */
export const OVER_TOP = 0.02;
/** A channel is a slot in the cache of blockers. An object's channel is its index. Targets without their own use this one. */
export const SHARED_CHANNEL = -1;
/** The size of the cache of blockers. Larger channel numbers wrap around. */
const CHANNELS = 512;

/** One agent's cone of sight. */
export class SightCone {
  readonly range: number;
  readonly seesAll: boolean;
  private readonly signedCosineSquare: number;
  /** For each channel, the box that last hid its target. Testing that box first is faster, and changes no answer. */
  private readonly blockers = new Array<number>(CHANNELS).fill(NO_BLOCKER);
  private readonly point = new Float64Array(3);
  private heading = Number.NaN;
  private forwardX = Number.NaN;
  private forwardZ = Number.NaN;

  constructor(
    private readonly scene: { readonly rays: Rays },
    { senses, agents }: Scenario,
    private readonly agent: AgentState,
  ) {
    this.range = senses.sightRange ?? Infinity;
    this.seesAll = agents[agent.index]!.sight === "full";
    const cosine = cos(senses.fieldOfView / 2);
    this.signedCosineSquare = cosine * Math.abs(cosine);
  }

  /** Updates the cone's direction. Call it before asking what is seen, since the agent may have turned. */
  aim(): void {
    if (this.heading === this.agent.heading) return;
    this.heading = this.agent.heading;
    this.forwardX = sin(this.heading);
    this.forwardZ = cos(this.heading);
  }

  isInCone(x: number, z: number, range: number): boolean {
    const dx = x - this.agent.x;
    const dz = z - this.agent.z;
    const square = dx * dx + dz * dz;
    if (square <= ALL_ROUND_RANGE * ALL_ROUND_RANGE) return true;
    // The test "ahead ≥ distance × cosine", with both sides squared and their signs kept.
    const ahead = dx * this.forwardX + dz * this.forwardZ;
    return ahead * Math.abs(ahead) >= square * this.signedCosineSquare && square <= range * range;
  }

  /** Whether the agent has a line of sight to the point whose x, y and z start at `points[at]`. */
  hasLineTo(points: Float64Array, at: number, channel: number): boolean {
    const slot = channel & (CHANNELS - 1);
    const blocker = this.scene.rays.blocker(this.agent, points, at, this.blockers[slot]!);
    if (blocker !== NO_BLOCKER) this.blockers[slot] = blocker;
    return blocker === NO_BLOCKER;
  }

  sees(x: number, y: number, z: number, channel: number): boolean {
    if (!this.isInCone(x, z, this.range)) return false;
    const { point } = this;
    point[0] = x;
    point[1] = y;
    point[2] = z;
    return this.hasLineTo(point, 0, channel);
  }

  seesFurniture(box: Box): boolean {
    const y = box.top + OVER_TOP;
    if (this.sees(box.x, y, box.z, SHARED_CHANNEL)) return true;
    const nearest = box.nearestPoint(this.agent.x, this.agent.z);
    return this.sees(nearest[0], y, nearest[1], SHARED_CHANNEL);
  }
}
