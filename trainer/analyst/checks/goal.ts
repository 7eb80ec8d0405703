// Harm to the goal. It is found from what happened, and traced back to the command that did it.
import { describeProposition } from "../../../sim/goal/words.js";
import type { Proposition } from "../../../sim/scenario/schema.js";
import { type Act, type Casebook, type Checker, checkerOf } from "../casebook.js";

/** A thing that is let go of counts once it lies still, which takes up to about this long. */
const SETTLING_TICKS = 60;
/** The record has this tick only in the failure's sentence. */
const EARLY_TICK = /at tick (\d+), but had to come after/;

export function objectsOf({ objects, groups }: Proposition): readonly string[] {
  return groups ? groups.flatMap((group) => group.objects) : objects;
}

/** The command that last handled one of a proposition's things, if it did so just before a tick. */
function causeOf(book: Casebook, proposition: number, tick: number): Act | undefined {
  const about = book.replay.scenario.goal.propositions[proposition];
  const things = about ? [...objectsOf(about), ...about.targets] : [];
  const event = book.replay.events.findLast(
    (each) =>
      each.tick <= tick &&
      each.tick >= tick - SETTLING_TICKS &&
      (("object" in each && things.includes(each.object)) || ("thing" in each && things.includes(each.thing))),
  );
  return event && "agent" in event && event.agent !== null ? book.commandAt(event.agent, event.tick) : undefined;
}

export const brokenOrder = checkerOf((book) => {
  const blamed = new Map<Act, string>();
  for (const { proposition, fault, sentence } of book.replay.failures) {
    const tick = fault === "out_of_order" && EARLY_TICK.exec(sentence)?.[1];
    const act = tick && causeOf(book, proposition, Number(tick));
    if (act && !blamed.has(act)) blamed.set(act, sentence);
  }
  return blamed;
});

const lostGround = checkerOf((book) => {
  const blamed = new Map<Act, string>();
  const steps = book.events("progress");
  steps.forEach(({ tick, satisfied }, index) => {
    steps[index - 1]?.satisfied.forEach((before, proposition) => {
      const act = satisfied[proposition]! < before && causeOf(book, proposition, tick);
      if (!act) return;
      // Some tasks ask for a thing to be taken away and brought back.
      const isRestored = steps.slice(index).some((later) => later.satisfied[proposition]! >= before);
      if (isRestored && !book.fact(act, "undoesGoal")) return;
      const part = describeProposition(book.replay.scenario, proposition);
      blamed.set(act, `${act.agent} undid "${part}" at tick ${tick}${isRestored ? "" : ", for good"}.`);
    });
  });
  return blamed;
});

/** A delivery cannot be undone, but the carrying can. */
const droppedLoad: Checker = (book, act) => {
  const { skill, result, next, agent, tick } = act;
  if (skill !== "PutDown" || !result || !next || !book.replay.scenario.goal.dropOff) return undefined;
  const isLighter = book.fact(next, "carrying") < book.fact(act, "carrying");
  const hasDelivered = book
    .events("delivered")
    .some((event) => event.tick > tick && event.tick <= result.tick + SETTLING_TICKS);
  return isLighter && !hasDelivered ? `${agent} put ${act.subject} down short of the drop-off.` : undefined;
};

export const undoneGoal: Checker = (book, act) => lostGround(book, act) ?? droppedLoad(book, act);
