// The content of the Why tab: why an episode failed, worked out from its replay alone.

import type { EpisodeEvent } from "../../sim/events.js";
import type { GoalFailure } from "../../sim/goal/explain.js";
import { minBy } from "../../sim/math.js";
import { describeInterruption } from "../../sim/replay/interruption.js";
import { groupBy, latestAt } from "../common/lookup.js";
import { asSentence, counted, listed, percent, shortened, uncapitalised } from "../common/text.js";
import { checklistAt, goalCountAt } from "./checklist.js";
import { isContinue, wentWrong } from "./command-spans.js";
import { type ObjectOutcome, outcomeOf, outcomesFor } from "./object-outcomes.js";
import { secretsOf } from "./secrets.js";
import { stateInWords } from "./states.js";
import type { ReplayTimeline } from "./timeline.js";

export interface FailureFinding extends ObjectOutcome {
  /** The objects, furniture or agents that the finding is about. */
  readonly subjects: readonly string[];
  /** The evaluator's description of the unmet proposition, if the finding is about one. */
  readonly verdict?: string;
}

/** An error must occur this many times to be reported, since one or two rarely explain a failure. */
const MIN_REPEATS = 3;

/** An agent is reported as idle if it waits for more than this share of the episode. Shorter waits are normal. */
const IDLE_SHARE = 1 / 3;

const FAULTS = { never: "Never done", out_of_order: "Out of order", undone: "Undone", wrong_thing: "Wrong thing" };

const isDelivery = (timeline: ReplayTimeline, line: number): boolean =>
  timeline.scenario.goal.propositions[line]?.predicate === "is_delivered";

function undelivered(timeline: ReplayTimeline): FailureFinding[] {
  const findings = checklistAt(timeline, timeline.ticks)
    .filter(({ met, number }, line) => met < number && isDelivery(timeline, line))
    .flatMap(({ subjects }) =>
      subjects.filter((name) => timeline.wanted.has(name) && !timeline.isConsumed(name, timeline.ticks)),
    )
    .map((name) => ({ ...outcomeOf(timeline, timeline.objectIndex(name)), subjects: [name] }));
  return [...groupBy(findings, ({ cause, detail }) => cause + detail).values()]
    .map((alike) => ({ ...alike[0]!, subjects: [...new Set(alike.flatMap(({ subjects }) => subjects))] }))
    .sort((a, b) => a.cause.localeCompare(b.cause));
}

/** The action that caused a failure, as a sentence. */
function describeAction(event: EpisodeEvent | undefined): string {
  if (event?.type === "state") {
    return `${event.agent} left ${event.thing} ${stateInWords(event.state, event.value)} at tick ${event.tick}.`;
  }
  if (event?.type === "put_in")
    return `${event.agent} put ${event.object} in ${event.container} at tick ${event.tick}.`;
  if (event?.type === "give") return `${event.agent} gave ${event.object} to ${event.to} at tick ${event.tick}.`;
  if (event?.type === "lift") return `${listed(event.agents)} lifted ${event.object} at tick ${event.tick}.`;
  if (event?.type === "set_down")
    return `${event.object} was ${event.isDropped ? "dropped" : "set down"} at tick ${event.tick}.`;
  if (event?.type !== "pick_up" && event?.type !== "put_down") return "";
  return `${event.agent} ${event.type === "pick_up" ? "picked up" : "put down"} ${event.object} at tick ${event.tick}.`;
}

function findingOf(timeline: ReplayTimeline, failure: GoalFailure): FailureFinding {
  const { proposition, fault, sentence, tick, event = -1 } = failure;
  const subjects = failure.subjects.length > 0 ? failure.subjects : (timeline.goal[proposition]?.subjects ?? []);
  // The sentence starts with a label such as "Undone:", which the panel already shows as a heading.
  const verdict = asSentence(sentence.slice(sentence.indexOf(":") + 1).trimStart());
  const finding = { cause: FAULTS[fault], subjects, verdict };
  if (fault !== "never") return { ...finding, tick, detail: describeAction(timeline.replay.events[event]) };
  const outcomes = outcomesFor(timeline, failure);
  const lines = outcomes.map(({ name, cause, detail }) => `${name}: ${uncapitalised(cause)}. ${detail}`.trimEnd());
  return { ...finding, detail: lines.join("\n"), tick: outcomes[0]?.tick ?? tick };
}

function unmetGoals(timeline: ReplayTimeline): FailureFinding[] {
  const failures = timeline.replay.failures.filter(
    ({ proposition, fault }) => fault !== "never" || !isDelivery(timeline, proposition),
  );
  return [...undelivered(timeline), ...failures.map((failure) => findingOf(timeline, failure))];
}

/** The secrets that somebody never had right, apart from lines of the goal that were met anyway. */
function untoldSecrets(timeline: ReplayTimeline): FailureFinding[] {
  const { agents, ticks } = timeline;
  const lines = checklistAt(timeline, ticks);
  return secretsOf(timeline).flatMap(({ text, proposition = -1, knownTo, tellings }) => {
    const line = lines[proposition];
    if (line && line.met >= line.number) return [];
    const others = agents.flatMap(({ name }, agent) =>
      knownTo.includes(name) ? [] : { name, told: latestAt(tellings[agent], ticks) },
    );
    const untold = others.filter(({ told }) => !told).map(({ name }) => name);
    const wrong = others.flatMap(({ name, told }) => {
      if (!told?.wrongVersion) return [];
      const detail = `${name} heard “${told.wrongVersion}”`;
      return { cause: "Secret heard wrongly", subjects: [], verdict: text, detail, tick: told.tick };
    });
    const detail = `It never reached ${listed(untold, "or")}.`;
    const never = { cause: "Secret not passed on", subjects: [], verdict: text, detail, tick: ticks };
    return untold.length > 0 ? [...wrong, never] : wrong;
  });
}

