// Checks for harm to the goal. Each finds the harm in the events, and traces it back to the command that caused it.
import { countOf } from "../../../sim/goal/matching.js";
import { describeProposition } from "../../../sim/goal/words.js";
import { isHandover, objectsOf, SETTLING_TICKS } from "../places.js";
import { actorsOf, type Checker, checkerOf, type IndexedDecision, type TraceIndex } from "../trace-index.js";

/** Whether a part of the goal was not met when the episode ended. */
export function isUnmet(indexed: TraceIndex, proposition: number): boolean {
  const met = indexed.events("progress").at(-1)?.satisfied[proposition] ?? 0;
  return met < countOf(indexed.replay.scenario.goal.propositions[proposition]!);
}

/** The command that last handled one of a proposition's things, if it did so just before a tick. */
function causeOf(indexed: TraceIndex, proposition: number, tick: number): IndexedDecision | undefined {
  const about = indexed.replay.scenario.goal.propositions[proposition];
  const things = about ? [...objectsOf(about), ...about.targets] : [];
  const event = indexed.replay.events.findLast(
    (each) =>
      actorsOf(each).length > 0 &&
      each.tick <= tick &&
      each.tick >= tick - SETTLING_TICKS &&
      (("object" in each && things.includes(each.object)) || ("thing" in each && things.includes(each.thing))),
  );
  return event && indexed.commandAt(actorsOf(event)[0]!, event.tick);
}

export const brokenOrder = checkerOf((indexed) => {
  const blamed = new Map<IndexedDecision, string>();
  for (const { fault, sentence, agent, event = -1 } of indexed.replay.failures) {
    const cause = indexed.replay.events[event];
    const act = fault === "out_of_order" && agent && cause && indexed.commandAt(agent, cause.tick);
    if (act && !blamed.has(act)) blamed.set(act, sentence);
  }
  return blamed;
});

const lostProgress = checkerOf((indexed) => {
  const blamed = new Map<IndexedDecision, string>();
  const steps = indexed.events("progress");
  steps.forEach(({ tick, satisfied }, index) => {
    steps[index - 1]?.satisfied.forEach((before, proposition) => {
      const act = satisfied[proposition]! < before && causeOf(indexed, proposition, tick);
      if (!act) return;
      // Undoing a part of the goal is no error if it is restored later, as some tasks require.
      const isRestored = steps.slice(index).some((later) => later.satisfied[proposition]! >= before);
      if (isRestored && !indexed.fact(act, "undoesGoal")) return;
      const part = describeProposition(indexed.replay.scenario, proposition);
      blamed.set(act, `${act.agent} undid "${part}" at tick ${tick}${isRestored ? "" : ", for good"}.`);
    });
  });
  return blamed;
});

/** Finds a carried load that was put down short of the drop-off. A delivery cannot be undone, but the work of carrying can. */
const droppedLoad: Checker = (indexed, act) => {
  const { skill, result, next, agent, tick } = act;
  if (skill !== "PutDown" || !result || !next || !indexed.replay.scenario.goal.dropOff) return undefined;
  const isLighter = indexed.fact(next, "carrying") < indexed.fact(act, "carrying");
  const hasDelivered = indexed
    .events("delivered")
    .some((event) => event.tick > tick && event.tick <= result.tick + SETTLING_TICKS);
  const isForPartner = isHandover(indexed.replay, { agent, object: act.subject, tick: result.tick });
  return isLighter && !hasDelivered && !isForPartner
    ? `${agent} put ${act.subject} down short of the drop-off.`
    : undefined;
};

export const undoneGoal: Checker = (indexed, act) => lostProgress(indexed, act) ?? droppedLoad(indexed, act);
