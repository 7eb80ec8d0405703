// What became of an object that the goal wanted.
import { PREDICATES } from "../../sim/goal/predicates.js";
import { FloorPlan } from "../../sim/house/floor-plan.js";
import { floorPoint, minBy } from "../../sim/math.js";
import type { Proposition } from "../../sim/scenario/schema.js";
import { wentWrong } from "./lanes.js";
import { statesInWords } from "./states.js";
import type { Story } from "./story.js";
import { supportOf } from "./whereabouts.js";
import { listed, percent } from "./words.js";

export interface Fate {
  readonly cause: string;
  readonly detail: string;
  /** The moment that shows it best. */
  readonly tick: number;
}

/** More candidates than this for one line are not followed up. */
const MOST_FATES = 3;

/** Where a loose object ended, as closely as the task cares. */
function lastPlace(story: Story, object: number): string {
  const { scenario, ticks } = story;
  const room = story.roomAt(story.playback.objectAt(object, ticks).position);
  if (scenario.goal.dropOff) return `in ${room}`;
  const within = story.within(scenario.objects[object]!.name, ticks);
  return `${within ? `inside ${within}` : `on ${supportOf(story, object, ticks)?.name ?? "the floor"}`} in ${room}`;
}

function stillCarried(story: Story, object: number): Fate | undefined {
  const { ticks, scenario } = story;
  const carrier = story.carrierOf(object, ticks);
  if (carrier < 0) return undefined;
  const { name, mind } = story.parts[carrier]!;
  const { position } = story.playback.agentAt(carrier, ticks);
  const goal = scenario.house.furniture.find((furniture) => furniture.name === scenario.goal.dropOff?.furniture);
  let detail = `${name} was in ${story.roomAt(position)}`;
  if (goal) {
    const walk = FloorPlan.of(scenario.house).distance(floorPoint(position), floorPoint(goal.position));
    const knew =
      scenario.senses.knowsFurniture || mind.hasSeenFurniture(goal.name, ticks) || mind.firstToldOf(goal.name);
    detail += Number.isFinite(walk)
      ? `, about ${Math.round(walk)} m from ${goal.name}`
      : `, with no way to ${goal.name}`;
    if (!knew) detail += ", and had not found it";
    else if (story.doing(carrier, ticks)?.skill === "Deliver") detail += " and on the way there";
  }
  return { cause: "Still carried at the end", detail: `${detail}.`, tick: ticks };
}

function leftBehind(story: Story, object: number): Fate | undefined {
  const { custody } = story.playback.objectAt(object, story.ticks);
  const outer = story.scenario.objects[custody && "container" in custody ? custody.container : object]!.name;
  const dropped = story.all("put_down").findLast((event) => event.object === outer);
  if (!dropped) return undefined;
  const what = custody ? `Left in ${outer}` : "Put down";
  const detail = `${what} by ${dropped.agent} ${lastPlace(story, object)} at tick ${dropped.tick}.`;
  return { cause: "Picked up, then left", detail, tick: dropped.tick };
}

function neverFetched(story: Story, object: number): Fate | undefined {
  const { name } = story.scenario.objects[object]!;
  const firstSight = story.parts.flatMap((part) => {
    const sighting = part.mind.sightings.get(name)?.[0];
    return sighting ? [{ part, ...sighting }] : [];
  });
  const first = minBy(firstSight, ({ tick }) => tick);
  if (!first) return undefined;
  const sentences = [`First seen by ${first.part.name} in ${first.room} at tick ${first.tick}.`];
  const unaware = story.parts.filter(({ mind }) => !mind.sightings.has(name) && !mind.firstToldOf(name));
  const untold = unaware.filter(({ heard }) => !heard.some(({ text }) => text.includes(name)));
  if (untold.length > 0)
    sentences.push(
      `Never seen by or named to ${listed(
        untold.map((part) => part.name),
        "or",
      )}.`,
    );

  const tries = story.parts
    .flatMap((part) => part.lane.map((bar) => ({ ...bar, by: part.name })))
    .filter(({ subject, skill }) => subject.split(",")[0] === name && skill !== "Talk")
    .sort((a, b) => a.until - b.until);
  const last = tries.at(-1);
  if (!last) sentences.push("Nobody tried a pick-up.");
  else if (wentWrong(last)) sentences.push(`${last.by}'s ${last.command} went wrong: ${last.outcome!.feedback}`);
  else if (last.until === story.ticks) sentences.push(`${last.by} was on the way there at the end.`);
  else sentences.push(`${last.by} set out at tick ${last.tick}, then turned to something else.`);
  return { cause: "Seen, never fetched", detail: sentences.join(" "), tick: last?.tick ?? first.tick };
}

