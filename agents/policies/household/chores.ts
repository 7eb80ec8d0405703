// The work that the agent could do now, on things that it knows of.
import { type Step, selects, targetsOf } from "../../household/agenda.js";
import { type Belief, isLost, isSameSite, type Site } from "../../household/beliefs.js";
import { gather } from "../../household/gather.js";
import { needsFaucet } from "../../household/needs.js";
import { carrying, changing, faucetFor, fetching, mayStandAt } from "./moves.js";
import type { Errand, Outlook } from "./outlook.js";
import { destinationOf, isHarmless, isUnsettled, sitesFor } from "./sites.js";

/** In metres: what only this agent can do comes first, and then what others wait for. */
const ONLY_MINE = 15;
const AWAITED = 5;
const ASKED_FOR = 3;
const STRIKE = 10;

function errandFor(outlook: Outlook, step: Step, thing: Belief, command: string | undefined): Errand[] {
  if (!command || !outlook.isAllowed(command)) return [];
  const bonus =
    (step.skill ? ONLY_MINE : 0) +
    (step.isAwaited ? AWAITED : 0) +
    (outlook.situation.memory.requests.has(thing.name) ? ASKED_FOR : 0);
  const cost = outlook.distanceTo(thing) + STRIKE * outlook.strikesOf(command) - bonus;
  return [{ subject: thing.name, command, cost, skill: step.skill }];
}

/** The things that could yet satisfy a step. None, if partners have enough of them in hand. */
function freeThings(outlook: Outlook, step: Step): Belief[] {
  const { standing } = outlook;
  const holders = standing.holders[step.index]!;
  const free: Belief[] = [];
  let covered = holders.length;
  for (const thing of standing.candidates[step.index]!) {
    if (holders.includes(thing) || !standing.allows(step, "objects", thing.name)) continue;
    if (outlook.isWithPartner(thing)) covered++;
    else if (outlook.holds(thing) || (!isLost(thing) && !thing.heldBy)) free.push(thing);
  }
  return step.groups || covered < step.number ? free : free.filter((thing) => outlook.holds(thing));
}

/** Whether a thing should be changed before it is put in its place. */
function isDueChange({ open, standing }: Outlook, thing: Belief): boolean {
  for (const step of open) {
    if (step.skill && selects(step, thing) && !standing.holders[step.index]!.includes(thing)) return true;
  }
  return false;
}

/** Of steps that must use the same object, one goes first and so picks it: a change if there is one. */
function awaitsChoice(outlook: Outlook, step: Step): boolean {
  const { standing } = outlook;
  const rank = ({ skill, index }: Step): number => (skill ? index - standing.steps.length : index);
  return step.ties.some(({ type, arg, others }) => {
    if (type !== "same" || arg !== "objects") return false;
    if (others.some((other) => standing.histories[other.step]![other.arg].length > 0)) return false;
    const rivals = others.map((other) => standing.steps[other.step]!);
    return rivals.some((other) => rank(other) < rank(step) && standing.isOpen(other) && outlook.isFeasible(other));
  });
}

function placeErrands(outlook: Outlook, step: Step, thing: Belief): Errand[] {
  const destination = destinationOf(outlook, step, thing);
  return errandFor(outlook, step, thing, destination && carrying(outlook, thing, destination.site, destination.anchor));
}

function sitesBeside(outlook: Outlook, thing: Belief, anchor: Belief): Site[] {
  if (anchor.site) return [anchor.site];
  const { standing } = outlook;
  const asked = standing.restingOn(thing).flatMap((step) => (step.kind === "place" ? sitesFor(outlook, step) : []));
  return [standing.beliefs.floorOf(anchor.room), ...asked.filter(({ room }) => room === anchor.room)];
}

function joining(outlook: Outlook, step: Step, thing: Belief, anchor: Belief): Errand[] {
  const isFree = outlook.holds(thing) || (thing.site && !outlook.isWithPartner(thing));
  if (!isFree || thing === anchor || isUnsettled(outlook, anchor) || outlook.isWithPartner(anchor)) return [];
  if ((isDueChange(outlook, thing) || isDueChange(outlook, anchor)) && outlook.state.idled < 2) return [];
  const { standing } = outlook;
  // Its own place comes first, and is chosen with an eye to what it should be next to.
  const hasOwnPlace = (other: Step): boolean =>
    other.kind === "place" && selects(other, thing) && standing.isPending(other) && standing.isOpen(other);
  if (standing.steps.some((other) => hasOwnPlace(other) && !standing.holders[other.index]!.includes(thing))) return [];
  return sitesBeside(outlook, thing, anchor)
    .filter((site) => isHarmless(outlook, thing, site))
    .flatMap((site) => errandFor(outlook, step, thing, carrying(outlook, thing, site, anchor)))
    .slice(0, 1);
}

