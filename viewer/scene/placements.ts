// Where each object is drawn: as it is, or as one agent believes it to be.
import { MathUtils } from "three";
import type { States } from "../../sim/goal/scene.js";
import { Box } from "../../sim/house/box.js";
import { FloorPlan } from "../../sim/house/floor-plan.js";
import { halfExtents, type Quaternion, type Vector, yawRotation } from "../../sim/math.js";
import { inContainer, inHand } from "../../sim/models/bodies.js";
import { onShelf } from "../../sim/models/opened.js";
import { groupBy, latestAt } from "../common/lookup.js";
import type { HeardStatement } from "../replay/belief-history.js";
import { isStaleReport, isStaleSighting, reportedRoom } from "../replay/locations.js";
import type { ReplayTimeline } from "../replay/timeline.js";

export interface ObjectPlacement {
  readonly object: number;
  /** The centre of the object's underside. */
  readonly position: Vector;
  readonly rotation: Quaternion;
  /** Whether the object is in neither a hand nor a container. */
  readonly isLoose: boolean;
  readonly isCarried: boolean;
  /** Whether the object has been delivered or used up. */
  readonly isConsumed: boolean;
  readonly states: States;
  /** The furniture that the object is in. */
  readonly within?: string;
  readonly isShutIn?: boolean;
  /** The agent who reported the object here, if the position is hearsay. */
  readonly heardFrom?: number;
  /** Whether the object is believed to be here, but is not. */
  readonly isStale?: boolean;
}

/** For how long an object that is given is drawn on its way from hand to hand. */
const HANDOVER_TICKS = 8;

const { lerp } = MathUtils;

function heldAt(timeline: ReplayTimeline, holder: number, hand: number, tick: number): Vector {
  const { position: feet, heading } = timeline.playback.agentAt(holder, tick);
  return inHand(feet[0], feet[2], heading, hand);
}

function actual(timeline: ReplayTimeline, object: number, tick: number): ObjectPlacement {
  const { position, rotation, custody } = timeline.playback.objectAt(object, tick);
  const { name, size, shape } = timeline.scenario.objects[object]!;
  const isCarried = timeline.carrierOf(object, tick) >= 0 || timeline.bearersOf(name, tick).length > 1;
  const common = {
    object,
    rotation,
    isLoose: !custody,
    isCarried,
    isConsumed: timeline.isConsumed(name, tick),
    states: timeline.statesOf(name, tick),
    within: timeline.within(name, tick),
  };
  if (!custody) {
    const half = shape === "ball" ? size[1] / 2 : halfExtents(size, rotation)[1];
    return { ...common, position: [position[0], position[1] - half, position[2]] };
  }
  if ("container" in custody) {
    // A damaged replay could put two containers in each other, so the recursion stops at one level.
    const outer = timeline.playback.objectAt(custody.container, tick);
    const base =
      outer.custody && "container" in outer.custody ? position : actual(timeline, custody.container, tick).position;
    return { ...common, position: inContainer(base, custody.slot) };
  }
  const to = heldAt(timeline, custody.holder, custody.hand, tick);
  const gift = timeline.all("give").findLast((event) => event.object === name && event.tick <= tick);
  if (!gift || tick >= gift.tick + HANDOVER_TICKS) return { ...common, position: to };
  const from = heldAt(timeline, timeline.agentIndex(gift.agent), 0, gift.tick);
  const share = (tick - gift.tick) / HANDOVER_TICKS;
  return { ...common, position: [lerp(from[0], to[0], share), to[1], lerp(from[2], to[2], share)] };
}

/** The states of a piece of furniture: as they are, or as an agent last saw them. */
export function furnitureStates(
  timeline: ReplayTimeline,
  observer: number | undefined,
  name: string,
  tick: number,
): States {
  if (observer === undefined) return timeline.statesOf(name, tick);
  return timeline.agents[observer]!.beliefs.furnitureSighting(name, tick)?.states ?? {};
}

