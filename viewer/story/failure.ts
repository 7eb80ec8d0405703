// Why an episode fell short, from its record alone.
import { minBy } from "../../sim/math.js";
import type { Replay } from "../../sim/replay/format.js";
import { describeInterruption } from "../../sim/replay/interruption.js";
import { type Fate, fateOf, fatesIn } from "./fates.js";
import { checklistAt, tallyAt } from "./goal.js";
import { groupBy } from "./history.js";
import { isContinue, wentWrong } from "./lanes.js";
import { stateInWords } from "./states.js";
import type { Story } from "./story.js";
import { asSentence, counted, listed, percent, shortened, uncapitalised } from "./words.js";

export interface Finding extends Fate {
  /** The objects, furniture or agents that it is about. */
  readonly subjects: readonly string[];
  /** The line of the goal that it is about, in the evaluator's words. */
  readonly verdict?: string;
}

/** A command that went wrong fewer times than this is a mishap, not a cause. */
const HABIT = 3;

/** An agent that waits for less of the episode than this is taking turns, not idling. */
const IDLE_SHARE = 1 / 3;

const FAULTS = { never: "Never done", out_of_order: "Out of order", undone: "Undone", wrong_thing: "Wrong thing" };

const isDelivery = (story: Story, line: number): boolean =>
  story.scenario.goal.propositions[line]?.predicate === "is_delivered";

function undelivered(story: Story): Finding[] {
  const findings = checklistAt(story, story.ticks)
    .filter(({ met, number }, line) => met < number && isDelivery(story, line))
    .flatMap(({ subjects }) => subjects.filter((name) => story.wanted.has(name) && !story.isRetired(name, story.ticks)))
    .map((name) => ({ ...fateOf(story, story.objectIndex(name)), subjects: [name] }));
  return [...groupBy(findings, ({ cause, detail }) => cause + detail).values()]
    .map((alike) => ({ ...alike[0]!, subjects: [...new Set(alike.flatMap(({ subjects }) => subjects))] }))
    .sort((a, b) => a.cause.localeCompare(b.cause));
}

/** The last thing done to any of these, up to a tick. */
function undoing(story: Story, names: readonly string[], tick: number): string {
  const deeds = [
    ...story.all("pick_up").map((event) => ({ ...event, thing: event.object, did: `picked up ${event.object}` })),
    ...story
      .all("state")
      .map((event) => ({ ...event, did: `left ${event.thing} ${stateInWords(event.state, event.value)}` })),
  ].filter((deed) => deed.tick <= tick && names.includes(deed.thing));
  const last = minBy(deeds, (deed) => -deed.tick);
  return last ? `${last.agent} ${last.did} at tick ${last.tick}.` : "";
}

function brokenRule(story: Story, { proposition, fault, sentence }: Replay["failures"][number]): Finding {
  const { subjects = [], targets = [] } = story.goal[proposition] ?? {};
  const finding = { cause: FAULTS[fault], subjects, verdict: asSentence(sentence.replace(/^[\w ]+: /, "")) };
  const handled = [...story.all("put_down"), ...story.all("state")]
    .filter((event) => subjects.includes("object" in event ? event.object : event.thing))
    .map(({ tick }) => tick);
  const lastHandled = handled.length > 0 ? Math.max(...handled) : story.ticks;
  if (fault === "undone") {
    const counts = story.all("progress").map(({ tick, satisfied }) => ({ tick, met: satisfied[proposition] ?? 0 }));
    const fall = counts.findLast(({ met }, index) => met < (counts[index - 1]?.met ?? 0));
    const tick = fall?.tick ?? lastHandled;
    return { ...finding, detail: undoing(story, [...subjects, ...targets], tick), tick };
  }
  if (fault !== "never") {
    return { ...finding, detail: "", tick: Number(/ at tick (\d+), but /.exec(sentence)?.[1] ?? lastHandled) };
  }
  const fates = fatesIn(story, proposition);
  const lines = fates.map(({ name, cause, detail }) => `${name}: ${uncapitalised(cause)}. ${detail}`.trimEnd());
  return { ...finding, detail: lines.join("\n"), tick: fates[0]?.tick ?? story.ticks };
}

function unmetGoals(story: Story): Finding[] {
  const failures = story.replay.failures.filter(
    ({ proposition, fault }) => fault !== "never" || !isDelivery(story, proposition),
  );
  return [...undelivered(story), ...failures.map((failure) => brokenRule(story, failure))];
}

/** What cost the team time, whichever objects it cost them. */
function teamwork(story: Story): Finding[] {
  const { parts, ticks } = story;
  const findings: Finding[] = [];
  for (const { name, commands, lane, decisions } of parts) {
    const habits = [...groupBy(commands.filter(wentWrong), ({ outcome }) => outcome!.code).values()];
    const worst = minBy(habits, ({ length }) => -length) ?? [];
    if (worst.length >= HABIT) {
      const { command, outcome, tick } = worst[0]!;
      const detail = `${counted(worst.length, "time")}, first with ${shortened(command, 60)}: ${outcome!.feedback}`;
      findings.push({ cause: "Repeated a mistake", subjects: [name], detail, tick });
    }
    const quit = commands.find(({ skill, outcome }) => skill === "Done" && outcome?.status === "done");
    if (quit) {
      const limit = decisions.find(({ gaveUp }) => gaveUp)?.gaveUp;
      const how = limit ? `Reached its harness's limit on ${limit}` : "Said Done";
      const detail = `${how} at tick ${quit.tick}, with ${percent(story.progressAt(quit.tick))} of the goal met.`;
      findings.push({ cause: "Stopped early", subjects: [name], detail, tick: quit.tick });
    }
    const waits = lane.filter(({ skill }) => skill === "Wait");
    const waited = waits.reduce((sum, { tick, until }) => sum + until - tick, 0);
    if (waited > ticks * IDLE_SHARE) {
      const { tick, until } = minBy(waits, (wait) => wait.tick - wait.until)!;
      const detail = `Waited for ${percent(waited / ticks)} of the episode, longest from tick ${tick} to ${until}.`;
      findings.push({ cause: "Stood idle", subjects: [name], detail, tick });
    }
    const garbled = decisions.filter(({ unreadable }) => unreadable);
    if (garbled.length >= HABIT) {
      const detail = `At ${garbled.length} of ${counted(decisions.length, "decision")}, a reply could not be read.`;
      findings.push({ cause: "Unreadable replies", subjects: [name], detail, tick: garbled[0]!.tick });
    }
    const made = decisions.filter(({ command }) => !isContinue(command));
    if (!quit && made.length >= (story.scenario.limits.decisions ?? Infinity)) {
      const { tick } = made.at(-1)!;
      const detail = `Made the last of ${counted(made.length, "decision")} at tick ${tick}.`;
      findings.push({ cause: "Out of decisions", subjects: [name], detail, tick });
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
  const { met, total } = tallyAt(story, ticks);
  const { interrupted } = story.replay;
  if (interrupted)
    return `${describeInterruption(interrupted)} It stopped at tick ${ticks}, with ${met} of ${total} done.`;
  if (story.isRunning) return `So far, ${met} of ${total} done.`;
  if (success) return `The goal was met at tick ${story.all("progress").at(-1)?.tick ?? ticks}.`;
  return `${ENDINGS[reason ?? ""] ?? "The record ends"} at tick ${ticks}, with ${met} of ${total} done.`;
}