function linkErrands(outlook: Outlook, step: Step): Errand[] {
  const { standing } = outlook;
  const candidates = standing.candidates[step.index]!;
  if (step.groups) {
    const core = standing.clusterOf(
      step,
      candidates.filter((thing) => !isUnsettled(outlook, thing)).sort((a, b) => Number(!a.piece) - Number(!b.piece)),
    );
    const short = step.groups.filter((group) => core.filter((thing) => selects(group, thing)).length < group.number);
    const outside = standing.among(...short).filter((thing) => !core.includes(thing));
    return outside.flatMap((thing) => core.flatMap((anchor) => joining(outlook, step, thing, anchor)));
  }
  const holders = standing.holders[step.index]!;
  const anchors = standing
    .among(targetsOf(step))
    .filter((anchor) => standing.allows(step, "targets", anchor.name))
    .filter((anchor) => !step.same || holders.every((holder) => standing.areNeighbours(step, holder, anchor)));
  const isLinked = (thing: Belief): boolean => standing.restingOn(thing).some(({ kind }) => kind === "link");
  return freeThings(outlook, step).flatMap((thing) =>
    anchors.flatMap((anchor) => {
      const forward = joining(outlook, step, thing, anchor);
      if (isLinked(anchor) || (forward.length > 0 && !isLinked(thing))) return forward;
      // Either may be moved, so the one that holds nothing else together is.
      const backward = joining(outlook, step, anchor, thing);
      return backward.length > 0 ? backward : forward;
    }),
  );
}

function openSteps(outlook: Outlook): Step[] {
  return outlook.open.filter((step) => step.ties.length === 0 || !awaitsChoice(outlook, step));
}

export function choresOf(outlook: Outlook): Errand[] {
  const chores: Errand[] = [];
  for (const step of openSteps(outlook)) {
    const { skill } = step;
    if (!outlook.can(skill ?? "Place")) continue;
    if (step.kind === "link") {
      chores.push(...linkErrands(outlook, step));
      continue;
    }
    for (const thing of freeThings(outlook, step)) {
      if (skill) chores.push(...errandFor(outlook, step, thing, changing(outlook, thing, skill)));
      else if (!isDueChange(outlook, thing)) chores.push(...placeErrands(outlook, step, thing));
    }
  }
  return chores;
}

/** With nothing better to do: brings things to a faucet for a partner or, if none is at work, puts them away as they are. */
export function favoursOf(outlook: Outlook): Errand[] {
  if (!outlook.can("Place")) return [];
  return gather(openSteps(outlook), (step) =>
    gather(freeThings(outlook, step), (thing) => {
      if (step.kind === "place") return outlook.isInTouch ? [] : placeErrands(outlook, step, thing);
      if (!step.skill || outlook.can(step.skill) || !outlook.isInTouch || !needsFaucet(thing, step.skill)) return [];
      const faucet = faucetFor(outlook, thing);
      if (!faucet || thing.room === faucet.room || isSameSite(thing.site, faucet)) return [];
      if (step.number < outlook.standing.candidates[step.index]!.length || !mayStandAt(outlook, thing, faucet))
        return [];
      return errandFor(outlook, step, thing, carrying(outlook, thing, faucet)).map((errand) => ({
        ...errand,
        skill: undefined,
      }));
    }),
  );
}

/** While a partner finishes what must come first, fetches the next thing and takes it to where it will go. */
export function headStartsOf(outlook: Outlook): Errand[] {
  const { standing, state } = outlook;
  if (!outlook.isInTouch || !outlook.can("Place")) return [];
  const isNext = (step: Step): boolean =>
    step.kind === "place" &&
    standing.isPending(step) &&
    !standing.isOpen(step) &&
    step.ancestors.every((index) => standing.isOpen(standing.steps[index]!));
  const isOnlyFor = (step: Step, thing: Belief): boolean =>
    standing.steps.every(
      (other) =>
        other === step ||
        !selects(other, thing) ||
        !standing.isOpen(other) ||
        (other.skill ? !standing.isPending(other) : !standing.matters(other)),
    );
  return gather(standing.steps.filter(isNext), (step) =>
    gather(freeThings(outlook, step), (thing) => {
      const site = sitesFor(outlook, step)[0];
      if (!site || !isOnlyFor(step, thing) || step.ties.some(({ arg }) => arg === "objects")) return [];
      if (!outlook.holds(thing)) return errandFor(outlook, step, thing, fetching(outlook, thing));
      const isThere = step.targets.length !== 1 || state.at === site.name;
      return errandFor(outlook, step, thing, isThere ? "Wait[]" : `Navigate[${site.name}]`);
    }),
  );
}
