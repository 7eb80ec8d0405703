// Builds a replay from only what one seat knows, so that the play screen can reuse the replay's renderer.

import { classInName } from "../../agents/talk/statements.js";
import type { SeatHistory } from "../../server/live/seat-history.js";
import type { EpisodeEvent } from "../../sim/events.js";
import type { Selection } from "../../sim/goal/brief.js";
import type { States } from "../../sim/goal/scene.js";
import { type Vector, yawRotation } from "../../sim/math.js";
import { colourInName } from "../../sim/models/colours.js";
import type { Sighting } from "../../sim/observation.js";
import {
  AGENT_ROW,
  ENGINE_VERSION,
  REPLAY_FORMAT,
  REPLAY_VERSION,
  type Replay,
  rowsOf,
} from "../../sim/replay/format.js";
import {
  type Furniture,
  type Goal,
  SCENARIO_FORMAT,
  SCENARIO_VERSION,
  type Scenario,
  type SceneObject,
} from "../../sim/scenario/schema.js";
import { groupBy } from "../common/lookup.js";

/** The most objects drawn from hearsay alone, because a partner can name any number that do not exist. */
const MAX_HEARD_OF = 100;
const UNSEEN_SIZE: Vector = [0.15, 0.15, 0.15];
const PLAIN_OBJECT = { position: [0, 0, 0], yaw: 0, mass: 1, shape: "box", capacity: 0 } as const;

export const unseenObject = (kind: string, name = kind): SceneObject => ({
  ...PLAIN_OBJECT,
  name,
  class: kind,
  colour: colourInName(name),
  size: UNSEEN_SIZE,
});

const byTick = <Entry extends { tick: number }>(entries: Entry[]): Entry[] => entries.sort((a, b) => a.tick - b.tick);

function furnitureOf({ observation, looks }: SeatHistory): Furniture[] {
  return observation.furniture.map(({ name, class: kind, room, position, size, opens, faucet }, index) => {
    return { ...looks.furniture[index]!, name, class: kind, room, position, size, opens, faucet };
  });
}

function objectsOf({ observation: { objects, furniture, rooms }, looks, moments }: SeatHistory): SceneObject[] {
  const known = new Set([...objects, ...furniture, ...rooms].map(({ name }) => name));
  const heardOf = moments
    .flatMap(({ heard }) => heard.filter(({ kind, placement }) => kind === "found" || (placement && kind !== "goal")))
    .map(({ subject }) => subject)
    .filter((name) => !known.has(name));
  return [
    ...objects.map(({ class: kind, capacity, colour }, index) => ({
      ...PLAIN_OBJECT,
      ...looks.objects[index]!,
      class: kind,
      capacity,
      colour,
    })),
    ...[...new Set(heardOf)].slice(-MAX_HEARD_OF).map((name) => unseenObject(classInName(name), name)),
  ];
}

/** The goal of the agent's briefing, with classes resolved to the objects that it knows of. */
function goalOf({ observation }: SeatHistory, objects: readonly SceneObject[]): Goal {
  const { propositions = [], dropOff } = observation.briefing.goal ?? {};
  const among = ({ classes, names }: Selection): string[] => [
    ...names,
    ...objects.filter((object) => classes.includes(object.class)).map(({ name }) => name),
  ];
  const found = observation.furniture.find(({ isDropOff }) => isDropOff);
  const hearsay = dropOff && !found ? [dropOff.class] : [];
  return {
    propositions: propositions.map((each) => ({
      predicate: each.predicate,
      objects: [each, ...(each.groups ?? [])].flatMap(among),
      targets: among({ classes: [...each.targetClasses, ...hearsay], names: each.targets }),
      number: each.number,
      same: each.same,
    })),
    dependencies: [],
    constraints: [],
    dropOff: found && dropOff && { furniture: found.name, radius: dropOff.radius },
    endsOnSuccess: false,
  };
}

/** Infers the events (picked up, put down, delivered) that explain an object's successive sightings. */
function inferEvents(sightings: readonly Sighting[], known: SeatHistory): EpisodeEvent[] {
  const { self, objects } = known.observation;
  let before = "";
  return sightings.flatMap(({ name: object, tick, inside, within, missing, delivered, usedUp, ...sighting }) => {
    const grasp = known.deeds.findLast((deed) => "object" in deed && deed.object === object && deed.tick <= tick);
    // A load that is carried together has a bearer as `heldBy`, but is in nobody's hand.
    const heldBy = grasp?.type === "grip" ? null : sighting.heldBy;
    const agent = heldBy ?? self.name;
    const events: EpisodeEvent[] = [];
    const place = JSON.stringify([missing, inside, inside ? null : heldBy, within]);
    if (place !== before) {
      const hand = grasp && "hand" in grasp ? grasp.hand : 0;
      const container = missing ? undefined : objects.find(({ name }) => name === inside)?.name;
      if (container) events.push({ tick, type: "put_in", agent, object, container });
      else if (heldBy && !missing) events.push({ tick, type: "pick_up", agent, object, hand });
      else events.push({ tick, type: "put_down", agent, object, within });
    }
    before = place;
    const isFirst = (has: (sighting: Sighting) => boolean): boolean => sightings.find(has)!.tick === tick;
    if (delivered && isFirst((each) => each.delivered)) events.push({ tick, type: "delivered", agent: null, object });
    if (usedUp && isFirst((each) => each.usedUp)) events.push({ tick, type: "used_up", object });
    return events;
  });
}

