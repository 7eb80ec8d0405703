// Draws the camera's views with three.js in Chromium, without a GPU, to time the two and to check that they agree.
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { WorkError } from "../../scenarios/disk/errors.js";
import { writeAtomically } from "../../scenarios/disk/write.js";
import type { Camera } from "../../sim/camera/camera.js";
import { momentsOf } from "../../sim/camera/moment.js";
import { axesOf, type Picture } from "../../sim/camera/picture.js";
import { Scene } from "../../sim/camera/scene.js";
import type { Label } from "../../sim/camera/thing.js";
import { type Mesh, trianglesOf } from "../../sim/models/mesh.js";
import { findChromium, headlessFlags } from "../viewer/picture.js";
import { type Child, lastLineOf } from "./child.js";
import type { PageData, PageResult } from "./three-page.js";
import type { View } from "./views.js";

export interface ThreeResult extends Omit<PageResult, "runs"> {
  /** For each view, the share of its pixels in which three.js and the camera show the same thing. */
  readonly agreements: readonly number[];
}

/** Why three.js cannot be timed here, if it cannot. */
export function whatThreeLacks(): string | undefined {
  if (!findChromium()) return "Put Chromium or Chrome on PATH, or set COHABIT_CHROMIUM to its full path.";
  try {
    threeModule();
    return undefined;
  } catch {
    return "Install it with npm install three.";
  }
}

const threeModule = (): URL =>
  new URL("three.module.js", pathToFileURL(createRequire(import.meta.url).resolve("three")));

function cornersOf(mesh: Mesh): PageData["meshes"][number] {
  const corners: PageData["meshes"][number] = { positions: [], normals: [], colours: [] };
  const short = (value: number): number => Math.round(value * 1e5) / 1e5;
  for (const { points, face } of trianglesOf(mesh)) {
    for (const point of points) {
      corners.positions.push(...mesh.points.subarray(3 * point, 3 * point + 3).map(short));
      corners.normals.push(...mesh.planes.subarray(4 * face, 4 * face + 3).map(short));
      corners.colours.push(...[16, 8, 0].map((shift) => (mesh.colours[face]! >> shift) & 255));
    }
  }
  return corners;
}

/** Numbers keys from 0, in the order in which they are first given. */
function numberIn<Key>(numbers: Map<Key, number>, key: Key): number {
  if (!numbers.has(key)) numbers.set(key, numbers.size);
  return numbers.get(key)!;
}

/**
 * Writes a page into `folder` that draws these views, and returns a function that runs it. Three.js gets every part of
 * the house at its finest, as the viewer has it, and culls by its own means.
 */
export function stageInThree(
  camera: Camera,
  views: readonly View[],
  folder: string,
): (child: Child) => Promise<ThreeResult> {
  const meshes = new Map<Mesh, number>();
  const labels = new Map<string, number>([["", 0]]);
  const segmentOf = (label?: Label): number => numberIn(labels, label ? `${label.kind} ${label.name}` : "");
  const pictureOf = ({ replay, agent, tick }: View): Picture => camera.viewReplay(replay, agent, tick);
  const staged = views.map((view) => {
    const { scenario } = view.replay;
    const { pose, intrinsics } = pictureOf(view);
    const viewer = scenario.agents.findIndex(({ name }) => name === view.agent);
    const parts = Scene.of(scenario)
      .allParts(momentsOf(view.replay)(view.tick), viewer)
      .map(({ model, label, transform }) => ({
        mesh: numberIn(meshes, model.mesh()),
        segment: segmentOf(label),
        transform,
      }));
    return { eye: pose.position, ...axesOf(pose), focal: intrinsics.fy, parts };
  });
  const data: PageData = { ...camera.settings, meshes: [...meshes.keys()].map(cornersOf), views: staged };
  const page = join(folder, "three.html");
  writeAtomically(
    page,
    `<script type="importmap">${JSON.stringify({ imports: { three: threeModule() } })}</script>
    <script type="application/json" id="data">${JSON.stringify(data)}</script>
    <script type="module">
      import { drawViews } from ${JSON.stringify(new URL("three-page.js", import.meta.url))};
      const given = JSON.parse(document.getElementById("data").textContent);
      document.head.replaceChildren();
      document.body.textContent = JSON.stringify(drawViews(given));
    </script>`,
  );

  function agreementOf(view: View, runs: readonly number[]): number {
    const { segments, things } = pictureOf(view);
    const own = [0, ...things.map(segmentOf)];
    let same = 0;
    for (let run = 0, pixel = 0; run < runs.length; run += 2) {
      for (const end = pixel + runs[run + 1]!; pixel < end; pixel++)
        same += Number(own[segments[pixel]!] === runs[run]);
    }
    return same / segments.length;
  }

  const flags = [...headlessFlags(folder), "--use-angle=swiftshader", "--allow-file-access-from-files"];
  return async (child) => {
    const fail = (why: string): Error => new WorkError(`Chromium did not draw with three.js: ${why}`);
    const line = await lastLineOf([findChromium()!, ...flags, pathToFileURL(page).href], child, fail);
    const printed = /<body>(\{.*\})<\/body>/.exec(line)?.[1];
    if (!printed) throw fail("the page gave no result. Set COHABIT_CHROMIUM to a Chromium with WebGL.");
    const { runs, ...timing } = JSON.parse(printed) as PageResult;
    return { ...timing, agreements: views.map((view, index) => agreementOf(view, runs[index]!)) };
  };
}
