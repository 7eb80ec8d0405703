// Lists the subtasks that the agent could do now with the objects that it knows of.

import { hasControlFor, mustSwitchByControl } from "../../cooperation/controls.js";
import { type Belief, isFloor, isLost, isSameSite, type Site } from "../../goals/household/beliefs.js";
import { flatMap } from "../../goals/household/flat-map.js";
import { needsFaucet } from "../../goals/household/needs.js";
import { canPlace, type Step, selects, targetsOf } from "../../goals/household/steps.js";
import {
  accessCommand,
  carryCommand,
  changeCommand,
  faucetFor,
  fetchCommand,
  isShut,
  mayStandAt,
  operatingCommand,
} from "./commands.js";
import type { PlannerContext, Subtask } from "./context.js";
import { handoverSubtasks } from "./handover.js";
import { destinationOf, isHarmless, isUnsettled, sitesFor } from "./sites.js";

/** Bonuses in metres: for work that needs a special skill, work that other steps wait for, and requested work. */
const ONLY_MINE = 15;
const AWAITED = 5;
const ASKED_FOR = 3;
const PENALTY_COST = 10;

function subtaskFor(
  context: PlannerContext,
  step: Step,
  thing: Belief,
  command: string | undefined,
  destination?: string,
): Subtask[] {
  if (!command || !context.isAllowed(command)) return [];
  const bonus =
    (step.skill ? ONLY_MINE : 0) +
    (step.isAwaited ? AWAITED : 0) +
    (context.situation.memory.requests.has(thing.name) ? ASKED_FOR : 0);
  const cost = context.distanceTo(thing) + PENALTY_COST * context.penaltyOf(command) - bonus;
  return [{ subject: thing.name, command, cost, skill: step.skill, destination }];
}

/** The objects that the agent could use for a step. Empty if partners hold or have claimed enough of them. */
export function freeThings(context: PlannerContext, step: Step): Belief[] {
  const { progress } = context;
  const satisfiers = progress.satisfiers[step.index]!;
  const free: Belief[] = [];
  let covered = satisfiers.length;
  for (const thing of progress.candidates[step.index]!) {
    if (satisfiers.includes(thing) || !progress.allows(step, "objects", thing.name)) continue;
    if (context.isWithPartner(thing)) covered++;
    else if (context.holds(thing) || (!isLost(thing) && !thing.heldBy)) free.push(thing);
  }
  if (step.groups || covered < step.number) return free;
  // Two agents that claim different objects for the last place must not both withdraw.
  return free.filter((thing) => context.holds(thing) || context.claimedFirst.includes(thing.name));
}

/** Whether an object's state should be changed before it is put in its place. */
function isDueChange({ open, progress }: PlannerContext, thing: Belief): boolean {
  for (const step of open) {
    if (step.skill && selects(step, thing) && !progress.satisfiers[step.index]!.includes(thing)) return true;
  }
  return false;
}

/** Whether a step must wait for another that shares its objects to choose them. A state change chooses first. */
function awaitsChoice(context: PlannerContext, step: Step): boolean {
  const { progress } = context;
  const rank = ({ skill, index }: Step): number => (skill ? index - progress.steps.length : index);
  return step.comparisons.some(({ type, arg, others }) => {
    if (type !== "same" || arg !== "objects") return false;
    if (others.some((other) => progress.histories[other.step]![other.arg].length > 0)) return false;
    const rivals = others.map((other) => progress.steps[other.step]!);
    return rivals.some((other) => rank(other) < rank(step) && progress.isOpen(other) && context.isFeasible(other));
  });
}

function placeSubtasks(context: PlannerContext, step: Step, thing: Belief): Subtask[] {
  const destination = destinationOf(context, step, thing);
  const command = destination && carryCommand(context, thing, destination.site, destination.anchor);
  return subtaskFor(context, step, thing, command, destination?.site.room);
}

