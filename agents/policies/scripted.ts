// The scripted agent. It has a planner for each kind of goal and, in a goal of several kinds, chooses between their proposals.
import { minBy } from "../../sim/math.js";
import { DeliveryPart } from "../goals/delivery/kind.js";
import { HouseholdPart } from "../goals/household/kind.js";
import type { GoalPart } from "../goals/kind.js";
import { type Choice, type Decision, guidedPolicy, type Policy } from "../policy.js";
import { withAnswers } from "./answering.js";
import { planDelivery } from "./delivery/planner.js";
import { planHousework } from "./household/planner.js";
import { PRIORITY, type Proposal } from "./proposal.js";
import { readTeammates } from "./teammates.js";

function propose(decision: Decision, part: GoalPart): Proposal {
  if (part instanceof DeliveryPart) return planDelivery(decision, part);
  if (part instanceof HouseholdPart) return planHousework(decision, part.progress);
  return { command: "Done[]", state: undefined, priority: PRIORITY.finished };
}

/** The state of each part's planner, and the part whose planner gave the last command. */
interface MixedState {
  readonly states: readonly unknown[];
  readonly active: number;
}

function chooseAmongParts(decision: Decision): Choice {
  const { situation, observation } = decision;
  const { doing, result } = observation;
  const last = (decision.state ?? { states: [], active: -1 }) as MixedState;
  const proposals = situation.goals.map((part, index) => {
    // To the other planners the agent is free, or they would carry on with a command that is not theirs.
    const seen = index === last.active ? observation : { ...observation, doing: null, result: null };
    return propose({ ...decision, observation: seen, state: last.states[index] }, part);
  });
  const isUnderway = doing !== null || result?.command.startsWith("Talk[");
  const active = minBy(proposals.keys(), (index) => {
    const { priority, command } = proposals[index]!;
    if (priority < PRIORITY.searching) return command.startsWith("Talk[") ? -PRIORITY.waiting - 0.5 : -priority;
    // A planner keeps control while it has work. Searches take turns, since one may never end.
    const keepsTurn = priority === PRIORITY.working || Boolean(isUnderway);
    return -priority - (keepsTurn === (index === last.active) ? 0.5 : 0);
  })!;
  const states = proposals.map(({ state }, index) =>
    index === active || index === last.active ? state : last.states[index],
  );
  return { command: proposals[active]!.command, state: { states, active } satisfies MixedState };
}

function plan(decision: Decision): Choice {
  const { goals } = decision.situation;
  return goals.length === 1 ? propose(decision, goals[0]!) : chooseAmongParts(decision);
}

export const scripted: Policy = guidedPolicy((given) => {
  // The situation's observation has the goals that the agent was told, as well as those that it was briefed on.
  const { observation } = given.situation;
  const decision = observation === given.observation ? given : { ...given, observation };
  readTeammates(decision);
  const { command, state } = plan(decision);
  return { command: withAnswers(decision, command), state };
});
