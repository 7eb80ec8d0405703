// A Rapier world that lasts while objects move, on Rapier's raw bindings. Rapier's own World class registers a
// finaliser for every vector that it is passed, and at each step rescans every handle, which costs more than the step itself.
import {
  BroadPhase,
  CCDSolver,
  type ColliderDesc,
  ColliderSet,
  IslandManager,
  NarrowPhase,
  type RigidBodyDesc,
  RigidBodySet,
  type Rotation,
  RotationOps,
  VectorOps,
  World,
} from "@dimforge/rapier3d-deterministic-compat";
import type { Quaternion, Vector } from "../math.js";
import { TICKS_PER_SECOND } from "../scenario/schema.js";

const GRAVITY = { x: 0, y: -9.81, z: 0 };

type RawVector = ReturnType<typeof VectorOps.intoRaw>;
type RawRotation = ReturnType<typeof RotationOps.intoRaw>;

/** What every world borrows. */
class Shared {
  /** An empty world, for its settings, its pipelines and its unused sets of joints and soft bodies. */
  readonly world = new World(GRAVITY);
  readonly gravity = VectorOps.intoRaw(GRAVITY);
  readonly zero = VectorOps.intoRaw(VectorOps.zeros());
  readonly identity = RotationOps.intoRaw(RotationOps.identity());
  private readonly scratch = VectorOps.intoRaw(VectorOps.zeros());

  constructor() {
    this.world.timestep = 1 / TICKS_PER_SECOND;
    // There are few bodies and no tall stacks, so half the default number of iterations is enough.
    this.world.numSolverIterations = 2;
    // Predict contacts from this far. Otherwise a landing object sinks in, and takes many ticks to rise.
    this.world.integrationParameters.normalizedPredictionDistance = 0.03;
    this.world.physicsPipeline.raw.set_profiler_enabled(false);
  }

  /** A vector that lasts until the next call. */
  vector(x: number, y: number, z: number): RawVector {
    const { scratch } = this;
    scratch.x = x;
    scratch.y = y;
    scratch.z = z;
    return scratch;
  }

  /** Pass the result to `release` after use. */
  rotation(rotation: Rotation): RawRotation {
    const { x, y, z, w } = rotation;
    return w === 1 && [x, y, z].every((part) => Object.is(part, 0)) ? this.identity : RotationOps.intoRaw(rotation);
  }

  release(rotation: RawRotation): void {
    if (rotation !== this.identity) rotation.free();
  }
}

let cachedShared: Shared | undefined;

function shared(): Shared {
  cachedShared ??= new Shared();
  return cachedShared;
}

const readings = new Float32Array(4);

export class RapierWorld {
  private readonly ccdSolver = new CCDSolver().raw;

  /** Without arguments, the world is empty. */
  constructor(
    private readonly islands: IslandManager["raw"] = new IslandManager().raw,
    private readonly broadPhase: BroadPhase["raw"] = new BroadPhase().raw,
    private readonly narrowPhase: NarrowPhase["raw"] = new NarrowPhase().raw,
    private readonly bodies: RigidBodySet["raw"] = new RigidBodySet().raw,
    private readonly colliders: ColliderSet["raw"] = new ColliderSet().raw,
  ) {}

  static restore(snapshot: Uint8Array): RapierWorld {
    const parts = shared().world.serializationPipeline.raw.deserializeAll(snapshot)!;
    const world = new RapierWorld(
      parts.takeIslandManager(),
      parts.takeBroadPhase(),
      parts.takeNarrowPhase(),
      parts.takeBodies(),
      parts.takeColliders(),
    );
    parts.free();
    return world;
  }

  snapshot(): Uint8Array {
    return shared().world.serializationPipeline.raw.serializeAll(...this.parts())!;
  }

  step(): void {
    shared().world.physicsPipeline.raw.step(...this.parts(), this.ccdSolver);
  }

  /** The whole world, in the order in which Rapier's pipelines take it. */
  private parts(): Parameters<World["serializationPipeline"]["raw"]["serializeAll"]> {
    const { world, gravity } = shared();
    return [
      gravity,
      world.integrationParameters.raw,
      this.islands,
      this.broadPhase,
      this.narrowPhase,
      this.bodies,
      this.colliders,
      world.softBodies.raw,
      world.impulseJoints.raw,
      world.multibodyJoints.raw,
    ];
  }

