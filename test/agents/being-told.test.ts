// What `scripted` believes, says and does when a partner tells it secrets in its own words. The labels are model-labelled.
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { init } from "../../sim/index.js";
import { coopTask, scoreTelling, tell } from "./told-partner.js";

beforeAll(init);

const robotSays = (task, ...lines) => tell(coopTask(task), "robot", lines);
const placeOf = ({ whereabouts }, name) => Object.values(whereabouts.get(name).placement).join(" ");

describe("a told goal", () => {
  it("is understood in the task's own words", async () => {
    for (let index = 0; index < 24; index++) {
      const scenario = coopTask((index % 3) + 20 * Math.floor(index / 3));
      const [speaker] = scenario.secrets.find(({ propositions }) => propositions).knownTo;
      const secrets = scenario.secrets.filter(({ text, knownTo }) => text && knownTo[0] === speaker);
      const text = secrets.map((secret) => secret.text).join(" ");
      const { memory, links } = await tell(scenario, speaker, [text]);
      const truth = secrets.flatMap(({ propositions = [] }) =>
        propositions.map((at) => scenario.goal.propositions[at]),
      );
      expect(memory.teamwork.goals, text).toHaveLength(truth.length);
      for (const [at, { proposition }] of memory.teamwork.goals.entries()) {
        expect([proposition.predicate, proposition.names], text).toEqual([truth[at].predicate, truth[at].objects]);
        expect(truth[at].targets, text).toContain(proposition.targets[0]);
      }
      expect(Object.keys(links), text).toEqual(secrets.flatMap(({ controls = [] }) => controls));
    }
  });

  it("is understood or asked about in a model's words, and never wrong or lost", async () => {
    const scores = [];
    for (const message of JSON.parse(readFileSync("test/agents/sentences/model-messages.json", "utf8")))
      scores.push(await scoreTelling(message));
    expect(scores.filter(({ verdict }) => verdict === "wrong" || verdict === "lost")).toEqual([]);
    expect(scores.filter(({ verdict }) => verdict === "right").length).toBeGreaterThanOrEqual(0.95 * scores.length);
  });

  it.each([
    "I spotted the yellow plate on the living room coffee table. It belongs on top of a cabinet in the office.",
    "Get the yellow plate from the top of the coffee table and leave it on one of the office cabinets.",
    "We need the yellow plate (on coffee_table_1) on cabinet_2, where it will be needed tonight.",
    "Put the yellow plate on a cabinet in the office. It was left on the coffee table.",
  ])("comes with the object's place in %j", async (text) => {
    const { goals, memory, replies } = await robotSays(4, text);
    expect(goals).toEqual(["yellow_plate on cabinet_2"]);
    expect(placeOf(memory, "yellow_plate")).toBe("on coffee_table_1");
    expect(replies[0]).toContain("OK. We need yellow_plate on cabinet_2.");
  });

  it("may be a swap of things on any fitting furniture", async () => {
    const text = "Swap the yellow plate on a counter in the kitchen with the red towel on the bench in the bedroom.";
    expect((await robotSays(4, text)).goals).toEqual(["yellow_plate on bench_1", "red_towel on counter_1"]);
  });

  it("is carried out, and ends the search, when it names only a class of furniture", async () => {
    const lines = ["We need green_toy_train on washing_machine.", "green_toy_train is on console_table_1."];
    expect((await robotSays(6, ...lines)).goals).toEqual(["green_toy_train on washing_machine_1"]);
    const { replay } = await tell(coopTask(4), "robot", ["We need yellow_plate on cabinet."], { playsOn: true });
    const said = replay.events.flatMap(({ type, text }) => (type === "message" ? text : []));
    expect(said.join(" ")).toMatch(/I put yellow_plate on cabinet_\d/);
    expect(said.slice(said.findLastIndex((text) => text.includes("I put"))).join(" ")).not.toMatch(
      /I will (?:search|open)/,
    );
  });

  it.each(["The blue book must be in the office.", "Leave the blue book on the floor in the kitchen."])(
    "is not replaced by %j",
    async (text) => {
      const { goals } = await tell(coopTask(5), "robot", ["The blue book goes in cabinet_2.", text]);
      expect(goals).toEqual(["blue_book in cabinet_2"]);
    },
  );
});

describe("an object whose goal was not understood", () => {
  it.each([
    ["The yellow plate wants a new home.", "a cabinet in the office"],
    ["Did you get the bit about the yellow plate?", "It goes on cabinet_2."],
    ["Please put the yellow plate on the whatsit.", "On cabinet_2"],
    ["Please take yellow_plate.", "cabinet_2"],
  ])("is asked about after %j, and the short answer is taken", async (text, answer) => {
    const { goals, replies } = await robotSays(4, text, answer);
    expect(replies[0]).toContain("What about yellow_plate: where should it go?");
    expect(replies[0]).not.toContain("OK");
    expect(goals).toEqual(["yellow_plate on cabinet_2"]);
  });

  it("is asked about only once if it was understood to be somewhere", async () => {
    const { replies } = await robotSays(4, "I saw the pink cup on the bed.", "I found the pink cup on the bed.");
    expect(replies.map((reply) => reply.includes("What about pink_cup"))).toEqual([true, false]);
  });

  it("gets its furniture from the answer to which is meant", async () => {
    const { goals, replies } = await robotSays(4, "Put the red towel on the cabinet", "the dining room one");
    expect(replies[0]).toContain("Which do you mean: cabinet_1 or cabinet_2 or cabinet_3?");
    expect(goals).toEqual(["red_towel on cabinet_1"]);
  });
});

it.each([
  "The toy train is now on the bathroom floor.",
  "I told you, I left it on the floor in the bathroom.",
  "I dropped it on floor_bathroom_1.",
])("a handed-over object is found after %j", async (text) => {
  const { memory } = await robotSays(
    6,
    "We need green_toy_train on washing_machine_1.",
    "Is the train in place?",
    text,
  );
  expect(placeOf(memory, "green_toy_train")).toBe("on floor_bathroom_1");
});

it.each([
  ["Grey button in the kitchen opens the office, can you hold it?"],
  ["Go press the grey button please."],
  ["Hello", "It is the grey one."],
  ["Hello", "The grey one, which you are holding."],
])("the control of a door is learnt from %j %j", async (...lines) => {
  const { links, replies } = await tell(coopTask(5), "human", lines);
  expect(links).toEqual({ grey_button: "door_1" });
  expect(replies.at(-1)).toContain("OK. grey_button opens door_1.");
});

it.each([
  [9, "human", "How about you do the carrying and I hold the button?", "I cannot pick things up."],
  [9, "human", "Can you pick things up?", "I cannot pick things up."],
  [9, "human", "Bring me the white notebook.", "I cannot pick things up."],
  [9, "human", "What are you looking for?", "I am searching living_room_1. I am looking for grey_notebook."],
  [4, "robot", "How much is left to do?", "We need laptop on counter_1."],
  [4, "robot", "blah", "Try, for example: We need the red mug on"],
])("in task %i, the %s's %j gets %j", async (task, speaker, text, reply) => {
  expect((await tell(coopTask(task), speaker, [text])).replies[0]).toContain(reply);
});

it("a goal that a person restates in the built-in words is said back, once", async () => {
  const goal = "We need yellow_folder on dining_table_2.";
  const { replies } = await robotSays(0, "The yellow folder goes on dining_table_2.", `${goal} What is left to do?`);
  expect(replies[1]).toContain("OK.");
  expect(replies[1].split(goal)).toHaveLength(2);
  expect((await robotSays(0, "Hello there", goal)).replies[1]).toContain(`OK. ${goal}`);
});
