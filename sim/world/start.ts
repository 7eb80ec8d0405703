import { isLoad } from "../cooperation.js";
import { newDigest } from "../digest.js";
import { InvalidDocument, type Problem, quote } from "../errors.js";
import { startGoal } from "../goal/evaluator.js";
import { RESTING_GAP, type States } from "../goal/scene.js";
import { controlPoint, pressingReach } from "../house/controls.js";
import type { Layout } from "../house/layout.js";
import { patchesOf } from "../house/patches.js";
import { boxOf, REACH_MARGIN } from "../house/placement.js";
import { mapSpotsOf } from "../house/search-spots.js";
import { surveyOf } from "../house/spots.js";
import { distanceBetween, yawRotation } from "../math.js";
import type { DoorView } from "../observation.js";
import { Random } from "../random.js";
import { AGENT_RADIUS, lacksMap, type Scenario, type SceneAgent } from "../scenario/schema.js";
import { isInOpenSpace, poseOf } from "./pose.js";
import { type AgentState, type MapKnowledge, NONE, type ObjectState, type WorldState } from "./state.js";

function checkStarts({ agents, objects, controls = [], senses }: Scenario, layout: Layout): void {
  const problems: Problem[] = [];
  agents.forEach(({ name, position }, index) => {
    const path = ["agents", index, "position"];
    if (!layout.canStandAt(position)) {
      problems.push({ path, message: `${quote(name)} cannot stand there. Choose open floor that leads to the rest.` });
    } else if (agents.slice(0, index).some((other) => distanceBetween(other.position, position) < 2 * AGENT_RADIUS)) {
      problems.push({ path, message: `${quote(name)} starts inside another agent. Move them apart.` });
    }
  });
  objects.forEach((object, index) => {
    const { x, bottom, top, z } = boxOf(object);
    const covered =
      isLoad({ agents }, object) && agents.find(({ position }) => boxOf(object).distanceTo(...position) < AGENT_RADIUS);
    if (covered && object.within === undefined && bottom < RESTING_GAP) {
      const message = `${quote(covered.name)} starts inside ${quote(object.name)}, which is too heavy to push. Move them apart.`;
      problems.push({ path: ["objects", index, "position"], message });
    }
    if (object.within !== undefined || isInOpenSpace(layout, [x, (bottom + top) / 2, z])) return;
    const message = `${quote(object.name)} starts inside a wall or furniture, or outside the house. Move it.`;
    problems.push({ path: ["objects", index, "position"], message });
  });
  controls.forEach((control, index) => {
    if (layout.vantagePoint(controlPoint(layout.plan, control), pressingReach(senses.reach) - REACH_MARGIN)) return;
    const message = `There is nowhere to stand within reach of ${quote(control.name)}. Move it clear of the furniture.`;
    problems.push({ path: ["controls", index, "position"], message });
  });
  if (problems.length > 0) throw new InvalidDocument(problems);
}

const NO_STATES: States = {};

function statesAtStart({ states }: Scenario, name: string): States {
  return Object.hasOwn(states, name) ? states[name]! : NO_STATES;
}

function filled<Item>(length: number, item: Item): Item[] {
  const items: Item[] = [];
  while (items.length < length) items.push(item);
  return items;
}

function doorsAtStart({ doors = [] }: Scenario): DoorView[] {
  return doors.map(({ name, opensBy, isOpen }) => ({ name, isOpen, isLocked: opensBy === "key", tick: 0 }));
}

/** The empty map of an agent that lacks the floor plan. */
function startMap(
  { senses, house, controls = [] }: Scenario,
  layout: Layout,
  agent: SceneAgent,
): MapKnowledge | undefined {
  if (!lacksMap(senses, agent)) return undefined;
  const patches = patchesOf(layout).patches.length;
  return {
    patches: new Uint8Array(patches),
    rooms: new Uint8Array(house.rooms.length),
    controls: new Uint8Array(controls.length),
    doorways: [],
    version: 0,
    origin: [...agent.position],
    loads: [],
    deadEnds: new Uint8Array(patches),
    spots: new Uint8Array(mapSpotsOf(layout).flat().length),
    searched: new Uint8Array(house.rooms.length),
    shares: filled(house.rooms.length, 0),
    reviewedVersion: 0,
  };
}

function startAgents(scenario: Scenario, layout: Layout, seed: number): AgentState[] {
  const maps = scenario.agents.map((agent) => startMap(scenario, layout, agent));
  return scenario.agents.map(({ position: [x, z], heading, hands }, index) => ({
    index,
    x,
    z,
    lastX: x,
    lastZ: z,
    heading,
    hands: Array.from({ length: hands }, () => NONE),
    pressing: NONE,
    bearing: NONE,
    grip: NONE,
    activity: null,
    walk: null,
    givingWay: null,
    done: false,
    decisions: 0,
    wake: ["start"],
    result: null,
    inbox: [],
    sent: { messages: 0, characters: 0 },
    knowledge: {
      map: maps[index],
      sightings: filled(scenario.objects.length, null),
      revisions: filled(scenario.objects.length, NONE),
      furniture: filled(scenario.house.furniture.length, scenario.senses.knowsFurniture && !maps[index]),
      furnitureStates: filled(scenario.house.furniture.length, null),
      unseenSpots: surveyOf(layout).map(({ everySpot }) => everySpot.slice()),
      searches: filled(scenario.house.rooms.length, 0),
      partnersInSight: [],
      doors: doorsAtStart(scenario),
      version: 0,
      furnitureVersion: 0,
      lastLook: { tick: NONE, x, z, heading },
    },
    random: Random.of("agent", seed, index).state,
  }));
}

function startObjects(scenario: Scenario, layout: Layout): ObjectState[] {
  return scenario.objects.map((object, index) => {
    const [x, y, z] = object.position;
    const pose = poseOf(layout, object, [x, y + object.size[1] / 2, z], yawRotation(object.yaw));
    return {
      index,
      position: pose.position,
      rotation: pose.rotation,
      extent: pose.extent,
      radius: pose.radius,
      support: pose.support,
      holder: NONE,
      container: NONE,
      contents: [],
      within: NONE,
      states: statesAtStart(scenario, object.name),
      delivered: false,
      usedUp: false,
      revision: 0,
    };
  });
}

/** The state at tick 0. Throws if something starts where it cannot be. */
export function startState(scenario: Scenario, layout: Layout, seed: number): WorldState {
  checkStarts(scenario, layout);
  return {
    tick: 0,
    end: null,
    agents: startAgents(scenario, layout, seed),
    objects: startObjects(scenario, layout),
    order: scenario.agents.map((_, index) => index),
    furnitureStates: Array.from(scenario.house.furniture, ({ name, opens }) =>
      opens ? { is_open: false, ...statesAtStart(scenario, name) } : statesAtStart(scenario, name),
    ),
    doors: doorsAtStart(scenario).map(({ isOpen, isLocked }) => ({ isOpen, isLocked, closer: NONE })),
    obstacles: [],
    lifted: [],
    goal: startGoal(scenario.goal),
    mustJudge: true,
    satisfied: scenario.goal.propositions.map(() => 0),
    messages: 0,
    digest: newDigest(),
    random: {
      order: Random.of("order", seed).state,
      talk: Random.of("talk", seed).state,
      swap: scenario.talk.swapped ? Random.of("swap", seed).state : undefined,
    },
  };
}
