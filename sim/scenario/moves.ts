// The low-level moves. No built-in family has them: a task lists them, or the condition `moves` adds them.
import type { Scenario } from "./schema.js";

export const MOVE_SKILLS: readonly string[] = ["MoveForward", "TurnLeft", "TurnRight"];

/** The metres of one step and the degrees of one turn, which are those of TDW-MAT. */
export const MOVE_DISTANCE = 0.5;
export const TURN_ANGLE = 15;

export const hasMoves = ({ skills }: { readonly skills: readonly string[] }): boolean =>
  skills.some((skill) => MOVE_SKILLS.includes(skill));

export const usesMoves = ({ agents }: Scenario): boolean => agents.some(hasMoves);

/** An agent's skills and the moves. Grasp walks by itself, so an agent that has it also gets Pick, which does not. */
export const withMoves = (skills: readonly string[]): readonly string[] =>
  Object.freeze([...new Set([...skills, ...MOVE_SKILLS, ...(skills.includes("Grasp") ? ["Pick"] : [])])]);
