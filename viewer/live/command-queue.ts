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
const isTalk = ({ command }: QueuedCommand): boolean => skillOf(command) === "Talk";

/** Adds to the queue. Messages go first. Any command but Talk and Continue replaces those that were queued. */
export function addToQueue(queue: readonly QueuedCommand[], more: readonly QueuedCommand[]): QueuedCommand[] {
  const [talk, rest] = [queue.filter(isTalk), queue.filter((each) => !isTalk(each))];
  return [...talk, ...more, ...(isTalk(more[0]!) || more[0]!.command === CONTINUE ? rest : [])];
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
  const isNewPlan = planned.some((each) => !each.follows && !isTalk(each) && each.command !== CONTINUE);
  const queue = planned.filter(
    ({ follows, repeats }) => isNewPlan || !(follows && (wentWrong || (repeats && hasNews))),
  );
  const [answer, ...rest] = queue;
  if (!answer || (answer.follows && doing !== null)) {
    const carriesOn = doing !== null && !shouldAskPlayer(observation, stopSettings);
    return { answer: carriesOn ? { command: CONTINUE, isAutomatic: true } : undefined, queue };
  }
  if (answer.command === CONTINUE && doing === null) return nextAnswer(observation, rest, stopSettings);
  const again = { follows: true, isAutomatic: true };
  if (answer.repeats) return { answer, queue: [{ ...answer, ...again }] };
  // Talk interrupts the command in progress, so that command is queued again after it.
  const resumes =
    isTalk(answer) && doing !== null && doing !== WAIT && rest.every((each) => each.follows || isTalk(each));
  if (!resumes) return { answer, queue: rest };
  return {
    answer,
    queue: [...rest.filter(isTalk), { command: doing, ...again }, ...rest.filter((each) => !isTalk(each))],
  };
}
