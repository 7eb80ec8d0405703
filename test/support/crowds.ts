// Situations in which agents must get past one another, and a judge of whether they did.
import { Layout } from "../../sim/house/layout.js";
import { type House, Playback, type Replay, type Scenario } from "../../sim/index.js";
import { distanceBetween, floorPoint, growRect, type Point, type Rect } from "../../sim/math.js";
import type { Random } from "../../sim/random.js";
import { flat, NAMES, type Sketch, scenarioOf, thing } from "./build.js";
import { eventsOf, type Scripts } from "./play.js";

export interface Crowd {
  scenario: Scenario;
  scripts: Scripts;
}

/** Several times what the longest of these walks takes alone. */
const TICKS = 3000;
const KITCHEN: Rect = [0.5, 0.3, 3.7, 2.7];
const NOOK: Rect = [-2.3, 0.85, 0, 1.15];

const houses = new Map<string, House>();
function flatWith(width: number, length: number): House {
  const key = `${width} ${length}`;
  if (!houses.has(key)) houses.set(key, flat({ width, length }));
  return houses.get(key)!;
}

/** A place to stand in each area, clear of one another. An area with no room left is widened. */
function placesIn(house: House, areas: readonly Rect[], random: Random): Point[] {
  const places: Point[] = [];
  for (const area of areas) {
    for (let tries = 0; ; tries++) {
      const [minX, minZ, maxX, maxZ] = growRect(area, Math.floor(tries / 30) / 10);
      const place: Point = [
        Math.round(random.between(minX, maxX) * 100) / 100,
        Math.round(random.between(minZ, maxZ) * 100) / 100,
      ];
      if (!Layout.of(house).canStandAt(place) || places.some((other) => distanceBetween(other, place) < 0.45)) continue;
      places.push(place);
      break;
    }
  }
  return places;
}

function crowd(house: House, starts: readonly Rect[], scripts: string[][], random: Random, more: Sketch = {}): Crowd {
  const agents = placesIn(house, starts, random).map((position) => ({
    position,
    heading: random.integer(-180, 180),
    sight: "full" as const,
  }));
  return {
    scenario: scenarioOf({ house, agents, limits: { ticks: TICKS }, ...more }),
    scripts: Object.fromEntries(scripts.map((script, seat) => [NAMES[seat], script])),
  };
}

const walksTo = (house: House, goals: readonly Rect[], random: Random): string[][] =>
  placesIn(house, goals, random).map(([x, z]) => [`WalkTo[${x}, ${z}]`]);
const seats = (count: number): number[] => Array.from({ length: count }, (_, seat) => seat);
const idling = (random: Random): string[] => (random.chance(0.5) ? [] : seats(20).map(() => "Wait[]"));

/** Half of the agents go east and half west, from close by. The first `idlers` stand in the way between the rooms. */
function crossing(count: number, random: Random, length: number, idlers = 0, more?: Sketch): Crowd {
  const house = flatWith(random.pick([0.6, 0.7, 0.8, 0.9, 1]), length);
  const east = 4 + length;
  const inside = Math.max(0, length / 2 - 0.2);
  const mouths: Rect[] = [
    [3.2, 1.6, 3.8 + inside, 2.4],
    [east + 0.2 - inside, 1.6, east + 0.8, 2.4],
  ];
  const beyond: Rect[] = [
    [east + 1.5, 0.5, east + 3.5, 3.5],
    [0.5, 0.3, 2.5, 2.7],
  ];
  const starts = seats(count).map((seat): Rect => (seat < idlers ? [4, 1.95, east, 2.05] : mouths[seat % 2]!));
  const walks = walksTo(
    house,
    seats(count).map((seat) => beyond[seat % 2]!),
    random,
  );
  return crowd(
    house,
    starts,
    walks.map((walk, seat) => (seat < idlers ? idling(random) : walk)),
    random,
    more,
  );
}

function clutter(random: Random): Sketch {
  const objects = seats(random.integer(3, 8)).map((index) => {
    const side = random.between(0.08, 0.35);
    const position = [random.between(3.8, 4.4), 0.4 * Math.floor(index / 2), 1.88 + 0.24 * (index % 2)] as const;
    const shape = random.pick(["box", "box", "ball"] as const);
    return thing(`box_${index}`, position, { size: [side, side, side], shape, mass: random.pick([0.1, 1, 5]) });
  });
  return { objects };
}

