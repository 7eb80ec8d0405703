// Makes a house that differs from a played one only where nobody looked. What was looked at is worked out here, from the
// agents' poses and the walls alone, so that a simulator which maps too much cannot excuse itself.
import type { Box } from "../../sim/house/box.js";
import { Layout } from "../../sim/house/layout.js";
import { boxOf } from "../../sim/house/placement.js";
import { Rays } from "../../sim/house/rays.js";
import { floorAreas } from "../../sim/house/walls.js";
import { defineScenario, Playback, type Replay, type Scenario } from "../../sim/index.js";
import {
  boundingRect,
  distanceToRect,
  growRect,
  headingOf,
  norm,
  type Point,
  type Rect,
  wrapAngle,
} from "../../sim/math.js";
import { Random } from "../../sim/random.js";

/** In metres: how near a change may be to a point in view, and how far round itself an agent notices things. */
const MARGIN = 0.6;
const ALL_ROUND = 1.1;
const PITCH = 0.25;

/** The points of the floor that were in some agent's field of view, or beside it, with no wall between. */
function pointsLookedAt(replay: Replay): Point[] {
  const { house, agents, senses } = replay.scenario;
  const layout = Layout.of(house);
  const walls = new Rays(layout.walls);
  const playback = new Playback(replay);
  const poses = new Map();
  for (let tick = 0; tick <= replay.result.ticks; tick++) {
    for (const agent of agents.keys()) {
      const { position, heading } = playback.agentAt(agent, tick);
      poses.set(`${position.map((value) => Math.round(value * 8))} ${Math.round(heading / 10)}`, [
        position[0],
        position[2],
        heading,
      ]);
    }
  }
  const [minX, minZ, maxX, maxZ] = boundingRect(layout.floor);
  const list = [...poses.values()];
  const points: Point[] = [];
  for (let x = minX + PITCH / 2; x < maxX; x += PITCH) {
    for (let z = minZ + PITCH / 2; z < maxZ; z += PITCH) {
      const isSeen = ([eyeX, eyeZ, heading]) =>
        walls.inLineOfSight(eyeX, eyeZ, x, 1.5, z) &&
        (norm(x - eyeX, z - eyeZ) < ALL_ROUND ||
          Math.abs(wrapAngle(headingOf(x - eyeX, z - eyeZ) - heading)) < senses.fieldOfView / 2 + 10);
      if (layout.isOverFloor(x, z) && list.some(isSeen)) points.push([x, z]);
    }
  }
  return points;
}

const boundsOf = ({ minX, minZ, maxX, maxZ }: Box): Rect => [minX, minZ, maxX, maxZ];
const overlap = (a: Rect, b: Rect) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

/** A stretch of one side of an area, as a rectangle from `near` to `far` metres outside it. */
function outside(area: Rect, side: number, middle: number, half: number, near: number, far: number): Rect {
  const [low, high] = [near, far].map((depth) => area[side] + (side < 2 ? -depth : depth)).sort((a, b) => a - b);
  return side % 2 === 0 ? [low, middle - half, high, middle + half] : [middle - half, low, middle + half, high];
}

/** The twin, and the kinds of change that were made. */
export function twinWhereUnseen(replay: Replay, seed: number): { twin: Scenario; changes: string[] } {
  const { scenario } = replay;
  const random = Random.of("twin", seed);
  const seen = pointsLookedAt(replay);
  // What a secret tells of an object's place counts as seen.
  const told = scenario.secrets?.flatMap(({ places = [] }) => places) ?? [];
  for (const { name, position } of scenario.objects) if (told.includes(name)) seen.push([position[0], position[2]]);
  const isHidden = (area: Rect, margin = MARGIN) => seen.every(([x, z]) => distanceToRect(x, z, area) > margin);
  const isNamed = (name: string) =>
    JSON.stringify([scenario.goal, scenario.controls, scenario.states]).includes(`"${name}"`);
  const isBare = (area: Rect) =>
    !scenario.objects.some((object) => overlap(growRect(area, 0.3), boundsOf(boxOf(object))));
  const changes: string[] = [];
  const twin = JSON.parse(JSON.stringify(scenario));
  const { house } = twin;

  house.furniture = house.furniture.filter((piece) => {
    const area = boundsOf(boxOf(piece));
    const goes = isHidden(area) && isBare(area) && !isNamed(piece.name) && random.chance(0.5);
    if (goes) changes.push("piece removed");
    return !goes;
  });
  for (const room of scenario.house.rooms) {
    const [area] = room.areas;
    const [x, z] = [random.between(area[0], area[2]), random.between(area[1], area[3])];
    const post = growRect([x, z, x, z], 0.1);
    const isRoomy = Layout.of(scenario.house).solids.boxes.every((box) => box.distanceTo(x, z) > 0.75);
    if (isHidden(post) && isBare(post) && isRoomy) {
      house.furniture.unshift({
        name: `post_${changes.push("piece added")}`,
        class: "post",
        room: room.name,
        position: [x, 0, z],
        size: [0.2, 1, 0.2],
      });
    }
    for (const side of [0, 1, 2, 3]) {
      const along = 1 - (side % 2);
      const middle = Math.round(10 * random.between(area[along] + 0.8, area[along + 2] - 0.8)) / 10;
      const annex = outside(area, side, middle, 0.7, 0.2, 2);
      const isFree = !floorAreas(house).some((other) => overlap(other, growRect(annex, 0.19)));
      if (!isFree || !isHidden(outside(area, side, middle, 0.7, 0, 0.2))) continue;
      if (random.chance(0.5)) {
        house.rooms.find(({ name }) => name === room.name).areas.push(outside(area, side, middle, 0.7, 0, 2));
        changes.push("room enlarged");
      } else {
        const name = `annex_${changes.push("room added")}`;
        house.rooms.unshift({ name, type: "pantry", areas: [annex] });
        twin.doors = [
          { name: `hatch_${changes.push("door added")}`, doorway: house.doorways.length },
          ...(twin.doors ?? []),
        ];
        house.doorways.push({ rooms: [room.name, name], area: outside(area, side, middle, 0.5, 0, 0.2) });
      }
    }
  }
  let text = JSON.stringify(twin);
  for (const { name, areas } of scenario.house.rooms) {
    if (!areas.every((area) => isHidden(area, 0.3)) || JSON.stringify(scenario.goal).includes(`"${name}"`)) continue;
    const renamed = `attic_${changes.push("room renamed")}`;
    text = text
      .replace(`"name":"${name}","type":"`, `"name":"${renamed}","type":"old_`)
      .replaceAll(`"${name}"`, `"${renamed}"`);
  }
  return { twin: defineScenario(JSON.parse(text)), changes };
}
