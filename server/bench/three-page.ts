// Runs in Chromium: draws views with three.js, all three images in one pass, and reads them back.
import * as THREE from "three";
import type { Vector } from "../../sim/math.js";
import type { Transform } from "../../sim/models/transform.js";

export interface PageData {
  readonly width: number;
  readonly height: number;
  /** For each corner of each triangle: its x, y and z, its normal, and its colour. */
  readonly meshes: readonly { positions: number[]; normals: number[]; colours: number[] }[];
  readonly views: readonly {
    readonly eye: Vector;
    readonly forward: Vector;
    readonly down: Vector;
    readonly focal: number;
    readonly parts: readonly { mesh: number; segment: number; transform: Transform }[];
  }[];
}

export interface PageResult {
  readonly version: string;
  readonly framesPerSecond: number;
  /** For each view, its segments from the top row down, as a segment and the length of its run in turn. */
  readonly runs: number[][];
}

const VERTEX_SHADER = `
  flat out vec3 lit;
  out float depth;
  void main() {
    vec4 seen = modelViewMatrix * vec4(position, 1.0);
    lit = color * (0.87 + dot(normalize(mat3(modelMatrix) * normal), vec3(0.055, 0.13, 0.11)));
    depth = -seen.z;
    gl_Position = projectionMatrix * seen;
  }`;

// Each image is four bytes a pixel, the one format that WebGL can always read back.
const FRAGMENT_SHADER = `
  uniform int segment;
  flat in vec3 lit;
  in float depth;
  layout(location = 0) out vec4 colourOut;
  layout(location = 1) out vec4 depthOut;
  layout(location = 2) out vec4 segmentOut;
  vec4 bytesOf(uint word) { return vec4((uvec4(word) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0; }
  void main() {
    colourOut = vec4(lit * max(0.72, 1.0 - depth / 43.0), 1.0);
    depthOut = bytesOf(floatBitsToUint(depth));
    segmentOut = bytesOf(uint(segment));
  }`;

/** As near as a 24-bit depth buffer allows, in metres. */
const [NEAR, FAR] = [0.03, 300];

export function drawViews({ width, height, meshes, views }: PageData): PageResult {
  const renderer = new THREE.WebGLRenderer();
  renderer.setClearColor(0, 0);
  const target = new THREE.WebGLRenderTarget(width, height, { count: 3 });
  renderer.setRenderTarget(target);
  const geometries = meshes.map(({ positions, normals, colours }) =>
    new THREE.BufferGeometry()
      .setAttribute("position", new THREE.Float32BufferAttribute(positions, 3))
      .setAttribute("normal", new THREE.Float32BufferAttribute(normals, 3))
      .setAttribute("color", new THREE.Uint8BufferAttribute(colours, 3, true)),
  );
  const materials: THREE.Material[] = [];
  const shaders = { glslVersion: THREE.GLSL3, vertexShader: VERTEX_SHADER, fragmentShader: FRAGMENT_SHADER };
  const staged = views.map(({ eye, forward, down, focal, parts }) => {
    const scene = new THREE.Scene();
    for (const { mesh, segment, transform } of parts) {
      const uniforms = { segment: { value: segment } };
      materials[segment] ??= new THREE.ShaderMaterial({ ...shaders, uniforms, vertexColors: true });
      const part = new THREE.Mesh(geometries[mesh], materials[segment]);
      part.matrixWorld.fromArray([...transform, 0, 0, 0, 1]).transpose();
      scene.add(part);
    }
    scene.matrixWorldAutoUpdate = false;
    const angle = THREE.MathUtils.radToDeg(2 * Math.atan(height / 2 / focal));
    const camera = new THREE.PerspectiveCamera(angle, width / height, NEAR, FAR);
    camera.position.set(...eye);
    camera.up.set(...down).negate();
    camera.lookAt(new THREE.Vector3(...forward).add(camera.position));
    return { scene, camera };
  });
  const images = [0, 1, 2].map(() => new Uint8Array(4 * width * height));
  const draw = ({ scene, camera }: (typeof staged)[number]): void => {
    renderer.render(scene, camera);
    for (const [index, image] of images.entries())
      renderer.readRenderTargetPixels(target, 0, 0, width, height, image, undefined, index);
  };
  // The first pass uploads the meshes and compiles the shaders, so only the second is timed.
  const runs = staged.map((view) => {
    draw(view);
    const [segments, runs] = [new Uint32Array(images[2]!.buffer), [] as number[]];
    for (let row = height - 1; row >= 0; row--) {
      for (const segment of segments.subarray(row * width, (row + 1) * width)) {
        if (runs.at(-2) === segment) runs[runs.length - 1]!++;
        else runs.push(segment, 1);
      }
    }
    return runs;
  });
  const began = performance.now();
  staged.forEach(draw);
  return { version: THREE.REVISION, framesPerSecond: (1000 * views.length) / (performance.now() - began), runs };
}
