// Puts the models of furniture, objects, agents, doors and controls where they are at one moment.
import QuickLRU from "quick-lru";
import type { States } from "../goal/scene.js";
import { Box } from "../house/box.js";
import { controlPoint } from "../house/controls.js";
import { FloorPlan } from "../house/floor-plan.js";
import { doorBox, passagesOf } from "../house/passages.js";
import { boxOf } from "../house/placement.js";
import { halfExtents, headingOf, type Point, type Quaternion, type Vector, yawRotation } from "../math.js";
import { controlParts, doorLeaf, PRESSED_SHARE } from "../models/barriers.js";
import { ARM_TURNS, BODY_HEIGHT, bodyOf, HIP, inContainer, inHand, SHOULDER } from "../models/bodies.js";
import { furnitureModel, restingHeight, restsOn } from "../models/furniture.js";
import { landingHeight } from "../models/mesh.js";
import { SIDES } from "../models/mesh-builder.js";
import type { Model } from "../models/model.js";
import { objectModel } from "../models/objects.js";
import { onShelf } from "../models/opened.js";
import { composed, placedAt, turnedAt } from "../models/transform.js";
import { AGENT_RADIUS, EYE_HEIGHT, type Scenario } from "../scenario/schema.js";
import { boxAround } from "../world/spaces.js";
import { NONE } from "../world/state.js";
import { type Moment, NO_STATES } from "./moment.js";
import { DOOR_HEIGHT, type Shell, shellOf } from "./shell.js";
import type { Label, Part, Thing } from "./thing.js";

/** Enough for the furniture and objects of some ten houses. */
const MAX_CACHED_MODELS = 1000;
const BUTTON_RADIUS = 0.1;
const DOOR_OVERLAP = 0.002;
/** How much of each leaf of an open door still shows. */
const OPEN_LEAF_WIDTH = 0.05;
/** The side of the square that fits in an agent's body. */
const BODY_SIDE = AGENT_RADIUS * Math.SQRT2;
/** The length of container for which `inContainer` spreads its contents. */
const CONTAINER_LENGTH = 0.5;

const scenes = new WeakMap<Scenario, Scene>();
const models = new QuickLRU<string, Model>({ maxSize: MAX_CACHED_MODELS });

/** Gives one thing's model in the states that it has. Things that look alike share a model, in any episode. */
function modelsOf(looks: () => unknown, build: (states: States) => Model): (states: States) => Model {
  // A change of state replaces the whole record, so a record that has been met needs no key.
  const met = new WeakMap<States, Model>();
  return (states) => {
    let model = met.get(states);
    if (!model) {
      const key = JSON.stringify([looks(), states]);
      model = models.get(key) ?? build(states);
      models.set(key, model);
      met.set(states, model);
    }
    return model;
  };
}

const insideLevels = new WeakMap<Model, number>();

/** How far over a container's underside its contents lie, as a share of its length. A bowl's model is not hollow. */
function insideLevelOf(container: Model): number {
  if (!insideLevels.has(container)) {
    const { min, max } = container.bounds;
    // The lowest of several places counts, since a basket's handle is over some of them.
    const heights = [0, 1, 2].map((slot) =>
      landingHeight(container.mesh(), inContainer([0, max[1], 0], slot, 1 / CONTAINER_LENGTH)),
    );
    insideLevels.set(container, Math.min(...heights.map((height) => height ?? max[1])) - min[1]);
  }
  return insideLevels.get(container)!;
}

/** Where an object is drawn, and the box that must be in sight for that. */
interface Place {
  readonly box: Box;
  readonly rotation: Quaternion;
  underside(): Vector;
}

/** A scenario's things, with what need not be worked out again for each picture. */
export class Scene {
  readonly shell: Shell;
  private readonly furniture: readonly { box: Box; label: Label; modelIn(states: States): Model }[];
  private readonly objects: readonly { label: Label; modelIn(states: States): Model }[];
  private readonly doors: readonly { shut: Thing; open: Thing }[];
  private readonly controls: readonly { box: Box; up: Part[]; down: Part[] }[];

  static of(scenario: Scenario): Scene {
    if (!scenes.has(scenario)) scenes.set(scenario, new Scene(scenario));
    return scenes.get(scenario)!;
  }

