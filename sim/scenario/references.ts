import { type Problem, quote, suggestion } from "../errors.js";
import { SKILLS } from "../skills/registry.js";
import type { House, Scenario } from "./schema.js";

type Path = Problem["path"];

function unknownName(kind: string, given: string, known: readonly string[], path: Path): Problem[] {
  if (known.includes(given)) return [];
  return [{ path, message: `There is no ${kind} named ${quote(given)}.${suggestion(given, known)}` }];
}

function repeatedNames(items: readonly { name: string }[], path: Path, taken: Set<string>): Problem[] {
  return items.flatMap(({ name }, index) => {
    if (taken.has(name)) {
      return [{ path: [...path, index, "name"], message: `The name ${quote(name)} is used twice. Rename one.` }];
    }
    taken.add(name);
    return [];
  });
}

const namesOf = (items: readonly { name: string }[]): string[] => items.map(({ name }) => name);

/** Names in a house that are repeated or lead nowhere. */
export function houseProblems({ rooms, doorways, furniture }: House): Problem[] {
  const taken = new Set<string>();
  const roomNames = namesOf(rooms);
  return [
    ...repeatedNames(rooms, ["house", "rooms"], taken),
    ...repeatedNames(furniture, ["house", "furniture"], taken),
    ...doorways.flatMap((doorway, i) =>
      doorway.rooms.flatMap((room, j) => unknownName("room", room, roomNames, ["house", "doorways", i, "rooms", j])),
    ),
    ...furniture.flatMap(({ room }, i) => unknownName("room", room, roomNames, ["house", "furniture", i, "room"])),
  ];
}

/** Names in the rest of a scenario that are repeated or lead nowhere, and counts that cannot be met. */
export function taskProblems({ house, objects, agents, goal }: Scenario): Problem[] {
  const furnitureNames = namesOf(house.furniture);
  const objectNames = namesOf(objects);
  const taken = new Set([...namesOf(house.rooms), ...furnitureNames]);
  const problems = [...repeatedNames(objects, ["objects"], taken), ...repeatedNames(agents, ["agents"], taken)];
  const skillNames = [...SKILLS.keys()];
  agents.forEach(({ skills }, i) => {
    problems.push(...skills.flatMap((skill, j) => unknownName("skill", skill, skillNames, ["agents", i, "skills", j])));
  });
  if (goal.dropOff) {
    problems.push(
      ...unknownName("furniture", goal.dropOff.furniture, furnitureNames, ["goal", "dropOff", "furniture"]),
    );
  }
  goal.propositions.forEach((proposition, i) => {
    const path = ["goal", "propositions", i];
    problems.push(
      ...proposition.objects.flatMap((name, j) => unknownName("object", name, objectNames, [...path, "objects", j])),
    );
    const listed = new Set(proposition.objects).size;
    if (proposition.number > listed) {
      problems.push({ path: [...path, "number"], message: `It asks for ${proposition.number} of ${listed} objects.` });
    }
    if (proposition.predicate === "is_delivered" && !goal.dropOff)
      problems.push({ path, message: "is_delivered needs goal.dropOff, to say where." });
  });
  return problems;
}
