// Why an episode fell short, from its record alone. A new predicate needs an entry in EXPLAINERS.
import { FloorPlan } from "../../sim/house/floor-plan.js";
import { floorPoint, minBy } from "../../sim/math.js";
import { checklistAt, tallyAt } from "./goal.js";
import { groupBy } from "./history.js";
import { wentWrong } from "./lanes.js";
import type { Story } from "./story.js";
import { counted, listed, percent, shortened } from "./words.js";

export interface Finding {
  readonly cause: string;
  /** The objects or agents that it is about. */
  readonly subjects: readonly string[];
  readonly detail: string;
  /** The moment that shows it best. */
  readonly tick: number;
}

type Explanation = Omit<Finding, "subjects">;

/** A command that went wrong fewer times than this is a mishap, not a cause. */
const HABIT = 3;

function stillCarried(story: Story, object: number): Explanation | undefined {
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

function leftBehind(story: Story, object: number): Explanation | undefined {
  const { custody, position } = story.playback.objectAt(object, story.ticks);
  const outer = story.scenario.objects[custody && "container" in custody ? custody.container : object]!.name;
  const dropped = story.all("put_down").findLast((event) => event.object === outer);
  if (!dropped) return undefined;
  const what = custody ? `Left in ${outer}` : "Put down";
  const detail = `${what} by ${dropped.agent} in ${story.roomAt(position)} at tick ${dropped.tick}.`;
  return { cause: "Picked up, then left", detail, tick: dropped.tick };
}

function neverFetched(story: Story, object: number): Explanation | undefined {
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
    .filter(({ subject, skill }) => subject === name && skill !== "Talk")
    .sort((a, b) => a.until - b.until);
  const last = tries.at(-1);
  if (!last) sentences.push("Nobody tried a pick-up.");
  else if (wentWrong(last)) sentences.push(`${last.by}'s ${last.command} went wrong: ${last.outcome!.feedback}`);
  else if (last.until === story.ticks) sentences.push(`${last.by} was on the way there at the end.`);
  else sentences.push(`${last.by} set out at tick ${last.tick}, then turned to something else.`);
  return { cause: "Seen, never fetched", detail: sentences.join(" "), tick: last?.tick ?? first.tick };
}

function neverSeen(story: Story, object: number): Explanation {
  const { ticks } = story;
  const room = story.roomAt(story.playback.objectAt(object, ticks).position);
  const best = minBy(story.parts, ({ mind }) => -mind.shareSeen(room, ticks))!;
  const share = best.mind.shareSeen(room, ticks);
  let detail = `In ${room}, of which nobody saw even a quarter.`;
  if (share >= 1) detail = `In ${room}. ${best.name} searched that room and missed what was there.`;
  else if (share > 0)
    detail = `In ${room}, which nobody finished searching: ${best.name} saw the most, at least ${percent(share)}.`;
  return { cause: "Never seen", detail, tick: ticks };
}

const EXPLAINERS: Partial<Record<string, (story: Story, object: number) => Explanation | undefined>> = {
  is_delivered: (story, object) =>
    story.isRetired(story.scenario.objects[object]!.name, story.ticks)
      ? undefined
      : (stillCarried(story, object) ??
        leftBehind(story, object) ??
        neverFetched(story, object) ??
        neverSeen(story, object)),
};

function unmetGoals(story: Story): Finding[] {
  const findings = checklistAt(story, story.ticks).flatMap(({ text, met, number, objects }, index): Finding[] => {
    if (met >= number) return [];
    const explain = EXPLAINERS[story.scenario.goal.propositions[index]!.predicate];
    if (!explain) return [{ cause: "Not met", subjects: objects, detail: `${text}.`, tick: story.ticks }];
    return objects.flatMap((name) => {
      const explanation = explain(story, story.objectIndex(name));
      return explanation ? [{ ...explanation, subjects: [name] }] : [];
    });
  });
  return [...groupBy(findings, ({ cause, detail }) => cause + detail).values()]
    .map((alike) => ({ ...alike[0]!, subjects: [...new Set(alike.flatMap(({ subjects }) => subjects))] }))
    .sort((a, b) => a.cause.localeCompare(b.cause));
}

/** What cost the team time, whichever objects it cost them. */
function teamwork(story: Story): Finding[] {
  const { parts, ticks } = story;
  const findings: Finding[] = [];
  for (const { name, commands } of parts) {
    const habits = [...groupBy(commands.filter(wentWrong), ({ outcome }) => outcome!.code).values()];
    const worst = minBy(habits, ({ length }) => -length) ?? [];
    if (worst.length >= HABIT) {
      const { command, outcome, tick } = worst[0]!;
      const detail = `${counted(worst.length, "time")}, first with ${shortened(command, 60)}: ${outcome!.feedback}`;
      findings.push({ cause: "Repeated a mistake", subjects: [name], detail, tick });
    }
    const quit = commands.find(({ skill, outcome }) => skill === "Done" && outcome?.status === "done");
    if (quit) {
      const detail = `Said Done at tick ${quit.tick}, with ${percent(story.progressAt(quit.tick))} of the goal met.`;
      findings.push({ cause: "Stopped early", subjects: [name], detail, tick: quit.tick });
    }
  }
  const rooms = story.scenario.house.rooms.map(({ name }) => name);
  const searchers = (room: string): number => parts.filter(({ mind }) => mind.shareSeen(room, ticks) >= 1).length;
  const twice = rooms.filter((room) => searchers(room) > 1);
  const never = rooms.filter((room) => searchers(room) === 0);
  if (twice.length > 0 && never.length > 0) {
    const detail = `More than one agent saw all of ${listed(twice)}, while nobody finished ${listed(never, "or")}.`;
    findings.push({ cause: "Searched twice", subjects: [], detail, tick: ticks });
  }
  const lost = parts.length > 1 ? story.all("message").filter(({ heardBy }) => heardBy.length === 0) : [];
  if (lost.length > 0) {
    const detail = `${counted(lost.length, "message")} reached nobody.`;
    findings.push({ cause: "Not heard", subjects: [], detail, tick: lost[0]!.tick });
  }
  return findings;
}

export function findingsOf(story: Story): Finding[] {
  return story.replay.result.success ? [] : [...unmetGoals(story), ...teamwork(story)];
}

const ENDINGS: Partial<Record<string, string>> = {
  deadline: "Time ran out",
  agents_done: "Everyone stopped",
  cut_off: "The episode was cut off",
};

export function verdictOf(story: Story): string {
  const { success, reason, ticks } = story.replay.result;
  if (success) return `The goal was met at tick ${story.all("progress").at(-1)?.tick ?? ticks}.`;
  const { met, total } = tallyAt(story, ticks);
  return `${ENDINGS[reason ?? ""] ?? "The record ends"} at tick ${ticks}, with ${met} of ${total} done.`;
}
