// What a client's agents know of the house, for drawing from above. It holds nothing that none of them has seen.
import type { Episode } from "../../sim/episode.js";
import type { Point } from "../../sim/math.js";
import { type Briefing, UNSEEN_ROOM } from "../../sim/observation.js";
import type { Scenario } from "../../sim/scenario/schema.js";

type House = Scenario["house"];

export interface HouseMap {
  readonly rooms: House["rooms"];
  readonly doorways: readonly { readonly area: House["doorways"][number]["area"]; readonly isClosed: boolean }[];
  readonly furniture: readonly Pick<House["furniture"][number], "position" | "size" | "yaw">[];
  readonly objects: readonly { readonly position: Point; readonly colour?: string }[];
  readonly agents: readonly { readonly name: string; readonly position: Point; readonly heading: number }[];
}

/** The latest of the agents' sightings of each thing. */
function latest<Seen extends { name: string; tick: number }>(sightings: Seen[]): Map<string, Seen> {
  return new Map(sightings.sort((a, b) => a.tick - b.tick).map((seen) => [seen.name, seen]));
}

export function mapOf(episode: Episode, agents: readonly string[]): HouseMap {
  const { house } = episode.scenario;
  const observations = agents.map((agent) => episode.observe(agent));
  const knownFurniture = new Set(observations.flatMap(({ furniture }) => furniture.map(({ name }) => name)));
  const seenDoors = latest(observations.flatMap(({ doors = [] }) => doors));
  // Agents that have the floor plan share one, and each of those that lack it has a part of its own.
  const plans = [...new Map(observations.map(({ briefing }) => [briefing.rooms, briefing])).values()];
  const isClosed = ({ cooperation }: Briefing, index: number): boolean =>
    cooperation?.doors.some(({ name, doorway }) => doorway === index && !seenDoors.get(name)!.isOpen) ?? false;
  const bodies = new Map(
    observations.flatMap(({ self, partners }) => [self, ...partners]).map((one) => [one.name, one]),
  );
  return {
    rooms: plans.flatMap(({ rooms }) => rooms.filter(({ type }) => type !== UNSEEN_ROOM)),
    doorways: plans.flatMap((plan) =>
      plan.doorways.map(({ area }, index) => ({ area, isClosed: isClosed(plan, index) })),
    ),
    furniture: house.furniture
      .filter(({ name, solid }) => solid && knownFurniture.has(name))
      .map(({ position, size, yaw }) => ({ position, size, yaw })),
    objects: [...latest(observations.flatMap(({ objects }) => objects)).values()]
      .filter(({ missing, usedUp, heldBy, inside }) => !(missing || usedUp || heldBy || inside))
      .map(({ position: [x, , z], colour }) => ({ position: [x, z], colour })),
    agents: [...bodies.values()].map(({ name, position, heading }) => ({ name, position, heading })),
  };
}
