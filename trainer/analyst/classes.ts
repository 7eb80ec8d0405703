// What each class of error means, and the one check of it that every analyst's claims go through.
import type { ErrorClass } from "./analyst.js";
import { type Act, type Casebook, type Checker, lastBefore } from "./casebook.js";
import { refusedCommand, repeatedFailure } from "./checks/commands.js";
import { carriedTooLittle, idling, searchedAgain, stoppedEarly } from "./checks/effort.js";
import { brokenOrder, undoneGoal } from "./checks/goal.js";
import { emptyTalk, ignoredClaim, withheldFinding } from "./checks/teamwork.js";

/** The act that this one goes on with, by `Continue[]` or by taking its command up again after speaking. */
function carriedOnFrom(act: Act): Act | undefined {
  const earlier = lastBefore(act, ({ skill }) => skill !== "Talk");
  const isUnfinished = act.isContinue || (earlier?.next !== act && earlier?.next?.doing === act.command);
  return isUnfinished && earlier?.command === act.command ? earlier : undefined;
}

/** One bad errand is one error, however often the agent is woken on the way. */
function oncePerErrand(check: Checker): Checker {
  return (book, act) => {
    const evidence = check(book, act);
    if (!evidence) return undefined;
    for (let earlier = carriedOnFrom(act); earlier; earlier = carriedOnFrom(earlier)) {
      if (check(book, earlier)) return undefined;
    }
    return evidence;
  };
}

export const CLASSES: Readonly<Record<ErrorClass, { readonly meaning: string; readonly check: Checker }>> = {
  refused_command: { meaning: "gave a command that was refused", check: refusedCommand },
  repeated_failure: { meaning: "gave a command again that had failed, and it failed alike", check: repeatedFailure },
  searched_again: {
    meaning: "searched a room again while another had been searched less",
    check: oncePerErrand(searchedAgain),
  },
  ignored_claim: {
    meaning: "went for what a partner had claimed, without saying so",
    check: oncePerErrand(ignoredClaim),
  },
  empty_talk: { meaning: "said nothing new, or claimed an errand and dropped it at once", check: emptyTalk },
  withheld_finding: {
    meaning: "saw something needed, and neither fetched it nor told a partner",
    check: withheldFinding,
  },
  broken_order: { meaning: "did a part of the task before its turn", check: brokenOrder },
  undone_goal: { meaning: "undid a part of the task, or put a load down short of the drop-off", check: undoneGoal },
  idling: {
    meaning: "waited, paced, or moved or changed something needlessly, with work on offer",
    check: oncePerErrand(idling),
  },
  stopped_early: { meaning: "stopped with work left", check: stoppedEarly },
  carried_too_little: {
    meaning: "set out with a free hand, past something to carry",
    check: oncePerErrand(carriedTooLittle),
  },
};

/** The evidence in the record for a claim. Undefined if there is none, or no such step. */
export function evidenceFor(book: Casebook, kind: ErrorClass, step: number): string | undefined {
  const act = book.acts[step];
  return act && CLASSES[kind].check(book, act);
}
