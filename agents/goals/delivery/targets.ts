import type { GoalBrief } from "../../../sim/goal/brief.js";
import { classInName } from "../../talk/statements.js";
import { isDelivery } from "../household/steps.js";

const NO_PROPOSITIONS: readonly number[] = [];

/** The objects that a goal wants delivered, indexed by class and by name. */
export class DeliveryTargets {
  /** How many objects each proposition asks for. */
  readonly numbers: readonly number[];
  readonly total: number;
  /** For each proposition, the classes that it lists and those that its names suggest. */
  readonly classes: readonly (readonly string[])[];
  private readonly byClass = new Map<string, number[]>();
  private readonly byName = new Map<string, number[]>();

  constructor(goal: GoalBrief) {
    const propositions = goal.propositions.filter(isDelivery);
    this.numbers = Array.from(propositions, ({ number }) => number);
    this.total = this.numbers.reduce((a, b) => a + b, 0);
    this.classes = Array.from(propositions, ({ classes, names }) => [...classes, ...names.map(classInName)]);
    propositions.forEach(({ classes, names }, index) => {
      for (const kind of classes) this.byClass.set(kind, [...(this.byClass.get(kind) ?? []), index]);
      for (const name of names) this.byName.set(name, [...(this.byName.get(name) ?? []), index]);
    });
  }

  /** The indices of the propositions that an object counts towards, by its class or by its name. */
  propositionsOf(kind: string, name: string): readonly number[] {
    const ofClass = this.byClass.get(kind) ?? NO_PROPOSITIONS;
    const ofName = this.byName.size > 0 ? this.byName.get(name) : undefined;
    return ofName ? [...ofClass, ...ofName] : ofClass;
  }
}

const NO_GOAL: GoalBrief = { propositions: [], dependencies: [], constraints: [] };
const known = new WeakMap<GoalBrief, DeliveryTargets>();

/** Cached for each goal. The open track gives no goal as data, so it has no targets. */
export function targetsOf(goal = NO_GOAL): DeliveryTargets {
  let targets = known.get(goal);
  if (!targets) {
    targets = new DeliveryTargets(goal);
    known.set(goal, targets);
  }
  return targets;
}
