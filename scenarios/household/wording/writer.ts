import { type Clause, objectsOf } from "./clauses.js";
import type { Naming } from "./naming.js";
import { listed, type Phrase, type Say } from "./phrases.js";
import {
  type Comparison,
  type InstructionStep,
  isDefinite,
  isNearness,
  isPlacement,
  type StepCondition,
  sameNames,
} from "./steps.js";

const VERBS = new Map<string, Phrase>([
  ["is_on_top", "on"],
  ["is_inside", "inside"],
  ["is_in_room", "toRoom"],
  ["is_filled", "fill"],
  ["is_empty", "empty"],
  ["is_powered_on", "switchOn"],
  ["is_powered_off", "switchOff"],
]);

/** The words for predicates whose names read badly. The others, including those of plugins, are worded from their names. */
const COMPLEMENTS = new Map([
  ["is_on_top", "on"],
  ["is_in_room", "in"],
  ["is_on_floor", "on the floor"],
  ["is_powered_on", "switched on"],
  ["is_powered_off", "switched off"],
]);

const complementOf = (predicate: string): string =>
  COMPLEMENTS.get(predicate) ?? predicate.replace(/^is_/, "").replaceAll("_", " ");

const membersOf = (step: InstructionStep): InstructionStep["groups"] => (step.groups.length > 0 ? step.groups : [step]);
const countOf = (steps: readonly InstructionStep[]): number =>
  steps.flatMap(membersOf).reduce((sum, { number }) => sum + number, 0);

/** Puts steps about definite objects first, because "one of the mugs and the bowl" could be read as a choice among all. */
const definiteFirst = (steps: readonly InstructionStep[]): InstructionStep[] =>
  steps.toSorted((a, b) => Number(isDefinite(b)) - Number(isDefinite(a)));

interface WriterContext {
  naming: Naming;
  say: Say;
  comparisons: readonly Comparison[];
  needsWashing: ReadonlySet<string>;
  dropOff: string | undefined;
  /** Whether each temporary clause says so. False when a closing sentence says that nothing has to last. */
  marksTemporary: boolean;
}

/** Writes clauses in reading order, and tracks what "it" and "them" would refer to. */
export class Writer {
  /** The constraints that the clauses so far have said. */
  readonly saidComparisons = new Set<Comparison>();
  private readonly written = new Set<InstructionStep>();
  private lastSubject: readonly string[] = [];

  constructor(private readonly context: WriterContext) {}

  /** Whether the clause is about just what the last one was about. */
  continues(clause: Clause): boolean {
    return clause.steps.every(isDefinite) && sameNames(objectsOf(clause), this.lastSubject);
  }

  /** Forgets the last subject, so that the next clause does not use "it" or "them". */
  changeSubject(): void {
    this.lastSubject = [];
  }

  /** An imperative without a capital or a full stop. */
  clause(clause: Clause): string {
    const { steps, extras, comparison, isTemporary } = clause;
    const [lead] = steps as [InstructionStep];
    const pronoun = countOf(steps) > 1 ? "them" : "it";
    const subject = this.continues(clause)
      ? pronoun
      : listed(definiteFirst(steps).flatMap((step) => this.mention(step)));
    const isOnLastSubject = subject !== "it" && lead.targets.length === 1 && sameNames(lead.targets, this.lastSubject);
    const where = isOnLastSubject && isPlacement(lead) ? "it" : this.targets(lead, countOf(steps), comparison?.type);
    const conditions = lead.conditions.map((condition) => this.condition(condition));
    const stay = isPlacement(lead) || isNearness(lead) ? "there" : "that way";
    const parts = [
      this.request(clause, subject, where),
      ...extras.map((extra) => this.extra(extra, clause)),
      conditions.length > 0 ? `, but only ${listed(conditions)}` : "",
      isTemporary && this.context.marksTemporary ? ` (${pronoun === "it" ? "it" : "they"} need not stay ${stay})` : "",
    ];
    if (comparison) this.saidComparisons.add(comparison);
    for (const step of steps) this.written.add(step);
    this.lastSubject = steps.every(isDefinite) && conditions.length === 0 ? objectsOf(clause) : [];
    return parts.join("");
  }

  /** A sentence for a constraint that no clause could say. */
  comparison({ type, steps, args }: Comparison): string {
    const { naming } = this.context;
    const roles = steps.map((step, i) => {
      if (args[i] === "objects") {
        return `the ${naming.kind(step.objects) ?? "thing"} that ends up ${this.complement(step)}`;
      }
      const noun = naming.kind(step.targets) ?? (step.predicate === "is_in_room" ? "room" : "thing");
      return `the ${noun} that you put ${this.subject(step)} ${complementOf(step.predicate)}`;
    });
    return `${listed(roles)} must be ${type === "same" ? "one and the same" : "different ones"}.`;
  }

  private subject(step: InstructionStep): string {
    return listed(membersOf(step).flatMap(({ objects, number }) => this.context.naming.some(objects, number)));
  }

