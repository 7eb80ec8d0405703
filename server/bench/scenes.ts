// An episode as any physics engine can replay it: its boxes, its objects as they start, and where its agents walked.
import { Layout } from "../../sim/house/layout.js";
import type { Vector } from "../../sim/math.js";
import { angularDampingOf } from "../../sim/motion/bodies.js";
import type { Replay } from "../../sim/replay/format.js";
import { Playback } from "../../sim/replay/playback.js";
import { AGENT_HEIGHT, AGENT_RADIUS, TICKS_PER_SECOND } from "../../sim/scenario/schema.js";

/** A box in a scene, in metres, with y up. */
export interface SceneBox {
  readonly centre: Vector;
  readonly half: Vector;
  /** The box's rotation about the vertical axis, in degrees. */
  readonly yaw: number;
}

export interface Scene {
  readonly ticksPerSecond: number;
  readonly solids: readonly SceneBox[];
  readonly objects: readonly (SceneBox & {
    readonly isBall: boolean;
    readonly mass: number;
    readonly angularDamping: number;
  })[];
  readonly capsule: { readonly radius: number; readonly halfShaft: number };
  /** For each tick and each agent, the centre of its capsule. */
  readonly walks: readonly (readonly Vector[])[];
}

/** What a script that steps scenes prints. */
export interface EngineTiming {
  readonly version: string;
  readonly ticksPerSecond: number;
  /** The objects that ended under the floor or nowhere, which would show a step that is too long. */
  readonly lost: number;
}

export function sceneOf(replay: Replay): Scene {
  const { house, objects, agents } = replay.scenario;
  const playback = new Playback(replay);
  const centreOf = (agent: number, tick: number): Vector => {
    const [x, , z] = playback.agentAt(agent, tick).position;
    return [x, AGENT_HEIGHT / 2, z];
  };
  return {
    ticksPerSecond: TICKS_PER_SECOND,
    solids: Layout.of(house).solids.boxes.map(({ x, z, top, bottom, halfWidth, halfDepth, yaw }) => ({
      centre: [x, (top + bottom) / 2, z],
      half: [halfWidth, (top - bottom) / 2, halfDepth],
      yaw,
    })),
    // Objects stored inside furniture are left out, since they would overlap a solid box.
    objects: objects
      .filter(({ within }) => within === undefined)
      .map(({ position: [x, y, z], size: [width, height, depth], yaw, shape, mass }) => ({
        centre: [x, y + height / 2, z],
        half: [width / 2, height / 2, depth / 2],
        yaw,
        isBall: shape === "ball",
        mass,
        angularDamping: angularDampingOf(shape),
      })),
    capsule: { radius: AGENT_RADIUS, halfShaft: AGENT_HEIGHT / 2 - AGENT_RADIUS },
    walks: Array.from({ length: replay.result.ticks }, (_, tick) => agents.map((_, agent) => centreOf(agent, tick))),
  };
}
