// Decides when the household planner speaks. Each message uses up one of the agent's limited decisions.
import { isTalkScarce } from "../../cooperation/secrets.js";
import { requestsOf } from "../../goals/household/news.js";
import { type PlainStatement, type SpokenStatement, talkCommand } from "../../talk/statements.js";
import type { PlannerContext, Subtask } from "./context.js";
import { essentialStatements } from "./essential-speech.js";

/** With fewer decisions left, the agent reports only finds and finished work. Below the second limit it is silent. */
const MIN_DECISIONS_TO_CLAIM = 16;
const MIN_DECISIONS_TO_TALK = 3;
/**
 * After this many unanswered messages a partner may not be listening, so the agent speaks only with decisions to spare.
 */
const MAX_UNANSWERED = 4;
const MIN_DECISIONS_IF_IGNORED = 30;

/** The news, requests and claim to say before a subtask, or before waiting or stopping. Empty if they are not worth a message. */
function routineStatements(
  context: PlannerContext,
  subtask: Subtask | undefined,
  isLeaving: boolean,
): PlainStatement[] {
  const { situation, observation, progress, decision, state, decisionsLeft } = context;
  const isIgnored = state.unanswered >= MAX_UNANSWERED && !context.hasTalkingPartner;
  if (!context.mayTalk || (subtask && decisionsLeft < (isIgnored ? MIN_DECISIONS_IF_IGNORED : MIN_DECISIONS_TO_TALK)))
    return [];
  const { say } = decision.harness.tools;
  const own = situation.memory.claims.get(observation.self.name);
  // Making room can outlast a claim, which is then made again.
  const isExpiring =
    state.moves.length > 0 && own && observation.tick - own.tick > decision.harness.memory.claimTicks / 2;
  const promised = isExpiring ? [] : own?.subjects;
  const isSameSubtask = subtask !== undefined && subtask.subject === state.subject && subtask.command !== "Wait[]";
  const isUrgent = (statement: PlainStatement): boolean => {
    if (statement.kind === "found") return !isLeaving && !isSameSubtask && statement.subject !== subtask?.subject;
    if (statement.kind !== "done") return false;
    const releasesPartner = progress.steps.some(
      (step) =>
        step.isAwaited &&
        step.skill === statement.skill &&
        !progress.isPending(step) &&
        progress.satisfiers[step.index]!.some(({ name }) => statement.subjects.includes(name)),
    );
    return !isSameSubtask || releasesPartner;
  };
  // Making room is claimed by naming several objects, where an earlier claim may have named only one of them.
  const mustName = state.moves.length > 0 ? (subtask?.subjects ?? []).slice(0, 2) : [subtask?.subject ?? ""];
  const isClaimStale = subtask
    ? mustName.some((name) => !promised?.includes(name))
    : (promised?.length ?? 1) > 0 && !isLeaving;
  const mayClaim = say.includes("claim");
  const requests = say.includes("request") ? requestsOf(situation, progress) : [];
  const isWorthIt =
    situation.news.some(isUrgent) ||
    (decisionsLeft >= MIN_DECISIONS_TO_CLAIM &&
      ((mayClaim && isClaimStale && !isIgnored) || (!subtask && requests.length > 0)));
  if (!isWorthIt) return [];
  const subjects = subtask ? (subtask.subjects ?? [subtask.subject]) : [];
  const claim: PlainStatement[] = mayClaim ? [{ kind: "claim", subjects, skill: subtask?.skill }] : [];
  return [...situation.news, ...requests, ...claim];
}

function commandFor({ situation, progress }: PlannerContext, statements: readonly SpokenStatement[]): string {
  return talkCommand(statements, (name) => situation.isRoom(name) || progress.beliefs.piece(name) !== undefined);
}

/**
 * The Talk command to give before a subtask, or before waiting or stopping. Undefined if nothing is worth saying. An agent
 * that `isUnderway` breaks off only for what a partner cannot do without.
 */
export function speech(
  context: PlannerContext,
  { work, next }: { work: Subtask | undefined; next: Subtask | undefined },
  { isLeaving, isUnderway }: { isLeaving: boolean; isUnderway: boolean },
): string | undefined {
  const { situation, observation } = context;
  const essential = situation.access && context.mayTalk ? essentialStatements(context, next, isUnderway) : [];
  const routine = isUnderway || isTalkScarce(observation) ? [] : routineStatements(context, work, isLeaving);
  // A budget of characters may not cover everything, and then the last and least needed statements are left out.
  for (let statements = [...essential, ...routine]; statements.length > 0; statements = statements.slice(0, -1)) {
    const command = commandFor(context, statements);
    if (context.isAllowed(command)) return command;
    if (!observation.talkLeft) break;
  }
  return undefined;
}
