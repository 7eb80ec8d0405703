// The class and the starting states of each stand-in.
import { PREDICATES } from "../../sim/goal/predicates.js";
import { minBy } from "../../sim/math.js";
import type { Random } from "../../sim/random.js";
import { ITEM_CLASSES, ITEMS, type ItemClass, type ItemKind } from "../catalogue/items.js";
import type { SourceEpisode } from "./episode.js";
import { subjectsOf } from "./goal.js";
import { flagOf } from "./needs.js";
import type { Solution } from "./solution.js";

const STATES = ["is_clean", "is_filled", "is_powered_on"];
/** Balls roll away from where they are put. */
const STEADY = ITEM_CLASSES.filter((name) => ITEMS[name].body.shape === "box");
const LONGEST_FIRST = ITEM_CLASSES.toSorted((a, b) => b.length - a.length);

function statesAsked({ logic }: SourceEpisode, handle: string): string[] {
  return logic.propositions.flatMap(({ predicate, objects }) =>
    objects.includes(handle) ? (PREDICATES.get(predicate)!.state ?? []) : [],
  );
}

/** The class that a name such as `laptop` or `Laptop_21` holds as whole words. */
function classNamedIn(kind: string): ItemClass | undefined {
  const padded = `_${kind.toLowerCase().replace(/[^a-z0-9]+/g, "_")}_`;
  return LONGEST_FIRST.find((name) => padded.includes(`_${name}_`));
}

/** Objects of one kind get one class: their own if the catalogue has it, or else one that allows the states asked for. */
export function chooseClasses(episode: SourceEpisode, random: Random): Map<string, ItemClass> {
  const asked = new Map<string, string[]>();
  for (const [handle, { kind }] of episode.objects) {
    asked.set(kind, [...(asked.get(kind) ?? []), ...statesAsked(episode, handle)]);
  }
  const allows = (name: ItemClass, kind: string): boolean =>
    asked.get(kind)!.every((state) => (ITEMS[name].states as readonly string[]).includes(state));
  const classes = new Map<string, ItemClass>();
  for (const kind of asked.keys()) {
    const named = classNamedIn(kind);
    if (named && (named === kind || allows(named, kind))) classes.set(kind, named);
  }
  const used = new Set(classes.values());
  for (const kind of asked.keys()) {
    if (classes.has(kind)) continue;
    const able = STEADY.filter((name) => allows(name, kind));
    const fresh = able.filter((name) => !used.has(name));
    const name = random.pick(fresh.length > 0 ? fresh : able);
    classes.set(kind, name);
    used.add(name);
  }
  return new Map([...episode.objects].map(([handle, { kind }]) => [handle, classes.get(kind)!]));
}

/** The opposite of what the goal first wants, unless no skill could then bring that about. */
function unmetValue(episode: SourceEpisode, { stages }: Solution, handle: string, state: string): boolean {
  const { propositions } = episode.logic;
  const asking = [...propositions.keys()].filter(
    (i) => flagOf(propositions[i]!.predicate)[0] === state && subjectsOf(propositions[i]!).includes(handle),
  );
  const first = minBy(asking, (i) => stages[i]!);
  if (first === undefined || state === "is_clean") return false;
  // Only what can be held can be poured out.
  if (state === "is_filled" && !episode.objects.has(handle)) return false;
  return !flagOf(propositions[first]!.predicate)[1];
}

/** The states that a stand-in has: those of its class, and any that the episode lists or asks for. */
export function startingStates(
  episode: SourceEpisode,
  solution: Solution,
  handle: string,
  item?: ItemKind,
): Record<string, boolean> {
  const given = (state: string): boolean | undefined => episode.states?.get(state)?.get(handle);
  const had = [...(item?.states ?? []), ...statesAsked(episode, handle)];
  return Object.fromEntries(
    STATES.filter((state) => had.includes(state) || given(state) !== undefined).map((state) => [
      state,
      episode.states ? (given(state) ?? false) : unmetValue(episode, solution, handle, state),
    ]),
  );
}
