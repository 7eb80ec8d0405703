// What an agent is carrying.
import type { Observation, Sighting } from "../../sim/observation.js";

export interface Load {
  readonly container: Sighting | undefined;
  readonly contents: readonly Sighting[];
  /** Objects held in a hand, other than the container. */
  readonly loose: readonly Sighting[];
  readonly freeHands: number;
  readonly freeSlots: number;
  /** The free slots that the agent could fill, given its skills and what is in its other hand. */
  readonly usableSlots: number;
  /** How many of the carried objects are wanted and not yet delivered. */
  readonly owed: number;
}

/** Filling a container takes the skill PutIn, and a second hand. */
export const canUseContainers = ({ self, briefing }: Observation): boolean =>
  self.hands.length > 1 && briefing.skills.includes("PutIn");

const isInUse = (container: Sighting, carried: readonly Sighting[]): boolean =>
  carried.some(({ inside }) => inside === container.name);

export function loadOf(observation: Observation, isWanted: (sighting: Sighting) => boolean): Load {
  const { objects, self } = observation;
  const carried: Sighting[] = [];
  let container: Sighting | undefined;
  let containers = 0;
  let owed = 0;
  for (const sighting of objects) if (sighting.heldBy === self.name) carried.push(sighting);
  for (const sighting of carried) {
    if (!sighting.delivered && isWanted(sighting)) owed++;
    if (sighting.capacity === 0) continue;
    containers++;
    // A second container is carried only as a target, so the one that is in use comes first.
    if (!container || (!isInUse(container, carried) && isInUse(sighting, carried))) container = sighting;
  }
  const contents: Sighting[] = [];
  const loose: Sighting[] = [];
  for (const sighting of carried) {
    if (sighting.inside === container?.name) contents.push(sighting);
    else if (sighting.inside === null && sighting !== container) loose.push(sighting);
  }
  let freeHands = 0;
  for (const held of self.hands) if (held === null) freeHands++;
  const freeSlots = (container?.capacity ?? 0) - contents.length;
  const usableSlots = containers === 1 && canUseContainers(observation) ? freeSlots : 0;
  return { container, contents, loose, freeHands, freeSlots, usableSlots, owed };
}
