// Place and Rearrange where the destination is a receptacle, such as a tray or a basket, instead of furniture.

import type { Outcome } from "../events.js";
import { notice } from "../sight/beliefs.js";
import { putIn } from "../world/handling.js";
import { type AgentState, NONE } from "../world/state.js";
import type { World } from "../world/world.js";
import { isNone } from "./destination.js";
import { advanceReaching, type Grasping, obstacleTo, startReaching } from "./grasping.js";
import { done, failed, Refusal } from "./skill.js";

export interface Loading {
  object: number;
  receptacle: number;
  /** The progress of picking the object up, until it is in hand. */
  grasping: Grasping | null;
  /** The progress of reaching the receptacle, once the agent has set out for it. */
  reaching: Grasping | null;
}

/** Reads the arguments of Place or Rearrange. Undefined unless the third is a receptacle that the agent has seen. */
export function loadingOf(
  world: World,
  agent: AgentState,
  object: number,
  [objectName, relation, name, spatial, reference]: readonly string[],
): Loading | undefined {
  const receptacle = world.objectIndex.get(name!) ?? NONE;
  const sighting = agent.knowledge.sightings[receptacle];
  if (!sighting?.receptacle) return undefined;
  if ((relation !== "on" && relation !== "within") || !isNone(spatial) || !isNone(reference)) {
    throw new Refusal("bad_arguments", `Write just ${objectName}, ${sighting.receptacle}, ${name}.`);
  }
  if (world.scenario.objects[object]!.capacity > 0) {
    throw new Refusal("is_a_container", `${objectName} is a container and goes in nothing. Put it on furniture.`);
  }
  const obstacle = obstacleTo(sighting);
  if (obstacle) throw obstacle;
  return { object, receptacle, grasping: null, reaching: null };
}

/** Starts for the receptacle, or says why the agent cannot. */
export function startReachingReceptacle(
  world: World,
  agent: AgentState,
  progress: Loading,
  walks: boolean,
): Refusal | undefined {
  const reaching = startReaching(world, agent, progress.receptacle, walks, world.scenario.costs.putDown);
  if (reaching instanceof Refusal) return reaching;
  progress.reaching = reaching;
  return undefined;
}

/** One tick of taking the object in hand to the receptacle and putting it in. */
export function advanceLoading(world: World, agent: AgentState, progress: Loading): Outcome | undefined {
  if (!progress.reaching) {
    const refusal = startReachingReceptacle(world, agent, progress, true);
    return refusal && failed(refusal.code, refusal.feedback);
  }
  return advanceReaching(world, agent, progress.reaching, (container) => {
    const { name, capacity, receptacle } = world.scenario.objects[container.index]!;
    if (container.contents.length >= capacity) {
      return failed("no_room", `${name} is full. Take something out of it, or choose another place.`);
    }
    const object = world.state.objects[progress.object]!;
    putIn(world, agent, object, container);
    notice(world, agent, container);
    for (const index of container.contents) notice(world, agent, world.state.objects[index]!);
    return done(`${world.objectName(object)} is ${receptacle} ${name}.`);
  });
}
