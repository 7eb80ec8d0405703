import type { Box } from "../house/box.js";
import { NO_BLOCKER, type Rays } from "../house/rays.js";
import { cos, sin } from "../math.js";
import type { Scenario } from "../scenario/schema.js";
import type { AgentState } from "../world/state.js";

/** What is this near is noticed whichever way the agent faces. */
const ARMS_LENGTH = 0.3;
/** Sight lines aim this far over the top of a thing, so that they do not graze what it stands on. */
export const OVER_TOP = 0.02;
/** The channel for whatever is not an object, which goes by its index. */
export const ANYTHING = -1;

/** One agent's cone of sight. */
export class Eyes {
  readonly range: number;
  readonly seesAll: boolean;
  private readonly signedCosineSquare: number;
  /** What last hid the target on each channel. It saves scanning the house, and changes no answer. */
  private readonly blockers: Int32Array;
  private heading = Number.NaN;
  private forwardX = Number.NaN;
  private forwardZ = Number.NaN;

  constructor(
    private readonly rays: Rays,
    { senses, objects, agents }: Scenario,
    private readonly agent: AgentState,
  ) {
    this.range = senses.sightRange ?? Infinity;
    this.seesAll = agents[agent.index]!.sight === "full";
    const cosine = cos(senses.fieldOfView / 2);
    this.signedCosineSquare = cosine * Math.abs(cosine);
    this.blockers = new Int32Array(objects.length + 1).fill(NO_BLOCKER);
  }

  /** Call it before asking what is seen, since the agent may have turned. */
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
    if (square <= ARMS_LENGTH * ARMS_LENGTH) return true;
    // The test "ahead ≥ distance × cosine", with both sides squared and their signs kept.
    const ahead = dx * this.forwardX + dz * this.forwardZ;
    return ahead * Math.abs(ahead) >= square * this.signedCosineSquare && square <= range * range;
  }

  hasLineTo(x: number, y: number, z: number, channel: number): boolean {
    const blocker = this.rays.blocker(this.agent.x, this.agent.z, x, y, z, this.blockers[channel + 1]!);
    if (blocker !== NO_BLOCKER) this.blockers[channel + 1] = blocker;
    return blocker === NO_BLOCKER;
  }

  sees(x: number, y: number, z: number, channel: number): boolean {
    return this.isInCone(x, z, this.range) && this.hasLineTo(x, y, z, channel);
  }

  seesFurniture(box: Box): boolean {
    const y = box.top + OVER_TOP;
    if (this.sees(box.x, y, box.z, ANYTHING)) return true;
    const nearest = box.nearestPoint(this.agent.x, this.agent.z);
    return this.sees(nearest[0], y, nearest[1], ANYTHING);
  }
}
