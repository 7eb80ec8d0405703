// The histories of doors, and of what each agent presses or bears.
import type { DoorView } from "../../sim/observation.js";
import type { Replay } from "../../sim/replay/format.js";
import type { Door } from "../../sim/scenario/schema.js";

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

/** How a door stands and, if it is shut, what opens it. */
export function doorInWords({ opensBy, key }: Door, { isOpen, isLocked }: DoorView): string {
  if (isOpen) return opensBy === "control" ? "held open" : "open";
  if (isLocked) return `locked, needs ${key}`;
  return opensBy === "control" ? "shut, needs a button" : "shut";
}
