import type { Outcome } from "../../sim/events.js";
import type { Replay } from "../../sim/replay/format.js";
import { parseCommand } from "../../sim/skills/command.js";

const CONTINUE = "Continue";
/** A Talk of at most this many ticks does not split the bar of a command that is resumed after it. */
const MAX_TALK_TICKS = 2;

/** A command, from the tick on which it was given to the one on which it ended. */
export interface CommandSpan {
  readonly tick: number;
  readonly until: number;
  readonly command: string;
  readonly skill: string;
  readonly subject: string;
  /** Undefined if the episode ended before the command did. */
  readonly outcome: Outcome | undefined;
}

function span(command: string, tick: number, until: number, outcome?: Outcome): CommandSpan {
  const { skill, text } = parseCommand(command) ?? { skill: command, text: "" };
  return { tick, until, command, skill, subject: text.replace(/(?:, *None)+$/, ""), outcome };
}

export const isContinue = (command: string): boolean => parseCommand(command)?.skill === CONTINUE;

export const wentWrong = ({ outcome }: CommandSpan): boolean =>
  outcome?.status === "refused" || outcome?.status === "failed";

/** Every command of one agent, in order. */
export function commandsOf({ events, decisions, result }: Replay, agent: string): CommandSpan[] {
  const spans = events.flatMap((event) =>
    event.type === "result" && event.agent === agent ? [span(event.command, event.since, event.tick, event)] : [],
  );
  const last = decisions.findLast((decision) => decision.agent === agent && !isContinue(decision.command));
  if (last && last.tick > (spans.at(-1)?.tick ?? -1)) spans.push(span(last.command, last.tick, result.ticks));
  // A command that the episode's end interrupted is shown as unfinished, not as interrupted by the agent.
  return spans.map((each) =>
    each.until === result.ticks && each.outcome?.status === "interrupted" ? { ...each, outcome: undefined } : each,
  );
}

/** Merges commands into timeline bars: a command resumed after a Talk is one bar, and so are repeated Waits. */
export function laneOf(commands: readonly CommandSpan[]): CommandSpan[] {
  const lane: CommandSpan[] = [];
  let lastAction = -1;
  for (const next of commands) {
    if (next.skill === "Talk" && !wentWrong(next) && next.until - next.tick <= MAX_TALK_TICKS) {
      lane.push(next);
      continue;
    }
    const before = lane[lastAction];
    if (
      before?.command === next.command &&
      (before.outcome?.status === "interrupted" || (next.skill === "Wait" && !wentWrong(before)))
    ) {
      lane.length = lastAction;
      lane.push({ ...next, tick: before.tick });
    } else lane.push(next);
    lastAction = lane.length - 1;
  }
  return lane;
}
