// The planner for housework. It works with the objects that it knows of, searches for the rest, and otherwise helps or
// waits.
import { distanceBetween, minBy } from "../../../sim/math.js";
import type { Observation } from "../../../sim/observation.js";
import { parseCommand, splitArguments } from "../../../sim/skills/command.js";
import { FLOOR_PREFIX } from "../../../sim/skills/destination.js";
import { CONTINUE } from "../../../sim/skills/registry.js";
import { isUninformed } from "../../cooperation/told-goals.js";
import type { GoalProgress } from "../../goals/household/progress.js";
import type { Decision } from "../../policy.js";
import { PRIORITY, type Proposal, priorityOf } from "../proposal.js";
import { setDownCommand } from "./commands.js";
import {
  type HouseholdState,
  MAX_PENALTY,
  type MutableState,
  PlannerContext,
  penaltyIn,
  type Subtask,
} from "./context.js";
import { requestedHolding, throughDoors, unlockingSubtask } from "./doors.js";
import { requestedSubtask } from "./errands.js";
import { carryingSubtask } from "./loads.js";
import { makeRoom } from "./making-room.js";
import { leadSubtask, mappingSubtask } from "./mapping.js";
import { bestSearch, checkOnPartner, missingItems } from "./search.js";
import { speech } from "./speech.js";
import { guessedHandover, meetingSubtask, mustGuess, standBy } from "./standing-by.js";
import { helpingSubtasks, prefetchSubtasks, readySubtasks } from "./subtasks.js";

const WAIT = "Wait[]";
const DONE = "Done[]";
/** The skills that walk, which the planner may interrupt. Any other skill is short, and is left to finish. */
const WALKS = ["Navigate", "WalkTo", "Explore", "Rearrange", "Grasp", "Press"];
/** In metres: how far from a corner's standing point the agent may end up, and still place an object in that corner. */
const MAX_STAND_ERROR = 0.25;
const PLACINGS = ["Rearrange", "Place", "PutDown", "Carry"];
/** After this many idle decisions with no message, the agent stops waiting for its partners. */
const MAX_IDLE_DECISIONS = 8;
/** The limit in a task that needs the partners, where stopping early may strand them. */
const MAX_IDLE_DECISIONS_IF_NEEDED = 16;
/** How often the agent goes back to wait at a door or a load, before it gives that up. */
const MAX_RETURNS = 6;
/** The ways in which a command fails for want of a partner or an open door. They are no reason to give it up. */
const SETBACKS = ["door_closed", "no_partner", "dropped"];
/** Searching the current room comes before other work if it costs fewer metres than this for each item found. */
const LOCAL_SEARCH_COST = 25;
/** Fetching an object early takes more decisions than carrying it later, so it needs this many to be left. */
const MIN_DECISIONS_TO_PREFETCH = 25;

/** Copies the state for this decision to change. The fields are listed because V8 spreads such objects slowly. */
function copyState(last: HouseholdState | undefined, { rooms }: Observation): MutableState {
  return {
    spent: last?.spent ?? 0,
    penalties: last?.penalties ?? [],
    looks: last?.looks ?? [],
    idled: last?.idled ?? 0,
    unanswered: last?.unanswered ?? 0,
    subject: last?.subject,
    next: last?.next,
    at: last?.at,
    seesAll: last?.seesAll ?? rooms.every(({ seen }) => seen === 1),
    fullSites: last?.fullSites ?? [],
    roomAttempts: last?.roomAttempts ?? [],
    moves: last?.moves ?? [],
    waits: last?.waits ?? [],
    returns: last?.returns ?? 0,
  };
}

