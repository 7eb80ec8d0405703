import type { States } from "../../sim/goal/scene.js";
import type { Replay } from "../../sim/replay/format.js";
import { spaced } from "../common/text.js";

const WORDS = new Map([
  ["is_open", ["shut", "open"]],
  ["is_clean", ["dirty", "clean"]],
  ["is_filled", ["empty", "filled"]],
  ["is_powered_on", ["off", "on"]],
]);

/** A state in words, such as "dirty". A plugin's state is named after its key: "watered" or "not watered". */
export function stateInWords(state: string, value: boolean): string {
  return WORDS.get(state)?.[Number(value)] ?? `${value ? "" : "not "}${spaced(state.replace(/^is_/, ""))}`;
}

export const statesInWords = (states: States = {}): string[] =>
  Object.entries(states).map(([state, value]) => stateInWords(state, value));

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
