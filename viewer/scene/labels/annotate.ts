// Which labels a frame has, and what they say.
import { boundingRect, minBy, type Point, type Rect, rectArea, type Vector } from "../../../sim/math.js";
import type { Room } from "../../../sim/scenario/schema.js";
import { agentColour } from "../../palette.js";
import { atStake, stillWantedAt, tallyAt } from "../../story/goal.js";
import { statesInWords } from "../../story/states.js";
import type { Story } from "../../story/story.js";
import { bubbleAt } from "../../story/talk.js";
import { clockTime, percent } from "../../story/words.js";
import { iconOf } from "../icons.js";
import { BODY_HEIGHT } from "../models/bodies.js";
import { furnitureStates, type Placement } from "../placing.js";
import { CUTAWAY } from "../walls.js";
import { badgesOf } from "./badges.js";
import type { Pen } from "./ink.js";
import { agentLabel, bubbleLabel, faucetLabel, furnitureLabel, goalLabel, pinLabel, roomLabel } from "./kinds.js";
import { type Label, layOut, type PlacedLabel, signpost } from "./layout.js";

export interface Frame {
  readonly story: Story;
  readonly tick: number;
  /** The agent whose beliefs are shown, if not the truth. */
  readonly knower: number | undefined;
  readonly isQuiet?: boolean;
  /** For each agent, the tick as of which it is drawn, if it is. */
  readonly agentTicks: readonly (number | undefined)[];
  /** With the heights at which they are drawn. */
  readonly placements: readonly Placement[];
  readonly size: Point;
  readonly pixelsPerMetre: number;
  project(position: Vector): Point;
}

/** Below this many pixels to a metre, labels are smaller and say less. */
const CRAMPED = 30;

const about = (subject: string, label: Label): Label => ({ ...label, subject });

function room(pen: Pen, frame: Frame, { name, areas }: Room, isWanted: boolean): Label {
  const { story, tick, knower, project, size, pixelsPerMetre } = frame;
  const [minX, minZ, maxX, maxZ] = minBy(areas, (rect) => -rectArea(rect))!;
  // Half-way up the wall: from a low camera, the top of it is seen against the next room's floor.
  const corner = (x: number, z: number): Point => project([x, CUTAWAY / 2, z]);
  const anchor = signpost([corner(minX, minZ), corner(maxX, minZ), corner(maxX, maxZ), corner(minX, maxZ)], size);
  const mind = story.parts[knower ?? -1]?.mind;
  const [seen, told] = [mind?.shareSeen(name, tick), mind?.toldOfSearch(name, tick)];
  const notes = seen === undefined ? [] : [seen > 0 ? `seen ${percent(seen)}` : "unsearched"];
  if (told) notes.push(`heard ${percent(told.share ?? 1)}`);
  return about(name, roomLabel(pen, { name, note: notes.join(" · "), isWanted }, anchor, pixelsPerMetre < CRAMPED));
}

function dropOff(pen: Pen, { story, tick, knower, project }: Frame): Label[] {
  const { house, goal, senses } = story.scenario;
  const furniture = house.furniture.find(({ name }) => name === goal.dropOff?.furniture);
  if (!furniture) return [];
  const { name, position } = furniture;
  const anchor = project([position[0], 0.6, position[2]]);
  const mind = story.parts[knower ?? -1]?.mind;
  if (!mind) {
    const { met, total } = tallyAt(story, tick);
    return [goalLabel(pen, `${met} / ${total}`, anchor)];
  }
  if (senses.knowsFurniture || mind.hasSeenFurniture(name, tick)) return [about(name, goalLabel(pen, name, anchor))];
  const told = mind.at(tick).reported.find(({ subject }) => subject === name);
  if (!told) return [];
  const said = told.position ? project([told.position[0], 0.6, told.position[1]]) : anchor;
  return [goalLabel(pen, `${name}, says ${told.from}`, said, agentColour(Math.max(0, story.agentIndex(told.from))))];
}

function fittings(pen: Pen, { story, tick, knower, project }: Frame, wanted: ReadonlySet<string>): Label[] {
  return story.scenario.house.furniture.flatMap(({ name, position: [x, y, z], size, faucet }) => {
    if (!faucet && !wanted.has(name)) return [];
    const anchor = project([x, y + size[1], z]);
    if (!wanted.has(name)) return about(name, faucetLabel(name, anchor));
    const states = furnitureStates(story, knower, name, tick);
    const text = [name, ...statesInWords(states)].join(", ");
    const badges = [...badgesOf(atStake(story, name, states)), ...(faucet ? (["faucet"] as const) : [])];
    return about(name, furnitureLabel(pen, name, text, badges, anchor));
  });
}

