// What an agent has been told of: how it enters memory, and how a class that stood for an object gets the object's name.
import { isMapUnknown, type Message, type Observation } from "../sim/observation.js";
import { FLOOR_PREFIX } from "../sim/skills/destination.js";
import type { CompletedAction, Memory } from "./memory.js";
import { type Background, Listener } from "./talk/listener.js";
import { CONTAINER, classInName, type Placement, type Statement } from "./talk/statements.js";

/** For this long after the agent has asked something, a message with no verb is taken for the answer. */
const ANSWER_TICKS = 900;

type HeardOf = ReturnType<Background["heardOf"]>;

function heardOf({ reports, whereabouts, taken, changes, claims, told }: Memory, { rooms }: Observation): HeardOf {
  const names = new Set([...told, ...whereabouts.keys(), ...taken.keys(), ...changes.keys()]);
  for (const { subjects } of claims.values()) for (const name of subjects) names.add(name);
  for (const { name } of rooms) names.delete(name);
  return [...names].map((name) => {
    const report = reports.get(name);
    const said = whereabouts.get(name);
    const kind = report?.class ?? said?.class ?? taken.get(name)?.class ?? classInName(name);
    const site = said?.placement.site;
    return { name, class: kind, room: report?.room, site: site?.startsWith(FLOOR_PREFIX) ? undefined : site };
  });
}

export function listenerOf(memory: Memory, observation: Observation, speaker: string): Listener {
  const { topics, seesAll = false, questions } = memory.conversation;
  // "The red one" can answer nothing else, so a question about a control stays open until it is answered.
  const isOpen = ({ topic, tick }: (typeof questions)[number]): boolean =>
    observation.tick - tick <= ANSWER_TICKS || (topic === "link" && memory.teamwork.links.size === 0);
  return new Listener(observation, speaker, {
    heardOf: () => heardOf(memory, observation),
    topics,
    seesAll,
    questions: questions.filter(isOpen),
  });
}

function noteAbsence(memory: Memory, name: string, room: string, tick: number): void {
  memory.absences.set(name, { room, tick });
  memory.revision++;
}

/** Records where a partner says that something is. */
export function noteFind(
  memory: Memory,
  { objects, furniture }: Observation,
  { subject: name, class: kind, room, position, placement }: Extract<Statement, { kind: "found" }> & { room: string },
  { from, tick }: Message,
): void {
  // A command can name only furniture that the agent has seen, so for any other it searches the room.
  const isNameable = (site: string): boolean => [...furniture, ...objects].some((each) => each.name === site);
  const walk = position ? `WalkTo[${position[0]}, ${position[1]}]` : `Explore[${room}]`;
  const command = placement && isNameable(placement.site) ? `Navigate[${placement.site}]` : walk;
  const isVague = !placement && !position;
  if (isVague) {
    // A report that gives only a room does not say what the object lies on, so it sets no placement.
    const said = memory.whereabouts.get(name)?.placement.site;
    const saidRoom = furniture.find((piece) => piece.name === said)?.room ?? memory.reports.get(name)?.room;
    if (said && saidRoom === room) return;
    memory.whereabouts.delete(name);
    const seen = objects.find((sighting) => sighting.name === name);
    if (seen && seen.room !== room) noteAbsence(memory, name, seen.room, tick);
  } else {
    const place = placement ?? { relation: "on", site: FLOOR_PREFIX + room };
    memory.whereabouts.set(name, { tick, placement: place, class: kind });
  }
  // A class may have stood for another object, which has since been taken.
  if (memory.conversation.unnamed.has(name)) memory.taken.delete(name);
  memory.revision++;
  memory.reports.set(name, { name, class: kind, room, position, isVague, from, command });
}

/** With the map unknown, "the kitchen" stands for a room that the agent had not found. This gives it its name once it has. */
export function nameReportedRooms(memory: Memory, { rooms }: Observation): void {
  for (const [name, report] of memory.reports) {
    const found = rooms.find(({ type }) => type === report.room);
    if (!found || rooms.some((room) => room.name === report.room)) continue;
    const command = report.command === `Explore[${report.room}]` ? `Explore[${found.name}]` : report.command;
    memory.reports.set(name, { ...report, room: found.name, command });
    const said = memory.whereabouts.get(name);
    if (said?.placement.site === FLOOR_PREFIX + report.room)
      memory.whereabouts.set(name, { ...said, placement: { ...said.placement, site: FLOOR_PREFIX + found.name } });
    memory.revision++;
  }
}

/** Records the point of a floor at which a partner says that it left some objects. */
export function noteLeftAt(
  memory: Memory,
  observation: Observation,
  { subjects, placement, position }: CompletedAction,
  message: Message,
): void {
  const room = placement?.site.slice(FLOOR_PREFIX.length);
  const isPossible = isMapUnknown(observation.briefing) && placement?.site.startsWith(FLOOR_PREFIX);
  if (!isPossible && !observation.rooms.some(({ name }) => name === room)) return;
  for (const subject of subjects)
    noteFind(
      memory,
      observation,
      {
        kind: "found",
        subject,
        class: memory.whereabouts.get(subject)?.class ?? classInName(subject),
        room: room!,
        position,
      },
      message,
    );
}

