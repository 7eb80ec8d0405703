// Gets the agent through the closed doors on its way, and holds a control so that a partner can get through.

import type { DoorBrief } from "../../../sim/cooperation.js";
import { distanceBetween, rectCentre } from "../../../sim/math.js";
import { parseCommand, splitArguments } from "../../../sim/skills/command.js";
import { roomsNeededFor } from "../../cooperation/reach.js";
import { isTalkScarce } from "../../cooperation/secrets.js";
import { isUninformed } from "../../cooperation/told-goals.js";
import { classInName, type SpokenStatement } from "../../talk/statements.js";
import { fetchCommand, setDownCommand } from "./commands.js";
import type { PlannerContext, Subtask } from "./context.js";
import { bestSearch } from "./search.js";

/** In metres from the middle of the doorway: this near, the agent is at the door. */
const AT_DOOR = 1.3;
/** A request to hold a control stands for this long, unless it is called off. */
const HOLD_TICKS = 2400;
/** The limit where the partner may have no message left to call it off. */
const HOLD_TICKS_ON_A_BUDGET = 1000;
/** An agent that does not know which control opens a door holds each for this long. */
const TRIAL_TICKS = 900;

/** The last message of a budget is kept for saying where an object was left. */
const canSpareMessage = ({ observation }: PlannerContext): boolean => (observation.talkLeft?.messages ?? Infinity) > 1;

function commandOrWalk(context: PlannerContext, door: DoorBrief, command: string): string {
  const { self, briefing } = context.observation;
  const isNear = distanceBetween(rectCentre(briefing.doorways[door.doorway]!.area), self.position) <= AT_DOOR;
  // Only walking up to a door turns the agent towards it, which it must face to see it open.
  const isThere =
    context.state.at === door.name || (isNear && command !== "Wait[]" && context.penaltyOf(command) === 0);
  return isThere ? command : `Navigate[${door.name}]`;
}

/** The next step towards holding a door's key. Undefined if the agent cannot find it. */
function keySubtask(context: PlannerContext, key: string): Subtask | undefined {
  const { situation, observation, progress } = context;
  const { beliefs } = progress;
  const sighting = situation.sightingOf(key);
  if (sighting?.heldBy || context.isClaimed(key)) return undefined;
  if (!sighting || sighting.missing) {
    const isOnThisSide = (room: string): boolean => situation.access!.doorBefore(room)?.key !== key;
    return bestSearch(context, [{ kind: sighting?.class ?? classInName(key), isMoved: false }], isOnThisSide);
  }
  const held = observation.self.hands.includes(null) ? undefined : situation.sightingOf(observation.self.hands[0]!);
  const command = held
    ? setDownCommand(context, beliefs.fromSighting(held))
    : fetchCommand(context, beliefs.fromSighting(sighting));
  return command === undefined ? undefined : { subject: key, command, cost: 0 };
}

function passingSubtask(context: PlannerContext, door: DoorBrief, subtask: Subtask): Subtask {
  const { situation, observation } = context;
  const access = situation.access!;
  const { name, key, opensBy } = door;
  const view = access.viewOf(door);
  const openedAt = situation.memory.teamwork.opened.get(name) ?? -1;
  if (opensBy === "control") {
    const [control, other] = access.controlsFor(name);
    const request: SpokenStatement =
      other || !control || (situation.plan.isPartial && !access.targetOf(control))
        ? { kind: "request", subjects: [name], skill: "Open" }
        : { kind: "request", subjects: [control.name], skill: "Press" };
    // A partner comes to the control anyway once it has nothing else to do.
    return {
      ...subtask,
      command: commandOrWalk(context, door, "Wait[]"),
      say: canSpareMessage(context) ? [request] : [],
    };
  }
  const needsKey = view.isLocked && openedAt < 0 && !observation.self.hands.includes(key!);
  if (!needsKey) return { ...subtask, command: commandOrWalk(context, door, `Open[${name}]`) };
  const fetching = keySubtask(context, key!);
  const isBlocked = fetching && doorsFor(context, fetching.command)[0];
  if (fetching && isBlocked?.opensBy !== "key")
    return isBlocked ? passingSubtask(context, isBlocked, fetching) : fetching;
  // A partner has the key, or has used it.
  return { ...subtask, command: commandOrWalk(context, door, "Wait[]") };
}

/** The closed door before each room that a command goes to, in order. */
function doorsFor({ situation }: PlannerContext, command: string): (DoorBrief | undefined)[] {
  const { skill, text } = parseCommand(command)!;
  const rooms = skill === "Talk" ? [] : roomsNeededFor(situation, skill, splitArguments(text));
  return rooms.map((room) => situation.access!.doorBefore(room));
}

/** The subtask itself if its way is open, and otherwise what it takes to get through the first closed door. */
export function throughDoors(context: PlannerContext, subtask: Subtask): Subtask {
  if (context.situation.access!.cooperation.doors.length === 0) return subtask;
  const [first, second] = doorsFor(context, subtask.command);
  // A key takes a free hand, so a locked door is seen to before the object that must pass it is picked up.
  const ahead =
    subtask.destination === undefined ? undefined : context.situation.access!.doorBefore(subtask.destination);
  if (ahead?.key && context.situation.access!.viewOf(ahead).isLocked) return passingSubtask(context, ahead, subtask);
  const door = first ?? second;
  if (!door) return subtask;
  // An object is fetched before the door beyond it is dealt with, unless it is a load.
  const thing =
    !first &&
    !context.situation.access!.viewOf(door).isLocked &&
    !subtask.command.startsWith("Carry[") &&
    context.progress.beliefs.things.get(subtask.subject);
  const fetch = thing && fetchCommand(context, thing);
  return fetch ? { ...subtask, command: fetch } : passingSubtask(context, door, subtask);
}

