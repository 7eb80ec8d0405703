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

let renderer: WebGLRenderer | undefined;

/** Goes up when the browser has taken the context away and given it back, so that scenes are built again. */
export const contextGeneration = signal(0);

function start(): WebGLRenderer {
  const started = new WebGLRenderer({ antialias: true, alpha: true });
  started.shadowMap.enabled = true;
  started.shadowMap.type = VSMShadowMap;
  started.domElement.addEventListener("webglcontextrestored", () => contextGeneration.value++);
  return started;
}

/** Draws a scene over all of a 2D canvas. */
export function paint(scene: Scene, camera: Camera, context: CanvasRenderingContext2D): void {
  renderer ??= start();
  const { width, height } = context.canvas;
  const surface = renderer.domElement;
  if (surface.width !== width || surface.height !== height) renderer.setSize(width, height, false);
  renderer.render(scene, camera);
  context.drawImage(surface, 0, 0);
}

/** Frees the buffers, textures and shadow maps of all that is under `root`. */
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

export function canvasOf(width: number, height: number): CanvasRenderingContext2D {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d")!;
}