function recordResult(state: MutableState, { result, messages, self }: Observation): void {
  if (messages.length > 0) state.idled = state.unanswered = 0;
  const parsed = result && result.status !== "interrupted" ? parseCommand(result.command) : undefined;
  if (!result || !parsed) return;
  const isDone = result.status === "done";
  if (isDone && parsed.skill === "Talk" && messages.length === 0) state.unanswered++;
  if (isDone && parsed.skill === "Navigate") {
    state.at = parsed.text;
    state.looks = [...state.looks, parsed.text];
  }
  if (isDone && parsed.skill === "Press") state.looks = [...state.looks, result.command];
  if (isDone && parsed.skill === "WalkTo") {
    state.at = result.command;
    const [x = 0, z = 0] = splitArguments(parsed.text).map(Number);
    // WalkTo succeeds even if furniture stops it short. Making room then tries its next point.
    const isShort =
      (state.moves[0]?.stands?.length ?? 0) > 1 && distanceBetween([x, z], self.position) > MAX_STAND_ERROR;
    if (isShort) state.penalties = [...state.penalties, { command: result.command, count: 1 }];
  }
  if (isDone && parsed.skill === "Wait" && messages.length === 0 && state.at) state.waits = [...state.waits, state.at];
  if (isDone && !PLACINGS.includes(parsed.skill)) return;
  const [name, , site] = splitArguments(parsed.text);
  if (parsed.skill === "Carry" && !isDone) state.waits = [...state.waits, name!];
  if (SETBACKS.includes(result.code)) {
    state.at = undefined;
    return;
  }
  if (isDone && state.moves[0]?.name === name) state.moves = state.moves.slice(1);
  if (result.code === "no_room" && site) {
    state.fullSites = [...state.fullSites, site];
    if (!site.startsWith(FLOOR_PREFIX)) state.moves = [];
  }
  // A placement that succeeds gets a small penalty too, so that the agent does not repeat it for ever.
  const isPermanent = ["no_room", "unreachable", "not_possible", "unknown_skill"].includes(result.code);
  const { command } = result;
  const count = penaltyIn(state, command) + (isPermanent ? MAX_PENALTY : isDone ? 0.75 : 1);
  // Place keeps choosing a space that is not near enough, which is as bad as finding none.
  if (isDone && site && count >= MAX_PENALTY) state.fullSites = [...state.fullSites, site];
  state.at = undefined;
  state.penalties = [...state.penalties, { command, count }];
}

/** The cheapest subtask, except that one for a held object comes first, and then the one already begun. */
function pick({ state, observation, progress }: PlannerContext, subtasks: readonly Subtask[]): Subtask | undefined {
  const { hands } = observation.self;
  const hasHandFor = ({ subject, skill }: Subtask): boolean =>
    hands.includes(null) ||
    hands.includes(subject) ||
    (skill !== undefined && !progress.beliefs.things.get(subject)!.site);
  const rank = ({ subject, cost }: Subtask): number =>
    cost - (hands.includes(subject) ? 2000 : subject === state.subject ? 1000 : 0);
  return minBy(subtasks.filter(hasHandFor), rank);
}

function emptyHand(context: PlannerContext): Subtask | undefined {
  const { observation, progress } = context;
  const isForDelivery = (held: string): boolean => {
    const { class: kind, sighting } = progress.beliefs.things.get(held)!;
    return sighting?.delivered || progress.mayDeliver(held, kind);
  };
  const name = observation.self.hands.find(
    (held) => held !== null && progress.beliefs.things.has(held) && !isForDelivery(held),
  );
  const command = name && setDownCommand(context, progress.beliefs.things.get(name)!);
  return command ? { subject: name, command, cost: 0 } : undefined;
}

function nextSubtask(context: PlannerContext): Subtask | undefined {
  const { observation, state } = context;
  const { self, doing } = observation;
  const ready = readySubtasks(context);
  const best = pick(context, ready);
  if (best && (best.subject === state.subject || self.hands.includes(best.subject))) return best;
  if (!best && ready.length > 0) return emptyHand(context);
  const missing = missingItems(context);
  const search = missing.length > 0 ? (leadSubtask(context) ?? bestSearch(context, missing)) : undefined;
  const isLocalSearch = search?.subject === self.room && (search.cost < LOCAL_SEARCH_COST || search.command === doing);
  if (best && !isLocalSearch) return best;
  const helping = pick(context, helpingSubtasks(context));
  if (helping && (helping.subject === state.subject || !search)) return helping;
  const prefetches =
    context.decisionsLeft > MIN_DECISIONS_TO_PREFETCH || !self.hands.includes(null) ? prefetchSubtasks(context) : [];
  const prefetch = state.idled < MAX_IDLE_DECISIONS ? pick(context, prefetches) : undefined;
  if (prefetch && self.hands.includes(prefetch.subject)) return search ?? prefetch;
  return emptyHand(context) ?? search ?? prefetch ?? (isFinished(context) ? undefined : mappingSubtask(context));
}

