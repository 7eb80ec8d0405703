import { MathUtils, type Object3D, Plane, Raycaster, Scene, Vector2, Vector3 } from "three";
import { isInRect, type Point, type Rect, type Vector } from "../../sim/math.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { THEMES, type Theme } from "../palette.js";
import { latestAt } from "../story/history.js";
import { statesInWords } from "../story/states.js";
import type { Story } from "../story/story.js";
import { Figure } from "./figure.js";
import { paint, release } from "./gpu.js";
import { HouseModel } from "./house.js";
import { labelsOf } from "./labels/annotate.js";
import type { PlacedLabel } from "./labels/layout.js";
import { actualPlacements, believedPlacements, furnitureStates } from "./placing.js";
import { type CameraMode, Rig } from "./rig.js";
import { Things } from "./things.js";

export interface View {
  readonly tick: number;
  readonly camera: CameraMode;
  /** The agent to follow, and whose beliefs to show if `knows` is set. */
  readonly agent: number;
  readonly knows: boolean;
  readonly theme: Theme;
  /** Leaves bubbles out, so that nothing hides what is to be clicked. */
  readonly isQuiet?: boolean;
}

/** What is at a point of the view: an object, furniture or a room, and where on the floor plan. */
export interface Picked {
  readonly name: string;
  readonly point?: Point;
}

const FLOOR = new Plane(new Vector3(0, 1, 0));

/** All that the models of the house and of the objects are built from, of what can change as a seat learns more. */
const houseKey = ({ house, goal, states }: Scenario): string =>
  JSON.stringify([goal.dropOff, house.furniture.map(({ name }) => [name, states[name]?.is_powered_on !== undefined])]);
const thingsKey = ({ objects }: Scenario): string => JSON.stringify(objects);

/** One episode's scene. What it draws depends on its story and the view alone, never on what it drew before. */
export class Stage {
  readonly rig: Rig;
  private readonly scene = new Scene();
  private house: HouseModel;
  private things: Things;
  private figures: readonly Figure[];
  /** Freed only after the next drawing, or the shaders that they share with their successors would be compiled again. */
  private readonly replaced: { root: Object3D; dispose?(): void }[] = [];

  constructor(public story: Story) {
    this.house = new HouseModel(story.scenario);
    this.things = new Things(story.scenario.objects, this.house);
    this.figures = story.parts.map((_, agent) => new Figure(story, agent, this.house.screens));
    this.rig = new Rig(this.house.bounds);
    this.assemble();
  }

  /** Goes on with a later story of the same episode. The camera stays, and only what has changed is built again. */
  follow(story: Story): void {
    const [before, { scenario }] = [this.story.scenario, story];
    this.story = story;
    const isNewHouse = houseKey(before) !== houseKey(scenario);
    if (isNewHouse) {
      this.replaced.push(this.house, ...this.figures);
      this.house = new HouseModel(scenario);
      this.figures = story.parts.map((_, agent) => new Figure(story, agent, this.house.screens));
    }
    if (isNewHouse || thingsKey(before) !== thingsKey(scenario)) {
      this.replaced.push(this.things);
      this.things = new Things(scenario.objects, this.house);
      this.assemble();
    }
  }

  private assemble(): void {
    this.scene.clear().add(this.house.root, this.things.root, ...this.figures.map(({ root }) => root));
  }

  private freeReplaced(): void {
    for (const part of this.replaced.splice(0)) {
      release(part.root);
      part.dispose?.();
    }
  }

  /** Fills a canvas that has `scale` pixels to each CSS pixel. Labels stay off `keepClear`. */
  draw(pen: CanvasRenderingContext2D, view: View, scale: number, keepClear: readonly Rect[] = []): PlacedLabel[] {
    const { story, rig } = this;
    const tick = Math.min(view.tick, story.ticks);
    const agent = Math.min(view.agent, story.parts.length - 1);
    const knower = view.knows ? agent : undefined;
    const mind = story.parts[knower ?? -1]?.mind;
    const agentTicks = story.parts.map(({ name }, index) =>
      !mind || index === agent ? tick : mind.lastSaw(name, tick),
    );
    const placements = mind ? believedPlacements(story, agent, tick) : actualPlacements(story, tick);
    this.house.show(mind, tick, (name) => furnitureStates(story, knower, name, tick));
    this.things.show(placements);
    this.figures.forEach((figure, index) => {
      figure.show(story, agentTicks[index], view.knows && index !== agent);
    });

    const size: Point = [pen.canvas.width / scale, pen.canvas.height / scale];
    const followed = story.playback.agentAt(agent, tick).position;
    rig.frame(view.camera, followed, ...size);
    pen.resetTransform();
    pen.fillStyle = THEMES[view.theme].backdrop;
    pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
    paint(this.scene, rig.camera, pen);
    this.freeReplaced();

    const project = (position: Vector): Point => {
      const { x, y, z } = new Vector3(...position).project(rig.camera);
      // What is behind the camera would come out mirrored.
      return z > 1 ? [-1, size[1] + 1] : [((x + 1) / 2) * size[0], ((1 - y) / 2) * size[1]];
    };
    const metresInView = 2 * rig.distance * Math.tan(MathUtils.degToRad(rig.camera.fov / 2));
    const drawn = placements.map((each) => ({
      ...each,
      position: this.things.meshes[each.object]!.position.toArray(),
    }));
    const frame = {
      story,
      tick,
      knower,
      isQuiet: view.isQuiet,
      agentTicks,
      placements: drawn,
      size,
      project,
      pixelsPerMetre: size[1] / metresInView,
    };
    pen.scale(scale, scale);
    pen.imageSmoothingQuality = "high";
    const labels = labelsOf(pen, frame, keepClear);
    for (const { label, box } of labels) label.drawTail?.(pen, box);
    for (const { label, box } of labels) label.draw(pen, box);
    return labels;
  }

  /** A point of the view is given as shares of its width and height. */
  pick(across: number, down: number): Picked | undefined {
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2(across * 2 - 1, 1 - down * 2), this.rig.camera);
    const meshes = [...this.things.meshes, ...this.house.furniture].filter(({ visible }) => visible);
    const [hit] = caster.intersectObjects(meshes, false);
    const spot = hit?.point ?? caster.ray.intersectPlane(FLOOR, new Vector3());
    if (!spot) return undefined;
    const { x, z } = spot;
    const room = this.story.scenario.house.rooms.find(({ areas }) => areas.some((area) => isInRect(x, z, area)));
    const name = hit?.object.name ?? room?.name;
    return name === undefined ? undefined : { name, point: [x, z] };
  }

  /** The name and states of the thing at such a point. */
  describe(across: number, down: number, view: View): string | undefined {
    const { story } = this;
    const name = this.pick(across, down)?.name;
    if (name === undefined || (story.objectIndex(name) < 0 && !story.furnitureNamed(name))) return undefined;
    const knower = view.knows ? Math.min(view.agent, story.parts.length - 1) : undefined;
    const sightings = story.parts[knower ?? -1]?.mind.sightings.get(name);
    const states = latestAt(sightings, view.tick)?.states ?? furnitureStates(story, knower, name, view.tick);
    return [name, ...statesInWords(states)].join(", ");
  }

  dispose(): void {
    this.freeReplaced();
    release(this.scene);
    this.house.dispose();
    this.things.dispose();
  }
}
