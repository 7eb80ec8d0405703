// How a goal is put into words. A new predicate needs a line in PHRASES; without one it is shown by its name.
import type { Proposition, Scenario } from "../../sim/scenario/schema.js";
import { latestAt } from "./history.js";
import type { Story } from "./story.js";
import { capitalised, listed, spaced } from "./words.js";

const PHRASES: Partial<Record<string, (things: string, scenario: Scenario) => string>> = {
  is_delivered: (things, { goal, house }) => {
    const place = house.furniture.find(({ name }) => name === goal.dropOff?.furniture);
    return place ? `${things} to the ${spaced(place.class)}` : `deliver ${things}`;
  },
};

export interface GoalLine {
  readonly text: string;
  readonly met: number;
  readonly number: number;
  readonly objects: readonly string[];
}

function wording(story: Story, { predicate, objects }: Proposition): string {
  const classes = objects.map((name) => spaced(story.scenario.objects[story.objectIndex(name)]!.class));
  const things = listed([...new Set(classes)], "or");
  return capitalised(PHRASES[predicate]?.(things, story.scenario) ?? `${things}: ${spaced(predicate)}`);
}

export function checklistAt(story: Story, tick: number): GoalLine[] {
  const satisfied = latestAt(story.all("progress"), tick)?.satisfied;
  return story.scenario.goal.propositions.map((proposition, index) => ({
    text: wording(story, proposition),
    met: satisfied?.[index] ?? 0,
    number: proposition.number,
    objects: proposition.objects,
  }));
}

export function tallyAt(story: Story, tick: number): { met: number; total: number } {
  const sum = (counts: readonly number[]): number => counts.reduce((a, b) => a + b, 0);
  return {
    met: sum(latestAt(story.all("progress"), tick)?.satisfied ?? []),
    total: sum(story.scenario.goal.propositions.map(({ number }) => number)),
  };
}
