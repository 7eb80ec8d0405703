// What Navigate, Open and Close do when they name a door, and what a walk says when a door stops it.
import type { Outcome } from "../events.js";
import { lengthOf } from "../house/detours.js";
import { pointBefore } from "../house/passages.js";
import { distanceToRect, minBy, type Point } from "../math.js";
import { isDoorwayClear, moveDoor } from "../motion/doors.js";
import { face, startWalk } from "../motion/walking.js";
import type { Observation } from "../observation.js";
import { noticeDoor } from "../sight/beliefs.js";
import { facePoints } from "../sight/doors.js";
import type { PlacedDoor } from "../world/obstacles.js";
import { type AgentState, NONE } from "../world/state.js";
import type { World } from "../world/world.js";
import { type Halt, isWithin } from "./approach.js";
import { LAST_RESORT, startWalkToBorder, territoryOf, territoryRefusal } from "./borders.js";
import { knownDoors, knowsSide } from "./rooms.js";
import { done, failed, noWayTo, Refusal, type Skill, sortedNames } from "./skill.js";

/** How many metres from the middle of its doorway an agent stands to use a door. */
const STANDOFF = 0.5;
const BY_CONTROL = "It is open only while someone presses its control.";

interface DoorWork {
  door: number;
  ticksLeft: number;
}

const withKey = ({ name, key }: PlacedDoor): string => `It is locked: hold ${key}, and then Open[${name}].`;

export function closedDoorOutcome({ knowledge }: AgentState, door: PlacedDoor): Outcome {
  const byHand = knowledge.doors[door.index]!.isLocked ? withKey(door) : `It opens by hand, with Open[${door.name}].`;
  return failed("door_closed", `${door.name} is closed. ${door.opensBy === "control" ? BY_CONTROL : byHand}`);
}

/** Starts a walk to the side of a door that the agent can get to soonest. */
export function startWalkToDoor(world: World, agent: AgentState, { name, passage, doorway }: PlacedDoor): Halt {
  const terrain = world.obstacles.detourTerrainOf(agent);
  const here: Point = [agent.x, agent.z];
  const seen = passage.rooms.filter((room) => knowsSide(world, agent, doorway, room));
  const sides = seen
    .filter((room) => territoryOf(world, agent).has(room))
    .map((room) => terrain.goalNear(pointBefore(passage, room, STANDOFF)));
  const side = minBy(sides, (point) => {
    const clear = terrain.clearRoute(here, point);
    return lengthOf([here, ...(clear ?? terrain.route(here, point))]) + (clear ? 0 : LAST_RESORT);
  });
  if (seen.length === 0) throw noWayTo(name);
  if (!side) return startWalkToBorder(world, agent, passage.centre, seen[0]!)!;
  startWalk(world, agent, side);
  return { facing: passage.centre, feedback: `You are at ${name}.` };
}

function isInReach(world: World, agent: AgentState, door: PlacedDoor): boolean {
  return facePoints(door, agent).some((point) => isWithin(world, agent, point, world.scenario.senses.reach));
}

function refusalFor(world: World, agent: AgentState, door: PlacedDoor): Refusal | undefined {
  const { name, passage } = door;
  if (door.opensBy === "control") return new Refusal("needs_control", `${name} does not move by hand. ${BY_CONTROL}`);
  if (isInReach(world, agent, door)) return undefined;
  const [first, second] = passage.rooms.map(
    (room) => knowsSide(world, agent, door.doorway, room) && territoryRefusal(world, agent, name, room),
  );
  return first && second ? first : new Refusal("too_far", `${name} is out of reach. Navigate to it first.`);
}

function open(world: World, agent: AgentState, door: PlacedDoor): Outcome {
  const state = world.state.doors[door.index]!;
  if (state.isLocked && !agent.hands.includes(world.objectIndex.get(door.key!)!)) {
    return failed("locked", `${door.name} does not open. ${withKey(door)}`);
  }
  state.closer = NONE;
  if (!state.isOpen) moveDoor(world, door, true, agent);
  return done(`${door.name} is opened.`);
}

function close(world: World, agent: AgentState, door: PlacedDoor): Outcome {
  const state = world.state.doors[door.index]!;
  if (state.isOpen && !isDoorwayClear(world, door)) {
    state.closer = agent.index;
    return done(`${door.name} will close once its doorway is clear.`);
  }
  if (state.isOpen) moveDoor(world, door, false, agent);
  return done(`${door.name} is closed.`);
}

/** The doors within reach that the agent believes to be open, or to be closed. Some may not move for it. */
function doorsInReach({ briefing, doors = [], self }: Observation, isOpen: boolean): string[] {
  const near = briefing.cooperation!.doors.filter(
    ({ doorway, rooms }, index) =>
      doors[index]!.isOpen === isOpen &&
      rooms.includes(self.room) &&
      distanceToRect(...self.position, briefing.doorways[doorway]!.area) <= briefing.senses.reach,
  );
  return sortedNames(near);
}

/** Lets a skill that opens or closes furniture do the same to doors. */
export function withDoors<Progress extends object>(skill: Skill<Progress>): Skill<Progress | DoorWork> {
  const isOpening = skill.effect!.value;
  return {
    ...skill,
    start(world, agent, args, ticks) {
      const door = knownDoors(world, agent).find(({ name }) => name === args[0]);
      if (!door) return skill.start(world, agent, args, ticks);
      const refusal = refusalFor(world, agent, door);
      if (refusal) throw refusal;
      return { door: door.index, ticksLeft: ticks };
    },
    advance(world, agent, progress) {
      if (!("door" in progress)) return skill.advance(world, agent, progress);
      const door = world.obstacles.doors[progress.door]!;
      if (!face(world, agent, ...door.passage.centre) || --progress.ticksLeft > 0) return undefined;
      if (!isInReach(world, agent, door)) {
        return failed("out_of_reach", `${door.name} is no longer within reach. Navigate to it again.`);
      }
      const outcome = (isOpening ? open : close)(world, agent, door);
      noticeDoor(world, agent, door.index);
      return outcome;
    },
    options(observation) {
      const things = skill.options(observation);
      return observation.doors ? [...things, ...doorsInReach(observation, !isOpening)] : things;
    },
  };
}
