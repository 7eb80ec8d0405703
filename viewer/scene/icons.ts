import {
  type BufferGeometry,
  DirectionalLight,
  HemisphereLight,
  Mesh,
  MeshLambertMaterial,
  OrthographicCamera,
  Scene,
} from "three";
import type { States } from "../../sim/goal/scene.js";
import { furnitureModel } from "../../sim/models/furniture.js";
import { LOAD_MODELS } from "../../sim/models/loads.js";
import { objectModel } from "../../sim/models/objects.js";
import type { Furniture, SceneObject } from "../../sim/scenario/schema.js";
import { DARK } from "../common/palette.js";
import { geometryOf } from "./geometry.js";
import { canvasOf, renderTo } from "./gpu.js";

const PIXELS = 96;
const icons = new Map<string, HTMLCanvasElement>();
const material = new MeshLambertMaterial({ vertexColors: true });

function renderIcon(geometry: BufferGeometry): HTMLCanvasElement {
  const light = new DirectionalLight("#ffffff", 1.7);
  light.position.set(-1, 2, 1.5);
  const scene = new Scene().add(new Mesh(geometry, material), light, new HemisphereLight("#ffffff", "#9c8f80", 1.8));
  geometry.computeBoundingSphere();
  const reach = Math.max(0.62, geometry.boundingSphere!.radius * 1.05);
  const camera = new OrthographicCamera(-reach, reach, reach, -reach);
  const isFlat = geometry.boundingBox!.max.y < 0.18;
  camera.position.set(0.7, isFlat ? 3.4 : 1.2, 2);
  camera.lookAt(0, 0, 0);
  const context = canvasOf(PIXELS, PIXELS);
  renderTo(scene, camera, context);
  geometry.dispose();
  return context.canvas;
}

/** A small picture of a thing's model, made once for each class in each colour and state. */
export function iconOf(thing: SceneObject | Furniture, states: States = {}): HTMLCanvasElement {
  const isFurniture = "room" in thing;
  const key = JSON.stringify([
    isFurniture,
    thing.class,
    isFurniture || [thing.colour, LOAD_MODELS.has(thing.class) && thing.size],
    states,
  ]);
  if (!icons.has(key)) {
    const icon = renderIcon(
      geometryOf(isFurniture ? furnitureModel(thing, states).toUnitSize() : objectModel(thing, states)),
    );
    // Icons are shown on a pale ground, so a white object needs an outline.
    if (!isFurniture && thing.colour === "white")
      Object.assign(icon.getContext("2d")!, { shadowColor: DARK, shadowBlur: 6 }).drawImage(icon, 0, 0);
    icons.set(key, icon);
  }
  return icons.get(key)!;
}
