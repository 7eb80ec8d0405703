// The vocabulary that describes an option in its situation. Facts are only ever added: harnesses and models name them.

import { forEachCustomFact } from "../../scenarios/plugin/vocabulary.js";
import { TICKS_PER_SECOND } from "../../sim/scenario/schema.js";
import { WORKING_REACH } from "../../sim/skills/approach.js";
import { furnitureWithin } from "../../sim/skills/relevance.js";
import type { GoalFactName, SubjectFactName } from "../goals/kind.js";
import type { Situation } from "../situation.js";
import { type StatementKind, subjectsOf } from "../talk/statements.js";
import { COOPERATION_OF_THE_OPTION, COOPERATION_OF_THE_SITUATION } from "./cooperation.js";
import { LOOKAHEAD_OF_THE_OPTION, LOOKAHEAD_OF_THE_SITUATION } from "./lookahead.js";
import { distanceOf, goalFact } from "./measures.js";
import { type ParsedOption, parseOption } from "./option.js";
import { factsPer } from "./scopes.js";

/** A command that failed this recently has "just" failed. */
const JUST_TICKS = 150;
/** Facts such as `visited` fall from 1 to 0 over this many ticks. */
const FADING_TICKS = 900;

function addsNews({ situation, statements }: ParsedOption): number {
  let count = 0;
  for (const statement of statements) {
    for (const name of subjectsOf(statement)) {
      if (situation.news.some((untold) => untold.kind === statement.kind && subjectsOf(untold).includes(name))) count++;
    }
  }
  return count;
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

function says({ statements }: ParsedOption, wanted: StatementKind): number {
  let count = 0;
  for (const { kind } of statements) if (kind === wanted) count++;
  return count;
}

/** How many of the agent's `latest` commands were this one, and were interrupted or else were not. */
function attemptsAt({ situation: { history }, command }: ParsedOption, latest: number, interrupted: boolean): number {
  let count = 0;
  for (let i = Math.max(0, history.length - latest); i < history.length; i++) {
    if (history[i]!.command === command && (history[i]!.status === "interrupted") === interrupted) count++;
  }
  return count;
}

// `flag` and `amount` suit any fact. The others are faster, for a fact that fits their scope.
const { text, flag, amount } = factsPer("option");
const perRoom = factsPer("room");
const perSubject = factsPer("subject");
const perMessage = factsPer("message");
const perAttempt = factsPer("attempt");
const goalFlag = (name: GoalFactName) => flag((option) => goalFact(name, option) > 0);
const goalAmount = (name: GoalFactName) => amount((option) => goalFact(name, option));
const subjectFlag = (name: SubjectFactName) => ({ ...goalFlag(name), scope: "subject" as const });
const subjectAmount = (name: SubjectFactName) => ({ ...goalAmount(name), scope: "subject" as const });

const OF_THE_OPTION = {
  skill: text(({ skill }) => skill),
  distance: amount(distanceOf),
  wanted: perSubject.flag(({ situation, subject, location, sighting }) =>
    situation.isWanted(location?.class ?? sighting?.class ?? "", subject),
  ),
  container: perSubject.flag(({ location, sighting }) => location?.isContainer ?? (sighting?.capacity ?? 0) > 0),
  held: perSubject.flag(({ situation, subject }) => situation.observation.self.hands.includes(subject)),
  hearsay: perSubject.flag(({ location }) => location?.isHearsay ?? false),
  underway: perAttempt.flag(({ situation, command }) => situation.observation.doing === command),
  here: perRoom.flag(({ situation, roomIndex }) => roomIndex === situation.room),
  roomSeen: perRoom.amount(({ room }) => room?.seen ?? 0),
  searched: perRoom.flag(({ room }) => room?.seen === 1),
  searches: perRoom.amount(({ room }) => room?.searches ?? 0),
  unseenArea: perRoom.amount(({ situation, room, roomIndex }) =>
    room ? situation.plan.sizes[roomIndex]! * (1 - room.seen) : 0,
  ),
  promise: subjectAmount("promise"),
  targetsThere: perRoom.amount(({ situation, roomIndex }) =>
    countOf(situation.locations, (location) => location.room === roomIndex && !location.isContainer),
  ),
  partnerSearched: perRoom.flag(({ situation, room }) => situation.partnerSearched(room?.name ?? "") === 1),
  partnerLooked: perSubject.amount(({ situation, subject, piece }) =>
    situation.partnerSearched(piece?.name ?? subject),
  ),
  partnerWasThere: perRoom.amount(({ situation, room }) =>
    freshness(situation, situation.memory.partnerSeenIn.get(room?.name ?? "")),
  ),
  partnerClaimed: perSubject.flag(({ situation, subject }) => {
    for (const { subjects } of situation.partnerClaims()) if (subjects.includes(subject)) return true;
    return false;
  }),
  claimed: perSubject.flag(
    ({ situation: { memory, observation }, subject }) =>
      memory.claims.get(observation.self.name)?.subjects.includes(subject) ?? false,
  ),
  requested: perSubject.flag(({ situation, subject }) => situation.memory.requests.has(subject)),
  justFailed: perAttempt.flag(
    ({ situation: { memory, observation }, command }) =>
      observation.tick - (memory.failures.get(command) ?? -Infinity) <= JUST_TICKS,
  ),
  everFailed: perAttempt.flag(({ situation, command }) => situation.memory.failures.has(command)),
  repeats: perAttempt.amount((option) => attemptsAt(option, Infinity, false)),
  brokenOff: perAttempt.flag((option) => attemptsAt(option, 3, true) > 0),
  news: perMessage.amount(addsNews),
  saysFound: perMessage.amount((option) => says(option, "found")),
  saysDone: perMessage.amount((option) => says(option, "done")),
  saysClaim: perMessage.flag((option) => says(option, "claim") > 0),
  saysRequest: perMessage.flag((option) => says(option, "request") > 0),
  toDropOff: subjectFlag("toDropOff"),
  dropOffRoom: subjectFlag("dropOffRoom"),
  onward: subjectAmount("onward"),
  spareSeconds: amount(spareSeconds),
  fitsGoal: goalFlag("fitsGoal"),
  breaksOrder: goalFlag("breaksOrder"),
  early: goalFlag("early"),
  undoesGoal: goalFlag("undoesGoal"),
  closed: goalFlag("closed"),
  due: subjectFlag("due"),
  unplaced: subjectFlag("unplaced"),
  besideUnplaced: goalFlag("besideUnplaced"),
  unchanged: subjectFlag("unchanged"),
  needsFaucet: subjectFlag("needsFaucet"),
  faucet: perSubject.flag(({ piece }) => piece?.faucet ?? false),
  destination: subjectFlag("destination"),
  visited: perSubject.amount(({ situation, named }) => freshness(situation, situation.memory.visits.get(named))),
  ...COOPERATION_OF_THE_OPTION,
  ...LOOKAHEAD_OF_THE_OPTION,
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
  ...COOPERATION_OF_THE_SITUATION,
  ...LOOKAHEAD_OF_THE_SITUATION,
};

export const FACTS = { ...OF_THE_OPTION, ...OF_THE_SITUATION };

forEachCustomFact(({ name, type, value }) => {
  const read = ({ skill, args, room, situation }: ParsedOption): unknown =>
    value({ skill, args: [...args], room: room?.name, observation: situation.observation });
  Object.assign(FACTS, { [name]: { type, scope: "option", value: read } });
});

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
