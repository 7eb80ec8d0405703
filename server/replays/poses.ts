import { round, type Vector } from "../../sim/math.js";
import type { Replay } from "../../sim/replay/format.js";
import { Playback } from "../../sim/replay/playback.js";

const TICKS_A_PIECE = 200;

function byName(things: readonly { name: string }[], positionOf: (index: number) => Vector): object {
  return Object.fromEntries(things.map(({ name }, index) => [name, positionOf(index).map((value) => round(value))]));
}

/** Yields positions as a line of JSON for each tick from 0 to the last, a few hundred lines at a time. */
export function* poseLines(replay: Replay): Generator<string> {
  const playback = new Playback(replay);
  const { scenario, result } = replay;
  let piece = "";
  for (let tick = 0; tick <= result.ticks; tick++) {
    const agents = byName(scenario.agents, (agent) => playback.agentAt(agent, tick).position);
    const objects = byName(scenario.objects, (object) => playback.objectAt(object, tick).position);
    piece += `${JSON.stringify({ tick, agents, objects })}\n`;
    if (tick % TICKS_A_PIECE === 0 || tick === result.ticks) {
      yield piece;
      piece = "";
    }
  }
}
