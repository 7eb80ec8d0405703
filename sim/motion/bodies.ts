// How the things in a house are described to Rapier.
import {
  ColliderDesc,
  PhysicsPipeline,
  type RigidBody,
  RigidBodyDesc,
  World,
} from "@dimforge/rapier3d-deterministic-compat";
import type { Box } from "../house/box.js";
import { type Quaternion, yawRotation } from "../math.js";
import { AGENT_HEIGHT, AGENT_RADIUS, type SceneObject, TICKS_PER_SECOND } from "../scenario/schema.js";
import type { ObjectState } from "../world/state.js";

const GRAVITY = { x: 0, y: -9.81, z: 0 };
const FRICTION = 0.8;
const AGENT_MASS = 20;

/** Rapier's groups: memberships in the high half, and what they collide with in the low half. */
const groups = (member: number, meets: number): number => (member << 16) | meets;
const [FIXED, OBJECT, AGENT] = [1, 2, 4];

const rapierRotation = ([x, y, z, w]: Quaternion): { x: number; y: number; z: number; w: number } => ({ x, y, z, w });

function addFixed(world: World, collider: ColliderDesc): void {
  world.createCollider(collider.setFriction(FRICTION).setCollisionGroups(groups(FIXED, OBJECT)));
}

/** A world with nothing in it but a floor. */
export function emptyWorld(): World {
  const world = new World(GRAVITY);
  world.timestep = 1 / TICKS_PER_SECOND;
  // A burst has a few bodies and no tall stacks, for which half the usual iterations do.
  world.numSolverIterations = 2;
  // Contacts are foreseen from this far, or what lands would sink in and take many ticks to rise.
  world.integrationParameters.normalizedPredictionDistance = 0.03;
  addFixed(world, ColliderDesc.cuboid(128, 1, 128).setTranslation(0, -1, 0));
  return world;
}

export function addSolid(world: World, box: Box): void {
  const collider = ColliderDesc.cuboid(box.halfWidth, (box.top - box.bottom) / 2, box.halfDepth)
    .setTranslation(box.x, (box.top + box.bottom) / 2, box.z)
    .setRotation(rapierRotation(yawRotation(box.yaw)));
  addFixed(world, collider);
}

export function addObject(world: World, { size, shape, mass }: SceneObject, state: ObjectState): RigidBody {
  const isBall = shape === "ball";
  const body = world.createRigidBody(
    RigidBodyDesc.dynamic()
      .setTranslation(...state.position)
      .setRotation(rapierRotation(state.rotation))
      // Rapier has no rolling friction, and without this an orange would roll for ever.
      .setAngularDamping(isBall ? 12 : 0.5)
      // At 30 ticks a second, a falling pen moves many times its own thickness in one step.
      .setSoftCcdPrediction(0.5)
      .setCanSleep(false),
  );
  const collider = isBall ? ColliderDesc.ball(size[1] / 2) : ColliderDesc.cuboid(size[0] / 2, size[1] / 2, size[2] / 2);
  collider
    .setMass(mass)
    .setFriction(FRICTION)
    .setCollisionGroups(groups(OBJECT, FIXED | OBJECT | AGENT));
  world.createCollider(collider, body);
  return body;
}

/**
 * The capsule with which an agent pushes things. Its lower cap is under the floor, so it shoves and does not trample.
 * Its mass is finite, so an object caught against a wall holds it back and is not squeezed through.
 */
export function addAgent(world: World): RigidBody {
  const body = world.createRigidBody(
    RigidBodyDesc.dynamic()
      .setGravityScale(0)
      .lockRotations()
      .enabledTranslations(true, false, true)
      .setCanSleep(false),
  );
  const halfShaft = (AGENT_HEIGHT - AGENT_RADIUS) / 2;
  const collider = ColliderDesc.capsule(halfShaft, AGENT_RADIUS).setTranslation(0, halfShaft, 0);
  world.createCollider(collider.setMass(AGENT_MASS).setFriction(0).setCollisionGroups(groups(AGENT, OBJECT)), body);
  return body;
}

export function placeBody(body: RigidBody, { position: [x, y, z], rotation }: ObjectState): void {
  const still = { x: 0, y: 0, z: 0 };
  body.setTranslation({ x, y, z }, true);
  body.setRotation(rapierRotation(rotation), true);
  body.setLinvel(still, true);
  body.setAngvel(still, true);
}

/** A pipeline is only working space, which is why a snapshot has none. One serves every burst, so it is allocated once. */
let pipeline: PhysicsPipeline | undefined;

function newPipeline(): PhysicsPipeline {
  const made = new PhysicsPipeline();
  made.raw.set_profiler_enabled(false);
  return made;
}

/** World.step, less its rescan of every handle, which costs more than the step. */
export function stepWorld(world: World): void {
  pipeline ??= newPipeline();
  pipeline.step(
    world.gravity,
    world.integrationParameters,
    world.islands,
    world.broadPhase,
    world.narrowPhase,
    world.bodies,
    world.colliders,
    world.softBodies,
    world.impulseJoints,
    world.multibodyJoints,
    world.ccdSolver,
  );
}