/** The agent's work in a task that needs its partners. What they are waiting for comes before its own. */
function cooperativeWork(context: PlannerContext, state: MutableState): Subtask | undefined {
  const { situation, observation, progress } = context;
  const unlocking = unlockingSubtask(context);
  if (unlocking) return unlocking;
  const isFirm = situation.memory.teamwork.meeting?.isFirm;
  const own = (): Subtask | undefined =>
    carryingSubtask(context) ??
    (isFirm ? meetingSubtask(context) : undefined) ??
    requestedSubtask(context) ??
    makeRoom(context, state) ??
    nextSubtask(context);
  let work = requestedHolding(context) ?? own();
  if (!work && state.returns < MAX_RETURNS && state.waits.some((name) => context.isPostponed(name))) {
    state.waits = [];
    work = own();
    if (work) state.returns++;
  }
  if (work?.isSearch) work = meetingSubtask(context) ?? work;
  const stray = observation.self.hands.find((held) => held !== null && !progress.beliefs.things.has(held));
  const guess = (!work || stray) && mustGuess(context) ? guessedHandover(context) : undefined;
  work = guess ?? work;
  const planned = work && throughDoors(context, work);
  if (!stray || guess) return planned;
  // A key that has been used, or something that a partner handed over, is only in the way.
  const command = setDownCommand(context, progress.beliefs.fromSighting(situation.sightingOf(stray)!));
  return command && work?.subject !== stray ? { subject: stray, command, cost: 0 } : planned;
}

/** Whether the agent should stop: none of its steps are left, or it has nobody worth waiting for. */
function isFinished(context: PlannerContext): boolean {
  const { pending, situation, state } = context;
  if (situation.access) {
    const isNeeded = pending.length > 0 || isUninformed(context.observation, situation.memory);
    return !isNeeded || !situation.hasPartners || state.idled >= MAX_IDLE_DECISIONS_IF_NEEDED;
  }
  const isLeft = pending.some((step) => context.canDo(step));
  return !isLeft || !situation.hasPartners || state.idled >= MAX_IDLE_DECISIONS;
}

/** Whether the agent has just released the object that it carried, and is waiting for it to come to rest. */
function isSettling({ self, tick, objects }: Observation, [name, , site]: readonly string[]): boolean {
  const seen = objects.find((sighting) => sighting.name === name);
  if (!seen || seen.heldBy || seen.missing || tick - seen.tick > 30) return false;
  const isThere = (seen.within ?? seen.on ?? `floor_${seen.room}`) === site;
  return isThere && distanceBetween([seen.position[0], seen.position[2]], self.position) < 2;
}

function issue(command: string, state: MutableState, priority: number, next?: string): Proposal {
  if (WALKS.includes(parseCommand(command)!.skill)) state.at = undefined;
  state.spent++;
  state.next = next;
  return { command, state, priority };
}

export function planHousework(decision: Decision, progress: GoalProgress): Proposal {
  const { observation } = decision;
  const { doing } = observation;
  const state = copyState(decision.state as HouseholdState | undefined, observation);
  recordResult(state, observation);
  const current = parseCommand(doing ?? "");
  if (current && doing !== WAIT && !WALKS.includes(current.skill))
    return { command: CONTINUE, state, priority: PRIORITY.working };
  if (current?.skill === "Rearrange" && isSettling(observation, splitArguments(current.text))) {
    return { command: CONTINUE, state, priority: PRIORITY.working };
  }

  const hasOnlySpoken = observation.wake.length === 1 && observation.result?.command.startsWith("Talk[");
  if (state.next && hasOnlySpoken) {
    state.idled = 0;
    return issue(state.next, state, priorityOf(state.next));
  }

  const context = new PlannerContext(decision, progress, state);
  const { access } = decision.situation;
  const work = access
    ? cooperativeWork(context, state)
    : (requestedSubtask(context) ?? makeRoom(context, state) ?? nextSubtask(context));
  const isLeaving = !work && isFinished(context);
  const idling = work || isLeaving ? undefined : ((access && standBy(context)) ?? checkOnPartner(context));
  const subtask = work ?? (access && idling ? throughDoors(context, idling) : idling);
  const planned = subtask?.command ?? (isLeaving ? DONE : WAIT);
  const isUnderway = planned === doing;
  const message =
    isUnderway && !access ? undefined : speech(context, { work, next: subtask }, { isLeaving, isUnderway });
  state.subject = subtask?.subject;
  const priority = subtask && (!work || work.isSearch) ? PRIORITY.searching : priorityOf(planned);
  if (isUnderway && !message) return { command: CONTINUE, state, priority };
  const isIdle = !work || planned === WAIT;
  state.idled = isIdle ? state.idled + 1 : 0;
  return issue(message ?? planned, state, priority, message && !isIdle ? planned : undefined);
}
