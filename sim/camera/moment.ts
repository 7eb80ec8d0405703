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

const NO_STATES: States = {};

/** Indexes a replay, and returns a function that gives its moment at any tick. */
export function momentsOf(replay: Replay): (tick: number) => Moment {
  const { agents, objects, house, doors = [], controls = [] } = replay.scenario;
  const playback = new Playback(replay);
  const states = stateHistories(replay);
  const containment = containmentHistories(replay);
  const holds = agents.map(({ name }) => holdHistory(replay, name));
  const changes = doorChanges(replay);
  const doorHistories = doors.map((door) => doorHistory(door, changes));
  const indexIn = (things: readonly { name: string }[], name: string | undefined): number =>
    name === undefined ? NONE : things.findIndex((thing) => thing.name === name);

  return (tick) => {
    const latest = <Entry extends { tick: number }>(history: readonly Entry[] | undefined): Entry | undefined =>
      history?.[lastAtOrBefore(history.length, (index) => history[index]!.tick, tick)];
    const statesOf = ({ name }: { name: string }): States => latest(states.get(name))?.states ?? NO_STATES;
    const hands = agents.map(() => [NONE, NONE]);
    return {
      objects: objects.map((object, index) => {
        const { position, rotation, custody } = playback.objectAt(index, tick);
        if (custody && "holder" in custody) hands[custody.holder]![custody.hand] = index;
        const container = custody && "container" in custody ? custody.container : NONE;
        const within = indexIn(house.furniture, latest(containment.get(object.name))?.within);
        return { position, rotation, container, within, states: statesOf(object) };
      }),
      agents: agents.map((_, index) => {
        const { position, heading } = playback.agentAt(index, tick);
        const hold = latest(holds[index]);
        const [pressing, bearing] = [indexIn(controls, hold?.pressing), indexIn(objects, hold?.bearing)];
        return { x: position[0], z: position[2], heading, hands: hands[index]!, pressing, bearing };
      }),
      furnitureStates: house.furniture.map(statesOf),
      doors: doorHistories.map((history) => latest(history)!),
    };
  };
}
