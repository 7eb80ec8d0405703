// Plants errors in an episode, in place of the learner's own choices.
import type { Decision } from "../../agents/policy.js";
import { CONTINUE } from "../../sim/skills/registry.js";
import type { Planted } from "../core/jobs.js";

/** -1 if nothing on offer will do. */
function optionFor({ options, facts, observation }: Decision, kind: Planted["kind"]): number {
  if (kind === "wait") return observation.doing === null ? options.indexOf("Wait[]") : -1;
  return kind === "stop" ? options.indexOf("Done[]") : options.findIndex((option) => facts(option).breaksOrder);
}

/** Call it at each of the learner's decisions. An error comes at its step, or as soon after it as it can, and a fatal one is seen through. */
export function planter(
  planted: readonly Planted[],
): (decision: Decision, seat: number) => { chosen: number; isFatal: boolean } | undefined {
  const left = new Set(planted);
  let draws = 0;
  let underWay: { seat: number; command: string } | undefined;
  return (decision, seat) => {
    for (let draw = 0; draw < draws; draw++) decision.random.next();
    if (underWay?.seat === seat) {
      if (decision.observation.doing === underWay.command)
        return { chosen: decision.options.indexOf(CONTINUE), isFatal: true };
      underWay = undefined;
    }
    for (const error of left) {
      const chosen =
        error.seat === seat && decision.seat.decisions >= error.step ? optionFor(decision, error.kind) : -1;
      if (chosen < 0) continue;
      left.delete(error);
      draws = error.draws ?? draws;
      const isFatal = error.kind !== "wait";
      if (isFatal) underWay = { seat, command: decision.options[chosen]! };
      return { chosen, isFatal };
    }
    return undefined;
  };
}
