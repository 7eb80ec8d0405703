import type { Proposition, Scenario } from "./scenario/schema.js";
import type { World } from "./world/world.js";

/** The goal as an agent is told it: what the instruction says, with classes in place of particular objects. */
export interface GoalBrief {
  readonly propositions: readonly {
    readonly predicate: Proposition["predicate"];
    readonly classes: readonly string[];
    readonly number: number;
  }[];
  readonly dropOff?: { readonly class: string; readonly radius: number };
}

export function briefOf({ goal, objects, house }: Scenario): GoalBrief {
  const classesOf = (names: readonly string[]): string[] =>
    [...new Set(objects.filter(({ name }) => names.includes(name)).map((object) => object.class))].sort();
  const propositions = goal.propositions.map(({ predicate, objects, number }) => ({
    predicate,
    classes: classesOf(objects),
    number,
  }));
  const { dropOff } = goal;
  if (!dropOff) return { propositions };
  const furniture = house.furniture.find(({ name }) => name === dropOff.furniture)!;
  return { propositions, dropOff: { class: furniture.class, radius: dropOff.radius } };
}

/** The share of the goal that is met. A proposition that asks for three objects counts three times. */
export function progressOf({ goal }: Scenario, satisfied: readonly number[]): number {
  const total = goal.propositions.reduce((sum, { number }) => sum + number, 0);
  return satisfied.reduce((sum, count) => sum + count, 0) / total;
}

/** Brings `state.satisfied` up to date, and says whether the whole goal is met. */
export function evaluateGoal(world: World): boolean {
  const { scenario, state } = world;
  const satisfied = world.candidates.map((objects, proposition) => {
    const delivered = objects.reduce((count, index) => count + Number(state.objects[index]!.delivered), 0);
    return Math.min(delivered, scenario.goal.propositions[proposition]!.number);
  });
  const progress = progressOf(scenario, satisfied);
  if (satisfied.some((count, index) => count !== state.satisfied[index])) {
    state.satisfied = satisfied;
    world.emit({ type: "progress", progress, satisfied });
  }
  return progress === 1;
}
