// Times the simulator alone: it is given recorded commands, and builds no observation and no replay.
import { Episode } from "../../sim/episode.js";
import type { Replay } from "../../sim/replay/format.js";

/** The first passes over the replays only warm the code up. */
const WARM_UP_PASSES = 2;

/** The user and system time that all threads of this process have used. */
export function processorSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Plays a replay's commands again, and returns how many ticks that took. */
export function playCommands({ scenario, seed, decisions }: Replay): number {
  const episode = new Episode(scenario, { seed, record: false });
  for (let next = 0; next < decisions.length; ) episode.stepInOrder(episode.due.map(() => decisions[next++]!));
  return episode.tick;
}

/** The ticks that the simulator plays in a second of processor time, on these replays' commands. */
export function bareTicksPerSecond(replays: readonly Replay[]): number {
  const playAll = (): number => replays.reduce((ticks, replay) => ticks + playCommands(replay), 0);
  for (let pass = 0; pass < WARM_UP_PASSES; pass++) playAll();
  const began = processorSeconds();
  return playAll() / (processorSeconds() - began);
}
