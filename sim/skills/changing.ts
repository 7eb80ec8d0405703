// Builds skills that set one state of a thing near the agent, such as Open, Clean and those of plugins.

import type { Outcome } from "../events.js";
import type { States } from "../goal/scene.js";
import { accessPoint } from "../house/access.js";
import type { Vector } from "../math.js";
import { face } from "../motion/walking.js";
import type { Observation } from "../observation.js";
import { notice, noticeFurniture } from "../sight/beliefs.js";
import { look } from "../sight/look.js";
import { setState } from "../world/handling.js";
import type { AgentState, ThingIndex } from "../world/state.js";
import type { World } from "../world/world.js";
import { believedSightPoint, canTouchFurniture, isWithin, WORKING_REACH } from "./approach.js";
import { beyondBorder, furnitureBeyondBorder } from "./borders.js";
import type { SkillDeclaration } from "./declaration.js";
import { canReachObject } from "./grasping.js";
import { furnitureWithin, objectsWithin } from "./relevance.js";
import { done, failed, knownThing, Refusal, type Skill } from "./skill.js";

interface Changing {
  thing: ThingIndex;
  name: string;
  ticksLeft: number;
}

/** Describes a skill that sets one state. By default its kind is `change`, and it costs `changeState`. */
export interface StateChange extends Partial<SkillDeclaration> {
  readonly name: string;
  readonly description: string;
  readonly state: string;
  readonly value: boolean;
  /** The goal predicate that setting the state makes true. */
  readonly achieves?: string;
  /** Completes "x is …" and "x cannot be …". */
  readonly result: string;
  /** The skill's reach in metres, given the scenario's. */
  readonly reach?: (reach: number) => number;
  /** Whether the command may name a thing that lacks the state, as Pour may name a sink. */
  readonly accepts?: (world: World, thing: ThingIndex) => boolean;
  /** Why the skill cannot be used now, in place of the check for a faucet. Called at the start and at the end. */
  readonly obstacle?: (world: World, agent: AgentState, thing: ThingIndex) => Refusal | undefined;
  readonly sideEffect?: (world: World, agent: AgentState) => void;
  readonly isOffered?: (observation: Observation) => boolean;
}

function statesOf({ state }: World, thing: ThingIndex): Readonly<Record<string, boolean>> {
  return "object" in thing ? state.objects[thing.object]!.states : state.furnitureStates[thing.furniture]!;
}

function believesInReach(world: World, agent: AgentState, thing: ThingIndex, reach: number): boolean {
  if ("furniture" in thing) return canTouchFurniture(world, agent, thing.furniture, reach);
  const { heldBy, missing } = agent.knowledge.sightings[thing.object]!;
  if (heldBy !== null || missing) return heldBy === world.agentName(agent);
  return isWithin(world, agent, believedSightPoint(world, agent, thing.object), reach);
}

function pointOf(world: World, agent: AgentState, thing: ThingIndex): Vector | undefined {
  if ("furniture" in thing) return accessPoint(world.layout, thing.furniture);
  return agent.hands.includes(thing.object) ? undefined : believedSightPoint(world, agent, thing.object);
}

function missingFaucet(
  { faucet }: StateChange,
  world: World,
  agent: AgentState,
  thing: ThingIndex,
): Refusal | undefined {
  const isWashed = faucet === "washing" && "object" in thing && world.scenario.objects[thing.object]!.needsWashing;
  if (faucet !== "always" && !isWashed) return undefined;
  const { map, furniture } = agent.knowledge;
  const isNear = world.scenario.house.furniture.some(
    (piece, index) =>
      piece.faucet && (!map || furniture[index]) && canTouchFurniture(world, agent, index, WORKING_REACH, true),
  );
  return isNear
    ? undefined
    : new Refusal("no_faucet", "That needs a faucet. Pick it up and Navigate to one, such as a sink.");
}

function obstacleTo(change: StateChange, world: World, agent: AgentState, thing: ThingIndex): Refusal | undefined {
  return change.obstacle ? change.obstacle(world, agent, thing) : missingFaucet(change, world, agent, thing);
}

