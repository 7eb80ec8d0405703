import { type Problem, quote } from "../errors.js";
import { checkLists, checkPredicates, checkSize } from "../goal/check-propositions.js";
import { checkRules } from "../goal/check-rules.js";
import { Names } from "../scenario/names.js";
import { type Path, ProblemList } from "../scenario/problem-list.js";
import type { House, Scenario } from "../scenario/schema.js";
import { SKILLS } from "../skills/registry.js";
import { RULES } from "../skills/rules.js";
import { checkBarrierNames, checkBarrierPlaces } from "./barriers.js";
import { checkSecretNames, checkSecretsPlayable } from "./secrets.js";

type NamedItems = readonly { readonly name: string }[];

/** Reports each item whose name is in `seen` or `isTaken`, and adds the names to `seen`. */
function checkRepeats(
  items: NamedItems,
  path: Path,
  seen: Set<string>,
  found: ProblemList,
  isTaken = (_: string) => false,
) {
  items.forEach(({ name }, index) => {
    if (seen.has(name) || isTaken(name)) {
      found.add([...path, index, "name"], `The name ${quote(name)} is used twice. Rename one.`);
    }
    seen.add(name);
  });
}

/** Finds repeated names in a house, and references to rooms that do not exist. */
export function houseProblems({ rooms, doorways, furniture }: House): Problem[] {
  const found = new ProblemList();
  const roomNames = new Set<string>();
  checkRepeats(rooms, ["house", "rooms"], roomNames, found);
  checkRepeats(furniture, ["house", "furniture"], new Set(roomNames), found);
  const checkRoom = (room: string, ...path: Path): void => {
    if (!roomNames.has(room)) found.addUnknown(["house", ...path], "room", room, roomNames);
  };
  for (const [i, doorway] of doorways.entries()) {
    for (const [j, room] of doorway.rooms.entries()) checkRoom(room, "doorways", i, "rooms", j);
  }
  for (const [i, { room }] of furniture.entries()) checkRoom(room, "furniture", i, "room");
  return found.problems;
}

function checkStarts({ objects, states }: Scenario, names: Names, found: ProblemList): void {
  objects.forEach(({ within, receptacle, capacity }, i) => {
    if (receptacle && capacity === 0) found.add(["objects", i, "capacity"], "A receptacle needs a capacity above 0.");
    if (within === undefined) return;
    const path = ["objects", i, "within"];
    const piece = names.furniture.get(within);
    if (!piece) found.addUnknown(path, "furniture", within, names.furniture.keys());
    else if (!piece.opens) found.add(path, `${quote(within)} does not open. Give it "opens: true".`);
  });
  for (const [name, own] of Object.entries(states)) {
    if (!names.objects.has(name) && !names.furniture.has(name)) {
      found.addUnknown(["states", name], "object or furniture", name, names.things());
    } else if (own.is_open !== undefined && !names.furniture.get(name)?.opens) {
      found.add(["states", name, "is_open"], `${quote(name)} does not open. Only furniture with "opens: true" does.`);
    }
  }
}

function checkHears({ agents }: Scenario, found: ProblemList): void {
  const team = agents.map(({ name }) => name);
  agents.forEach(({ name, hears = [] }, i) => {
    hears.forEach((speaker, j) => {
      const path = ["agents", i, "hears", j];
      if (!team.includes(speaker)) found.addUnknown(path, "agent", speaker, team);
      else if (speaker === name) found.add(path, `List the partners that ${quote(name)} hears, without itself.`);
    });
  });
}

/** Finds the faults outside the house that do not depend on plugins. A scenario that is only watched needs no other check. */
export function referenceProblems(scenario: Scenario): Problem[] {
  const { objects, agents, goal } = scenario;
  const found = new ProblemList();
  const names = new Names(scenario);
  const seen = new Set<string>();
  const isInHouse = (name: string): boolean => names.furniture.has(name) || names.rooms.has(name);
  checkRepeats(objects, ["objects"], seen, found, isInHouse);
  checkRepeats(agents, ["agents"], seen, found, isInHouse);
  checkRepeats(scenario.doors ?? [], ["doors"], seen, found, isInHouse);
  checkRepeats(scenario.controls ?? [], ["controls"], seen, found, isInHouse);
  checkBarrierNames(scenario, names, found);
  checkStarts(scenario, names, found);
  checkSecretNames(scenario, names, found);
  checkHears(scenario, found);
  if (goal.dropOff && !names.furniture.has(goal.dropOff.furniture)) {
    found.addUnknown(["goal", "dropOff", "furniture"], "furniture", goal.dropOff.furniture, names.furniture.keys());
  }
  if (checkSize(goal, found)) {
    checkLists(goal, names, found);
    checkRules(goal, found);
  }
  return found.problems;
}

/** Skills, rules and predicates that are not loaded, and propositions that do not suit their predicates. */
export function registryProblems(scenario: Scenario): Problem[] {
  const found = new ProblemList();
  scenario.agents.forEach(({ skills }, i) => {
    skills.forEach((skill, j) => {
      if (!SKILLS.has(skill)) found.addUnknown(["agents", i, "skills", j], "skill", skill, SKILLS.keys());
    });
  });
  scenario.rules?.forEach((rule, i) => {
    if (RULES.size === 0)
      found.add(["rules", i], `There is no rule named ${quote(rule)}. Load the plugin that adds it.`);
    else if (!RULES.has(rule)) found.addUnknown(["rules", i], "rule", rule, RULES.keys());
  });
  // A goal that is too big is reported by referenceProblems.
  if (checkSize(scenario.goal, new ProblemList())) checkPredicates(scenario, new Names(scenario), found);
  return found.problems;
}

/** All that stops a scenario, apart from its house, from being played. */
export function taskProblems(scenario: Scenario): Problem[] {
  const found = new ProblemList();
  checkSecretsPlayable(scenario, found);
  const references = referenceProblems(scenario);
  if (references.length === 0) checkBarrierPlaces(scenario, found);
  return [...references, ...registryProblems(scenario), ...found.problems];
}
