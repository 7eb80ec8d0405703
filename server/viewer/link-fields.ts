// What may follow the `#` in a link to the viewer.
import { InputError, quote, suggestion } from "../../sim/errors.js";
import type { Replay } from "../../sim/replay/format.js";

export const CAMERAS = ["top", "orbit", "follow"] as const;
export const TABS = ["why", "talk", "secrets", "decision", "knowledge", "analysis", "setup"] as const;

const SWITCH = ["0", "1"];

/** A camera that was moved by hand: five numbers, as in the viewer's `CameraPose`. It is empty for one that was not. */
const POSE = /^(?:-?\d+(?:\.\d+)?(?:,-?\d+(?:\.\d+)?){4})?$/;

const advice = (given: string, known: readonly string[]): string =>
  suggestion(given, known) || ` Choose from: ${known.map(quote).join(", ")}.`;

/** Checks the fields of --show. The viewer ignores unknown ones, so a typo would silently give a wrong picture. */
export function checkFields(fields: URLSearchParams, { scenario, result }: Replay): void {
  const choices = new Map<string, readonly string[]>([
    ["camera", CAMERAS],
    ["agent", scenario.agents.map(({ name }) => name)],
    ["knows", SWITCH],
    ["eyes", SWITCH],
    ["tab", TABS],
    ["theme", ["dark", "light"]],
    ["bare", SWITCH],
  ]);
  for (const [name, value] of fields) {
    const known = choices.get(name);
    if (name === "tick") {
      if (/^\d+$/.test(value) && Number(value) <= result.ticks) continue;
      throw new InputError(`The episode ends at tick ${result.ticks}. Give a tick from 0 to ${result.ticks}.`);
    }
    if (name === "pose") {
      if (POSE.test(value)) continue;
      throw new InputError(`--show: pose cannot be ${quote(value)}. Give five numbers: x,z,distance,tilt,turn.`);
    }
    if (!known)
      throw new InputError(`--show has no field ${quote(name)}.${advice(name, ["tick", "pose", ...choices.keys()])}`);
    if (!known.includes(value))
      throw new InputError(`--show: ${name} cannot be ${quote(value)}.${advice(value, known)}`);
  }
}
