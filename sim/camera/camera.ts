import {
  type CameraOptions,
  type CameraSettings,
  cameraSettingsSchema,
  MAX_FIELD_OF_VIEW,
} from "../camera-settings.js";
import type { Episode } from "../episode.js";
import { InputError, parseWith, quote } from "../errors.js";
import type { Box } from "../house/box.js";
import { cos, type Point, sin, wrapAngle } from "../math.js";
import { placedAt, scaleOf } from "../models/transform.js";
import type { Replay } from "../replay/format.js";
import { type Scenario, WALL_HEIGHT } from "../scenario/schema.js";
import { type Moment, momentsOf } from "./moment.js";
import { Painter } from "./painter.js";
import type { CameraPose, Picture } from "./picture.js";
import { Rasteriser } from "./rasteriser.js";
import { Scene } from "./scene.js";
import { partOf, upright } from "./shell.js";
import type { Part, Thing } from "./thing.js";

/** How far a curve may stray from its finest shape, in pixels. */
const MAX_ERROR = 0.7;
/** The tolerances at which meshes are made, in a model's own units, coarsest first. */
const TOLERANCES = [0.128, 0.064, 0.032, 0.016, 0.008, 0.004, 0.002];
/** No model reaches further than this many metres out of its thing's box. */
const MAX_OVERHANG = 0.9;
const RANGE_SIDES = 48;

const replays = new WeakMap<Replay, (tick: number) => Moment>();

/** A ring of wall round the origin, which hides whatever is further than `range` and itself shows as nothing. */
function limitOfSight(range: number): Part {
  const cornerAt = (side: number): Point => {
    const angle = (-360 * (side % RANGE_SIDES)) / RANGE_SIDES;
    return [range * sin(angle), range * cos(angle)];
  };
  const sides = Array.from({ length: RANGE_SIDES }, (_, side) =>
    upright([cornerAt(side), cornerAt(side + 1)], -1, WALL_HEIGHT + 1),
  );
  return partOf(undefined, (mesh) => mesh.faces("#000000", sides));
}

/** Whether a box's footprint lies within that of a room or doorway, whose own box is not turned. */
const isWithin = (box: Box, space: Box): boolean =>
  box.minX >= space.minX && box.maxX <= space.maxX && box.minZ >= space.minZ && box.maxZ <= space.maxZ;

/** Draws what agents see. It keeps nothing of an episode, so one camera can serve any number of them. */
export class Camera {
  readonly settings: CameraSettings;
  private readonly rasteriser: Rasteriser;
  private readonly painter: Painter;
  private limit: { range: number; part: Part } | undefined;

  constructor(options: CameraOptions = {}) {
    this.settings = Object.freeze(parseWith(cameraSettingsSchema, options, ["camera"]));
    this.rasteriser = new Rasteriser(this.settings.width, this.settings.height);
    this.painter = new Painter(this.rasteriser);
  }

  /** What an agent sees now. Calling this does not change the episode. */
  view(episode: Episode, agent: string): Picture {
    return this.draw(episode.scenario, episode.state, agent);
  }

  /** What an agent saw at a tick of a replay. It does not simulate. */
  viewReplay(replay: Replay, agent: string, tick: number): Picture {
    const { ticks } = replay.result;
    if (!(tick >= 0 && tick <= ticks)) throw new InputError(`This replay has ticks 0 to ${ticks}, but not ${tick}.`);
    if (!replays.has(replay)) replays.set(replay, momentsOf(replay));
    return this.draw(replay.scenario, replays.get(replay)!(tick), agent);
  }

  private draw(scenario: Scenario, moment: Moment, agent: string): Picture {
    const viewer = scenario.agents.findIndex(({ name }) => name === agent);
    if (viewer < 0) throw new InputError(`There is no agent named ${quote(String(agent))}.`);
    const { rasteriser } = this;
    const { width, height, pitch, eyeHeight } = this.settings;
    const { x, z, heading } = moment.agents[viewer]!;
    const halfAngle = (this.settings.fieldOfView ?? Math.min(scenario.senses.fieldOfView, MAX_FIELD_OF_VIEW)) / 2;
    const focal = (width / 2) * (cos(halfAngle) / sin(halfAngle));
    const pose: CameraPose = { position: [x, eyeHeight, z], heading: wrapAngle(heading), pitch };
    const intrinsics = { fx: focal, fy: focal, cx: width / 2, cy: height / 2 };
    const scene = Scene.of(scenario);

    const nearestFirst = (things: readonly Thing[], margin: number): { thing: Thing; distance: number }[] =>
      things
        .filter(({ box }) => rasteriser.mayBeInView(box, margin))
        .map((thing) => ({ thing, distance: thing.box.distanceTo(x, z) }))
        .sort((a, b) => a.distance - b.distance);
    const draw = (part: Part, distance: number): void => {
      const allowed = (MAX_ERROR * distance) / focal / scaleOf(part.transform);
      rasteriser.draw(part, part.model.mesh(TOLERANCES.find((each) => each <= allowed)));
    };

    rasteriser.begin(pose, intrinsics);
    draw(scene.shell.ceiling, 0);
    const range = scenario.senses.sightRange;
    if (range !== undefined) {
      if (this.limit?.range !== range) this.limit = { range, part: limitOfSight(range) };
      draw({ ...this.limit.part, transform: placedAt([x, 0, z]) }, 0);
    }
    const hidden: Box[] = [];
    for (const { thing, distance } of nearestFirst(scene.structure(moment), 0)) {
      if (distance < 0.01 || rasteriser.shows(thing.box)) for (const part of thing.parts()) draw(part, 0);
      else hidden.push(thing.box);
    }
    // What is in sight is settled before any of it is drawn, so that only walls and doors count as hiding a box.
    const things = scene.things(moment, viewer).filter(({ box }) => !hidden.some((space) => isWithin(box, space)));
    const inSight = nearestFirst(things, MAX_OVERHANG).filter(
      ({ thing: { box }, distance }) =>
        distance === 0 || scene.isClearLine(moment, [x, z], box) || rasteriser.shows(box),
    );
    for (const { thing, distance } of inSight) for (const part of thing.parts()) draw(part, distance);
    return this.painter.paint(pose, intrinsics);
  }
}
