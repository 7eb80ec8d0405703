// What the scripted agent might do next, each as a stop on a trip that ends at the drop-off.
import { minBy, type Point } from "../../../sim/math.js";
import type { Decision } from "../../policy.js";
import type { Situation } from "../../situation.js";
import { isLeftToPartner } from "./claims.js";
import { dropOffRoomTypes, likelihood } from "./common-sense.js";
import { SETTINGS } from "./settings.js";

/** A searched room may still hide something, in a nook that a closer look would show. */
const OVERLOOKED = 0.02;
const RETRY_TICKS = 150;

export interface Place {
  readonly position: Point;
  readonly room: number;
}

export interface Stop extends Place {
  readonly kind: "target" | "container" | "room";
  readonly name: string;
  readonly command: string;
  /** Targets to be had there: 1, or for a room the number expected. */
  readonly yield: number;
  /** Metres' worth of time spent there. */
  readonly cost: number;
}

/** Where loads go: the drop-off or, until it is found, the room in which it most likely is. */
export interface Home extends Place {
  /** The command that gets there, or finds it. */
  readonly command: string;
  readonly isKnown: boolean;
}

export function homeOf(situation: Situation): Home {
  const { dropOff, plan, observation } = situation;
  if (dropOff) return { position: dropOff.position, room: dropOff.room, command: dropOff.command, isKnown: true };
  const types = dropOffRoomTypes(observation.briefing.goal?.dropOff?.class ?? "");
  const room = minBy(observation.rooms.keys(), (index) => {
    const { type, searches } = observation.rooms[index]!;
    const distance = Math.min(99, situation.distanceTo(plan.centres[index]!, index));
    return 1000 * searches + (types.includes(type) ? 0 : 100) + distance;
  })!;
  return { position: plan.centres[room]!, room, command: `Explore[${plan.rooms[room]!.name}]`, isKnown: false };
}

function roomStops(situation: Situation, hidden: number, classes: readonly string[]): Stop[] {
  const { plan, memory, observation } = situation;
  const total = observation.briefing.goal!.propositions.reduce((sum, { number }) => sum + number, 0);
  const priors = observation.rooms.map(({ type }, room) => plan.sizes[room]! * likelihood(classes, type));
  const promises = observation.rooms.map(({ name, seen, searches }, room) => {
    const said = situation.partnerSearched(name);
    const unseen = Math.max(1 - Math.max(seen, said), OVERLOOKED / ((1 + searches) * (1 + searches)));
    // A partner who talks says how much of a room they have seen.
    const wasVisited = memory.partnerSeenIn.has(name) && situation.partnerClaims().length === 0;
    return priors[room]! * unseen * (wasVisited ? SETTINGS.visitedByPartner : 1);
  });
  const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);
  const density = Math.min(hidden / sum(promises), (SETTINGS.densityCap * total) / sum(priors));
  return observation.rooms.map(({ name, seen, searches }, room) => ({
    kind: "room",
    name,
    command: `Explore[${name}]`,
    position: room === situation.room ? observation.self.position : plan.centres[room]!,
    room,
    yield: density * promises[room]!,
    cost: SETTINGS.searchCost + SETTINGS.searchCostPerArea * plan.sizes[room]! * (searches > 0 ? 2 : 1 - seen),
  }));
}

export function stopsOf({ situation, observation, options }: Decision): Stop[] {
  const { goal, costs } = observation.briefing;
  const needed = situation.stillNeeded();
  const unfound = [...needed];
  const cost = costs.pickUp * costs.walkSpeed;
  const stops: Stop[] = [];
  for (const { name, command, position, room, isContainer, class: kind } of situation.leads) {
    const proposition = goal!.propositions.findIndex(({ classes }, i) => needed[i]! > 0 && classes.includes(kind));
    if (isContainer) stops.push({ kind: "container", name, command, position, room, yield: 0, cost });
    else if (proposition >= 0) {
      stops.push({ kind: "target", name, command, position, room, yield: 1, cost });
      unfound[proposition]!--;
    }
  }
  const hidden = unfound.reduce((sum, count) => sum + Math.max(0, count), 0);
  const classes = goal!.propositions.flatMap((proposition, i) => (unfound[i]! > 0 ? proposition.classes : []));
  if (hidden > 0) stops.push(...roomStops(situation, hidden, classes));

  const claims = situation.partnerClaims();
  // Grasping is not on offer while both hands are full, and will be once one is freed.
  const isOffered = ({ command }: Stop): boolean =>
    options.includes(command) || (situation.load.freeHands === 0 && command.startsWith("Grasp["));
  const justFailed = ({ command }: Stop): boolean =>
    observation.tick - (situation.memory.failures.get(command) ?? -Infinity) < RETRY_TICKS;
  return stops.filter((stop) => isOffered(stop) && !justFailed(stop) && !isLeftToPartner(situation, claims, stop));
}
