// The scripted agent at housework. It does what it knows how to, looks for the rest, and otherwise helps or waits.
import { distanceBetween, minBy } from "../../../sim/math.js";
import type { Observation } from "../../../sim/observation.js";
import { parseCommand, splitArguments } from "../../../sim/skills/command.js";
import { CONTINUE } from "../../../sim/skills/registry.js";
import type { Standing } from "../../household/standing.js";
import type { Choice, Decision } from "../../policy.js";
import { choresOf, favoursOf, headStartsOf } from "./chores.js";
import { settingDown } from "./moves.js";
import { type Errand, type HouseholdState, Outlook, STRIKES, strikesIn } from "./outlook.js";
import { bestSearch, checking, wantsOf } from "./search.js";
import { speech } from "./speech.js";

const WAIT = "Wait[]";
const DONE = "Done[]";
/** The skills that take the agent somewhere. Any other is short, and is seen through. */
const WALKS = ["Navigate", "WalkTo", "Explore", "Rearrange"];
/** Idle decisions, with no word from anyone, after which the agent gives up on its partners. */
const PATIENCE = 8;
/** A search of the room that the agent is in comes before other work if it finds something every so many metres. */
const WORTH_A_GLANCE = 25;
/** Fetching something early takes more decisions than carrying it when its turn comes. */
const DECISIONS_TO_SPARE = 25;

type Notes = { -readonly [Key in keyof HouseholdState]: HouseholdState[Key] };

/** A copy for this decision to change. It is spelt out because V8 spreads such objects slowly. */
function notesFrom(last: HouseholdState | undefined, { rooms }: Observation): Notes {
  return {
    spent: last?.spent ?? 0,
    strikes: last?.strikes ?? [],
    looks: last?.looks ?? [],
    idled: last?.idled ?? 0,
    unanswered: last?.unanswered ?? 0,
    subject: last?.subject,
    next: last?.next,
    at: last?.at,
    seesAll: last?.seesAll ?? rooms.every(({ seen }) => seen === 1),
  };
}

function takeStock(state: Notes, { result, messages }: Observation): void {
  if (messages.length > 0) state.idled = state.unanswered = 0;
  const parsed = result && result.status !== "interrupted" ? parseCommand(result.command) : undefined;
  if (!result || !parsed) return;
  const isDone = result.status === "done";
  if (isDone && parsed.skill === "Talk" && messages.length === 0) state.unanswered++;
  if (isDone && parsed.skill === "Navigate") {
    state.at = parsed.text;
    state.looks = [...state.looks, parsed.text];
  }
  if (isDone && parsed.skill !== "Rearrange") return;
  // Carrying a thing to the same place again and again gets nowhere either.
  const isHopeless = ["no_room", "unreachable", "not_possible", "unknown_skill"].includes(result.code);
  const { command } = result;
  const count = strikesIn(state, command) + (isHopeless ? STRIKES : isDone ? 0.75 : 1);
  state.at = undefined;
  state.strikes = [...state.strikes, { command, count }];
}

/** The cheapest, but what is in hand comes first and then what has been begun. */
function pick({ state, observation, standing }: Outlook, errands: readonly Errand[]): Errand | undefined {
  const { hands } = observation.self;
  const isHandy = ({ subject, skill }: Errand): boolean =>
    hands.includes(null) ||
    hands.includes(subject) ||
    (skill !== undefined && !standing.beliefs.things.get(subject)!.site);
  const rank = ({ subject, cost }: Errand): number =>
    cost - (hands.includes(subject) ? 2000 : subject === state.subject ? 1000 : 0);
  return minBy(errands.filter(isHandy), rank);
}

function emptyingHand(outlook: Outlook): Errand | undefined {
  const { observation, standing } = outlook;
  const name = observation.self.hands.find((held) => held !== null && standing.beliefs.things.has(held));
  const command = name && settingDown(outlook, standing.beliefs.things.get(name)!);
  return command ? { subject: name, command, cost: 0 } : undefined;
}

function nextErrand(outlook: Outlook): Errand | undefined {
  const { observation, state } = outlook;
  const { self, doing } = observation;
  const chores = choresOf(outlook);
  const chore = pick(outlook, chores);
  if (chore && (chore.subject === state.subject || self.hands.includes(chore.subject))) return chore;
  if (!chore && chores.length > 0) return emptyingHand(outlook);
  const wants = wantsOf(outlook);
  const search = wants.length > 0 ? bestSearch(outlook, wants) : undefined;
  const isGlance = search?.subject === self.room && (search.cost < WORTH_A_GLANCE || search.command === doing);
  if (chore && !isGlance) return chore;
  const favour = pick(outlook, favoursOf(outlook));
  if (favour && (favour.subject === state.subject || !search)) return favour;
  const headStarts =
    outlook.decisionsLeft > DECISIONS_TO_SPARE || !self.hands.includes(null) ? headStartsOf(outlook) : [];
  const headStart = state.idled < PATIENCE ? pick(outlook, headStarts) : undefined;
  if (headStart && self.hands.includes(headStart.subject)) return search ?? headStart;
  return emptyingHand(outlook) ?? search ?? headStart;
}

/** Whether all that the agent could ever do has been done, as it has seen or been told. */
function isFinished(outlook: Outlook): boolean {
  const { pending, situation, state } = outlook;
  const isLeft = pending.some((step) => outlook.can(step.skill ?? "Place"));
  return !isLeft || !situation.hasPartners || state.idled >= PATIENCE;
}

/** Whether the agent has just let go of what it carried, and waits for it to lie still. */
function isSettling({ self, tick, objects }: Observation, [name, , site]: readonly string[]): boolean {
  const seen = objects.find((sighting) => sighting.name === name);
  if (!seen || seen.heldBy || seen.missing || tick - seen.tick > 30) return false;
  const isThere = (seen.within ?? seen.on ?? `floor_${seen.room}`) === site;
  return isThere && distanceBetween([seen.position[0], seen.position[2]], self.position) < 2;
}

function giving(command: string, state: Notes, next?: string): Choice {
  if (WALKS.includes(parseCommand(command)!.skill)) state.at = undefined;
  state.spent++;
  state.next = next;
  return { command, state };
}

export function keepHouse(decision: Decision, standing: Standing): Choice {
  const { observation } = decision;
  const { doing } = observation;
  const state = notesFrom(decision.state as HouseholdState | undefined, observation);
  takeStock(state, observation);
  const current = parseCommand(doing ?? "");
  if (current && doing !== WAIT && !WALKS.includes(current.skill)) return { command: CONTINUE, state };
  if (current?.skill === "Rearrange" && isSettling(observation, splitArguments(current.text))) {
    return { command: CONTINUE, state };
  }

  const hasOnlySpoken = observation.wake.length === 1 && observation.result?.command.startsWith("Talk[");
  if (state.next && hasOnlySpoken) {
    state.idled = 0;
    return giving(state.next, state);
  }

  const outlook = new Outlook(decision, standing, state);
  const work = nextErrand(outlook);
  const isLeaving = !work && isFinished(outlook);
  const errand = work ?? (isLeaving ? undefined : checking(outlook));
  const planned = errand?.command ?? (isLeaving ? DONE : WAIT);
  const message = planned === doing ? undefined : speech(outlook, work, isLeaving);
  state.subject = errand?.subject;
  if (planned === doing) return { command: CONTINUE, state };
  const isIdle = !work || planned === WAIT;
  state.idled = isIdle ? state.idled + 1 : 0;
  return giving(message ?? planned, state, message && !isIdle ? planned : undefined);
}
