// Carrying an object to a free space and putting it there, which Place and Rearrange share.

import type { Outcome } from "../events.js";
import type { Box } from "../house/box.js";
import type { Vector } from "../math.js";
import { face, startWalk } from "../motion/walking.js";
import { noticeFurniture } from "../sight/beliefs.js";
import { look } from "../sight/look.js";
import { setDown, shelve } from "../world/handling.js";
import type { AgentState } from "../world/state.js";
import type { World } from "../world/world.js";
import { approach, isWithin, startApproach } from "./approach.js";
import { roomOfFurniture, territoryRefusal } from "./borders.js";
import { borderOf, type Destination, FLOOR_PREFIX, handlingPoint, spacesAt } from "./destination.js";
import { closedDoorOutcome } from "./doors.js";
import { advanceGrasp, type Grasping } from "./grasping.js";
import { doorAt } from "./handover.js";
import { hasSettled, isLowered } from "./lowering.js";
import { advanceLoading, type Loading } from "./receptacles.js";
import { BLOCKED, done, failed } from "./skill.js";

export const PLACING_PARAMETERS = ["object", "on or within", "furniture", "next_to or None", "reference or None"];
/** The most free spaces that are tested for a place to stand within reach. */
const MAX_SPACES_TRIED = 40;
/** The most walks to a space that turns out to be taken, before the command fails. */
const MAX_WALKS = 3;

export interface Placing {
  object: number;
  destination: Destination;
  /** The progress of picking the object up. Null once it is in hand. */
  grasping: Grasping | null;
  /** The point that the agent is walking to or facing. */
  target: Vector | null;
  walks: number;
  ticks: number;
}

function noRoom(world: World, agent: AgentState, destination: Destination): Outcome {
  const { site, siteName, reference } = destination;
  const room = site.kind === "floor" ? site.room : roomOfFurniture(world, site.furniture);
  const refusal = !borderOf(world, agent, destination) && territoryRefusal(world, agent, siteName, room);
  if (refusal) return failed(refusal.code, refusal.feedback);
  const advice = reference ? "next to that. Put that there first, or choose another place" : "Choose another place";
  return failed("no_room", `There is no room at ${siteName}${reference ? " " : ". "}${advice}.`);
}

function firstOf(spaces: Iterable<Box>, accepts: (space: Box) => boolean): Box | undefined {
  let tried = 0;
  for (const space of spaces) {
    if (accepts(space)) return space;
    if (++tried === MAX_SPACES_TRIED) break;
  }
  return undefined;
}

function setOut(world: World, agent: AgentState, progress: Placing): Outcome | undefined {
  const { object, destination } = progress;
  const pointOf = (space: Box): Vector => handlingPoint(world, destination.site, space);
  const spaces = spacesAt(world, agent, object, destination, progress.walks > 0);
  const border = borderOf(world, agent, destination);
  const space =
    progress.walks++ < MAX_WALKS &&
    firstOf(spaces, (each) => border !== undefined || startApproach(world, agent, pointOf(each)));
  if (!space) return noRoom(world, agent, destination);
  if (border) startWalk(world, agent, border.point);
  progress.target = pointOf(space);
  return undefined;
}

function release(world: World, agent: AgentState, progress: Placing): Outcome | undefined {
  const { destination } = progress;
  const { site } = destination;
  const object = world.state.objects[progress.object]!;
  if (site.kind === "within" && !world.isOpen(site.furniture)) {
    noticeFurniture(world, agent, site.furniture);
    return failed("closed", `${destination.siteName} is closed. Open it, and then Place what you hold.`);
  }
  look(world, agent);
  const space = firstOf(spacesAt(world, agent, object.index, destination, true), (each) =>
    isWithin(world, agent, handlingPoint(world, site, each), world.scenario.senses.reach),
  );
  if (!space) {
    const border = borderOf(world, agent, destination);
    const door = border && doorAt(world, border);
    if (door && !agent.knowledge.doors[door.index]!.isOpen) return closedDoorOutcome(agent, door);
    progress.ticks = 0;
    return setOut(world, agent, progress);
  }
  if (site.kind === "within") shelve(world, agent, object, site.furniture, space);
  else setDown(world, agent, object, space);
  return undefined;
}

export function advancePlacing(world: World, agent: AgentState, progress: Placing | Loading): Outcome | undefined {
  if (progress.grasping) {
    const outcome = advanceGrasp(world, agent, progress.grasping);
    if (outcome?.status !== "done") return outcome;
    progress.grasping = null;
    return undefined;
  }
  if ("receptacle" in progress) return advanceLoading(world, agent, progress);
  if (!progress.target) return setOut(world, agent, progress);
  if (agent.walk) {
    const status = approach(world, agent, progress.target);
    if (status !== "arrived") return status === "blocked" ? BLOCKED : undefined;
    agent.walk = null;
  }
  const object = world.state.objects[progress.object]!;
  if (progress.ticks === 0 && !face(world, agent, progress.target[0], progress.target[2])) return undefined;
  if (!isLowered(world, ++progress.ticks)) return undefined;
  if (object.holder === agent.index) {
    const failure = release(world, agent, progress);
    if (object.holder === agent.index) return failure;
  }
  if (!hasSettled(world, agent, object, progress.ticks)) return undefined;
  const { on, within, room } = agent.knowledge.sightings[object.index]!;
  return done(`${world.objectName(object)} is ${within ? `within ${within}` : `on ${on ?? FLOOR_PREFIX + room}`}.`);
}
