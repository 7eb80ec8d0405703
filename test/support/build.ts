// Small scenarios, written out in a line or two.
import { defineHouse, defineScenario, type House, type Scenario, type ScenarioInput } from "../../sim/index.js";
import type { Point, Vector } from "../../sim/math.js";
import { MOVE_SKILLS } from "../../sim/scenario/moves.js";
import { SKILLS } from "../../sim/skills/registry.js";

export type ObjectInput = ScenarioInput["objects"][number];
export type AgentInput = ScenarioInput["agents"][number];
export type FurnitureInput = NonNullable<ScenarioInput["house"]["furniture"]>[number];

export const NAMES = ["Ann", "Bob", "Cy", "Di"] as const;
export const TABLE_TOP = 0.7;

/** Every skill but the low-level moves, which the condition `moves` adds. */
export const everySkill = (): string[] => [...SKILLS.keys()].filter((name) => !MOVE_SKILLS.includes(name));

interface Plan {
  /** Of the way between the rooms, which is centred on z = 2 and starts at x = 4. */
  width?: number;
  length?: number;
  furniture?: readonly FurnitureInput[];
}

/**
 * A kitchen (x and z from 0 to 4) with a table at (1, 3.4), and east of it a bedroom (6 m by 4) with a bed in its
 * far corner, 5 m from its west wall and at z = 3.2. A nook 0.7 m wide runs west from the kitchen to (−2.5, 1).
 */
export function flat({ width = 0.9, length = 0.2, furniture = [] }: Plan = {}): House {
  const east = 4 + length;
  return defineHouse({
    name: "flat",
    navigationCell: 0.05,
    rooms: [
      {
        name: "kitchen",
        type: "kitchen",
        areas: [
          [0, 0, 4, 4],
          [-2.5, 0.65, 0, 1.35],
        ],
      },
      { name: "bedroom", type: "bedroom", areas: [[east, 0, east + 6, 4]] },
    ],
    doorways: [{ rooms: ["kitchen", "bedroom"], area: [4, 2 - width / 2, east, 2 + width / 2] }],
    furniture: [
      { name: "table", class: "table", room: "kitchen", position: [1, 0, 3.4], size: [1.2, TABLE_TOP, 0.8] },
      { name: "bed", class: "bed", room: "bedroom", position: [east + 5, 0, 3.2], size: [2, 0.5, 1.6] },
      ...furniture,
    ],
  });
}

/** A cube of 10 cm, whose class is its name without a number. */
export function thing(name: string, position: Vector, more: Partial<ObjectInput> = {}): ObjectInput {
  return { name, class: name.replace(/_\d+$/, ""), position, size: [0.1, 0.1, 0.1], ...more };
}

export function basket(name: string, position: Vector): ObjectInput {
  return thing(name, position, { size: [0.3, 0.15, 0.3], capacity: 3 });
}

/** Where an agent starts. It faces east and has every skill, unless `more` says otherwise. */
export type Start = Point | ({ position: Point } & Partial<AgentInput>);

export interface Sketch extends Partial<Omit<ScenarioInput, "agents">> {
  agents?: readonly Start[];
  /** By default, every object that is no container. */
  targets?: readonly string[];
}

/** By default Ann is alone in the kitchen of `flat()`, and the goal is an apple in a corner of that room. */
export function scenarioOf({ agents = [[1, 2]], objects, targets, ...rest }: Sketch = {}): Scenario {
  const things = objects ?? [thing("apple", [3.8, 0, 0.2])];
  const wanted = targets ?? things.filter(({ capacity }) => !capacity).map(({ name }) => name);
  return defineScenario({
    id: "sketch",
    instruction: "Carry things to the bed.",
    house: rest.house ?? flat(),
    objects: things,
    agents: agents.map((start, seat) => ({
      name: NAMES[seat]!,
      heading: 90,
      skills: everySkill(),
      ...("position" in start ? start : { position: start }),
    })),
    goal: {
      propositions: [{ predicate: "is_delivered", objects: wanted, number: wanted.length }],
      dropOff: { furniture: "bed" },
    },
    ...rest,
  });
}
