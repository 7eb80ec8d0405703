// Which labels a frame has, and what they say.

import { overlapOf } from "../../../sim/house/passages.js";
import { boundingRect, minBy, type Point, type Rect, rectArea } from "../../../sim/math.js";
import { BODY_HEIGHT } from "../../../sim/models/bodies.js";
import { agentColour } from "../../../sim/models/colours.js";
import type { Room } from "../../../sim/scenario/schema.js";
import { latestAt } from "../../common/lookup.js";
import { clockTime, percent } from "../../common/text.js";
import { goalCountAt, goalStatesOf, unmetNamesAt } from "../../replay/checklist.js";
import { believedGoalNames } from "../../replay/secrets.js";
import { bubbleAt } from "../../replay/speech.js";
import { statesInWords } from "../../replay/states.js";
import type { ReplayTimeline } from "../../replay/timeline.js";
import type { Context2D } from "../gpu.js";
import { iconOf } from "../icons.js";
import { furnitureStates, type ObjectPlacement, reportedPosition } from "../placements.js";
import { CUTAWAY } from "../walls.js";
import { badgesOf } from "./badges.js";
import { barrierLabels, territoryNote } from "./barriers.js";
import { agentLabel, bubbleLabel, faucetLabel, furnitureLabel, goalLabel, pinLabel, roomLabel } from "./kinds.js";
import { type Label, type LabelFrame, layOut, type PlacedLabel, roomAnchor } from "./layout.js";

/** Below this many pixels to a metre, labels are smaller and say less. */
const COMPACT_SCALE = 30;

/** In square metres. Less of a room than this is a rounding error along its edge. */
const MIN_SEEN_AREA = 0.01;

const withSubject = (subject: string, label: Label): Label => ({ ...label, subject });

function room(ctx: Context2D, frame: LabelFrame, { name, areas }: Room, isWanted: boolean): Label {
  const { timeline, tick, observer, project, size, pixelsPerMetre } = frame;
  const [minX, minZ, maxX, maxZ] = minBy(areas, (rect) => -rectArea(rect))!;
  // Corners are taken half-way up the wall, because from a low camera its top overlaps the next room's floor.
  const corner = (x: number, z: number): Point => project([x, CUTAWAY / 2, z]);
  const anchor = roomAnchor([corner(minX, minZ), corner(maxX, minZ), corner(maxX, maxZ), corner(minX, maxZ)], size);
  const beliefs = timeline.agents[observer ?? -1]?.beliefs;
  const [seen, told] = [beliefs?.shareSeen(name, tick), beliefs?.toldOfSearch(name, tick)];
  const notes = seen === undefined ? [] : [seen > 0 ? `seen ${percent(seen)}` : "unsearched"];
  const territory = territoryNote(timeline.scenario, name);
  if (territory) notes.unshift(territory);
  if (told) notes.push(`heard ${percent(told.share ?? 1)}`);
  return withSubject(
    name,
    roomLabel(ctx, { name, note: notes.join(" · "), isWanted }, anchor, pixelsPerMetre < COMPACT_SCALE),
  );
}

/** The rooms, cut down to the floor that an observer without the floor plan has seen. A player's page has no more than that. */
function roomsKnownTo(timeline: ReplayTimeline, observer: number | undefined, tick: number): readonly Room[] {
  const { rooms } = timeline.scenario.house;
  const map = timeline.isPartial ? undefined : timeline.agents[observer ?? -1]?.beliefs.mapAt(tick);
  if (!map) return rooms;
  return rooms.flatMap((room) => {
    const parts = room.areas.flatMap((area) => map.floor.map((seen) => overlapOf(area, seen)));
    const areas = parts.filter((part): part is Rect => part !== undefined && rectArea(part) > MIN_SEEN_AREA);
    return areas.length > 0 ? { ...room, areas: [boundingRect(areas)] } : [];
  });
}

