// Plants errors in an episode, in place of the learner's own choices.
import type { Decision } from "../../agents/policy.js";
import { CONTINUE } from "../../sim/skills/registry.js";
import type { PlantedError } from "../core/jobs.js";

/** The index of an option that makes this kind of error, or -1. */
function optionFor({ options, facts, observation }: Decision, kind: PlantedError["kind"]): number {
  if (kind === "wait") return observation.doing === null ? options.indexOf("Wait[]") : -1;
  return kind === "stop" ? options.indexOf("Done[]") : options.findIndex((option) => facts(option).breaksOrder);
}

/**
 * Returns a function to call at each of the learner's decisions. It plants each error at the first possible step from its
 * own on, and makes the seat finish a fatal command.
 */
export function planter(
  planted: readonly PlantedError[],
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
