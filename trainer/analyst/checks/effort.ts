// Time that was ill spent. Each error needs something better to have been on offer, by what the agent knew.
import { type Act, type Casebook, type Checker, type Column, lastBefore } from "../casebook.js";

/** Walks are longer than the floor plan says, so an errand is in reach only with this much to spare. */
const SECONDS_TO_FETCH = 5;
const SECONDS_TO_SEARCH = 15;
/** In metres. A shorter way to the drop-off is not worth saving. */
const SHORTEST_TRIP = 4;
/** The share of the ticks below which stopping gives nothing up. */
const LAST_MOMENTS = 0.1;
const WALKS = ["Navigate", "WalkTo"];
const HANDLINGS = ["Grasp", "Pick", "Rearrange", "Clean", "Fill", "PowerOn", "PowerOff"];

type Fact = (name: Column) => number;

const isTransport = ({ replay }: Casebook): boolean => replay.scenario.goal.dropOff !== undefined;

const searchesOf = (fact: Fact): number => Math.max(fact("searches"), fact("searched"), fact("partnerSearched"));

const isFetchable = (fact: Fact): unknown =>
  fact("skill=Grasp") && fact("wanted") && !fact("partnerClaimed") && fact("spareSeconds") > SECONDS_TO_FETCH;

const isFreeToSearch = (fact: Fact): unknown =>
  fact("skill=Explore") && !fact("partnerClaimed") && fact("spareSeconds") > SECONDS_TO_SEARCH;

/** A room in which what is sought is seldom kept may be left unsearched. */
const isWorthSearching = (fact: Fact): unknown => isFreeToSearch(fact) && searchesOf(fact) === 0 && fact("promise") > 0;

function transportWork(book: Casebook, act: Act): (fact: Fact) => unknown {
  let found = 0;
  for (let option = 0; option < act.offered; option++) {
    const isRoom = book.fact(act, "skill=Explore", option) && !book.fact(act, "skill=Continue", option);
    if (isRoom) found += book.fact(act, "targetsThere", option);
  }
  return (fact) => {
    if (fact("toDropOff")) return fact("carrying") > 0 && fact("spareSeconds") > 0;
    return (fact("stillNeeded") > 0 && isFetchable(fact)) || (fact("stillNeeded") > found && isWorthSearching(fact));
  };
}

function isHousework(fact: Fact): unknown {
  if (fact("partnerClaimed") || fact("ownSteps") === 0 || fact("undoesGoal")) return false;
  // What has yet to be cleaned or filled may rightly wait by the faucet.
  const isPlacedTooSoon = fact("unchanged") && (fact("skill=Rearrange") || fact("skill=Place"));
  return (fact("fitsGoal") && !fact("early") && !isPlacedTooSoon) || (fact("sought") > 0 && isWorthSearching(fact));
}

/** Once it is, though the agent may not know it, no time is lost. */
const isGoalMet = (book: Casebook, { tick }: Act): boolean =>
  book.events("progress").findLast((event) => event.tick <= tick)?.progress === 1;

function workOnOffer(book: Casebook, act: Act): string | undefined {
  if (isGoalMet(book, act)) return undefined;
  const isWork = isTransport(book) ? transportWork(book, act) : isHousework;
  return book.alternative(act, (fact) => !fact("everFailed") && !fact("skill=Talk") && isWork(fact));
}

export const searchedAgain: Checker = (book, act) => {
  if (act.skill !== "Explore" || act.result?.status === "refused") return undefined;
  const chosen: Fact = (name) => book.fact(act, name);
  const searches = searchesOf(chosen);
  // A first search may have seen all of the room a moment before it ends.
  if (act.isContinue && !chosen("partnerSearched")) return undefined;
  // This is also how an agent goes to where it was told that something is.
  if (searches === 0 || chosen("hearsay") || isGoalMet(book, act)) return undefined;
  const other = book.alternative(
    act,
    (fact) => isFreeToSearch(fact) && searchesOf(fact) < searches && !fact("everFailed"),
  );
  const who = chosen("searched") || chosen("searches") ? `${act.agent} had` : "A partner had said that they had";
  return other && `${who} searched ${act.subject} already, and ${other} was on offer.`;
};

