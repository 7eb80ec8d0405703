import { type Quaternion, type Vector, wrapAngle, yawRotation } from "../math.js";
import { handPosition, slotPosition } from "../world/pose.js";
import { AGENT_ROW, OBJECT_ROW, type Replay } from "./format.js";

export interface AgentPose {
  /** The position of the agent's feet. */
  readonly position: Vector;
  readonly heading: number;
}

/** Where an object is kept: in an agent's hand, in a slot of a container, or neither. Both go by index. */
export type Custody =
  { readonly holder: number; readonly hand: number } | { readonly container: number; readonly slot: number } | null;

export interface ObjectPose {
  /** The position of the object's centre. */
  readonly position: Vector;
  readonly rotation: Quaternion;
  readonly custody: Custody;
}

/** The last of `count` entries, in order of tick, that is at or before `tick`; −1 if there is none. */
export function lastAtOrBefore(count: number, tickAt: (index: number) => number, tick: number): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (tickAt(middle) <= tick) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Reads poses from a replay at any tick, whole or not, by binary search and without simulating. */
export class Playback {
  private readonly custodies: { tick: number; custody: Custody }[][];

  constructor(readonly replay: Replay) {
    const { agents, objects } = replay.scenario;
    const objectIndex = new Map(objects.map(({ name }, index) => [name, index]));
    const slots = objects.map((): (string | null)[] => []);
    this.custodies = objects.map(() => []);
    for (const event of replay.events) {
      if (event.type !== "pick_up" && event.type !== "give" && event.type !== "put_in" && event.type !== "put_down")
        continue;
      const changes = this.custodies[objectIndex.get(event.object)!]!;
      const before = changes.at(-1)?.custody;
      if (before && "container" in before) slots[before.container]![before.slot] = null;
      let custody: Custody = null;
      if (event.type === "pick_up" || event.type === "give") {
        const holder = event.type === "give" ? event.to : event.agent;
        custody = { holder: agents.findIndex(({ name }) => name === holder), hand: event.hand };
      } else if (event.type === "put_in") {
        const container = objectIndex.get(event.container)!;
        const contents = slots[container]!;
        const slot = contents.includes(null) ? contents.indexOf(null) : contents.length;
        contents[slot] = event.object;
        custody = { container, slot };
      }
      changes.push({ tick: event.tick, custody });
    }
  }

  agentAt(agent: number, tick: number): AgentPose {
    const track = this.replay.poses.agents[agent]!;
    const count = track.length / AGENT_ROW;
    const row = Math.max(
      0,
      lastAtOrBefore(count, (index) => track[index * AGENT_ROW]!, tick),
    );
    const [from, to] = [row * AGENT_ROW, Math.min(row + 1, count - 1) * AGENT_ROW];
    const share = track[to]! > track[from]! ? Math.max(0, tick - track[from]!) / (track[to]! - track[from]!) : 0;
    const value = (column: number): number =>
      track[from + column]! + share * (track[to + column]! - track[from + column]!);
    return { position: [value(1), 0, value(2)], heading: wrapAngle(value(3)) };
  }

  objectAt(object: number, tick: number): ObjectPose {
    const custody = this.custodyAt(object, tick);
    if (!custody || "holder" in custody) return this.outermostAt(object, tick);
    const { position, rotation } = this.outermostAt(custody.container, tick);
    return { position: slotPosition(position, custody.slot), rotation, custody };
  }

  private custodyAt(object: number, tick: number): Custody {
    const changes = this.custodies[object]!;
    return changes[lastAtOrBefore(changes.length, (index) => changes[index]!.tick, tick)]?.custody ?? null;
  }

  private outermostAt(object: number, tick: number): ObjectPose {
    const custody = this.custodyAt(object, tick);
    if (custody && "holder" in custody) {
      const { position, heading } = this.agentAt(custody.holder, tick);
      const inHand = handPosition(position[0], position[2], heading, custody.hand);
      return { position: inHand, rotation: yawRotation(heading), custody };
    }
    const track = this.replay.poses.objects[object]!;
    const row = lastAtOrBefore(track.length / OBJECT_ROW, (index) => track[index * OBJECT_ROW]!, tick);
    if (row < 0) {
      const { position, size, yaw } = this.replay.scenario.objects[object]!;
      return { position: [position[0], position[1] + size[1] / 2, position[2]], rotation: yawRotation(yaw), custody };
    }
    const at = (column: number): number => track[row * OBJECT_ROW + column]!;
    return { position: [at(1), at(2), at(3)], rotation: [at(4), at(5), at(6), at(7)], custody };
  }
}
