// One WebGL context draws every view, icon and video frame. Each is copied to a 2D canvas, where labels are added.
import { signal } from "@preact/signals";
import {
  type Camera,
  DirectionalLight,
  InstancedMesh,
  Mesh,
  type MeshBasicMaterial,
  type Object3D,
  type Scene,
  VSMShadowMap,
  WebGLRenderer,
} from "three";

export type Context2D = CanvasRenderingContext2D;

let renderer: WebGLRenderer | undefined;

/** Incremented when the browser restores a lost WebGL context, so that scenes are built again. */
export const contextGeneration = signal(0);

function start(): WebGLRenderer {
  const started = new WebGLRenderer({ antialias: true, alpha: true });
  started.shadowMap.enabled = true;
  started.shadowMap.type = VSMShadowMap;
  started.domElement.addEventListener("webglcontextrestored", () => contextGeneration.value++);
  return started;
}

/** Renders a scene so that it fills a 2D canvas. */
export function renderTo(scene: Scene, camera: Camera, context: Context2D): void {
  renderer ??= start();
  const { width, height } = context.canvas;
  const surface = renderer.domElement;
  if (surface.width !== width || surface.height !== height) renderer.setSize(width, height, false);
  renderer.render(scene, camera);
  context.drawImage(surface, 0, 0);
}

/** Frees the GPU buffers, textures and shadow maps of `root` and its descendants. */
export function release(root: Object3D): void {
  root.traverse((node) => {
    if (node instanceof DirectionalLight || node instanceof InstancedMesh) node.dispose();
    if (!(node instanceof Mesh)) return;
    const material = node.material as MeshBasicMaterial;
    node.geometry.dispose();
    material.map?.dispose();
    material.dispose();
  });
}

export function canvasOf(width: number, height: number): Context2D {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d")!;
}
