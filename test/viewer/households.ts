import { Match, member } from "../../agents/index.js";
import { findFamily } from "../../scenarios/families.js";
import type { Replay } from "../../sim/index.js";

export function start(index: number, team: string, seed: number): Match {
  const members = team.split(",").map((name) => member(name));
  return Match.start(findFamily("household-v1")!.scenario("val", index), members, { seed });
}

/** The replay's file as release 0.1.0 stored it, without blame. */
export function textAsReleased(replay: Replay): string {
  const failures = replay.failures.map(({ proposition, fault, sentence }) => ({ proposition, fault, sentence }));
  return JSON.stringify({ ...replay, failures });
}
