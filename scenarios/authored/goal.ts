// Goals as people write them, turned into propositions and constraints.
import { quote, suggestion } from "../../sim/errors.js";
import { PREDICATES, type Predicate } from "../../sim/goal/predicates.js";
import type { Path } from "../../sim/scenario/problem-list.js";
import type { Goal, Proposition } from "../../sim/scenario/schema.js";
import { commaList, type Origins, PLUGIN_ADVICE, refuse } from "./faults.js";
import { furnitureIn, type Piece } from "./furniture.js";
import { Directory, keyOf, type Named } from "./names.js";
import type { Item } from "./objects.js";
import type { AuthoredGoal } from "./schema.js";
import { meansFloor, type Places } from "./staging.js";
import { type States, stateWord } from "./states.js";

export interface Setting extends Places {
  readonly things: Directory<Item | Piece>;
  readonly states: States;
}

/** One predicate that a goal entry asks for, and the key of the entry that asks for it. */
interface Requirement {
  readonly key: keyof AuthoredGoal;
  readonly predicate: Predicate;
  readonly targets: readonly Named[];
}

const DELIVERED = "is_delivered";
const WITH_OWN_WORD = ["is_on_top", "is_inside", "is_in_room", "is_on_floor", "is_next_to", "is_clustered", DELIVERED];
const COMPARISONS = [
  ["sameObjectsAs", "same", "objects"],
  ["otherObjectsThan", "different", "objects"],
  ["samePlaceAs", "same", "targets"],
  ["otherPlaceThan", "different", "targets"],
] as const;

const namesOf = (things: readonly Named[]): string[] => things.map(({ name }) => name);

function predicateFor(word: string, path: Path): Predicate {
  const key = keyOf(word) === "together" ? "clustered" : keyOf(word);
  const predicate = PREDICATES.get(`is_${key}`) ?? PREDICATES.get(key);
  if (predicate) return predicate;
  const known = ["together", ...PREDICATES.keys()].flatMap((name) =>
    WITH_OWN_WORD.includes(name) ? [] : name.replace(/^is_/, ""),
  );
  return refuse(
    path,
    `No goal can be ${quote(word)}.${suggestion(word, known)} Choose from: ${commaList(known)}. ${PLUGIN_ADVICE}`,
  );
}

function requirementsOf(goal: AuthoredGoal, setting: Setting, path: Path): Requirement[] {
  const { rooms, furniture, things } = setting;
  const inRooms = goal.in && rooms.find(goal.in, [...path, "in"]);
  const requirements = (goal.is ?? []).map((word): Requirement => {
    const predicate = predicateFor(word, [...path, "is"]);
    if (!predicate.targets) return { key: "is", predicate, targets: [] };
    const anything = new Directory<Named>("object, furniture or room", [...things.things, ...rooms.things]);
    const words = goal.targets ?? refuse([...path, "is"], `${quote(word)} needs "targets".`);
    return { key: "is", predicate, targets: anything.find(words, [...path, "targets"]) };
  });
  if (goal.targets && requirements.every(({ targets }) => targets.length === 0)) {
    refuse([...path, "targets"], 'Only a predicate under "is" that relates things to others takes "targets".');
  }
  const ask = (key: keyof AuthoredGoal, predicate: string, targets: readonly Named[] = []): void => {
    requirements.push({ key, predicate: PREDICATES.get(predicate)!, targets });
  };
  const isOnFloor = meansFloor(goal.on, setting);
  if (isOnFloor) ask("on", "is_on_floor");
  else if (goal.on) ask("on", "is_on_top", furnitureIn(furniture, goal.on, inRooms, [...path, "on"]));
  if (goal.within) ask("within", "is_inside", furnitureIn(furniture, goal.within, inRooms, [...path, "within"]));
  if (inRooms && (isOnFloor || !(goal.on || goal.within)) && !goal.to) ask("in", "is_in_room", inRooms);
  if (goal.nextTo) ask("nextTo", "is_next_to", things.find(goal.nextTo, [...path, "nextTo"]));
  if (goal.to) ask("to", DELIVERED);
  if (requirements.length === 0)
    refuse(path, 'Say what must be so, with "on", "within", "in", "nextTo", "to" or "is".');
  return requirements;
}

