// Judges in hindsight which of an episode's events brought the team nearer to its goal.
import { usesCooperation } from "../../sim/cooperation.js";
import type { Replay } from "../../sim/replay/format.js";
import { actorsOf } from "../analyst/trace-index.js";
import { groupBy } from "../statistics.js";

type Event = Replay["events"][number];
/** `tidying` undoes a mistake, as by putting down a thing that was never needed. It is no gain, and not the mistake itself. */
export type Worth = "gain" | "tidying" | "nothing" | "harm";

export interface Contribution {
  readonly tick: number;
  readonly worth: Worth;
}

/** A placed object may count for the goal only once it has settled, which takes up to this long. */
const SETTLING_TICKS = 30;

function thingOf(event: Event): string | undefined {
  return "object" in event ? event.object : "thing" in event ? event.thing : undefined;
}

/** The things that each part of the goal is about. */
const thingsByPart = ({ scenario }: Replay): string[][] =>
  scenario.goal.propositions.map(({ objects, groups = [] }) => [...objects, ...groups.flatMap((each) => each.objects)]);

/** When more (1) or fewer (-1) objects came to meet a part of the goal, with the things that the part is about. */
function changesOf(replay: Replay): { tick: number; sign: number; things: readonly string[] }[] {
  const parts = thingsByPart(replay);
  let before: readonly number[] = [];
  return replay.events.flatMap((event) => {
    if (event.type !== "progress") return [];
    const [earlier, now] = [before, event.satisfied];
    before = now;
    return parts.flatMap((things, part) => {
      const sign = Math.sign(now[part]! - (earlier[part] ?? 0));
      return sign === 0 ? [] : { tick: event.tick, sign, things };
    });
  });
}

/** The goal's things, and the containers and furniture that one of them was put into. */
function neededIn(replay: Replay): Set<string> {
  const needed = new Set(thingsByPart(replay).flat());
  for (const event of replay.events) {
    const holder = event.type === "put_in" ? event.container : event.type === "put_down" ? event.within : undefined;
    if (holder !== undefined && needed.has(thingOf(event)!)) needed.add(holder);
  }
  return needed;
}

function judgeEvents(replay: Replay): Map<Event, Worth | undefined> {
  const [changes, needed, parts] = [changesOf(replay), neededIn(replay), thingsByPart(replay)];
  const atEnd = replay.events.findLast((event) => event.type === "progress")?.satisfied ?? [];
  const metAtEnd = new Set(
    replay.scenario.goal.propositions.flatMap(({ number }, part) => (atEnd[part]! >= number ? parts[part]! : [])),
  );
  const isCooperative = usesCooperation(replay.scenario);

  /** `later` are the same thing's later events. */
  const worthOf = (event: Event, thing: string, later: readonly Event[]): Worth | undefined => {
    const until = Math.min(event.tick + SETTLING_TICKS, Math.max(event.tick, (later[0]?.tick ?? Infinity) - 1));
    const change = changes.find(({ tick, things }) => tick >= event.tick && tick <= until && things.includes(thing));
    if (event.type === "delivered") return "gain";
    if (change) return change.sign > 0 ? "gain" : "harm";
    // Opening anything else is a search, which is judged by what it shows.
    if (event.type === "state" && event.state === "is_open" && event.value)
      return needed.has(thing) ? "gain" : undefined;
    if (!needed.has(thing)) return event.type === "put_down" ? "tidying" : "nothing";
    const isLastWord = (isUndoneBy: (next: Event) => boolean): boolean =>
      !later.some(isUndoneBy) && metAtEnd.has(thing);
    switch (event.type) {
      case "put_down": {
        const taker = later.find(({ type }) => type === "pick_up");
        const isHandedOver = isCooperative && taker !== undefined && !actorsOf(taker).includes(event.agent);
        return isHandedOver || isLastWord((next) => next === taker) ? "gain" : "nothing";
      }
      case "state":
        return isLastWord((next) => next.type === "state" && next.state === event.state) ? "gain" : "nothing";
      case "grip": {
        const hasArrived = replay.events.some(
          (other) => other.type === "set_down" && !other.isDropped && other.tick === event.tick,
        );
        return event.isHolding || hasArrived ? "gain" : "nothing";
      }
      default:
        return "gain";
    }
  };

  const worths = new Map<Event, Worth | undefined>();
  for (const [thing, events] of groupBy(replay.events, thingOf)) {
    events.forEach((event, place) => {
      if (thing !== undefined) worths.set(event, worthOf(event, thing, events.slice(place + 1)));
      else if (event.type === "door" && event.isOpen) worths.set(event, "gain");
    });
  }
  return worths;
}

export interface SeatContributions {
  /** What the seat changed. */
  readonly deeds: readonly Contribution[];
  /** The ticks at which it first saw something that nobody had seen, or one of the goal's things that it went on to handle. */
  readonly sights: readonly number[];
}

export function contributionsOf(replay: Replay): SeatContributions[] {
  const worths = [...judgeEvents(replay)];
  const goalThings = new Set(thingsByPart(replay).flat());
  const firstSights = replay.beliefs.map(
    ({ objects, furniture, rooms }) =>
      new Map([...objects, ...furniture, ...rooms].toReversed().map(({ name, tick }) => [name, tick])),
  );
  return replay.scenario.agents.map(({ name: agent }, seat) => {
    const own = worths.filter(([event]) => actorsOf(event).includes(agent));
    const handled = new Set(own.map(([event]) => thingOf(event)));
    const isFirst = ([name, tick]: [string, number]): boolean =>
      firstSights.every((other) => (other.get(name) ?? Infinity) >= tick);
    const sights = [...firstSights[seat]!].filter(
      (sight) => isFirst(sight) || (goalThings.has(sight[0]) && handled.has(sight[0])),
    );
    return {
      deeds: own.flatMap(([{ tick }, worth]) => (worth ? { tick, worth } : [])),
      sights: sights.map(([, tick]) => tick),
    };
  });
}
