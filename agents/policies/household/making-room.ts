// What the household planner does when there is no room for an object. It tries, in this order:
// - to bring objects together on the floor, if the goal does not say where they must be;
// - to take away the objects that need not be on the full surface;
// - to clear the surface, and fill it again from a corner.
import { distanceBetween, floorPoint, minBy, type Point } from "../../../sim/math.js";
import { isTakeable, type KnownFurniture } from "../../../sim/observation.js";
import { type Belief, isFloor, isSameSite, type Site } from "../../goals/household/beliefs.js";
import { canPlace, type Step, selects, targetsOf } from "../../goals/household/steps.js";
import type { Placement } from "../../talk/statements.js";
import { carryCommand, fetchCommand, placeText, walkText } from "./commands.js";
import type { Move, MutableState, PlannerContext, Subtask } from "./context.js";
import { cornerStands, isObstacle } from "./corners.js";
import { destinationOf, isUnsettled, meetsComparisons, sitesFor } from "./sites.js";
import { freeThings, linkSubtasks } from "./subtasks.js";

const MAX_ATTEMPTS = 6;
/** How many unneeded objects are taken away for each object that needs room. */
const REMOVED_PER_OBJECT = 2;
/** To take an object off a surface, pick it up again, walk to a corner and place it. */
const DECISIONS_PER_OBJECT = 4;
/** In metres: leaves room for objects on the floor, and for the agent to stand. */
const MIN_GAP_ASIDE = 1.2;
/** The least radius, in metres, of furniture to set objects aside by. Smaller furniture is mostly chairs, between which an object can end up out of reach. */
const MIN_RADIUS_ASIDE = 0.3;

/** A step that is stuck, the place that has no room, and the objects that have yet to go there. */
interface Blockage {
  readonly step: Step;
  readonly site: Site;
  readonly waiting: readonly Belief[];
  /** For a `link` step, an object at the site that the others must be next to. */
  readonly anchor?: Belief;
}

function blockageOf(context: PlannerContext, step: Step): Blockage | undefined {
  const { progress, state, observation } = context;
  if (!context.canDo(step) || context.isLeftToPartner(step)) return undefined;
  const isFull = (site: Site | undefined): boolean =>
    site !== undefined &&
    (state.fullSites.includes(site.name) || (!isFloor(site) && !canPlace(observation.briefing.skills))) &&
    state.roomAttempts.filter((name) => name === site.name).length < MAX_ATTEMPTS;
  const free = freeThings(context, step).filter(({ piece }) => !piece);
  if (free.length === 0) return undefined;
  const satisfiers = progress.satisfiers[step.index]!;
  const others = progress.candidates[step.index]!.filter(
    (thing) => !satisfiers.includes(thing) && !thing.piece && progress.allows(step, "objects", thing.name),
  );
  // Objects that a partner has claimed or holds are included, since the partner will leave the step to this agent.
  const rank = (thing: Belief): number => (context.holds(thing) ? 0 : free.includes(thing) ? 1 : 2);
  const waiting = others
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, step.groups ? undefined : step.number - satisfiers.length);
  if (step.kind === "place") {
    const site = sitesFor(context, step).find((each) => isFull(each) && meetsComparisons(context, step, each));
    return site && !free.some((thing) => destinationOf(context, step, thing)) ? { step, site, waiting } : undefined;
  }
  if (step.kind !== "link") return undefined;
  const anchors = step.groups ? progress.satisfiers[step.index]! : progress.among(targetsOf(step));
  const anchor = anchors.find((each) => isFull(each.site) && !isUnsettled(context, each));
  const isStuck = anchor && !free.some((thing) => !context.holds(thing) && context.isWithPartner(thing));
  return isStuck && linkSubtasks(context, step).length === 0
    ? { step, site: anchor.site!, waiting, anchor }
    : undefined;
}

/** The nearest furniture in the same room that is well clear of a piece. */
function pieceAside({ observation: { furniture } }: PlannerContext, piece: KnownFurniture): string | undefined {
  const radius = ({ size }: KnownFurniture): number => Math.max(size[0], size[2]) / 2;
  const gapTo = (other: KnownFurniture): number =>
    distanceBetween(floorPoint(other.position), floorPoint(piece.position)) - radius(other) - radius(piece);
  const clear = furniture.filter(
    (other) =>
      other.room === piece.room &&
      isObstacle(other) &&
      radius(other) > MIN_RADIUS_ASIDE &&
      gapTo(other) > MIN_GAP_ASIDE,
  );
  return minBy(clear, gapTo)?.name;
}

