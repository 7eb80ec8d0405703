// The vocabulary that describes an option in its situation. Facts are only ever added: harnesses and models name them.
import { floorPoint, type Point } from "../sim/math.js";
import { parseCommand, splitArguments } from "../sim/skills/command.js";
import { placementIn } from "./household/deeds.js";
import { type Effects, effectsOf, NO_EFFECTS } from "./household/effects.js";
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
  readonly args: readonly string[];
  readonly effects: Effects;
}

function read(situation: Situation, command: string): Reading {
  const { skill, text } = parseCommand(command) ?? { skill: "", text: "" };
  const { plan, dropOff, standing, observation } = situation;
  const lead = [...situation.leads, ...(dropOff ? [dropOff] : [])].find((known) => known.command === command);
  const statements = skill === "Talk" ? understand(text) : [];
  const promised = statements.flatMap((statement) => (statement.kind === "claim" ? statement.subjects : []));
  const args = skill === "Talk" ? [] : splitArguments(text);
  const subject = skill === "Talk" ? promised[0] : (lead?.name ?? args[0]);
  const room = plan.indexOf(subject ?? "");
  const seen = situation.sightingOf(subject ?? "") ?? standing?.beliefs.piece(subject ?? "");
  const place =
    lead ??
    (room === undefined ? undefined : { position: plan.centres[room]!, room }) ??
    (seen && { position: floorPoint(seen.position), room: plan.indexOf(seen.room)! });
  const effects = standing ? effectsOf(standing, skill, args, observation.self.hands[0] ?? "") : NO_EFFECTS;
  return { situation, command, skill, subject, lead, place, statements, args, effects };
}

/** The walk to the subject and, if the command then carries it somewhere, on from there. */
function distanceOf({ situation, skill, args, place }: Reading): number {
  const { plan, standing, observation } = situation;
  const site = (skill === "Place" || skill === "Rearrange") && standing?.beliefs.siteNamed(placementIn(args));
  if (!site) return place ? situation.distanceTo(place.position, place.room) : 0;
  const room = plan.indexOf(site.room)!;
  if (!place || observation.self.hands.includes(args[0]!)) return situation.distanceTo(site.position, room);
  return (
    situation.distanceTo(place.position, place.room) + plan.distance(place.position, site.position, place.room, room)
  );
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
  distance: amount(distanceOf),
  wanted: flag((reading) => reading.situation.isWanted(classOf(reading), reading.subject)),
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
  fitsGoal: flag(({ effects }) => effects.fitsGoal),
  breaksOrder: flag(({ effects }) => effects.breaksOrder),
  undoesGoal: flag(({ effects }) => effects.undoesGoal),
  closed: flag(({ situation: { standing }, skill, args }) => {
    const piece = standing?.beliefs.piece((args[1] === "within" ? args[2] : skill !== "Talk" && args[0]) || "");
    return piece?.opens === true && !piece.states?.is_open;
  }),
  goalMet: flag(({ situation: { standing } }) => standing?.steps.every((step) => !standing.isPending(step)) ?? false),
};

export type FactName = keyof typeof FACTS;
export type Facts = { readonly [Name in FactName]: ReturnType<(typeof FACTS)[Name]["value"]> };

export function factsOf(situation: Situation, command: string): Facts {
  const reading = read(situation, command);
  return Object.fromEntries(Object.entries(FACTS).map(([name, { value }]) => [name, value(reading)])) as Facts;
}
