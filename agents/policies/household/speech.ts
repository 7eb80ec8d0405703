// What is worth a decision to say.
import { requestsOf } from "../../household/news.js";
import { type Statement, talkCommand } from "../../talk/statements.js";
import type { Errand, Outlook } from "./outlook.js";

/** With fewer decisions left than this, only finds and finished work are told, and with fewer still, nothing. */
const FRUGAL = 16;
const MUTE = 3;
/** A partner who has let this many messages go by may not be listening, and is told only while decisions are plenty. */
const UNANSWERED = 4;
const PLENTY = 30;

/** What to say before getting on with an errand, or before waiting or stopping if there is none. */
export function speech(outlook: Outlook, errand: Errand | undefined, isLeaving: boolean): string | undefined {
  const { situation, observation, standing, decision, state, decisionsLeft } = outlook;
  const isIgnored = state.unanswered >= UNANSWERED && !outlook.isInTouch;
  if (!outlook.mayTalk || (errand && decisionsLeft < (isIgnored ? PLENTY : MUTE))) return undefined;
  const { say } = decision.harness.tools;
  const promised = situation.memory.claims.get(observation.self.name)?.subjects;
  const isSameErrand = errand !== undefined && errand.subject === state.subject && errand.command !== "Wait[]";
  const isUrgent = (statement: Statement): boolean => {
    if (statement.kind === "found") return !isLeaving && !isSameErrand && statement.subject !== errand?.subject;
    if (statement.kind !== "done") return false;
    const releasesPartner = standing.steps.some(
      (step) =>
        step.isAwaited &&
        step.skill === statement.skill &&
        !standing.isPending(step) &&
        standing.holders[step.index]!.some(({ name }) => statement.subjects.includes(name)),
    );
    return !isSameErrand || releasesPartner;
  };
  const isClaimStale = errand ? !promised?.includes(errand.subject) : (promised?.length ?? 1) > 0 && !isLeaving;
  const mayClaim = say.includes("claim");
  const requests = say.includes("request") ? requestsOf(situation, standing) : [];
  const isWorthIt =
    situation.news.some(isUrgent) ||
    (decisionsLeft >= FRUGAL && ((mayClaim && isClaimStale && !isIgnored) || (!errand && requests.length > 0)));
  if (!isWorthIt) return undefined;
  const subjects = errand ? (errand.subjects ?? [errand.subject]) : [];
  const claim: Statement[] = mayClaim ? [{ kind: "claim", subjects, skill: errand?.skill }] : [];
  const isPlace = (name: string): boolean => situation.isRoom(name) || standing.beliefs.piece(name) !== undefined;
  const command = talkCommand([...situation.news, ...requests, ...claim], isPlace);
  return outlook.isAllowed(command) ? command : undefined;
}
