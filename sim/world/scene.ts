// Presents the world's objects and furniture to the goal's predicates, and updates the goal's progress.
import { InputError, quote } from "../errors.js";
import { evaluateGoal, progressOf, satisfiedCounts } from "../goal/evaluator.js";
import { RESTING_GAP, type Scene, type SceneAgentView, type Thing } from "../goal/scene.js";
import { type AgentState, isLoose, NONE, type ObjectState } from "./state.js";
import type { World } from "./world.js";

function restsOn(upper: ObjectState, lower: ObjectState): boolean {
  const apart = (axis: 0 | 1 | 2): number =>
    Math.abs(upper.position[axis] - lower.position[axis]) - upper.extent[axis] - lower.extent[axis];
  return upper.position[1] > lower.position[1] && apart(1) < RESTING_GAP && apart(0) < 0 && apart(2) < 0;
}

/** Whether an object rests on a surface, a shelf or another object, instead of being carried or falling. */
function isPlaced({ layout, state }: World, object: ObjectState): boolean {
  if (!isLoose(object)) return object.within !== NONE;
  const level = object.support === NONE ? 0 : layout.furniture[object.support]!.top;
  if (object.position[1] - object.extent[1] - level < RESTING_GAP) return true;
  return state.objects.some((other) => isLoose(other) && restsOn(object, other));
}

function objectThing(world: World, object: ObjectState): Thing {
  const outer = world.outermost(object);
  const { delivered, states } = object;
  const name = world.objectName(object);
  const receptacle = world.isInReceptacle(object) ? world.objectName(outer) : undefined;
  if (!isPlaced(world, outer)) {
    return { name, bounds: null, room: null, on: null, within: null, receptacle, isOnFloor: false, delivered, states };
  }
  const { 0: x, 1: y, 2: z } = outer.position;
  const { 0: width, 1: height, 2: depth } = outer.extent;
  const isShelved = outer.within !== NONE;
  return {
    name,
    bounds: { min: [x - width, y - height, z - depth], max: [x + width, y + height, z + depth] },
    room: world.roomName(world.layout.plan.roomAt(x, z)),
    on: isShelved ? null : world.furnitureName(outer.support),
    within: world.furnitureName(outer.within),
    receptacle,
    isOnFloor: !isShelved && outer.support === NONE,
    delivered,
    states,
  };
}

function furnitureThing({ scenario, layout, state }: World, index: number): Thing {
  const { name, room } = scenario.house.furniture[index]!;
  const { minX, bottom, minZ, maxX, top, maxZ } = layout.furniture[index]!;
  const bounds = { min: [minX, bottom, minZ], max: [maxX, top, maxZ] } as const;
  const states = state.furnitureStates[index]!;
  return { name, bounds, room, on: null, within: null, isOnFloor: bottom < RESTING_GAP, delivered: false, states };
}

export function agentInScene(world: World, { index, x, z, hands, bearing, pressing }: AgentState): SceneAgentView {
  const { agents, objects, controls } = world.scenario;
  const { name, body } = agents[index]!;
  return {
    name,
    body,
    position: [x, z],
    room: world.roomName(world.layout.plan.roomAt(x, z)),
    holding: hands.flatMap((held) => objects[held]?.name ?? []),
    bearing: objects[bearing]?.name ?? null,
    pressing: controls?.[pressing]?.name ?? null,
  };
}

export function copyOfThing({ bounds, states, ...thing }: Thing): Thing {
  return { ...thing, bounds: bounds && { min: [...bounds.min], max: [...bounds.max] }, states: { ...states } };
}

/** A scene for a plugin, which gets copies because the simulator's own things and states would let it change the world. */
export function copyOfScene(scene: Scene): Required<Scene> {
  return {
    thing: (name) => copyOfThing(scene.thing(name)),
    get agents() {
      return scene.agents ?? [];
    },
  };
}

export class WorldScene implements Scene {
  /** Each object as last judged, and its revision then. */
  private readonly things: ({ thing: Thing; revision: number } | undefined)[];

  constructor(private readonly world: World) {
    this.things = world.state.objects.map(() => undefined);
  }

  get agents(): SceneAgentView[] {
    return this.world.state.agents.map((agent) => agentInScene(this.world, agent));
  }

  thing(name: string): Thing {
    const { world } = this;
    const index = world.objectIndex.get(name);
    if (index === undefined) {
      const furniture = world.furnitureIndex(name);
      if (furniture === NONE) throw new InputError(`There is no object or furniture named ${quote(String(name))}.`);
      return furnitureThing(world, furniture);
    }
    const object = world.state.objects[index]!;
    const known = this.things[index];
    if (known?.revision === object.revision) return known.thing;
    const thing = objectThing(world, object);
    // An object that rests on another is not cached, since that can change without its own revision changing.
    const level = object.support === NONE ? 0 : world.layout.furniture[object.support]!.top;
    const isSettled = !isLoose(object) || object.position[1] - object.extent[1] - level < RESTING_GAP;
    this.things[index] = isSettled && object.container === NONE ? { thing, revision: object.revision } : undefined;
    return thing;
  }
}

/** Brings the goal's history up to date, and says whether the whole goal is met. */
export function judge(world: World, scene: Scene): boolean {
  const { state, scenario } = world;
  const { histories } = state.goal;
  const held = histories.map(({ holding }) => holding);
  state.mustJudge = evaluateGoal(scenario.goal, state.goal, scene, state.tick);
  // Most moves change no proposition, and then the constraints have nothing new to weigh.
  if (histories.every(({ holding }, index) => holding === held[index])) {
    return progressOf(scenario.goal, state.satisfied) === 1;
  }
  const satisfied = satisfiedCounts(scenario.goal, state.goal);
  const progress = progressOf(scenario.goal, satisfied);
  if (satisfied.some((count, index) => count !== state.satisfied[index])) {
    state.satisfied = satisfied;
    world.emit({ type: "progress", progress, satisfied });
  }
  return progress === 1;
}
