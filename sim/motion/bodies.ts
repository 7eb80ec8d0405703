// How the things in a house are described to Rapier.
import {
  type Collider,
  ColliderDesc,
  type RigidBody,
  RigidBodyDesc,
  VectorOps,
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

function addFixed(world: World, collider: ColliderDesc): Collider {
  return world.createCollider(collider.setFriction(FRICTION).setCollisionGroups(groups(FIXED, OBJECT)));
}

let cachedWorld: World | undefined;

/** An empty world whose settings, pipelines and unused joint sets every temporary world borrows. */
function sharedWorld(): World {
  if (cachedWorld) return cachedWorld;
  cachedWorld = new World(GRAVITY);
  cachedWorld.timestep = 1 / TICKS_PER_SECOND;
  // There are few bodies and no tall stacks, so half the default number of iterations is enough.
  cachedWorld.numSolverIterations = 2;
  // Predict contacts from this far. Otherwise a landing object sinks in, and takes many ticks to rise.
  cachedWorld.integrationParameters.normalizedPredictionDistance = 0.03;
  cachedWorld.physicsPipeline.raw.set_profiler_enabled(false);
  return cachedWorld;
}

/**
 * A Rapier world that lasts while objects move. It owns only the parts that stepping changes, because creating and freeing a
 * whole world costs about as much as simulating a short fall.
 */
class TemporaryWorld extends World {
  constructor(shared: World) {
    const own = undefined;
    super(
      GRAVITY,
      shared.integrationParameters.raw,
      own,
      own,
      own,
      own,
      own,
      shared.softBodies.raw,
      shared.impulseJoints.raw,
      shared.multibodyJoints.raw,
      own,
      shared.physicsPipeline.raw,
      shared.serializationPipeline.raw,
      shared.debugRenderPipeline.raw,
    );
  }

  override free(): void {
    const { islands, broadPhase, narrowPhase, bodies, colliders, ccdSolver } = this;
    for (const part of [islands, broadPhase, narrowPhase, bodies, colliders, ccdSolver]) part.free();
  }
}

/** A world with nothing in it but a floor. */
export function emptyWorld(): World {
  const world = new TemporaryWorld(sharedWorld());
  addFixed(world, ColliderDesc.cuboid(128, 1, 128).setTranslation(0, -1, 0));
  return world;
}

export function addSolid(world: World, box: Box): Collider {
  const collider = ColliderDesc.cuboid(box.halfWidth, (box.top - box.bottom) / 2, box.halfDepth)
    .setTranslation(box.x, (box.top + box.bottom) / 2, box.z)
    .setRotation(rapierRotation(yawRotation(box.yaw)));
  return addFixed(world, collider);
}

/** Rapier has no rolling friction, and without this an orange would roll for ever. */
export const angularDampingOf = (shape: SceneObject["shape"]): number => (shape === "ball" ? 12 : 0.5);

/** A load only falls straight down, so that nothing can push it and it never topples onto anyone. */
export function addObject(
  world: World,
  { size, shape, mass }: SceneObject,
  state: ObjectState,
  isLoad: boolean,
): RigidBody {
  const isBall = shape === "ball";
  const body = world.createRigidBody(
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

let rawGravity: ReturnType<typeof VectorOps.intoRaw> | undefined;

/**
 * Does what Rapier's World.step does, without its rescan of every handle, which costs more than the step itself, and
 * without allocating a vector for gravity each time.
 */
export function stepWorld(world: World): void {
  rawGravity ??= VectorOps.intoRaw(GRAVITY);
  sharedWorld().physicsPipeline.raw.step(
    rawGravity,
    world.integrationParameters.raw,
    world.islands.raw,
    world.broadPhase.raw,
    world.narrowPhase.raw,
    world.bodies.raw,
    world.colliders.raw,
    world.softBodies.raw,
    world.impulseJoints.raw,
    world.multibodyJoints.raw,
    world.ccdSolver.raw,
  );
}
