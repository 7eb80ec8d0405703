// The vocabulary that describes an option in its situation. Facts are only ever added: harnesses and models name them.

import type { RoomView } from "../../sim/observation.js";
import { TICKS_PER_SECOND } from "../../sim/scenario/schema.js";
import { WORKING_REACH } from "../../sim/skills/approach.js";
import { furnitureWithin } from "../../sim/skills/relevance.js";
import { placementIn } from "../household/deeds.js";
import { dropOffRoomTypes, likelihood } from "../policies/scripted/common-sense.js";
import type { Situation } from "../situation.js";
import type { Statement, StatementKind } from "../talk/statements.js";
import { type Reading, read } from "./reading.js";

/** A command that failed this recently has "just" failed. */
const JUST_TICKS = 150;
/** How long it takes for something to be as good as never having happened. */
const FADING_TICKS = 900;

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

const roomOf = ({ situation, place }: Reading): RoomView | undefined =>
  place && situation.observation.rooms[place.room];

function addsNews({ situation, statements }: Reading): number {
  if (statements.length === 0) return 0;
  const key = (statement: Statement): string[] =>
    ("subjects" in statement ? statement.subjects : [statement.subject]).map((name) => `${statement.kind} ${name}`);
  const untold = new Set(situation.news.flatMap(key));
  return statements.flatMap(key).filter((item) => untold.has(item)).length;
}

/** From the subject on to the drop-off, if both are known. */
function onwardDistance({ situation, place }: Reading): number {
  const { dropOff, plan } = situation;
  if (!dropOff) return 0;
  if (!place) return situation.distanceTo(dropOff.position, dropOff.room);
  return plan.distance(place.position, dropOff.position, place.room, dropOff.room);
}

function spareSeconds(reading: Reading): number {
  const { ticksLeft, observation } = reading.situation;
  const walk = (distanceOf(reading) + onwardDistance(reading)) / observation.briefing.costs.walkSpeed;
  return (ticksLeft - walk) / TICKS_PER_SECOND;
}

/** By common sense alone: how many of the things that are sought are usually kept in such a place. */
function promiseOf(reading: Reading): number {
  const { situation, piece } = reading;
  const { needs, wants } = situation;
  const type = roomOf(reading)?.type;
  if (type === undefined) return 0;
  if (!needs)
    return wants.classes.filter((classes) => likelihood(classes, type) === 1).length / (wants.classes.length || 1);
  return countOf(needs.usualPlaces, (place) => place === (piece?.class ?? type));
}

function isDropOffRoom(reading: Reading): boolean {
  const { dropOff, observation } = reading.situation;
  if (dropOff) return dropOff.room === reading.place?.room;
  return dropOffRoomTypes(observation.briefing.goal?.dropOff?.class ?? "").includes(roomOf(reading)?.type ?? "");
}

function countOf<Item>(items: readonly Item[], isCounted: (item: Item) => boolean): number {
  let count = 0;
  for (const item of items) if (isCounted(item)) count++;
  return count;
}

/** 1 for what has only just happened, falling to 0. */
const freshness = ({ observation }: Situation, tick = -Infinity): number =>
  Math.max(0, 1 - (observation.tick - tick) / FADING_TICKS);

const says = ({ statements }: Reading, wanted: StatementKind): number =>
  countOf(statements, ({ kind }) => kind === wanted);

const text = (value: (reading: Reading) => string) => ({ type: "string", value }) as const;
const flag = (value: (reading: Reading) => boolean) => ({ type: "boolean", value }) as const;
const amount = (value: (reading: Reading) => number) => ({ type: "number", value }) as const;

