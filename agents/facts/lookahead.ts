// The facts that look beyond an option's own subject: at what lies near it, behind it or after it. They cost more to work
// out than the others, so a network has them as inputs only if its recipe asks.
import type { DoorBrief } from "../../sim/cooperation.js";
import { distanceBetween, exp, rectCentre } from "../../sim/math.js";
import { TICKS_PER_SECOND } from "../../sim/scenario/schema.js";
import { jointWorkOf } from "../cooperation/options.js";
import { finishersOf, roomOf, roomsNeededFor } from "../cooperation/reach.js";
import { deliveryIn } from "../goals/delivery/kind.js";
import { likelihood } from "../goals/delivery/room-priors.js";
import { isClosed } from "../goals/household/beliefs.js";
import { HouseholdPart } from "../goals/household/kind.js";
import type { Step } from "../goals/household/steps.js";
import type { Place } from "../goals/kind.js";
import { perSituation, type Situation } from "../situation.js";
import { distanceOf, goalFact } from "./measures.js";
import type { ParsedOption } from "./option.js";
import { factsPer } from "./scopes.js";

/** A network squashes its inputs, so that it can hardly tell 30 metres from 40. These facts measure in this many metres. */
const LONG_WALK = 10;
/** What `toNextTarget` and `fromPartner` are when there is no such thing, in units of LONG_WALK. */
const FAR = 4;
/** In metres from the middle of a doorway: this near, the agent is at the door. */
const AT_DOOR = 1.5;

const householdIn = ({ goals }: Situation): HouseholdPart | undefined =>
  goals.find((part) => part instanceof HouseholdPart);

const walkBetween = ({ plan }: Situation, from: Place, to: Place): number =>
  plan.distance(from.position, to.position, from.room, to.room) / LONG_WALK;

const centreOf = ({ plan }: Situation, room: number): Place => ({ position: plan.centres[room]!, room });

/** For each room, the pieces that nobody is known to have opened, and how many sought classes are typically kept in those. */
const closedFurniture = perSituation((situation) => {
  const { observation, plan } = situation;
  const rooms = observation.rooms.map(() => ({ pieces: 0, promise: 0 }));
  const likely = householdIn(situation)?.needs.likelyPlaces ?? [];
  for (const { name, class: kind, room, opens, states } of observation.furniture) {
    if (!opens || states?.is_open || situation.partnerSearched(name) > 0) continue;
    const there = rooms[plan.indexOf(room)!]!;
    there.pieces++;
    for (const each of likely) if (each === kind) there.promise++;
  }
  return rooms;
});

/** For each room, the share that nobody is known to have seen, weighted by how likely such a room is to hold a target. */
const unsearched = perSituation((situation) => {
  const classes = deliveryIn(situation)?.targets.classes.flat();
  return situation.observation.rooms.map(({ name, type, seen }) => {
    const weight = classes ? likelihood(classes, type) : Number(situation.access?.canEnter(name) ?? true);
    return weight * (1 - Math.max(seen, situation.partnerSearched(name)));
  });
});

function unsearchedNear(situation: Situation, room: number): number {
  const shares = unsearched(situation);
  let sum = 0;
  for (let other = 0; room >= 0 && other < shares.length; other++) {
    if (other === room || shares[other]! < 0.1) continue;
    sum += shares[other]! * exp(-walkBetween(situation, centreOf(situation, room), centreOf(situation, other)));
  }
  return sum;
}

/** Where partners have said that they are going. */
const partnersBound = perSituation((situation) =>
  situation.partnerClaims().flatMap(({ subjects: [name = ""] }): Place | [] => {
    const room = situation.plan.indexOf(roomOf(situation, name) ?? "");
    return (
      situation.locations.find((each) => each.name === name) ?? (room === undefined ? [] : centreOf(situation, room))
    );
  }),
);

function nearest(situation: Situation, from: Place | undefined, places: readonly Place[]): number {
  let least = FAR;
  if (from) for (const place of places) least = Math.min(least, walkBetween(situation, from, place));
  return least;
}

const targetsIn = perSituation(({ locations }) => locations.filter(({ isContainer }) => !isContainer));