/** Drops the beliefs that a partner's "it is not there" contradicts. */
export function noteDenial(
  memory: Memory,
  { objects, furniture }: Observation,
  { subject: name, room, placement }: Extract<Statement, { kind: "absent" }>,
  tick: number,
): void {
  const isDenied = (inRoom: string | undefined, site: string | null | undefined): boolean =>
    placement ? placement.site === site : inRoom === room;
  const site = memory.whereabouts.get(name)?.placement.site;
  if (isDenied(memory.reports.get(name)?.room ?? furniture.find((piece) => piece.name === site)?.room, site)) {
    memory.reports.delete(name);
    memory.whereabouts.delete(name);
    memory.revision++;
  }
  const seen = objects.find((sighting) => sighting.name === name);
  if (seen && !seen.heldBy && isDenied(seen.room, seen.within ?? seen.on)) noteAbsence(memory, name, seen.room, tick);
}

/** The agent trusts its own eyes once it is in the room, or has seen the object again. */
export function reviewAbsences(memory: Memory, { self, objects }: Observation): void {
  for (const [name, { room, tick }] of memory.absences) {
    if (self.room !== room && !objects.some((seen) => seen.name === name && seen.tick > tick)) continue;
    memory.absences.delete(name);
    memory.revision++;
  }
}

const objectsOfClass = (kind: string, listener: Listener): string[] =>
  [...listener.things.values()]
    .filter((thing) => thing.name !== kind && thing.sort !== "room")
    .filter((thing) => thing.class === kind || (thing.isContainer && kind === CONTAINER))
    .map(({ name }) => name);

/** Notes the subjects that are classes, so that they can be given names later. */
export function noteUnnamed({ conversation }: Memory, subjects: readonly string[], listener: Listener): void {
  for (const kind of subjects) {
    if (conversation.unnamed.has(kind) || !listener.sortOf(kind) || listener.things.has(kind)) continue;
    conversation.unnamed.set(kind, objectsOfClass(kind, listener));
  }
}

function rename(memory: Memory, kind: string, name: string, isSeen: boolean): void {
  const { conversation, claims, reports } = memory;
  const renamed = (names: readonly string[]): string[] => names.map((each) => (each === kind ? name : each));
  const move = <Value>(map: Map<string, Value>, isKept = true): void => {
    if (isKept && map.has(kind) && !map.has(name)) map.set(name, map.get(kind)!);
    map.delete(kind);
  };
  const report = reports.get(kind);
  if (report && !isSeen && !reports.has(name) && !memory.whereabouts.has(name)) reports.set(name, { ...report, name });
  reports.delete(kind);
  move(memory.whereabouts, !isSeen);
  move(memory.taken);
  move(memory.changes);
  move(memory.requests);
  if (memory.told.delete(kind)) memory.told.add(name);
  for (const [by, claim] of claims) claims.set(by, { ...claim, subjects: renamed(claim.subjects) });
  for (const history of memory.steps ?? []) {
    history.objects = renamed(history.objects);
    history.targets = renamed(history.targets);
  }
  for (const errand of conversation.errands) if (errand.subject === kind) errand.subject = name;
  conversation.topics = conversation.topics.map(renamed);
  conversation.unnamed.delete(kind);
  conversation.named.set(kind, name);
  memory.revision++;
}

/** Takes an object that has become known for the one that was spoken of by its class, unless it is somewhere else. */
export function nameUnnamed(memory: Memory, observation: Observation): void {
  const listener = listenerOf(memory, observation, "");
  for (const [kind, before] of memory.conversation.unnamed) {
    const known = objectsOfClass(kind, listener);
    const said = memory.reports.get(kind)?.room;
    const fits = (name: string): boolean => {
      const { room } = listener.things.get(name)!;
      return !said || !room || room === said || !listener.expects(kind, known.length);
    };
    const name = known.find((each) => !before.includes(each) && fits(each));
    const isSeen = [...observation.objects, ...observation.furniture].some((thing) => thing.name === name);
    if (name) rename(memory, kind, name, isSeen);
  }
}

export interface HeardPlace {
  readonly name: string;
  readonly class: string;
  readonly room: string | undefined;
  readonly placement: Placement | undefined;
}

/** Where something that the agent has not seen, or has lost, is said to be. */
export function heardPlaceOf(
  memory: Memory,
  { objects, furniture }: Observation,
  name: string,
): HeardPlace | undefined {
  const report = memory.reports.get(name);
  const said = memory.whereabouts.get(name);
  if (!(report ?? said) || memory.taken.has(name) || furniture.some((piece) => piece.name === name)) return undefined;
  const site = said?.placement.site ?? "";
  const floor = site.startsWith(FLOOR_PREFIX) ? site.slice(FLOOR_PREFIX.length) : undefined;
  const room = report?.room ?? floor ?? furniture.find((piece) => piece.name === site)?.room;
  const seen = objects.find((sighting) => sighting.name === name);
  const isElsewhere = seen && (floor || !site ? seen.room !== room : site !== (seen.within ?? seen.on));
  if (seen && !(isElsewhere && (seen.missing || memory.absences.has(name) || (said && said.tick > seen.tick))))
    return undefined;
  return { name, class: report?.class ?? said?.class ?? classInName(name), room, placement: said?.placement };
}

export function heardPlacesIn(memory: Memory, observation: Observation): HeardPlace[] {
  const names = new Set([...memory.reports.keys(), ...memory.whereabouts.keys()]);
  return [...names].flatMap((name) => heardPlaceOf(memory, observation, name) ?? []);
}
