// The 3D models of doors, controls and territories.

import { Group, Mesh, MeshBasicMaterial, MeshLambertMaterial } from "three";
import { clamp, type Rect, rectCentre } from "../../sim/math.js";
import { controlParts, doorLeaf, PRESSED_SHARE } from "../../sim/models/barriers.js";
import { agentColour } from "../../sim/models/colours.js";
import { MeshBuilder, SIDES } from "../../sim/models/mesh-builder.js";
import type { Control, Door, Scenario } from "../../sim/scenario/schema.js";
import type { ReplayTimeline } from "../replay/timeline.js";
import { geometryOf } from "./geometry.js";
import { CUTAWAY, slab } from "./walls.js";

/** A little above the walls, so that a button on one is seen from every side. */
export const BUTTON_HEIGHT = CUTAWAY + 0.05;
const SLIDE_TICKS = 8;
/** The share of a door's width that still shows when it is open. */
const OPEN_SHARE = 0.14;
const TERRITORY_OPACITY = 0.24;

function doorModel(door: Door, area: Rect, material: MeshLambertMaterial): Group {
  const [width, depth] = [area[2] - area[0], area[3] - area[1]];
  const half = Math.max(width, depth) / 2;
  const leaves = SIDES.map((side) => {
    const leaf = new Mesh(geometryOf(doorLeaf(door, side, [half, CUTAWAY, 0.2])), material);
    return Object.assign(leaf.translateX(side * half), { name: door.name });
  });
  const [x, z] = rectCentre(area);
  return new Group()
    .add(...leaves)
    .translateX(x)
    .translateZ(z)
    .rotateY(width > depth ? 0 : Math.PI / 2);
}

function controlModel(control: Control, material: MeshLambertMaterial): Group {
  const {
    name,
    position: [x, z],
  } = control;
  const { post, cap } = controlParts(control, BUTTON_HEIGHT, 0.22);
  const meshes = [cap, post].map((part) => Object.assign(new Mesh(geometryOf(part), material), { name }));
  meshes[0]!.translateY(BUTTON_HEIGHT);
  return new Group()
    .add(...meshes)
    .translateX(x)
    .translateZ(z);
}

/** Tints each room that lies in just one territory with the colour of that territory's agent. */
function territoryTints({ agents, house }: Scenario): Mesh[] {
  return house.rooms.flatMap(({ name, areas }) => {
    const owners = [...agents.keys()].filter((agent) => agents[agent]!.territory?.includes(name));
    if (owners.length !== 1 || agents.every(({ territory }) => territory?.includes(name) ?? true)) return [];
    const builder = new MeshBuilder();
    for (const area of areas) slab(builder, "#ffffff", area, 0.018, 0.002);
    const tint = { color: agentColour(owners[0]!), transparent: true, opacity: TERRITORY_OPACITY, depthWrite: false };
    return new Mesh(geometryOf(builder.finish()), new MeshBasicMaterial(tint));
  });
}

export class BarrierModels {
  readonly root = new Group();
  /** The parts of doors and controls, each named after its door or control. */
  readonly meshes: readonly Mesh[];
  private readonly doors: readonly Group[];
  private readonly controls: readonly Group[];
  private readonly tints: readonly Mesh[];

  constructor(scenario: Scenario) {
    const { doors = [], controls = [], house } = scenario;
    const painted = new MeshLambertMaterial({ vertexColors: true });
    this.doors = doors.map((door) => doorModel(door, house.doorways[door.doorway]!.area, painted));
    this.controls = controls.map((control) => controlModel(control, painted));
    this.meshes = [...this.doors, ...this.controls].flatMap(({ children }) => children as Mesh[]);
    this.tints = territoryTints(scenario);
    for (const part of [...this.doors, ...this.controls, ...this.tints]) this.root.add(part);
  }

  /** Poses the doors and controls as they are, or as an observer believes them to be. */
  show(timeline: ReplayTimeline, observer: number | undefined, tick: number): void {
    const { doors = [], controls = [] } = timeline.scenario;
    const beliefs = timeline.agents[observer ?? -1]?.beliefs;
    for (const part of [...this.doors, ...this.controls])
      part.visible = beliefs?.hasMapped([part.position.x, part.position.z], tick) ?? true;
    // A replay's tints cover whole rooms, and a player's only as much as it has seen.
    for (const tint of this.tints) tint.visible = timeline.isPartial || !beliefs?.mapAt(tick);
    doors.forEach(({ name }, index) => {
      const { isOpen, tick: since } = timeline.doorAt(name, tick, observer);
      // A player's page stops on the tick of a change, so a door that an observer sees does not slide.
      const moved = since === 0 || observer !== undefined ? 1 : clamp((tick - since + 1) / SLIDE_TICKS, 0, 1);
      for (const leaf of this.doors[index]!.children)
        leaf.scale.x = 1 - (1 - OPEN_SHARE) * (isOpen ? moved : 1 - moved);
    });
    controls.forEach(({ name }, index) => {
      this.controls[index]!.children[0]!.scale.y =
        timeline.pressersOf(name, tick, observer).length > 0 ? PRESSED_SHARE : 1;
    });
  }
}
