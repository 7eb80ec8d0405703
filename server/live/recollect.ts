// Builds a seat's recollection. Each field is picked by name: none is passed on whole.
import { emptyMemory } from "../../agents/memory.js";
import { remember } from "../../agents/remember.js";
import { floorPoint, round } from "../../sim/math.js";
import type { Message, Observation } from "../../sim/observation.js";
import type { Replay } from "../../sim/replay/format.js";
import { Playback } from "../../sim/replay/playback.js";
import { parseCommand } from "../../sim/skills/command.js";
import { SKILLS } from "../../sim/skills/registry.js";
import type { Chair } from "./chair.js";
import type { Glimpse, Moment, Recollection, SeatStanding } from "./recollection.js";
import type { Table } from "./table.js";

function seatsAt(table: Table): SeatStanding[] {
  const { scenario, due } = table.match.episode;
  // An agent on the server has its answer ready, or is at least not the only one awaited.
  const isAnyAsked = table.chairs.some(({ decision }) => decision);
  return table.summary().seats.map((seat, index) => {
    const chair = table.chairs.find((each) => each.seat === index);
    const isAwaited = chair ? chair.decision !== undefined : !isAnyAsked && due.includes(seat.agent);
    return { ...seat, body: scenario.agents[index]!.body, isAwaited };
  });
}

export function stampOf(table: Table): string {
  const seats = seatsAt(table).map(({ isFree, isAwaited }) => (isFree ? 2 : 0) + Number(isAwaited));
  return `${table.match.episode.tick}:${seats.join("")}`;
}

function momentsOf(replay: Replay, agent: string): Moment[] {
  const playback = new Playback(replay);
  const names = replay.scenario.agents.map(({ name }) => name);
  const glimpse = (name: string, tick: number): Glimpse => {
    const { position, heading } = playback.agentAt(names.indexOf(name), tick);
    const [x, z] = floorPoint(position);
    return { name, position: [round(x), round(z)], heading: round(heading, 10) };
  };
  return replay.decisions
    .filter((decision) => decision.agent === agent)
    .map(({ tick, command, sees, heard = [] }) => ({
      tick,
      command,
      partners: sees.map((name) => glimpse(name, tick)),
      heard,
    }));
}

/** A speaker is told neither who heard, nor how it sounded. */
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

/** In the observation's order, since the scenario's might give something away. */
function looksOf({ scenario }: Replay, { furniture, objects }: Observation): Recollection["looks"] {
  const pieces = new Map(scenario.house.furniture.map((piece) => [piece.name, piece]));
  const things = new Map(scenario.objects.map((object) => [object.name, object]));
  return {
    furniture: furniture.map(({ name }) => ({ name, yaw: pieces.get(name)!.yaw, solid: pieces.get(name)!.solid })),
    objects: objects.map(({ name }) => ({ name, size: things.get(name)!.size, shape: things.get(name)!.shape })),
  };
}

export function recollect(table: Table, { agent, seat }: Chair): Recollection {
  const { episode } = table.match;
  const replay = table.match.replay();
  const whole = episode.observe(agent);
  const { partners, messages, options, wake, ...observation } = whole;
  const moments = momentsOf(replay, agent);
  // An agent looks before it decides. At any other time, those whom it saw last may have moved unseen.
  if (episode.due.includes(agent)) {
    moments.push({
      tick: episode.tick,
      partners: partners.map(({ name, position, heading }) => ({ name, position, heading })),
      heard: remember(emptyMemory(), whole, table.seats[seat]!.harness),
    });
  }
  return {
    stamp: stampOf(table),
    seats: seatsAt(table),
    skills: observation.briefing.skills.map((name) => {
      const { parameters, optionalParameters, description } = SKILLS.get(name)!;
      return { name, parameters, optionalParameters, description };
    }),
    observation,
    walk: replay.poses.agents[seat]!,
    beliefs: replay.beliefs[seat]!,
    moments,
    deeds: replay.events.flatMap((event) =>
      (event.type === "result" || event.type === "pick_up") && event.agent === agent ? event : [],
    ),
    dialogue: dialogueOf(replay, agent),
    looks: looksOf(replay, whole),
  };
}
