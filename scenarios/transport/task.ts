import type { Point } from "../../sim/math.js";
import {
  type Proposition,
  SCENARIO_FORMAT,
  SCENARIO_VERSION,
  type Scenario,
  type ScenarioInput,
  type SceneAgent,
  taskSchema,
} from "../../sim/scenario/schema.js";
import { deepFreeze, defineScenario } from "../../sim/validation/define.js";
import { CONTAINER_CAPACITY, countInWords, type ObjectClass } from "../catalogue/objects.js";

export const TRANSPORT_SKILLS = [
  "Navigate",
  "WalkTo",
  "Explore",
  "Wander",
  "Grasp",
  "PutIn",
  "PutDown",
  "Deliver",
  "Talk",
  "Wait",
  "Done",
] as const;

export const AGENT_NAMES = ["Alice", "Bob", "Carol", "Dave"] as const;

/** In metres: how far an agent reaches, and how near the bed's centre a target counts as delivered. */
export const REACH = 2;
export const DROP_OFF_RADIUS = 3;

export type Theme = "food" | "stuff";

/** A task asks for one theme's targets. The other theme's objects are its distractors. */
export const THEMES: Record<Theme, { targets: readonly ObjectClass[]; containers: readonly ObjectClass[] }> = {
  food: { targets: ["apple", "banana", "orange", "bread", "loaf", "burger"], containers: ["bowl", "plate", "tray"] },
  stuff: { targets: ["calculator", "mouse", "pen", "lighter", "purse", "phone"], containers: ["basket"] },
};

export interface Start {
  position: Point;
  heading: number;
}

export interface TransportTask extends Pick<ScenarioInput, "id" | "tags" | "house" | "objects"> {
  /** Where each agent starts. There are up to four. */
  starts: readonly Start[];
  /** Every object of these classes is a target. A class with no object is left out of the goal. */
  targetClasses: readonly string[];
  /** The name of the furniture to deliver to. */
  bed: string;
  ticks: number;
}

function listInWords(items: readonly string[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items.join("");
}

const RULES = taskSchema.pick({ costs: true, senses: true, talk: true }).parse({
  senses: { reach: REACH, knowsFurniture: false },
});

type Terms = Pick<Scenario, "instruction" | "agents" | "goal" | "limits">;

/** The rest of a scenario's fields, with every default filled in and in the order that checking gives them. */
function termsOf({ objects: all, starts, targetClasses, bed, ticks }: TransportTask): Terms {
  const wanted = targetClasses
    .map((name) => ({ name, objects: all.filter((object) => object.class === name) }))
    .filter(({ objects }) => objects.length > 0);
  const counts = listInWords(wanted.map(({ name, objects }) => countInWords(objects.length, name)));
  const agents = starts.map(({ position, heading }, seat): SceneAgent => {
    const name = AGENT_NAMES[seat]!;
    return { name, body: "human", position, heading, hands: 2, skills: TRANSPORT_SKILLS, sight: "own" };
  });
  const propositions = wanted.map(({ objects }): Proposition => {
    const names = objects.map(({ name }) => name);
    return { predicate: "is_delivered", objects: names, targets: [], number: names.length, same: false };
  });
  const dropOff = { furniture: bed, radius: DROP_OFF_RADIUS };
  return {
    instruction: `Carry ${counts} to the bed. Each of your two hands holds one thing, and a container holds ${CONTAINER_CAPACITY} objects.`,
    agents,
    goal: { propositions, dependencies: [], constraints: [], dropOff, endsOnSuccess: true },
    limits: { ticks },
  };
}

/** Puts the rules, goal and instruction of a transport task around a house and its objects. */
export function transportScenario(task: TransportTask): Scenario {
  const { id, tags, house, objects } = task;
  return defineScenario({ id, tags, house, objects, ...termsOf(task), ...RULES });
}

/**
 * Like transportScenario, for a generated task that has every field. It skips validation for speed, and the tests check the
 * generator instead. It freezes its arguments.
 */
export function generatedTransportScenario(
  task: TransportTask & Pick<Scenario, "tags" | "house" | "objects">,
): Scenario {
  const { id, tags, house, objects }: Pick<Scenario, "id" | "tags" | "house" | "objects"> = task;
  const { instruction, agents, goal, limits } = termsOf(task);
  const [format, version] = [SCENARIO_FORMAT, SCENARIO_VERSION] as const;
  return deepFreeze({
    format,
    version,
    id,
    tags,
    instruction,
    objects,
    states: {},
    agents,
    goal,
    limits,
    ...RULES,
    house,
  });
}