function propositionsOf(goal: AuthoredGoal, setting: Setting, path: Path): [Proposition, Path][] {
  const { all, any, count, same, threshold } = goal;
  if (!all === !any) refuse(path, 'Say which things this is about, with one of "all" and "any".');
  if (all && count) refuse([...path, "count"], '"count" goes with "any". "all" means every one.');
  const [words, wordsPath] = [(all ?? any)!, [...path, all ? "all" : "any"]];
  let subjects = setting.things.find(words, wordsPath);
  if (goal.on || goal.within || goal.to || goal.in || goal.nextTo) {
    // A word such as "sofa" may stand for a load and for furniture, and only the load can be moved.
    const loads = subjects.filter((thing) => "isLoad" in thing && thing.isLoad);
    subjects = subjects.filter((thing) => !("room" in thing && loads.some((load) => load.class === thing.class)));
  }
  // Furniture cannot be moved, so "in" can only say which is meant.
  const narrows = goal.in && subjects.every((thing) => "room" in thing);
  const fixture = subjects.find((thing) => "room" in thing);
  if (fixture && (goal.on || goal.within || goal.to || (goal.in && !(narrows && (goal.is || goal.nextTo))))) {
    refuse(wordsPath, `${quote(fixture.name)} is furniture, which cannot be moved. Only what is under "objects" can.`);
  }
  if (narrows)
    subjects = furnitureIn(setting.furniture, words, setting.rooms.find(goal.in!, [...path, "in"]), wordsPath);
  const requirements = requirementsOf(narrows ? { ...goal, in: undefined } : goal, setting, path);
  const objects = namesOf(subjects);
  const number = all ? objects.length : (count ?? 1);
  if (number > objects.length) refuse([...path, "count"], `It asks for ${number}, out of only ${objects.length}.`);
  if (requirements.length > 1 && number < objects.length) {
    refuse(path, 'With "any", a goal asks one thing. Write a goal for each, and join them with "sameObjectsAs".');
  }
  if (same && requirements.every(({ targets }) => targets.length === 0)) {
    refuse([...path, "same"], "This goal names no places to be the same.");
  }
  if (threshold && !goal.to && requirements.every(({ predicate }) => predicate.threshold === undefined)) {
    refuse([...path, "threshold"], 'This goes with "nextTo", "to" or "is: together".');
  }
  return requirements.map(({ key, predicate, targets }) => {
    const { name, state, grouped } = predicate;
    const lacking = state && objects.find((object) => setting.states.get(object)?.[state] === undefined);
    if (lacking) {
      const remedy = `To give it one, say how it starts: "${lacking}: ${stateWord(state, false)}" under "states".`;
      refuse([...path, key], `${quote(lacking)} has no state ${state}. ${remedy}`);
    }
    const proposition = {
      predicate: name,
      ...(grouped ? { objects: [], number: 1, groups: [{ objects, number }] } : { objects, number }),
      targets: namesOf(targets),
      same: same && targets.length > 0,
      ...(threshold && predicate.threshold !== undefined && { threshold }),
    };
    return [proposition, [...path, key]];
  });
}

function dropOffOf(goals: readonly AuthoredGoal[], { rooms, furniture }: Setting): Goal["dropOff"] {
  let dropOff: Goal["dropOff"];
  const radius = goals.find(({ to, threshold }) => to && threshold)?.threshold ?? 3;
  goals.forEach((goal, index) => {
    if (!goal.to) return;
    const path = ["goal", index, "to"];
    const pieces = namesOf(furnitureIn(furniture, [goal.to], goal.in && rooms.find(goal.in, path), path));
    if (pieces.length > 1) refuse(path, `Deliveries go to one piece. Choose from: ${commaList(pieces)}.`);
    if (dropOff && (dropOff.furniture !== pieces[0] || (goal.threshold ?? radius) !== radius)) {
      refuse(path, `All deliveries go to one place, which here is within ${radius} m of ${quote(dropOff.furniture)}.`);
    }
    dropOff = { furniture: pieces[0]!, radius };
  });
  return dropOff;
}

