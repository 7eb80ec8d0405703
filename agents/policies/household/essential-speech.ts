// What the planner says in a task that needs its partners: secrets, questions, and calls to a door or a load.
import { statementsFor } from "../../cooperation/goal-statements.js";
import { sayingKey } from "../../cooperation/hearing.js";
import { finishersOf, roomOf } from "../../cooperation/reach.js";
import {
  isTalkScarce,
  listenersOf,
  mayBeMissed,
  openQuestions,
  secretSteps,
  untoldSecrets,
} from "../../cooperation/secrets.js";
import { type Step, selects } from "../../goals/household/steps.js";
import { classInName, type PlainStatement, type SpokenStatement } from "../../talk/statements.js";
import type { PlannerContext, Subtask } from "./context.js";
import { releaseRequest } from "./doors.js";

/** A question or a request is repeated after this long, and only so many times. */
const REPEAT_TICKS = 600;
const MAX_TIMES = 4;
/** Where a message may be missed, it is repeated sooner and more often. */
const RESEND_TICKS = 150;
const MAX_RESENDS = 12;
/** A secret that is still unmet is said again once nobody has spoken for this long, in case it was misunderstood. */
const SILENCE_TICKS = 1200;
const MAX_REMINDERS = 2;

function isDue({ situation, observation }: PlannerContext, statement: SpokenStatement): boolean {
  const said = situation.memory.teamwork.said.get(sayingKey(statement));
  if (!said) return true;
  const since = observation.tick - said.tick;
  if (statement.kind === "done" || statement.kind === "meet") return since >= REPEAT_TICKS;
  if (mayBeMissed(situation.access!.cooperation)) return since >= RESEND_TICKS && said.times < MAX_RESENDS;
  return since >= REPEAT_TICKS && said.times < MAX_TIMES;
}

/** A request to hold a control is made again at once if the agent has called it off since. */
function wasCalledOff({ situation }: PlannerContext, statement: SpokenStatement): boolean {
  const { said } = situation.memory.teamwork;
  const asked = said.get(sayingKey(statement))?.tick ?? 0;
  return (
    statement.kind === "request" &&
    [...said].some(([key, { tick }]) => key.startsWith("request Release") && tick > asked)
  );
}

function reminders(context: PlannerContext): SpokenStatement[] {
  const { situation, observation } = context;
  const silence = observation.tick - (situation.memory.transcript.at(-1)?.tick ?? 0);
  if (silence < SILENCE_TICKS || isTalkScarce(observation)) return [];
  const unmet = secretSteps(situation).filter(
    ({ step, knownTo }) => knownTo.includes(observation.self.name) && context.pending.includes(step),
  );
  const statements = statementsFor(
    observation.briefing.goal!,
    unmet.map(({ step }) => step),
  );
  return statements.filter(
    (each) => (situation.memory.teamwork.said.get(sayingKey(each))?.times ?? 0) <= MAX_REMINDERS,
  );
}

/**
 * When talk is scarce, the only news worth a message is where to get an object that the agent cannot finish with, and at
 * last that its own work is done, so that partners can stop.
 */
function newsForOthers(context: PlannerContext): PlainStatement[] {
  const { situation, observation } = context;
  const access = situation.access!;
  const isInvolved = (step: Step): boolean =>
    finishersOf(situation, step).includes(observation.self.name) ||
    context.progress.candidates[step.index]!.every(({ room }) => access.canEnter(room));
  if (!context.pending.some(isInvolved) && observation.self.hands.includes(null))
    return situation.news.filter(({ kind }) => kind === "done");
  return situation.news.filter((news) => {
    const name =
      news.kind === "found" ? news.subject : news.kind === "done" && news.placement ? news.subjects[0]! : undefined;
    const room = name && roomOf(situation, name);
    if (!room) return false;
    return context.pending.some((step) => {
      const finishers = selects(step, { name, class: classInName(name) }) ? finishersOf(situation, step) : [];
      return !finishers.includes(observation.self.name) && finishers.some((agent) => access.canEnter(room, agent));
    });
  });
}

/** Where not everyone hears everyone, passes on what the agent has heard is finished, so that those who wait for it can stop. */
function forwardedResults({ situation, progress, observation }: PlannerContext): SpokenStatement[] {
  const { agents } = situation.access!.cooperation;
  if (
    listenersOf(situation.access!.cooperation, observation.self.name).length < 2 ||
    !agents.some(({ hears }) => hears)
  )
    return [];
  return progress.satisfiers.flat().flatMap(({ name, class: kind, room }) => {
    const placement = situation.memory.whereabouts.get(name)?.placement;
    const statement = { kind: "found", subject: name, class: kind, room, placement, isHearsay: true } as const;
    return placement && !situation.memory.teamwork.said.has(sayingKey(statement)) ? statement : [];
  });
}

/** The most needed come first. */
export function essentialStatements(
  context: PlannerContext,
  next: Subtask | undefined,
  isUnderway: boolean,
): SpokenStatement[] {
  const { situation, observation } = context;
  const untold = untoldSecrets(situation);
  const secrets = untold.some((statement) => isDue(context, statement)) ? untold : [];
  const calls = (next?.say ?? []).filter((statement) => isDue(context, statement) || wasCalledOff(context, statement));
  const releases = releaseRequest(context, next);
  const results = forwardedResults(context);
  if (isUnderway) return [...secrets, ...releases, ...results];
  // A partner tells its secrets unasked if it can, so a question is worth part of a budget only once it has not.
  const mayAsk = !isTalkScarce(observation) || observation.tick >= REPEAT_TICKS / 2;
  const questions = mayAsk ? openQuestions(situation).filter((statement) => isDue(context, statement)) : [];
  const news = isTalkScarce(observation) ? newsForOthers(context) : [];
  // A secret about an object that the agent will fetch itself must not send a partner searching for it.
  const isFetching =
    isTalkScarce(observation) &&
    secrets.length > 0 &&
    next &&
    context.progress.beliefs.things.has(next.subject) &&
    !next.command.startsWith("Carry[");
  if (isFetching) news.push({ kind: "claim", subjects: [next.subject] });
  return [
    ...secrets,
    ...questions,
    ...calls,
    ...releases,
    ...results,
    ...news,
    ...(secrets.length > 0 ? [] : reminders(context)),
  ];
}
