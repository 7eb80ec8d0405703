import { beforeAll, describe, expect, it } from "vitest";
import { type Decision, type Member, member } from "../../agents/index.js";
import { type Statement, talkCommand } from "../../agents/talk/statements.js";
import { understand } from "../../agents/talk/understand.js";
import { HUMAN_SKILLS, ROBOT_SKILLS } from "../../scenarios/household/task.js";
import { findFamily } from "../../scenarios/index.js";
import { init, type Replay } from "../../sim/index.js";
import { MAX_COMMAND_LENGTH } from "../../sim/skills/command.js";
import { flat, type Sketch, scenarioOf, TABLE_TOP, thing } from "../support/build.js";
import { eventsOf } from "../support/play.js";
import { faultsOf, partner, play, playAll, tasks } from "./household-support.js";

beforeAll(init);

const house = flat({
  furniture: [
    { name: "fridge", class: "fridge", room: "kitchen", position: [2, 0, 0.3], size: [0.7, 1.8, 0.6], opens: true },
    { name: "sink", class: "sink", room: "bedroom", position: [8, 0, 0.3], size: [0.8, 0.9, 0.6], faucet: true },
    { name: "desk", class: "desk", room: "bedroom", position: [4.6, 0, 3.5], size: [0.6, TABLE_TOP, 0.6] },
  ],
});

type Goal = NonNullable<Sketch["goal"]>;
const on = (name: string, target: string) => ({ predicate: "is_on_top", objects: [name], targets: [target] });

/** Ann, the robot, faces the cup on the kitchen table. Bob, the human, is in the bedroom and faces away from the book. */
function chore(propositions: Goal["propositions"], constraints: Goal["constraints"] = [], more: Sketch = {}) {
  const terminal = { type: "terminal" as const, propositions: propositions.map((_, index) => index) };
  return scenarioOf({
    house,
    objects: [
      thing("cup", [0.8, TABLE_TOP, 3.2], { needsWashing: true }),
      thing("milk", [2, 1, 0.3], { within: "fridge" }),
      thing("book", [4.6, TABLE_TOP, 3.5]),
    ],
    agents: [
      { position: [1, 2], heading: 0, hands: 1, skills: [...ROBOT_SKILLS] },
      { position: [9, 1.5], heading: 90, hands: 1, skills: [...HUMAN_SKILLS] },
    ],
    states: { cup: { is_clean: false } },
    goal: { propositions, constraints: [terminal, ...constraints], endsOnSuccess: false },
    limits: { ticks: 9000, decisions: 50 },
    costs: { wait: 300 },
    senses: { reach: 2, knowsFurniture: true },
    ...more,
  });
}

const saidBy = (replay: Replay, name: string): string =>
  eventsOf(replay, "message")
    .flatMap(({ agent, text }) => (agent === name ? text : []))
    .join(" ");

