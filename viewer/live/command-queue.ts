// A player's queue of commands, and the rules for when the page answers a turn without asking the player.

import type { Observation } from "../../sim/observation.js";
import { parseCommand } from "../../sim/skills/command.js";
import { kindOf } from "../../sim/skills/registry.js";

export const CONTINUE = "Continue[]";
export const WAIT = "Wait[]";

export interface QueuedCommand {
  readonly command: string;
  /** Whether this command waits for the previous one to finish, and is dropped if that one fails. */
  readonly follows?: boolean;
  /** Whether this command waits for the one in progress to finish, however that turns out. */
  readonly waits?: boolean;
  /** Whether the page added this command by itself. */
  readonly isAutomatic?: boolean;
  /** Whether this command repeats until the agent sees or hears something. */
  readonly repeats?: boolean;
}

export interface StopSettings {
  readonly stopsForFinds: boolean;
  readonly stopsForTalk: boolean;
}

export const skillOf = (command: string | null | undefined): string => parseCommand(command ?? "")?.skill ?? "";
export const isTalk = ({ command }: { command: string }): boolean => skillOf(command) === "Talk";
const mustWait = (queued: QueuedCommand): boolean =>
  Boolean(queued.follows || (queued.waits && !isTalk(queued) && queued.command !== CONTINUE));

/** The queued commands that are the rest of the action in progress, such as the Pick of "Go and pick up". */
export function continuationIn(queue: readonly QueuedCommand[]): QueuedCommand[] {
  const actions = queue.filter((each) => !isTalk(each) && each.command !== CONTINUE);
  const nextAction = actions.findIndex(({ follows }) => !follows);
  return nextAction < 0 ? actions : actions.slice(0, nextAction);
}

/**
 * Adds to the queue. Messages go first. Any command but Talk and Continue replaces those that were queued, except that
 * one which `waits` lets the action in progress finish.
 */
export function addToQueue(queue: readonly QueuedCommand[], more: readonly QueuedCommand[]): QueuedCommand[] {
  const [talk, rest] = [queue.filter(isTalk), queue.filter((each) => !isTalk(each))];
  if (isTalk(more[0]!) || more[0]!.command === CONTINUE) return [...talk, ...more, ...rest];
  const kept = more[0]!.waits ? continuationIn(rest).filter(({ repeats }) => !repeats) : [];
  return [...talk, ...kept, ...more];
}

function shouldAskPlayer({ wake, doing, self }: Observation, stopSettings: StopSettings): boolean {
  if (wake.includes("message") && stopSettings.stopsForTalk) return true;
  if (!wake.includes("sighting")) return false;
  const isSearching = kindOf(skillOf(doing)) === "search" && self.hands.includes(null);
  return doing === WAIT || (isSearching && stopSettings.stopsForFinds);
}

/** Chooses the command for a turn, and what stays queued. `answer` is undefined if the player must be asked. */
export function nextAnswer(
  observation: Observation,
  planned: readonly QueuedCommand[],
  stopSettings: StopSettings,
): { answer?: QueuedCommand; queue: QueuedCommand[] } {
  const { doing, result, wake } = observation;
  const wentWrong = result?.status === "refused" || result?.status === "failed";
  const hasNews = wake.includes("message") || wake.includes("sighting");
  const dropped = continuationIn(planned).filter(({ repeats }) => wentWrong || (repeats && hasNews));
  const queue = planned.filter((each) => !dropped.includes(each));
  const [answer, ...rest] = queue;
  const carryOn = { answer: { command: CONTINUE, isAutomatic: true }, queue };
  // Nothing cuts a message short, or it would never be heard.
  if (answer && answer.command !== CONTINUE && skillOf(doing) === "Talk") return carryOn;
  if (!answer || (mustWait(answer) && doing !== null)) {
    return doing !== null && !shouldAskPlayer(observation, stopSettings) ? carryOn : { queue };
  }
  if (answer.command === CONTINUE && doing === null) return nextAnswer(observation, rest, stopSettings);
  const again = { follows: true, isAutomatic: true };
  if (answer.repeats) return { answer, queue: [{ ...answer, ...again }] };
  // Talk interrupts the command in progress, so that command is queued again after it.
  const resumes =
    isTalk(answer) && doing !== null && doing !== WAIT && rest.every((each) => mustWait(each) || isTalk(each));
  if (!resumes) return { answer, queue: rest };
  return {
    answer,
    queue: [...rest.filter(isTalk), { command: doing, ...again }, ...rest.filter((each) => !isTalk(each))],
  };
}
