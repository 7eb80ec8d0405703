// Checks for wasted time. A step is an error only if, by what the agent knew, a better option was on offer.
import type { EpisodeEvent } from "../../../sim/events.js";
import { MOVE_SKILLS } from "../../../sim/scenario/moves.js";
import { picksUp } from "../../../sim/skills/declaration.js";
import { goalEffectOf, kindOf, SKILLS } from "../../../sim/skills/registry.js";
import {
  actorsOf,
  type Checker,
  type FeatureName,
  type IndexedDecision,
  lastBefore,
  type TraceIndex,
} from "../trace-index.js";
import { needAfterStop, waitsOf } from "./joint-work.js";

/** Real walks take longer than the floor plan suggests, so an errand counts as possible only with this many seconds to spare. */
const SECONDS_TO_FETCH = 5;
const SECONDS_TO_SEARCH = 15;
/** A needless walk that is shorter than this is not counted as an error. */
const MIN_TRIP_METRES = 4;
/** Stopping is no error when less than this share of the time limit is left. */
const MIN_TIME_LEFT = 0.1;

/** The events that show an agent to have done something. */
const DEEDS = ["pick_up", "put_down", "state", "give", "door", "press", "lift"] as const;

type FactReader = (name: FeatureName) => number;

const isTransport = ({ replay }: TraceIndex): boolean => replay.scenario.goal.dropOff !== undefined;

const searchesOf = (fact: FactReader): number => Math.max(fact("searches"), fact("searched"), fact("partnerSearched"));

/** Whether an option is out of the agent's power until a partner helps. */
const needsPartner = (fact: FactReader): unknown =>
  (fact("outsideTerritory") && !fact("handsOver")) || fact("behindDoor") || fact("heavy");

const isFetchable = (fact: FactReader): unknown =>
  fact("skill=Grasp") && fact("wanted") && !fact("partnerClaimed") && fact("spareSeconds") > SECONDS_TO_FETCH;

const isFreeToSearch = (fact: FactReader): unknown =>
  fact("skill=Explore") && !fact("partnerClaimed") && !needsPartner(fact) && fact("spareSeconds") > SECONDS_TO_SEARCH;

/** Skipping a room is no error if the wanted objects are seldom kept in that type of room. */
const isWorthSearching = (fact: FactReader): unknown =>
  isFreeToSearch(fact) && searchesOf(fact) === 0 && fact("promise") > 0;

function transportWork(indexed: TraceIndex, act: IndexedDecision): (fact: FactReader) => unknown {
  let found = 0;
  for (let option = 0; option < act.offered; option++) {
    const isRoom = indexed.fact(act, "skill=Explore", option) && !indexed.fact(act, "skill=Continue", option);
    if (isRoom) found += indexed.fact(act, "targetsThere", option);
  }
  return (fact) => {
    if (fact("toDropOff")) return fact("carrying") > 0 && fact("spareSeconds") > 0;
    return (fact("stillNeeded") > 0 && isFetchable(fact)) || (fact("stillNeeded") > found && isWorthSearching(fact));
  };
}

function isHousework(fact: FactReader): unknown {
  if (fact("partnerClaimed") || fact("ownSteps") === 0 || fact("undoesGoal") || needsPartner(fact)) return false;
  if (fact("handsOver")) return true;
  // An object that still has to be cleaned or filled may rightly be left by the faucet.
  const isPlacedTooSoon = fact("unchanged") && (fact("skill=Rearrange") || fact("skill=Place"));
  return (fact("fitsGoal") && !fact("early") && !isPlacedTooSoon) || (fact("sought") > 0 && isWorthSearching(fact));
}

/** After the goal is met, nothing counts as wasted time, even if the agent does not know that it is met. */
const isGoalMet = (indexed: TraceIndex, { tick }: IndexedDecision): boolean =>
  indexed.events("progress").findLast((event) => event.tick <= tick)?.progress === 1;

function workOnOffer(indexed: TraceIndex, act: IndexedDecision): string | undefined {
  if (isGoalMet(indexed, act)) return undefined;
  const isWork = isTransport(indexed) ? transportWork(indexed, act) : isHousework;
  return indexed.alternative(
    act,
    (fact) => !fact("everFailed") && !fact("skill=Talk") && !needsPartner(fact) && isWork(fact),
  );
}

export const searchedAgain: Checker = (indexed, act) => {
  if (act.skill !== "Explore" || act.result?.status === "refused") return undefined;
  const chosen: FactReader = (name) => indexed.fact(act, name);
  const searches = searchesOf(chosen);
  // Continuing a first search is no error: the room may count as searched just before that search ends.
  if (act.isContinue && !chosen("partnerSearched")) return undefined;
  // Hearsay excuses the search, since searching is also how an agent goes to where it was told an object is.
  if (searches === 0 || chosen("hearsay") || isGoalMet(indexed, act)) return undefined;
  const other = indexed.alternative(
    act,
    (fact) => isFreeToSearch(fact) && searchesOf(fact) < searches && !fact("everFailed"),
  );
  const who = chosen("searched") || chosen("searches") ? `${act.agent} had` : "A partner had said that they had";
  return other && `${who} searched ${act.subject} already, and ${other} was on offer.`;
};

/** An earlier walk to the same place, since which the agent has picked up, put down and changed nothing. */
function sameWalkBefore(indexed: TraceIndex, act: IndexedDecision): IndexedDecision | undefined {
  const hasArrived = ({ command, result }: IndexedDecision): boolean =>
    command === act.command && result?.status === "done";
  const isWalk = kindOf(act.skill) === "move" && !MOVE_SKILLS.includes(act.skill);
  const before = isWalk && !act.isContinue ? lastBefore(act, hasArrived) : undefined;
  if (!before) return undefined;
  const isSince = (event: EpisodeEvent): boolean =>
    actorsOf(event).includes(act.agent) && event.tick > before.tick && event.tick <= act.tick;
  const hasActed = DEEDS.some((type) => indexed.events(type).some(isSince));
  return hasActed ? undefined : before;
}

