// The views on which the camera and three.js are timed and compared.
import type { Replay } from "../../sim/replay/format.js";

export interface View {
  readonly replay: Replay;
  readonly agent: string;
  readonly tick: number;
}

const VIEWS_PER_REPLAY = 10;

/** Views at even intervals through each replay, from each of its agents in turn. */
export function viewsOf(replays: readonly Replay[]): View[] {
  return replays.flatMap((replay) =>
    Array.from({ length: VIEWS_PER_REPLAY }, (_, index) => ({
      replay,
      agent: replay.scenario.agents[index % replay.scenario.agents.length]!.name,
      tick: Math.floor(((index + 0.5) / VIEWS_PER_REPLAY) * replay.result.ticks),
    })),
  );
}
