// Checkers for household tasks. Each returns what it finds wrong.
import { FURNITURE } from "../../scenarios/catalogue/furniture.js";
import { ITEM_CLASSES } from "../../scenarios/catalogue/items.js";
import { pluralOf, singularOf } from "../../scenarios/catalogue/words.js";
import { PHRASES } from "../../scenarios/household/wording/phrases.js";
import { Episode } from "../../sim/episode.js";
import { boxOf } from "../../sim/house/placement.js";
import type { House, Proposition, Scenario, SceneObject } from "../../sim/scenario/schema.js";
import { TASK_CHECKS } from "./faults.js";

export function supportOf({ furniture }: House, { position: [x, y, z] }: SceneObject): string | undefined {
  return furniture.find(
    (piece) => piece.solid && Math.abs(boxOf(piece).top - y) < 0.002 && boxOf(piece).distanceTo(x, z) === 0,
  )?.name;
}

export const namedIn = ({ objects, targets, groups = [] }: Proposition): string[] => [
  ...objects,
  ...targets,
  ...groups.flatMap((group) => group.objects),
];

const inTheOpen = (task: Scenario): Scenario => ({ ...task, objects: task.objects.filter(({ within }) => !within) });

const STATE_OF: Record<string, string> = {
  is_clean: "is_clean",
  is_filled: "is_filled",
  is_empty: "is_filled",
  is_powered_on: "is_powered_on",
  is_powered_off: "is_powered_on",
};

export const SCENE_CHECKS = {
  unreachableObjects: (task) => TASK_CHECKS.unreachableObjects(inTheOpen(task)),
  unsupportedObjects: (task) => TASK_CHECKS.unsupportedObjects(inTheOpen(task)),
  buriedObjects: (task) => TASK_CHECKS.buriedObjects(inTheOpen(task)),
  overlappingObjects: (task) => TASK_CHECKS.overlappingObjects(inTheOpen(task)),
  badStarts: (task) => TASK_CHECKS.badStarts(inTheOpen(task)),

  /** With gates and constraints taken off, so that they hide nothing. */
  metAtStart(task) {
    const bare = { ...task, goal: { ...task.goal, dependencies: [], constraints: [] } };
    const { progress } = new Episode(bare, { record: false }).result;
    return progress > 0 ? [`progress ${progress}`] : [];
  },

  missingStates: ({ goal, states }) =>
    goal.propositions.flatMap(({ predicate, objects }) =>
      objects.filter((name) => STATE_OF[predicate] && states[name]?.[STATE_OF[predicate]] === undefined),
    ),

  /** Each piece of a choice must do, whatever else is put there. A thing is given a square of 0.3 m. */
  crowdedTargets({ house, objects, goal }) {
    const placements = goal.propositions.filter(({ predicate }) => predicate === "is_on_top");
    const apart = goal.constraints.flatMap((rule) => (rule.type === "different" ? rule.propositions.slice(1) : []));
    return house.furniture
      .filter(({ name, size }) => {
        const coming = placements
          .filter((one) => one.targets.includes(name) && !apart.includes(goal.propositions.indexOf(one)))
          .reduce((sum, { number }) => sum + number, 0);
        const there = coming > 0 ? objects.filter((object) => supportOf(house, object) === name).length : 0;
        return coming + there > Math.floor(size[0] / 0.299) * Math.floor(size[2] / 0.299);
      })
      .map(({ name }) => name);
  },
} satisfies Record<string, (task: Scenario) => string[]>;

const ROOM_TYPES = ["kitchen", "living_room", "bedroom", "office", "dining_room", "bathroom", "hallway"];
const GENERAL = ["table", "lamp"];
const NOUNS = new Map(
  [...ITEM_CLASSES, ...Object.keys(FURNITURE), ...ROOM_TYPES, ...GENERAL].flatMap((kind) =>
    [singularOf(kind), pluralOf(kind), kind].map((words) => [words, kind] as const),
  ),
);
// The bare class "can" is left out: it is only ever the verb.
const NOUN = new RegExp(
  `\\b(${[...NOUNS.keys()]
    .filter((words) => words !== "can")
    .sort((a, b) => b.length - a.length)
    .join("|")})(?:_\\d+)?\\b`,
  "g",
);

const kindsSaid = (text: string): Set<string> =>
  new Set([...text.matchAll(NOUN)].map(([, words]) => NOUNS.get(words!)!));