const OF_THE_OPTION = {
  skill: text(({ skill }) => skill),
  distance: amount(distanceOf),
  wanted: flag(({ situation, subject, lead, sighting }) =>
    situation.isWanted(lead?.class ?? sighting?.class ?? "", subject),
  ),
  container: flag(({ lead, sighting }) => lead?.isContainer ?? (sighting?.capacity ?? 0) > 0),
  held: flag(({ situation, subject }) => situation.observation.self.hands.includes(subject)),
  hearsay: flag(({ lead }) => lead?.isHearsay ?? false),
  underway: flag(({ situation, command }) => situation.observation.doing === command),
  here: flag(({ situation, place }) => place?.room === situation.room),
  roomSeen: amount((reading) => roomOf(reading)?.seen ?? 0),
  searched: flag((reading) => roomOf(reading)?.seen === 1),
  searches: amount((reading) => roomOf(reading)?.searches ?? 0),
  unseenArea: amount(
    (reading) => (reading.situation.plan.sizes[reading.place?.room ?? -1] ?? 0) * (1 - (roomOf(reading)?.seen ?? 1)),
  ),
  promise: amount(promiseOf),
  targetsThere: amount(({ situation, place }) =>
    countOf(situation.leads, (lead) => lead.room === place?.room && !lead.isContainer),
  ),
  partnerSearched: flag((reading) => reading.situation.partnerSearched(roomOf(reading)?.name ?? "") === 1),
  partnerLooked: amount(({ situation, subject, piece }) => situation.partnerSearched(piece?.name ?? subject)),
  partnerWasThere: amount((reading) =>
    freshness(reading.situation, reading.situation.memory.partnerSeenIn.get(roomOf(reading)?.name ?? "")),
  ),
  partnerClaimed: flag(({ situation, subject }) =>
    situation.partnerClaims().some(({ subjects }) => subjects.includes(subject)),
  ),
  claimed: flag(
    ({ situation: { memory, observation }, subject }) =>
      memory.claims.get(observation.self.name)?.subjects.includes(subject) ?? false,
  ),
  requested: flag(({ situation, subject }) => situation.memory.requests.has(subject)),
  justFailed: flag(
    ({ situation: { memory, observation }, command }) =>
      observation.tick - (memory.failures.get(command) ?? -Infinity) <= JUST_TICKS,
  ),
  everFailed: flag(({ situation, command }) => situation.memory.failures.has(command)),
  repeats: amount(({ situation, command }) =>
    countOf(situation.history, (attempt) => attempt.command === command && attempt.status !== "interrupted"),
  ),
  brokenOff: flag(({ situation, command }) =>
    situation.history.slice(-3).some((attempt) => attempt.command === command && attempt.status === "interrupted"),
  ),
  news: amount(addsNews),
  saysFound: amount((reading) => says(reading, "found")),
  saysDone: amount((reading) => says(reading, "done")),
  saysClaim: flag((reading) => says(reading, "claim") > 0),
  saysRequest: flag((reading) => says(reading, "request") > 0),
  toDropOff: flag(({ situation, lead }) => lead !== undefined && lead === situation.dropOff),
  dropOffRoom: flag(isDropOffRoom),
  onward: amount(onwardDistance),
  spareSeconds: amount(spareSeconds),
  fitsGoal: flag(({ effects }) => effects.fitsGoal),
  breaksOrder: flag(({ effects }) => effects.breaksOrder),
  early: flag(({ effects }) => effects.isEarly),
  undoesGoal: flag(({ effects }) => effects.undoesGoal),
  closed: flag(({ situation: { standing }, args, piece: named }) => {
    const piece = args[1] === "within" ? standing?.beliefs.piece(args[2] ?? "") : named;
    return piece?.opens === true && !piece.states?.is_open;
  }),
  due: flag(({ situation, subject }) => situation.needs?.due.has(subject) ?? false),
  unplaced: flag(({ situation, subject }) => situation.needs?.toPlace.has(subject) ?? false),
  besideUnplaced: flag(({ situation, args }) => situation.needs?.toPlace.has(args[4] ?? "") ?? false),
  unchanged: flag(({ situation, subject }) => situation.needs?.toChange.has(subject) ?? false),
  needsFaucet: flag(({ situation, subject }) => situation.needs?.forFaucet.has(subject) ?? false),
  faucet: flag(({ piece }) => piece?.faucet ?? false),
  destination: flag(({ situation, args }) => situation.needs?.destinations.has(args[0] ?? "") ?? false),
  visited: amount(({ situation, args }) => freshness(situation, situation.memory.visits.get(args[0] ?? ""))),
};

/** The same for every option of a decision. */
export const OF_THE_SITUATION = {
  busy: flag(({ situation }) => situation.observation.doing !== null),
  partners: amount(({ situation }) => situation.observation.briefing.team.length - 1),
  partnerInSight: flag(({ situation }) => situation.observation.partners.length > 0),
  heard: amount(({ situation }) =>
    freshness(
      situation,
      situation.memory.transcript.findLast(({ from }) => from !== situation.observation.self.name)?.tick,
    ),
  ),
  spoke: amount(({ situation }) => freshness(situation, situation.memory.spokeAt[0])),
  carrying: amount(({ situation }) => situation.load.owed),
  freeHands: amount(({ situation }) => situation.load.freeHands),
  freeSlots: amount(({ situation }) => situation.load.freeSlots),
  knowsDropOff: flag(({ situation }) => situation.dropOff !== undefined),
  stillNeeded: amount(({ situation }) => situation.stillNeeded().reduce((sum, count) => sum + count, 0)),
  timeLeft: amount(({ situation }) => situation.ticksLeft / situation.observation.briefing.limits.ticks),
  commandsSpent: amount(
    ({ situation }) => situation.commands / (situation.observation.briefing.limits.decisions ?? Infinity),
  ),
  goalMet: flag(({ situation: { standing } }) => standing?.steps.every((step) => !standing.isPending(step)) ?? false),
  ownSteps: amount(({ situation }) => situation.needs?.ownSteps ?? 0),
  sought: amount(({ situation }) => situation.needs?.sought.length ?? 0),
  holdsForFaucet: flag(({ situation: { needs, observation } }) =>
    observation.self.hands.some((held) => needs?.forFaucet.has(held ?? "")),
  ),
  byFaucet: flag(({ situation }) => furnitureWithin(situation.observation, WORKING_REACH).some(({ faucet }) => faucet)),
};

export const FACTS = { ...OF_THE_OPTION, ...OF_THE_SITUATION };

export type FactName = keyof typeof FACTS;
export type Facts = { readonly [Name in FactName]: ReturnType<(typeof FACTS)[Name]["value"]> };

export function factsOf(situation: Situation, command: string): Facts {
  const reading = read(situation, command);
  return Object.fromEntries(Object.entries(FACTS).map(([name, { value }]) => [name, value(reading)])) as Facts;
}

/** Only those that are asked for are worked out. */
export function factReader(situation: Situation, command: string): (name: FactName) => Facts[FactName] {
  const reading = read(situation, command);
  return (name) => FACTS[name].value(reading);
}
