import type { GoalBrief } from "../sim/goal/brief.js";
import { classInName } from "./talk/statements.js";

const NO_PROPOSITIONS: readonly number[] = [];

/** The goal, arranged for the questions that are asked of it at every decision. */
export class Wants {
  /** How many objects each proposition asks for. */
  readonly numbers: readonly number[];
  readonly total: number;
  /** For each proposition, the classes that it lists and those that its names suggest. */
  readonly classes: readonly (readonly string[])[];
  private readonly byClass = new Map<string, number[]>();
  private readonly byName = new Map<string, number[]>();

  constructor({ propositions }: GoalBrief) {
    this.numbers = Array.from(propositions, ({ number }) => number);
    this.total = this.numbers.reduce((a, b) => a + b, 0);
    this.classes = Array.from(propositions, ({ classes, names }) => [...classes, ...names.map(classInName)]);
    propositions.forEach(({ classes, names }, index) => {
      for (const kind of classes) this.byClass.set(kind, [...(this.byClass.get(kind) ?? []), index]);
      for (const name of names) this.byName.set(name, [...(this.byName.get(name) ?? []), index]);
    });
  }

  /** Those that an object counts towards, by its class or by its name. */
  propositionsOf(kind: string, name: string): readonly number[] {
    const ofClass = this.byClass.get(kind) ?? NO_PROPOSITIONS;
    const ofName = this.byName.size > 0 ? this.byName.get(name) : undefined;
    return ofName ? [...ofClass, ...ofName] : ofClass;
  }
}

const NO_GOAL: GoalBrief = { propositions: [], dependencies: [], constraints: [] };
const known = new WeakMap<GoalBrief, Wants>();

/** The open track gives no goal as data, and then nothing is known to be wanted. */
export function wantsOf(goal = NO_GOAL): Wants {
  let wants = known.get(goal);
  if (!wants) {
    wants = new Wants(goal);
    known.set(goal, wants);
  }
  return wants;
}
