import { MathUtils, type Object3D, Plane, Raycaster, Scene, Vector2, Vector3 } from "three";
import { isInRect, type Point, type Rect, type Vector } from "../../sim/math.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { latestAt } from "../common/lookup.js";
import { THEMES, type ThemeName } from "../common/palette.js";
import type { SeenMap } from "../replay/belief-history.js";
import { statesInWords } from "../replay/states.js";
import type { ReplayTimeline } from "../replay/timeline.js";
import { AgentModel } from "./agent-model.js";
import { BarrierModels } from "./barrier-models.js";
import { type CameraMode, CameraRig } from "./camera-rig.js";
import { type Context2D, release, renderTo } from "./gpu.js";
import { HouseModel } from "./house-model.js";
import { labelsOf } from "./labels/annotate.js";
import type { PlacedLabel } from "./labels/layout.js";
import { ObjectModels } from "./object-models.js";
import { actualPlacements, believedPlacements, furnitureStates } from "./placements.js";

export interface ViewOptions {
  readonly tick: number;
  readonly camera: CameraMode;
  /** The agent that the camera follows, and whose beliefs are shown if `knows` is set. */
  readonly agent: number;
  readonly knows: boolean;
  readonly theme: ThemeName;
  /** Hides speech bubbles, so that they do not cover what a player needs to click. */
  readonly hidesBubbles?: boolean;
}

/** The object, furniture, door, control or room under the pointer, and the point on the floor plan. */
export interface PickResult {
  readonly name: string;
  readonly point?: Point;
}

const FLOOR = new Plane(new Vector3(0, 1, 0));

/** Cache keys: the parts of a scenario that the 3D models depend on and that change as a player discovers things. */
const houseKey = ({ house, goal, states, controls }: Scenario): string =>
  JSON.stringify([
    goal.dropOff,
    house.rooms,
    house.doorways,
    controls,
    house.furniture.map(({ name }) => [name, states[name]?.is_powered_on !== undefined]),
  ]);
const objectsKey = ({ objects }: Scenario): string => JSON.stringify(objects);

/** The map of a player who lacks the floor plan, whose page has only that much of the house. */
const playersMap = ({ isPartial, agents, ticks }: ReplayTimeline): SeenMap | undefined =>
  isPartial ? agents.map(({ beliefs }) => beliefs.mapAt(ticks)).find(Boolean) : undefined;

/** Draws one episode. A frame depends only on the timeline and the view options, so that seeking is exact. */
export class SceneRenderer {
  readonly rig: CameraRig;
  private readonly scene = new Scene();
  private barriers: BarrierModels;
  private house: HouseModel;
  private objects: ObjectModels;
  private agentModels: readonly AgentModel[];
  /** Replaced models. They are freed after the next frame, or the shaders that they share would be compiled again. */
  private readonly replaced: { root: Object3D; dispose?(): void }[] = [];

  constructor(public timeline: ReplayTimeline) {
    this.house = new HouseModel(timeline.scenario, playersMap(timeline));
    this.objects = new ObjectModels(timeline.scenario.objects, this.house);
    this.agentModels = timeline.agents.map((_, agent) => new AgentModel(timeline, agent, this.house.occluders));
    this.barriers = new BarrierModels(timeline.scenario);
    this.rig = new CameraRig(this.house.bounds, !playersMap(timeline));
    this.assemble();
  }

  /** Switches to a longer recording of the episode. Keeps the camera, and rebuilds only the models that changed. */
  follow(timeline: ReplayTimeline): void {
    const [before, { scenario }] = [this.timeline.scenario, timeline];
    this.timeline = timeline;
    const isNewHouse = houseKey(before) !== houseKey(scenario);
    if (isNewHouse) {
      this.replaced.push(this.house, this.barriers, ...this.agentModels);
      this.house = new HouseModel(scenario, playersMap(timeline));
      this.barriers = new BarrierModels(scenario);
      this.rig.bounds = this.house.bounds;
      this.agentModels = timeline.agents.map((_, agent) => new AgentModel(timeline, agent, this.house.occluders));
    }
    if (isNewHouse || objectsKey(before) !== objectsKey(scenario)) {
      this.replaced.push(this.objects);
      this.objects = new ObjectModels(scenario.objects, this.house);
      this.assemble();
    }
  }

  private assemble(): void {
    this.scene
      .clear()
      .add(this.house.root, this.barriers.root, this.objects.root, ...this.agentModels.map(({ root }) => root));
  }

  private freeReplaced(): void {
    for (const part of this.replaced.splice(0)) {
      release(part.root);
      part.dispose?.();
    }
  }

