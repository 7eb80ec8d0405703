import { isLoad } from "../cooperation.js";
import { mixInteger, mixNumber, mixText } from "../digest.js";
import type { EpisodeEvent, EventData } from "../events.js";
import type { States } from "../goal/scene.js";
import { accessPoint } from "../house/access.js";
import type { Box } from "../house/box.js";
import { Layout } from "../house/layout.js";
import { type RoomSurvey, surveyOf } from "../house/spots.js";
import type { Quaternion, Rect, Vector } from "../math.js";
import type { DoorView, Sighting, WakeReason } from "../observation.js";
import type { Proposition, Scenario } from "../scenario/schema.js";
import { hasSecrets, propositionsKnownTo } from "../scenario/secrets.js";
import { Obstacles } from "./obstacles.js";
import { handPosition, poseOf, slotPosition } from "./pose.js";
import { OVER_TOP, SightCone } from "./sight-cone.js";
import { type AgentState, NONE, type ObjectState, type WorldState } from "./state.js";
import { Surroundings } from "./surroundings.js";

export interface DropOff {
  readonly furniture: number;
  readonly box: Box;
  readonly room: number;
  readonly radius: number;
}

/** What skills need of rigid-body physics. `Physics` in motion/ implements it. */
export interface ObjectPhysics {
  disturb(object: ObjectState): void;
  lift(object: ObjectState): void;
  isMoving(object: ObjectState): boolean;
}

/** Is told of each change that a replay keeps. `Recorder` in replay/ implements it. */
export interface WorldListener {
  happened(event: EpisodeEvent): void;
  objectMoved(tick: number, object: ObjectState): void;
  objectSeen(agent: AgentState, sighting: Sighting): void;
  furnitureSeen(tick: number, agent: AgentState, index: number, states: States | null): void;
  floorSeen(tick: number, agent: AgentState, area: Rect, walls: readonly Rect[]): void;
  doorSeen(agent: AgentState, door: DoorView): void;
  roomSeen(tick: number, agent: AgentState, room: number, before: number, after: number): void;
}

function namedBy(propositions: readonly Proposition[]): Set<string> {
  return new Set(
    propositions.flatMap(({ objects, targets, groups = [] }) => [
      ...objects,
      ...targets,
      ...groups.flatMap((group) => group.objects),
    ]),
  );
}

/** An episode's state together with what never changes in it. Skills, sight and motion are functions over this. */
export abstract class World {
  abstract readonly physics: ObjectPhysics;
  abstract readonly recorder: WorldListener | undefined;
  readonly layout: Layout;
  readonly obstacles: Obstacles;
  readonly survey: readonly RoomSurvey[];
  readonly dropOff: DropOff | undefined;
  /** For each agent, the objects and furniture whose sight wakes it. */
  readonly watched: readonly ReadonlySet<string>[];
  /** The furniture that has states. */
  readonly changeable: readonly number[];
  /** For each piece of furniture, the x, y and z of its access point, or NaN until that is first needed. */
  readonly accessPoints: Float64Array;
  /** For each object, whether the goal names it. */
  readonly wanted: readonly boolean[];
  /** The objects that are too heavy for some agent. */
  readonly loads: readonly ObjectState[];
  readonly agentNames: readonly string[];
  readonly objectIndex: ReadonlyMap<string, number>;
  /** Each agent's cone of sight. */
  readonly eyes: readonly SightCone[];
  /** For each object, the x, y and z that sight lines aim at: just over it or its container, where that last lay. */
  readonly sightPoints: Float64Array;
  private readonly surroundings: readonly Surroundings[];

  constructor(
    readonly scenario: Scenario,
    readonly state: WorldState,
  ) {
    const { house, objects, goal } = scenario;
    this.layout = Layout.of(house);
    this.obstacles = new Obstacles(scenario, this.layout, state);
    this.survey = surveyOf(this.layout);
    this.agentNames = Array.from(scenario.agents, ({ name }) => name);
    this.objectIndex = new Map(objects.map(({ name }, index) => [name, index]));
    this.loads = state.objects.filter(({ index }) => isLoad(scenario, objects[index]!));
    const named = namedBy(goal.propositions);
    this.wanted = Array.from(objects, ({ name }) => named.has(name));
    this.watched = this.agentNames.map((agent) => {
      const known = hasSecrets(scenario) ? propositionsKnownTo(scenario, agent) : undefined;
      if (!known || known.length === goal.propositions.length) return named;
      // Any object may be in a secret that the agent is told later, and waking only for the right one would give it away.
      return new Set([...namedBy(known.map((index) => goal.propositions[index]!)), ...this.objectIndex.keys()]);
    });
    this.changeable = [...state.furnitureStates.keys()].filter(
      (i) => Object.keys(state.furnitureStates[i]!).length > 0,
    );
    this.accessPoints = new Float64Array(3 * house.furniture.length).fill(Number.NaN);
    if (goal.dropOff) {
      const furniture = this.furnitureIndex(goal.dropOff.furniture);
      const room = this.layout.plan.indexOf(house.furniture[furniture]!.room)!;
      this.dropOff = { furniture, box: this.layout.furniture[furniture]!, room, radius: goal.dropOff.radius };
    }
    this.eyes = state.agents.map((agent) => new SightCone(this.obstacles, scenario, agent));
    this.surroundings = state.agents.map(() => new Surroundings(this.loads));
    this.sightPoints = new Float64Array(3 * objects.length);
    for (const object of state.objects) this.aimAt(object);
  }

