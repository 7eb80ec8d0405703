// Chooses the site to which an object is taken.
import { minBy } from "../../../sim/math.js";
import { seenRoomsIn } from "../../../sim/observation.js";
import { parseCommand, splitArguments } from "../../../sim/skills/command.js";
import { placementIn } from "../../goals/household/actions.js";
import { type Belief, isFloor, isSameSite, type Site, siteAt } from "../../goals/household/beliefs.js";
import { links } from "../../goals/household/effects.js";
import { flatMap } from "../../goals/household/flat-map.js";
import { fits, targetAt } from "../../goals/household/progress.js";
import { canPlace, type Step, selects, targetsOf } from "../../goals/household/steps.js";
import { placeText } from "./commands.js";
import type { PlannerContext } from "./context.js";

/** A bonus in metres for each other step that the same placement would satisfy. */
const SERVES_ANOTHER = 200;
/** A penalty in metres for the floor, where objects get kicked. */
const ON_FLOOR = 8;
const SURFACES_PER_ROOM = 3;

function sitesInRoom({ observation, progress }: PlannerContext, room: string): Site[] {
  if (progress.beliefs.plan.indexOf(room) === undefined) return [];
  const surfaces = observation.furniture
    .filter((piece) => piece.room === room && piece.isSurface && !piece.faucet)
    .sort((a, b) => b.size[0] * b.size[2] - a.size[0] * a.size[2])
    .slice(0, SURFACES_PER_ROOM);
  return [...surfaces.map((piece) => siteAt(piece, "on")), progress.beliefs.floorOf(room)];
}

/** The sites that would satisfy a step, in an order that is the same for every agent. */
export function sitesFor(context: PlannerContext, step: Step): Site[] {
  const { beliefs } = context.progress;
  if (step.predicate === "is_on_floor") return seenRoomsIn(context.observation).map((name) => beliefs.floorOf(name));
  if (step.predicate === "is_in_room") return flatMap(step.targets, (room) => sitesInRoom(context, room));
  const relation = step.predicate === "is_inside" ? "within" : "on";
  const sites: Site[] = [];
  const receptacles =
    step.targetClasses.length > 0 ? context.progress.among({ classes: step.targetClasses, names: [] }) : [];
  for (const name of [...step.targets, ...receptacles.map((each) => each.name)]) {
    const site = beliefs.siteNamed({ relation, site: name });
    // Nothing can be put in a receptacle while it is being carried.
    if (site?.receptacle && (!site.receptacle.base || context.isWithPartner(beliefs.things.get(name)!))) continue;
    if (site) sites.push(site);
  }
  return sites;
}

/**
 * Shares out targets among steps that must use different ones, and returns this step's. Every agent gets the same
 * result.
 */
function allottedTarget({ progress }: PlannerContext, step: Step, sharers: readonly Step[]): string | undefined {
  const taken = sharers.flatMap(({ index }) => progress.histories[index]!.targets);
  const waiting = sharers.filter(({ index }) => progress.histories[index]!.targets.length === 0);
  for (const each of waiting.toSorted((a, b) => a.targets.length - b.targets.length || a.index - b.index)) {
    const target = each.targets.find((name) => !taken.includes(name));
    if (each === step) return target;
    if (target) taken.push(target);
  }
  return undefined;
}

export function meetsComparisons(context: PlannerContext, step: Step, site: Site): boolean {
  if (!step.same && step.comparisons.length === 0) return true;
  const { progress } = context;
  const target = targetAt(step, site);
  const first = progress.satisfiers[step.index]![0];
  if (step.same && first && targetAt(step, first.site!) !== target) return false;
  if (!progress.allows(step, "targets", target)) return false;
  return step.comparisons.every(({ type, arg, others }) => {
    if (arg !== "targets") return true;
    const sharers = others.filter((other) => other.arg === "targets").map((other) => progress.steps[other.step]!);
    if (type === "same")
      return sharers.every((other) => selects(targetsOf(other), { name: target, class: site.receptacle?.class ?? "" }));
    return (allottedTarget(context, step, [step, ...sharers]) ?? target) === target;
  });
}

