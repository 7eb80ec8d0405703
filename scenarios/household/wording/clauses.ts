import {
  type Comparison,
  type InstructionStep,
  isDefinite,
  isNearness,
  isPlacement,
  sameNames,
  undoes,
} from "./steps.js";

/** Steps that one verb can ask for: "put the mug and the bowl on the desk, next to each other". */
export interface Clause {
  /** The clause's main steps, which differ only in their objects. */
  readonly steps: InstructionStep[];
  /** Steps that add a phrase to the clause: which room's floor, or what the objects must be near. */
  readonly extras: InstructionStep[];
  /** A constraint on the targets of exactly these steps. */
  readonly comparison: Comparison | undefined;
  /** True if the clause need not hold at the end, and nothing else in the instruction shows that. */
  readonly isTemporary: boolean;
}

/** The predicates that no skill can undo. */
const PERMANENT = ["is_clean", "is_delivered"];

export const objectsOf = ({ steps }: Clause): string[] => steps.flatMap(({ objects }) => objects);

function conditionKey({ conditions }: InstructionStep): string {
  return conditions.map(({ relation, on, mode }) => `${relation} ${mode} ${on.map(({ index }) => index)}`).join();
}

function areAlike(a: InstructionStep, b: InstructionStep): boolean {
  return (
    a.predicate === b.predicate &&
    !isNearness(a) &&
    !a.same &&
    !b.same &&
    a.lasts === b.lasts &&
    sameNames(a.targets, b.targets) &&
    !a.objects.some((name) => b.objects.includes(name)) &&
    conditionKey(a) === conditionKey(b)
  );
}

/** Whether the step can be added to the clause as a phrase, as in "…, next to each other". */
function canTake(clause: Clause, step: InstructionStep): boolean {
  const [lead] = clause.steps as [InstructionStep];
  if (!isPlacement(lead) || lead.lasts !== step.lasts || lead.conditions.length > 0) return false;
  const objects = objectsOf(clause);
  const mine = [...step.objects, ...step.groups.flatMap((group) => group.objects)];
  const isImplied = step.conditions.every(
    ({ relation, on }) => relation === "while_satisfied" && on.every((one) => clause.steps.includes(one)),
  );
  return isImplied && clause.steps.every(isDefinite) && mine.every((name) => objects.includes(name));
}

/** "Next to it while both are on the desk" goes without saying when all of that must hold at the end anyway. */
function dropEvidentConditions(step: InstructionStep, all: readonly InstructionStep[]): void {
  if (!isNearness(step) || !step.lasts) return;
  const later = all.filter(({ earlier }) => earlier.has(step));
  step.conditions = step.conditions.filter(
    ({ relation, on }) =>
      relation !== "while_satisfied" || !on.every((one) => one.lasts && later.every(({ earlier }) => earlier.has(one))),
  );
}

function isTemporary(step: InstructionStep, all: readonly InstructionStep[]): boolean {
  if (step.lasts || PERMANENT.includes(step.predicate)) return false;
  return !all.some((later) => later.earlier.has(step) && undoes(later, step));
}

/** Merges the steps of one stage. `all` is the whole goal. */
export function clausesOf(
  stage: readonly InstructionStep[],
  all: readonly InstructionStep[],
  comparisons: readonly Comparison[],
): Clause[] {
  const fitsOneClause = ({ steps, args }: Comparison): boolean =>
    args.every((arg) => arg === "targets") &&
    steps.every((a) => isPlacement(a) && stage.includes(a) && steps.every((b) => a === b || areAlike(a, b))) &&
    steps.every((step) => step.number === 1 && isTemporary(step, all) === isTemporary(steps[0]!, all));
  const fitting = comparisons.filter(fitsOneClause);
  const clauses: Clause[] = [];
  for (const step of stage) dropEvidentConditions(step, all);

  // Steps about nearness are handled last, since they may join a clause that comes later in the goal.
  for (const step of [...stage.filter((one) => !isNearness(one)), ...stage.filter(isNearness)]) {
    const comparison = fitting.find(({ steps }) => steps.includes(step));
    const temporary = isTemporary(step, all);
    const twin = clauses.find(
      (clause) =>
        clause.comparison === comparison &&
        clause.isTemporary === temporary &&
        clause.steps.every((one) => areAlike(one, step)),
    );
    const host = isNearness(step) ? clauses.findLast((clause) => canTake(clause, step)) : undefined;
    if (twin) twin.steps.push(step);
    else if (host) host.extras.push(step);
    else clauses.push({ steps: [step], extras: [], comparison, isTemporary: temporary });
  }
  return withFloorsInRooms(clauses).sort((a, b) => stage.indexOf(a.steps[0]!) - stage.indexOf(b.steps[0]!));
}

/** "Take it to the office" and "put it on the floor" become "put it on the floor in the office". */
function withFloorsInRooms(clauses: readonly Clause[]): Clause[] {
  const kept = new Set(clauses);
  for (const floor of clauses.filter(({ steps }) => steps[0]!.predicate === "is_on_floor")) {
    const room = [...kept].find(
      (clause) =>
        clause.steps[0]!.predicate === "is_in_room" &&
        !clause.comparison &&
        clause.steps.every((step) => isDefinite(step) && !step.same && canTake(floor, step)) &&
        sameNames(objectsOf(clause), objectsOf(floor)),
    );
    if (!room) continue;
    floor.extras.unshift(room.steps[0]!, ...room.extras);
    kept.delete(room);
  }
  return [...kept];
}
