// Reads the last four arguments of Place and Rearrange, and finds free spaces at the destination that they name.

import { quote } from "../errors.js";
import { accessPoint } from "../house/access.js";
import { Box } from "../house/box.js";
import { PASSAGE_STANDOFF, pointBefore } from "../house/passages.js";
import { isFree } from "../house/placement.js";
import { HIGHEST_SURFACE } from "../house/spots.js";
import type { Border } from "../house/territory.js";
import { norm, type Point, type Vector } from "../math.js";
import { AGENT_HEIGHT, AGENT_RADIUS, type SceneObject } from "../scenario/schema.js";
import { knownLayoutOf } from "../world/known-house.js";
import { boxAround, type PlacementSite, spacesFor } from "../world/spaces.js";
import { type AgentState, NONE, type ThingIndex } from "../world/state.js";
import type { World } from "../world/world.js";
import { furnitureBeyondBorder, territoryRefusal } from "./borders.js";
import { handoverBorder, handoverSpaces } from "./handover.js";
import { knownDoors, knownRoom, middleOf, refuseUnseenRoom } from "./rooms.js";
import { knownFurniture, knownThing, Refusal } from "./skill.js";

export const FLOOR_PREFIX = "floor_";
/** The widest gap at which a thing is put "next to" another. */
const NEXT_TO = 0.45;

export interface Destination {
  readonly site: PlacementSite;
  readonly siteName: string;
  readonly reference: ThingIndex | null;
}

export const isNone = (argument = "None"): boolean => argument.toLowerCase() === "none";

/** The room whose floor has this name. */
export function floorNamed(world: World, agent: AgentState, name: string): number | undefined {
  return name.startsWith(FLOOR_PREFIX) ? knownRoom(world, agent, name.slice(FLOOR_PREFIX.length)) : undefined;
}

function readSite(
  world: World,
  agent: AgentState,
  relation: string,
  name: string,
  avoidsDoors: boolean,
): PlacementSite {
  if (relation !== "on" && relation !== "within") {
    throw new Refusal("bad_arguments", `The second argument is on or within, not ${quote(relation)}.`);
  }
  const room = floorNamed(world, agent, name);
  if (room !== undefined) {
    if (relation === "within") throw new Refusal("bad_arguments", "Things go on a floor, not within it. Write on.");
    const refusal = !handoverBorder(world, agent, room) && territoryRefusal(world, agent, world.roomName(room), room);
    if (refusal) throw refusal;
    return { kind: "floor", room, avoidsDoors };
  }
  refuseUnseenRoom(world, agent, name.startsWith(FLOOR_PREFIX) ? name.slice(FLOOR_PREFIX.length) : name);
  if (knownRoom(world, agent, name) !== undefined) {
    throw new Refusal("bad_arguments", `${name} is a room. Name furniture in it, or ${FLOOR_PREFIX}${name}.`);
  }
  const furniture = knownFurniture(world, agent, name);
  const { solid, opens } = world.scenario.house.furniture[furniture]!;
  if (relation === "within" && !opens) throw new Refusal("does_not_open", `Nothing goes within ${name}. Try on.`);
  if (relation === "on" && (!solid || world.layout.furniture[furniture]!.top > HIGHEST_SURFACE)) {
    throw new Refusal(
      "not_a_surface",
      `Nothing can be put on ${name}. Choose ${opens ? "within, or " : ""}other furniture.`,
    );
  }
  const refusal = furnitureBeyondBorder(world, agent, furniture, world.scenario.senses.reach);
  if (refusal) throw refusal;
  return { kind: relation, furniture };
}

/** Reads the destination from the arguments `object, on or within, furniture, next_to or None, reference or None`. */
export function readDestination(world: World, agent: AgentState, args: readonly string[]): Destination {
  const [object, relation, siteName, spatial, referenceName] = args;
  if (isNone(spatial) !== isNone(referenceName) || !(isNone(spatial) || spatial === "next_to")) {
    throw new Refusal("bad_arguments", "End with next_to and what to put it next to, or leave both out.");
  }
  if (referenceName === object) throw new Refusal("bad_arguments", "Nothing goes next to itself. Name another thing.");
  const site = readSite(world, agent, relation!, siteName!, isNone(spatial));
  if (isNone(spatial)) return { site, siteName: siteName!, reference: null };
  const reference = knownThing(world, agent, referenceName!);
  if (!believedBox(world, agent, reference)) {
    throw new Refusal(
      "not_placed",
      `You do not know where ${referenceName} lies. Find it, or wait until it is put down.`,
    );
  }
  return { site, siteName: siteName!, reference };
}

