// Which turns the page answers for a person: with what they asked for in advance, or because there is nothing to decide.
import type { Observation } from "../../sim/observation.js";
import { parseCommand } from "../../sim/skills/command.js";

export const CONTINUE = "Continue[]";
export const WAIT = "Wait[]";

export interface Intention {
  readonly command: string;
  /** It waits for the command before it, and is dropped if that goes wrong. */
  readonly follows?: boolean;
  /** The person did not ask for it. */
  readonly isAutomatic?: boolean;
  /** It is given again each time that it ends, until there is news. */
  readonly repeats?: boolean;
}

export interface Habits {
  readonly stopsForFinds: boolean;
  readonly stopsForTalk: boolean;
}

export const skillOf = (command: string | null | undefined): string => parseCommand(command ?? "")?.skill ?? "";
const isTalk = ({ command }: Intention): boolean => skillOf(command) === "Talk";

/** Words go first. Anything else replaces what was planned, but for carrying on. */
export function intend(queue: readonly Intention[], more: readonly Intention[]): Intention[] {
  const [talk, rest] = [queue.filter(isTalk), queue.filter((each) => !isTalk(each))];
  return [...talk, ...more, ...(isTalk(more[0]!) || more[0]!.command === CONTINUE ? rest : [])];
}

function isWorthStopping({ wake, doing, self }: Observation, habits: Habits): boolean {
  if (wake.includes("message") && habits.stopsForTalk) return true;
  if (!wake.includes("sighting")) return false;
  const isSearching = ["Explore", "Wander"].includes(skillOf(doing)) && self.hands.includes(null);
  return doing === WAIT || (isSearching && habits.stopsForFinds);
}

/** `answer` is undefined if the person must be asked. */
export function nextAnswer(
  observation: Observation,
  planned: readonly Intention[],
  habits: Habits,
): { answer?: Intention; queue: Intention[] } {
  const { doing, result, wake } = observation;
  const wentWrong = result?.status === "refused" || result?.status === "failed";
  const hasNews = wake.includes("message") || wake.includes("sighting");
  const isNewPlan = planned.some((each) => !each.follows && !isTalk(each) && each.command !== CONTINUE);
  const queue = planned.filter(
    ({ follows, repeats }) => isNewPlan || !(follows && (wentWrong || (repeats && hasNews))),
  );
  const [answer, ...rest] = queue;
  if (!answer || (answer.follows && doing !== null)) {
    const carriesOn = doing !== null && !isWorthStopping(observation, habits);
    return { answer: carriesOn ? { command: CONTINUE, isAutomatic: true } : undefined, queue };
  }
  if (answer.command === CONTINUE && doing === null) return nextAnswer(observation, rest, habits);
  const again = { follows: true, isAutomatic: true };
  if (answer.repeats) return { answer, queue: [{ ...answer, ...again }] };
  // Speaking breaks off what the agent was doing.
  const resumes =
    isTalk(answer) && doing !== null && doing !== WAIT && rest.every((each) => each.follows || isTalk(each));
  if (!resumes) return { answer, queue: rest };
  return {
    answer,
    queue: [...rest.filter(isTalk), { command: doing, ...again }, ...rest.filter((each) => !isTalk(each))],
  };
}
