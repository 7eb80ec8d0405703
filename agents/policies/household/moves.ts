// The next command towards each small end. Undefined means that the agent sees no way.
import { distanceBetween, floorPoint, minBy } from "../../../sim/math.js";
import type { ChangeSkill } from "../../household/agenda.js";
import { type Belief, isSameSite, type Site, siteAt } from "../../household/beliefs.js";
import { needsFaucet } from "../../household/needs.js";
import type { Outlook } from "./outlook.js";

/** A thing this near is worth trying to handle without first walking up to it. */
const AT_HAND = 1.3;

export function placing(skill: string, thing: Belief, site: Site, anchor?: Belief): string {
  return `${skill}[${thing.name}, ${site.relation}, ${site.name}${anchor ? `, next_to, ${anchor.name}` : ""}]`;
}

function isShut(outlook: Outlook, site: Site | undefined): boolean {
  return site?.relation === "within" && site.piece?.states?.is_open === false && outlook.can("Open");
}

/** The command, if the agent is at the thing, and otherwise the walk there. */
export function atThing(outlook: Outlook, name: string, command: string): string | undefined {
  if (!outlook.isAllowed(command)) return undefined;
  const { self } = outlook.observation;
  const { beliefs } = outlook.standing;
  const piece = beliefs.piece(name);
  const place = piece ? siteAt(piece, "on") : beliefs.things.get(name)?.site && beliefs.things.get(name);
  const isNear = place?.room === self.room && distanceBetween(place.position, self.position) <= AT_HAND;
  const isThere = outlook.state.at === name || (isNear && outlook.strikesOf(command) === 0);
  return isThere ? command : `Navigate[${name}]`;
}

const opening = (outlook: Outlook, { name }: Site): string | undefined => atThing(outlook, name, `Open[${name}]`);

/** Gets to see a thing that the agent has only heard of, or opens what it is shut in. */
function uncovering(outlook: Outlook, { name, site, tick }: Belief): string | undefined {
  const { memory } = outlook.situation;
  if (!site) return undefined;
  if (isShut(outlook, site)) return opening(outlook, site);
  if (!outlook.decision.harness.tools.goToHeard) return undefined;
  if (site.piece && (memory.visits.get(site.name) ?? -1) <= tick) return `Navigate[${site.name}]`;
  const report = memory.reports.get(name);
  return report?.position && outlook.can("WalkTo") ? report.command : `Explore[${site.room}]`;
}

const isCovered = (outlook: Outlook, thing: Belief): boolean =>
  !thing.piece && (!thing.sighting || isShut(outlook, thing.site));

export function fetching(outlook: Outlook, thing: Belief): string | undefined {
  return isCovered(outlook, thing) ? uncovering(outlook, thing) : atThing(outlook, thing.name, `Pick[${thing.name}]`);
}

export function carrying(outlook: Outlook, thing: Belief, site: Site, anchor?: Belief): string | undefined {
  if (isCovered(outlook, thing)) return uncovering(outlook, thing);
  const isAnchorSeen = anchor?.sighting ?? anchor?.piece;
  if (anchor && !isAnchorSeen && isSameSite(thing.site, site)) return uncovering(outlook, anchor);
  const reference = isAnchorSeen && anchor;
  const command = placing(outlook.can("Rearrange") ? "Rearrange" : "Place", thing, site, reference);
  if (!outlook.isAllowed(command)) return undefined;
  if (outlook.can("Rearrange") && !isShut(outlook, site)) return command;
  if (!outlook.holds(thing)) return fetching(outlook, thing);
  return isShut(outlook, site) ? opening(outlook, site) : atThing(outlook, site.name, command);
}

export function faucetFor(outlook: Outlook, thing: Belief): Site | undefined {
  const from = outlook.holds(thing) ? outlook.observation.self : thing;
  const faucets = outlook.observation.furniture.filter(
    ({ faucet, name }) => faucet && outlook.isAllowed(`Navigate[${name}]`),
  );
  const nearest = minBy(faucets, ({ name, position, room }) =>
    name === thing.site?.name ? 0 : outlook.between(from, { position: floorPoint(position), room }),
  );
  return nearest && siteAt(nearest, "on");
}

/** Whether the thing may be set down by a faucet, which takes fewer decisions than holding it there. */
export function mayStandAt(outlook: Outlook, thing: Belief, faucet: Site): boolean {
  if (!faucet.piece!.isSurface || !outlook.can("Rearrange") || outlook.standing.breaksOrder(thing, faucet))
    return false;
  return outlook.strikesOf(placing("Rearrange", thing, faucet)) < 2;
}

export function changing(outlook: Outlook, thing: Belief, skill: ChangeSkill): string | undefined {
  if (isCovered(outlook, thing)) return uncovering(outlook, thing);
  const isHeld = outlook.holds(thing);
  const command = `${skill}[${thing.name}]`;
  if (!needsFaucet(thing, skill)) return isHeld ? command : atThing(outlook, thing.name, command);
  const faucet = faucetFor(outlook, thing);
  if (!faucet) return undefined;
  if (isHeld) return atThing(outlook, faucet.name, skill === "Pour" ? `Pour[${faucet.name}]` : command);
  if (skill !== "Pour" && outlook.strikesOf(command) === 0) {
    if (isSameSite(thing.site, faucet)) return atThing(outlook, thing.name, command);
    if (mayStandAt(outlook, thing, faucet)) return carrying(outlook, thing, faucet);
  }
  return fetching(outlook, thing);
}

/** Frees the hand, somewhere near that spoils nothing. */
export function settingDown(outlook: Outlook, thing: Belief): string | undefined {
  const { observation, standing } = outlook;
  const sites = observation.furniture
    .filter(({ isSurface, room }) => isSurface && room === observation.self.room)
    .map((piece) => siteAt(piece, "on"))
    .sort((a, b) => outlook.distanceTo(a) - outlook.distanceTo(b))
    .concat(
      [observation.self, ...observation.rooms.map(({ name }) => ({ room: name }))].map(({ room }) =>
        standing.beliefs.floorOf(room),
      ),
    );
  for (const site of sites) {
    const command = !standing.breaksOrder(thing, site) && carrying(outlook, thing, site);
    if (command) return command;
  }
  return undefined;
}
