import { DirectionalLight, HemisphereLight, Mesh, MeshLambertMaterial, OrthographicCamera, Scene } from "three";
import type { SceneObject } from "../../sim/scenario/schema.js";
import { canvasOf, paint } from "./gpu.js";
import { objectGeometry } from "./models/objects.js";

const PIXELS = 96;
const icons = new Map<string, HTMLCanvasElement>();
const material = new MeshLambertMaterial({ vertexColors: true });

/** A small picture of an object's model, made once for each class. */
export function iconOf(object: SceneObject): HTMLCanvasElement {
  if (!icons.has(object.class)) {
    const light = new DirectionalLight("#ffffff", 1.7);
    light.position.set(-1, 2, 1.5);
    const mesh = new Mesh(objectGeometry(object), material);
    const scene = new Scene().add(mesh, light, new HemisphereLight("#ffffff", "#9c8f80", 1.8));
    mesh.geometry.computeBoundingSphere();
    const reach = Math.max(0.62, mesh.geometry.boundingSphere!.radius * 1.05);
    const camera = new OrthographicCamera(-reach, reach, reach, -reach);
    const isFlat = mesh.geometry.boundingBox!.max.y < 0.18;
    camera.position.set(0.7, isFlat ? 3.4 : 1.2, 2);
    camera.lookAt(0, 0, 0);
    const context = canvasOf(PIXELS, PIXELS);
    paint(scene, camera, context);
    mesh.geometry.dispose();
    icons.set(object.class, context.canvas);
  }
  return icons.get(object.class)!;
}
