import { quote } from "../errors.js";
import type { EntityKind, Names } from "../scenario/names.js";
import type { Path, ProblemList } from "../scenario/problem-list.js";
import type { Goal, Proposition, Scenario } from "../scenario/schema.js";
import { PREDICATES, type Predicate } from "./predicates.js";

/** The most object and target pairs that one evaluation of a goal may test. */
const MAX_PAIRS = 250_000;

const KINDS: Record<EntityKind, string> = { object: "an object", furniture: "furniture", room: "a room" };

const pathOf = (index: number): Path => ["goal", "propositions", index];

/** The lists from which a proposition counts, each with the path of its owner. */
function listsOf(proposition: Proposition, path: Path): { objects: readonly string[]; number: number; path: Path }[] {
  const { objects, number, groups } = proposition;
  return groups?.map((group, i) => ({ ...group, path: [...path, "groups", i] })) ?? [{ objects, number, path }];
}

function pairsIn({ objects, targets, groups }: Proposition): number {
  if (!groups) return objects.length * Math.max(1, targets.length);
  const members = groups.reduce((sum, group) => sum + group.objects.length, 0);
  return members * members;
}

/** Whether the goal is small enough to check and to play. A comparison goes over its propositions' pairs again. */
export function checkSize({ propositions, constraints }: Goal, found: ProblemList): boolean {
  const pairs = propositions.map(pairsIn);
  let total = pairs.reduce((sum, count) => sum + count, 0);
  for (const constraint of constraints) {
    if ("args" in constraint) for (const index of constraint.propositions) total += pairs[index] ?? 0;
  }
  if (total <= MAX_PAIRS) return true;
  found.add(["goal"], `It compares ${total} pairs of things, and the limit is ${MAX_PAIRS}. Shorten its lists.`);
  return false;
}

/** Reports unknown names and counts that cannot be met. These checks do not depend on the predicate. */
export function checkLists({ propositions }: Goal, names: Names, found: ProblemList): void {
  propositions.forEach((proposition, index) => {
    const { targets } = proposition;
    // Nothing is its own target.
    const soleTarget = targets.every((name) => name === targets[0]) ? targets[0] : undefined;
    for (const { objects, number, path } of listsOf(proposition, pathOf(index))) {
      objects.forEach((name, i) => {
        if (!names.kindOf(name)) found.addUnknown([...path, "objects", i], "object or furniture", name, names.things());
      });
      const listed = new Set(objects);
      const hasTarget = soleTarget !== undefined && listed.delete(soleTarget);
      if (objects.length > 0 && number > listed.size) {
        const note = hasTarget ? `, since ${quote(soleTarget)} cannot be its own target` : "";
        found.add([...path, "number"], `It asks for ${number} of ${listed.size} objects${note}.`);
      }
    }
    targets.forEach((name, i) => {
      if (names.kindOf(name)) return;
      found.addUnknown([...pathOf(index), "targets", i], "furniture, room or object", name, names.all());
    });
  });
}

function checkArguments(proposition: Proposition, predicate: Predicate, path: Path, found: ProblemList): void {
  const { objects, targets, number, same, threshold, groups } = proposition;
  const need = (key: string, what = ""): void => found.add([...path, key], `${predicate.name} needs "${key}"${what}.`);
  const refuse = (key: string): void => found.add([...path, key], `${predicate.name} takes no "${key}". Remove it.`);
  if (predicate.grouped) {
    if (!groups?.length) need("groups", ', each with "objects" and a "number"');
    if (objects.length > 0) refuse("objects");
    if (number > 1) refuse("number");
  } else {
    if (objects.length === 0) need("objects");
    if (groups) refuse("groups");
  }
  if (predicate.targets) {
    if (targets.length === 0) need("targets", `: ${predicate.targets.map((kind) => KINDS[kind]).join(" or ")}`);
  } else {
    if (targets.length > 0) refuse("targets");
    if (same) refuse("same");
  }
  if (threshold !== undefined && predicate.threshold === undefined) refuse("threshold");
}

/** Checks each proposition's arguments against what its predicate takes. Unknown names are left to `checkLists`. */
export function checkPredicates(scenario: Scenario, names: Names, found: ProblemList): void {
  scenario.goal.propositions.forEach((proposition, index) => {
    const path = pathOf(index);
    const predicate = PREDICATES.get(proposition.predicate);
    if (!predicate) {
      found.addUnknown([...path, "predicate"], "predicate", proposition.predicate, PREDICATES.keys());
      return;
    }
    checkArguments(proposition, predicate, path, found);
    const missing = predicate.missing?.(scenario);
    if (missing) found.add(path, `${predicate.name} needs ${missing}.`);

    const fits = (name: string, kinds: readonly EntityKind[], owner: Path, key: string, i: number): boolean => {
      const kind = names.kindOf(name);
      if (!kind || kinds.includes(kind)) return kind !== undefined;
      const wanted = kinds.map((each) => KINDS[each]).join(" or ");
      found.add([...owner, key, i], `${quote(name)} is ${KINDS[kind]}, and ${predicate.name} needs ${wanted} here.`);
      return false;
    };
    const { state, targets: targetKinds, unfit } = predicate;
    for (const list of listsOf(proposition, path)) {
      list.objects.forEach((name, i) => {
        if (!fits(name, predicate.objects ?? ["object"], list.path, "objects", i)) return;
        if (!state || scenario.states[name]?.[state] !== undefined) return;
        found.add(
          [...list.path, "objects", i],
          `${quote(name)} has no state ${state}. Give it one under "states", as true or false.`,
        );
      });
    }
    if (!targetKinds) return;
    const isReceptacle = (name: string): boolean =>
      scenario.objects.some((object) => object.receptacle && object.name === name);
    const targets = proposition.targets.filter(
      (name, i) => (predicate.takesReceptacles && isReceptacle(name)) || fits(name, targetKinds, path, "targets", i),
    );
    if (!unfit || targets.length === 0 || targets.length < proposition.targets.length) return;
    const reasons = targets.map((name) => {
      const piece = names.furniture.get(name);
      return piece && unfit(piece);
    });
    if (!reasons.every(Boolean)) return;
    targets.forEach((name, i) => {
      found.add([...path, "targets", i], `${quote(name)} ${reasons[i]}, so nothing can be ${predicate.words} it.`);
    });
  });
}
