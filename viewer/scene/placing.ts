// Where each object is drawn: as it is, or as one agent believes it to be.
import type { States } from "../../sim/goal/scene.js";
import { Box } from "../../sim/house/box.js";
import { FloorPlan } from "../../sim/house/floor-plan.js";
import { cos, halfExtents, type Quaternion, sin, type Vector, yawRotation } from "../../sim/math.js";
import { groupBy } from "../story/history.js";
import type { Told } from "../story/knowledge.js";
import type { Story } from "../story/story.js";
import { isStaleReport, isStaleSighting, reportedRoom } from "../story/whereabouts.js";
import { shelfOf } from "./models/opened.js";

export interface Placement {
  readonly object: number;
  /** Of its underside. */
  readonly position: Vector;
  readonly rotation: Quaternion;
  /** Whether it lies on its own, not in a hand or a container. */
  readonly isLoose: boolean;
  readonly isCarried: boolean;
  /** Delivered or used up. */
  readonly isRetired: boolean;
  readonly states: States;
  /** The furniture that it is in. */
  readonly within?: string;
  readonly isShutIn?: boolean;
  /** The agent on whose word it is here. */
  readonly heardFrom?: number;
  /** It is believed to be here, and is not. */
  readonly isStale?: boolean;
}

// The simulator keeps a load inside the body, where it could not be seen.
const HAND = { aside: 0.36, ahead: 0.42, height: 0.68 };
const SLOT = { spread: 0.11, height: 0.1 };

function actual(story: Story, object: number, tick: number): Placement {
  const { position, rotation, custody } = story.playback.objectAt(object, tick);
  const { name, size, shape } = story.scenario.objects[object]!;
  const isCarried = story.carrierOf(object, tick) >= 0;
  const outer = custody && "container" in custody ? story.scenario.objects[custody.container]!.name : name;
  const common = {
    object,
    rotation,
    isLoose: !custody,
    isCarried,
    isRetired: story.isRetired(name, tick),
    states: story.statesOf(name, tick),
    within: story.within(outer, tick),
  };
  if (!custody) {
    const half = shape === "ball" ? size[1] / 2 : halfExtents(size, rotation)[1];
    return { ...common, position: [position[0], position[1] - half, position[2]] };
  }
  if ("container" in custody) {
    // A damaged record could put two containers in each other.
    const outer = story.playback.objectAt(custody.container, tick);
    const [x, y, z] =
      outer.custody && "container" in outer.custody ? position : actual(story, custody.container, tick).position;
    const turn = custody.slot * 130;
    return { ...common, position: [x + SLOT.spread * sin(turn), y + SLOT.height, z + SLOT.spread * cos(turn)] };
  }
  const { position: feet, heading } = story.playback.agentAt(custody.holder, tick);
  const left = custody.hand === 0 ? -HAND.aside : HAND.aside;
  const [dx, dz] = [sin(heading), cos(heading)];
  return {
    ...common,
    position: [feet[0] + HAND.ahead * dx + left * dz, HAND.height, feet[2] + HAND.ahead * dz - left * dx],
  };
}

/** The states of a piece of furniture: as they are, or as an agent last saw them. */
export function furnitureStates(story: Story, knower: number | undefined, name: string, tick: number): States {
  if (knower === undefined) return story.statesOf(name, tick);
  return story.parts[knower]!.mind.furnitureSighting(name, tick)?.states ?? {};
}

/** Lines up what is in furniture on its shelf or, while it is shut, along its top, for pins to point at. */
function shelved(
  story: Story,
  placements: readonly Placement[],
  knower: number | undefined,
  tick: number,
): Placement[] {
  return [...groupBy(placements, ({ within }) => story.furnitureNamed(within))].flatMap(([piece, contents]) => {
    if (!piece) return contents;
    const isShutIn = !furnitureStates(story, knower, piece.name, tick).is_open;
    const box = new Box(piece.position, piece.size, piece.yaw);
    const { at, width } = shelfOf(piece.size);
    return contents.map((placement, index): Placement => {
      const [x, z] = box.pointAt(width * ((index + 0.5) / contents.length - 0.5), isShutIn ? 0 : at[2]);
      const y = isShutIn ? box.top : box.bottom + at[1];
      return { ...placement, position: [x, y, z], rotation: yawRotation(piece.yaw), isShutIn };
    });
  });
}

export function actualPlacements(story: Story, tick: number): Placement[] {
  const placements = story.scenario.objects.map((_, object) => actual(story, object, tick));
  return shelved(story, placements, undefined, tick);
}

function reportedPosition(story: Story, told: Told, object: number): Vector | undefined {
  // Nobody says how high a thing lies, so that alone is borrowed, to keep it out of the furniture.
  if (told.position) return [told.position[0], story.scenario.objects[object]!.position[1], told.position[1]];
  const site = story.furnitureNamed(told.placement?.site);
  if (site) return [site.position[0], site.position[1] + site.size[1], site.position[2]];
  const plan = FloorPlan.of(story.scenario.house);
  const centre = plan.centres[plan.indexOf(reportedRoom(story, told) ?? "") ?? -1];
  return centre && [centre[0], 0, centre[1]];
}

export function believedPlacements(story: Story, agent: number, tick: number): Placement[] {
  const { seen, reported } = story.parts[agent]!.mind.at(tick);
  const sighted = seen.flatMap((sighting): Placement[] => {
    const object = story.objectIndex(sighting.name);
    if (object < 0 || sighting.missing || reported.some(({ subject }) => subject === sighting.name)) return [];
    if (story.carrierOf(object, tick) === agent) return [actual(story, object, tick)];
    if (sighting.heldBy) return [];
    const isStale = isStaleSighting(story, sighting, tick);
    return [{ ...actual(story, object, sighting.tick), states: sighting.states ?? {}, isStale }];
  });
  const heard = reported.flatMap((told): Placement[] => {
    const object = story.objectIndex(told.subject);
    const position = object < 0 ? undefined : reportedPosition(story, told, object);
    if (!position) return [];
    return [
      {
        object,
        position,
        rotation: yawRotation(0),
        isLoose: true,
        isCarried: false,
        isRetired: false,
        states: {},
        within: told.placement?.relation === "within" ? told.placement.site : undefined,
        heardFrom: Math.max(0, story.agentIndex(told.from)),
        isStale: isStaleReport(story, told, tick),
      },
    ];
  });
  return shelved(story, [...sighted, ...heard], agent, tick);
}
