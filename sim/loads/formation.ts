// The shape of a load together with its bearers, and how far that shape is from obstacles. All of it is seen from above.
import { Box } from "../house/box.js";
import { type LoadPose, norm, type Point, type Vector } from "../math.js";
import { AGENT_RADIUS, type SceneAgent, type SceneObject } from "../scenario/schema.js";

/** The gap in metres between a bearer and the load. */
const GRIP_GAP = 0.03;
/** The gap between two bearers at one end. It is more than agents keep when they pass, so that one can walk up beside the other. */
const SHOULDER_GAP = 0.05;
/** A move is tested at poses no closer together than this many metres, so each must have half of it clear. */
const MIN_SWEEP_STEP = 0.01;
/** Obstacles farther than this many metres from a formation are not measured. */
const MAX_CLEARANCE = 0.5;

/** A load and the places where its bearers stand. It looks the same after a half turn. */
export interface Formation {
  readonly size: Vector;
  /** Each bearer's place in the load's own frame: to the right of its centre, and in front of it. */
  readonly grips: readonly Point[];
  /** The radius of a circle about the load's centre that covers it and its bearers. */
  readonly radius: number;
}

/** Bearers stand at the two ends of a load's longer side: one at each or, for more than two bearers, two at each. */
export function formationOf(size: Vector, bearers = 2): Formation {
  const end = Math.max(size[0], size[2]) / 2 + GRIP_GAP + AGENT_RADIUS;
  const aside = AGENT_RADIUS + SHOULDER_GAP / 2;
  const grips = (bearers > 2 ? [-aside, aside] : [0]).flatMap((offset) =>
    [-end, end].map((along): Point => (size[0] >= size[2] ? [along, offset] : [offset, along])),
  );
  return { size, grips, radius: Math.max(norm(size[0], size[2]) / 2, norm(...grips[0]!) + AGENT_RADIUS) };
}

/** A load's formation in a team. It has four grips if the two weakest agents that can carry are too weak together. */
export function formationFor(
  { size, mass }: Pick<SceneObject, "size" | "mass">,
  agents: readonly Pick<SceneAgent, "strength" | "skills">[],
): Formation {
  const strengths = agents.filter(({ skills }) => skills.includes("Carry")).map(({ strength = Infinity }) => strength);
  const [weakest, next, third] = strengths.sort((a, b) => a - b);
  return formationOf(size, third !== undefined && weakest! + next! < mass ? 4 : 2);
}

export function boxAt({ size }: Formation, { x, z, yaw }: LoadPose): Box {
  return new Box([x, 0, z], size, yaw);
}

export function gripsAt(formation: Formation, pose: LoadPose): Point[] {
  const box = boxAt(formation, pose);
  return formation.grips.map((grip) => box.pointAt(grip[0], grip[1]));
}

/** The pose that is a share of the way from one pose to another. */
export function poseBetween(from: LoadPose, to: LoadPose, share: number): LoadPose {
  return {
    x: from.x + (to.x - from.x) * share,
    z: from.z + (to.z - from.z) * share,
    yaw: from.yaw + (to.yaw - from.yaw) * share,
  };
}

/** An upper bound on the metres that any part of a formation travels between two poses. */
export function travelBetween({ radius }: Formation, from: LoadPose, to: LoadPose): number {
  return norm(to.x - from.x, to.z - from.z) + (Math.abs(to.yaw - from.yaw) * radius * Math.PI) / 180;
}

/** The distance from a point to the nearest part of a formation whose load fills `box`. */
export function distanceToFormation({ grips }: Formation, box: Box, x: number, z: number): number {
  const across = box.across(x, z);
  const ahead = box.ahead(x, z);
  let least = box.distanceTo(x, z);
  for (const grip of grips) least = Math.min(least, norm(across - grip[0], ahead - grip[1]) - AGENT_RADIUS);
  return least;
}

/** The obstacles whose bounds are within `distance` of a point, along both axes. */
export function obstaclesAround(obstacles: readonly Box[], x: number, z: number, distance: number): Box[] {
  return obstacles.filter(
    (box) => box.minX < x + distance && box.maxX > x - distance && box.minZ < z + distance && box.maxZ > z - distance,
  );
}

/** A lower bound on the gap between a formation and the obstacles, up to MAX_CLEARANCE. Negative if they overlap. */
export function clearanceAt(formation: Formation, pose: LoadPose, obstacles: readonly Box[]): number {
  const box = boxAt(formation, pose);
  let least = MAX_CLEARANCE;
  for (const obstacle of obstacles) least = Math.min(least, box.gapTo(obstacle));
  for (const grip of formation.grips) {
    const { 0: x, 1: z } = box.pointAt(grip[0], grip[1]);
    for (const obstacle of obstacles) least = Math.min(least, obstacle.distanceTo(x, z) - AGENT_RADIUS);
  }
  return least;
}

/** Whether a formation can move evenly from one pose to another. It may start touching something, if it gets no nearer. */
export function canSweep(formation: Formation, from: LoadPose, to: LoadPose, obstacles: readonly Box[]): boolean {
  const middle = poseBetween(from, to, 0.5);
  const span = norm(to.x - middle.x, to.z - middle.z) + formation.radius + MIN_SWEEP_STEP;
  const near = obstaclesAround(obstacles, middle.x, middle.z, span);
  const travel = travelBetween(formation, from, to);
  let clearance = clearanceAt(formation, from, near);
  const needed = Math.min(MIN_SWEEP_STEP / 2, clearance - 1e-9);
  // Nothing can be hit within the clearance, so the next pose to test is that far on.
  for (let share = 0; share < 1; ) {
    share = Math.min(1, share + Math.max(clearance, MIN_SWEEP_STEP) / travel);
    clearance = clearanceAt(formation, poseBetween(from, to, share), near);
    if (clearance < needed) return false;
  }
  return true;
}
