// Looks through a replay for bodies that overlap and objects that are lost. It skips the ticks on which nothing moves, so that
// tens of thousands of episodes can be checked.
import { Box } from "../sim/house/box.js";
import { Layout } from "../sim/house/layout.js";
import { Playback, type Replay } from "../sim/index.js";
import { distanceToRect, norm } from "../sim/math.js";
import { AGENT_ROW, OBJECT_ROW, rowsOf } from "../sim/replay/format.js";
import { AGENT_RADIUS } from "../sim/scenario/schema.js";

/** A replay keeps millimetres. */
const ROUNDING = 0.003;
const BODY = AGENT_RADIUS - ROUNDING;
/** A door's leaf is thinner than its doorway, so a body may come this far into the doorway of a closed door. */
const DOOR_RECESS = 0.1;

/** Marks each tick on which an agent, a load or a door moves. */
function activeTicks({ poses, events, result }: Replay, loads: readonly number[]): Uint8Array {
  const active = new Uint8Array(result.ticks + 1);
  active[0] = 1;
  for (const track of poses.agents) {
    for (let row = AGENT_ROW; row < track.length; row += AGENT_ROW) {
      const hasMoved = track[row + 1] !== track[row + 1 - AGENT_ROW] || track[row + 2] !== track[row + 2 - AGENT_ROW];
      if (hasMoved) active.fill(1, track[row - AGENT_ROW]!, track[row]! + 1);
    }
  }
  for (const load of loads) for (const { tick } of rowsOf(poses.objects[load]!, OBJECT_ROW)) active[tick] = 1;
  for (const { type, tick } of events) if (type === "door") active[tick] = 1;
  return active;
}

function boxOfLoad(playback: Playback, index: number, tick: number): Box {
  const { position, rotation } = playback.objectAt(index, tick);
  const [width, height, depth] = playback.replay.scenario.objects[index]!.size;
  const yaw = (2 * Math.atan2(rotation[1], rotation[3]) * 180) / Math.PI;
  return new Box(
    [position[0], position[1] - height / 2 + ROUNDING, position[2]],
    [width - 2 * ROUNDING, height, depth - 2 * ROUNDING],
    yaw,
  );
}

function overlapIn(replay: Replay, playback: Playback): string | undefined {
  const { house, agents, objects, doors = [] } = replay.scenario;
  const { solids } = Layout.of(house);
  const loads = [...objects.keys()].filter((index) =>
    agents.some(({ strength = Infinity }) => objects[index]!.mass > strength),
  );
  const loadMoves = loads.map(
    (index) => new Set(rowsOf(replay.poses.objects[index]!, OBJECT_ROW).map(({ tick }) => tick)),
  );
  const forbidden = agents.map(({ territory }) =>
    house.rooms.filter(({ name }) => territory && !territory.includes(name)),
  );
  const closed = new Set(doors.filter(({ isOpen }) => !isOpen));
  const doorEvents = replay.events.flatMap((event) => (event.type === "door" ? event : []));
  const boxes: Box[] = [];
  const active = activeTicks(replay, loads);
  for (let tick = 0; tick < active.length; tick++) {
    if (!active[tick]) continue;
    for (; doorEvents[0]?.tick === tick; doorEvents.shift()) {
      const door = doors.find(({ name }) => name === doorEvents[0]!.door)!;
      if (doorEvents[0].isOpen) closed.delete(door);
      else closed.add(door);
    }
    for (const [place, index] of loads.entries()) {
      if (tick > 0 && !loadMoves[place]!.has(tick)) continue;
      const box = boxOfLoad(playback, index, tick);
      boxes[place] = box;
      if (solids.boxes.some((solid) => solid.overlaps(box)))
        return `${objects[index]!.name} is in a wall or furniture at tick ${tick}`;
    }
    const points = agents.map((_, seat) => playback.agentAt(seat, tick).position);
    for (const [seat, { 0: x, 2: z }] of points.entries()) {
      const obstacle =
        (solids.near(x, z).some((box) => box.distanceTo(x, z) < BODY) && "a wall or furniture") ||
        (boxes.some((box) => box.distanceTo(x, z) < BODY) && "a load") ||
        (points.some((other, index) => index < seat && norm(other[0] - x, other[2] - z) < 2 * BODY) &&
          "another agent") ||
        forbidden[seat]!.find(({ areas }) => areas.some((area) => distanceToRect(x, z, area) < BODY))?.name ||
        (closed.size > 0 &&
          [...closed].find(({ doorway }) => distanceToRect(x, z, house.doorways[doorway]!.area) < BODY - DOOR_RECESS)
            ?.name);
      if (obstacle) return `${agents[seat]!.name} is in ${obstacle} at tick ${tick}`;
    }
  }
  return undefined;
}

function lostIn({ scenario, result }: Replay, playback: Playback): string | undefined {
  const layout = Layout.of(scenario.house);
  const lost = scenario.objects.find((_, index) => {
    const { position, custody } = playback.objectAt(index, result.ticks);
    return !custody && !(position[1] >= 0 && layout.isOverFloor(position[0], position[2]));
  });
  return lost && `${lost.name} ends outside the house or under the floor`;
}

/** The first fault in a replay, or undefined. */
export function faultIn(replay: Replay): string | undefined {
  const playback = new Playback(replay);
  return overlapIn(replay, playback) ?? lostIn(replay, playback);
}
