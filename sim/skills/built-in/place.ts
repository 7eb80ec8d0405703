import type { PlacementSite } from "../../world/spaces.js";
import type { AgentState } from "../../world/state.js";
import type { World } from "../../world/world.js";
import { canTouchFurniture } from "../approach.js";
import { knownBorders } from "../borders.js";
import { readDestination } from "../destination.js";
import { advancePlacing, PLACING_PARAMETERS, type Placing } from "../placing.js";
import { placeOptions } from "../placing-options.js";
import { type Loading, loadingOf, startReachingReceptacle } from "../receptacles.js";
import { heldObject, Refusal, type Skill } from "../skill.js";

function isAtSite(world: World, agent: AgentState, site: PlacementSite): boolean {
  if (site.kind === "floor") {
    const here = world.layout.plan.roomAt(agent.x, agent.z);
    const borders = knownBorders(world, agent);
    return here === site.room || borders.some(({ inside, outside }) => inside === here && outside === site.room);
  }
  return canTouchFurniture(world, agent, site.furniture, world.scenario.senses.reach, site.kind === "on");
}

export const place: Skill<Placing | Loading> = {
  name: "Place",
  kind: "place",
  words: { action: "put something in a place", label: "Put" },
  parameters: PLACING_PARAMETERS,
  optionalParameters: 2,
  description:
    "Put what you hold on or within furniture that is within reach, or on floor_<room> of the room you are in.",
  start(world, agent, args) {
    const { index } = heldObject(world, agent, args[0]!);
    const loading = loadingOf(world, agent, index, args);
    if (loading) {
      const refusal = startReachingReceptacle(world, agent, loading, false);
      if (refusal) throw refusal;
      return loading;
    }
    const destination = readDestination(world, agent, args);
    if (!isAtSite(world, agent, destination.site)) {
      throw new Refusal("too_far", `${destination.siteName} is out of reach. Navigate to it first, or use Rearrange.`);
    }
    return { object: index, destination, grasping: null, target: null, walks: 0, ticks: 0 };
  },
  advance: advancePlacing,
  options: placeOptions,
};
