import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { candidatesFor } from "../../agents/harness/options.js";
import { parseHarness } from "../../agents/index.js";
import { Match } from "../../agents/match.js";
import { promptFor } from "../../agents/prompt/prompt.js";
import { member } from "../../agents/team.js";
import { readScenario } from "../../scenarios/authored/read.js";
import { readScenarioFile } from "../../server/tasks/scenario-files.js";
import { defineScenario, init } from "../../sim/index.js";
import { instructionOf } from "../../sim/scenario/secrets.js";
import { folderWith } from "../cli/support.js";
import { COOPERATIVE_FILES } from "./cooperative-files.js";

beforeAll(init);

const read = (text: string) => readScenarioFile(join(folderWith({ "task.yaml": text }), "task.yaml"), "goal");

/** Each key has a line of its own, so a test can replace one and know its number. */
const LINES = {
  house: "house:",
  rooms:
    "  rooms: [{ name: kitchen, area: [0, 0, 5, 5] }, { name: hall, area: [5, 0, 10, 5] }, { name: study, area: [10, 0, 15, 5] }]",
  doorways: "  doors: [[kitchen, hall], [hall, study]]",
  furniture:
    "  furniture: [{ class: counter, at: [0.5, 2.5] }, { class: desk, at: [14.5, 2.5] }, { class: bench, in: hall }]",
  objects: "objects: [{ class: mug, colour: [red, blue], on: counter }]",
  agents: "agents: [robot, human]",
  goal: "goal: [{ all: red mug, on: desk }]",
  more: "",
};
const taskWith = (changes: Partial<typeof LINES>): string => `${Object.values({ ...LINES, ...changes }).join("\n")}\n`;
const scenarioWith = (changes: Partial<typeof LINES>) => read(taskWith(changes)).scenario;
const toldTo = (scenario) => scenario.agents.map((agent) => instructionOf(scenario, agent));
const SECRET = "goal: [{ all: red mug, on: desk, knownTo: human }]";
const TALKER = "{ body: human, skills: [Talk, Wait, Done] }";
const strengths = (kilograms: number) =>
  `agents: [{ body: robot, strength: ${kilograms} }, { body: human, strength: ${kilograms} }]`;

