// How the things in a house are described to Rapier. Each function that adds one returns its handle.
import { ColliderDesc, RigidBodyDesc } from "@dimforge/rapier3d-deterministic-compat";
import type { Box } from "../house/box.js";
import { type Quaternion, yawRotation } from "../math.js";
import { AGENT_HEIGHT, AGENT_RADIUS, type SceneObject } from "../scenario/schema.js";
import type { ObjectState } from "../world/state.js";
import { RapierWorld } from "./rapier-world.js";

const FRICTION = 0.8;
const AGENT_MASS = 20;

/** Rapier's groups: memberships in the high half, and what they collide with in the low half. */
const groups = (member: number, meets: number): number => (member << 16) | meets;
const [FIXED, OBJECT, AGENT] = [1, 2, 4];

const rapierRotation = ([x, y, z, w]: Quaternion): { x: number; y: number; z: number; w: number } => ({ x, y, z, w });

function addFixed(world: RapierWorld, collider: ColliderDesc): number {
  return world.addCollider(collider.setFriction(FRICTION).setCollisionGroups(groups(FIXED, OBJECT)));
}

/** A world with nothing in it but a floor. */
export function emptyWorld(): RapierWorld {
  const world = new RapierWorld();
  addFixed(world, ColliderDesc.cuboid(128, 1, 128).setTranslation(0, -1, 0));
  return world;
}

export function addSolid(world: RapierWorld, box: Box): number {
  const collider = ColliderDesc.cuboid(box.halfWidth, (box.top - box.bottom) / 2, box.halfDepth)
    .setTranslation(box.x, (box.top + box.bottom) / 2, box.z)
    .setRotation(rapierRotation(yawRotation(box.yaw)));
  return addFixed(world, collider);
}

/** Rapier has no rolling friction, and without this an orange would roll for ever. */
export const angularDampingOf = (shape: SceneObject["shape"]): number => (shape === "ball" ? 12 : 0.5);

/** A load only falls straight down, so that nothing can push it and it never topples onto anyone. */
export function addObject(
  world: RapierWorld,
  { size, shape, mass }: SceneObject,
  state: ObjectState,
  isLoad: boolean,
): number {
  const isBall = shape === "ball";
  const body = world.addBody(
    RigidBodyDesc.dynamic()
      .setTranslation(...state.position)
      .setRotation(rapierRotation(state.rotation))
      .setAngularDamping(angularDampingOf(shape))
      // At 30 ticks a second, a falling pen moves many times its own thickness in one step.
      .setSoftCcdPrediction(0.5)
      .enabledTranslations(!isLoad, true, !isLoad)
      .enabledRotations(!isLoad, !isLoad, !isLoad)
      .setCanSleep(false),
  );
  const collider = isBall ? ColliderDesc.ball(size[1] / 2) : ColliderDesc.cuboid(size[0] / 2, size[1] / 2, size[2] / 2);
  collider
    .setMass(mass)
    .setFriction(FRICTION)
    .setCollisionGroups(groups(OBJECT, FIXED | OBJECT | (isLoad ? 0 : AGENT)));
  world.addCollider(collider, body);
  return body;
}

/**
 * The capsule with which an agent pushes things. Its lower cap is under the floor, so it shoves and does not trample.
 * Its mass is finite, so an object caught against a wall holds it back and is not squeezed through.
 */
export function addAgent(world: RapierWorld): number {
  const body = world.addBody(
    RigidBodyDesc.dynamic()
      .setGravityScale(0)
      .lockRotations()
      .enabledTranslations(true, false, true)
      .setCanSleep(false),
  );
  const halfShaft = (AGENT_HEIGHT - AGENT_RADIUS) / 2;
  const collider = ColliderDesc.capsule(halfShaft, AGENT_RADIUS).setTranslation(0, halfShaft, 0);
  world.addCollider(collider.setMass(AGENT_MASS).setFriction(0).setCollisionGroups(groups(AGENT, OBJECT)), body);
  return body;
}
