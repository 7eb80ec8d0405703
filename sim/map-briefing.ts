// The briefing of an agent that lacks the floor plan, which grows as the agent sees more.
import { type Cooperation, usesCooperation } from "./cooperation.js";
import type { Briefing } from "./observation.js";
import type { Scenario } from "./scenario/schema.js";
import { inOrderOfName, type KnownPlan, knownTerritory } from "./world/known-house.js";
import type { MapKnowledge } from "./world/state.js";

function knownCooperation(whole: Cooperation, map: MapKnowledge, { rooms, doorways }: KnownPlan): Cooperation {
  const doors = whole.doors.flatMap((door) => {
    const doorway = map.doorways.indexOf(door.doorway);
    return doorway < 0 ? [] : { ...door, doorway, rooms: doorways[doorway]!.rooms };
  });
  return {
    ...whole,
    agents: whole.agents.map((agent) => ({ ...agent, territory: knownTerritory(rooms, agent.territory) })),
    doors: inOrderOfName(doors),
    controls: inOrderOfName(whole.controls.filter((_, index) => map.controls[index])),
  };
}

/** A briefing with only the rooms, doorways, doors and controls that are on the agent's map. */
export function mapBriefing(
  scenario: Scenario,
  { cooperation: all, ...whole }: Briefing,
  map: MapKnowledge,
  plan: KnownPlan,
): Briefing {
  const cooperation = all && knownCooperation(all, map, plan);
  // Where doors and controls are all that makes a task cooperative, that shows only once one has been found.
  const isShown =
    cooperation && usesCooperation({ ...scenario, doors: cooperation.doors, controls: cooperation.controls });
  // The agent gets copies, since its skills plan over the originals.
  const { rooms, doorways, walls } = plan;
  return {
    ...whole,
    ...structuredClone({ rooms, doorways, walls }),
    senses: { ...whole.senses, knowsFurniture: false },
    ...(isShown && { cooperation: structuredClone(cooperation) }),
  };
}