describe("a short file", () => {
  it("names objects by colour, and numbers them only where there are several", () => {
    const { objects, goal } = scenarioWith({
      objects: "objects: [{ class: mug, color: Gray }, { class: mug, colour: red, count: 2 }, mug]",
      goal: "goal: [{ all: [red mug, gray mug], on: desk }]",
    });
    expect(objects.map(({ name, colour }) => `${name} ${colour}`)).toEqual([
      "grey_mug grey",
      "red_mug_1 red",
      "red_mug_2 red",
      "mug_1 undefined",
    ]);
    expect(goal.propositions[0]!.objects).toEqual(["red_mug_1", "red_mug_2", "grey_mug"]);
  });

  it("words a secret for its knower alone, by colour or by place", () => {
    const [robot, human] = toldTo(scenarioWith({ goal: SECRET }));
    expect(robot).not.toMatch(/mug|desk/);
    expect(human).toMatch(/Only you know .*the red mug .*desk/);
    const objects = "objects: [{ class: mug, on: counter }, { class: mug, on: bench }]";
    const goal = "goal: [{ all: mug_2, on: desk, knownTo: human }]";
    expect(toldTo(scenarioWith({ objects, goal, more: "instruction: Ask." }))).toEqual([
      "Ask.",
      expect.stringMatching(/^Ask\. Only you know .*the mug from the hall/),
    ]);
  });

  it.each([
    { more: "instruction: { human: Tell the robot., robot: Ask. }" },
    { agents: "agents: [{ body: robot, instruction: Ask. }, { instruction: Tell the robot. }]" },
  ])("gives each agent its own instruction by %j", (changes) => {
    expect(toldTo(scenarioWith({ goal: SECRET, ...changes }))).toEqual(["Ask.", "Tell the robot."]);
  });

  it("gives the skills that its mechanics need, unless it lists them, and starts agents in their territories", () => {
    const scenario = scenarioWith({
      objects: "objects: [{ class: mug, colour: red }, { class: chest, in: hall }]",
      agents: `agents: [{ body: robot, territory: study, strength: 30 }, human, ${TALKER}]`,
      more: "controls: [{ in: hall }]",
    });
    expect(scenario.agents[0]!.skills.slice(-4)).toEqual(["Give", "Carry", "Press", "Release"]);
    expect(scenario.agents[2]!.skills).toEqual(["Talk", "Wait", "Done"]);
    expect(scenario.agents[0]!.position[0]).toBeGreaterThan(10);
    expect(scenario.objects[1]).toMatchObject({ mass: 40, size: [1, 0.55, 0.5] });
  });

  it("starts neither agents nor a key behind a locked door", () => {
    for (let seed = 0; seed < 8; seed++) {
      const { agents, objects } = scenarioWith({
        objects: "objects: [keys, { class: mug, colour: red }]",
        more: `doors: [{ between: [hall, study], key: keys }]\nseed: ${seed}`,
      });
      expect(Math.max(objects[0]!.position[0], ...agents.map(({ position }) => position[0]))).toBeLessThan(10);
    }
  });

  it("warns of a secret that holds at the start", () => {
    const { warnings } = read(taskWith({ goal: "goal: [{ all: red mug, on: counter, knownTo: human }]" }));
    expect(warnings).toEqual([
      expect.stringMatching(/task.yaml:7: .*already holds at the start.*without regard to secrets/),
    ]);
  });

  it.each([
    [{ goal: "goal: [{ all: red mug, on: desk, knownTo: [] }]" }, 7, "Nobody knows this secret"],
    [
      { goal: "goal: [{ all: red mug, on: desk, knownTo: humna }]" },
      7,
      'no agent called "humna". Did you mean "human"',
    ],
    [{ goal: "goal: [{ all: red mug, to: desk, knownTo: human }]" }, 7, "drop-off cannot have secrets"],
    [
      {
        goal: "goal: [{ all: red mug, on: desk, name: a, knownTo: human }, { all: blue mug, on: desk, after: a, knownTo: robot }]",
      },
      7,
      "Nobody knows this rule",
    ],
    [{ goal: SECRET, agents: `agents: [{ body: robot, hears: [] }, ${TALKER}]` }, 7, 'cannot reach "robot".*"hears"'],
    [{ goal: SECRET, agents: "agents: [robot, { skills: [Wait, Done] }]" }, 7, "has the skill Talk"],
    [{ goal: SECRET, agents: `agents: [robot, ${TALKER}]`, more: "talk: { messages: 0 }" }, 7, "no message through"],
    [{ more: "instruction:\n  human:\u00a0Say red." }, 8, "no-break space"],
    [{ more: "instruction: { rob: Ask. }" }, 8, 'no agent called "rob"'],
    [{ objects: "objects: [{ class: mug, colour: teal }]" }, 5, "red.*blue"],
    [{ objects: "objects: [chest]" }, 5, 'load of 40 kg.*"strength"'],
    [
      { objects: "objects: [piano]", agents: strengths(30), goal: "goal: [{ all: piano, in: study }]" },
      7,
      "cannot be lifted: it weighs 120 kg, and the whole team can lift 60",
    ],
    [
      { objects: "objects: [chest]", agents: strengths(30), goal: "goal: [{ all: chest, on: desk }]" },
      7,
      "only set it on the floor",
    ],
    [
      {
        objects: "objects: [{ class: crate, size: [1.3, 1, 1.3], in: hall }]",
        agents: strengths(30),
        goal: "goal: [{ all: crate, in: study }]",
      },
      7,
      'no way to "study"',
    ],
    [
      { agents: "agents: [{ territory: kitchen }, { territory: hall }]" },
      7,
      '"desk_1" is in "study", outside the territory',
    ],
    [{ agents: "agents: [{ territory: kitchen }, { territory: study }]" }, 7, "cannot pass it to anyone"],
    [{ agents: "agents: [{ territory: [kitchen, study] }]" }, 6, "without leaving its territory"],
    [{ agents: "agents: [{ territory: kitchen, in: study }]" }, 6, "outside this agent's territory"],
    [{ more: "doors: [{ between: [hall, study], opensBy: control }]" }, 8, 'Nobody can open "door_1": no control'],
    [
      { agents: "agents: [{ in: study }]", more: "doors: [{ between: [hall, study], key: blue mug }]" },
      8,
      "its key .* behind a door",
    ],
    [{ more: "doors: [[kitchen, study]]" }, 8, "share no wall"],
    [{ more: "controls: [{ in: hall, target: mug }]" }, 8, "could be any of red_mug, blue_mug"],
    [{ more: "controls: [{ target: desk }]" }, 8, "Say where the control is"],
  ])("with %j is refused at line %i: %s", (changes, line, cause) => {
    expect(() => read(taskWith(changes))).toThrow(new RegExp(`task.yaml:${line}: .*${cause}`));
  });
});

describe("the scripted agents", () => {
  const examples = ["secret", "territories", "load", "doors", "relay"].map((name) => [
    `${name}.yaml`,
    readFileSync(`scenarios/examples/${name}.yaml`, "utf8"),
  ]);

  it.each([...examples, ...Object.entries(COOPERATIVE_FILES)])("solve %s", async (_, text) => {
    const { scenario, warnings } = read(text);
    const { result } = await Match.start(
      scenario,
      scenario.agents.map(() => member("scripted")),
      { seed: 0 },
    ).play();
    expect([warnings, result.success]).toEqual([[], true]);
  });
});