describe("the household agent", () => {
  it("divides the work", async () => {
    const replay = await play(chore([on("cup", "bed"), on("book", "table")]), "scripted,scripted");
    expect(faultsOf([replay])).toEqual([]);
    expect(eventsOf(replay, "pick_up").map(({ agent, object }) => `${agent} ${object}`)).toEqual([
      "Ann cup",
      "Bob book",
    ]);
  });

  it("asks the human for what only the human can do, and is told when it is done", async () => {
    const replay = await play(
      chore([{ predicate: "is_clean", objects: ["cup"] }, on("cup", "bed")]),
      "scripted,scripted",
    );
    expect(faultsOf([replay])).toEqual([]);
    expect(saidBy(replay, "Ann")).toContain("Please clean cup.");
    expect(saidBy(replay, "Bob")).toContain("I cleaned cup.");
    expect(saidBy(replay, "Bob")).not.toContain("Please");
  });

  it.each(["scripted,scripted", "silent,silent"])("as %s waits for its turn", async (names) => {
    const steps = [on("book", "bed"), on("cup", "desk")];
    const putDown = (replay: Replay) => eventsOf(replay, "put_down").map(({ object }) => object);
    expect(putDown(await play(chore(steps), names))).toEqual(["cup", "book"]);
    const ordered = await play(chore(steps, [{ type: "order", edges: [[0, 1]] }]), names);
    expect(faultsOf([ordered])).toEqual([]);
    expect(putDown(ordered)).toEqual(["book", "cup"]);
  });

  it("cleans a table whose near edge is hidden by chairs", async () => {
    const scenario = findFamily("household")!.scenario("val", 365);
    expect(scenario.instruction).toContain("clean the dining table");
    expect(faultsOf([await play(scenario, "oracle,oracle")])).toEqual([]);
  });

  it("opens furniture for what is nowhere to be seen", async () => {
    const replay = await play(chore([on("milk", "table")]), "silent");
    expect(faultsOf([replay])).toEqual([]);
    expect(replay.decisions.map(({ command }) => command)).toContain("Open[fridge]");
  });

  it("does not stop on a promise: it takes over from a partner who gives up", async () => {
    const quitter = partner(({ observation }) => (observation.tick === 0 ? "Talk[I will take book.]" : "Done[]"));
    const replay = await play(chore([on("cup", "bed"), on("book", "table")]), [member("scripted"), quitter]);
    expect(faultsOf([replay])).toEqual([]);
  });

  it.each(["scripted,scripted", "silent,silent"])("as %s stops only once every thing is in place", async (names) => {
    for (const replay of await playAll(tasks(18, "household-rearrange"), names)) {
      const finished = eventsOf(replay, "progress").find(({ progress }) => progress === 1)!;
      const firstStop = replay.decisions.find(({ command }) => command === "Done[]")!;
      expect(firstStop.tick, replay.scenario.id).toBeGreaterThanOrEqual(finished.tick);
    }
  });
});

describe("the household agent's messages", () => {
  it("name only objects that it has seen or been told of, and report only what it saw", async () => {
    let named = 0;
    for (const scenario of tasks(30)) {
      const heard = new Map<string, string>();
      const check = ({ observation: { self, objects, messages } }: Decision, command: string): void => {
        heard.set(self.name, [heard.get(self.name), ...messages.map(({ text }) => text)].join(" "));
        if (!command.startsWith("Talk[")) return;
        const seen = objects.map(({ name }) => name);
        const known = [...seen, ...heard.get(self.name)!.split(/\W+/)];
        const words = command.split(/\W+/).filter((word) => scenario.objects.some(({ name }) => name === word));
        expect(known).toEqual(expect.arrayContaining(words));
        const found = understand(command.slice(5, -1)).flatMap((said) => (said.kind === "found" ? said.subject : []));
        expect(seen).toEqual(expect.arrayContaining(found));
        named += words.length;
      };
      const scripted = member("scripted");
      const decide = async (decisions: readonly Decision[]) => {
        const choices = await scripted.policy.decide(decisions);
        for (const [index, decision] of decisions.entries()) check(decision, choices[index]!.command);
        return choices;
      };
      const watched: Member = { ...scripted, policy: { decide } };
      await play(scenario, [watched, watched]);
    }
    expect(named).toBeGreaterThan(200);
  });

  const longNames = Array.from({ length: 150 }, (_, index) => `${"x".repeat(75)}_${index}`);

  it("fit in a command however much there is to tell, and what is left over is told later", async () => {
    const objects = longNames.map((name, index) =>
      thing(name, [6 + 0.15 * (index % 15), 0, 0.8 + 0.15 * Math.floor(index / 15)], { class: "bead" }),
    );
    const goal = [{ predicate: "is_on_top", objects: longNames, targets: ["table"], number: 4 }];
    const replay = await play(chore(goal, [], { objects, states: {} }), "oracle,oracle");
    const lengths = replay.decisions.map(({ command }) => command.length);
    expect(Math.max(...lengths)).toBeLessThanOrEqual(MAX_COMMAND_LENGTH);
    const said = `${saidBy(replay, "Ann")} ${saidBy(replay, "Bob")}`;
    expect(longNames.filter((name) => !said.includes(`${name} `))).toEqual([]);
    expect(faultsOf([replay])).toEqual([]);
  });

  it("break a long list into sentences that are understood", () => {
    const subjects = longNames.slice(0, 40);
    const request: Statement = { kind: "request", subjects, skill: "PowerOff" };
    const heard = understand(talkCommand([request], () => false).slice(5, -1));
    expect(heard.flatMap((statement) => ("subjects" in statement ? statement.subjects : []))).toEqual(subjects);
  });
});
