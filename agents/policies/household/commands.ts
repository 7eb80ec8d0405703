// The next command for fetching, carrying or changing an object. Each function returns undefined if it finds no way.
import { distanceBetween, floorPoint, minBy, type Point, round } from "../../../sim/math.js";
import { seenRoomsIn } from "../../../sim/observation.js";
import { canOperate } from "../../cooperation/controls.js";
import {
  type Belief,
  baseOf,
  isClosed,
  isFloor,
  isSameSite,
  type Site,
  siteAt,
} from "../../goals/household/beliefs.js";
import { needsFaucet } from "../../goals/household/needs.js";
import { canPlace } from "../../goals/household/steps.js";
import type { PlannerContext } from "./context.js";

/** In metres: within this distance the agent tries to handle a thing without first navigating to it. */
const NEAR_DISTANCE = 1.3;

/** In metres: how far from a thing an agent must start, to be facing it once it has walked up to it. */
const RUN_UP = 1.3;

/** How often a control is pressed for one thing, if the agent can go and see that it did not help. */
const MAX_PRESSES = 3;

export const walkText = ([x, z]: Point): string => `WalkTo[${round(x, 100)}, ${round(z, 100)}]`;

export function placeText(context: PlannerContext, thing: Belief, site: Site, anchor?: Belief): string {
  const skill = context.can("Rearrange") ? "Rearrange" : "Place";
  return `${skill}[${thing.name}, ${site.relation}, ${site.name}${anchor ? `, next_to, ${anchor.name}` : ""}]`;
}

export const canOpen = (context: PlannerContext, name: string): boolean =>
  context.can("Open") || canOperate(context.situation, name);

export function isShut(context: PlannerContext, site: Site | undefined): boolean {
  return isClosed(site) && canOpen(context, baseOf(site!)!.name);
}

/** Returns `command` if the agent is at the named thing, and otherwise the command that walks there. */
export function commandOrWalk(context: PlannerContext, name: string, command: string): string | undefined {
  if (!context.isAllowed(command)) return undefined;
  const { self } = context.observation;
  const { beliefs } = context.progress;
  const piece = beliefs.piece(name);
  const place = piece ? siteAt(piece, "on") : beliefs.things.get(name)?.site && beliefs.things.get(name);
  const isNear = place
    ? place.room === self.room && distanceBetween(place.position, self.position) <= NEAR_DISTANCE
    : name === beliefs.floorOf(self.room).name;
  const isThere = context.state.at === name || (isNear && context.penaltyOf(command) === 0);
  return isThere ? command : `Navigate[${name}]`;
}

/** The next command for toggling a thing. A press says nothing of its effect, so the agent looks before it presses again. */
export function operatingCommand(context: PlannerContext, name: string): string | undefined {
  const { situation, state, progress } = context;
  const presses = situation.access!.controlsFor(name).map((control) => `Press[${control.name}]`);
  const seen = progress.beliefs.piece(name) ?? situation.sightingOf(name);
  const canLook = seen !== undefined && context.isAllowed(`Navigate[${name}]`);
  const lookedAt = state.looks.lastIndexOf(name);
  const isUnsure =
    lookedAt < state.looks.findLastIndex((look) => presses.includes(look)) || (lookedAt < 0 && !seen?.states);
  if (canLook && isUnsure) return `Navigate[${name}]`;
  const timesOf = (press: string): number => state.looks.filter((look) => look === press).length;
  return minBy(
    presses.filter((press) => context.isAllowed(press) && timesOf(press) < (canLook ? MAX_PRESSES : 1)),
    timesOf,
  );
}

export function openCommand(context: PlannerContext, name: string): string | undefined {
  return context.can("Open") ? commandOrWalk(context, name, `Open[${name}]`) : operatingCommand(context, name);
}

/** The command that goes to see an object known only from a report, or opens the furniture that it is in. */
export function accessCommand(context: PlannerContext, { name, site, tick }: Belief): string | undefined {
  const { memory } = context.situation;
  if (!site) return undefined;
  if (isShut(context, site)) return openCommand(context, baseOf(site)!.name);
  if (!context.decision.harness.tools.goToHeard) return undefined;
  if (site.piece && (memory.visits.get(site.name) ?? -1) <= tick) return `Navigate[${site.name}]`;
  const report = memory.reports.get(name);
  return report?.position && context.can("WalkTo") ? report.command : `Explore[${site.room}]`;
}

const isInaccessible = (context: PlannerContext, thing: Belief): boolean =>
  !thing.piece && (!thing.sighting || isShut(context, thing.site));

export function fetchCommand(context: PlannerContext, thing: Belief): string | undefined {
  if (isInaccessible(context, thing)) return accessCommand(context, thing);
  if (!context.can("Grasp")) return commandOrWalk(context, thing.name, `Pick[${thing.name}]`);
  return context.isAllowed(`Grasp[${thing.name}]`) ? `Grasp[${thing.name}]` : undefined;
}