  /** Frees the WebAssembly memory at once. The bindings otherwise do so when the world is garbage-collected. */
  free(): void {
    const { islands, broadPhase, narrowPhase, bodies, colliders, ccdSolver } = this;
    for (const part of [islands, broadPhase, narrowPhase, bodies, colliders, ccdSolver]) part.free();
  }

  /** Adds a body, and returns its handle. The description's velocities, centre of mass and inertia are taken to be 0. */
  addBody(body: RigidBodyDesc): number {
    const common = shared();
    const { zero, identity } = common;
    const { x, y, z } = body.translation;
    const rotation = common.rotation(body.rotation);
    const handle = this.bodies.createRigidBody(
      body.enabled,
      common.vector(x, y, z),
      rotation,
      body.gravityScale,
      body.mass,
      body.massOnly,
      zero,
      zero,
      zero,
      zero,
      identity,
      body.translationsEnabledX,
      body.translationsEnabledY,
      body.translationsEnabledZ,
      body.rotationsEnabledX,
      body.rotationsEnabledY,
      body.rotationsEnabledZ,
      body.linearDamping,
      body.angularDamping,
      body.status as number,
      body.canSleep,
      body.sleeping,
      body.softCcdPrediction,
      body.ccdEnabled,
      body.dominanceGroup,
      body.additionalSolverIterations,
      body.additionalPgsIterations,
    );
    common.release(rotation);
    return handle;
  }

  /**
   * Adds a collider, which is fixed unless it has a body, and returns its handle. Its centre of mass and inertia follow
   * from its shape, whatever the description says.
   */
  addCollider(collider: ColliderDesc, body?: number): number {
    const common = shared();
    const { zero, identity } = common;
    const { x, y, z } = collider.translation;
    const shape = collider.shape.intoRaw();
    const rotation = common.rotation(collider.rotation);
    const handle = this.colliders.createCollider(
      collider.enabled,
      shape,
      common.vector(x, y, z),
      rotation,
      collider.massPropsMode,
      collider.mass,
      zero,
      zero,
      identity,
      collider.density,
      collider.friction,
      collider.restitution,
      collider.frictionCombineRule,
      collider.restitutionCombineRule,
      collider.isSensor,
      collider.collisionGroups,
      collider.solverGroups,
      collider.activeCollisionTypes,
      collider.activeHooks,
      collider.activeEvents,
      collider.contactForceEventThreshold,
      collider.contactSkin,
      body !== undefined,
      body ?? 0,
      this.bodies,
    );
    shape.free();
    common.release(rotation);
    return handle!;
  }

  removeBody(body: number): void {
    const { softBodies, impulseJoints, multibodyJoints } = shared().world;
    this.bodies.remove(body, this.islands, this.colliders, softBodies.raw, impulseJoints.raw, multibodyJoints.raw);
  }

  removeCollider(collider: number): void {
    this.colliders.remove(collider, this.islands, this.bodies, shared().world.softBodies.raw, true);
  }

  positionOf(body: number): Vector {
    this.bodies.rbTranslation(body, readings);
    return [readings[0]!, readings[1]!, readings[2]!];
  }

  rotationOf(body: number): Quaternion {
    this.bodies.rbRotation(body, readings);
    return [readings[0]!, readings[1]!, readings[2]!, readings[3]!];
  }

  /** Puts a body on the floor at (x, z), moving at so many metres a second. */
  drive(body: number, x: number, z: number, speedX: number, speedZ: number): void {
    this.bodies.rbSetTranslation(body, x, 0, z, true);
    this.bodies.rbSetLinvel(body, shared().vector(speedX, 0, speedZ), true);
  }

  /** Stops a body in a pose. */
  place(body: number, position: Vector, rotation: Quaternion): void {
    const { zero } = shared();
    this.bodies.rbSetTranslation(body, ...position, true);
    this.bodies.rbSetRotation(body, ...rotation, true);
    this.bodies.rbSetLinvel(body, zero, true);
    this.bodies.rbSetAngvel(body, zero, true);
  }
}
