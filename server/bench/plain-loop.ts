// The baseline, as a script: a scene the size of a house, with Rapier's World.step on every tick and nothing else.
// It prints ticks a second.
import { ColliderDesc, init, type RigidBody, RigidBodyDesc, World } from "@dimforge/rapier3d-deterministic-compat";
import { TICKS_PER_SECOND } from "../../sim/scenario/schema.js";
import { median } from "./median.js";

const FURNITURE = { rows: 10, columns: 15, spacing: 1.5, firstX: -10, firstZ: 4 };
const COLUMNS_PER_OBJECT = 5;
const WALKER = { lanes: [0, 2], height: 0.9, speed: 0.042, ticksEachWay: 200 };
/** With one core, WebAssembly reaches its full speed only after about this long. */
const WARM_UP_TICKS = 24_000;
const TIMED_TICKS = 8000;
const TIMINGS = 3;

/** Adds a floor, 150 fixed boxes, and a small loose cube on 30 of them. */
function furnish(world: World): void {
  world.createCollider(ColliderDesc.cuboid(20, 0.1, 20).setTranslation(0, -0.1, 0));
  for (let row = 0; row < FURNITURE.rows; row++) {
    for (let column = 0; column < FURNITURE.columns; column++) {
      const x = FURNITURE.firstX + column * FURNITURE.spacing;
      const z = FURNITURE.firstZ + row * FURNITURE.spacing;
      world.createCollider(ColliderDesc.cuboid(0.4, 0.4, 0.3).setTranslation(x, 0.4, z));
      if (column % COLUMNS_PER_OBJECT > 0) continue;
      const cube = world.createRigidBody(RigidBodyDesc.dynamic().setTranslation(x, 0.85, z));
      world.createCollider(ColliderDesc.cuboid(0.05, 0.05, 0.05), cube);
    }
  }
}

function addWalker(world: World, lane: number): RigidBody {
  const walker = world.createRigidBody(RigidBodyDesc.kinematicPositionBased().setTranslation(0, WALKER.height, lane));
  world.createCollider(ColliderDesc.capsule(0.55, 0.25), walker);
  return walker;
}

/** Steps the world while the walkers go up and down, clear of the furniture. Returns the seconds taken. */
function pace(world: World, walkers: readonly RigidBody[], ticks: number): number {
  const began = performance.now();
  for (let tick = 0; tick < ticks; tick++) {
    const x = WALKER.speed * Math.abs(WALKER.ticksEachWay - (tick % (2 * WALKER.ticksEachWay)));
    for (let i = 0; i < walkers.length; i++) {
      walkers[i]!.setNextKinematicTranslation({ x, y: WALKER.height, z: WALKER.lanes[i]! });
    }
    world.step();
  }
  return (performance.now() - began) / 1000;
}

await init();
const world = new World({ x: 0, y: -9.81, z: 0 });
world.timestep = 1 / TICKS_PER_SECOND;
furnish(world);
const walkers = WALKER.lanes.map((lane) => addWalker(world, lane));
pace(world, walkers, WARM_UP_TICKS);
const seconds = median(Array.from({ length: TIMINGS }, () => pace(world, walkers, TIMED_TICKS)));
console.log(Math.round(TIMED_TICKS / seconds));
