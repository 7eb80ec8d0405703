// The quantities that several facts are worked out from.
import type { Point } from "../../sim/math.js";
import type { GoalFactName } from "../goals/kind.js";
import type { ParsedOption } from "./option.js";

/** The walking distance to the subject, plus the distance onward if the command then carries it somewhere. */
function walkFor(option: ParsedOption): number {
  const { situation, args, place } = option;
  const { plan, goals, observation } = situation;
  let site: { position: Point; room: string } | undefined;
  for (const part of goals) site ??= part.carriesTo?.(option);
  if (!site) return place ? situation.distanceTo(place.position, place.room) : 0;
  const room = plan.indexOf(site.room)!;
  if (!place || observation.self.hands.includes(args[0]!)) return situation.distanceTo(site.position, room);
  return (
    situation.distanceTo(place.position, place.room) + plan.distance(place.position, site.position, place.room, room)
  );
}

export function distanceOf(option: ParsedOption): number {
  option.distance ??= walkFor(option);
  return option.distance;
}

/** The sum of a fact over the parts of the goal. A flag counts as 1. */
export function goalFact(name: GoalFactName, option: ParsedOption): number {
  let sum = 0;
  for (const part of option.situation.goals) {
    const value = part.fact(name, option);
    if (value !== undefined && value !== false) sum += value === true ? 1 : value;
  }
  return sum;
}
