// What must hold of every episode. Each checker reads a replay, and returns the first fault that it finds.
import { type Observation, Playback } from "../../sim/index.js";
import type { Vector } from "../../sim/math.js";
import { AGENT_HEIGHT, AGENT_RADIUS, EYE_HEIGHT } from "../../sim/scenario/schema.js";
import { floorGap, gapTo, isInSolid, isOverFloor, pointsAlong } from "./geometry.js";
import type { Played } from "./play.js";

export type Checker = (played: Played) => string | undefined;

/** A replay keeps millimetres. */
const ROUNDING = 0.002;
const BODY = AGENT_RADIUS - ROUNDING;
const RIM = Array.from({ length: 24 }, (_, i) => [Math.sin((i * Math.PI) / 12), Math.cos((i * Math.PI) / 12)] as const);

function firstOf<Item>(items: Iterable<Item>, fault: (item: Item, index: number) => string | false | undefined) {
  let index = 0;
  for (const item of items) {
    const found = fault(item, index++);
    if (found) return found;
  }
  return undefined;
}

const ticksOf = ({ replay }: Played): number[] => Array.from({ length: replay.result.ticks + 1 }, (_, tick) => tick);

/** Tries every agent at every tick. */
function ofAgents(fault: (played: Played, playback: Playback, seat: number, tick: number) => string | false): Checker {
  return (played) => {
    const playback = new Playback(played.replay);
    return firstOf(ticksOf(played), (tick) =>
      firstOf(played.replay.scenario.agents, ({ name }, seat) => {
        const found = fault(played, playback, seat, tick);
        return found && `${name} ${found} at tick ${tick}`;
      }),
    );
  };
}

const outOfWalls = ofAgents(({ replay }, playback, seat, tick) => {
  const [x, , z] = playback.agentAt(seat, tick).position;
  return RIM.some(([dx, dz]) => !isOverFloor(replay.scenario.house, x + BODY * dx, z + BODY * dz)) && "is in a wall";
});

const outOfFurniture = ofAgents(({ replay }, playback, seat, tick) => {
  const [x, , z] = playback.agentAt(seat, tick).position;
  const { furniture } = replay.scenario.house;
  const hit = furniture.find((piece) => piece.solid && piece.position[1] < AGENT_HEIGHT && gapTo(piece, x, z) < BODY);
  return hit !== undefined && `is in ${hit.name}`;
});

const outOfEachOther = ofAgents(({ replay }, playback, seat, tick) => {
  const { position } = playback.agentAt(seat, tick);
  const before = replay.scenario.agents.slice(0, seat);
  const hit = before.find((_, other) => floorGap(playback.agentAt(other, tick).position, position) < 2 * BODY);
  return hit !== undefined && `is in ${hit.name}`;
});

const withinSpeed = ofAgents(({ replay }, playback, seat, tick) => {
  const { walkSpeed, turnSpeed } = replay.scenario.costs;
  const [before, now] = [playback.agentAt(seat, tick - 1), playback.agentAt(seat, tick)];
  const turn = Math.abs(now.heading - before.heading);
  if (Math.min(turn, 360 - turn) > turnSpeed + 0.11) return "turns too fast";
  return floorGap(before.position, now.position) > walkSpeed + ROUNDING && "moves too fast";
});

/** An object's centre stays in open space, and while it is loose so does the line from each place to the next. */
const objectsInHouse: Checker = (played) => {
  const { house, objects } = played.replay.scenario;
  const playback = new Playback(played.replay);
  const ticks = ticksOf(played);
  return firstOf(objects, ({ name }, index) => {
    let last = playback.objectAt(index, 0);
    return firstOf(ticks, (tick) => {
      const [before, now] = [last, playback.objectAt(index, tick)];
      last = now;
      if (tick > 0 && now.position.every((value, axis) => value === before.position[axis])) return false;
      const trail = before.custody || now.custody ? [] : pointsAlong(before.position, now.position, 0.02);
      const isAstray =
        now.position[1] < 0 ||
        isInSolid(house, now.position, ROUNDING) ||
        trail.some(([x, , z]) => !isOverFloor(house, x, z, 0.04));
      if (!isAstray) return false;
      const isShelved = played.replay.events.some(
        (event) => event.type === "put_down" && event.object === name && event.tick === tick && event.within,
      );
      return !isShelved && `${name} is in or through a solid at tick ${tick}`;
    });
  });
};

/** Keeps its own books of who has what, from the events, and holds each agent's view of its hands against them. */
const inOnePlace: Checker = ({ replay: { events, scenario }, observations }) => {
  const keepers = new Map<string, string>();
  const keptBy = (keeper: string): string[] => [...keepers].filter(([, by]) => by === keeper).map(([name]) => name);
  const room = new Map([
    ...scenario.objects.map(({ name, capacity }) => [name, capacity] as const),
    ...scenario.agents.map(({ name, hands }) => [name, hands] as const),
  ]);
  const history = [...events, ...observations].sort((a, b) => a.tick - b.tick);
  return firstOf(history, (item) => {
    if ("self" in item) {
      const hands = item.self.hands.filter((held) => held !== null).sort();
      const isOdd = hands.join() !== keptBy(item.self.name).sort().join();
      return isOdd && `${item.self.name} holds ${hands} at tick ${item.tick}`;
    }
    if (item.type !== "pick_up" && item.type !== "give" && item.type !== "put_in" && item.type !== "put_down")
      return false;
    const keeper = keepers.get(item.object);
    if (keeper !== (item.type === "pick_up" ? undefined : item.agent)) {
      return `${item.object} is with ${keeper} at its ${item.type} at tick ${item.tick}`;
    }
    if (item.type === "put_down") return void keepers.delete(item.object);
    const next = item.type === "pick_up" ? item.agent : item.type === "give" ? item.to : item.container;
    keepers.set(item.object, next);
    return keptBy(next).length > room.get(next)! && `${next} holds too much at tick ${item.tick}`;
  });
};

