// Builds a seat's history. Fields are copied by name, so that nothing that the seat cannot know leaks to a player.
import { emptyMemory } from "../../agents/memory.js";
import { remember } from "../../agents/remember.js";
import { floorPoint, round } from "../../sim/math.js";
import type { Message, Observation } from "../../sim/observation.js";
import { OBJECT_ROW, type Replay, rowsOf } from "../../sim/replay/format.js";
import { Playback } from "../../sim/replay/playback.js";
import { parseCommand } from "../../sim/skills/command.js";
import { declarationOf, kindOf } from "../../sim/skills/registry.js";
import type { LiveEpisode } from "./live-episode.js";
import { readingsFor } from "./readings.js";
import type { RemoteSeat } from "./remote-seat.js";
import type { DecisionPoint, Deed, PartnerPose, SeatHistory, SeatStatus } from "./seat-history.js";

function seatsAt(live: LiveEpisode): SeatStatus[] {
  const { due } = live.match.episode;
  // A server-side agent is shown as awaited only if no client is, since it has usually answered already.
  const isAnyAsked = live.remoteSeats.some(({ decision }) => decision);
  return live.summary().seats.map((seat, index) => {
    const remoteSeat = live.remoteSeats.find((each) => each.seat === index);
    const isAwaited = remoteSeat ? remoteSeat.decision !== undefined : !isAnyAsked && due.includes(seat.agent);
    return { ...seat, isAwaited };
  });
}

export function stampOf(live: LiveEpisode): string {
  const seats = seatsAt(live).map(
    ({ isFree, isAwaited, absence = "" }) => `${(isFree ? 2 : 0) + Number(isAwaited)}${absence}`,
  );
  return `${live.match.episode.tick}:${seats.join("")}`;
}

function hasStopped({ events, scenario }: Replay, agent: string): boolean {
  const results = events.flatMap((event) => (event.type === "result" && event.agent === agent ? event : []));
  const last = results.at(-1);
  if (!last || last.status === "interrupted") return false;
  const isDone = last.status === "done" && kindOf(parseCommand(last.command)!.skill) === "stop";
  return isDone || results.length === scenario.limits.decisions;
}

function decisionPointsOf(replay: Replay, agent: string): DecisionPoint[] {
  const playback = new Playback(replay);
  const names = replay.scenario.agents.map(({ name }) => name);
  const poseOf = (name: string, tick: number): PartnerPose => {
    const { position, heading } = playback.agentAt(names.indexOf(name), tick);
    const [x, z] = floorPoint(position);
    return { name, position: [round(x), round(z)], heading: round(heading, 10) };
  };
  return replay.decisions
    .filter((decision) => decision.agent === agent)
    .map(({ tick, command, sees, heard = [] }) => ({
      tick,
      command,
      partners: sees.map((name) => poseOf(name, tick)),
      heard,
    }));
}

/** The messages that the agent heard or said. Its own are as it typed them, without who heard or any scrambling. */
function dialogueOf({ events }: Replay, agent: string): Message[] {
  return events.flatMap((event) => {
    const { tick } = event;
    if (event.type === "message")
      return event.heardBy.includes(agent) ? { tick, from: event.agent, text: event.text } : [];
    if (event.type !== "result" || event.agent !== agent || event.status !== "done") return [];
    const { skill, text } = parseCommand(event.command)!;
    return skill === "Talk" ? { tick, from: agent, text } : [];
  });
}

/** A stretch in which the agent had a load in the air. `until` is Infinity if it still has. */
interface JointCarry {
  readonly object: string;
  readonly partners: readonly string[];
  readonly tick: number;
  readonly until: number;
}

function carriesOf({ events }: Replay, agent: string): JointCarry[] {
  return events.flatMap((lift, index) => {
    if (lift.type !== "lift" || !lift.agents.includes(agent)) return [];
    const { object, tick, agents } = lift;
    const end = events.find(
      (event, place) => place > index && event.type === "grip" && !event.isHolding && agents.includes(event.agent),
    );
    return { object, partners: agents.filter((name) => name !== agent), tick, until: end?.tick ?? Infinity };
  });
}