/** Whether the agent is waiting at a door that a partner then opens. */
const isAtClosedDoor = (indexed: TraceIndex, { agent, tick }: IndexedDecision): boolean =>
  indexed
    .once(waitsOf)
    .some(
      (wait) => wait.control && wait.act.agent === agent && !wait.isInVain && wait.from <= tick && tick < wait.until,
    );

function idlenessOf(indexed: TraceIndex, act: IndexedDecision): string | undefined {
  const fact: FactReader = (name) => indexed.fact(act, name);
  const { doors = [] } = indexed.replay.scenario;
  const isForDoor = doors.some(({ name, key }) => act.subject === name || act.subject === key);
  if (isForDoor || fact("handsOver") || fact("awaited")) return undefined;
  if (act.skill === "Wait")
    return fact("pressing") || fact("bearing") || isAtClosedDoor(indexed, act) ? undefined : "waited";
  const effect = goalEffectOf(act.skill);
  const handlesSubject = picksUp(SKILLS.get(act.skill)) || (effect && !effect.onHeld);
  if (handlesSubject && act.result?.status !== "refused") {
    // Carrying an object to a faucet, or putting it down to free a hand, does not count as misplacing it.
    const isMisplaced =
      act.skill === "Rearrange" &&
      !(fact("fitsGoal") || fact("unchanged") || fact("held") || fact("early") || fact("undoesGoal"));
    if (isMisplaced && fact("unplaced")) return `took ${act.subject} to a place that the task does not ask for,`;
    const isOfUse = fact("wanted") || fact("container") || fact("held");
    return isOfUse ? undefined : `went for ${act.subject}, which the task does not need,`;
  }
  const before = sameWalkBefore(indexed, act);
  return before && `had made the same walk at tick ${before.tick} and done nothing since,`;
}

export const idling: Checker = (indexed, act) => {
  const how = idlenessOf(indexed, act);
  const work = how && workOnOffer(indexed, act);
  return work && `${act.agent} ${how} while ${work} was on offer.`;
};

export const stoppedEarly: Checker = (indexed, act) => {
  const { decisions, result, scenario } = indexed.replay;
  // A seat that reached its harness's limit did not choose to stop.
  if (act.skill !== "Done" || act.result?.status !== "done" || decisions[act.step]!.gaveUp) return undefined;
  if (isGoalMet(indexed, act)) return undefined;
  const stop = `${act.agent} stopped with ${scenario.limits.ticks - act.tick} ticks left`;
  const need = needAfterStop(indexed, act);
  if (need) return `${stop}, and ${need}.`;
  const work = workOnOffer(indexed, act);
  if (work) return `${stop}, while ${work} was on offer.`;
  // The work that an agent knows of may lie beyond a border or a door, or be too heavy for it.
  if (scenario.doors?.length || scenario.agents.some(({ territory, strength }) => territory ?? strength))
    return undefined;
  const fact: FactReader = (name) => indexed.fact(act, name);
  const left = isTransport(indexed) ? fact("stillNeeded") + fact("carrying") : fact("ownSteps");
  const isGivenUp = !result.success && left > 0 && fact("timeLeft") > MIN_TIME_LEFT;
  return isGivenUp ? `${stop}, and knew of work that was not done.` : undefined;
};

function walkedEmptyHanded(indexed: TraceIndex, act: IndexedDecision): string | undefined {
  const fact: FactReader = (name) => indexed.fact(act, name);
  const isErrandless =
    fact("destination") && !fact("due") && !fact("closed") && fact("sought") + fact("carrying") === 0;
  if (act.skill !== "Navigate" || !isErrandless || fact("distance") < MIN_TRIP_METRES) return undefined;
  const load = indexed.alternative(act, (other) => other("skill=Rearrange") && isHousework(other));
  return load && `${act.agent} walked to ${act.subject} with nothing for it, while ${load} was on offer.`;
}

/** Whether a decision delivers. Any walk into the drop-off does, and not only `Deliver[]`. */
function isDelivery(indexed: TraceIndex, act: IndexedDecision): boolean {
  if (act.skill === "Deliver" || indexed.fact(act, "toDropOff")) return act.result?.status !== "refused";
  const { result } = act;
  if (!result || kindOf(act.skill) !== "move") return false;
  return indexed
    .events("delivered")
    .some(({ agent, tick }) => agent === act.agent && tick > act.tick && tick <= result.tick);
}

export const carriedTooLittle: Checker = (indexed, act) => {
  if (!isTransport(indexed)) return walkedEmptyHanded(indexed, act);
  if (!isDelivery(indexed, act)) return undefined;
  const trip = indexed.fact(act, "distance") + indexed.fact(act, "onward");
  if (trip < MIN_TRIP_METRES) return undefined;
  // An object is on the way if fetching it now adds less than half to the trip. Coming back for it would treble the trip.
  const isOnTheWay = (fact: FactReader): boolean => fact("distance") + fact("onward") < 1.5 * trip;
  const more = indexed.alternative(act, (fact) => isFetchable(fact) && isOnTheWay(fact) && !fact("everFailed"));
  const load = indexed.fact(act, "carrying");
  return (
    more &&
    `${act.agent} set out for the drop-off with ${load || "none"} of the wanted objects and a free hand, while ${more} was on the way.`
  );
};