/** Whether an object is being carried, is missing, or has yet to be put in its place. */
export function isUnsettled(context: PlannerContext, thing: Belief): boolean {
  const { progress } = context;
  if (thing.piece) return false;
  if (!thing.site) return true;
  return progress.steps.some(
    (step) =>
      step.kind === "place" &&
      selects(step, thing) &&
      progress.isPending(step) &&
      progress.isOpen(step) &&
      !progress.satisfiers[step.index]!.includes(thing),
  );
}

/** Whether an object can go to a site without breaking an `order` constraint or undoing a `place` step. */
export function isHarmless(
  { progress }: PlannerContext,
  thing: Belief,
  site: Site,
  dependent = progress.dependentOn(thing),
): boolean {
  const isKept = (step: Step): boolean =>
    step.kind !== "place" ||
    (fits(step, site) &&
      (!(step.same || step.comparisons.length > 0) || targetAt(step, site) === targetAt(step, thing.site!)));
  return !progress.breaksOrder(thing, site) && dependent.every(isKept);
}

/** The things that an object should be next to, and that will not be moved again. */
function anchorsOf(context: PlannerContext, thing: Belief): Belief[] {
  const { progress } = context;
  const pending = progress.steps.filter(
    (step) => step.kind === "link" && progress.isPending(step) && progress.isOpen(step),
  );
  if (pending.length === 0) return [];
  const isWanted = (other: Belief): boolean => pending.some((step) => links(step, thing, other));
  return [...progress.beliefs.things.values()].filter((other) => isWanted(other) && !isUnsettled(context, other));
}

/** The site to which the agent is now carrying the object, if it is. */
function siteUnderWay({ observation: { doing }, progress }: PlannerContext, { name }: Belief): Site | undefined {
  if (!doing?.startsWith(`Rearrange[${name},`)) return undefined;
  return progress.beliefs.siteNamed(placementIn(splitArguments(parseCommand(doing)!.text)));
}

export function destinationOf(
  context: PlannerContext,
  step: Step,
  thing: Belief,
): { site: Site; anchor?: Belief } | undefined {
  const { progress, observation } = context;
  const others = progress.steps.filter(
    (other) =>
      other !== step &&
      other.kind === "place" &&
      selects(other, thing) &&
      progress.matters(other) &&
      progress.isOpen(other),
  );
  const anchors = anchorsOf(context, thing);
  const anchorAt = (site: Site): Belief | undefined =>
    anchors.find(
      (anchor) =>
        (anchor.piece ? anchor.room === site.room && isFloor(site) : isSameSite(anchor.site, site)) &&
        context.isAllowed(placeText(context, thing, site, anchor)),
    );
  // The anchors' sites are candidates too, since an object that may go anywhere in a room can go beside them.
  const listed = flatMap([step, ...others], (each) => sitesFor(context, each));
  for (const { site } of anchors) if (site) listed.push(site);
  const dependent = progress.dependentOn(thing);
  const sites = listed.filter(
    (site) =>
      fits(step, site) &&
      (isFloor(site) || canPlace(observation.briefing.skills)) &&
      context.isAllowed(placeText(context, thing, site)) &&
      meetsComparisons(context, step, site) &&
      isHarmless(context, thing, site, dependent),
  );
  if (sites.length <= 1) return sites[0] && { site: sites[0], anchor: anchorAt(sites[0]) };
  const isShared = step.same || step.comparisons.length > 0 || step.dependants.length > 0;
  const mustAgree = context.situation.hasPartners && (isShared || !context.isInformed);
  const from = context.holds(thing) ? observation.self : thing;
  const underWay = siteUnderWay(context, thing);
  const site = minBy(sites, (each) => {
    const served = others.filter((other) => fits(other, each)).length + Number(anchorAt(each) !== undefined);
    if (isSameSite(each, underWay)) return -SERVES_ANOTHER * (served + 0.5);
    const walk = context.between(from, each) + (each.piece ? 0 : ON_FLOOR);
    const turn = mustAgree && step.predicate !== "is_on_floor" ? sites.indexOf(each) : undefined;
    return (turn === undefined ? walk : turn) - SERVES_ANOTHER * served;
  });
  return site && { site, anchor: anchorAt(site) };
}
