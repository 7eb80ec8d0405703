// What each agent is told: the common instruction, and the secrets with their words. Every text is made only from what all
// of its readers know, with a random stream of its own, so that none gives away another's secret.

import { RESTING_GAP } from "../../sim/goal/scene.js";
import { Layout } from "../../sim/house/layout.js";
import { boxOf } from "../../sim/house/placement.js";
import { Random } from "../../sim/random.js";
import type { Path } from "../../sim/scenario/problem-list.js";
import type { Control, Goal, Scenario, SceneObject, Secret } from "../../sim/scenario/schema.js";
import { partOfGoal } from "../../sim/scenario/secrets.js";
import { instructionFor } from "../household/instruction.js";
import { type NameableObject, Naming } from "../household/wording/naming.js";
import { listed } from "../household/wording/phrases.js";
import { type Origins, refuse } from "./faults.js";
import type { Item } from "./objects.js";
import { type Authored, MAX_INSTRUCTION_LENGTH } from "./schema.js";
import type { Team } from "./team.js";

interface Source {
  readonly task: Authored;
  readonly team: Team;
  readonly items: readonly Item[];
  /** For each proposition, the index of its entry in the file's goal. */
  readonly entryOf: readonly number[];
}

/** A secret, and the place in the file that makes it one. */
type Found = readonly [Secret, Path];

const ALL_SECRET = "There is work to do in the house, and not everyone has been told what it is.";
const PART_SECRET = "There is more to do, which not everyone has been told.";

/** The room where an object starts, and then the furniture that it is on or in, if any. */
function startOf({ house }: Scenario, { position: [x, y, z], within }: SceneObject): string[] {
  const piece = house.furniture.find((each) =>
    within
      ? each.name === within
      : Math.abs(boxOf(each).top - y) < RESTING_GAP && y > 0 && boxOf(each).distanceTo(x, z) === 0,
  );
  return piece ? [piece.room, piece.name] : [house.rooms[Layout.of(house).plan.roomAt(x, z)]!.name];
}

/** The sets of propositions that one rule of a goal joins. */
const joinedBy = ({ constraints }: Goal): (readonly number[])[] =>
  constraints.flatMap((rule): readonly (readonly number[])[] =>
    rule.type === "order" ? rule.edges : rule.type === "terminal" ? [] : [rule.propositions],
  );

class Teller {
  private readonly knowers: readonly (readonly string[])[];
  private readonly objects: readonly (SceneObject & NameableObject)[];

  constructor(
    private readonly scenario: Scenario,
    private readonly source: Source,
  ) {
    const { task, team, entryOf, items } = source;
    this.knowers = entryOf.map((entry) => team.knowersOf(task.goal, "goal", entry));
    this.objects = scenario.objects.map((object, index) => ({
      ...object,
      isAlsoFurniture: items[index]!.isLoad && scenario.house.furniture.some((piece) => piece.class === object.class),
    }));
  }

  instruction(): string {
    const { task, team } = this.source;
    if (typeof task.instruction === "string") return task.instruction;
    const open = [...this.knowers.keys()].filter((index) => this.knowers[index]!.length === team.size);
    if (open.length === 0) return ALL_SECRET;
    const text =
      this.wordsFor(open, this.objects, this.stream()) + (open.length < this.knowers.length ? ` ${PART_SECRET}` : "");
    return (
      this.limited(
        text,
        team.members.map(({ name }) => name),
      ) ?? ALL_SECRET
    );
  }

  /** One secret for each set of agents that alone know some goals, or alone know a rule that joins goals. */
  goals(): Found[] {
    const { task, team, entryOf, items } = this.source;
    const groups = new Map<string, { knownTo: readonly string[]; worded: Set<number> }>();
    for (const set of [...this.knowers.map((_, index) => [index]), ...joinedBy(this.scenario.goal)]) {
      const knownTo = this.knowers[set[0]!]!.filter((name) =>
        set.every((index) => this.knowers[index]!.includes(name)),
      );
      // A rule that nobody knows is reported when the scenario is checked.
      if (knownTo.length === 0 || knownTo.length === team.size) continue;
      const group = groups.get(`${knownTo}`) ?? { knownTo, worded: new Set() };
      for (const index of set) group.worded.add(index);
      groups.set(`${knownTo}`, group);
    }
    // Telling objects apart by where they start would show something of those whose start is a secret.
    const hidden = new Set(items.filter(({ entry }) => task.objects[entry]!.knownTo).map((item) => item.class));
    const objects =
      groups.size === 0
        ? []
        : this.objects.map((object) =>
            hidden.has(object.class) ? object : { ...object, from: startOf(this.scenario, object) },
          );
    return [...groups].map(([key, { knownTo, worded }]) => {
      const indices = [...worded].sort((a, b) => a - b);
      const propositions = indices.filter((index) => `${this.knowers[index]}` === key);
      const words = this.wordsFor(indices, objects, this.stream(...knownTo));
      const text = this.limited(`${this.onlyKnownTo(knownTo)} this part of the task: ${words}`, knownTo);
      const secret = { knownTo, ...(text && { text }), ...(propositions.length > 0 && { propositions }) };
      return [secret, ["goal", entryOf[propositions[0] ?? indices[0]!]!, "knownTo"]];
    });
  }