  private constructor(private readonly scenario: Scenario) {
    const { house, objects, doors = [], controls = [] } = scenario;
    const plan = FloorPlan.of(house);
    this.shell = shellOf(house);
    this.furniture = house.furniture.map((piece) => ({
      box: boxOf(piece),
      label: { kind: "furniture", name: piece.name },
      modelIn: modelsOf(
        () => [piece.class, piece.size, piece.room, piece.faucet],
        (states) => furnitureModel(piece, states),
      ),
    }));
    this.objects = objects.map((object) => ({
      label: { kind: "object", name: object.name },
      modelIn: modelsOf(
        () => [object.class, object.size, object.shape, object.capacity, object.colour],
        (states) => objectModel(object, states),
      ),
    }));
    this.doors = doors.map((door) => {
      const passage = passagesOf(plan)[door.doorway]!;
      const [box, half] = [doorBox(passage), passage.width / 2];
      const frame = turnedAt([box.x, 0, box.z], [0, headingOf(...passage.through), 0]);
      const thickness = 2 * (passage.through[0] === 0 ? box.halfDepth : box.halfWidth);
      const label: Label = { kind: "door", name: door.name };
      // The leaves reach a little into the walls, the floor and the frame, so that nothing shows past them.
      const leavesOf = (width: number): Thing => {
        const parts = SIDES.map((side) => ({
          label,
          model: doorLeaf(door, side, [width + 2 * DOOR_OVERLAP, DOOR_HEIGHT + 2 * DOOR_OVERLAP, thickness - 0.04]),
          transform: composed(frame, placedAt([side * (half + DOOR_OVERLAP), -DOOR_OVERLAP, 0])),
        }));
        return { box, parts: () => parts };
      };
      return { shut: leavesOf(half), open: leavesOf(OPEN_LEAF_WIDTH) };
    });
    this.controls = controls.map((control) => {
      const [x, height, z] = controlPoint(plan, control);
      const label: Label = { kind: "control", name: control.name };
      const { post, cap } = controlParts(control, height, BUTTON_RADIUS);
      const partsSunk = (depth: number): Part[] => [
        { label, model: post, transform: placedAt([x, 0, z]) },
        { label, model: cap, transform: placedAt([x, height - depth, z]) },
      ];
      const box = new Box([x, 0, z], [0.05, height + BUTTON_RADIUS, 0.05]);
      return { box, up: partsSunk(0), down: partsSunk(cap.bounds.max[1] * (1 - PRESSED_SHARE)) };
    });
  }

  /** The rooms, doorways and doors, which are all that can hide a thing's box. */
  structure({ doors }: Moment): Thing[] {
    return [...this.shell.spaces, ...this.doors.map(({ open, shut }, index) => (doors[index]!.isOpen ? open : shut))];
  }

  /** Whether no wall and no shut door stands between a point and the middle of a box. */
  isClearLine({ doors }: Moment, from: Point, to: Box): boolean {
    return (
      this.shell.rays.inLineOfSight(from[0], from[1], to.x, EYE_HEIGHT, to.z) &&
      this.doors.every(({ shut }, index) => doors[index]!.isOpen || !shut.box.isNearSegment(from, [to.x, to.z], 0))
    );
  }

  /** All that stands in the rooms, except the viewer's own body and whatever is shut in furniture. */
  things(moment: Moment, viewer: number): Thing[] {
    const things: Thing[] = [];
    this.furniture.forEach(({ box, label, modelIn }, index) => {
      const parts = (): Part[] => {
        const transform = placedAt([box.x, box.bottom, box.z], yawRotation(box.yaw));
        return [{ label, model: modelIn(moment.furnitureStates[index]!), transform }];
      };
      things.push({ box, parts });
    });
    this.controls.forEach(({ box, up, down }, index) => {
      things.push({ box, parts: () => (moment.agents.some(({ pressing }) => pressing === index) ? down : up) });
    });
    const bodies = moment.agents.map(({ x, z }) => new Box([x, 0, z], [BODY_SIDE, BODY_HEIGHT, BODY_SIDE]));
    bodies.forEach((box, agent) => {
      if (agent !== viewer) things.push({ box, parts: () => this.bodyParts(moment, agent) });
    });
    for (let object = 0; object < moment.objects.length; object++) {
      const place = this.placeOf(moment, object, bodies);
      if (place) things.push({ box: place.box, parts: () => [this.objectPart(moment, object, place)] });
    }
    return things;
  }

