// The vocabulary that describes an option in its situation. Facts are only ever added: harnesses and models name them.

import type { Point } from "../../sim/math.js";
import type { RoomView } from "../../sim/observation.js";
import { TICKS_PER_SECOND } from "../../sim/scenario/schema.js";
import { WORKING_REACH } from "../../sim/skills/approach.js";
import { furnitureWithin } from "../../sim/skills/relevance.js";
import type { GoalFactName } from "../goals/kind.js";
import type { Situation } from "../situation.js";
import { type Statement, type StatementKind, subjectsOf } from "../talk/statements.js";
import { type ParsedOption, parseOption } from "./option.js";

/** A command that failed this recently has "just" failed. */
const JUST_TICKS = 150;
/** Facts such as `visited` fall from 1 to 0 over this many ticks. */
const FADING_TICKS = 900;

/** The walking distance to the subject, plus the distance onward if the command then carries it somewhere. */
function distanceOf(option: ParsedOption): number {
  const { situation, args, place } = option;
  const { plan, goals, observation } = situation;
  let site: { position: Point; room: string } | undefined;
  for (const part of goals) site ??= part.carriesTo?.(option);
  if (!site) return place ? situation.distanceTo(place.position, place.room) : 0;
  const room = plan.indexOf(site.room)!;
  if (!place || observation.self.hands.includes(args[0]!)) return situation.distanceTo(site.position, room);
  return (
    situation.distanceTo(place.position, place.room) + plan.distance(place.position, site.position, place.room, room)
  );
}

const roomOf = ({ situation, place }: ParsedOption): RoomView | undefined =>
  place && situation.observation.rooms[place.room];

function addsNews({ situation, statements }: ParsedOption): number {
  if (statements.length === 0) return 0;
  const key = (statement: Statement): string[] => subjectsOf(statement).map((name) => `${statement.kind} ${name}`);
  const untold = new Set(situation.news.flatMap(key));
  return statements.flatMap(key).filter((item) => untold.has(item)).length;
}

/** The sum of a fact over the parts of the goal. A flag counts as 1. */
function goalFact(name: GoalFactName, option: ParsedOption): number {
  let sum = 0;
  for (const part of option.situation.goals) sum += Number(part.fact(name, option) ?? 0);
  return sum;
}

function spareSeconds(option: ParsedOption): number {
  const { ticksLeft, observation } = option.situation;
  const walk = (distanceOf(option) + goalFact("onward", option)) / observation.briefing.costs.walkSpeed;
  return (ticksLeft - walk) / TICKS_PER_SECOND;
}

function countOf<Item>(items: readonly Item[], isCounted: (item: Item) => boolean): number {
  let count = 0;
  for (const item of items) if (isCounted(item)) count++;
  return count;
}

/** 1 for what has only just happened, falling to 0. */
const freshness = ({ observation }: Situation, tick = -Infinity): number =>
  Math.max(0, 1 - (observation.tick - tick) / FADING_TICKS);

const says = ({ statements }: ParsedOption, wanted: StatementKind): number =>
  countOf(statements, ({ kind }) => kind === wanted);

const text = (value: (option: ParsedOption) => string) => ({ type: "string", value }) as const;
const flag = (value: (option: ParsedOption) => boolean) => ({ type: "boolean", value }) as const;
const amount = (value: (option: ParsedOption) => number) => ({ type: "number", value }) as const;
const goalFlag = (name: GoalFactName) => flag((option) => goalFact(name, option) > 0);
const goalAmount = (name: GoalFactName) => amount((option) => goalFact(name, option));

