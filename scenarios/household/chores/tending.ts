import type { Furniture } from "../../../sim/scenario/schema.js";
import { traitsOf } from "../../catalogue/furniture.js";
import { ITEMS, type ItemState } from "../../catalogue/items.js";
import { type GoalDraft, type ObjectSet, totalWanted } from "../draft.js";
import { about, askToPlace, type Chore, drawObjectSets } from "./moving.js";

/** A change of state that a goal can ask for. Only the human has the skills for these. */
interface RequiredChange {
  predicate: string;
  state: ItemState;
  from: boolean;
}

export const CLEAN: RequiredChange = { predicate: "is_clean", state: "is_clean", from: false };
export const FILL: RequiredChange = { predicate: "is_filled", state: "is_filled", from: false };
export const EMPTY: RequiredChange = { predicate: "is_empty", state: "is_filled", from: true };
export const SWITCH_ON: RequiredChange = { predicate: "is_powered_on", state: "is_powered_on", from: false };
export const SWITCH_OFF: RequiredChange = { predicate: "is_powered_off", state: "is_powered_on", from: true };

/** Whether a chore's first part must be done before its second. */
export type Ordering = "ordered" | "unordered";

/** How often items that are to be cleaned must also be filled, if they can be. */
const REFILL_CHANCE = 0.3;

function askToChange(draft: GoalDraft, objectSet: ObjectSet, { predicate, state, from }: RequiredChange): number {
  objectSet.states[state] = from;
  return draft.ask({ predicate, ...about(objectSet) });
}

function askOfFurniture(
  draft: GoalDraft,
  pieces: readonly Furniture[],
  { predicate, state, from }: RequiredChange,
): number {
  for (const { name } of pieces) draft.fixtureStates.set(name, { [state]: from });
  return draft.ask({ predicate, objects: pieces.map(({ name }) => name), number: pieces.length });
}

/** A chore that changes the state of some objects, and puts them somewhere. */
export const prepareAndPlace =
  (change: RequiredChange, ordering: Ordering): Chore =>
  (draft, theme) => {
    const { random } = draft;
    // A `same` constraint can track only one chosen object, so a class must have one of its objects wanted, or all.
    const objectSets = drawObjectSets(draft, theme, random.pick([1, 2, 2]), change.state).filter(
      ({ wanted, names }) => wanted === 1 || wanted === names.length,
    );
    const isStored = theme.inside && change !== FILL && change !== SWITCH_ON && random.chance(0.25);
    const room = totalWanted(objectSets);
    const places = room > 0 && draft.findDestination(theme, { relation: isStored ? "inside" : "on", room });
    if (!places) return undefined;
    draft.objectSets.push(...objectSets);
    const holdsWater = objectSets.every(({ kind }) => ITEMS[kind].states.includes("is_filled"));
    const changes =
      change === CLEAN && !isStored && holdsWater && random.chance(REFILL_CHANCE) ? [CLEAN, FILL] : [change];
    const rounds = changes.map((one) => objectSets.map((objectSet) => askToChange(draft, objectSet, one)));
    rounds.push(askToPlace(draft, objectSets, places, room));
    for (const [i, objectSet] of objectSets.entries()) {
      if (objectSet.wanted < objectSet.names.length)
        draft.compare(
          "same",
          rounds.map((round) => round[i]!),
          "objects",
        );
    }
    if (ordering === "ordered") for (const [i, round] of rounds.slice(1).entries()) draft.order(rounds[i]!, round);
    return rounds.flat();
  };

/** A chore that cleans a table, and puts things on it. */
export const wipeAndLay =
  (ordering: Ordering): Chore =>
  (draft, theme) => {
    const objectSets = drawObjectSets(draft, theme, 2);
    const room = totalWanted(objectSets);
    const canWipe = (piece: Furniture): boolean =>
      traitsOf(piece.class).cleanable === true &&
      !draft.fixtureStates.has(piece.name) &&
      draft.home.fixtures.some((pieces) => pieces.includes(piece));
    const places = draft.findDestination(theme, {
      relation: "on",
      room,
      choice: false,
      suits: ([place]) => canWipe(place!.piece),
    });
    if (room === 0 || !places) return undefined;
    draft.objectSets.push(...objectSets);
    const wiped = askOfFurniture(draft, [places[0]!.piece], CLEAN);
    const placed = askToPlace(draft, objectSets, places, room);
    if (ordering === "ordered") draft.order([wiped], placed);
    return [wiped, ...placed];
  };

/** A chore that cleans or switches furniture in one of the theme's rooms. */
export const tendFurniture =
  (change: RequiredChange): Chore =>
  (draft, theme) => {
    const { home, random, fixtureStates } = draft;
    const suits = (piece: Furniture): boolean =>
      traitsOf(piece.class)[change === CLEAN ? "cleanable" : "switchable"] === true &&
      theme.rooms.includes(home.roomTypeOf(piece)) &&
      !fixtureStates.has(piece.name);
    const found = home.fixtures.filter((pieces) => pieces.length <= 2 && pieces.every(suits));
    return found.length > 0 ? [askOfFurniture(draft, random.pick(found), change)] : undefined;
  };
