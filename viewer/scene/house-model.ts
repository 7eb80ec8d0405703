import {
  DirectionalLight,
  Group,
  HemisphereLight,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
} from "three";
import type { States } from "../../sim/goal/scene.js";
import { Box } from "../../sim/house/box.js";
import { floorAreas } from "../../sim/house/walls.js";
import { boundingRect, distanceToRect, growRect, type Rect, rectCentre, type Vector } from "../../sim/math.js";
import { furnitureModel, restingHeight, restsOn } from "../../sim/models/furniture.js";
import { MeshBuilder } from "../../sim/models/mesh-builder.js";
import type { Model } from "../../sim/models/model.js";
import { EYE_HEIGHT, type Furniture, type Scenario, WALL_HEIGHT } from "../../sim/scenario/schema.js";
import type { BeliefHistory, SeenMap } from "../replay/belief-history.js";
import { dropOffZone, floorOf } from "./floor.js";
import { geometryOf } from "./geometry.js";
import { GeometryCache } from "./geometry-cache.js";
import { glowOver } from "./glow.js";
import { MapModel, wallsOnMap } from "./map-model.js";
import { buildWalls, CUTAWAY, shownWalls, slab } from "./walls.js";

/** Furniture mounted above this height is hidden, because the walls are cut away below it. */
const MAX_MOUNT_HEIGHT = 1.2;
const MAX_FOG_OPACITY = 0.72;
/** The metres of unseen space that are kept in view round the part of a house that a player has seen. */
const FRONTIER_MARGIN = 1;

/** Shrinks and lowers a picture to fit the cut-away wall, and moves it forward if the wall would hide it. */
function asShown(furniture: Furniture, walls: readonly Rect[]): Furniture {
  if (furniture.class !== "picture") return furniture;
  const [width, height, depth] = furniture.size;
  const box = new Box(furniture.position, furniture.size, furniture.yaw);
  const places = [0, 0.04, 0.08, 0.12, 0.16, 0.2, 0.3].map((ahead) => box.pointAt(0, ahead));
  const [x, z] = places.find((place) => walls.every((wall) => distanceToRect(...place, wall) > 0)) ?? places[0]!;
  const scale = Math.min(1, 0.5 / height);
  return { ...furniture, position: [x, CUTAWAY - 0.6, z], size: [width * scale, height * scale, depth] };
}

function sunOver(bounds: Rect): DirectionalLight {
  const [x, z] = rectCentre(bounds);
  const reach = Math.hypot(bounds[2] - bounds[0], bounds[3] - bounds[1]) / 2 + 1;
  const sun = new DirectionalLight("#fff1dc", 1.55);
  sun.position
    .set(-0.42, 1, 0.45)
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
  // Shadows are worked out again only when furniture changes.
  Object.assign(sun.shadow, { autoUpdate: false, needsUpdate: true, radius: 2.5, blurSamples: 6, bias: -0.001 });
  sun.shadow.mapSize.set(1024, 1024);
  return sun;
}

/** The static part of a scene: floor, walls, furniture and lights. */
export class HouseModel {
  readonly root = new Group();
  readonly bounds: Rect;
  /** The walls and tall furniture that block a view cone. */
  readonly occluders: readonly Box[];
  readonly furniture: readonly Mesh[];
  private readonly models: GeometryCache[] = [];
  /** The models of the pieces that objects have rested on. */
  private readonly supports: Model[] = [];
  private readonly glows = new Map<string, Mesh>();
  private readonly sun: DirectionalLight;
  private readonly boxes: readonly Box[];
  private readonly fog: readonly Mesh<Mesh["geometry"], MeshBasicMaterial>[];
  private readonly zone: Mesh | undefined;
  private readonly painted = new MeshLambertMaterial({ vertexColors: true });
  private readonly floor: Mesh;
  /** The floor without the shadows of furniture, which would give away where unknown pieces stand. */
  private bareFloor: Mesh | undefined;

  private readonly walls: Mesh;
  /** Stands in for the floor and walls while they are shown as an agent without the floor plan knows them. */
  private map: MapModel | undefined;

