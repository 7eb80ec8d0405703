// Where each object is drawn: as it is, or as one agent believes it to be.
import { FloorPlan } from "../../sim/house/floor-plan.js";
import { cos, halfExtents, type Quaternion, sin, type Vector, yawRotation } from "../../sim/math.js";
import type { Story } from "../story/story.js";
import { isStaleReport, isStaleSighting } from "../story/whereabouts.js";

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
  const common = { object, rotation, isLoose: !custody, isCarried, isRetired: story.isRetired(name, tick) };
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

export function actualPlacements(story: Story, tick: number): Placement[] {
  return story.scenario.objects.map((_, object) => actual(story, object, tick));
}

export function believedPlacements(story: Story, agent: number, tick: number): Placement[] {
  const { seen, reported } = story.parts[agent]!.mind.at(tick);
  const plan = FloorPlan.of(story.scenario.house);
  const sighted = seen.flatMap((sighting): Placement[] => {
    const object = story.objectIndex(sighting.name);
    if (object < 0 || sighting.missing) return [];
    if (story.carrierOf(object, tick) === agent) return [actual(story, object, tick)];
    if (sighting.heldBy) return [];
    const isStale = isStaleSighting(story, sighting, tick);
    return [{ ...actual(story, object, sighting.tick), isStale }];
  });
  const heard = reported.flatMap((told): Placement[] => {
    const object = story.objectIndex(told.subject);
    const place = told.position ?? plan.centres[plan.indexOf(told.room ?? "") ?? -1];
    if (object < 0 || !place) return [];
    return [
      {
        object,
        // Nobody says how high a thing lies, so that alone is borrowed, to keep it out of the furniture.
        position: [place[0], told.position ? story.scenario.objects[object]!.position[1] : 0, place[1]],
        rotation: yawRotation(0),
        isLoose: true,
        isCarried: false,
        isRetired: false,
        heardFrom: Math.max(0, story.agentIndex(told.from)),
        isStale: isStaleReport(story, told, tick),
      },
    ];
  });
  return [...sighted, ...heard];
}
