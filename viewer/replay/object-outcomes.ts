// Describes what happened to each object that the goal needed and did not get.
import type { GoalFailure } from "../../sim/goal/explain.js";
import { FloorPlan } from "../../sim/house/floor-plan.js";
import { floorPoint, minBy } from "../../sim/math.js";
import { listed, percent } from "../common/text.js";
import { wentWrong } from "./command-spans.js";
import { containerInWords, supportOf } from "./locations.js";
import { statesInWords } from "./states.js";
import type { EventOf, ReplayTimeline } from "./timeline.js";

export interface ObjectOutcome {
  readonly cause: string;
  readonly detail: string;
  /** The tick to which a click on this outcome seeks. */
  readonly tick: number;
}

/** The most objects described for one proposition, so that a long list of alternatives stays readable. */
const MAX_OUTCOMES = 3;

/** Where an object ended: its room in a transport task, and its furniture as well in any other. */
function lastPlace(timeline: ReplayTimeline, object: number): string {
  const { scenario, ticks } = timeline;
  const room = timeline.roomAt(timeline.playback.objectAt(object, ticks).position);
  if (scenario.goal.dropOff) return `in ${room}`;
  const within = timeline.within(scenario.objects[object]!.name, ticks);
  return `${within ? `inside ${within}` : `on ${supportOf(timeline, object, ticks)?.name ?? "the floor"}`} in ${room}`;
}

function stillCarried(timeline: ReplayTimeline, object: number): ObjectOutcome | undefined {
  const { ticks, scenario } = timeline;
  const carrier = timeline.carrierOf(object, ticks);
  const bearers = timeline
    .bearersOf(scenario.objects[object]!.name, ticks)
    .map((agent) => scenario.agents[agent]!.name);
  if (bearers.length > 0) {
    const room = timeline.roomAt(timeline.playback.objectAt(object, ticks).position);
    return { cause: "Still held at the end", detail: `${listed(bearers)} had hold of it in ${room}.`, tick: ticks };
  }
  if (carrier < 0) return undefined;
  const { name, beliefs } = timeline.agents[carrier]!;
  const { position } = timeline.playback.agentAt(carrier, ticks);
  const goal = scenario.house.furniture.find((furniture) => furniture.name === scenario.goal.dropOff?.furniture);
  let detail = `${name} was in ${timeline.roomAt(position)}`;
  const container = timeline.containerOf(object, ticks);
  if (container?.receptacle) detail += `, with it ${containerInWords(container)}`;
  if (goal) {
    const walk = FloorPlan.of(scenario.house).distance(floorPoint(position), floorPoint(goal.position));
    const knew = timeline.knowsFurniture(carrier, goal.name, ticks) || beliefs.firstToldOf(goal.name);
    detail += Number.isFinite(walk)
      ? `, about ${Math.round(walk)} m from ${goal.name}`
      : `, with no way to ${goal.name}`;
    if (!knew) detail += ", and had not found it";
    else if (timeline.doing(carrier, ticks)?.skill === "Deliver") detail += " and on the way there";
  }
  return { cause: "Still carried at the end", detail: `${detail}.`, tick: ticks };
}

function leftBehind(timeline: ReplayTimeline, object: number): ObjectOutcome | undefined {
  const { name } = timeline.scenario.objects[object]!;
  const container = timeline.containerOf(object, timeline.ticks);
  // The last move was to put down the object or its container, or to put it in a receptacle where that stood.
  const dropped = timeline.replay.events.findLast(
    (event): event is EventOf<"put_down" | "put_in" | "set_down"> =>
      (event.type === "put_down" && event.object === (container?.name ?? name)) ||
      ((event.type === "put_in" || event.type === "set_down") && event.object === name),
  );
  if (!dropped) return undefined;
  if (dropped.type === "set_down") {
    const detail = `${dropped.isDropped ? "Dropped" : "Set down"} ${lastPlace(timeline, object)} at tick ${dropped.tick}.`;
    return { cause: "Lifted, then left", detail, tick: dropped.tick };
  }
  const what = container ? `Left ${containerInWords(container)}` : "Put down";
  const detail = `${what} by ${dropped.agent} ${lastPlace(timeline, object)} at tick ${dropped.tick}.`;
  return { cause: "Picked up, then left", detail, tick: dropped.tick };
}