/** In a cooperative task, the unfinished steps that the agent has the skill for and can get to. */
const ownSteps = perSituation((situation): Step[] => {
  const progress = situation.access && householdIn(situation)?.progress;
  const { name } = situation.observation.self;
  return (
    progress?.steps.filter((step) => progress.isPending(step) && finishersOf(situation, step).includes(name)) ?? []
  );
});

/** The objects that the agent itself can take further: it can get to them, and can either finish with them or hand them over. */
const ownObjects = perSituation((situation): ReadonlySet<string> => {
  const { access, observation } = situation;
  const household = householdIn(situation);
  if (!household || !access) return household?.needs.due ?? new Set();
  const { progress, needs } = household;
  const own = new Set(jointWorkOf(situation).handovers.keys());
  for (const step of ownSteps(situation)) {
    for (const { name } of progress.candidates[step.index]!) {
      const rooms = observation.self.hands.includes(name) ? [] : roomsNeededFor(situation, "Navigate", [name]);
      if (needs.due.has(name) && rooms.every((room) => access.canEnter(room))) own.add(name);
    }
  }
  return own;
});

/** The rooms that the agent has a known reason to enter: those with an object that it should work on, or with its destination. */
const roomsWithWork = perSituation((situation): string[] => {
  const household = householdIn(situation);
  if (!household) return [];
  const own = ownObjects(situation);
  const { hands } = situation.observation.self;
  const bound = hands.flatMap((held) => {
    const exchange = jointWorkOf(situation).handovers.get(held ?? "");
    if (exchange) return [exchange.room, ...situation.access!.neighboursOf(exchange.room)];
    return own.has(held ?? "") ? [...household.needs.destinations] : [];
  });
  return [...[...own].filter((name) => !hands.includes(name)), ...bound].flatMap(
    (name) => roomOf(situation, name) ?? [],
  );
});

/** How many reasons the agent has to pass a closed door: work behind it, and rooms to search if it is looking for something. */
function reasonsToPass(situation: Situation, door: DoorBrief | undefined): number {
  const { access, observation } = situation;
  if (!door) return 0;
  const isBehind = (room: string): boolean => access!.doorBefore(room) === door;
  const isSeeking = (householdIn(situation)?.needs.sought.length ?? 0) > 0;
  const toSearch = isSeeking ? observation.rooms.filter(({ name, seen }) => seen < 1 && isBehind(name)) : [];
  return roomsWithWork(situation).filter(isBehind).length + toSearch.length / 2;
}

const heldDoorIn = ({ access }: Situation): DoorBrief | undefined =>
  access?.cooperation.doors.find(({ opensBy }) => opensBy === "control");

function isBehindHeldDoor(situation: Situation, room: string | undefined): boolean {
  const door = heldDoorIn(situation);
  return door !== undefined && room !== undefined && situation.access!.isBehind(door, room);
}

/** Whether the agent has asked a partner to hold a control, and has not called that off since. */
function hasAskedToHold({ memory }: Situation): boolean {
  let [asked, released] = [-1, -1];
  for (const [key, { tick }] of memory.teamwork.said) {
    if (key.startsWith("request Release")) released = Math.max(released, tick);
    else if (/^request (Press|Open)/.test(key)) asked = Math.max(asked, tick);
  }
  return asked > released;
}

const asks =
  (...skills: string[]) =>
  ({ statements }: ParsedOption): boolean =>
    statements.some((each) => each.kind === "request" && skills.includes(each.skill ?? ""));

const { flag, amount } = factsPer("option");
const perRoom = factsPer("room");
const perSubject = factsPer("subject");
const perMessage = factsPer("message");