function dropOff(ctx: Context2D, { timeline, tick, observer, project }: LabelFrame): Label[] {
  const { house, goal } = timeline.scenario;
  const furniture = house.furniture.find(({ name }) => name === goal.dropOff?.furniture);
  if (!furniture) return [];
  const { name, position } = furniture;
  const anchor = project([position[0], 0.6, position[2]]);
  const beliefs = timeline.agents[observer ?? -1]?.beliefs;
  if (!beliefs) {
    const { met, total } = goalCountAt(timeline, tick);
    return [goalLabel(ctx, `${met} / ${total}`, anchor)];
  }
  if (timeline.knowsFurniture(observer, name, tick)) return [withSubject(name, goalLabel(ctx, name, anchor))];
  const told = beliefs.at(tick).reported.find(({ subject }) => subject === name);
  const place = told && reportedPosition(timeline, observer!, told, tick);
  if (!place) return [];
  const said = project([place[0], 0.6, place[2]]);
  return [goalLabel(ctx, `${name}, says ${told.from}`, said, agentColour(Math.max(0, timeline.agentIndex(told.from))))];
}

function furnitureLabels(
  ctx: Context2D,
  { timeline, tick, observer, project }: LabelFrame,
  wanted: ReadonlySet<string>,
): Label[] {
  return timeline.scenario.house.furniture.flatMap(({ name, position: [x, y, z], size, faucet }) => {
    if ((!faucet && !wanted.has(name)) || !timeline.knowsFurniture(observer, name, tick)) return [];
    const anchor = project([x, y + size[1], z]);
    if (!wanted.has(name)) return withSubject(name, faucetLabel(name, anchor));
    const states = furnitureStates(timeline, observer, name, tick);
    const text = [name, ...statesInWords(states)].join(", ");
    const badges = [...badgesOf(goalStatesOf(timeline, name, states)), ...(faucet ? (["faucet"] as const) : [])];
    return withSubject(name, furnitureLabel(ctx, name, text, badges, anchor));
  });
}

function objectPins(
  { timeline, placements, project, pixelsPerMetre }: LabelFrame,
  wanted: ReadonlySet<string>,
): Label[] {
  const { objects, agents } = timeline.scenario;
  const isWanted = ({ object }: ObjectPlacement): boolean => wanted.has(objects[object]!.name);
  const marked = placements.filter((placement) => {
    if (placement.isConsumed) return false;
    if (isWanted(placement)) return !placement.isCarried;
    return placement.isLoose && objects[placement.object]!.capacity > 0;
  });
  return marked
    .sort((a, b) => Number(isWanted(b)) - Number(isWanted(a)))
    .map((placement) => {
      const { object, position, heardFrom, states, within, isShutIn, isStale = false } = placement;
      const words = [
        objects[object]!.name,
        ...statesInWords(states),
        within && `${isShutIn ? "shut in" : "in"} ${within}`,
        heardFrom !== undefined && `heard from ${agents[heardFrom]!.name}`,
        isStale && "no longer there",
      ];
      const pin = {
        text: words.filter(Boolean).join(", "),
        icon: iconOf(objects[object]!, states),
        badges: [
          ...(isShutIn ? (["shut"] as const) : []),
          ...badgesOf(goalStatesOf(timeline, objects[object]!.name, states)),
        ],
        isWanted: isWanted(placement),
        heardColour: heardFrom === undefined ? undefined : agentColour(heardFrom),
        isStale,
      };
      const side = (pixelsPerMetre < COMPACT_SCALE ? 22 : 28) - (pin.isWanted ? 0 : 4);
      return withSubject(objects[object]!.name, pinLabel(pin, project(position), side));
    });
}