/** An earlier walk to the same place, since which the agent has picked up, put down and changed nothing. */
function sameWalkBefore(book: Casebook, act: Act): Act | undefined {
  const hasArrived = ({ command, result }: Act): boolean => command === act.command && result?.status === "done";
  const before = WALKS.includes(act.skill) && !act.isContinue ? lastBefore(act, hasArrived) : undefined;
  if (!before) return undefined;
  const isSince = ({ agent, tick }: { agent: string; tick: number }): boolean =>
    agent === act.agent && tick > before.tick && tick <= act.tick;
  const hasActed = (["pick_up", "put_down", "state"] as const).some((type) => book.events(type).some(isSince));
  return hasActed ? undefined : before;
}

function idlenessOf(book: Casebook, act: Act): string | undefined {
  if (act.skill === "Wait") return "waited";
  const fact: Fact = (name) => book.fact(act, name);
  if (HANDLINGS.includes(act.skill) && act.result?.status !== "refused") {
    // A thing may be carried to a faucet, or put down to free a hand.
    const isMisplaced =
      act.skill === "Rearrange" &&
      !(fact("fitsGoal") || fact("unchanged") || fact("held") || fact("early") || fact("undoesGoal"));
    if (isMisplaced && fact("unplaced")) return `took ${act.subject} to a place that the task does not ask for,`;
    const isOfUse = fact("wanted") || fact("container") || fact("held");
    return isOfUse ? undefined : `went for ${act.subject}, which the task does not need,`;
  }
  const before = sameWalkBefore(book, act);
  return before && `had made the same walk at tick ${before.tick} and done nothing since,`;
}

export const idling: Checker = (book, act) => {
  const how = idlenessOf(book, act);
  const work = how && workOnOffer(book, act);
  return work && `${act.agent} ${how} while ${work} was on offer.`;
};

export const stoppedEarly: Checker = (book, act) => {
  const { decisions, result, scenario } = book.replay;
  // A seat that reached its harness's limit did not choose to stop.
  if (act.skill !== "Done" || act.result?.status !== "done" || decisions[act.step]!.gaveUp) return undefined;
  if (isGoalMet(book, act)) return undefined;
  const stop = `${act.agent} stopped with ${scenario.limits.ticks - act.tick} ticks left`;
  const work = workOnOffer(book, act);
  if (work) return `${stop}, while ${work} was on offer.`;
  const fact: Fact = (name) => book.fact(act, name);
  const left = isTransport(book) ? fact("stillNeeded") + fact("carrying") : fact("ownSteps");
  const isGivenUp = !result.success && left > 0 && fact("timeLeft") > LAST_MOMENTS;
  return isGivenUp ? `${stop}, and knew of work that was not done.` : undefined;
};

function walkedEmptyHanded(book: Casebook, act: Act): string | undefined {
  const fact: Fact = (name) => book.fact(act, name);
  const isErrandless =
    fact("destination") && !fact("due") && !fact("closed") && fact("sought") + fact("carrying") === 0;
  if (act.skill !== "Navigate" || !isErrandless || fact("distance") < SHORTEST_TRIP) return undefined;
  const load = book.alternative(act, (other) => other("skill=Rearrange") && isHousework(other));
  return load && `${act.agent} walked to ${act.subject} with nothing for it, while ${load} was on offer.`;
}

/** Any walk into the drop-off delivers what is carried. */
function isDelivery(book: Casebook, act: Act): boolean {
  if (act.skill === "Deliver" || book.fact(act, "toDropOff")) return act.result?.status !== "refused";
  const { result } = act;
  if (!result || !WALKS.includes(act.skill)) return false;
  return book
    .events("delivered")
    .some(({ agent, tick }) => agent === act.agent && tick > act.tick && tick <= result.tick);
}

export const carriedTooLittle: Checker = (book, act) => {
  if (!isTransport(book)) return walkedEmptyHanded(book, act);
  if (!isDelivery(book, act)) return undefined;
  const trip = book.fact(act, "distance") + book.fact(act, "onward");
  if (trip < SHORTEST_TRIP) return undefined;
  // Fetching it now lengthens the way by less than half, where coming back would treble it.
  const isOnTheWay = (fact: Fact): boolean => fact("distance") + fact("onward") < 1.5 * trip;
  const more = book.alternative(act, (fact) => isFetchable(fact) && isOnTheWay(fact) && !fact("everFailed"));
  const load = book.fact(act, "carrying");
  return (
    more &&
    `${act.agent} set out for the drop-off with ${load || "none"} of the wanted objects and a free hand, while ${more} was on the way.`
  );
};
