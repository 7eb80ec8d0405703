// A script that steps the scenes in a file, calling Rapier's World.step on every tick, and prints an EngineTiming.
import { readFileSync } from "node:fs";
import { ColliderDesc, init, RigidBodyDesc, version, World } from "@dimforge/rapier3d-deterministic-compat";
import { yawRotation } from "../../sim/math.js";
import type { EngineTiming, Scene, SceneBox } from "./scenes.js";

/** With one core, WebAssembly reaches its full speed only after about this long. */
const WARM_UP_TICKS = 24_000;

function placed<Description extends ColliderDesc | RigidBodyDesc>(
  description: Description,
  shape: SceneBox,
): Description {
  const [x, y, z, w] = yawRotation(shape.yaw);
  description.setTranslation(...shape.centre).setRotation({ x, y, z, w });
  return description;
}

/** Steps one scene, and times that without the building of the world. */
function step({ ticksPerSecond, solids, objects, capsule, walks }: Scene): { seconds: number; lost: number } {
  const world = new World({ x: 0, y: -9.81, z: 0 });
  world.timestep = 1 / ticksPerSecond;
  world.createCollider(ColliderDesc.cuboid(128, 1, 128).setTranslation(0, -1, 0));
  for (const solid of solids) world.createCollider(placed(ColliderDesc.cuboid(...solid.half), solid));
  const bodies = objects.map((object) => {
    const body = world.createRigidBody(
      placed(RigidBodyDesc.dynamic().setAngularDamping(object.angularDamping), object),
    );
    const collider = object.isBall ? ColliderDesc.ball(object.half[1]) : ColliderDesc.cuboid(...object.half);
    world.createCollider(collider.setMass(object.mass), body);
    return body;
  });
  const walkers = (walks[0] ?? []).map((centre) => {
    const body = world.createRigidBody(RigidBodyDesc.kinematicPositionBased().setTranslation(...centre));
    world.createCollider(ColliderDesc.capsule(capsule.halfShaft, capsule.radius), body);
    return body;
  });
  const began = performance.now();
  for (const centres of walks) {
    for (const [agent, [x, y, z]] of centres.entries()) walkers[agent]!.setNextKinematicTranslation({ x, y, z });
    world.step();
  }
  const seconds = (performance.now() - began) / 1000;
  const lost = bodies.filter((body) => !(body.translation().y > 0)).length;
  world.free();
  return { seconds, lost };
}

await init();
const scenes: Scene[] = JSON.parse(readFileSync(process.argv[2]!, "utf8"));
const ticks = scenes.reduce((sum, { walks }) => sum + walks.length, 0);
for (let done = 0; done < WARM_UP_TICKS; done += Math.max(1, ticks)) scenes.forEach(step);
const timings = scenes.map(step);
const total = (key: "seconds" | "lost"): number => timings.reduce((sum, timing) => sum + timing[key], 0);
const stepping: EngineTiming = { version: version(), ticksPerSecond: ticks / total("seconds"), lost: total("lost") };
console.log(JSON.stringify(stepping));