const commandsCostTicks: Checker = ({ replay: { events, decisions, result } }) => {
  const results = events.filter((event) => event.type === "result");
  const counted = decisions.filter(
    ({ command, wake }) =>
      wake.includes("result") || wake.includes("start") || !/^\s*Continue\s*\[\s*\]\s*$/.test(command),
  );
  if (counted.length !== result.decisions || results.length !== counted.length) return "decisions are miscounted";
  return firstOf(results, ({ tick, since, command }) => tick <= since && `${command} was free at tick ${tick}`);
};

/** Whether a point is in an agent's cone, with nothing solid on the line. It errs towards yes by a centimetre. */
function isInView(playback: Playback, seat: number, tick: number, point: Vector): boolean {
  const { senses, house } = playback.replay.scenario;
  const { position, heading } = playback.agentAt(seat, tick);
  const distance = floorGap(position, point);
  const bearing = (Math.atan2(point[0] - position[0], point[2] - position[2]) * 180) / Math.PI;
  const off = Math.abs(((bearing - heading + 540) % 360) - 180);
  if (distance > (senses.sightRange ?? Infinity) + 0.01) return false;
  if (distance > 0.31 && off > senses.fieldOfView / 2 + 1) return false;
  const line = pointsAlong([position[0], EYE_HEIGHT, position[2]], point, 0.05);
  return !line.some((each) => isInSolid(house, each, 0.01));
}

/** What an agent looks for is the middle of an object's top, or else whoever carries it. */
function couldSee(playback: Playback, seat: number, tick: number, index: number): boolean {
  const { position, rotation, custody } = playback.objectAt(index, tick);
  if (custody && "container" in custody) return couldSee(playback, seat, tick, custody.container);
  if (custody) {
    const [x, , z] = playback.agentAt(custody.holder, tick).position;
    return custody.holder === seat || isInView(playback, seat, tick, [x, EYE_HEIGHT, z]);
  }
  const { size, shape } = playback.replay.scenario.objects[index]!;
  const [x, y, z, w] = rotation;
  const upright = [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)];
  const height = shape === "ball" ? size[1] : upright.reduce((sum, part, i) => sum + Math.abs(part) * size[i]!, 0);
  return isInView(playback, seat, tick, [position[0], position[1] + height / 2 + 0.02, position[2]]);
}

const onlyWhatWasSeen: Checker = ({ replay, observations }) => {
  const playback = new Playback(replay);
  const { agents, objects } = replay.scenario;
  const handled = (agent: string, object: string, tick: number): boolean =>
    replay.events.some((event) => {
      if (event.type === "give")
        return [event.agent, event.to].includes(agent) && event.object === object && tick === event.tick;
      if (event.type !== "put_down" && event.type !== "pick_up") return false;
      const follows = event.type === "put_down" ? replay.scenario.costs.putDown : 0;
      return event.agent === agent && event.object === object && tick >= event.tick && tick <= event.tick + follows;
    });
  const checked = new Set<string>();
  return firstOf(observations, (observation) => {
    const { self, tick } = observation;
    const seat = agents.findIndex(({ name }) => name === self.name);
    if (agents[seat]!.sight === "full") return false;
    const partner = observation.partners.find(
      ({ position: [x, z] }) => !isInView(playback, seat, tick, [x, EYE_HEIGHT, z]),
    );
    if (partner) return `${self.name} knows where ${partner.name} is at tick ${tick}`;
    const sighting = observation.objects.find(({ name, tick: when, missing, inside }) => {
      const key = `${seat} ${name} ${when}`;
      if (missing || checked.has(key)) return false;
      checked.add(key);
      const index = objects.findIndex((object) => object.name === name);
      // A skill may look before the others have moved on that tick.
      const wasSeen = [when, when - 1].some((at) => at >= 0 && couldSee(playback, seat, at, index));
      return !wasSeen && !handled(self.name, inside ?? name, when);
    });
    return sighting && `${self.name} knows of ${sighting.name}, which it could not see at tick ${sighting.tick}`;
  });
};

/** The text that an agent or its partners wrote is theirs, and may hold any name. */
function ownWords({ briefing, options, self, partners, objects }: Observation): string {
  return JSON.stringify([briefing.goal, options, self, partners, objects.map(({ inside }) => inside)]);
}

const noUnseenNames: Checker = ({ replay, observations }) =>
  firstOf(observations, (observation) => {
    const known = new Set(observation.objects.map(({ name }) => name));
    const words = new Set(ownWords(observation).split(/["[\]]|, ?/));
    const leaked = replay.scenario.objects.find(
      ({ name, class: kind }) => name !== kind && !known.has(name) && words.has(name),
    );
    return leaked && `${observation.self.name} is told of ${leaked.name} at tick ${observation.tick}`;
  });

const guidanceByTrack: Checker = ({ replay: { track }, observations }) =>
  firstOf(observations, (observation) => {
    const given = ["options" in observation, "goal" in observation.briefing];
    return given.includes(track === "open") && `the ${track} track is wrongly guided at tick ${observation.tick}`;
  });

export const INVARIANTS = {
  outOfWalls,
  outOfFurniture,
  outOfEachOther,
  withinSpeed,
  objectsInHouse,
  inOnePlace,
  commandsCostTicks,
  onlyWhatWasSeen,
  noUnseenNames,
  guidanceByTrack,
} satisfies Record<string, Checker>;

export const faultsOf = (played: Played): string[] => Object.values(INVARIANTS).flatMap((check) => check(played) ?? []);
