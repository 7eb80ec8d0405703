import { MathUtils, Raycaster, Scene, Vector2, Vector3 } from "three";
import type { Point, Rect, Vector } from "../../sim/math.js";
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
}

/** One episode's scene. What it draws depends on the view alone, never on what it drew before. */
export class Stage {
  readonly rig: Rig;
  private readonly scene = new Scene();
  private readonly house: HouseModel;
  private readonly things: Things;
  private readonly figures: readonly Figure[];

  constructor(readonly story: Story) {
    const { scenario } = story;
    this.house = new HouseModel(scenario);
    this.things = new Things(scenario.objects, this.house);
    this.figures = scenario.agents.map((_, agent) => new Figure(story, agent, this.house.screens));
    this.rig = new Rig(this.house.bounds);
    this.scene.add(this.house.root, this.things.root, ...this.figures.map(({ root }) => root));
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
      figure.show(agentTicks[index], view.knows && index !== agent);
    });

    const size: Point = [pen.canvas.width / scale, pen.canvas.height / scale];
    const followed = story.playback.agentAt(agent, tick).position;
    rig.frame(view.camera, followed, ...size);
    pen.resetTransform();
    pen.fillStyle = THEMES[view.theme].backdrop;
    pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
    paint(this.scene, rig.camera, pen);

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

  /** The name and states of the thing at a point of the view, given as shares of its width and height. */
  describe(across: number, down: number, view: View): string | undefined {
    const { story } = this;
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2(across * 2 - 1, 1 - down * 2), this.rig.camera);
    const meshes = [...this.things.meshes, ...this.house.furniture].filter(({ visible }) => visible);
    const name = caster.intersectObjects(meshes, false)[0]?.object.name;
    if (name === undefined) return undefined;
    const knower = view.knows ? Math.min(view.agent, story.parts.length - 1) : undefined;
    const sightings = story.parts[knower ?? -1]?.mind.sightings.get(name);
    const states = latestAt(sightings, view.tick)?.states ?? furnitureStates(story, knower, name, view.tick);
    return [name, ...statesInWords(states)].join(", ");
  }

  dispose(): void {
    release(this.scene);
    this.house.dispose();
    this.things.dispose();
  }
}
