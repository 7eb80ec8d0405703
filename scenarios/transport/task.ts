import type { Point } from "../../sim/math.js";
import type { Scenario, ScenarioInput } from "../../sim/scenario/schema.js";
import { defineScenario } from "../../sim/validation/define.js";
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

/** Puts the rules, goal and instruction of a transport task around a house and its objects. */
export function transportScenario({ starts, targetClasses, bed, ticks, ...scene }: TransportTask): Scenario {
  const wanted = targetClasses
    .map((name) => ({ name, objects: scene.objects.filter((object) => object.class === name) }))
    .filter(({ objects }) => objects.length > 0);
  const counts = listInWords(wanted.map(({ name, objects }) => countInWords(objects.length, name)));
  return defineScenario({
    ...scene,
    instruction: `Carry ${counts} to the bed. Each of your two hands holds one thing, and a container holds ${CONTAINER_CAPACITY} objects.`,
    agents: starts.map((start, seat) => ({ name: AGENT_NAMES[seat]!, ...start, skills: TRANSPORT_SKILLS })),
    goal: {
      propositions: wanted.map(({ objects }) => ({
        predicate: "is_delivered",
        objects: objects.map(({ name }) => name),
        number: objects.length,
      })),
      dropOff: { furniture: bed, radius: DROP_OFF_RADIUS },
    },
    limits: { ticks },
    senses: { reach: REACH, knowsFurniture: false },
  });
}
