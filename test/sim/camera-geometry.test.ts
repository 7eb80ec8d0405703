// The camera's pictures, against Rapier's rays and three.js on the same shapes.
import RAPIER from "@dimforge/rapier3d-deterministic-compat";
import fc from "fast-check";
import { Triangle, Vector3 } from "three";
import { beforeAll, describe, expect, it } from "vitest";
import { stageInThree } from "../../server/bench/three.js";
import type { View } from "../../server/bench/views.js";
import { findChromium } from "../../server/viewer/picture.js";
import { axesOf, Camera, pointAt } from "../../sim/camera/index.js";
import { momentsOf } from "../../sim/camera/moment.js";
import { Scene } from "../../sim/camera/scene.js";
import { Episode, init, type Replay } from "../../sim/index.js";
import { trianglesOf } from "../../sim/models/mesh.js";
import { transformed } from "../../sim/models/transform.js";
import { Random } from "../../sim/random.js";
import { folderWith } from "../cli/support.js";
import { scenarioOf } from "../support/build.js";
import { describeWith } from "../support/needs.js";
import { nameAt, scriptedReplay } from "./camera-support.js";

let replays: Replay[];

beforeAll(async () => {
  await init();
  replays = await Promise.all([scriptedReplay("household", 0), scriptedReplay("coop", 2), scriptedReplay("coop", 3)]);
});

function randomViews(count: number, random: Random): View[] {
  return Array.from({ length: count }, (_, index) => {
    const replay = replays[index % replays.length]!;
    return { replay, agent: random.pick(replay.scenario.agents).name, tick: random.integer(0, replay.result.ticks) };
  });
}

/** Casts rays against the finest meshes of every part of a view's house, in sight or not. */
function raysIn({ replay, agent, tick }: View, [x, y, z]: readonly number[]) {
  const viewer = replay.scenario.agents.findIndex(({ name }) => name === agent);
  const world = new RAPIER.World({ x: 0, y: 0, z: 0 });
  const names = new Map<number, string>();
  for (const { model, transform, label } of Scene.of(replay.scenario).allParts(momentsOf(replay)(tick), viewer)) {
    const mesh = model.mesh();
    const points = new Float32Array(mesh.points);
    for (let at = 0; at < points.length; at += 3) points.set(transformed(transform, points.slice(at, at + 3)), at);
    // A camera that is inside a model sees through the backs of its faces, so Rapier is given only the fronts.
    const fronts = trianglesOf(mesh).flatMap((triangle) => {
      const corners = triangle.points.map((point) => new Vector3().fromArray(points, 3 * point));
      return new Triangle(...corners).isFrontFacing(corners[0].clone().sub({ x, y, z })) ? triangle.points : [];
    });
    if (fronts.length === 0) continue;
    names.set(world.createCollider(RAPIER.ColliderDesc.trimesh(points, new Uint32Array(fronts))).handle, label.name);
  }
  world.step();
  const cast = (direction) => {
    const hit = world.castRay(new RAPIER.Ray({ x, y, z }, direction), 1000, false)!;
    return { depth: hit.timeOfImpact, name: names.get(hit.collider.handle) };
  };
  return { cast, free: () => world.free() };
}

it("depth and segments agree with Rapier's rays, on random views with random settings", () => {
  const random = Random.of("camera rays");
  const tally = { flat: 0, flatAgreed: 0, other: 0, otherAgreed: 0 };
  for (const view of randomViews(9, random)) {
    const picture = new Camera({
      width: random.integer(200, 400),
      height: random.integer(200, 400),
      fieldOfView: random.between(60, 120),
      pitch: random.between(-45, 10),
      eyeHeight: random.between(0.8, 1.9),
    }).viewReplay(view.replay, view.agent, view.tick);
    const { width, height, pose, intrinsics, depth, things, segments } = picture;
    const { right, down, forward } = axesOf(pose);
    const rays = raysIn(view, pose.position);
    for (let sample = 0; sample < 3000; sample++) {
      const [column, row] = [random.integer(0, width - 1), random.integer(0, height - 1)];
      const [u, v] = [(column + 0.5 - intrinsics.cx) / intrinsics.fx, (row + 0.5 - intrinsics.cy) / intrinsics.fy];
      const [x, y, z] = [0, 1, 2].map((axis) => forward[axis] + u * right[axis] + v * down[axis]);
      const hit = rays.cast({ x, y, z });
      const pixel = row * width + column;
      const error = hit.name === nameAt(picture, pixel) ? Math.abs(hit.depth - depth[pixel]) : Infinity;
      if (["floor", "wall", "ceiling", "doorway"].includes(things[segments[pixel] - 1].kind)) {
        tally.flat++;
        tally.flatAgreed += Number(error < 1e-4);
      } else {
        // Curves are drawn coarser with distance, so they may be out by about the width of a pixel there.
        tally.other++;
        tally.otherAgreed += Number(error < (2 * hit.depth) / intrinsics.fx);
      }
    }
    rays.free();
  }
  expect(tally.other).toBeGreaterThan(2000);
  expect(tally.flatAgreed / tally.flat).toBeGreaterThan(0.998);
  expect(tally.otherAgreed / tally.other).toBeGreaterThan(0.99);
});