function finish(
  change: StateChange,
  world: World,
  agent: AgentState,
  { thing, name }: Changing,
  reach: number,
): Outcome {
  const object = "object" in thing ? world.state.objects[thing.object] : undefined;
  if (object && world.outermost(object).holder !== agent.index && !canReachObject(world, agent, object, reach)) {
    return failed("out_of_reach", `${name} is no longer within reach, or is shut away. Look for it again.`);
  }
  const obstacle = obstacleTo(change, world, agent, thing);
  if (obstacle) return failed(obstacle.code, obstacle.feedback);
  change.sideEffect?.(world, agent);
  if (Object.hasOwn(statesOf(world, thing), change.state)) setState(world, agent, thing, change.state, change.value);
  if (object) notice(world, agent, object);
  else if ("furniture" in thing) noticeFurniture(world, agent, thing.furniture);
  look(world, agent);
  return done(`${name} is ${change.result}.`);
}

interface Changeable {
  readonly name: string;
  readonly states: States | undefined;
  readonly faucet: boolean;
}

let lastAsked: { observation: Observation; reach: number; things: Changeable[] } | undefined;

/** The objects and then the furniture in reach that have states or a faucet. Each skill asks in turn, so the result is cached. */
function changeablesWithin(observation: Observation, reach: number): readonly Changeable[] {
  if (lastAsked?.observation === observation && lastAsked.reach === reach) return lastAsked.things;
  const things: Changeable[] = [];
  for (const { name, states } of objectsWithin(observation, reach))
    if (states) things.push({ name, states, faucet: false });
  for (const { name, states, faucet } of furnitureWithin(observation, reach)) {
    if (states || faucet) things.push({ name, states, faucet });
  }
  lastAsked = { observation, reach, things };
  return things;
}

export function changingSkill(change: StateChange): Skill<Changing> {
  const reachOf = (reach: number): number => change.reach?.(reach) ?? Math.min(reach, WORKING_REACH);
  const isUnchanged = (states: States | undefined): boolean => states?.[change.state] === !change.value;
  return {
    kind: "change",
    parameters: [change.state === "is_open" ? "furniture" : "object or furniture"],
    words: {},
    cost: "changeState",
    effect: { state: change.state, value: change.value, predicate: change.achieves },
    ...change,
    start(world, agent, [name], ticks) {
      const thing = knownThing(world, agent, name!);
      // This refusal leaks nothing: an agent that has seen a thing knows which states it has.
      if (!Object.hasOwn(statesOf(world, thing), change.state) && !change.accepts?.(world, thing)) {
        throw new Refusal("not_possible", `${name} cannot be ${change.result}. Choose something else.`);
      }
      const reach = reachOf(world.scenario.senses.reach);
      if (!believesInReach(world, agent, thing, reach)) {
        const refusal =
          "furniture" in thing
            ? furnitureBeyondBorder(world, agent, thing.furniture, reach)
            : beyondBorder(world, agent, name!, believedSightPoint(world, agent, thing.object), reach);
        throw refusal ?? new Refusal("too_far", `${name} is out of reach. Navigate to it first.`);
      }
      const obstacle = obstacleTo(change, world, agent, thing);
      if (obstacle) throw obstacle;
      return { thing, name: name!, ticksLeft: ticks };
    },
    advance(world, agent, progress) {
      const point = pointOf(world, agent, progress.thing);
      if ((point && !face(world, agent, point[0], point[2])) || --progress.ticksLeft > 0) return undefined;
      return finish(change, world, agent, progress, reachOf(world.scenario.senses.reach));
    },
    options(observation) {
      if (change.isOffered?.(observation) === false) return [];
      const reach = reachOf(observation.briefing.senses.reach);
      const names: string[] = [];
      for (const { name, states, faucet } of changeablesWithin(observation, reach)) {
        if (isUnchanged(states) || (faucet && change.accepts)) names.push(name);
      }
      return names;
    },
  };
}