export const LOOKAHEAD_OF_THE_OPTION = {
  farness: amount((option) => distanceOf(option) / LONG_WALK),
  tripShare: amount((option) => {
    const { observation, ticksLeft } = option.situation;
    return (distanceOf(option) + goalFact("onward", option)) / observation.briefing.costs.walkSpeed / ticksLeft;
  }),
  unsearched: perRoom.amount(({ situation, roomIndex }) => unsearched(situation)[roomIndex] ?? 0),
  unsearchedNear: perRoom.amount(({ situation, roomIndex }) => unsearchedNear(situation, roomIndex)),
  unopened: perRoom.amount(({ situation, roomIndex }) => closedFurniture(situation)[roomIndex]?.pieces ?? 0),
  unopenedPromise: perRoom.amount(({ situation, roomIndex }) => closedFurniture(situation)[roomIndex]?.promise ?? 0),
  workThere: perRoom.amount(
    ({ situation, room }) => roomsWithWork(situation).filter((each) => each === room?.name).length,
  ),
  behindHeldDoor: perRoom.flag(({ situation, room }) => isBehindHeldDoor(situation, room?.name)),
  toNextTarget: perSubject.amount(({ situation, subject, place }) =>
    nearest(
      situation,
      place,
      targetsIn(situation).filter(({ name }) => name !== subject),
    ),
  ),
  fromPartner: perSubject.amount(({ situation, place }) => nearest(situation, place, partnersBound(situation))),
  delivered: perSubject.flag(({ sighting }) => sighting?.delivered ?? false),
  movable: perSubject.flag(({ sighting, location }) => (sighting ?? location) !== undefined),
  inReach: perSubject.flag(({ situation: { observation, room }, place }) => {
    const { self, briefing } = observation;
    return place?.room === room && distanceBetween(place.position, self.position) <= briefing.senses.reach;
  }),
  shutAway: perSubject.flag(({ situation, subject }) =>
    isClosed(householdIn(situation)?.progress.beliefs.things.get(subject)?.site),
  ),
  toHandOver: perSubject.flag(({ situation, subject }) => jointWorkOf(situation).handovers.has(subject)),
  ownToMove: perSubject.flag(({ situation, subject }) => ownObjects(situation).has(subject)),
  holdsWork: perSubject.flag(({ situation, subject }) => {
    const household = householdIn(situation);
    if (!household) return false;
    for (const name of ownObjects(situation))
      if (household.progress.beliefs.things.get(name)?.site?.name === subject) return true;
    return false;
  }),
  reasonsToPass: perSubject.amount(({ situation, subject }) => {
    const { access } = situation;
    const door = access?.cooperation.doors.find(
      (each) => each.name === subject || (each.key === subject && access.viewOf(each).isLocked),
    );
    return reasonsToPass(situation, door);
  }),
  asksToHold: perMessage.flag(asks("Press", "Open")),
  asksToRelease: perMessage.flag(asks("Release")),
  asksToCarry: perMessage.flag(asks("Carry")),
  saysHandover: perMessage.flag(({ statements }) => statements.some((each) => each.kind === "done" && each.position)),
};

export const LOOKAHEAD_OF_THE_SITUATION = {
  minutesLeft: amount(({ situation }) => situation.ticksLeft / TICKS_PER_SECOND / 60),
  targetsKnown: amount(({ situation }) => targetsIn(situation).length),
  justSpoke: flag(({ situation }) => situation.history.at(-1)?.command.startsWith("Talk[") ?? false),
  ownWork: amount(({ situation }) => ownSteps(situation).length),
  ownObjects: amount(({ situation }) => ownObjects(situation).size),
  holdsOwn: flag(({ situation }) =>
    situation.observation.self.hands.some((held) => ownObjects(situation).has(held ?? "")),
  ),
  heldDoorReasons: amount(({ situation }) => reasonsToPass(situation, heldDoorIn(situation))),
  isHolder: flag(({ situation }) => {
    const door = heldDoorIn(situation);
    return door !== undefined && situation.access!.holderOf(door) === situation.observation.self.name;
  }),
  shutIn: flag(({ situation }) => isBehindHeldDoor(situation, situation.observation.self.room)),
  atClosedDoor: flag(({ situation: { access, observation } }) =>
    (access?.cooperation.doors ?? []).some((door) => {
      const middle = rectCentre(observation.briefing.doorways[door.doorway]!.area);
      return !access!.viewOf(door).isOpen && distanceBetween(middle, observation.self.position) <= AT_DOOR;
    }),
  ),
  askedToHold: flag(({ situation }) => situation.memory.teamwork.holdRequest !== undefined),
  hasAskedToHold: flag(({ situation }) => hasAskedToHold(situation)),
};