function neverFetched(timeline: ReplayTimeline, object: number): ObjectOutcome | undefined {
  const { name } = timeline.scenario.objects[object]!;
  const firstSight = timeline.agents.flatMap((agent) => {
    const sighting = agent.beliefs.sightings.get(name)?.[0];
    return sighting ? [{ agent, ...sighting }] : [];
  });
  const first = minBy(firstSight, ({ tick }) => tick);
  if (!first) return undefined;
  const sentences = [`First seen by ${first.agent.name} in ${first.room} at tick ${first.tick}.`];
  const unaware = timeline.agents.filter(({ beliefs }) => !beliefs.sightings.has(name) && !beliefs.firstToldOf(name));
  const untold = unaware.filter(({ heard }) => !heard.some(({ text }) => text.includes(name)));
  if (untold.length > 0)
    sentences.push(
      `Never seen by or named to ${listed(
        untold.map((agent) => agent.name),
        "or",
      )}.`,
    );

  const tries = timeline.agents
    .flatMap((agent) => agent.lane.map((bar) => ({ ...bar, by: agent.name })))
    .filter(({ subject, skill }) => subject.split(",")[0] === name && skill !== "Talk")
    .sort((a, b) => a.until - b.until);
  const last = tries.at(-1);
  if (!last) sentences.push("Nobody tried a pick-up.");
  else if (wentWrong(last)) sentences.push(`${last.by}'s ${last.command} went wrong: ${last.outcome!.feedback}`);
  else if (last.until === timeline.ticks) sentences.push(`${last.by} was on the way there at the end.`);
  else sentences.push(`${last.by} set out at tick ${last.tick}, then turned to something else.`);
  return { cause: "Seen, never fetched", detail: sentences.join(" "), tick: last?.tick ?? first.tick };
}

function neverSeen(timeline: ReplayTimeline, object: number): ObjectOutcome {
  const { ticks } = timeline;
  const room = timeline.roomAt(timeline.playback.objectAt(object, ticks).position);
  const within = timeline.within(timeline.scenario.objects[object]!.name, ticks);
  if (within && !timeline.all("state").some(({ thing, state }) => thing === within && state === "is_open")) {
    return { cause: "Never seen", detail: `Inside ${within} in ${room}, which nobody opened.`, tick: ticks };
  }
  const best = minBy(timeline.agents, ({ beliefs }) => -beliefs.shareSeen(room, ticks))!;
  const share = best.beliefs.shareSeen(room, ticks);
  let detail = `In ${room}, of which nobody saw even a quarter.`;
  if (share >= 1) detail = `In ${room}. ${best.name} searched that room and missed what was there.`;
  else if (share > 0)
    detail = `In ${room}, which nobody finished searching: ${best.name} saw the most, at least ${percent(share)}.`;
  return { cause: "Never seen", detail, tick: ticks };
}

export function outcomeOf(timeline: ReplayTimeline, object: number): ObjectOutcome {
  return (
    stillCarried(timeline, object) ??
    leftBehind(timeline, object) ??
    neverFetched(timeline, object) ??
    neverSeen(timeline, object)
  );
}

/** The outcome for a state goal, such as "clean": who saw the thing and its final state, not where it was. */
function stateOutcomeOf(timeline: ReplayTimeline, name: string): ObjectOutcome {
  const { agents, ticks } = timeline;
  const object = timeline.objectIndex(name);
  const seers = agents.filter(({ beliefs }) => beliefs.sightings.has(name) || beliefs.hasSeenFurniture(name, ticks));
  if (object >= 0 && seers.length === 0) return neverSeen(timeline, object);
  const states = listed(statesInWords(timeline.statesOf(name, ticks)));
  const cause = seers.length > 0 ? `Seen by ${listed(seers.map((agent) => agent.name))}` : "Never seen";
  return { cause, detail: states && `It ended ${states}.`, tick: ticks };
}

/** What became of the things that kept a line of the goal from being met. */
export function outcomesFor(timeline: ReplayTimeline, failure: GoalFailure): (ObjectOutcome & { name: string })[] {
  const proposition = timeline.scenario.goal.propositions[failure.proposition];
  if (!proposition) return [];
  const { predicate, targets, groups } = proposition;
  const isOfState = targets.length === 0 && !groups && predicate !== "is_on_floor";
  const misplaced = failure.subjects.filter((name) => isOfState || timeline.wanted.has(name));
  // A target object (the book in "next to the book") need not be moved, so it is listed only if nobody found it.
  const unfound = targets.filter(
    (name) => timeline.wanted.has(name) && timeline.agents.every(({ beliefs }) => !beliefs.sightings.has(name)),
  );
  return [...new Set([...misplaced, ...unfound])].slice(0, MAX_OUTCOMES).map((name) => ({
    name,
    ...(isOfState ? stateOutcomeOf(timeline, name) : outcomeOf(timeline, timeline.objectIndex(name))),
  }));
}
