import {
  type House,
  SCENARIO_FORMAT,
  SCENARIO_VERSION,
  type Scenario,
  type ScenarioInput,
  taskSchema,
} from "../../sim/scenario/schema.js";
import { deepFreeze, defineScenario } from "../../sim/validation/define.js";
import type { Start } from "../transport/task.js";

export const ROBOT_SKILLS = [
  "Navigate",
  "WalkTo",
  "Explore",
  "Pick",
  "Place",
  "Rearrange",
  "Open",
  "Close",
  "Talk",
  "Wait",
  "Done",
] as const;

export const HUMAN_SKILLS = [...ROBOT_SKILLS, "Clean", "Fill", "Pour", "PowerOn", "PowerOff"] as const;

const SEATS = [
  { name: "robot", body: "robot", hands: 1, skills: ROBOT_SKILLS },
  { name: "human", body: "human", hands: 1, skills: HUMAN_SKILLS },
] as const;

/** In metres: how far an agent reaches to pick or place, and to clean, fill or switch. */
export const REACH = 2;
export const STATE_REACH = 1.5;

const RULES = taskSchema.pick({ limits: true, costs: true, senses: true, talk: true }).parse({
  limits: { ticks: 9000, decisions: 50 },
  costs: { wait: 300 },
  senses: { reach: REACH, knowsFurniture: true },
});

export type GoalInput = Omit<ScenarioInput["goal"], "dropOff" | "endsOnSuccess">;

export interface HouseholdTask
  extends Pick<ScenarioInput, "id" | "tags" | "note" | "house" | "objects" | "states" | "instruction"> {
  /** Where the robot starts, and then the human. */
  starts: readonly Start[];
  goal: GoalInput;
}

/** Puts the agents, limits and costs of a household task around a house, its objects and a goal. */
export function householdScenario({ starts, goal, ...task }: HouseholdTask): Scenario {
  return defineScenario({
    ...task,
    agents: SEATS.map((seat, index) => ({ ...seat, ...starts[index]! })),
    goal: { endsOnSuccess: false, ...goal },
    ...RULES,
  });
}

export interface GeneratedTask extends Pick<Scenario, "id" | "tags" | "instruction" | "objects" | "states"> {
  house: House;
  starts: readonly Required<Start>[];
  goal: Pick<Scenario["goal"], "propositions" | "dependencies" | "constraints">;
}

/**
 * Like householdScenario, for a generated task that has every field. It skips validation for speed, and the tests check the
 * generator instead. It freezes its arguments.
 */
export function generatedScenario({
  id,
  tags,
  instruction,
  objects,
  states,
  starts,
  goal,
  house,
}: GeneratedTask): Scenario {
  const agents = SEATS.map(({ name, body, hands, skills }, index) => {
    const { position, heading } = starts[index]!;
    return { name, body, position, heading, hands, skills, sight: "own" as const };
  });
  return deepFreeze({
    format: SCENARIO_FORMAT,
    version: SCENARIO_VERSION,
    id,
    tags,
    instruction,
    objects,
    states,
    agents,
    goal: { ...goal, endsOnSuccess: false },
    ...RULES,
    house,
  });
}
