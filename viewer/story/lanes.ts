import type { Replay } from "../../sim/replay/format.js";
import { parseCommand } from "../../sim/skills/command.js";
import type { Outcome } from "../../sim/world/events.js";

const CONTINUE = "Continue";
/** A remark this short, in the middle of a command that is then taken up again, does not split its bar. */
const ASIDE_TICKS = 2;

/** A command, from the tick on which it was given to the one on which it ended. */
export interface Bar {
  readonly tick: number;
  readonly until: number;
  readonly command: string;
  readonly skill: string;
  readonly subject: string;
  /** Undefined if the episode ended first. */
  readonly outcome: Outcome | undefined;
}

function bar(command: string, tick: number, until: number, outcome?: Outcome): Bar {
  const { skill, text } = parseCommand(command) ?? { skill: command, text: "" };
  return { tick, until, command, skill, subject: text.replace(/(?:, *None)+$/, ""), outcome };
}

export const isContinue = (command: string): boolean => parseCommand(command)?.skill === CONTINUE;

export const wentWrong = ({ outcome }: Bar): boolean => outcome?.status === "refused" || outcome?.status === "failed";

/** Every command of one agent, in order. */
export function commandsOf({ events, decisions, result }: Replay, agent: string): Bar[] {
  const bars = events.flatMap((event) =>
    event.type === "result" && event.agent === agent ? [bar(event.command, event.since, event.tick, event)] : [],
  );
  const last = decisions.findLast((decision) => decision.agent === agent && !isContinue(decision.command));
  if (last && last.tick > (bars.at(-1)?.tick ?? -1)) bars.push(bar(last.command, last.tick, result.ticks));
  // What the end of the episode broke off has no result of its own.
  return bars.map((each) =>
    each.until === result.ticks && each.outcome?.status === "interrupted" ? { ...each, outcome: undefined } : each,
  );
}

/** Commands as a reader thinks of them: one that was only broken off to say something is one bar, as is a long wait. */
export function laneOf(commands: readonly Bar[]): Bar[] {
  const lane: Bar[] = [];
  let lastDeed = -1;
  for (const next of commands) {
    if (next.skill === "Talk" && !wentWrong(next) && next.until - next.tick <= ASIDE_TICKS) {
      lane.push(next);
      continue;
    }
    const before = lane[lastDeed];
    if (
      before?.command === next.command &&
      (before.outcome?.status === "interrupted" || (next.skill === "Wait" && !wentWrong(before)))
    ) {
      lane.length = lastDeed;
      lane.push({ ...next, tick: before.tick });
    } else lane.push(next);
    lastDeed = lane.length - 1;
  }
  return lane;
}