function sitesBeside(context: PlannerContext, thing: Belief, anchor: Belief): Site[] {
  if (anchor.site) return [anchor.site];
  const { progress } = context;
  const asked = progress.dependentOn(thing).flatMap((step) => (step.kind === "place" ? sitesFor(context, step) : []));
  return [progress.beliefs.floorOf(anchor.room), ...asked.filter(({ room }) => room === anchor.room)];
}

function moveBeside(context: PlannerContext, step: Step, thing: Belief, anchor: Belief): Subtask[] {
  const isFree = context.holds(thing) || (thing.site && !context.isWithPartner(thing));
  if (!isFree || thing === anchor || isUnsettled(context, anchor) || context.isWithPartner(anchor)) return [];
  if ((isDueChange(context, thing) || isDueChange(context, anchor)) && context.state.idled < 2) return [];
  const { progress } = context;
  // An object that has a `place` step goes there first. `destinationOf` then puts it next to its anchor if it can.
  const hasOwnPlace = (other: Step): boolean =>
    other.kind === "place" && selects(other, thing) && progress.isPending(other) && progress.isOpen(other);
  if (progress.steps.some((other) => hasOwnPlace(other) && !progress.satisfiers[other.index]!.includes(thing)))
    return [];
  return sitesBeside(context, thing, anchor)
    .filter((site) => isHarmless(context, thing, site))
    .flatMap((site) => subtaskFor(context, step, thing, carryCommand(context, thing, site, anchor)))
    .slice(0, 1);
}

export function linkSubtasks(context: PlannerContext, step: Step): Subtask[] {
  const { progress } = context;
  const candidates = progress.candidates[step.index]!;
  if (step.groups) {
    const settled = candidates.filter((thing) => !isUnsettled(context, thing));
    // Once one object is on the floor, where there is room for all, every agent brings the others to it.
    const grounded = context.situation.memory.playsAsV1 ? [] : settled.filter(({ site }) => !site || isFloor(site));
    const seeds = grounded.some(({ site }) => site) ? grounded : settled;
    const core = progress.clusterOf(
      step,
      seeds.sort((a, b) => Number(!a.piece) - Number(!b.piece)),
    );
    const short = step.groups.filter((group) => core.filter((thing) => selects(group, thing)).length < group.number);
    const outside = progress.among(...short).filter((thing) => !core.includes(thing));
    // An agent without Place walks up to its anchor, so it gets only one, or it could switch anchors on arriving.
    const anchors = canPlace(context.observation.briefing.skills) ? core : core.slice(-1);
    return outside.flatMap((thing) => anchors.flatMap((anchor) => moveBeside(context, step, thing, anchor)));
  }
  const satisfiers = progress.satisfiers[step.index]!;
  const anchors = progress
    .among(targetsOf(step))
    .filter((anchor) => progress.allows(step, "targets", anchor.name))
    .filter((anchor) => !step.same || satisfiers.every((satisfier) => progress.areNeighbours(step, satisfier, anchor)));
  const isLinked = (thing: Belief): boolean => progress.dependentOn(thing).some(({ kind }) => kind === "link");
  const isPlaced = (thing: Belief): boolean => progress.dependentOn(thing).some(({ kind }) => kind === "place");
  return freeThings(context, step).flatMap((thing) =>
    anchors.flatMap((anchor) => {
      const forward = moveBeside(context, step, thing, anchor);
      if (isLinked(anchor) || (forward.length > 0 && !isLinked(thing))) return forward;
      if (!context.situation.memory.playsAsV1 && anchor.site && isFloor(anchor.site) && !isPlaced(thing))
        return forward;
      // Either of the two may be moved, so move the one that no other `link` step depends on.
      const backward = moveBeside(context, step, anchor, thing);
      return backward.length > 0 ? backward : forward;
    }),
  );
}

/** The delivery planner cannot open furniture, so this planner opens what the objects to be delivered are shut in. */
function openingSubtasks(context: PlannerContext, step: Step): Subtask[] {
  const shutIn = freeThings(context, step).filter(({ site }) => isShut(context, site));
  return shutIn.flatMap((thing) => subtaskFor(context, step, thing, accessCommand(context, thing)));
}

