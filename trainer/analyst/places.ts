// Where things were in a recorded episode, and which agents could have done a part of its goal there.
import { isLoad } from "../../sim/cooperation.js";
import { Layout } from "../../sim/house/layout.js";
import { AGENT_ROW, OBJECT_ROW, type Replay, rowsOf } from "../../sim/replay/format.js";
import type { Door, Proposition, Scenario, SceneAgent } from "../../sim/scenario/schema.js";
import { goalEffectOf, kindOf } from "../../sim/skills/registry.js";

/** The predicates that are met by moving an object. */
export const MOVES = [
  "is_delivered",
  "is_on_top",
  "is_inside",
  "is_in_room",
  "is_on_floor",
  "is_next_to",
  "is_clustered",
];

/** A released object counts towards the goal once it lies still, which takes up to about this many ticks. */
export const SETTLING_TICKS = 60;

export function objectsOf({ objects, groups }: Proposition): readonly string[] {
  return groups ? groups.flatMap((group) => group.objects) : objects;
}

function roomAt({ house }: Scenario, x: number, z: number): string | undefined {
  return house.rooms[Layout.of(house).plan.roomAt(x, z)]?.name;
}

const poseAt = (track: readonly number[], width: number, tick: number): number[] | undefined =>
  rowsOf(track, width).findLast((row) => row.tick <= tick)?.pose;

export function roomOfAgent({ scenario, poses }: Replay, seat: number, tick: number): string | undefined {
  const [x, z] = poseAt(poses.agents[seat]!, AGENT_ROW, tick) ?? scenario.agents[seat]!.position;
  return roomAt(scenario, x!, z!);
}

/** The room of an object, or of a piece of furniture, at a tick. A room is its own room. */
export function roomOf({ scenario, poses }: Replay, name: string, tick = 0): string | undefined {
  const { objects, house } = scenario;
  const index = objects.findIndex((object) => object.name === name);
  if (index < 0)
    return (
      house.furniture.find((piece) => piece.name === name)?.room ?? house.rooms.find((room) => room.name === name)?.name
    );
  const [x, , z] = poseAt(poses.objects[index]!, OBJECT_ROW, tick) ?? objects[index]!.position;
  return roomAt(scenario, x!, z!);
}

/** The rooms that can be reached from `start` only through a door. */
export function roomsBehind({ house }: Scenario, door: Door, start: string | undefined): string[] {
  const reached = new Set([start]);
  for (const near of reached) {
    house.doorways.forEach(({ rooms }, index) => {
      if (index !== door.doorway && rooms.some((room) => room === near)) for (const room of rooms) reached.add(room);
    });
  }
  return house.rooms.map(({ name }) => name).filter((room) => !reached.has(room));
}

export const mayEnter = ({ territory }: SceneAgent, room: string | undefined): boolean =>
  territory === undefined || (room !== undefined && territory.includes(room));

export const needsBearers = (scenario: Scenario, proposition: Proposition): boolean =>
  MOVES.includes(proposition.predicate) &&
  scenario.objects.some((object) => objectsOf(proposition).includes(object.name) && isLoad(scenario, object));

/** The agents that have a skill for a part of the goal, wherever they may go. */
export function skilledAt(scenario: Scenario, proposition: Proposition): SceneAgent[] {
  const kinds = needsBearers(scenario, proposition) ? ["carry"] : ["place", "deliver"];
  const suits = (skill: string): boolean =>
    MOVES.includes(proposition.predicate)
      ? kinds.includes(kindOf(skill) ?? "")
      : goalEffectOf(skill)?.predicate === proposition.predicate;
  return scenario.agents.filter(({ skills }) => skills.some(suits));
}

/** The agents that have the skill for a part of the goal, and may go where it ends. */
export function finishersOf(replay: Replay, proposition: Proposition): SceneAgent[] {
  const { dropOff } = replay.scenario.goal;
  const targets = proposition.predicate === "is_delivered" && dropOff ? [dropOff.furniture] : proposition.targets;
  const ends = (targets.length > 0 ? targets : objectsOf(proposition)).map((name) => roomOf(replay, name));
  return skilledAt(replay.scenario, proposition).filter((agent) => ends.some((room) => mayEnter(agent, room)));
}

/** Whether an agent that cannot finish with an object put it down where one that can may fetch it. */
export function isHandover(replay: Replay, put: { agent: string; object: string; tick: number }): boolean {
  const { agents, goal } = replay.scenario;
  if (!agents.some(({ name, territory }) => name === put.agent && territory)) return false;
  const room = roomOf(replay, put.object, put.tick + SETTLING_TICKS);
  return goal.propositions.some((proposition) => {
    if (!MOVES.includes(proposition.predicate) || !objectsOf(proposition).includes(put.object)) return false;
    const finishers = finishersOf(replay, proposition);
    return finishers.every(({ name }) => name !== put.agent) && finishers.some((agent) => mayEnter(agent, room));
  });
}