  /** As `subject`, but "that same mug" where a constraint ties it to one that has been mentioned. */
  private mention(step: InstructionStep): string[] {
    const { naming, comparisons } = this.context;
    const isSimple = ({ steps, args }: Comparison): boolean =>
      steps.every((one, i) => args[i] === "objects" && one.number === 1 && sameNames(one.objects, step.objects));
    const mentioned = [...this.written].filter(({ objects }) => objects.some((name) => step.objects.includes(name)));
    const comparison = comparisons.find(
      (one) => one.steps.includes(step) && isSimple(one) && mentioned.every((other) => one.steps.includes(other)),
    );
    const noun = comparison && mentioned.length > 0 ? naming.kind(step.objects) : undefined;
    if (!comparison || !noun) return membersOf(step).flatMap(({ objects, number }) => naming.some(objects, number));
    if (mentioned.length === comparison.steps.length - 1) this.saidComparisons.add(comparison);
    return [comparison.type === "same" ? `that same ${noun}` : `${mentioned.length > 1 ? "yet " : ""}another ${noun}`];
  }

  private targets(
    step: InstructionStep,
    count: number,
    spread: Comparison["type"] | undefined = step.same ? "same" : undefined,
  ): string {
    const { naming } = this.context;
    if (!spread) return naming.any(step.targets, count > 1);
    const kind = naming.kind(step.targets, spread === "different");
    // "The same bed" would point back to a bed that has been mentioned.
    const isFresh = ![...this.written].some((one) =>
      [...one.objects, ...one.targets].some((name) => step.targets.includes(name)),
    );
    if (kind && isFresh) return `${spread === "same" ? "the same" : "different"} ${kind}`;
    const note = spread === "same" ? `the same one for ${count > 2 ? "all" : "both"}` : "a different one for each";
    return `${naming.any(step.targets)} (${note})`;
  }

  /** What the objects are when the step holds: "on the desk", "clean". */
  private complement(step: InstructionStep): string {
    const { say, dropOff, naming } = this.context;
    const { predicate, threshold } = step;
    const where = this.targets(step, step.number);
    if (predicate === "is_next_to") return threshold ? `within ${threshold} m of ${where}` : say("nextTo", where);
    if (predicate === "is_clustered") {
      return threshold ? `in one group, with gaps of at most ${threshold} m` : say("clustered");
    }
    if (predicate === "is_delivered" && dropOff) return `delivered to ${naming.any([dropOff])}`;
    return `${complementOf(predicate)} ${where}`.trimEnd();
  }

  private request(clause: Clause, subject: string, where: string): string {
    const { say, needsWashing } = this.context;
    const [lead] = clause.steps as [InstructionStep];
    const verb = VERBS.get(lead.predicate);
    if (verb) return say(verb, subject, where);
    if (lead.predicate === "is_clean") {
      const washed = objectsOf(clause).map((name) => needsWashing.has(name));
      return washed.includes(!washed[0]) ? `clean ${subject}` : say(washed[0] ? "wash" : "wipe", subject);
    }
    if (isNearness(lead) || isPlacement(lead)) return say("put", subject, this.complement(lead));
    return `${lead.predicate === "is_dirty" ? "leave" : "get"} ${subject} ${this.complement(lead)}`;
  }

  private extra(step: InstructionStep, clause: Clause): string {
    const objects = objectsOf(clause);
    const members = membersOf(step);
    const isAboutAll =
      members.every((member) => member.number === member.objects.length) &&
      sameNames(
        members.flatMap((member) => member.objects),
        objects,
      );
    if (step.predicate === "is_in_room") return ` ${this.complement(step)}`;
    const nearness = clause.extras.filter(isNearness);
    const isPair = objects.length === 2 && sameNames([...step.objects, ...step.targets], objects);
    if (nearness.length === 1 && isPair && !step.threshold) return `, ${this.context.say("together")}`;
    if (nearness.length === 1 && isAboutAll) return `, ${this.complement(step)}`;
    return `${step === nearness[0] ? ", with" : " and"} ${this.subject(step)} ${this.complement(step)}`;
  }

  private condition({ relation, on, mode }: StepCondition): string {
    const statements = on.map((step) => {
      const [subject, complement] = [this.subject(step), this.complement(step)];
      const [is, has] = countOf([step]) > 1 ? ["are", "have"] : ["is", "has"];
      if (relation === "while_satisfied") return `while ${subject} ${is} ${complement}`;
      if (relation === "before_satisfied") return `before ${subject} ${has} ever been ${complement}`;
      if (relation !== "after_unsatisfied" && step.predicate === "is_clean") return `once ${subject} ${is} clean`;
      const undone = relation === "after_unsatisfied" ? ` and no longer ${is}` : "";
      return `after ${subject} ${has} been ${complement}${undone}`;
    });
    return listed(statements, mode === "all" ? "and" : "or");
  }
}