  /** Draws a frame on a canvas that has `scale` pixels to each CSS pixel. Labels avoid the `keepClear` areas. */
  draw(ctx: Context2D, view: ViewOptions, scale: number, keepClear: readonly Rect[] = []): PlacedLabel[] {
    const { timeline, rig } = this;
    const tick = Math.min(view.tick, timeline.ticks);
    const agent = Math.min(view.agent, timeline.agents.length - 1);
    const observer = view.knows ? agent : undefined;
    const beliefs = timeline.agents[observer ?? -1]?.beliefs;
    // Those who bear a load together face each other, so each knows where the others are.
    const inView = [agent, ...timeline.bearersOf(timeline.holdOf(agent, tick).bearing, tick)];
    const agentTicks = timeline.agents.map(({ name }, index) =>
      !beliefs || inView.includes(index) ? tick : beliefs.lastSaw(name, tick),
    );
    const placements = beliefs ? believedPlacements(timeline, agent, tick) : actualPlacements(timeline, tick);
    this.house.show(
      beliefs,
      tick,
      (name) => furnitureStates(timeline, observer, name, tick),
      (name) => timeline.knowsFurniture(observer, name, tick),
    );
    this.barriers.show(timeline, observer, tick);
    this.objects.show(placements);
    this.agentModels.forEach((model, index) => {
      model.show(timeline, agentTicks[index], view.knows && index !== agent);
    });

    const size: Point = [ctx.canvas.width / scale, ctx.canvas.height / scale];
    const followed = timeline.playback.agentAt(agent, tick).position;
    rig.frame(view.camera, followed, ...size);
    ctx.resetTransform();
    ctx.fillStyle = THEMES[view.theme].backdrop;
    ctx.fillRect(0, 0, ctx.canvas.width, ctx.canvas.height);
    renderTo(this.scene, rig.camera, ctx);
    this.freeReplaced();

    const project = (position: Vector): Point => {
      const { x, y, z } = new Vector3(...position).project(rig.camera);
      // A point behind the camera would be projected mirrored, so it is put off screen.
      return z > 1 ? [-1, size[1] + 1] : [((x + 1) / 2) * size[0], ((1 - y) / 2) * size[1]];
    };
    const metresInView = 2 * rig.distance * Math.tan(MathUtils.degToRad(rig.camera.fov / 2));
    const drawn = placements.map((each) => ({
      ...each,
      position: this.objects.meshes[each.object]!.position.toArray(),
    }));
    const frame = {
      timeline,
      tick,
      observer,
      hidesBubbles: view.hidesBubbles,
      agentTicks,
      placements: drawn,
      size,
      project,
      pixelsPerMetre: size[1] / metresInView,
    };
    ctx.scale(scale, scale);
    ctx.imageSmoothingQuality = "high";
    const labels = labelsOf(ctx, frame, keepClear);
    for (const { label, box } of labels) label.drawTail?.(ctx, box);
    for (const { label, box } of labels) label.draw(ctx, box);
    return labels;
  }

  /** Finds what is at a point of the view, which is given as fractions of the view's width and height. */
  pick(across: number, down: number): PickResult | undefined {
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2(across * 2 - 1, 1 - down * 2), this.rig.camera);
    const meshes = [...this.objects.meshes, ...this.house.furniture, ...this.barriers.meshes].filter(
      ({ visible }) => visible,
    );
    const [hit] = caster.intersectObjects(meshes, false);
    const spot = hit?.point ?? caster.ray.intersectPlane(FLOOR, new Vector3());
    if (!spot) return undefined;
    const { x, z } = spot;
    const room = this.timeline.scenario.house.rooms.find(({ areas }) => areas.some((area) => isInRect(x, z, area)));
    const name = hit?.object.name ?? room?.name;
    return name === undefined ? undefined : { name, point: [x, z] };
  }

  /** The tooltip for a point given as in `pick`: the name and states of the object or furniture there. */
  describe(across: number, down: number, view: ViewOptions): string | undefined {
    const { timeline } = this;
    const name = this.pick(across, down)?.name;
    if (name === undefined || (timeline.objectIndex(name) < 0 && !timeline.furnitureNamed(name))) return undefined;
    const observer = view.knows ? Math.min(view.agent, timeline.agents.length - 1) : undefined;
    const sightings = timeline.agents[observer ?? -1]?.beliefs.sightings.get(name);
    const states = latestAt(sightings, view.tick)?.states ?? furnitureStates(timeline, observer, name, view.tick);
    return [name, ...statesInWords(states)].join(", ");
  }

  dispose(): void {
    this.freeReplaced();
    release(this.scene);
    this.house.dispose();
    this.objects.dispose();
  }
}
