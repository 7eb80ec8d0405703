// Choosing where a thing goes.
import { minBy } from "../../../sim/math.js";
import { parseCommand, splitArguments } from "../../../sim/skills/command.js";
import { type Step, selects } from "../../household/agenda.js";
import { type Belief, isSameSite, type Site, siteAt } from "../../household/beliefs.js";
import { placementIn } from "../../household/deeds.js";
import { links } from "../../household/effects.js";
import { gather } from "../../household/gather.js";
import { fits, targetAt } from "../../household/standing.js";
import { placing } from "./moves.js";
import type { Outlook } from "./outlook.js";

/** Metres' worth of each other step that the same trip would serve. */
const SERVES_ANOTHER = 200;
/** The floor is a last resort: things get kicked there. */
const ON_FLOOR = 8;
const SURFACES_PER_ROOM = 3;

function sitesInRoom({ observation, standing }: Outlook, room: string): Site[] {
  if (standing.beliefs.plan.indexOf(room) === undefined) return [];
  const surfaces = observation.furniture
    .filter((piece) => piece.room === room && piece.isSurface && !piece.faucet)
    .sort((a, b) => b.size[0] * b.size[2] - a.size[0] * a.size[2])
    .slice(0, SURFACES_PER_ROOM);
  return [...surfaces.map((piece) => siteAt(piece, "on")), standing.beliefs.floorOf(room)];
}

/** The places that would satisfy a step, in an order that every agent works out alike. */
export function sitesFor(outlook: Outlook, step: Step): Site[] {
  const { beliefs } = outlook.standing;
  if (step.predicate === "is_on_floor") return outlook.observation.rooms.map(({ name }) => beliefs.floorOf(name));
  if (step.predicate === "is_in_room") return gather(step.targets, (room) => sitesInRoom(outlook, room));
  const relation = step.predicate === "is_inside" ? "within" : "on";
  const sites: Site[] = [];
  for (const name of step.targets) {
    const site = beliefs.siteNamed({ relation, site: name });
    if (site) sites.push(site);
  }
  return sites;
}

/** The target that a step falls to, when it must differ from others' and each takes the first that is free. */
function allottedTarget({ standing }: Outlook, step: Step, sharers: readonly Step[]): string | undefined {
  const taken = sharers.flatMap(({ index }) => standing.histories[index]!.targets);
  const waiting = sharers.filter(({ index }) => standing.histories[index]!.targets.length === 0);
  for (const each of waiting.toSorted((a, b) => a.targets.length - b.targets.length || a.index - b.index)) {
    const target = each.targets.find((name) => !taken.includes(name));
    if (each === step) return target;
    if (target) taken.push(target);
  }
  return undefined;
}

function suitsTies(outlook: Outlook, step: Step, site: Site): boolean {
  if (!step.same && step.ties.length === 0) return true;
  const { standing } = outlook;
  const target = targetAt(step, site);
  const first = standing.holders[step.index]![0];
  if (step.same && first && targetAt(step, first.site!) !== target) return false;
  if (!standing.allows(step, "targets", target)) return false;
  return step.ties.every(({ type, arg, others }) => {
    if (arg !== "targets") return true;
    const sharers = others.filter((other) => other.arg === "targets").map((other) => standing.steps[other.step]!);
    if (type === "same") return sharers.every(({ targets }) => targets.includes(target));
    return (allottedTarget(outlook, step, [step, ...sharers]) ?? target) === target;
  });
}

/** Whether the thing has a place still to go to, or is on its way. */
export function isUnsettled(outlook: Outlook, thing: Belief): boolean {
  const { standing } = outlook;
  if (thing.piece) return false;
  if (!thing.site) return true;
  return standing.steps.some(
    (step) =>
      step.kind === "place" &&
      selects(step, thing) &&
      standing.isPending(step) &&
      standing.isOpen(step) &&
      !standing.holders[step.index]!.includes(thing),
  );
}

/** Whether the thing can go there without spoiling the order, or leaving a place where the goal needs it. */
export function isHarmless(
  { standing }: Outlook,
  thing: Belief,
  site: Site,
  resting = standing.restingOn(thing),
): boolean {
  const isKept = (step: Step): boolean =>
    step.kind !== "place" ||
    (fits(step, site) &&
      (!(step.same || step.ties.length > 0) || targetAt(step, site) === targetAt(step, thing.site!)));
  return !standing.breaksOrder(thing, site) && resting.every(isKept);
}

/** What the thing should be next to, and is in its place already. */
function anchorsOf(outlook: Outlook, thing: Belief): Belief[] {
  const { standing } = outlook;
  const pending = standing.steps.filter(
    (step) => step.kind === "link" && standing.isPending(step) && standing.isOpen(step),
  );
  if (pending.length === 0) return [];
  const isWanted = (other: Belief): boolean => pending.some((step) => links(step, thing, other));
  return [...standing.beliefs.things.values()].filter((other) => isWanted(other) && !isUnsettled(outlook, other));
}

/** Where the agent is in the middle of taking the thing. */
function siteUnderWay({ observation: { doing }, standing }: Outlook, { name }: Belief): Site | undefined {
  if (!doing?.startsWith(`Rearrange[${name},`)) return undefined;
  return standing.beliefs.siteNamed(placementIn(splitArguments(parseCommand(doing)!.text)));
}

export function destinationOf(
  outlook: Outlook,
  step: Step,
  thing: Belief,
): { site: Site; anchor?: Belief } | undefined {
  const { standing, observation } = outlook;
  const others = standing.steps.filter(
    (other) =>
      other !== step &&
      other.kind === "place" &&
      selects(other, thing) &&
      standing.matters(other) &&
      standing.isOpen(other),
  );
  const anchors = anchorsOf(outlook, thing);
  const anchorAt = (site: Site): Belief | undefined =>
    anchors.find(
      (anchor) =>
        (anchor.piece ? anchor.room === site.room && !site.piece : isSameSite(anchor.site, site)) &&
        outlook.isAllowed(placing("Rearrange", thing, site, anchor)),
    );
  // A thing that may go anywhere in a room can follow its anchor, or serve its other steps there.
  const listed = gather([step, ...others], (each) => sitesFor(outlook, each));
  for (const { site } of anchors) if (site) listed.push(site);
  const resting = standing.restingOn(thing);
  const sites = listed.filter(
    (site) =>
      fits(step, site) &&
      outlook.isAllowed(placing("Rearrange", thing, site)) &&
      suitsTies(outlook, step, site) &&
      isHarmless(outlook, thing, site, resting),
  );
  if (sites.length <= 1) return sites[0] && { site: sites[0], anchor: anchorAt(sites[0]) };
  const isShared = step.same || step.ties.length > 0 || step.upholds.length > 0;
  const mustAgree = outlook.situation.hasPartners && (isShared || !outlook.isInformed);
  const from = outlook.holds(thing) ? observation.self : thing;
  const underWay = siteUnderWay(outlook, thing);
  const site = minBy(sites, (each) => {
    const served = others.filter((other) => fits(other, each)).length + Number(anchorAt(each) !== undefined);
    if (isSameSite(each, underWay)) return -SERVES_ANOTHER * (served + 0.5);
    const walk = outlook.between(from, each) + (each.piece ? 0 : ON_FLOOR);
    const turn = mustAgree && step.predicate !== "is_on_floor" ? sites.indexOf(each) : undefined;
    return (turn === undefined ? walk : turn) - SERVES_ANOTHER * served;
  });
  return site && { site, anchor: anchorAt(site) };
}
