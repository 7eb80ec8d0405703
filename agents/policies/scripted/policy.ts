// The scripted agent. Whenever it learns something it plans its next trip afresh, says what has changed, and sets out.
import { CONTINUE } from "../../../sim/skills/registry.js";
import { isHidden } from "../../harness/options.js";
import { type Choice, type Decision, guidedPolicy, type Policy } from "../../policy.js";
import { talkCommand } from "../../talk/statements.js";
import { understand } from "../../talk/understand.js";
import { readTeammates } from "../../teammates.js";
import { keepHouse } from "../household/policy.js";
import { announcement } from "./claims.js";
import { delivering, goingFor, unloading } from "./hands.js";
import { homeOf, isAllowed, type Stop, stopsOf } from "./stops.js";
import { planTrip } from "./trip.js";

/** Skills that would have to start all over if they were interrupted. */
const UNINTERRUPTIBLE = /^(PutIn|PutDown|Talk)\[/;
const WAIT = "Wait[]";

interface ScriptedState {
  /** What it meant to do once it had spoken. */
  next?: string;
  /** The walk to the edge of the drop-off that it is on, or has made in vain. */
  edge?: { command: string; hasEnded: boolean };
}

function homeward(decision: Decision, last: ScriptedState): { command: string; state: ScriptedState } {
  const { situation, observation } = decision;
  const { result, doing } = observation;
  const hasEnded = last.edge !== undefined && (last.edge.hasEnded || result?.command === last.edge.command);
  if (last.edge && doing === last.edge.command) return { command: doing, state: { edge: last.edge } };
  const command = delivering(situation, homeOf(situation), hasEnded);
  return { command, state: hasEnded || command.startsWith("WalkTo[") ? { edge: { command, hasEnded } } : {} };
}

function speech({ situation, harness, team }: Decision, trip: readonly Stop[]): string | undefined {
  const { say } = harness.tools;
  if (team || say.length === 0 || !situation.hasPartners || !situation.can("Talk")) return undefined;
  const statements = announcement(situation, trip, say.includes("claim"));
  const command = statements.length > 0 ? talkCommand(statements, situation.isRoom) : undefined;
  return command && !isHidden(harness, situation, command) ? command : undefined;
}

/** Whether a message bears on the agent's own errands, or on what it might add to them. */
function hasReasonToReplan({ observation, situation }: Decision): boolean {
  const { wake, messages, self, doing } = observation;
  if (wake.some((reason) => reason !== "message")) return true;
  const errands = situation.memory.claims.get(self.name)?.subjects;
  const isOwn = (name: string): boolean => !errands || errands.includes(name) || doing!.includes(name);
  return messages.some(({ text }) =>
    understand(text).some((statement) => {
      if (statement.kind === "found" || statement.kind === "request") return true;
      return statement.kind === "searched" ? isOwn(statement.subject) : statement.subjects.some(isOwn);
    }),
  );
}

function choose(decision: Decision): Choice {
  const { situation, observation } = decision;
  const { doing, wake, result } = observation;
  const last = (decision.state ?? {}) as ScriptedState;
  if (doing !== null && UNINTERRUPTIBLE.test(doing)) return { command: CONTINUE };
  const hasJustSpoken = result?.command.startsWith("Talk[") ?? false;
  if (last.next && hasJustSpoken && wake.length === 1) return { command: last.next, state: { edge: last.edge } };
  if (doing !== null && !hasReasonToReplan(decision)) return { command: CONTINUE };
  const unload = unloading(situation);
  if (unload && isAllowed(decision, unload)) return { command: unload === doing ? CONTINUE : unload, state: {} };

  const trip = planTrip(situation, stopsOf(decision), homeOf(situation));
  let plan: { command: string; state: ScriptedState } = { command: WAIT, state: {} };
  if (trip[0]) plan = { command: goingFor(situation, trip[0]), state: {} };
  else if (situation.load.owed > 0) plan = homeward(decision, last);
  if (!isAllowed(decision, plan.command)) plan = { command: situation.can("Wait") ? WAIT : "Done[]", state: {} };

  const talk = speech(decision, trip);
  if (talk) return { command: talk, state: { ...plan.state, next: plan.command } };
  return { command: plan.command === doing ? CONTINUE : plan.command, state: plan.state };
}

export const scripted: Policy = guidedPolicy((decision) => {
  readTeammates(decision);
  const { standing } = decision.situation;
  return standing ? keepHouse(decision, standing) : choose(decision);
});
