// Plants errors in an episode, in place of the learner's own choices.
import type { Decision } from "../../agents/policy.js";
import type { Planted } from "./jobs.js";

/** -1 if nothing on offer will do. */
function optionFor({ options, facts, observation }: Decision, kind: Planted["kind"]): number {
  if (kind === "harmless") return observation.doing === null ? options.indexOf("Wait[]") : -1;
  const outOfTurn = options.findIndex((option) => facts(option).breaksOrder);
  return outOfTurn < 0 ? options.indexOf("Done[]") : outOfTurn;
}

/** Call it at each of the learner's decisions. An error comes at its step, or as soon after it as it can. */
export function planter(
  planted: readonly Planted[],
): (decision: Decision, seat: number) => { chosen: number; isFatal: boolean } | undefined {
  const left = new Set(planted);
  let draws = 0;
  return (decision, seat) => {
    for (let draw = 0; draw < draws; draw++) decision.random.next();
    for (const error of left) {
      const chosen =
        error.seat === seat && decision.seat.decisions >= error.step ? optionFor(decision, error.kind) : -1;
      if (chosen < 0) continue;
      left.delete(error);
      draws = error.draws ?? draws;
      return { chosen, isFatal: error.kind === "fatal" };
    }
    return undefined;
  };
}