function indexOf(goals: readonly AuthoredGoal[], word: string): number {
  return goals.findIndex(({ name }) => name !== undefined && keyOf(name) === keyOf(word));
}

/** The indices of the goals that a key of one goal names. */
function referredTo(
  goals: readonly AuthoredGoal[],
  index: number,
  key: "after" | (typeof COMPARISONS)[number][0],
): number[] {
  const path = ["goal", index, key];
  return (goals[index]![key] ?? []).map((word) => {
    const other = indexOf(goals, word);
    if (other === index) refuse(path, `${quote(word)} is this goal itself. Name another.`);
    if (other >= 0) return other;
    const known = goals.flatMap(({ name }) => name ?? []);
    return refuse(path, `No goal is named ${quote(word)}.${suggestion(word, known) || ' Give it that "name".'}`);
  });
}

function checkCycles(goals: readonly AuthoredGoal[], earlier: readonly (readonly number[])[]): void {
  const cleared = new Set<number>();
  const visit = (index: number, trail: readonly number[]): void => {
    if (trail.includes(index)) {
      const cycle = [...trail.slice(trail.indexOf(index)), index].map((each) => quote(goals[each]!.name!));
      refuse(["goal", trail.at(-1)!, "after"], `The order has a cycle: ${cycle.join(" after ")}. Remove one "after".`);
    }
    if (cleared.has(index)) return;
    for (const other of earlier[index]!) visit(other, [...trail, index]);
    cleared.add(index);
  };
  for (const index of goals.keys()) visit(index, []);
}

/** The goal and, for each of its propositions, the index of the entry that asks for it. */
export function goalOf(
  goals: readonly AuthoredGoal[],
  setting: Setting,
  origins: Origins,
): { goal: Omit<Goal, "endsOnSuccess">; entryOf: number[] } {
  const propositions: Proposition[] = [];
  const indices = goals.map((goal, index) => {
    if (goal.name && indexOf(goals, goal.name) < index) {
      refuse(["goal", index, "name"], `The name ${quote(goal.name)} is used twice. Rename one.`);
    }
    return propositionsOf(goal, setting, ["goal", index]).map(([proposition, path]) => {
      origins.note(["goal", "propositions", propositions.length], path);
      return propositions.push(proposition) - 1;
    });
  });
  const constraints: Goal["constraints"][number][] = [];
  const constrain = (constraint: Goal["constraints"][number], path: Path): void =>
    origins.note(["goal", "constraints", constraints.push(constraint) - 1], path);
  const earlier = goals.map((_, index) => referredTo(goals, index, "after"));
  checkCycles(goals, earlier);
  goals.forEach((_, index) => {
    const firsts = earlier[index]!.flatMap((other) => indices[other]!);
    const edges = firsts.flatMap((first) => indices[index]!.map((second) => [first, second] as const));
    if (edges.length > 0) constrain({ type: "order", edges }, ["goal", index, "after"]);
    for (const [key, type, list] of COMPARISONS) {
      const path = ["goal", index, key];
      const compared = (goal: number): number =>
        indices[goal]!.find((each) => propositions[each]![list].length > 0) ??
        refuse(path, `Both goals must name ${list === "targets" ? "places" : "single objects"} to compare.`);
      for (const other of referredTo(goals, index, key)) {
        constrain({ type, propositions: [compared(other), compared(index)], args: [list, list] }, path);
      }
    }
  });
  const lasting = goals.flatMap(({ lasts }, index) => (lasts ? indices[index]! : []));
  if (lasting.length > 0) constrain({ type: "terminal", propositions: lasting }, ["goal"]);
  origins.note(["goal"], ["goal"]);
  const dropOff = dropOffOf(goals, setting);
  const entryOf = indices.flatMap((own, entry) => own.map(() => entry));
  return { goal: { propositions, dependencies: [], constraints, ...(dropOff && { dropOff }) }, entryOf };
}