/** Goes on fetching a key that the agent has claimed, even if a partner has since claimed the work behind the door. */
function claimedKeySubtask(context: PlannerContext): Subtask | undefined {
  const access = context.situation.access!;
  const door = access.cooperation.doors.find(
    (each) => each.key && context.claimedFirst.includes(each.key) && access.viewOf(each).isLocked,
  );
  const fetching = door && keySubtask(context, door.key!);
  return fetching && context.isAllowed(fetching.command) ? passingSubtask(context, door, fetching) : undefined;
}

/** Unlocks the door whose key the agent holds or has claimed. */
export function unlockingSubtask(context: PlannerContext): Subtask | undefined {
  const access = context.situation.access!;
  const { hands } = context.observation.self;
  const door = access.cooperation.doors.find(
    (each) => each.key && hands.includes(each.key) && access.viewOf(each).isLocked,
  );
  if (!door) return claimedKeySubtask(context);
  if (!context.isAllowed(`Open[${door.name}]`) || !door.rooms.some((room) => access.canEnter(room))) return undefined;
  const onTheWay = door.rooms.map((room) => access.doorBefore(room)).find((other) => other !== door);
  const subtask = { subject: door.key!, command: commandOrWalk(context, door, `Open[${door.name}]`), cost: 0 };
  return onTheWay ? passingSubtask(context, onTheWay, subtask) : subtask;
}

function holdingSubtask(context: PlannerContext, target: string): Subtask | undefined {
  const { observation, situation } = context;
  const access = situation.access!;
  const named = access.controlNamed(target);
  const controls = (named ? [named] : access.controlsFor(target)).filter(({ name }) =>
    context.isAllowed(`Press[${name}]`),
  );
  const control = controls[Math.floor(observation.tick / TRIAL_TICKS) % controls.length];
  if (!control || !context.can("Press")) return undefined;
  const isPressed = observation.self.pressing === control.name;
  const isNews = isPressed && !isTalkScarce(observation) && observation.result?.command.startsWith("Press[");
  const say: SpokenStatement[] = isNews ? [{ kind: "done", subjects: [control.name], skill: "Press" }] : [];
  return {
    subject: control.name,
    command: isPressed ? "Wait[]" : `Press[${control.name}]`,
    cost: 0,
    skill: "Press",
    say,
  };
}

/** Holds a control because a partner asked. An agent first finishes with what it is carrying. */
export function requestedHolding(context: PlannerContext): Subtask | undefined {
  const { observation, situation } = context;
  const { holdRequest } = situation.memory.teamwork;
  if (
    !holdRequest ||
    observation.tick - holdRequest.tick > (isTalkScarce(observation) ? HOLD_TICKS_ON_A_BUDGET : HOLD_TICKS)
  )
    return undefined;
  if (context.pending.length === 0 && !isUninformed(observation, situation.memory)) return undefined;
  const isFinishing =
    observation.doing?.startsWith("Rearrange[") && observation.self.hands.some((held) => held !== null);
  return isFinishing ? undefined : holdingSubtask(context, holdRequest.subject);
}

/** Holds a control unasked, for an agent that has nothing else to do and is the one to hold it. */
export function unaskedHolding(context: PlannerContext): Subtask | undefined {
  const access = context.situation.access!;
  const { self } = context.observation;
  const door = access.cooperation.doors.find(
    (each) => each.opensBy === "control" && access.holderOf(each) === self.name,
  );
  return door && holdingSubtask(context, door.name);
}

/** Tells the holder to let go, once the agent is back on the side of the controls and its next command needs no held door. */
export function releaseRequest(context: PlannerContext, next: Subtask | undefined): SpokenStatement[] {
  const { situation, observation } = context;
  const access = situation.access!;
  const { said } = situation.memory.teamwork;
  if (!canSpareMessage(context)) return [];
  const { skill, text } = parseCommand(next?.command ?? "Wait[]")!;
  return access.cooperation.doors.flatMap((door) => {
    const [control] = door.opensBy === "control" ? access.controlsFor(door.name) : [];
    if (!control) return [];
    const askedAt = Math.max(
      ...[`Press ${control.name}`, `Open ${door.name}`].map((key) => said.get(`request ${key}`)?.tick ?? -1),
    );
    if (askedAt <= (said.get(`request Release ${control.name}`)?.tick ?? -1) || next?.say?.length) return [];
    const rooms = [observation.self.room, ...roomsNeededFor(situation, skill, splitArguments(text))];
    const holder = access.holderOf(door)!;
    const isClear = rooms.every((room) => !access.isBehind(door, room)) && access.canMoveThings(holder);
    return isClear ? { kind: "request" as const, subjects: [control.name], skill: "Release" } : [];
  });
}
