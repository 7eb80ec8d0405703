import {
  DirectionalLight,
  Group,
  HemisphereLight,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Raycaster,
  Vector3,
} from "three";
import { Box } from "../../sim/house/box.js";
import { wallsOf } from "../../sim/house/walls.js";
import { boundingRect, type Rect, rectCentre, type Vector } from "../../sim/math.js";
import { EYE_HEIGHT, type Furniture, type House, type Scenario, WALL_HEIGHT } from "../../sim/scenario/schema.js";
import type { Mind } from "../story/knowledge.js";
import { dropOffZone, floorOf } from "./floor.js";
import { furnitureGeometry } from "./models/furniture.js";
import { Kit, SIDES } from "./models/kit.js";

/** Walls are cut off at this height, so that they hide little. */
export const CUTAWAY = 1;
/** What hangs from higher than this is cut away with the wall. */
const HUNG = 1.2;
const DARKEST_FOG = 0.72;
const DOWN = new Vector3(0, -1, 0);

function slab(kit: Kit, colour: string, area: Rect, bottom: number, height: number): void {
  const [x, z] = rectCentre(area);
  kit.box(colour, [area[2] - area[0], height, area[3] - area[1]], [x, bottom, z]);
}

function shell({ doorways }: House, walls: readonly Rect[]): Kit {
  const kit = new Kit();
  for (const wall of walls) {
    slab(kit, "#8d8579", wall, -0.25, 0.25);
    slab(kit, "#f6eddd", wall, 0, CUTAWAY - 0.02);
    slab(kit, "#5b6478", wall, CUTAWAY - 0.02, 0.02);
  }
  for (const { area } of doorways) {
    const [x, z] = rectCentre(area);
    const [width, depth] = [area[2] - area[0], area[3] - area[1]];
    const [span, thickness] = [Math.max(width, depth), Math.min(width, depth)];
    kit.turned([0, width > depth ? 0 : 90, 0], [x, 0, z], () => {
      for (const side of SIDES)
        kit.box("#c08f5c", [0.09, CUTAWAY + 0.03, thickness + 0.07], [side * (span / 2 + 0.03), 0, 0]);
    });
  }
  return kit;
}

/** Pictures shrink and come down, to fit on what is left of the wall. */
function asShown(furniture: Furniture): Furniture {
  if (furniture.class !== "picture") return furniture;
  const [[x, , z], [width, height, depth]] = [furniture.position, furniture.size];
  const scale = Math.min(1, 0.5 / height);
  return { ...furniture, position: [x, CUTAWAY - 0.6, z], size: [width * scale, height * scale, depth] };
}

function sunOver(bounds: Rect): DirectionalLight {
  const [x, z] = rectCentre(bounds);
  const reach = Math.hypot(bounds[2] - bounds[0], bounds[3] - bounds[1]) / 2 + 1;
  const sun = new DirectionalLight("#fff1dc", 1.55);
  sun.position
    .set(-0.5, 1, 0.32)
    .setLength(reach * 2)
    .add(sun.target.position.set(x, 0, z));
  sun.target.updateMatrixWorld();
  sun.castShadow = true;
  Object.assign(sun.shadow.camera, {
    left: -reach,
    right: reach,
    top: reach,
    bottom: -reach,
    near: reach,
    far: reach * 3,
  });
  // Nothing that casts a shadow moves, so it is worked out once.
  Object.assign(sun.shadow, { autoUpdate: false, needsUpdate: true, radius: 2.5, blurSamples: 6, bias: -0.001 });
  sun.shadow.mapSize.set(1024, 1024);
  return sun;
}

/** All that stays still. */
export class HouseModel {
  readonly root = new Group();
  readonly bounds: Rect;
  /** What blocks sight at the height of the eyes. */
  readonly screens: readonly Box[];
  readonly furniture: readonly Mesh[];
  private readonly boxes: readonly Box[];
  private readonly fog: readonly Mesh<Mesh["geometry"], MeshBasicMaterial>[];
  private readonly zone: Mesh | undefined;
  private readonly painted = new MeshLambertMaterial({ vertexColors: true });
  private readonly unknown = new MeshLambertMaterial({ color: "#858c9c" });

  constructor(private readonly scenario: Scenario) {
    const { house } = scenario;
    const walls = wallsOf(house);
    this.bounds = boundingRect(walls);
    this.boxes = house.furniture.map(({ position, size, yaw }) => new Box(position, size, yaw));
    this.screens = [
      ...walls.map((wall) => Box.over(wall, WALL_HEIGHT)),
      ...this.boxes.filter((box, index) => house.furniture[index]!.solid && box.top > EYE_HEIGHT && box.bottom < HUNG),
    ];
    this.furniture = house.furniture.map(asShown).map((furniture) => {
      const mesh = new Mesh(furnitureGeometry(furniture), this.painted);
      mesh.name = furniture.name;
      mesh.position.set(...furniture.position);
      mesh.rotation.y = MathUtils.degToRad(furniture.yaw);
      mesh.visible = furniture.position[1] <= HUNG;
      return mesh;
    });
    this.fog = house.rooms.map(({ areas }) => {
      const kit = new Kit();
      for (const area of areas) slab(kit, "white", area, 0.024, 0.002);
      return new Mesh(kit.finish(), new MeshBasicMaterial({ color: "#232a3d", transparent: true, depthWrite: false }));
    });
    const solids = [new Mesh(shell(house, walls).finish(), this.painted), ...this.furniture];
    for (const solid of solids) solid.castShadow = solid.receiveShadow = true;
    this.zone = dropOffZone(scenario);
    const sky = new HemisphereLight("#eef2ff", "#b9a48f", 1.85);
    this.root.add(floorOf(house, walls, this.bounds), ...solids, ...this.fog, sky, sunOver(this.bounds));
    if (this.zone) this.root.add(this.zone);
    this.root.updateMatrixWorld();
  }

  knows(mind: Mind | undefined, furniture: string, tick: number): boolean {
    return !mind || this.scenario.senses.knowsFurniture || mind.hasSeenFurniture(furniture, tick);
  }

  /** With a mind, rooms are as dark as they are unseen, and furniture that it does not know is grey. */
  show(mind: Mind | undefined, tick: number): void {
    const { house, goal } = this.scenario;
    for (const mesh of this.furniture) mesh.material = this.knows(mind, mesh.name, tick) ? this.painted : this.unknown;
    this.fog.forEach((fog, room) => {
      fog.material.opacity = mind ? DARKEST_FOG * (1 - mind.shareSeen(house.rooms[room]!.name, tick)) : 0;
      fog.visible = fog.material.opacity > 0;
    });
    if (this.zone) this.zone.visible = this.knows(mind, goal.dropOff!.furniture, tick);
  }

  /** Where to draw something whose underside is here. A sofa's seat, say, is lower than the top of its box. */
  restingHeight([x, y, z]: Vector): number {
    const support = this.boxes.findIndex((box) => Math.abs(box.top - y) < 0.03 && box.distanceTo(x, z) === 0);
    if (support < 0 || y < 0.1) return y;
    const [hit] = new Raycaster(new Vector3(x, y + 0.3, z), DOWN).intersectObject(this.furniture[support]!);
    return hit?.point.y ?? 0;
  }

  /** The materials that may not be on any mesh just now. */
  dispose(): void {
    this.painted.dispose();
    this.unknown.dispose();
  }
}
