// Each class of error, with its meaning and its checker. Every analyst's claims must pass that checker.
import type { ErrorClass } from "./analyst.js";
import { refusedCommand, repeatedFailure } from "./checks/commands.js";
import { carriedTooLittle, idling, searchedAgain, stoppedEarly } from "./checks/effort.js";
import { brokenOrder, undoneGoal } from "./checks/goal.js";
import { leftWaiting, letGoEarly, missedHandover } from "./checks/joint-work.js";
import { neverAsked, unusedSecret, withheldSecret } from "./checks/secrets.js";
import { emptyTalk, ignoredClaim, withheldFinding } from "./checks/teamwork.js";
import { type Checker, type IndexedDecision, lastBefore, type TraceIndex } from "./trace-index.js";

/** The earlier decision that this one continues, by `Continue[]` or by repeating its command after speaking. */
function carriedOnFrom(act: IndexedDecision): IndexedDecision | undefined {
  const earlier = lastBefore(act, ({ skill }) => skill !== "Talk");
  const isUnfinished = act.isContinue || (earlier?.next !== act && earlier?.next?.doing === act.command);
  return isUnfinished && earlier?.command === act.command ? earlier : undefined;
}

/** Wraps a checker so that one bad errand counts once, however many decisions it spans. */
function oncePerErrand(check: Checker): Checker {
  return (indexed, act) => {
    const evidence = check(indexed, act);
    if (!evidence) return undefined;
    for (let earlier = carriedOnFrom(act); earlier; earlier = carriedOnFrom(earlier)) {
      if (check(indexed, earlier)) return undefined;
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
  stopped_early: { meaning: "stopped with work left, or while a partner still needed it", check: stoppedEarly },
  carried_too_little: {
    meaning: "set out with a free hand, past something to carry",
    check: oncePerErrand(carriedTooLittle),
  },
  withheld_secret: { meaning: "did not tell, or pass on, a secret that a partner needed", check: withheldSecret },
  never_asked: { meaning: "waited or stopped without asking for a secret or for help", check: neverAsked },
  unused_secret: { meaning: "was told a secret, and misheard it or did not act on it", check: unusedSecret },
  missed_handover: { meaning: "did not bring an object to where a partner could reach it", check: missedHandover },
  left_waiting: {
    meaning: "left a partner waiting at a load or a door, or named another place for the load",
    check: leftWaiting,
  },
  let_go_early: { meaning: "dropped a load, or let go of a control that a partner still needed", check: letGoEarly },
};

/** The evidence for a claimed error. Undefined if the trace shows none, or has no such step. */
export function evidenceFor(indexed: TraceIndex, kind: ErrorClass, step: number): string | undefined {
  const act = indexed.acts[step];
  return act && CLASSES[kind].check(indexed, act);
}
