import { defineScenario } from "../../sim/scenario/define.js";
import type { Scenario, ScenarioInput } from "../../sim/scenario/schema.js";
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

export type GoalInput = Omit<ScenarioInput["goal"], "dropOff" | "endsOnSuccess">;

export interface HouseholdTask
  extends Pick<ScenarioInput, "id" | "tags" | "note" | "house" | "objects" | "states" | "instruction"> {
  /** The robot's, then the human's. */
  starts: readonly Start[];
  goal: GoalInput;
}

/** Puts the agents, limits and costs of a household task around a house, its objects and a goal. */
export function householdScenario({ starts, goal, ...task }: HouseholdTask): Scenario {
  return defineScenario({
    ...task,
    agents: SEATS.map((seat, index) => ({ ...seat, ...starts[index]! })),
    goal: { ...goal, endsOnSuccess: false },
    limits: { ticks: 9000, decisions: 50 },
    costs: { wait: 300 },
    senses: { reach: REACH, knowsFurniture: true },
  });
}
