// The vocabulary that describes an option in its situation. Facts are only ever added: harnesses and models name them.
import { floorPoint, type Point } from "../sim/math.js";
import { parseCommand, splitArguments } from "../sim/skills/command.js";
import type { Lead, Situation } from "./situation.js";
import type { Statement } from "./talk/statements.js";
import { understand } from "./talk/understand.js";

/** A command that failed this recently has "just" failed. */
const JUST_TICKS = 150;

/** A command, with what it refers to. */
interface Reading {
  readonly situation: Situation;
  readonly command: string;
  readonly skill: string;
  /** The room, furniture or object that it is about. */
  readonly subject: string | undefined;
  readonly lead: Lead | undefined;
  readonly place: { readonly position: Point; readonly room: number } | undefined;
  readonly statements: readonly Statement[];
}

function read(situation: Situation, command: string): Reading {
  const { skill, text } = parseCommand(command) ?? { skill: "", text: "" };
  const { plan, dropOff } = situation;
  const lead = [...situation.leads, ...(dropOff ? [dropOff] : [])].find((known) => known.command === command);
  const statements = skill === "Talk" ? understand(text) : [];
  const promised = statements.flatMap((statement) => (statement.kind === "claim" ? statement.subjects : []));
  const subject = skill === "Talk" ? promised[0] : (lead?.name ?? splitArguments(text)[0]);
  const room = plan.indexOf(subject ?? "");
  const seen = situation.sightingOf(subject ?? "");
  const place =
    lead ??
    (room === undefined ? undefined : { position: plan.centres[room]!, room }) ??
    (seen && { position: floorPoint(seen.position), room: plan.indexOf(seen.room)! });
  return { situation, command, skill, subject, lead, place, statements };
}

const roomOf = ({ situation, place }: Reading): { name: string; seen: number } | undefined =>
  place && situation.observation.rooms[place.room];

const classOf = ({ situation, subject, lead }: Reading): string =>
  lead?.class ?? situation.sightingOf(subject ?? "")?.class ?? "";

function addsNews({ situation, statements }: Reading): number {
  const key = (statement: Statement): string[] =>
    ("subjects" in statement ? statement.subjects : [statement.subject]).map((name) => `${statement.kind} ${name}`);
  const untold = new Set(situation.news.flatMap(key));
  return statements.flatMap(key).filter((item) => untold.has(item)).length;
}

const text = (value: (reading: Reading) => string) => ({ type: "string", value }) as const;
const flag = (value: (reading: Reading) => boolean) => ({ type: "boolean", value }) as const;
const amount = (value: (reading: Reading) => number) => ({ type: "number", value }) as const;

export const FACTS = {
  skill: text(({ skill }) => skill),
  distance: amount(({ situation, place }) => (place ? situation.distanceTo(place.position, place.room) : 0)),
  wanted: flag((reading) => reading.situation.isWanted(classOf(reading))),
  container: flag(
    ({ situation, subject, lead }) => lead?.isContainer ?? (situation.sightingOf(subject ?? "")?.capacity ?? 0) > 0,
  ),
  hearsay: flag(({ lead }) => lead?.isHearsay ?? false),
  roomSeen: amount((reading) => roomOf(reading)?.seen ?? 0),
  searched: flag((reading) => roomOf(reading)?.seen === 1),
  partnerSearched: flag((reading) => reading.situation.partnerSearched(roomOf(reading)?.name ?? "") === 1),
  partnerClaimed: flag(({ situation, subject = "" }) =>
    situation.partnerClaims().some(({ subjects }) => subjects.includes(subject)),
  ),
  claimed: flag(
    ({ situation: { memory, observation }, subject = "" }) =>
      memory.claims.get(observation.self.name)?.subjects.includes(subject) ?? false,
  ),
  requested: flag(({ situation, subject = "" }) => situation.memory.requests.has(subject)),
  justFailed: flag(
    ({ situation: { memory, observation }, command }) =>
      observation.tick - (memory.failures.get(command) ?? -Infinity) <= JUST_TICKS,
  ),
  news: amount(addsNews),
  busy: flag(({ situation }) => situation.observation.doing !== null),
  partnerInSight: flag(({ situation }) => situation.observation.partners.length > 0),
  carrying: amount(({ situation }) => situation.load.owed),
  freeHands: amount(({ situation }) => situation.load.freeHands),
  freeSlots: amount(({ situation }) => situation.load.freeSlots),
  knowsDropOff: flag(({ situation }) => situation.dropOff !== undefined),
  stillNeeded: amount(({ situation }) => situation.stillNeeded().reduce((sum, count) => sum + count, 0)),
  timeLeft: amount(({ situation }) => situation.ticksLeft / situation.observation.briefing.limits.ticks),
};

export type FactName = keyof typeof FACTS;
export type Facts = { readonly [Name in FactName]: ReturnType<(typeof FACTS)[Name]["value"]> };

export function factsOf(situation: Situation, command: string): Facts {
  const reading = read(situation, command);
  return Object.fromEntries(Object.entries(FACTS).map(([name, { value }]) => [name, value(reading)])) as Facts;
}