  furnitureIndex(name: string): number {
    return this.layout.furnitureIndex.get(name) ?? NONE;
  }

  furnitureName(index: number): string | null {
    return index === NONE ? null : this.scenario.house.furniture[index]!.name;
  }

  isOpen(furniture: number): boolean {
    return this.state.furnitureStates[furniture]!.is_open === true;
  }

  agentName(agent: AgentState): string {
    return this.agentNames[agent.index]!;
  }

  objectName(object: ObjectState): string {
    return this.scenario.objects[object.index]!.name;
  }

  roomName(room: number): string {
    return this.scenario.house.rooms[room]!.name;
  }

  /** The loose objects, other than loads, within a step or two of an agent. The list may include others. */
  objectsAround(agent: AgentState): readonly ObjectState[] {
    return this.surroundings[agent.index]!.of(agent, this.state.objects);
  }

  /** The object's container, or else the object itself. */
  outermost(object: ObjectState): ObjectState {
    return object.container === NONE ? object : this.state.objects[object.container]!;
  }

  /** Whether the object is in a container from which it can be taken out again. */
  isInReceptacle({ container }: ObjectState): boolean {
    return container !== NONE && this.scenario.objects[container]!.receptacle !== undefined;
  }

  /** The position of an object's centre, whether it is loose, held or in a container. */
  positionOf(object: ObjectState): Vector {
    if (object.container !== NONE) {
      const container = this.outermost(object);
      return slotPosition(this.positionOf(container), container.contents.indexOf(object.index));
    }
    if (object.holder === NONE) return object.position;
    const { x, z, heading, hands } = this.state.agents[object.holder]!;
    const hand = hands.indexOf(object.index);
    // A lifted load is in nobody's hand, and keeps a position of its own.
    return hand < 0 ? object.position : handPosition(x, z, heading, hand);
  }

  /** Marks an object and its contents as changed, so that agents see them anew and the goal is evaluated again. */
  touch(object: ObjectState): void {
    this.state.mustJudge = true;
    for (const surroundings of this.surroundings) surroundings.forget();
    object.revision++;
    this.aimAt(object);
    for (const index of object.contents) {
      this.state.objects[index]!.revision++;
      this.aimAt(this.state.objects[index]!);
    }
  }

  private aimAt(object: ObjectState): void {
    const { position, extent, within } = this.outermost(object);
    const isShelved = within !== NONE;
    const point = isShelved ? accessPoint(this.layout, within) : position;
    this.sightPoints[3 * object.index] = point[0];
    this.sightPoints[3 * object.index + 1] = isShelved ? point[1] : point[1] + extent[1] + OVER_TOP;
    this.sightPoints[3 * object.index + 2] = point[2];
  }

  moveObject(object: ObjectState, position: Vector, rotation: Quaternion): void {
    Object.assign(object, poseOf(this.layout, this.scenario.objects[object.index]!, position, rotation));
    this.touch(object);
    mixInteger(this.state.digest, object.index);
    for (const value of position) mixNumber(this.state.digest, value);
    for (const value of rotation) mixNumber(this.state.digest, value);
    this.recorder?.objectMoved(this.state.tick, object);
  }

  emit(data: EventData): void {
    const { digest, tick } = this.state;

    // Feedback is left out, so that rewording it changes no hash.
    for (const key in data) if (key !== "feedback") mixText(digest, `${data[key as keyof EventData]}`);
    const event = data as EpisodeEvent & { tick: number };
    event.tick = tick;
    this.recorder?.happened(event);
  }

  hasDecisionsLeft(agent: AgentState): boolean {
    return agent.decisions < (this.scenario.limits.decisions ?? Infinity);
  }

  /** Makes an agent decide again. One with no decisions left is not woken, so its last command runs to the end. */
  wake(agent: AgentState, reason: WakeReason): void {
    if (!agent.done && this.hasDecisionsLeft(agent) && !agent.wake.includes(reason)) agent.wake.push(reason);
  }
}
