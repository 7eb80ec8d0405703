// An actor plays the learner's seats with one version of the weights, and records each choice in the form that the learner trains on.
import { nextStep } from "../../agents/controller.js";
import type { Decision, Policy } from "../../agents/policy.js";
import type { RecordedDecision, Replay } from "../../sim/replay/format.js";
import type { ActionRecord } from "../core/trajectory.js";

const WAIT = "Wait[]";

export interface Actor<Own extends ActionRecord = ActionRecord> {
  readonly version: string;
  readonly policy: Policy;
  /** The record of what the actor's policy has just chosen or, if an option is `planted`, of that option instead. */
  drawn(decision: Decision, planted?: number): Own | undefined;
  /** The record of another agent's command, to be imitated. Undefined if this actor could not have given that command. */
  shown(decision: Decision, command: string, reasoning?: string): Own | undefined;
  /** The record of a saved decision if these same weights made it, so that it can count as on-policy. */
  recognised?(decision: Decision, step: RecordedDecision, replay: Replay): Own | undefined;
}

/** Whether a command should be imitated. A macro's next step was not chosen, and repeated waits would teach the learner to wait for ever. */
export function isWorthImitating({ seat, observation, situation }: Decision, command: string): boolean {
  return command !== nextStep(seat, observation) && !(command === WAIT && situation.history.at(-1)?.command === WAIT);
}
