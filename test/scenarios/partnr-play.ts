import { Episode } from "../../sim/episode.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { withSeats } from "../../sim/validation/define.js";

/** The human, seeing everything, gives these commands while the robot stands by. Gives what went wrong. */
export function faultsInPlaying(scenario: Scenario, commands: readonly string[]): string[] {
  const episode = new Episode(withSeats(scenario, [{}, { sight: "full" }]), { record: false });
  const faults = episode.result.progress > 0 ? ["Part of the goal was met at the start."] : [];
  const left = [...commands];
  while (episode.status === "running") {
    const { doing, result } = episode.observe("human");
    if (episode.due.includes("human") && !doing && result && result.status !== "done") {
      faults.push(`${result.command}: ${result.feedback}`);
    }
    const next = (name: string): string =>
      name === "robot" ? "Done[]" : doing ? "Continue[]" : (left.shift() ?? "Done[]");
    episode.step(Object.fromEntries(episode.due.map((name) => [name, next(name)])));
  }
  return episode.result.success ? faults : [...faults, `The goal ended at ${episode.result.progress}.`];
}

export const move = (object: string, to: string, nextTo?: string): string =>
  `Rearrange[${object}, on, ${to}${nextTo ? `, next_to, ${nextTo}` : ""}]`;

export const change = (skill: string, thing: string): string[] => [`Navigate[${thing}]`, `${skill}[${thing}]`];

export const shelve = (object: string, piece: string): string[] => [
  ...change("Open", piece),
  `Rearrange[${object}, within, ${piece}]`,
];

/** Leaves the object in hand. */
export function atFaucet({ house }: Scenario, skill: string, object: string): string[] {
  const sink = house.furniture.find(({ faucet }) => faucet)!.name;
  return [...change("Pick", object), `Navigate[${sink}]`, `${skill}[${object}]`];
}
