import type { Box } from "../house/box.js";
import { NO_BLOCKER, type Rays } from "../house/rays.js";
import { cos, sin } from "../math.js";
import type { Scenario } from "../scenario/schema.js";
import type { AgentState } from "../world/state.js";

/** What is this near is noticed whichever way the agent faces. */
const ARMS_LENGTH = 0.3;
/** Sight lines aim this far over the top of a thing, so that they do not graze what it stands on. */
export const OVER_TOP = 0.02;
/** Each thing that is looked for again and again has a channel: an object's is its index. This one is for the rest. */
export const ANYTHING = -1;
/** Higher channels share with lower ones. */
const CHANNELS = 512;

/** One agent's cone of sight. */
export class Eyes {
  readonly range: number;
  readonly seesAll: boolean;
  private readonly signedCosineSquare: number;
  /** What last hid the target on each channel. It saves scanning the house, and changes no answer. */
  private readonly blockers = new Array<number>(CHANNELS).fill(NO_BLOCKER);
  private readonly point = new Float64Array(3);
  private heading = Number.NaN;
  private forwardX = Number.NaN;
  private forwardZ = Number.NaN;

  constructor(
    private readonly rays: Rays,
    { senses, agents }: Scenario,
    private readonly agent: AgentState,
  ) {
    this.range = senses.sightRange ?? Infinity;
    this.seesAll = agents[agent.index]!.sight === "full";
    const cosine = cos(senses.fieldOfView / 2);
    this.signedCosineSquare = cosine * Math.abs(cosine);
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

  /** To the point whose x, y and z start at `points[at]`. */
  hasLineTo(points: Float64Array, at: number, channel: number): boolean {
    const slot = channel & (CHANNELS - 1);
    const blocker = this.rays.blocker(this.agent, points, at, this.blockers[slot]!);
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
    if (this.sees(box.x, y, box.z, ANYTHING)) return true;
    const nearest = box.nearestPoint(this.agent.x, this.agent.z);
    return this.sees(nearest[0], y, nearest[1], ANYTHING);
  }
}