describe("two files that differ only in the human's secrets", () => {
  const things = fc.constantFrom("red mug", "blue mug", "mug", "book", "apple_1", "apple_2");
  const entry = fc.oneof(
    fc.record({ all: things, on: fc.constantFrom("desk", "counter", "bench", "floor") }),
    fc.record({ all: things, in: fc.constantFrom("kitchen", "hall", "study") }),
    fc.record({ all: things, nextTo: fc.constantFrom("pen", "desk"), lasts: fc.boolean() }),
    fc.record({ any: fc.constant("apple"), count: fc.integer({ min: 1, max: 3 }), on: fc.constant("desk") }),
    fc.record({ all: fc.constant("red mug"), is: fc.constantFrom("clean", "filled", "empty") }),
    fc.record({ all: fc.constant("chest"), in: fc.constantFrom("kitchen", "study") }),
    fc.constant({ all: "table_lamp", is: "powered_on" }),
  );
  const secrets = fc.record({
    entries: fc.array(fc.tuple(entry, fc.constantFrom(undefined, "open", "previous")), { minLength: 1, maxLength: 3 }),
    openAt: fc.nat(3),
    linked: fc.nat(1),
    target: fc.constantFrom("table_lamp", "fridge"),
    wallet: fc.constantFrom("fridge", "cabinet"),
  });

  function scenarioFor(seed: number, { entries, openAt, linked, target, wallet }) {
    const goal = entries.map(([asked, after], index) => ({
      ...asked,
      name: `secret ${index}`,
      knownTo: "human",
      ...(after && { after: after === "previous" && index > 0 ? `secret ${index - 1}` : "open" }),
    }));
    goal.splice(openAt, 0, { name: "open", all: "pen", on: "bench" });
    const task = {
      seed,
      house: {
        rooms: ["kitchen", "hall", "study"].map((name, index) => ({ name, area: [5 * index, 0, 5 * index + 5, 5] })),
        doors: [
          ["kitchen", "hall"],
          ["hall", "study"],
        ],
        furniture: [
          ...["counter", "fridge", "cabinet"].map((kind) => ({ class: kind, in: "kitchen" })),
          { class: "bench", in: "hall" },
          { class: "desk", in: "study" },
          { class: "table_lamp", on: "desk" },
        ],
      },
      objects: [
        { class: "wallet", within: wallet, knownTo: "human" },
        { class: "mug", colour: ["red", "blue"] },
        { class: "apple", count: 3 },
        ...["book", "pen", "chest"],
      ],
      agents: [{ body: "robot", strength: 30 }, { body: "human", strength: 30 }, { name: "guest" }],
      controls: [0, 1].map((index) => ({ in: "hall", knownTo: "human", ...(index === linked && { target }) })),
      senses: { knowsFurniture: seed % 2 === 0 ? undefined : false },
      goal,
    };
    return readScenario(JSON.parse(JSON.stringify(task)), "task", "form").scenario;
  }

  /** All that the others are shown while they act at random and the human stays silent. Opening and pressing would show secrets. */
  async function shownIn(scenario, seed: number): Promise<string[]> {
    const hooks = [{ when: { skill: ["Open", "Press", "Done", "Wait"] }, action: "hide" }];
    const other = member("random", parseHarness({ name: "hands-off", hooks }));
    const shown: string[] = [];
    const decide = (decisions) => {
      for (const decision of decisions) {
        const options = candidatesFor(decision);
        shown.push(JSON.stringify([decision.observation, options, options.map(decision.facts), promptFor(decision)]));
      }
      return other.policy.decide(decisions);
    };
    const watched = { ...other, policy: { decide } };
    const short = defineScenario({ ...scenario, limits: { ticks: 600, decisions: 5 } });
    await Match.start(short, [watched, member("idle"), watched], { seed }).play();
    expect(shown.length).toBeGreaterThan(3);
    return shown;
  }

  it("start alike, and give the other agents the same observations, options, facts and prompts", async () => {
    const property = fc.asyncProperty(fc.nat(1000), secrets, secrets, async (seed, one, other) => {
      const [a, b] = [scenarioFor(seed, one), scenarioFor(seed, other)];
      const shared = ({ goal: _goal, secrets: _secrets, controls, objects, ...rest }) => ({
        ...rest,
        objects: objects.slice(1),
        controls: controls.map(({ target: _, ...control }) => control),
      });
      expect(shared(a)).toEqual(shared(b));
      expect(await shownIn(a, seed)).toEqual(await shownIn(b, seed));
    });
    await fc.assert(property, { seed: 17, numRuns: 10, endOnFailure: true });
  }, 60_000);
});