function pins({ story, placements, project, pixelsPerMetre }: Frame, wanted: ReadonlySet<string>): Label[] {
  const { objects, agents } = story.scenario;
  const isWanted = ({ object }: Placement): boolean => wanted.has(objects[object]!.name);
  const marked = placements.filter((placement) => {
    if (placement.isRetired) return false;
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
        badges: [...(isShutIn ? (["shut"] as const) : []), ...badgesOf(atStake(story, objects[object]!.name, states))],
        isWanted: isWanted(placement),
        heardColour: heardFrom === undefined ? undefined : agentColour(heardFrom),
        isStale,
      };
      const side = (pixelsPerMetre < CRAMPED ? 22 : 28) - (pin.isWanted ? 0 : 4);
      return about(objects[object]!.name, pinLabel(pin, project(position), side));
    });
}

function people(pen: Pen, frame: Frame): { tags: Label[]; bubbles: Label[]; bodies: Rect[] } {
  const { story, tick, knower, project, size, pixelsPerMetre } = frame;
  const [tags, bubbles, bodies]: [Label[], Label[], Rect[]] = [[], [], []];
  const floors = story.scenario.house.rooms.flatMap(({ areas }) =>
    areas.map(([minX, minZ, maxX, maxZ]) => {
      const corners = [minX, maxX].flatMap((x) => [minZ, maxZ].map((z) => project([x, CUTAWAY / 2, z])));
      return boundingRect(corners.map(([x, y]): Rect => [x, y, x, y]));
    }),
  );
  story.parts.forEach(({ name }, agent) => {
    const [at, colour] = [frame.agentTicks[agent], agentColour(agent)];
    const pointOn = (height: number, when: number): Point => {
      const [x, , z] = story.playback.agentAt(agent, when).position;
      return project([x, height, z]);
    };
    const anchor = at === undefined ? undefined : pointOn(BODY_HEIGHT / 2, at);
    const message = frame.isQuiet ? undefined : bubbleAt(story, agent, tick);
    const isMemory = knower !== undefined && knower !== agent;
    if (message && (!isMemory || message.heardBy.includes(story.parts[knower]!.name))) {
      const origin: Point = isMemory ? (anchor ?? [size[0] / 2, 0]) : pointOn(BODY_HEIGHT / 2, message.tick);
      bubbles.push(
        bubbleLabel(pen, { speaker: name, text: message.text, colour, origin, mouth: anchor }, size[0], floors),
      );
    }
    if (at === undefined || !anchor) return;
    const radius = Math.max(pixelsPerMetre * 0.5, Math.abs(pointOn(BODY_HEIGHT + 0.2, at)[1] - anchor[1]));
    const load = story.loadOf(agent, at).map((index) => story.scenario.objects[index]!);
    const doing = pixelsPerMetre < CRAMPED ? "" : (story.doing(agent, tick)?.skill ?? "");
    const tag = {
      name,
      colour,
      note: isMemory ? `seen at ${story.isPartial ? clockTime(at) : at}` : doing,
      load: load.map((object) => ({ name: object.name, icon: iconOf(object, story.statesOf(object.name, at)) })),
    };
    tags.push(agentLabel(pen, tag, anchor, radius));
    const half = radius * 0.7;
    bodies.push([anchor[0] - half, anchor[1] - half, anchor[0] + half, anchor[1] + half]);
  });
  return { tags, bubbles, bodies };
}

/** What stays still is placed first, so that it does not jump about as agents pass. */
export function labelsOf(pen: Pen, frame: Frame, keepClear: readonly Rect[]): PlacedLabel[] {
  const { tags, bubbles, bodies } = people(pen, frame);
  // An agent is not told how much of the goal is met.
  const wanted = stillWantedAt(frame.story, frame.knower === undefined ? frame.tick : -1);
  const rooms = frame.story.scenario.house.rooms.map((each) => room(pen, frame, each, wanted.has(each.name)));
  const marks = pins(frame, wanted);
  const marked = marks.map(({ anchor: [x, y] }): Rect => [x - 3, y - 3, x + 3, y + 3]);
  const labels = [...rooms, ...dropOff(pen, frame), ...marks, ...fittings(pen, frame, wanted), ...tags, ...bubbles];
  return layOut(labels, [...bodies, ...marked, ...keepClear], frame.size);
}