/** For each thing in the goal, the words that could stand for it; and the rooms that could be given to place one. */
function kindsMeant({ house, objects, goal }: Scenario): { needed: string[][]; allowed: Set<string> } {
  const names = new Set(goal.propositions.flatMap(namedIn));
  const pieces = house.furniture.filter(({ name }) => names.has(name));
  const needed = [
    ...objects.filter(({ name }) => names.has(name)).map((object) => [object.class]),
    ...house.rooms.filter(({ name }) => names.has(name)).map(({ type }) => [type]),
    ...pieces.map((piece) => [piece.class, ...GENERAL.filter((noun) => piece.class.endsWith(`_${noun}`))]),
  ];
  const rooms = house.rooms.filter(({ name }) => pieces.some(({ room }) => room === name));
  return { needed, allowed: new Set([...needed.flat(), ...rooms.map(({ type }) => type)]) };
}

const has = (predicate: string) => (task: Scenario) =>
  task.goal.propositions.some((one) => one.predicate === predicate);
const tied = (type: string) => (task: Scenario) => task.goal.constraints.some((rule) => rule.type === type);

/** Words that must be there if, and only if, the goal is so. */
const CUES: Record<string, [RegExp, (task: Scenario) => boolean]> = {
  clean: [/\b(wash|clean|wipe|rinse)\b/i, has("is_clean")],
  fill: [/\b(fill|run water)\b/i, has("is_filled")],
  empty: [/\b(empty|pour|drain)\b/i, has("is_empty")],
  on: [/\b(turn|switch|power) (it |them )?(on|up)\b/i, has("is_powered_on")],
  off: [/\b(turn|switch|shut) (it |them )?(off|down)\b/i, has("is_powered_off")],
  floor: [/\bon the floor\b(?! lamp)/, has("is_on_floor")],
  near: [/\b(next to|beside|alongside|side by side|adjacent)\b/, has("is_next_to")],
  cluster: [/\btogether\b/, has("is_clustered")],
  same: [/\bsame\b/, (task) => tied("same")(task) || task.goal.propositions.some(({ same }) => same)],
  different: [/\bdifferent\b/, tied("different")],
  order: [
    /\b(first|then|after that|subsequently|to start|to begin)\b/i,
    (task) => tied("order")(task) || task.goal.dependencies.some(({ relation }) => relation === "after_satisfied"),
  ],
};

const COUNTS = ["", "one", "two", "three"];

export const WORDING_CHECKS = {
  unsaidThings(task) {
    const said = kindsSaid(task.instruction);
    return kindsMeant(task).needed.flatMap((kinds) => (kinds.some((kind) => said.has(kind)) ? [] : [kinds[0]!]));
  },

  strayThings(task) {
    const { allowed } = kindsMeant(task);
    return [...kindsSaid(task.instruction)].filter((kind) => !allowed.has(kind));
  },

  wrongCues: (task) =>
    Object.entries(CUES).flatMap(([cue, [words, isMeant]]) =>
      words.test(task.instruction) === isMeant(task) ? [] : [cue],
    ),

  wrongCounts: ({ goal, objects, instruction }) =>
    goal.propositions.flatMap(({ objects: names, number }) => {
      const kind = objects.find(({ name }) => name === names[0])?.class;
      if (!kind) return [];
      const total = COUNTS[names.length];
      const several =
        number < names.length
          ? `${COUNTS[number]} of the( ${total})?`
          : `(the ${total}|all ${total}${number === 2 ? "|both" : ""})`;
      const words = names.length === 1 ? `the ${singularOf(kind)}` : `${several} ${pluralOf(kind)}`;
      return new RegExp(`(?<!(one|two) of )\\b${words}\\b`).test(instruction) ? [] : [kind];
    }),
} satisfies Record<string, (task: Scenario) => string[]>;

/** For each phrasing that is kept for the test split, a pattern that finds it. */
export const TEST_ONLY = Object.values(PHRASES).flatMap(({ testOnly }) =>
  testOnly.map((template) => {
    const [, verb, particle] = /^(\w+) # (up|down)$/.exec(template) ?? [];
    const pattern = verb ? `${verb} (it |them )?${particle}` : template.replace(/[.?]$/, "").replace(/[#@]/g, "[^.?]+");
    return new RegExp(`\\b${pattern}`, "i");
  }),
);
