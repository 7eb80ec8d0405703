// What the scripted agent might do next, each as a stop on a trip that ends at the drop-off.
import { minBy } from "../../../sim/math.js";
import { UNSEEN_ROOM } from "../../../sim/observation.js";
import { commandText } from "../../../sim/skills/command.js";
import type { DeliveryPart } from "../../goals/delivery/kind.js";
import { dropOffRoomTypes, likelihood } from "../../goals/delivery/room-priors.js";
import type { Place } from "../../goals/kind.js";
import { isHidden } from "../../harness/options.js";
import type { Decision } from "../../policy.js";
import type { Situation } from "../../situation.js";
import { isLeftToPartner } from "./claims.js";
import { SETTINGS } from "./settings.js";
import type { Stop } from "./stop.js";

/** The share of a searched room that is assumed to be overlooked, and that a closer search would show. */
const OVERLOOKED = 0.02;
/** A room with less than this share of the total search weight is left out of the plan. */
const NEGLIGIBLE = 0.02;
/** The weight of each square metre of a room that has not been seen, for the rooms that it may lead to. */
const HIDDEN_DOORWAY = 0.15;
const RETRY_TICKS = 150;

/** Where loads go: the drop-off or, until it is found, the room in which it most likely is. */
export interface DropOffTarget extends Place {
  /** The command that goes to the drop-off, or searches for it. */
  readonly command: string;
  readonly isKnown: boolean;
}

/** Whether the agent has the skill for a command, and no hook hides it. */
export function isAllowed({ situation, harness }: Decision, command: string): boolean {
  for (const skill of situation.observation.briefing.skills) {
    if (command[skill.length] === "[" && command.startsWith(skill)) return !isHidden(harness, situation, command);
  }
  return false;
}

function hasJustFailed({ memory: { failures }, observation }: Situation, command: string): boolean {
  return failures.size > 0 && observation.tick - (failures.get(command) ?? -Infinity) < RETRY_TICKS;
}

export function dropOffTargetOf(situation: Situation, { destination: dropOff }: DeliveryPart): DropOffTarget {
  const { plan, observation } = situation;
  if (dropOff) return { position: dropOff.position, room: dropOff.room, command: dropOff.command, isKnown: true };
  const types = dropOffRoomTypes(observation.briefing.goal?.dropOff?.class ?? "");
  const room = minBy(observation.rooms.keys(), (index) => {
    const { name, type, searches } = observation.rooms[index]!;
    const distance = situation.distanceTo(plan.centres[index]!, index);
    if (distance === Infinity) return Infinity;
    // The floor plan does not show furniture that blocks a door, so a room that could not be entered counts as
    // searched.
    const command = commandText("Explore", name);
    const turns = hasJustFailed(situation, command) ? 1e6 : searches + Number(situation.memory.failures.has(command));
    return 1000 * turns + (types.includes(type) ? 0 : type === UNSEEN_ROOM ? 50 : 100) + Math.min(99, distance);
  })!;
  return { position: plan.centres[room]!, room, command: `Explore[${plan.rooms[room]!.name}]`, isKnown: false };
}

function addRoomStops(
  stops: Stop[],
  situation: Situation,
  hidden: number,
  total: number,
  classes: readonly string[],
  isTalking: boolean,
): void {
  const { plan, memory, observation } = situation;
  const { rooms } = observation;
  let allPriors = 0;
  let allWeights = 0;
  const weights: number[] = [];
  for (let room = 0; room < rooms.length; room++) {
    const { name, type, seen, searches } = rooms[room]!;
    const prior = situation.expectedSize(room) * likelihood(classes, type);
    const covered = Math.max(seen, situation.partnerSearched(name));
    const unseen = Math.max(1 - covered, OVERLOOKED / ((1 + searches) * (1 + searches)));
    // Seeing a partner in a room matters only if it is silent. One that talks says how much it has searched.
    const here = prior * unseen * (!isTalking && memory.partnerSeenIn.has(name) ? SETTINGS.visitedByPartner : 1);
    // With the map unknown, a room of any type may have a doorway that the agent has yet to see.
    const weight = plan.isPartial ? here + HIDDEN_DOORWAY * situation.expectedSize(room) * (1 - seen) : here;
    allPriors += prior;
    allWeights += weight;
    weights.push(weight);
  }
  const density = Math.min(hidden / allWeights, (SETTINGS.densityCap * total) / allPriors);
  for (let room = 0; room < rooms.length; room++) {
    if (weights[room]! <= NEGLIGIBLE * allWeights) continue;
    const { name, seen, searches } = rooms[room]!;
    stops.push({
      kind: "room",
      name,
      command: commandText("Explore", name),
      position: room === situation.room ? observation.self.position : plan.centres[room]!,
      room,
      yield: density * weights[room]!,
      cost:
        SETTINGS.searchCost + SETTINGS.searchCostPerArea * situation.expectedSize(room) * (searches > 0 ? 2 : 1 - seen),
    });
  }
}

export function stopsOf(decision: Decision, part: DeliveryPart): Stop[] {
  const { situation, observation, harness } = decision;
  const { costs } = observation.briefing;
  const { targets } = part;
  const needed = part.stillNeeded();
  const unfound = needed.slice();
  const cost = costs.pickUp * costs.walkSpeed;
  const stops: Stop[] = [];
  for (const { name, command, position, room, isContainer, isHearsay, class: kind } of part.locations) {
    if (isHearsay && !harness.tools.goToHeard) continue;
    const propositions = targets.propositionsOf(kind, name);
    if (propositions.some((proposition) => needed[proposition]! > 0)) {
      if (part.isDue(kind, name)) stops.push({ kind: "target", name, command, position, room, yield: 1, cost });
      for (const proposition of propositions) unfound[proposition]!--;
    } else if (isContainer) stops.push({ kind: "container", name, command, position, room, yield: 0, cost });
  }
  const claims = situation.partnerClaims();
  let hidden = 0;
  const classes: string[] = [];
  for (let proposition = 0; proposition < unfound.length; proposition++) {
    if (unfound[proposition]! <= 0) continue;
    hidden += unfound[proposition]!;
    for (const kind of targets.classes[proposition]!) classes.push(kind);
  }
  if (hidden > 0) addRoomStops(stops, situation, hidden, targets.total, classes, claims.length > 0);
  const open: Stop[] = [];
  for (const stop of stops) {
    if (hasJustFailed(situation, stop.command) || isLeftToPartner(situation, claims, stop)) continue;
    if (isAllowed(decision, stop.command)) open.push(stop);
  }
  return open;
}