/** An object's pose track. Sightings have no rotation, so the object stands upright on whatever is under it. */
function trackOf({ size }: SceneObject, sightings: readonly Sighting[], furniture: readonly Furniture[]): number[] {
  return sightings.flatMap(({ tick, position: [x, , z], on }) => {
    const under = furniture.find(({ name }) => name === on);
    return [tick, x, (under ? under.position[1] + under.size[1] : 0) + size[1] / 2, z, ...yawRotation(0)];
  });
}

/** A partner's pose track, from where it was seen, where objects were seen in its hands, and where it bore a load. */
function partnerTrackOf(partner: string, { moments, beliefs, carrying }: SeatHistory): number[] {
  const met = moments.flatMap(({ tick, partners }) =>
    partners
      .filter(({ name }) => name === partner)
      .map(({ position, heading }) => ({ tick, row: [...position, heading] })),
  );
  const loads = beliefs.objects
    .filter(({ heldBy, missing, mass }) => heldBy === partner && !missing && mass === undefined)
    .map(({ tick, position: [x, , z] }) => ({ tick, row: [x, z, 0] }));
  const bearing = (carrying?.partners ?? [])
    .filter(({ name }) => name === partner)
    .flatMap(({ track }) => rowsOf(track, AGENT_ROW).map(({ tick, pose }) => ({ tick, row: pose })));
  const rows = byTick([...loads, ...met, ...bearing]).flatMap(({ tick, row }) => [tick, ...row]);
  return rows.length > 0 ? rows : [0, 0, 0, 0];
}

function scenarioOf(known: SeatHistory, states: Record<string, States>): Scenario {
  const { instruction, rooms, doorways, teamSkills, limits, costs, senses, cooperation } = known.observation.briefing;
  const objects = objectsOf(known);
  return {
    format: SCENARIO_FORMAT,
    version: SCENARIO_VERSION,
    id: "",
    tags: {},
    instruction,
    house: { name: "", rooms, doorways, furniture: furnitureOf(known), navigationCell: 0.1 },
    objects,
    states,
    agents: known.seats.map(({ agent: name, body }, seat) => {
      const territory = cooperation?.agents[seat]?.territory?.slice();
      return { name, body, position: [0, 0], heading: 0, hands: 2, skills: teamSkills[seat]!, sight: "own", territory };
    }),
    doors: cooperation?.doors.slice(),
    controls: cooperation?.controls.slice(),
    goal: goalOf(known, objects),
    limits,
    costs,
    senses,
    talk: { charactersPerTick: 1, loss: 0, scrambled: false },
  };
}

/** Adds the exact share seen of each room, now and in earlier updates. The server's history has only quarters. */
export function withExactShares(known: SeatHistory, before: SeatHistory | undefined): SeatHistory {
  const { tick, rooms } = known.observation;
  const kept = before?.beliefs.rooms ?? [];
  const isNew = ({ name, seen }: { name: string; seen: number }): boolean =>
    kept.findLast((each) => each.name === name)?.seen !== seen;
  const later = known.beliefs.rooms.filter((each) => each.tick > (before?.observation.tick ?? -1));
  const now = rooms.filter(isNew).map(({ name, seen }) => ({ tick, name, seen }));
  return { ...known, beliefs: { ...known.beliefs, rooms: [...kept, ...later, ...now] } };
}

export function replayOf(known: SeatHistory): Replay {
  const { observation, beliefs, moments, seats } = known;
  const agent = observation.self.name;
  const sightings = groupBy(beliefs.objects, ({ name }) => name);
  const withStates = [...beliefs.objects, ...beliefs.furniture].filter(({ states }) => states);
  const scenario = scenarioOf(
    known,
    Object.fromEntries(withStates.toReversed().map(({ name, states }) => [name, states!])),
  );
  const events: EpisodeEvent[] = [
    ...known.deeds.filter(({ type }) => type === "result" || type === "press" || type === "grip"),
    ...known.dialogue.map(({ tick, from, text }): EpisodeEvent => {
      return { tick, type: "message", agent: from, text, heardBy: from === agent ? [] : [agent] };
    }),
    ...[...sightings.values()].flatMap((each) => inferEvents(each, known)),
    ...withStates.flatMap(({ tick, name: thing, states }) =>
      Object.entries(states!).map(
        ([state, value]): EpisodeEvent => ({ tick, type: "state", agent, thing, state, value }),
      ),
    ),
  ];
  const nothingSeen = { objects: [], furniture: [], rooms: [] };
  return {
    format: REPLAY_FORMAT,
    version: REPLAY_VERSION,
    engine: ENGINE_VERSION,
    seed: 0,
    track: observation.briefing.goal ? "guided" : "open",
    team: seats.map(({ policy, player }) => ({ policy, player })),
    result: {
      status: "running",
      reason: null,
      success: false,
      progress: 0,
      ticks: observation.tick,
      decisions: 0,
      messages: 0,
      hash: "",
    },
    failures: [],
    scenario,
    decisions: moments.map(({ tick, command = "Continue[]", partners, heard }) => {
      return { tick, agent, command, wake: [], sees: partners.map(({ name }) => name), heard };
    }),
    optionTexts: [],
    events: byTick(events),
    poses: {
      agents: seats.map((seat) => (seat.agent === agent ? [...known.walk] : partnerTrackOf(seat.agent, known))),
      objects: scenario.objects.map(
        (object) =>
          known.carrying?.loads.find(({ name }) => name === object.name)?.track.slice() ??
          trackOf(object, sightings.get(object.name) ?? [], scenario.house.furniture),
      ),
    },
    beliefs: seats.map((seat) => (seat.agent === agent ? beliefs : nothingSeen)),
  };
}