function agentLabels(ctx: Context2D, frame: LabelFrame): { tags: Label[]; bubbles: Label[]; bodies: Rect[] } {
  const { timeline, tick, observer, project, size, pixelsPerMetre } = frame;
  const [tags, bubbles, bodies]: [Label[], Label[], Rect[]] = [[], [], []];
  const floors = timeline.scenario.house.rooms.flatMap(({ areas }) =>
    areas.map(([minX, minZ, maxX, maxZ]) => {
      const corners = [minX, maxX].flatMap((x) => [minZ, maxZ].map((z) => project([x, CUTAWAY / 2, z])));
      return boundingRect(corners.map(([x, y]): Rect => [x, y, x, y]));
    }),
  );
  timeline.agents.forEach(({ name }, agent) => {
    const [at, colour] = [frame.agentTicks[agent], agentColour(agent)];
    const pointOn = (height: number, when: number): Point => {
      const [x, , z] = timeline.playback.agentAt(agent, when).position;
      return project([x, height, z]);
    };
    const anchor = at === undefined ? undefined : pointOn(BODY_HEIGHT / 2, at);
    const message = frame.hidesBubbles ? undefined : bubbleAt(timeline, agent, tick);
    const isLastSeen = observer !== undefined && observer !== agent;
    if (message && (!isLastSeen || message.heardBy.includes(timeline.agents[observer]!.name))) {
      const origin: Point = isLastSeen ? (anchor ?? [size[0] / 2, 0]) : pointOn(BODY_HEIGHT / 2, message.tick);
      // Under swapped talk, only a listener's view shows the words as they were heard.
      const text = isLastSeen ? message.text : (message.said ?? message.text);
      bubbles.push(bubbleLabel(ctx, { speaker: name, text, colour, origin, mouth: anchor }, size[0], floors));
    }
    if (at === undefined || !anchor) return;
    const radius = Math.max(pixelsPerMetre * 0.5, Math.abs(pointOn(BODY_HEIGHT + 0.2, at)[1] - anchor[1]));
    const { bearing } = timeline.holdOf(agent, at);
    // A partner's load is left out if the observer has seen it elsewhere since it last saw the partner.
    const inHands = timeline.loadOf(agent, at).filter((object) => {
      const sightings = timeline.agents[observer ?? -1]?.beliefs.sightings.get(timeline.scenario.objects[object]!.name);
      const latest = latestAt(sightings, tick);
      return !latest || latest.tick <= at || latest.heldBy === name;
    });
    const held = [...inHands, ...(bearing ? [timeline.objectIndex(bearing)] : [])];
    const load = held.map((index) => timeline.scenario.objects[index]!);
    const doing = pixelsPerMetre < COMPACT_SCALE ? "" : (timeline.doing(agent, tick)?.skill ?? "");
    const tag = {
      name,
      colour,
      note: isLastSeen ? `seen at ${timeline.isPartial ? clockTime(at) : at}` : doing,
      load: load.map((object) => ({ name: object.name, icon: iconOf(object, timeline.statesOf(object.name, at)) })),
    };
    const label = agentLabel(ctx, tag, anchor, radius);
    tags.push(isLastSeen ? withSubject(name, label) : label);
    const half = radius * 0.7;
    bodies.push([anchor[0] - half, anchor[1] - half, anchor[0] + half, anchor[1] + half]);
  });
  return { tags, bubbles, bodies };
}

/** Lays out a frame's labels. Those of static things are placed first, so that passing agents do not move them. */
export function labelsOf(ctx: Context2D, frame: LabelFrame, keepClear: readonly Rect[]): PlacedLabel[] {
  const { tags, bubbles, bodies } = agentLabels(ctx, frame);
  // An agent is not told how much of the goal is met, so its view marks everything that it believes the goal to mention.
  const { timeline, observer, tick } = frame;
  const wanted = observer === undefined ? unmetNamesAt(timeline, tick) : believedGoalNames(timeline, observer, tick);
  const rooms = roomsKnownTo(timeline, observer, tick).map((each) => room(ctx, frame, each, wanted.has(each.name)));
  const marks = objectPins(frame, wanted);
  const marked = marks.map(({ anchor: [x, y] }): Rect => [x - 3, y - 3, x + 3, y + 3]);
  const labels = [
    ...rooms,
    ...dropOff(ctx, frame),
    ...marks,
    ...barrierLabels(ctx, frame),
    ...furnitureLabels(ctx, frame, wanted),
    ...tags,
    ...bubbles,
  ];
  return layOut(labels, [...bodies, ...marked, ...keepClear], frame.size);
}