describeWith("beside three.js", "Chromium on PATH or in COHABIT_CHROMIUM", findChromium(), () => {
  it("the segments of each random view agree on 99% of pixels", async () => {
    const draw = stageInThree(new Camera(), randomViews(21, Random.of("camera three")), folderWith());
    const { agreements } = await draw({ pin: [], signal: new AbortController().signal });
    expect(agreements).toHaveLength(21);
    expect(Math.min(...agreements)).toBeGreaterThan(0.99);
  });
});

describe("a picture", () => {
  it("has the pose and intrinsics that put its pixels back where they are", () => {
    const episode = new Episode(scenarioOf({ agents: [{ position: [1, 1], heading: 90 }] }));
    const picture = new Camera({ width: 101, height: 81, pitch: 0 }).view(episode, "Ann");
    expect(picture.pose).toEqual({ position: [1, 1.5, 1], heading: 90, pitch: 0 });
    expect(picture.intrinsics).toEqual({ fx: 50.5, fy: 50.5, cx: 50.5, cy: 40.5 });
    expect(picture.depth[40 * 101 + 50]).toBeCloseTo(3, 5);
    expect(pointAt(picture, 50, 40)).toEqual([4, 1.5, 1].map((value) => expect.closeTo(value, 5)));
    // Facing +x, the wall at z = 0 is on the left.
    expect(pointAt(picture, 0, 40)[2]).toBeCloseTo(0, 5);
    expect(pointAt(picture, 50, 80)[1]).toBeCloseTo(0, 5);
    expect(() => pointAt(picture, 101, 0)).toThrow(/101 × 81 has no pixel in column 101/);
  });

  it("of any size has no gap, and a table that tells the truth about its segments", () => {
    const side = fc.oneof(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 6, max: 70 }));
    const settings = fc.record({
      width: side,
      height: side,
      pitch: fc.constantFrom(-90, -45, -20, 0, 45, 90),
      fieldOfView: fc.constantFrom(10, 90, 150),
    });
    // Round places and headings put the edges of walls exactly on the centres of pixels.
    const start = fc.record({
      position: fc.constantFrom([2, 2], [1, 1], [3.8, 2], [4.1, 2], [0.2, 0.2], [-1, 1]),
      heading: fc.constantFrom(0, 45, 90, 135, 180, -90),
    });
    fc.assert(
      fc.property(settings, start, (options, ann) => {
        const { width, depth, segments, things } = new Camera(options).view(
          new Episode(scenarioOf({ agents: [ann] })),
          "Ann",
        );
        expect(depth.every((metres) => metres > 0 && metres < 14)).toBe(true);
        expect(things.reduce((sum, { pixels }) => sum + pixels, 0)).toBe(segments.length);
        things.forEach(({ segment, pixels, box, anchor }, index) => {
          const own = [...segments.keys()].filter((pixel) => segments[pixel] === segment);
          const [columns, rows] = [own.map((pixel) => pixel % width), own.map((pixel) => Math.floor(pixel / width))];
          const bounds = [Math.min(...columns), rows[0], Math.max(...columns) + 1, rows.at(-1) + 1];
          expect([segment, pixels, box]).toEqual([index + 1, own.length, bounds]);
          expect(own).toContain(anchor[1] * width + anchor[0]);
        });
      }),
      { seed: 1, numRuns: 150 },
    );
  });
});
