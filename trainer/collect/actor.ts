// The learner's side of an episode, for one version of the weights.
import { nextStep } from "../../agents/controller.js";
import type { Decision, Policy } from "../../agents/policy.js";
import type { RecordedDecision, Replay } from "../../sim/replay/format.js";
import type { Taken } from "../core/trajectory.js";

const WAIT = "Wait[]";

export interface Actor<Own extends Taken = Taken> {
  readonly version: string;
  readonly policy: Policy;
  /** What its policy has just chosen, or else the option that is `planted` in its place. */
  drawn(decision: Decision, planted?: number): Own | undefined;
  /** Another's command, as if it were its own. Undefined if it could not have given it. */
  shown(decision: Decision, command: string, reasoning?: string): Own | undefined;
  /** A saved decision, if these very weights made it. */
  recognised?(decision: Decision, step: RecordedDecision, replay: Replay): Own | undefined;
}

/** A macro's next step was nobody's choice. From a long wait, a pupil would learn that whoever has waited goes on waiting. */
export function isWorthShowing({ seat, observation, situation }: Decision, command: string): boolean {
  return command !== nextStep(seat, observation) && !(command === WAIT && situation.history.at(-1)?.command === WAIT);
}