export const CROWDS: Readonly<Record<string, (count: number, random: Random) => Crowd>> = {
  "meet in a doorway": (count, random) => crossing(count, random, 0.2),
  "meet in a corridor": (count, random) => crossing(count, random, random.pick([2, 5])),
  "pass idlers in a doorway": (count, random) => crossing(count, random, 0.2, random.integer(1, count - 1)),
  "pass idlers in a corridor": (count, random) => crossing(count, random, 3, random.integer(1, count - 1)),
  "meet in a cluttered doorway": (count, random) => crossing(count, random, 0.2, 0, clutter(random)),
  "leave a dead end past idlers": (count, random) => {
    const house = flatWith(0.9, 0.2);
    const starts = seats(count).map((seat): Rect => (seat === 0 ? [-2.3, 0.9, -2, 1.1] : [-1.6, 0.85, 0.2, 1.15]));
    const scripts = [...walksTo(house, [[5, 0.5, 7, 3.5]], random), ...seats(count - 1).map(() => idling(random))];
    return crowd(house, starts, scripts, random);
  },
  "fetch from a dead end with idlers in it": (count, random) => {
    const starts = seats(count).map((seat) => (seat === 0 ? KITCHEN : NOOK));
    const scripts = [["Grasp[apple]", "Deliver[]"], ...seats(count - 1).map(() => idling(random))];
    return crowd(flatWith(0.9, 0.2), starts, scripts, random, { objects: [thing("apple", [-2.42, 0, 1])] });
  },
  "all go for one object in a dead end, and leave": (count, random) => {
    const scripts = seats(count).map(() => ["Navigate[apple]", "Grasp[apple]", "Navigate[bedroom]"]);
    const objects = [thing("apple", [-2.42, 0, 1])];
    return crowd(
      flatWith(0.9, 0.2),
      seats(count).map(() => KITCHEN),
      scripts,
      random,
      { objects },
    );
  },
  "all deliver, and come back": (count, random) => {
    const objects = seats(count + 1).map((seat) => thing(`apple_${seat}`, [0.6 + 0.2 * seat, 0.7, 3.2]));
    const scripts = seats(count).map((seat) => [`Grasp[apple_${seat}]`, "Deliver[]", "Explore[kitchen]"]);
    return crowd(
      flatWith(0.7, 0.2),
      seats(count).map(() => KITCHEN),
      scripts,
      random,
      { objects },
    );
  },
};

/** Agents start on both sides of one doorway of any house, and walk to the other side. Some may stand in it instead. */
export function meetingIn({ house, goal, objects }: Scenario, count: number, random: Random): Crowd {
  const [minX, minZ, maxX, maxZ] = random.pick(house.doorways).area;
  const [x, z] = [(minX + maxX) / 2, (minZ + maxZ) / 2];
  const [dx, dz] = maxX - minX < maxZ - minZ ? [1, 0] : [0, 1];
  const at = (along: number): Rect => growRect([x + dx * along, z + dz * along, x + dx * along, z + dz * along], 0.2);
  const idlers = random.chance(0.3) ? 1 : 0;
  const starts = seats(count).map((seat) => at(seat < idlers ? 0 : seat % 2 ? 0.7 : -0.7));
  const walks = walksTo(
    house,
    seats(count).map((seat) => at(seat % 2 ? -1.5 : 1.5)),
    random,
  );
  const scripts = walks.map((walk, seat) => (seat < idlers ? idling(random) : walk));
  return crowd(house, starts, scripts, random, { objects, goal });
}

/** `blocked` for each command that gave up, `short` for a walk that claimed to arrive, `livelock` if time ran out. */
export function jamsIn(replay: Replay): string[] {
  const playback = new Playback(replay);
  const jams = eventsOf(replay, "result").flatMap(({ code, command, agent, tick }) => {
    if (code === "blocked" || code === "out_of_reach") return [code];
    if (code !== "ok" || !command.startsWith("WalkTo")) return [];
    const seat = replay.scenario.agents.findIndex(({ name }) => name === agent);
    const goal: Point = JSON.parse(command.slice("WalkTo".length));
    // A walk ends beside whatever is on the very spot, which may be a large basket.
    return distanceBetween(floorPoint(playback.agentAt(seat, tick).position), goal) > 1.5 ? ["short"] : [];
  });
  return replay.result.reason === "deadline" ? [...jams, "livelock"] : jams;
}