  places(): Found[] {
    const { task, team, items } = this.source;
    return items.flatMap(({ name, entry }, index): Found[] => {
      if (!task.objects[entry]!.knownTo) return [];
      const object = this.objects[index]!;
      const knownTo = team.knowersOf(task.objects, "objects", entry);
      const naming = new Naming(this.scenario.house, this.objects, this.stream("place", name));
      const [room, piece] = startOf(this.scenario, object);
      const place = piece
        ? `${object.within ? "inside" : "on"} ${naming.any([piece])}`
        : `on the floor in ${naming.any([room!])}`;
      const opening = knownTo.length < team.size ? `${this.onlyKnownTo(knownTo)} that` : "At the start,";
      return [
        [
          { knownTo, text: `${opening} ${naming.any([name])} is ${place}.`, places: [name] },
          ["objects", entry, "knownTo"],
        ],
      ];
    });
  }

  links(): Found[] {
    const { task, team } = this.source;
    return (this.scenario.controls ?? []).flatMap((control, index): Found[] => {
      const knownTo = team.knowersOf(task.controls, "controls", index);
      if (knownTo.length === team.size) return [];
      const text = `${this.onlyKnownTo(knownTo)} that ${control.name} ${this.effectOf(control)}.`;
      return [[{ knownTo, text, controls: [control.name] }, ["controls", index, "knownTo"]]];
    });
  }

  private effectOf({ name, target }: Control): string {
    if (target === undefined) return "does nothing";
    const { house, doors } = this.scenario;
    const naming = new Naming(house, this.objects, this.stream("link", name));
    const door = doors?.find((each) => each.name === target);
    if (!door) return `works ${naming.any([target])}`;
    return `opens the door between ${listed(house.doorways[door.doorway]!.rooms.map((room) => naming.any([room])))}`;
  }

  private onlyKnownTo(knownTo: readonly string[]): string {
    return `Only ${knownTo.length === 1 ? "you" : listed(knownTo)} know`;
  }

  private stream(...purpose: string[]): Random {
    return Random.of("authored", this.source.task.seed, "words", ...purpose);
  }

  private wordsFor(propositions: readonly number[], objects: readonly NameableObject[], random: Random): string {
    const { house, goal } = this.scenario;
    return instructionFor({ house, objects, goal: partOfGoal(goal, propositions) }, random, "train");
  }

  /** A text, if it is short enough. One that is too long is refused, unless all its readers have instructions of their own. */
  private limited(text: string, readers: readonly string[]): string | undefined {
    if (text.length <= MAX_INSTRUCTION_LENGTH) return text;
    if (this.scenario.agents.every(({ name, instruction }) => instruction || !readers.includes(name))) return undefined;
    const whose = readers.length < this.source.team.size ? ` for ${listed(readers)}` : "";
    return refuse(
      ["goal"],
      `In words, this goal is over ${MAX_INSTRUCTION_LENGTH} characters. Write a shorter "instruction"${whose}.`,
    );
  }
}

/** The instruction and the secrets of a scenario that is otherwise complete. */
export function worded(
  scenario: Scenario,
  source: Source,
  origins: Origins,
): Pick<Scenario, "instruction" | "secrets"> {
  const teller = new Teller(scenario, source);
  const found = [...teller.goals(), ...teller.places(), ...teller.links()];
  for (const [index, [, path]] of found.entries()) origins.note(["secrets", index], path);
  return { instruction: teller.instruction(), ...(found.length > 0 && { secrets: found.map(([secret]) => secret) }) };
}
