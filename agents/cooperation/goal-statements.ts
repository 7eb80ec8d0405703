// Turns the goal's propositions into statements that can be said, and such statements back into propositions.
import type { GoalBrief, PropositionBrief, Selection } from "../../sim/goal/brief.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import { goalEffectOf } from "../../sim/skills/registry.js";
import { type Step, stepsOf } from "../goals/household/steps.js";
import { ANY_FLOOR, classInName, type GoalStatement } from "../talk/statements.js";

const wordsOf = ({ names, classes }: Selection): string[] => [...new Set([...names, ...classes])];

/** Of several places that would do, the first is named. Undefined for a plugin's predicate, which has no words. */
function wantOf(step: Step): Omit<GoalStatement, "kind" | "subjects"> | undefined {
  const [target] = [...step.targets, ...step.targetClasses];
  if (step.skill) return { skill: step.skill };
  if (step.groups) return { isTogether: true };
  if (step.predicate === "is_on_floor") return { placement: { relation: "on", site: ANY_FLOOR } };
  if (target === undefined) return undefined;
  if (step.predicate === "is_in_room") return { room: target };
  if (step.kind === "link") return { beside: target };
  if (step.kind !== "place") return undefined;
  return { placement: { relation: step.predicate === "is_inside" ? "within" : "on", site: target } };
}

export function statementOf(step: Step): GoalStatement | undefined {
  const want = wantOf(step);
  const subjects = step.groups ? step.groups.flatMap(wordsOf) : wordsOf(step);
  const isEach =
    step.groups !== undefined || (step.number === subjects.length && (step.number === 1 || step.classes.length === 0));
  return want && { kind: "goal", subjects, ...(!isEach && { count: step.number }), ...want };
}

/** The statements for some steps of a goal. Steps that must come before them are said too, first. */
export function statementsFor(goal: GoalBrief, chosen: readonly Step[]): GoalStatement[] {
  const { steps } = stepsOf(goal);
  const isOrdered = (step: Step): boolean =>
    chosen.some((other) => other.ancestors.includes(step.index) || (other === step && step.ancestors.length > 0));
  const chain = steps.filter(isOrdered).sort((a, b) => a.ancestors.length - b.ancestors.length);
  const loose = chosen.filter((step) => !isOrdered(step));
  return [...loose, ...chain].flatMap((step) => {
    const statement = statementOf(step);
    return statement ? { ...statement, ...(chain.indexOf(step) > 0 && { isAfterLast: true }) } : [];
  });
}

/** A word that is neither numbered nor coloured may be a class or the name of something unseen, so it is taken for both. */
function selectionOf(words: readonly string[], isName: (word: string) => boolean): Selection {
  return { names: words, classes: words.filter((word) => !isName(word) && classInName(word) === word) };
}

/** The propositions that a statement asks for. `isName` tells the names of rooms and known things. */
export function propositionsOf(statement: GoalStatement, isName: (word: string) => boolean): PropositionBrief[] {
  const { subjects, count, placement, room, skill, beside, isTogether } = statement;
  const base = { classes: [], names: [], targetClasses: [], targets: [], number: 1, same: false };
  if (isTogether) {
    const groups = subjects.map((subject) => ({ ...selectionOf([subject], isName), number: 1 }));
    return groups.length > 1 ? [{ ...base, predicate: "is_clustered", groups }] : [];
  }
  const wants: [predicate: string | undefined, target?: string][] = [];
  if (skill) wants.push([goalEffectOf(skill)?.predicate]);
  if (placement?.site === ANY_FLOOR) wants.push(["is_on_floor"]);
  else if (placement?.site.startsWith(FLOOR_PREFIX) && !isName(placement.site))
    wants.push(["is_on_floor"], ["is_in_room", placement.site.slice(FLOOR_PREFIX.length)]);
  else if (placement) wants.push([placement.relation === "within" ? "is_inside" : "is_on_top", placement.site]);
  else if (room) wants.push(["is_in_room", room]);
  const anchor = beside ?? placement?.reference;
  if (anchor) wants.push(["is_next_to", anchor]);
  const lists = count === undefined ? subjects.map((subject) => [subject]) : [subjects];
  return lists.flatMap((list) =>
    wants.flatMap(([predicate, target]) => {
      const { names: targets, classes: targetClasses } = selectionOf(target ? [target] : [], isName);
      return predicate
        ? { ...base, predicate, ...selectionOf(list, isName), number: count ?? 1, targets, targetClasses }
        : [];
    }),
  );
}

export const subjectsIn = (proposition: PropositionBrief): string[] =>
  proposition.groups?.flatMap(wordsOf) ?? wordsOf(proposition);

/** The same for a proposition and for what a listener makes of its statement, if that is about one subject. */
export function propositionKey(proposition: PropositionBrief): string {
  return [
    proposition.predicate,
    proposition.targets[0] ?? proposition.targetClasses[0],
    ...subjectsIn(proposition),
  ].join(" ");
}
