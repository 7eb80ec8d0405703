// How objects and furniture start: as the file says, and otherwise dirty, empty, switched off and closed.
import { quote, suggestion } from "../../sim/errors.js";
import { PREDICATES } from "../../sim/goal/predicates.js";
import type { Path } from "../../sim/scenario/problem-list.js";
import { traitsOf } from "../catalogue/furniture.js";
import { commaList, PLUGIN_ADVICE, refuse } from "./faults.js";
import type { Piece } from "./furniture.js";
import { type Directory, keyOf } from "./names.js";
import type { Item } from "./objects.js";
import type { Authored } from "./schema.js";

export type States = Map<string, Record<string, boolean>>;

const OPPOSITES = new Map([
  ["is_clean", "dirty"],
  ["is_filled", "empty"],
  ["is_powered_on", "powered_off"],
  ["is_open", "closed"],
]);

/** "clean" or "dirty"; for a plugin's is_wet, "wet" or "not_wet". */
export function stateWord(state: string, value: boolean): string {
  const word = state.replace(/^is_/, "");
  return value ? word : (OPPOSITES.get(state) ?? `not_${word}`);
}

function meaningOf(word: string, path: Path): readonly [state: string, value: boolean] {
  const states = new Set([...OPPOSITES.keys(), ...[...PREDICATES.values()].flatMap(({ state }) => state ?? [])]);
  const meanings = new Map(
    [...states].flatMap((state) => [true, false].map((value) => [stateWord(state, value), [state, value] as const])),
  );
  const known = [...meanings.keys()];
  return (
    meanings.get(keyOf(word).replace(/^is_/, "")) ??
    refuse(
      path,
      `There is no state ${quote(word)}.${suggestion(word, known)} Choose from: ${commaList(known)}. ${PLUGIN_ADVICE}`,
    )
  );
}

function defaultStates({ class: kind, opens }: Piece): string[] {
  const { cleanable, switchable } = traitsOf(kind);
  return [opens && "is_open", cleanable && "is_clean", switchable && "is_powered_on"].filter(
    (state) => !!state,
  ) as string[];
}

export function statesOf(
  task: Authored,
  items: readonly Item[],
  pieces: readonly Piece[],
  all: Directory<Item | Piece>,
): States {
  const states: States = new Map();
  const start = (name: string, own: readonly string[]): void => {
    if (own.length > 0) states.set(name, Object.fromEntries(own.map((state) => [state, false])));
  };
  const set = (things: readonly (Item | Piece)[], words: readonly string[], path: Path): void => {
    const given = new Map<string, boolean>();
    for (const [state, value] of words.map((word) => meaningOf(word, path))) {
      if (given.get(state) === !value) {
        refuse(path, `It cannot be both ${stateWord(state, true)} and ${stateWord(state, false)}. Remove one.`);
      }
      given.set(state, value);
    }
    for (const thing of things) {
      if (given.has("is_open") && !("opens" in thing && thing.opens)) {
        refuse(path, `${quote(thing.name)} does not open. Only furniture with "opens: true" does.`);
      }
      states.set(thing.name, { ...states.get(thing.name), ...Object.fromEntries(given) });
    }
  };
  for (const piece of pieces) start(piece.name, defaultStates(piece));
  for (const item of items) start(item.name, item.states);
  for (const [word, words] of Object.entries(task.states))
    set(all.find([word], ["states", word]), words, ["states", word]);
  const setOwn = (
    things: readonly (Item | Piece)[],
    entries: readonly { is?: string[] | undefined }[],
    path: Path,
  ): void =>
    entries.forEach(({ is }, index) => {
      if (is)
        set(
          things.filter(({ entry }) => entry === index),
          is,
          [...path, index, "is"],
        );
    });
  setOwn(pieces, task.house.furniture, ["house", "furniture"]);
  setOwn(items, task.objects, ["objects"]);
  return states;
}
