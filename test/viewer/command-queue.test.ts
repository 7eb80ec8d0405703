import { describe, expect, it } from "vitest";
import type { Observation } from "../../sim/index.js";
import { addToQueue, nextAnswer, type QueuedCommand } from "../../viewer/live/command-queue.js";

const USUAL = { stopsForFinds: true, stopsForTalk: false };

const woken = (wake: string, doing: string | null, more = {}) =>
  ({ wake: wake.split(" "), doing, result: null, self: { hands: [null] }, ...more }) as unknown as Observation;
const ended = (status = "done") => woken("result", null, { result: { status } });

/** What is answered at each of these turns. A star marks an answer that the person did not ask for. */
function answers(planned: QueuedCommand[], turns: Observation[], habits = USUAL): string[] {
  let queue = planned;
  return turns.map((turn) => {
    const next = nextAnswer(turn, queue, habits);
    queue = next.queue;
    return next.answer ? `${next.answer.isAutomatic ? "*" : ""}${next.answer.command}` : "asked";
  });
}

describe("the turns that the page answers", () => {
  it.each([
    ["a message on the way", woken("message", "Grasp[a]"), USUAL, "*Continue[]"],
    ["a message, if it is to stop for them", woken("message", "Grasp[a]"), { ...USUAL, stopsForTalk: true }, "asked"],
    ["a find on an errand", woken("sighting", "Deliver[]"), USUAL, "*Continue[]"],
    ["a find in a search", woken("sighting", "Explore[hall]"), USUAL, "asked"],
    ["a find with full hands", woken("sighting", "Explore[hall]", { self: { hands: ["a"] } }), USUAL, "*Continue[]"],
    ["a find, if it is not to stop", woken("sighting", "Wander[]"), { ...USUAL, stopsForFinds: false }, "*Continue[]"],
    ["the end of a command", ended(), USUAL, "asked"],
  ])("%s", (_, turn, habits, answer) => expect(answers([], [turn], habits)).toEqual([answer]));

  it("takes up again what was broken off to speak, and then the rest of the plan", () => {
    const queue = addToQueue([{ command: "Open[fridge]", follows: true }], [{ command: "Talk[Hi]" }]);
    const turns = [
      woken("message", "Navigate[fridge]"),
      ended(),
      woken("message", "Navigate[fridge]"),
      ended(),
      ended(),
    ];
    expect(answers(queue, turns)).toEqual(["Talk[Hi]", "*Navigate[fridge]", "*Continue[]", "Open[fridge]", "asked"]);
  });

  it("drops the rest of a plan that goes wrong, and a plan that is replaced", () => {
    const plan = [{ command: "Navigate[a]" }, { command: "Pick[a]", follows: true }];
    expect(answers(plan, [ended(), ended("failed"), ended()])).toEqual(["Navigate[a]", "asked", "asked"]);
    expect(answers(plan, [ended("refused"), ended()])).toEqual(["Navigate[a]", "Pick[a]"]);
    const replaced = addToQueue(addToQueue(plan, [{ command: "Talk[Hi]" }]), [{ command: "Wander[]" }]);
    expect(answers(replaced, [woken("message", "Deliver[]"), ended(), ended()])).toEqual([
      "Talk[Hi]",
      "Wander[]",
      "asked",
    ]);
  });

  it("lets the action in progress finish before what is next, whatever wakes the agent", () => {
    const next = [{ command: "Navigate[b]", waits: true }];
    const queue = addToQueue([{ command: "Pick[a]", follows: true }], next);
    const woke = [woken("message", "Navigate[a]"), woken("sighting", "Navigate[a]")];
    expect(answers(queue, [...woke, ended(), woken("message", "Pick[a]"), ended()])).toEqual([
      "*Continue[]",
      "*Continue[]",
      "Pick[a]",
      "*Continue[]",
      "Navigate[b]",
    ]);
    expect(answers(queue, [ended("failed"), ended()])).toEqual(["Navigate[b]", "asked"]);
    expect(answers(next, [woken("sighting", "Explore[a]")])).toEqual(["asked"]);
    expect(addToQueue([{ command: "Wait[]", follows: true, repeats: true }], next)).toEqual(next);
  });

  it("says each message to its end, and then takes up the command in progress before what is next", () => {
    const queue = ["Navigate[b]", "Talk[One]", "Talk[Two]"].reduce(
      (before, command) => addToQueue(before, [{ command, waits: true }]),
      [] as QueuedCommand[],
    );
    const turns = [woken("message", "Navigate[a]"), woken("message", "Talk[One]"), ended(), ended(), ended()];
    expect(answers(queue, turns)).toEqual(["Talk[One]", "*Continue[]", "Talk[Two]", "*Navigate[a]", "Navigate[b]"]);
  });

  it("waits until there is news, and never carries on with nothing", () => {
    const turns = [woken("message result", null), ended(), ended(), woken("message result", null), ended()];
    expect(answers([{ command: "Wait[]", repeats: true }], turns)).toEqual([
      "Wait[]",
      "*Wait[]",
      "*Wait[]",
      "asked",
      "asked",
    ]);
    expect(answers([{ command: "Continue[]" }], [ended()])).toEqual(["asked"]);
  });
});
