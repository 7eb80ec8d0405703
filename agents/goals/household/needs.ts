// What a household goal still asks for, as far as one agent knows.

import { ITEMS } from "../../../scenarios/catalogue/items.js";
import { storageFor } from "../../../scenarios/household/themes.js";
import type { Selection } from "../../../sim/goal/brief.js";
import { AttachedMap } from "../../../sim/memoise.js";
import { SKILLS } from "../../../sim/skills/registry.js";
import { classInName } from "../../talk/statements.js";
import { type Belief, isLost } from "./beliefs.js";
import type { GoalProgress } from "./progress.js";
import { canDo, type Step, targetsOf } from "./steps.js";

export function needsFaucet({ piece, sighting }: Belief, skill: string): boolean {
  const { faucet } = SKILLS.get(skill)!;
  return !piece && (faucet === "always" || (faucet === "washing" && sighting?.needsWashing === true));
}

const known = new AttachedMap<GoalProgress, Needs>();

export class Needs {
  /** Objects that the agent could work on now: their step is open, and the agent has the skill. */
  readonly due = new Set<string>();
  /** Objects that have yet to be put in place, to have a state changed, and to have it changed at a faucet. */
  readonly toPlace = new Set<string>();
  readonly toChange = new Set<string>();
  readonly forFaucet = new Set<string>();
  /** The furniture and rooms in which something has yet to be put. */
  readonly destinations = new Set<string>();
  /** The classes of which the agent knows too few objects, listed once for each step that lacks them. */
  readonly sought: string[] = [];
  /** The types of room and furniture in which the sought classes are typically kept, once for each class. */
  readonly likelyPlaces: string[] = [];
  /** How many unfinished steps the agent has the skill for. */
  ownSteps = 0;

  /** The needs of the agent whose `progress` this is. They last until it learns something. */
  static of(progress: GoalProgress, skills: readonly string[]): Needs {
    return known.get(progress) ?? known.set(progress, new Needs(progress, skills));
  }

  private constructor(
    private readonly progress: GoalProgress,
    private readonly skills: readonly string[],
  ) {
    for (const step of progress.steps) if (step.kind !== "delivery" && progress.isPending(step)) this.add(step);
    for (const kind of new Set(this.sought)) {
      if (!Object.hasOwn(ITEMS, kind)) continue;
      const item = kind as keyof typeof ITEMS;
      this.likelyPlaces.push(...ITEMS[item].rooms, ...storageFor(item));
    }
  }

  private add(step: Step): void {
    const { progress } = this;
    const { skill, kind, index } = step;
    const isOwn = canDo(this.skills, step);
    if (isOwn) this.ownSteps++;
    if (kind === "place") for (const target of step.targets) this.destinations.add(target);
    for (const thing of progress.candidates[index]!) {
      const { name } = thing;
      if (progress.satisfiers[index]!.includes(thing) || !progress.allows(step, "objects", name)) continue;
      if (isOwn && progress.isOpen(step)) this.due.add(name);
      if (kind === "place") this.toPlace.add(name);
      if (skill) this.toChange.add(name);
      if (skill && needsFaucet(thing, skill)) this.forFaucet.add(name);
    }
    for (const group of step.groups ?? [step]) this.seek(group, group.number);
    if (kind === "link" && !step.groups) this.seek(targetsOf(step), 1);
  }

  private seek(selection: Selection, number: number): void {
    if (this.progress.among(selection).filter((thing) => !isLost(thing)).length >= number) return;
    this.sought.push(...selection.classes, ...selection.names.map(classInName));
  }
}