/** The box that a thing fills, as far as the agent knows. Undefined if it was last seen carried, or is missing. */
function believedBox(world: World, agent: AgentState, thing: ThingIndex): Box | undefined {
  if ("furniture" in thing) return world.layout.furniture[thing.furniture];
  const { position, heldBy, missing } = agent.knowledge.sightings[thing.object]!;
  if (heldBy !== null || missing) return undefined;
  const object = world.state.objects[thing.object]!;
  const { size } = world.scenario.objects[thing.object]!;
  const isCurrent = agent.knowledge.revisions[thing.object] === object.revision;
  return boxAround(position, isCurrent ? object.extent : [size[0] / 2, size[1] / 2, size[2] / 2]);
}

function isNextTo(a: Box, b: Box): boolean {
  const gap = norm(Math.max(0, a.minX - b.maxX, b.minX - a.maxX), Math.max(0, a.minZ - b.maxZ, b.minZ - a.maxZ));
  return gap <= NEXT_TO && Math.max(a.bottom - b.top, b.bottom - a.top) <= 0.1;
}

/** Where the search for a space starts. */
function anchorOf(world: World, agent: AgentState, site: PlacementSite, reference: Box | undefined): Vector {
  const { layout } = world;
  let from: Point = [agent.x, agent.z];
  if (site.kind !== "floor") {
    const { x, z } = layout.furniture[site.furniture]!;
    if (reference) from = [x, z];
  } else if (!layout.plan.contains(site.room, agent.x, agent.z) || reference) {
    from = middleOf(world, agent, site.room) ?? layout.plan.centres[site.room]!;
  }
  const [x, z] = reference?.nearestPoint(from[0], from[1]) ?? from;
  return [x, reference?.bottom ?? 1, z];
}

/** A test that rules out objects too far from a piece of furniture to be in the way of `object` there. */
function nearnessTo(world: World, site: PlacementSite, object: number): (position: Vector, other: number) => boolean {
  if (site.kind === "floor") return () => true;
  const { objects } = world.scenario;
  const piece = world.layout.furniture[site.furniture]!;
  const spanOf = ({ size }: SceneObject): number => size[0] + size[1] + size[2];
  const span = spanOf(objects[object]!) + NEXT_TO;
  return (position, other) => piece.distanceTo(position[0], position[2]) <= span + spanOf(objects[other]!);
}

/** The boxes that are in the way: those that the agent knows of or, once it `isThere`, all that really are. */
function takenSpace(world: World, agent: AgentState, object: number, site: PlacementSite, isThere: boolean): Box[] {
  const isNear = nearnessTo(world, site, object);
  // Nothing is put where a door closes, whether it is open or not.
  const taken = (isThere ? world.obstacles.doors : knownDoors(world, agent)).map(({ box }) => box);
  for (const other of world.state.objects) {
    if (other.index === object) continue;
    if (isThere && other.holder === NONE && other.container === NONE && isNear(other.position, other.index))
      taken.push(boxAround(other.position, other.extent));
    const known = !isThere && agent.knowledge.sightings[other.index];
    const box = known && isNear(known.position, other.index) && believedBox(world, agent, { object: other.index });
    if (box) taken.push(box);
  }
  const body: Vector = [2 * AGENT_RADIUS, AGENT_HEIGHT, 2 * AGENT_RADIUS];
  for (const { x, z } of isThere ? world.state.agents : []) taken.push(new Box([x, 0, z], body));
  return taken;
}

/** The border across which the object is to be left, if the destination is just the floor of a forbidden room. */
export function borderOf(world: World, agent: AgentState, { site, reference }: Destination): Border | undefined {
  return site.kind === "floor" && !reference ? handoverBorder(world, agent, site.room) : undefined;
}

/** The spaces for an object at a destination, best first. */
export function* spacesAt(
  world: World,
  agent: AgentState,
  object: number,
  destination: Destination,
  isThere: boolean,
): Generator<Box> {
  const { site, reference } = destination;
  const beside = reference ? believedBox(world, agent, reference) : undefined;
  if (reference && !beside) return;
  const { size } = world.scenario.objects[object]!;
  const taken = takenSpace(world, agent, object, site, isThere);
  const border = borderOf(world, agent, destination);
  const known = agent.knowledge.map && knownLayoutOf(world, agent);
  // Until it is at the border, an agent without the floor plan cannot tell where there is room beyond it.
  if (border && known && !isThere) {
    const [x, z] = pointBefore(border.passage, border.outside, PASSAGE_STANDOFF);
    return yield new Box([x, 0, z], size);
  }
  if (border) return yield* handoverSpaces(world, border, size, taken);
  for (const box of spacesFor(world, { site, size, near: anchorOf(world, agent, site, beside), taken, known })) {
    if (known && isThere && site.kind !== "within" && !isFree(world.layout, box)) continue;
    if (!beside || isNextTo(box, beside)) yield box;
  }
}

/** The point that an agent must be able to reach to put something in this space. */
export function handlingPoint(world: World, site: PlacementSite, space: Box): Vector {
  return site.kind === "within" ? accessPoint(world.layout, site.furniture) : [space.x, space.top + 0.02, space.z];
}
