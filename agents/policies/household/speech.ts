// What is worth a decision to say.
import { requestsOf } from "../../household/news.js";
import { type Statement, talkCommand } from "../../talk/statements.js";
import type { Errand, Outlook } from "./outlook.js";

/** With fewer decisions left than this, only finds and finished work are told, and with fewer still, nothing. */
const FRUGAL = 16;
const MUTE = 3;

/** What to say before getting on with an errand, or before waiting or stopping if there is none. */
export function speech(outlook: Outlook, errand: Errand | undefined, isLeaving: boolean): string | undefined {
  if (!outlook.mayTalk || (errand && outlook.decisionsLeft < MUTE)) return undefined;
  const { situation, observation, standing, decision, state } = outlook;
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
    (outlook.decisionsLeft >= FRUGAL && ((mayClaim && isClaimStale) || (!errand && requests.length > 0)));
  if (!isWorthIt) return undefined;
  const subjects = errand ? (errand.subjects ?? [errand.subject]) : [];
  const claim: Statement[] = mayClaim ? [{ kind: "claim", subjects, skill: errand?.skill }] : [];
  const command = talkCommand([...situation.news, ...requests, ...claim], situation.isRoom);
  return outlook.isAllowed(command) ? command : undefined;
}