  /** Every part in the house, in sight or not, for drawing it by other means. */
  allParts(moment: Moment, viewer: number): Part[] {
    const things = [...this.structure(moment), ...this.things(moment, viewer)];
    return [this.shell.ceiling, ...things.flatMap((thing) => thing.parts())];
  }

  private bodyParts({ agents }: Moment, agent: number): Part[] {
    const { x, z, heading, hands, pressing, bearing } = agents[agent]!;
    const { trunk, arm, leg } = bodyOf(this.scenario.agents[agent]!.body, agent);
    const label: Label = { kind: "agent", name: this.scenario.agents[agent]!.name };
    const transform = placedAt([x, 0, z], yawRotation(heading));
    const limb = (model: Model, joint: Vector, side: number, turn: number): Part => ({
      label,
      model,
      transform: composed(transform, turnedAt([side * joint[0], joint[1], joint[2]], [turn, 0, 0])),
    });
    const arms = SIDES.map((side, hand) => {
      const isHolding = bearing !== NONE || (hands[hand] ?? NONE) !== NONE;
      return limb(
        arm,
        SHOULDER,
        side,
        pressing !== NONE && hand === 0 ? ARM_TURNS.pressing : isHolding ? ARM_TURNS.holding : 0,
      );
    });
    return [{ label, model: trunk, transform }, ...arms, ...(leg ? SIDES.map((side) => limb(leg, HIP, side, 0)) : [])];
  }

  private objectPart({ objects }: Moment, object: number, { rotation, underside }: Place): Part {
    const { label, modelIn } = this.objects[object]!;
    const { size, shape } = this.scenario.objects[object]!;
    const model = modelIn(objects[object]!.states);
    const length = Math.max(size[0], size[1], size[2]);
    const { max } = model.bounds;
    const half = shape === "ball" ? max[1] : 2 * halfExtents(max, rotation)[1];
    const { 0: x, 1: y, 2: z } = underside();
    return { label, model, transform: placedAt([x, y + half * length, z], rotation, length) };
  }

  /** Undefined for an object that is shut in furniture. */
  private placeOf(moment: Moment, object: number, bodies: readonly Box[]): Place | undefined {
    const { objects, agents, furnitureStates } = moment;
    const { position, rotation, container, within } = objects[object]!;
    /** The objects that are kept with this one, in an order that says nothing of the scenario's lists. */
    const keptWith = (key: "container" | "within"): number[] =>
      [...objects.keys()]
        .filter((other) => objects[other]![key] === objects[object]![key])
        .sort((a, b) => (this.objects[a]!.label.name < this.objects[b]!.label.name ? -1 : 1));
    if (container !== NONE) {
      // A damaged replay could put two containers in each other.
      const outer = objects[container]!.container === NONE ? this.placeOf(moment, container, bodies) : undefined;
      const underside = (): Vector => {
        const length = Math.max(...this.scenario.objects[container]!.size);
        const [x, , z] = inContainer(
          outer!.underside(),
          keptWith("container").indexOf(object),
          length / CONTAINER_LENGTH,
        );
        const inside = insideLevelOf(this.objects[container]!.modelIn(NO_STATES));
        return [x, outer!.underside()[1] + inside * length, z];
      };
      return outer && { ...outer, underside };
    }
    if (within !== NONE) {
      if (!furnitureStates[within]!.is_open) return undefined;
      const { box } = this.furniture[within]!;
      const contents = keptWith("within");
      const underside = (): Vector => onShelf(box, contents.indexOf(object), contents.length, true);
      return { box, rotation: yawRotation(box.yaw), underside };
    }
    for (let holder = 0; holder < agents.length; holder++) {
      const { x, z, heading, hands } = agents[holder]!;
      const hand = hands.indexOf(object);
      if (hand >= 0)
        return { box: bodies[holder]!, rotation: yawRotation(heading), underside: () => inHand(x, z, heading, hand) };
    }
    const { size, shape } = this.scenario.objects[object]!;
    const box = boxAround(
      position,
      shape === "ball" ? [size[1] / 2, size[1] / 2, size[1] / 2] : halfExtents(size, rotation),
    );
    return { box, rotation, underside: () => this.resting([box.x, box.bottom, box.z]) };
  }

  private resting(underside: Vector): Vector {
    const support = this.furniture.find(({ box }) => restsOn(box, underside));
    return support
      ? [underside[0], restingHeight(support.modelIn(NO_STATES), support.box, underside), underside[2]]
      : underside;
  }
}