/** What the agent did or was handed, and its partners' grips on a load for as long as they carried it together. */
function deedsOf({ events }: Replay, agent: string, carries: readonly JointCarry[]): Deed[] {
  const own = events.filter((event): event is Deed => {
    if (event.type === "give") return event.to === agent;
    const { type } = event;
    return (type === "result" || type === "pick_up" || type === "press" || type === "grip") && event.agent === agent;
  });
  const shared = carries.flatMap(({ object, partners, tick, until }) =>
    partners.flatMap((partner) =>
      [tick, until]
        .filter(Number.isFinite)
        .map((at, end): Deed => ({ tick: at, type: "grip", agent: partner, object, isHolding: end === 0 })),
    ),
  );
  return [...own, ...shared];
}

/** Sightings have no rotation and are too few to draw a carry, so the poses that the agent witnessed are copied. */
function carryingOf(replay: Replay, seat: number, carries: readonly JointCarry[]): SeatHistory["carrying"] {
  const { scenario, beliefs, poses, result } = replay;
  const sightings = beliefs[seat]!.objects.filter(({ mass, missing }) => mass !== undefined && !missing);
  if (sightings.length === 0) return undefined;
  const playback = new Playback(replay);
  const loads = [...new Set(sightings.map(({ name }) => name))].map((name) => {
    const index = scenario.objects.findIndex((object) => object.name === name);
    const borne = rowsOf(poses.objects[index]!, OBJECT_ROW).filter((row) =>
      carries.some(({ object, tick, until }) => object === name && row.tick >= tick && row.tick <= until),
    );
    const ticks = new Set([...sightings.filter((each) => each.name === name), ...borne].map(({ tick }) => tick));
    const track = [...ticks]
      .sort((a, b) => a - b)
      .flatMap((tick) => {
        const { position, rotation } = playback.objectAt(index, tick);
        return [tick, ...position, ...rotation];
      });
    return { name, track };
  });
  const partners = carries.flatMap(({ partners: names, tick: from, until }) =>
    names.map((name) => {
      const partner = scenario.agents.findIndex((each) => each.name === name);
      const track = Array.from({ length: Math.min(until, result.ticks) - from + 1 }, (_, step) => {
        const { position, heading } = playback.agentAt(partner, from + step);
        return [from + step, round(position[0]), round(position[2]), round(heading, 10)];
      });
      return { name, track: track.flat() };
    }),
  );
  return { loads, partners };
}

/** The shapes of what the agent knows, in the observation's order: the scenario's order could leak information. */
function looksOf({ scenario }: Replay, { furniture, objects }: Observation): SeatHistory["looks"] {
  const pieces = new Map(scenario.house.furniture.map((piece) => [piece.name, piece]));
  const things = new Map(scenario.objects.map((object) => [object.name, object]));
  return {
    furniture: furniture.map(({ name }) => ({ name, yaw: pieces.get(name)!.yaw, solid: pieces.get(name)!.solid })),
    objects: objects.map(({ name }) => ({ name, size: things.get(name)!.size, shape: things.get(name)!.shape })),
  };
}

export function buildSeatHistory(live: LiveEpisode, { agent, seat, answered }: RemoteSeat): SeatHistory {
  const { episode } = live.match;
  const replay = live.match.replay();
  const whole = episode.observe(agent);
  const { partners, messages, options, wake, ...observation } = whole;
  const moments = decisionPointsOf(replay, agent);
  // Add partners' positions only when the agent is due: it looks then, and at other times they may have moved unseen.
  if (episode.due.includes(agent)) {
    moments.push({
      tick: episode.tick,
      command: answered?.tick === episode.tick ? answered.command : undefined,
      partners: partners.map(({ name, position, heading }) => ({ name, position, heading })),
      heard: remember(emptyMemory(), whole, live.seats[seat]!.harness),
    });
  }
  const dialogue = dialogueOf(replay, agent);
  const carries = carriesOf(replay, agent);
  return {
    stamp: stampOf(live),
    seats: seatsAt(live).map((each) => ({ ...each, hasStopped: hasStopped(replay, each.agent) })),
    skills: observation.briefing.skills.map(declarationOf),
    observation,
    walk: replay.poses.agents[seat]!,
    beliefs: replay.beliefs[seat]!,
    moments,
    deeds: deedsOf(replay, agent, carries),
    carrying: carryingOf(replay, seat, carries),
    dialogue,
    readings: readingsFor(live, replay, whole, dialogue),
    satisfied: live.satisfied,
    looks: looksOf(replay, whole),
  };
}
