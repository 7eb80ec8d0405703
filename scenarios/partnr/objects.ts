// The class and the starting states of each stand-in.
import { quote } from "../../sim/errors.js";
import { PREDICATES } from "../../sim/goal/predicates.js";
import { minBy } from "../../sim/math.js";
import type { Random } from "../../sim/random.js";
import { ITEM_CLASSES, ITEMS, type ItemTraits, traitsFor } from "../catalogue/items.js";
import { box } from "../catalogue/objects.js";
import { PARTNR_ITEMS } from "../catalogue/partnr.js";
import { asClass, type SourceEpisode, STATES } from "./episode.js";
import { subjectsOf } from "./goal.js";
import { assetOf, type Warn } from "./initial-state.js";
import { flagOf } from "./needs.js";
import type { Solution } from "./solution.js";

/** Every class of object that an import knows. */
export const CATALOGUE: ReadonlyMap<string, ItemTraits> = new Map(Object.entries({ ...ITEMS, ...PARTNR_ITEMS }));
/** The properties of an object whose class the episode names and the catalogue lacks. */
const DEFAULT_TRAITS = traitsFor(box([0.12, 0.1, 0.12], 0.3));
/** The classes drawn for an object of unknown class. Balls are left out, since they roll away from where they are put. */
const BOX_SHAPED = ITEM_CLASSES.filter((name) => ITEMS[name].body.shape === "box");
/** The classes drawn for an object of unknown class that the goal puts things on or in. */
const RECEPTACLES = { on: ["tray", "plate", "dish"], within: ["basket", "box", "bowl"] };
const LONGEST_FIRST = [...CATALOGUE.keys()].sort((a, b) => b.length - a.length);

function statesAsked({ logic }: SourceEpisode, handle: string): string[] {
  return logic.propositions.flatMap(({ predicate, objects }) =>
    objects.includes(handle) ? (PREDICATES.get(predicate)!.state ?? []) : [],
  );
}

/** The catalogue's class that a name such as `Laptop_21` or `desk_lamp` holds as whole words. */
function classNamedIn(text: string): string | undefined {
  const padded = `_${text}_`;
  return LONGEST_FIRST.find((name) => padded.includes(`_${name}_`));
}

export function traitsOfClass(name: string): ItemTraits {
  return CATALOGUE.get(name) ?? CATALOGUE.get(classNamedIn(name) ?? "") ?? DEFAULT_TRAITS;
}

/**
 * An object keeps the class that the episode gives it. Otherwise all copies of its asset get one class that allows the
 * states asked for: the one in the asset's name if that will do, or else a seeded one that nothing else has.
 */
export function chooseClasses(episode: SourceEpisode, random: Random, warn: Warn): Map<string, string> {
  const classes = new Map<string, string>();
  const copies = new Map<string, string[]>();
  for (const [handle, { class: given }] of episode.objects) {
    const asset = assetOf(handle);
    if (!given) copies.set(asset, [...(copies.get(asset) ?? []), handle]);
    else classes.set(handle, given);
    if (given && !CATALOGUE.has(given)) warn(`The class ${quote(given)} is not in the catalogue: its size is a guess.`);
  }
  const allows = (name: string, handles: readonly string[]): boolean => {
    const states: readonly string[] = CATALOGUE.get(name)!.states;
    return handles.every((handle) => statesAsked(episode, handle).every((state) => states.includes(state)));
  };
  for (const [asset, handles] of copies) {
    const twin = [...episode.objects].find(([handle, object]) => object.class && assetOf(handle) === asset);
    const named = classNamedIn(asClass(asset, Infinity));
    const name = twin?.[1].class ?? (named && (named === asset || allows(named, handles)) ? named : undefined);
    if (name) for (const handle of handles) classes.set(handle, name);
  }
  for (const handles of copies.values()) {
    if (classes.has(handles[0]!)) continue;
    const [holds] = handles.flatMap((handle) => episode.objects.get(handle)!.holds ?? []);
    const able = holds ? RECEPTACLES[holds.receptacle] : BOX_SHAPED.filter((name) => allows(name, handles));
    const used = new Set(classes.values());
    const unused = able.filter((name) => !used.has(name));
    const name = random.pick<string>(unused.length > 0 ? unused : able);
    for (const handle of handles) classes.set(handle, name);
  }
  return new Map([...episode.objects.keys()].map((handle) => [handle, classes.get(handle)!]));
}

/** A starting value for a state: the opposite of what the goal first wants, unless no skill could then change it. */
function unmetValue(episode: SourceEpisode, { stages }: Solution, handle: string, state: string): boolean {
  const { propositions } = episode.logic;
  const asking = [...propositions.keys()].filter(
    (i) => flagOf(propositions[i]!.predicate)[0] === state && subjectsOf(propositions[i]!).includes(handle),
  );
  const first = minBy(asking, (i) => stages[i]!);
  if (first === undefined || state === "is_clean") return false;
  // Furniture starts empty, because only an object in hand can be poured out.
  if (state === "is_filled" && !episode.objects.has(handle)) return false;
  return !flagOf(propositions[first]!.predicate)[1];
}

/** The states that a stand-in has: those of its class, and any that the episode lists or asks for. */
export function startingStates(
  episode: SourceEpisode,
  solution: Solution,
  handle: string,
  item?: ItemTraits,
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