/** Lines up the objects in furniture on its shelf or, while it is shut, along its top, where labels can point. */
function shelved(
  timeline: ReplayTimeline,
  placements: readonly ObjectPlacement[],
  observer: number | undefined,
  tick: number,
): ObjectPlacement[] {
  return [...groupBy(placements, ({ within }) => timeline.furnitureNamed(within))].flatMap(([piece, contents]) => {
    if (!piece) return contents;
    const isShutIn = !furnitureStates(timeline, observer, piece.name, tick).is_open;
    const box = new Box(piece.position, piece.size, piece.yaw);
    return contents.map((placement, index): ObjectPlacement => {
      const position = onShelf(box, index, contents.length, !isShutIn);
      return { ...placement, position, rotation: yawRotation(piece.yaw), isShutIn };
    });
  });
}

export function actualPlacements(timeline: ReplayTimeline, tick: number): ObjectPlacement[] {
  const placements = timeline.scenario.objects.map((_, object) => actual(timeline, object, tick));
  return shelved(timeline, placements, undefined, tick);
}

/** Where an agent would look for what it was told of, given only the furniture and receptacles that it knows. */
export function reportedPosition(
  timeline: ReplayTimeline,
  agent: number,
  told: HeardStatement,
  tick: number,
): Vector | undefined {
  // A report gives no height, so the object's starting height is used to keep it from sinking into furniture.
  const height = timeline.scenario.objects[timeline.objectIndex(told.subject)]?.position[1] ?? 0;
  if (told.position) return [told.position[0], height, told.position[1]];
  const site = timeline.furnitureNamed(told.placement?.site);
  if (site && timeline.knowsFurniture(agent, site.name, tick))
    return [site.position[0], site.position[1] + site.size[1], site.position[2]];
  const receptacle = latestAt(timeline.agents[agent]!.beliefs.sightings.get(told.placement?.site ?? ""), tick);
  if (receptacle) return receptacle.position;
  const plan = FloorPlan.of(timeline.scenario.house);
  const room = site ? told.room : reportedRoom(timeline, told);
  const centre = plan.centres[plan.indexOf(room ?? "") ?? -1];
  return centre && [centre[0], 0, centre[1]];
}

export function believedPlacements(timeline: ReplayTimeline, agent: number, tick: number): ObjectPlacement[] {
  const { seen, reported } = timeline.agents[agent]!.beliefs.at(tick);
  const sighted = seen.flatMap((sighting): ObjectPlacement[] => {
    const object = timeline.objectIndex(sighting.name);
    if (object < 0 || sighting.missing || reported.some(({ subject }) => subject === sighting.name)) return [];
    const isBorne = timeline.holdOf(agent, tick).bearing === sighting.name;
    if (isBorne || timeline.carrierOf(object, tick) === agent) return [actual(timeline, object, tick)];
    if (sighting.heldBy) return [];
    const isStale = isStaleSighting(timeline, sighting, tick);
    return [{ ...actual(timeline, object, sighting.tick), states: sighting.states ?? {}, isStale }];
  });
  const heard = reported.flatMap((told): ObjectPlacement[] => {
    const object = timeline.objectIndex(told.subject);
    const position = object < 0 ? undefined : reportedPosition(timeline, agent, told, tick);
    if (!position) return [];
    const site = told.placement?.relation === "within" ? timeline.furnitureNamed(told.placement.site) : undefined;
    return [
      {
        object,
        position,
        rotation: yawRotation(0),
        isLoose: true,
        isCarried: false,
        isConsumed: false,
        states: {},
        within: site && timeline.knowsFurniture(agent, site.name, tick) ? site.name : undefined,
        heardFrom: Math.max(0, timeline.agentIndex(told.from)),
        isStale: isStaleReport(timeline, told, tick),
      },
    ];
  });
  return shelved(timeline, [...sighted, ...heard], agent, tick);
}