function openSteps(context: PlannerContext): Step[] {
  return context.open.filter(
    (step) => !context.isLeftToPartner(step) && (step.comparisons.length === 0 || !awaitsChoice(context, step)),
  );
}

export function readySubtasks(context: PlannerContext): Subtask[] {
  const ready: Subtask[] = [];
  for (const step of openSteps(context)) {
    const { skill } = step;
    if (step.kind === "delivery") ready.push(...openingSubtasks(context, step));
    if (context.situation.access?.canMoveThings(context.observation.self.name) && step.kind !== "delivery") {
      for (const thing of freeThings(context, step))
        if (skill || !isDueChange(context, thing)) ready.push(...handoverSubtasks(context, step, thing));
    }
    if (hasControlFor(context.situation, step)) {
      for (const thing of freeThings(context, step).filter((each) =>
        mustSwitchByControl(context.situation, step, each),
      ))
        ready.push(...subtaskFor(context, step, thing, operatingCommand(context, thing.name)));
    }
    if (!context.canDo(step)) continue;
    if (step.kind === "link") {
      ready.push(...linkSubtasks(context, step));
      continue;
    }
    for (const thing of freeThings(context, step)) {
      if (skill) ready.push(...subtaskFor(context, step, thing, changeCommand(context, thing, skill)));
      else if (!isDueChange(context, thing)) ready.push(...placeSubtasks(context, step, thing));
    }
  }
  return ready;
}

/** Subtasks for an idle agent: taking objects to a faucet for a partner, or placing them unchanged if no partner talks. */
export function helpingSubtasks(context: PlannerContext): Subtask[] {
  if (!context.can("Place")) return [];
  return flatMap(openSteps(context), (step) =>
    flatMap(freeThings(context, step), (thing) => {
      if (step.kind === "place") return context.hasTalkingPartner ? [] : placeSubtasks(context, step, thing);
      if (!step.skill || context.can(step.skill) || !context.hasTalkingPartner || !needsFaucet(thing, step.skill))
        return [];
      const faucet = faucetFor(context, thing);
      if (!faucet || thing.room === faucet.room || isSameSite(thing.site, faucet)) return [];
      if (step.number < context.progress.candidates[step.index]!.length || !mayStandAt(context, thing, faucet))
        return [];
      return subtaskFor(context, step, thing, carryCommand(context, thing, faucet)).map((subtask) => ({
        ...subtask,
        skill: undefined,
      }));
    }),
  );
}

/** Subtasks for an agent that waits for an earlier step: fetching the next object and standing by its destination. */
export function prefetchSubtasks(context: PlannerContext): Subtask[] {
  const { progress, state } = context;
  // With other kinds of goal to work on, holding an object and waiting would waste a hand.
  if (!context.hasTalkingPartner || !context.can("Place") || context.situation.goals.length > 1) return [];
  const isNext = (step: Step): boolean =>
    step.kind === "place" &&
    progress.isPending(step) &&
    !progress.isOpen(step) &&
    step.ancestors.every((index) => progress.isOpen(progress.steps[index]!));
  const isOnlyFor = (step: Step, thing: Belief): boolean =>
    progress.steps.every(
      (other) =>
        other === step ||
        !selects(other, thing) ||
        !progress.isOpen(other) ||
        (other.skill ? !progress.isPending(other) : !progress.matters(other)),
    );
  return flatMap(progress.steps.filter(isNext), (step) =>
    flatMap(freeThings(context, step), (thing) => {
      const site = sitesFor(context, step)[0];
      if (!site || site.receptacle || !isOnlyFor(step, thing) || step.comparisons.some(({ arg }) => arg === "objects"))
        return [];
      if (!context.holds(thing)) return subtaskFor(context, step, thing, fetchCommand(context, thing));
      const isThere = step.targets.length !== 1 || state.at === site.name;
      return subtaskFor(context, step, thing, isThere ? "Wait[]" : `Navigate[${site.name}]`);
    }),
  );
}
