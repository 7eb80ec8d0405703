// What a replay's events say of states, containment, holds and doors, as lists in order of tick.
import type { States } from "../goal/scene.js";
import type { DoorView } from "../observation.js";
import type { Door } from "../scenario/schema.js";
import type { Replay } from "./format.js";

/** For each object and piece of furniture that has states, all of them at the start and after each change. */
export function stateHistories({ scenario, events }: Replay): Map<string, { tick: number; states: States }[]> {
  const starts = new Map(Object.entries(scenario.states));
  for (const { name, opens } of scenario.house.furniture) {
    if (opens) starts.set(name, { is_open: false, ...starts.get(name) });
  }
  const histories = new Map([...starts].map(([name, states]) => [name, [{ tick: 0, states }]]));
  for (const event of events) {
    if (event.type !== "state") continue;
    const history = histories.get(event.thing);
    history?.push({ tick: event.tick, states: { ...history.at(-1)!.states, [event.state]: event.value } });
  }
  return histories;
}

/** For each object, the furniture that it is in, at the start and each time that it is handled. */
export function containmentHistories({ scenario, events }: Replay): Map<string, { tick: number; within?: string }[]> {
  const histories = new Map(scenario.objects.map(({ name, within }) => [name, [{ tick: 0, within }]]));
  for (const event of events) {
    if (event.type !== "pick_up" && event.type !== "put_in" && event.type !== "put_down") continue;
    histories.get(event.object)!.push({ tick: event.tick, within: "within" in event ? event.within : undefined });
  }
  return histories;
}

/** The control that an agent presses and the load that it has hold of, from a tick on. */
export interface Hold {
  readonly tick: number;
  readonly pressing?: string;
  readonly bearing?: string;
}

export function holdHistory({ events }: Replay, agent: string): Hold[] {
  const holds: Hold[] = [];
  for (const event of events) {
    if ((event.type !== "press" && event.type !== "grip") || event.agent !== agent) continue;
    const change =
      event.type === "press"
        ? { pressing: event.isPressed ? event.control : undefined }
        : { bearing: event.isHolding ? event.object : undefined };
    holds.push({ ...holds.at(-1), ...change, tick: event.tick });
  }
  return holds;
}

/** A door at the start and after each of these changes. It is unlocked from the first time that it opens. */
export function doorHistory({ name, isOpen, opensBy }: Door, changes: readonly DoorView[]): DoorView[] {
  return [{ name, isOpen, isLocked: opensBy === "key", tick: 0 }, ...changes.filter((change) => change.name === name)];
}

export function doorChanges({ events }: Replay): DoorView[] {
  return events.flatMap((event) =>
    event.type === "door" ? { name: event.door, isOpen: event.isOpen, isLocked: false, tick: event.tick } : [],
  );
}
