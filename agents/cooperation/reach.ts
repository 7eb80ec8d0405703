// What territories, doors and weights mean for the things that a command names, and for the steps of the goal.
import { distanceBetween, floorPoint, minBy, type Point, rectCentre } from "../../sim/math.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import { kindOf, SKILLS } from "../../sim/skills/registry.js";
import type { Access, Exchange } from "../access.js";
import { type Belief, indexOfPieces } from "../goals/household/beliefs.js";
import { needsFaucet } from "../goals/household/needs.js";
import { canDo, type Step } from "../goals/household/steps.js";
import { heardPlaceOf } from "../hearsay.js";
import type { Situation } from "../situation.js";

/** An object on the floor this many metres from the middle of a border doorway can be reached from the other side. */
const ACROSS_BORDER = 1.5;

/** The room that a name is, or that the agent believes it to be in. */
export function roomOf(situation: Situation, name: string): string | undefined {
  const { observation, memory, access } = situation;
  if (situation.isRoom(name)) return name;
  if (name.startsWith(FLOOR_PREFIX) && situation.isRoom(name.slice(FLOOR_PREFIX.length)))
    return name.slice(FLOOR_PREFIX.length);
  const fixed = observation.furniture[indexOfPieces(observation).get(name) ?? -1] ?? access?.controlNamed(name);
  return fixed?.room ?? heardPlaceOf(memory, observation, name)?.room ?? situation.sightingOf(name)?.room;
}

function liesAtBorder(situation: Situation, access: Access, name: string): boolean {
  const sighting = situation.sightingOf(name);
  if (!sighting || sighting.within || sighting.heldBy) return false;
  return situation.observation.briefing.doorways.some(
    ({ rooms, area }) =>
      rooms.includes(sighting.room) &&
      distanceBetween(rectCentre(area), floorPoint(sighting.position)) <= ACROSS_BORDER &&
      rooms.some((room) => access.canEnter(room) && access.neighboursOf(room).includes(sighting.room)),
  );
}

/** The rooms that the agent must enter to carry out a command, in order. */
export function roomsNeededFor(situation: Situation, skill: string, args: readonly string[]): string[] {
  const { observation, plan } = situation;
  const access = situation.access!;
  const [subject = ""] = args;
  if (SKILLS.get(skill)?.takesPoint) return [observation.rooms[plan.roomAt(Number(args[0]), Number(args[1]))]!.name];
  const first = observation.self.hands.includes(subject) ? undefined : roomOf(situation, subject);
  const rooms =
    first === undefined || (!access.canEnter(first) && liesAtBorder(situation, access, subject)) ? [] : [first];
  const site = kindOf(skill) === "carry" ? args[1] : kindOf(skill) === "place" ? args[2] : undefined;
  const second = site && roomOf(situation, site);
  if (!second) return rooms;
  // The floor just across a border can be reached from the doorway.
  const isAcross = !access.isInTerritory(second) && site.startsWith(FLOOR_PREFIX);
  return [...rooms, (isAcross && access.neighboursOf(second).find((room) => access.canEnter(room))) || second];
}

/** The agents that have the skill for a step and can get to where it is done. */
export function finishersOf(situation: Situation, step: Step): string[] {
  const access = situation.access!;
  const rooms = step.targets.flatMap((target) =>
    situation.sightingOf(target) ? [] : (roomOf(situation, target) ?? []),
  );
  const able = situation.observation.briefing.team.filter((agent) => canDo(access.skillsOf(agent), step));
  if (situation.plan.isPartial && !rooms.some((room) => able.some((agent) => access.canEnter(room, agent))))
    return finishersOffMap(situation, step, able);
  return able.filter((agent) => rooms.length === 0 || rooms.some((room) => access.canEnter(room, agent)));
}

/** Whether the agent has searched every room that it can get to, and so has found all that it ever will. */
export const hasMappedAll = ({ observation, access }: Situation): boolean =>
  observation.rooms.every(({ name, seen }) => seen === 1 || access?.canEnter(name) === false);

/** Who can finish a step whose place is not on the agent's map, or not yet joined to the rest of it. */
function finishersOffMap(situation: Situation, { targets, predicate }: Step, able: readonly string[]): string[] {
  const { observation, access } = situation;
  const self = observation.self.name;
  const isForObject =
    targets.length === 0 || predicate === "is_next_to" || targets.some((name) => situation.sightingOf(name));
  const isConfined = access!.cooperation.agents.some(({ name, territory }) => name === self && territory);
  if (isForObject || !isConfined || !hasMappedAll(situation)) return [...able];
  return able.filter((agent) => agent !== self);
}

/** Where to take an object so that one of the `receivers` can go on with it to the room `onward`. Undefined if one can get it already. */
export function exchangeFor(
  situation: Situation,
  thing: Belief,
  receivers: readonly string[],
  onward?: string,
): Exchange | undefined {
  const { observation, plan } = situation;
  const access = situation.access!;
  const { self } = observation;
  const isHeld = self.hands.includes(thing.name);
  if (!isHeld && receivers.some((receiver) => access.canEnter(thing.room, receiver))) return undefined;
  const exchanges = receivers.flatMap((receiver) =>
    access.exchangeRooms(self.name, receiver).map((room) => ({ room, receiver })),
  );
  const centreOf = (room: string): Point | undefined => plan.centres[plan.indexOf(room) ?? -1];
  const between = (a: string, b: string): number => plan.distance(centreOf(a)!, centreOf(b) ?? centreOf(a)!);
  return minBy(exchanges, ({ room }) => between(thing.room, room) + between(room, onward ?? room));
}

/** Whether an agent can get to a faucet, as far as the furniture is known. Until one is, it is assumed that all can. */
function canReachFaucet({ observation, access }: Situation, agent: string): boolean {
  const faucets = observation.furniture.filter(({ faucet }) => faucet);
  return faucets.length === 0 || faucets.some(({ room }) => access!.canEnter(room, agent));
}

/** Where the agent should hand an object over for a step that it cannot finish itself. */
export function handoverFor(situation: Situation, step: Step, thing: Belief): Exchange | undefined {
  const finishers = finishersOf(situation, step).filter(
    (agent) => !step.skill || !needsFaucet(thing, step.skill) || canReachFaucet(situation, agent),
  );
  if (thing.piece || finishers.includes(situation.observation.self.name)) return undefined;
  return exchangeFor(
    situation,
    thing,
    situation.access!.receiversToward(finishers),
    roomOf(situation, step.targets[0] ?? ""),
  );
}

/** Whether an object takes more than one agent to lift. */
export function takesSeveral({ access, observation }: Situation, mass: number | undefined): boolean {
  return mass !== undefined && observation.briefing.team.every((agent) => access!.isTooHeavy(mass, agent));
}

/** The second argument of the Carry that would meet a step. */
export function carryTarget(situation: Situation, { predicate, targets }: Step): string | undefined {
  if (predicate !== "is_in_room" && predicate !== "is_next_to") return undefined;
  return targets.find(
    (target) => !situation.sightingOf(target) && situation.access!.canEnter(roomOf(situation, target) ?? ""),
  );
}