/** Findings about how the team wasted time, as opposed to findings about one object. */
function teamwork(timeline: ReplayTimeline): FailureFinding[] {
  const { agents, ticks } = timeline;
  const findings: FailureFinding[] = [];
  for (const { name, commands, lane, decisions, holds } of agents) {
    const repeats = [...groupBy(commands.filter(wentWrong), ({ outcome }) => outcome!.code).values()];
    const worst = minBy(repeats, ({ length }) => -length) ?? [];
    if (worst.length >= MIN_REPEATS) {
      const { command, outcome, tick } = worst[0]!;
      const detail = `${counted(worst.length, "time")}, first with ${shortened(command, 60)}: ${outcome!.feedback}`;
      findings.push({ cause: "Repeated a mistake", subjects: [name], detail, tick });
    }
    const quit = commands.find(({ skill, outcome }) => skill === "Done" && outcome?.status === "done");
    if (quit) {
      const limit = decisions.find(({ gaveUp }) => gaveUp)?.gaveUp;
      const how = limit ? `Reached its harness's limit on ${limit}` : "Said Done";
      const detail = `${how} at tick ${quit.tick}, with ${percent(timeline.progressAt(quit.tick))} of the goal met.`;
      findings.push({ cause: "Stopped early", subjects: [name], detail, tick: quit.tick });
    }
    // An agent that waits while it holds a control or a load is at work.
    const waits = lane.filter(({ skill, tick }) => {
      const { pressing, bearing } = latestAt(holds, tick) ?? {};
      return skill === "Wait" && !pressing && !bearing;
    });
    const waited = waits.reduce((sum, { tick, until }) => sum + until - tick, 0);
    if (waited > ticks * IDLE_SHARE) {
      const { tick, until } = minBy(waits, (wait) => wait.tick - wait.until)!;
      const detail = `Waited for ${percent(waited / ticks)} of the episode, longest from tick ${tick} to ${until}.`;
      findings.push({ cause: "Stood idle", subjects: [name], detail, tick });
    }
    const garbled = decisions.filter(({ unreadable }) => unreadable);
    if (garbled.length >= MIN_REPEATS) {
      const detail = `At ${garbled.length} of ${counted(decisions.length, "decision")}, a reply could not be read.`;
      findings.push({ cause: "Unreadable replies", subjects: [name], detail, tick: garbled[0]!.tick });
    }
    const made = decisions.filter(({ command }) => !isContinue(command));
    if (!quit && made.length >= (timeline.scenario.limits.decisions ?? Infinity)) {
      const { tick } = made.at(-1)!;
      const detail = `Made the last of ${counted(made.length, "decision")} at tick ${tick}.`;
      findings.push({ cause: "Out of decisions", subjects: [name], detail, tick });
    }
  }
  const rooms = timeline.scenario.house.rooms.map(({ name }) => name);
  const searchers = (room: string): number =>
    agents.filter(({ beliefs }) => beliefs.shareSeen(room, ticks) >= 1).length;
  const twice = rooms.filter((room) => searchers(room) > 1);
  const never = rooms.filter((room) => searchers(room) === 0);
  if (twice.length > 0 && never.length > 0) {
    const detail = `More than one agent saw all of ${listed(twice)}, while nobody finished ${listed(never, "or")}.`;
    findings.push({ cause: "Searched twice", subjects: [], detail, tick: ticks });
  }
  const lost = agents.length > 1 ? timeline.all("message").filter(({ heardBy }) => heardBy.length === 0) : [];
  if (lost.length > 0) {
    const detail = `${counted(lost.length, "message")} reached nobody.`;
    findings.push({ cause: "Not heard", subjects: [], detail, tick: lost[0]!.tick });
  }
  return findings;
}

export function findingsOf(timeline: ReplayTimeline): FailureFinding[] {
  return timeline.replay.result.success
    ? []
    : [...untoldSecrets(timeline), ...unmetGoals(timeline), ...teamwork(timeline)];
}

const ENDINGS: Partial<Record<string, string>> = {
  deadline: "Time ran out",
  agents_done: "Everyone stopped",
  cut_off: "The episode was cut off",
};

export function summaryOf(timeline: ReplayTimeline): string {
  const { success, reason, ticks } = timeline.replay.result;
  const { met, total } = goalCountAt(timeline, ticks);
  const { interrupted } = timeline.replay;
  if (interrupted)
    return `${describeInterruption(interrupted)} It stopped at tick ${ticks}, with ${met} of ${total} done.`;
  if (timeline.isRunning) return `So far, ${met} of ${total} done.`;
  if (success) return `The goal was met at tick ${timeline.all("progress").at(-1)?.tick ?? ticks}.`;
  return `${ENDINGS[reason ?? ""] ?? "The record ends"} at tick ${ticks}, with ${met} of ${total} done.`;
}
