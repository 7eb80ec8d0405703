import type { Furniture } from "../../../sim/scenario/schema.js";
import { traitsOf } from "../../catalogue/furniture.js";
import { ITEMS, type ItemState } from "../../catalogue/items.js";
import { type Draft, type Lot, totalWanted } from "../draft.js";
import { about, askToPlace, type Chore, drawLots } from "./moving.js";

/** What only the human can do. */
interface Change {
  predicate: string;
  state: ItemState;
  from: boolean;
}

export const CLEAN: Change = { predicate: "is_clean", state: "is_clean", from: false };
export const FILL: Change = { predicate: "is_filled", state: "is_filled", from: false };
export const EMPTY: Change = { predicate: "is_empty", state: "is_filled", from: true };
export const SWITCH_ON: Change = { predicate: "is_powered_on", state: "is_powered_on", from: false };
export const SWITCH_OFF: Change = { predicate: "is_powered_off", state: "is_powered_on", from: true };

/** Whether a chore's first part must be done before its second. */
export type Ordering = "ordered" | "unordered";

/** Of the things that are cleaned and could be filled, how many are. */
const REFILL_CHANCE = 0.3;

function askToChange(draft: Draft, lot: Lot, { predicate, state, from }: Change): number {
  lot.states[state] = from;
  return draft.ask({ predicate, ...about(lot) });
}

function askOfFurniture(draft: Draft, pieces: readonly Furniture[], { predicate, state, from }: Change): number {
  for (const { name } of pieces) draft.fixtureStates.set(name, { [state]: from });
  return draft.ask({ predicate, objects: pieces.map(({ name }) => name), number: pieces.length });
}

/** Change the state of some objects, and put them somewhere. */
export const prepareAndPlace =
  (change: Change, ordering: Ordering): Chore =>
  (draft, errand) => {
    const { random } = draft;
    // A constraint can follow one chosen object from step to step, but not two.
    const lots = drawLots(draft, errand, random.pick([1, 2, 2]), change.state).filter(
      ({ wanted, names }) => wanted === 1 || wanted === names.length,
    );
    const isStored = errand.inside && change !== FILL && change !== SWITCH_ON && random.chance(0.25);
    const room = totalWanted(lots);
    const places = room > 0 && draft.findDestination(errand, { relation: isStored ? "inside" : "on", room });
    if (!places) return undefined;
    draft.lots.push(...lots);
    const holdsWater = lots.every(({ kind }) => ITEMS[kind].states.includes("is_filled"));
    const changes =
      change === CLEAN && !isStored && holdsWater && random.chance(REFILL_CHANCE) ? [CLEAN, FILL] : [change];
    const rounds = changes.map((one) => lots.map((lot) => askToChange(draft, lot, one)));
    rounds.push(askToPlace(draft, lots, places, room));
    for (const [i, lot] of lots.entries()) {
      if (lot.wanted < lot.names.length)
        draft.tie(
          "same",
          rounds.map((round) => round[i]!),
          "objects",
        );
    }
    if (ordering === "ordered") for (const [i, round] of rounds.slice(1).entries()) draft.order(rounds[i]!, round);
    return rounds.flat();
  };

/** Clean a table, and put things on it. */
export const wipeAndLay =
  (ordering: Ordering): Chore =>
  (draft, errand) => {
    const lots = drawLots(draft, errand, 2);
    const room = totalWanted(lots);
    const canWipe = (piece: Furniture): boolean =>
      traitsOf(piece.class).cleanable === true &&
      !draft.fixtureStates.has(piece.name) &&
      draft.home.fixtures.some((pieces) => pieces.includes(piece));
    const places = draft.findDestination(errand, {
      relation: "on",
      room,
      choice: false,
      suits: ([place]) => canWipe(place!.piece),
    });
    if (room === 0 || !places) return undefined;
    draft.lots.push(...lots);
    const wiped = askOfFurniture(draft, [places[0]!.piece], CLEAN);
    const placed = askToPlace(draft, lots, places, room);
    if (ordering === "ordered") draft.order([wiped], placed);
    return [wiped, ...placed];
  };

/** Clean or switch furniture in one of the errand's rooms. */
export const tendFurniture =
  (change: Change): Chore =>
  (draft, errand) => {
    const { home, random, fixtureStates } = draft;
    const suits = (piece: Furniture): boolean =>
      traitsOf(piece.class)[change === CLEAN ? "cleanable" : "switchable"] === true &&
      errand.rooms.includes(home.roomTypeOf(piece)) &&
      !fixtureStates.has(piece.name);
    const found = home.fixtures.filter((pieces) => pieces.length <= 2 && pieces.every(suits));
    return found.length > 0 ? [askOfFurniture(draft, random.pick(found), change)] : undefined;
  };
