import { floorPoint } from "../../../sim/math.js";
import { isMapUnknown } from "../../../sim/observation.js";
import type { PlainStatement } from "../../talk/statements.js";
import type { GoalContext } from "../kind.js";
import { isFloor } from "./beliefs.js";
import { flatMap } from "./flat-map.js";
import type { GoalProgress } from "./progress.js";
import { selects } from "./steps.js";

/** The objects that the agent has found, the work it has done and the furniture it has looked in, if not yet told. */
export function newsOf({ observation, memory }: GoalContext, { beliefs, housework }: GoalProgress): PlainStatement[] {
  const news: PlainStatement[] = [...memory.untold];
  // A partner without the floor plan may know neither the room nor the furniture, but can walk towards a point.
  const needsPoints = isMapUnknown(observation.briefing);
  for (const { name, class: kind, room, position, site, sighting } of beliefs.things.values()) {
    if (!site || !sighting || memory.told.has(name)) continue;
    if (!sighting.receptacle && !selects(housework, { name, class: kind })) continue;
    const placement = { relation: site.relation, site: site.name };
    const where = isFloor(site) ? { position } : needsPoints ? { placement, position } : { placement };
    news.push({ kind: "found", subject: name, class: kind, room, ...where });
  }
  for (const { name, class: kind, room, position, states } of observation.furniture) {
    if (needsPoints && housework.names.includes(name) && !memory.told.has(name))
      news.push({ kind: "found", subject: name, class: kind, room, position: floorPoint(position) });
    if (states?.is_open && !memory.searched.has(name)) news.push({ kind: "searched", subject: name, share: 1 });
  }
  return news;
}

/** Requests for the state changes that only a partner can make, on known objects that have not yet been requested. */
export function requestsOf({ observation, memory }: GoalContext, progress: GoalProgress): PlainStatement[] {
  const { skills, teamSkills } = observation.briefing;
  return flatMap(progress.steps, (step): PlainStatement[] => {
    const { skill, index, number } = step;
    if (!skill || skills.includes(skill) || !teamSkills.some((own) => own.includes(skill))) return [];
    if (!progress.isPending(step) || !progress.isOpen(step)) return [];
    const satisfiers = progress.satisfiers[index]!;
    const unchanged = progress.candidates[index]!.filter(
      (thing) => !satisfiers.includes(thing) && progress.allows(step, "objects", thing.name),
    ).map(({ name }) => name);
    const fresh = unchanged.filter((name) => !memory.asked.has(`${skill} ${name}`));
    const subjects = fresh.slice(0, Math.max(0, number - satisfiers.length - (unchanged.length - fresh.length)));
    return subjects.length > 0 ? [{ kind: "request", subjects, skill }] : [];
  });
}