function neverSeen(story: Story, object: number): Fate {
  const { ticks } = story;
  const room = story.roomAt(story.playback.objectAt(object, ticks).position);
  const within = story.within(story.scenario.objects[object]!.name, ticks);
  if (within && !story.all("state").some(({ thing, state }) => thing === within && state === "is_open")) {
    return { cause: "Never seen", detail: `Inside ${within} in ${room}, which nobody opened.`, tick: ticks };
  }
  const best = minBy(story.parts, ({ mind }) => -mind.shareSeen(room, ticks))!;
  const share = best.mind.shareSeen(room, ticks);
  let detail = `In ${room}, of which nobody saw even a quarter.`;
  if (share >= 1) detail = `In ${room}. ${best.name} searched that room and missed what was there.`;
  else if (share > 0)
    detail = `In ${room}, which nobody finished searching: ${best.name} saw the most, at least ${percent(share)}.`;
  return { cause: "Never seen", detail, tick: ticks };
}

export function fateOf(story: Story, object: number): Fate {
  return (
    stillCarried(story, object) ?? leftBehind(story, object) ?? neverFetched(story, object) ?? neverSeen(story, object)
  );
}

/** For a thing whose state was wanted, where it lay matters less than who knew of it. */
function stateFateOf(story: Story, name: string): Fate {
  const { parts, ticks } = story;
  const object = story.objectIndex(name);
  const seers = parts.filter(({ mind }) => mind.sightings.has(name) || mind.hasSeenFurniture(name, ticks));
  if (object >= 0 && seers.length === 0) return neverSeen(story, object);
  const states = listed(statesInWords(story.statesOf(name, ticks)));
  const cause = seers.length > 0 ? `Seen by ${listed(seers.map((part) => part.name))}` : "Never seen";
  return { cause, detail: states && `It ended ${states}.`, tick: ticks };
}

/** Whether a thing ended as a line of the goal wants it. Nearness is not judged. */
function endedWell(story: Story, name: string, { predicate, targets }: Proposition): boolean {
  const { ticks } = story;
  const object = story.objectIndex(name);
  // A state's own predicate has its name, and the other one is its opposite.
  const state = PREDICATES.get(predicate)?.state ?? predicate;
  const value = story.statesOf(name, ticks)[state];
  if (value !== undefined) return value === (state === predicate);
  if (object < 0 || story.carrierOf(object, ticks) >= 0) return false;
  const within = story.within(name, ticks);
  const on = within ? undefined : supportOf(story, object, ticks)?.name;
  if (predicate === "is_on_floor") return !within && !on;
  const room = story.roomAt(story.playback.objectAt(object, ticks).position);
  const places = new Map([
    ["is_on_top", on],
    ["is_inside", within],
    ["is_in_room", room],
  ]);
  return targets.includes(places.get(predicate) ?? "");
}

/** What became of the things that kept a line of the goal from being met. */
export function fatesIn(story: Story, line: number): (Fate & { name: string })[] {
  const proposition = story.scenario.goal.propositions[line];
  if (!proposition) return [];
  const { predicate, targets, groups } = proposition;
  const isOfState = targets.length === 0 && !groups && predicate !== "is_on_floor";
  const astray = story.goal[line]!.subjects.filter(
    (name) => (isOfState || story.wanted.has(name)) && !endedWell(story, name, proposition),
  );
  // A landmark need not be fetched, only found.
  const unfound = targets.filter(
    (name) => story.wanted.has(name) && story.parts.every(({ mind }) => !mind.sightings.has(name)),
  );
  return [...new Set([...astray, ...unfound])]
    .slice(0, MOST_FATES)
    .map((name) => ({ name, ...(isOfState ? stateFateOf(story, name) : fateOf(story, story.objectIndex(name))) }));
}
