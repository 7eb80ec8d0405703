import type { States } from "../goal/scene.js";
import type { Replay } from "../replay/format.js";
import { containmentHistories, doorChanges, doorHistory, holdHistory, stateHistories } from "../replay/histories.js";
import { lastAtOrBefore, Playback } from "../replay/playback.js";
import { type AgentState, NONE, type ObjectState } from "../world/state.js";

/** The part of the world's state that shows in a picture. A live episode's state fits this as it is. */
export interface Moment {
  readonly agents: readonly Pick<AgentState, "x" | "z" | "heading" | "hands" | "pressing" | "bearing">[];
  readonly objects: readonly Pick<ObjectState, "position" | "rotation" | "container" | "within" | "states">[];
  readonly furnitureStates: readonly States[];
  readonly doors: readonly { readonly isOpen: boolean }[];
}

export const NO_STATES: States = {};

function latest<Entry extends { tick: number }>(history: readonly Entry[], tick: number): Entry | undefined {
  const index = lastAtOrBefore(history.length, (at) => history[at]!.tick, tick);
  return index < 0 ? undefined : history[index];
}

const indexIn = (things: readonly { name: string }[], name: string | undefined): number =>
  name === undefined ? NONE : things.findIndex((thing) => thing.name === name);

/** Indexes a replay, and returns a function that gives its moment at any tick. */
export function momentsOf(replay: Replay): (tick: number) => Moment {
  const { agents, objects, house, doors = [], controls = [] } = replay.scenario;
  const playback = new Playback(replay);
  const [states, containment, changes] = [stateHistories(replay), containmentHistories(replay), doorChanges(replay)];
  const objectStates = objects.map(({ name }) => states.get(name));
  const furnitureStates = house.furniture.map(({ name }) => states.get(name));
  const shelves = objects.map(({ name }) =>
    containment.get(name)!.map(({ tick, within }) => ({ tick, within: indexIn(house.furniture, within) })),
  );
  const holds = agents.map(({ name }) => holdHistory(replay, name));
  const doorHistories = doors.map((door) => doorHistory(door, changes));

  return (tick) => {
    const statesIn = (history: (typeof objectStates)[number]): States =>
      history ? latest(history, tick)!.states : NO_STATES;
    const hands = agents.map(() => [NONE, NONE]);
    return {
      objects: shelves.map((shelf, index) => {
        const { position, rotation, custody } = playback.objectAt(index, tick);
        if (custody && "holder" in custody) hands[custody.holder]![custody.hand] = index;
        const container = custody && "container" in custody ? custody.container : NONE;
        const { within } = latest(shelf, tick)!;
        return { position, rotation, container, within, states: statesIn(objectStates[index]) };
      }),
      agents: holds.map((history, index) => {
        const { position, heading } = playback.agentAt(index, tick);
        const hold = latest(history, tick);
        const [pressing, bearing] = [indexIn(controls, hold?.pressing), indexIn(objects, hold?.bearing)];
        return { x: position[0], z: position[2], heading, hands: hands[index]!, pressing, bearing };
      }),
      furnitureStates: furnitureStates.map(statesIn),
      doors: doorHistories.map((history) => latest(history, tick)!),
    };
  };
}