/** For an agent that has only PutDown, which leaves an object on the floor in front of it. */
function dropCommand(context: PlannerContext, thing: Belief, site: Site, anchor?: Belief): string | undefined {
  const command = `PutDown[${thing.name}]`;
  if (!isFloor(site) || !context.can("PutDown") || !context.isAllowed(command)) return undefined;
  if (!context.holds(thing)) return fetchCommand(context, thing);
  const { at } = context.state;
  const goal = anchor?.name ?? site.name;
  if (at === goal) return command;
  const isTooNear = anchor && (context.distanceTo(anchor) < RUN_UP || context.penaltyOf(command) > 0);
  if (!isTooNear || at?.startsWith("WalkTo[") || !context.can("WalkTo")) return `Navigate[${goal}]`;
  // Only walking up to a thing turns the agent towards it, so it first steps back towards the middle of the room.
  const size = anchor.piece?.size ?? [0, 0, 0];
  const share = (RUN_UP + Math.min(size[0], size[2]) / 2) / (distanceBetween(anchor.position, site.position) || 1);
  const along = (axis: 0 | 1): number => anchor.position[axis] + share * (site.position[axis] - anchor.position[axis]);
  const walk = walkText([along(0), along(1)]);
  return context.isAllowed(walk) ? walk : `Navigate[${goal}]`;
}

export function carryCommand(context: PlannerContext, thing: Belief, site: Site, anchor?: Belief): string | undefined {
  if (isInaccessible(context, thing)) return accessCommand(context, thing);
  const isAnchorSeen = anchor?.sighting ?? anchor?.piece;
  if (anchor && !isAnchorSeen && isSameSite(thing.site, site)) return accessCommand(context, anchor);
  const receptacle = site.receptacle && context.progress.beliefs.things.get(site.name);
  if (receptacle && !receptacle.sighting) return accessCommand(context, receptacle);
  const reference = isAnchorSeen && !receptacle ? anchor : undefined;
  if (!canPlace(context.observation.briefing.skills)) return dropCommand(context, thing, site, reference);
  // A command can name only furniture that the agent has seen.
  if (!site.piece && !receptacle && !isFloor(site)) return `Explore[${site.room}]`;
  const command = placeText(context, thing, site, reference);
  if (!context.isAllowed(command)) return undefined;
  if (context.can("Rearrange") && !isShut(context, site)) return command;
  if (!context.holds(thing)) return fetchCommand(context, thing);
  return isShut(context, site) ? openCommand(context, baseOf(site)!.name) : commandOrWalk(context, site.name, command);
}

export function faucetFor(context: PlannerContext, thing: Belief): Site | undefined {
  const from = context.holds(thing) ? context.observation.self : thing;
  const faucets = context.observation.furniture.filter(
    ({ faucet, name }) => faucet && context.isAllowed(`Navigate[${name}]`),
  );
  // An object that is carried near the drop-off counts as delivered, perhaps too soon.
  const dropOffRoom = context.observation.furniture.find(({ isDropOff }) => isDropOff)?.room;
  const elsewhere = dropOffRoom ? faucets.filter(({ room }) => room !== dropOffRoom) : faucets;
  const nearest = minBy(elsewhere.length > 0 ? elsewhere : faucets, ({ name, position, room }) =>
    name === thing.site?.name ? 0 : context.between(from, { position: floorPoint(position), room }),
  );
  return nearest && siteAt(nearest, "on");
}

/** Whether an object may be put down by a faucet, which takes fewer decisions than holding it there. */
export function mayStandAt(context: PlannerContext, thing: Belief, faucet: Site): boolean {
  if (!faucet.piece!.isSurface || !context.can("Rearrange") || context.progress.breaksOrder(thing, faucet))
    return false;
  return context.penaltyOf(placeText(context, thing, faucet)) < 2;
}

export function changeCommand(context: PlannerContext, thing: Belief, skill: string): string | undefined {
  if (isInaccessible(context, thing)) return accessCommand(context, thing);
  const isHeld = context.holds(thing);
  const command = `${skill}[${thing.name}]`;
  if (!needsFaucet(thing, skill)) return isHeld ? command : commandOrWalk(context, thing.name, command);
  const faucet = faucetFor(context, thing);
  if (!faucet) return undefined;
  if (isHeld) return commandOrWalk(context, faucet.name, skill === "Pour" ? `Pour[${faucet.name}]` : command);
  if (skill !== "Pour" && context.penaltyOf(command) === 0) {
    if (isSameSite(thing.site, faucet)) return commandOrWalk(context, thing.name, command);
    if (mayStandAt(context, thing, faucet)) return carryCommand(context, thing, faucet);
  }
  return fetchCommand(context, thing);
}

/** The command that puts a held object down nearby, in a place that breaks no `order` constraint. */
export function setDownCommand(context: PlannerContext, thing: Belief): string | undefined {
  const { observation, progress } = context;
  const sites = observation.furniture
    .filter(({ isSurface, room }) => isSurface && room === observation.self.room)
    .map((piece) => siteAt(piece, "on"))
    .sort((a, b) => context.distanceTo(a) - context.distanceTo(b))
    .concat([observation.self.room, ...seenRoomsIn(observation)].map((room) => progress.beliefs.floorOf(room)));
  for (const site of sites) {
    const command = !progress.breaksOrder(thing, site) && carryCommand(context, thing, site);
    if (command) return command;
  }
  return undefined;
}