  /** `seen` is given if the scenario's house is only the part that a player has seen, which has open edges. */
  constructor(
    private readonly scenario: Scenario,
    seen?: SeenMap,
  ) {
    const { house } = scenario;
    const walls = seen ? wallsOnMap(seen) : shownWalls(house);
    this.bounds = seen ? growRect(boundingRect(floorAreas(house)), FRONTIER_MARGIN) : boundingRect(walls);
    this.boxes = house.furniture.map(({ position, size, yaw }) => new Box(position, size, yaw));
    this.occluders = [
      ...walls.map((wall) => Box.over(wall, WALL_HEIGHT)),
      ...this.boxes.filter(
        (box, index) => house.furniture[index]!.solid && box.top > EYE_HEIGHT && box.bottom < MAX_MOUNT_HEIGHT,
      ),
    ];
    this.furniture = house.furniture.map((given) => {
      const furniture = asShown(given, walls);
      this.models.push(new GeometryCache((states) => geometryOf(furnitureModel(furniture, states))));
      const isSwitched = scenario.states[given.name]?.is_powered_on !== undefined;
      if (isSwitched && given.class.endsWith("lamp")) this.glows.set(given.name, glowOver(furniture));
      const mesh = new Mesh(undefined, this.painted);
      mesh.name = furniture.name;
      mesh.position.set(...furniture.position);
      mesh.rotation.y = MathUtils.degToRad(furniture.yaw);
      return mesh;
    });
    this.fog = house.rooms.map(({ areas }) => {
      const builder = new MeshBuilder();
      for (const area of areas) slab(builder, "#ffffff", area, 0.024, 0.002);
      return new Mesh(
        geometryOf(builder.finish()),
        new MeshBasicMaterial({ color: "#232a3d", transparent: true, depthWrite: false }),
      );
    });
    this.walls = new Mesh(geometryOf(buildWalls(house, walls).finish()), this.painted);
    const solids = [this.walls, ...this.furniture];
    for (const solid of solids) solid.castShadow = solid.receiveShadow = true;
    this.zone = dropOffZone(scenario);
    const sky = new HemisphereLight("#eef2ff", "#e6d5c0", 1.8);
    this.sun = sunOver(this.bounds);
    this.floor = floorOf(house, walls, this.bounds);
    this.root.add(this.floor, ...solids, ...this.fog, ...this.glows.values(), sky, this.sun);
    if (this.zone) this.root.add(this.zone);
    this.root.updateMatrixWorld();
  }

  /**
   * Updates furniture to its states, and hides what is not known. Given an agent's beliefs, darkens the rooms that it
   * has not searched or, if it lacks the floor plan, shows only its map.
   */
  show(
    beliefs: BeliefHistory | undefined,
    tick: number,
    statesOf: (furniture: string) => States,
    isKnown: (furniture: string) => boolean,
  ): void {
    const { house, goal } = this.scenario;
    this.furniture.forEach((mesh, index) => {
      const geometry = this.models[index]!.in(statesOf(mesh.name));
      const visible = isKnown(mesh.name) && mesh.position.y <= MAX_MOUNT_HEIGHT;
      this.sun.shadow.needsUpdate ||= geometry !== mesh.geometry || visible !== mesh.visible;
      Object.assign(mesh, { geometry, visible });
    });
    const seen = beliefs?.mapAt(tick);
    if (seen && !this.map) {
      this.map = new MapModel(house, this.bounds, this.painted);
      this.root.add(this.map.root);
    }
    if (this.map?.show(seen)) this.sun.shadow.needsUpdate = true;
    this.walls.visible = !seen;
    this.floor.visible = !seen && house.furniture.every(({ name }) => isKnown(name));
    if (!seen && !this.floor.visible && !this.bareFloor) {
      this.bareFloor = floorOf({ ...house, furniture: [] }, shownWalls(house), this.bounds);
      this.root.add(this.bareFloor);
    }
    if (this.bareFloor) this.bareFloor.visible = !seen && !this.floor.visible;
    for (const [name, glow] of this.glows) glow.visible = statesOf(name).is_powered_on === true;
    this.fog.forEach((fog, room) => {
      fog.material.opacity =
        beliefs && !seen ? MAX_FOG_OPACITY * (1 - beliefs.shareSeen(house.rooms[room]!.name, tick)) : 0;
      fog.visible = fog.material.opacity > 0;
    });
    if (this.zone) this.zone.visible = isKnown(goal.dropOff!.furniture);
  }

  /** The height at which to draw an object whose underside the simulator has here. */
  restingHeight(position: Vector): number {
    const support = this.boxes.findIndex((box) => restsOn(box, position));
    if (support < 0) return position[1];
    this.supports[support] ??= furnitureModel(this.scenario.house.furniture[support]!);
    return restingHeight(this.supports[support], this.boxes[support]!, position);
  }

  /** Frees the cached geometries and materials, which `release` misses if no mesh uses them at present. */
  dispose(): void {
    for (const model of this.models) model.dispose();
    this.painted.dispose();
  }
}