const OF_THE_OPTION = {
  skill: text(({ skill }) => skill),
  distance: amount(distanceOf),
  wanted: flag(({ situation, subject, location, sighting }) =>
    situation.isWanted(location?.class ?? sighting?.class ?? "", subject),
  ),
  container: flag(({ location, sighting }) => location?.isContainer ?? (sighting?.capacity ?? 0) > 0),
  held: flag(({ situation, subject }) => situation.observation.self.hands.includes(subject)),
  hearsay: flag(({ location }) => location?.isHearsay ?? false),
  underway: flag(({ situation, command }) => situation.observation.doing === command),
  here: flag(({ situation, place }) => place?.room === situation.room),
  roomSeen: amount((option) => roomOf(option)?.seen ?? 0),
  searched: flag((option) => roomOf(option)?.seen === 1),
  searches: amount((option) => roomOf(option)?.searches ?? 0),
  unseenArea: amount(
    (option) => (option.situation.plan.sizes[option.place?.room ?? -1] ?? 0) * (1 - (roomOf(option)?.seen ?? 1)),
  ),
  promise: goalAmount("promise"),
  targetsThere: amount(({ situation, place }) =>
    countOf(situation.locations, (location) => location.room === place?.room && !location.isContainer),
  ),
  partnerSearched: flag((option) => option.situation.partnerSearched(roomOf(option)?.name ?? "") === 1),
  partnerLooked: amount(({ situation, subject, piece }) => situation.partnerSearched(piece?.name ?? subject)),
  partnerWasThere: amount((option) =>
    freshness(option.situation, option.situation.memory.partnerSeenIn.get(roomOf(option)?.name ?? "")),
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
  saysFound: amount((option) => says(option, "found")),
  saysDone: amount((option) => says(option, "done")),
  saysClaim: flag((option) => says(option, "claim") > 0),
  saysRequest: flag((option) => says(option, "request") > 0),
  toDropOff: goalFlag("toDropOff"),
  dropOffRoom: goalFlag("dropOffRoom"),
  onward: goalAmount("onward"),
  spareSeconds: amount(spareSeconds),
  fitsGoal: goalFlag("fitsGoal"),
  breaksOrder: goalFlag("breaksOrder"),
  early: goalFlag("early"),
  undoesGoal: goalFlag("undoesGoal"),
  closed: goalFlag("closed"),
  due: goalFlag("due"),
  unplaced: goalFlag("unplaced"),
  besideUnplaced: goalFlag("besideUnplaced"),
  unchanged: goalFlag("unchanged"),
  needsFaucet: goalFlag("needsFaucet"),
  faucet: flag(({ piece }) => piece?.faucet ?? false),
  destination: goalFlag("destination"),
  visited: amount(({ situation, args }) => freshness(situation, situation.memory.visits.get(args[0] ?? ""))),
};

/** The facts that have the same value for every option of a decision. */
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
  knowsDropOff: goalFlag("knowsDropOff"),
  stillNeeded: amount(({ situation }) => situation.stillNeeded().reduce((sum, count) => sum + count, 0)),
  timeLeft: amount(({ situation }) => situation.ticksLeft / situation.observation.briefing.limits.ticks),
  commandsSpent: amount(
    ({ situation }) => situation.commands / (situation.observation.briefing.limits.decisions ?? Infinity),
  ),
  goalMet: goalFlag("goalMet"),
  ownSteps: goalAmount("ownSteps"),
  sought: goalAmount("sought"),
  holdsForFaucet: goalFlag("holdsForFaucet"),
  byFaucet: flag(({ situation }) => furnitureWithin(situation.observation, WORKING_REACH).some(({ faucet }) => faucet)),
};

export const FACTS = { ...OF_THE_OPTION, ...OF_THE_SITUATION };

export type FactName = keyof typeof FACTS;
export type Facts = { readonly [Name in FactName]: ReturnType<(typeof FACTS)[Name]["value"]> };

export function factsOf(situation: Situation, command: string): Facts {
  const option = parseOption(situation, command);
  return Object.fromEntries(Object.entries(FACTS).map(([name, { value }]) => [name, value(option)])) as Facts;
}

/** Gives a command's facts on demand, so that those not asked for cost nothing. */
export function factReader(situation: Situation, command: string): (name: FactName) => Facts[FactName] {
  const option = parseOption(situation, command);
  return (name) => FACTS[name].value(option);
}