function planMoves(context: PlannerContext, { step, site, waiting, anchor }: Blockage): Move[] {
  const { progress, observation, state } = context;
  const { beliefs } = progress;
  const floor: Placement = { relation: "on", site: beliefs.floorOf(site.room).name };
  const toFloor = (things: readonly Belief[]): Move[] => things.map(({ name }) => ({ name, to: floor }));
  const held = waiting.filter((thing) => context.holds(thing));
  const needsFurniture = (thing: Belief): boolean =>
    progress.steps.some(
      (other) => /^is_(on_top|inside)$/.test(other.predicate) && selects(other, thing) && progress.matters(other),
    );
  if (anchor && ![anchor, ...waiting].some(needsFurniture)) {
    if (isFloor(site)) {
      // The anchor lies in a cramped spot, so it goes to the middle of the room and its neighbours follow.
      const beside = { ...floor, reference: anchor.name };
      const followers = progress.satisfiers[step.index]!.filter((thing) => thing !== anchor && !thing.piece);
      const stands = context.can("WalkTo") && context.can("Place") ? [site.position] : [];
      return [
        ...toFloor(held),
        { name: anchor.name, to: floor, stands },
        ...followers.map(({ name }) => ({ name, to: beside })),
      ];
    }
    return toFloor(step.groups && held.length > 0 ? held : [...held, anchor]);
  }
  if (isFloor(site) || !canPlace(observation.briefing.skills)) return [];
  const present = observation.objects
    .filter(isTakeable)
    .map((sighting) => beliefs.things.get(sighting.name) ?? beliefs.fromSighting(sighting))
    .filter((thing) => isSameSite(thing.site, site));
  const isNeeded = (thing: Belief): boolean =>
    thing === anchor ||
    waiting.includes(thing) ||
    progress.dependentOn(thing).some(({ predicate }) => predicate !== "is_in_room");
  const unneeded = present.filter((thing) => !isNeeded(thing));
  if (unneeded.length > 0) return toFloor([...held, ...unneeded.slice(0, REMOVED_PER_OBJECT * waiting.length + 1)]);
  if (!site.piece) return [];

  const attempt = state.roomAttempts.filter((name) => name === site.name).length;
  const corners = context.can("WalkTo") && context.can("Place") ? cornerStands(observation, site.piece) : [];
  // Even attempts fill the surface from each corner in turn, and odd ones from a single corner.
  const standsFor = (index: number): Point[] => {
    const first = ((attempt >> 1) + (attempt % 2 === 0 ? index : 0)) % corners.length;
    return [...corners.slice(first), ...corners.slice(0, first)].flat();
  };
  const to: Placement = { relation: site.relation, site: site.name };
  const all = [...new Set([...(anchor ? [anchor] : []), ...present, ...waiting])];
  // Running out of decisions half way would leave the surface emptier than it is.
  if (context.decisionsLeft < DECISIONS_PER_OBJECT * all.length) return [];
  // Objects put down in front of the furniture get in the agent's way, but fetching them from farther off takes a decision more.
  const aside =
    context.decisionsLeft > (DECISIONS_PER_OBJECT + 1) * all.length ? pieceAside(context, site.piece) : undefined;
  const clearing = [...held, ...present].map(({ name }) => ({ name, to: { ...floor, reference: aside } }));
  return [...clearing, ...all.map(({ name }, index) => ({ name, to, stands: standsFor(index) }))];
}

function commandFor(context: PlannerContext, { name, to, stands = [] }: Move): string | undefined {
  const { progress, situation, state } = context;
  const sighting = situation.sightingOf(name);
  const thing = progress.beliefs.things.get(name) ?? (sighting && progress.beliefs.fromSighting(sighting));
  const site = progress.beliefs.siteNamed(to);
  if (!thing || !site || !(thing.site || context.holds(thing)) || progress.breaksOrder(thing, site)) return undefined;
  const piece = progress.beliefs.piece(to.reference ?? "");
  const beside = piece ? progress.beliefs.fromFurniture(piece) : progress.beliefs.things.get(to.reference ?? "");
  if (beside) return carryCommand(context, thing, site, beside) ?? carryCommand(context, thing, site);
  const walk = stands.map(walkText).find((command) => context.penaltyOf(command) === 0);
  const place = placeText(context, thing, site).replace("Rearrange", "Place");
  if (!walk) return carryCommand(context, thing, site);
  if (!context.isAllowed(place)) return undefined;
  if (context.penaltyOf(place) > 0) return carryCommand(context, thing, site);
  if (!context.holds(thing)) return fetchCommand(context, thing);
  return state.at === walk ? place : walk;
}

/** The next command in making room, or undefined if no step is stuck for lack of it. */
export function makeRoom(context: PlannerContext, state: MutableState): Subtask | undefined {
  if (context.situation.memory.playsAsV1) return undefined;
  // If two agents began at once, the one whose claim came second stops.
  if (state.moves.filter(({ name }) => context.isClaimed(name)).length > 1) state.moves = [];
  for (const step of context.open) {
    const blockage = state.moves.length === 0 && blockageOf(context, step);
    if (!blockage) continue;
    const { name } = blockage.site;
    state.moves = planMoves(context, blockage);
    if (state.moves.length === 0) continue;
    state.roomAttempts = [...state.roomAttempts, name];
    state.fullSites = state.fullSites.filter((other) => other !== name);
    state.penalties = state.penalties.filter(({ command }) => !command.includes(`, ${name}`));
  }
  for (; state.moves.length > 0; state.moves = state.moves.slice(1)) {
    const { hands } = context.observation.self;
    // The moves wait until other work has freed a hand.
    if (!hands.includes(null) && !hands.includes(state.moves[0]!.name)) return undefined;
    const command = commandFor(context, state.moves[0]!);
    // The last object stands for the whole attempt, so that the attempt is claimed once and reported at its end.
    const subjects = [...new Set(state.moves.map(({ name }) => name).reverse())];
    if (command) return { subject: subjects[0]!, subjects, command, cost: 0 };
  }
  return undefined;
}
