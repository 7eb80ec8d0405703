import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { beforeAll, describe, expect, it } from "vitest";
import { parse } from "yaml";
import { authoredJsonSchema } from "../../scenarios/authored/schema.js";
import { tryWithOracle } from "../../server/runs/check.js";
import { readScenarioFile } from "../../server/tasks/scenario-files.js";
import { InputError, init } from "../../sim/index.js";
import { folderWith } from "../cli/support.js";

beforeAll(init);

const EXAMPLES = readdirSync("scenarios/examples").map((name) => join("scenarios/examples", name));

function read(text: string, name = "task.yaml") {
  return readScenarioFile(join(folderWith({ [name]: text }), name), "goal");
}

/** Each key has a line of its own, so a test can replace one and know its number. */
const LINES = {
  house: "house:",
  rooms: "  rooms: [{ name: kitchen, area: [0, 0, 4, 4] }, { name: study, area: [4, 0, 8, 4] }]",
  doors: "  doors: [[kitchen, study]]",
  furniture:
    "  furniture: [{ class: counter, in: kitchen }, { class: fridge, in: kitchen }, { class: desk, in: study }]",
  objects: "objects: [{ class: apple, count: 2, on: counter }, { class: cup, on: counter }]",
  agents: "agents: [robot, human]",
  goal: "goal:",
  first: "  - { name: fetch, all: apple, on: desk }",
  second: "  - { name: cool, all: cup, within: fridge }",
};
type Changes = Partial<typeof LINES>;
const taskWith = (changes: Changes = {}): string => `${Object.values({ ...LINES, ...changes }).join("\n")}\n`;
const second = (goal: string): Changes => ({ second: `  - { ${goal} }` });
const objects = (entries: string): Changes => ({ objects: `objects: [apple, cup, ${entries}]` });

describe("the examples", () => {
  it.each(EXAMPLES)("%s starts unmet, and the oracle solves it", async (file) => {
    const trial = await tryWithOracle(readScenarioFile(file, "goal"));
    expect(trial).toMatchObject({ verdict: "solved", progress: 1, warnings: [], failures: [] });
  });
});

describe("the JSON Schema", () => {
  const isValid = new Ajv({ strictTuples: false }).compile(authoredJsonSchema());

  it("is current (vitest --update writes it again)", async () => {
    const text = `${JSON.stringify(authoredJsonSchema(), null, 2)}\n`;
    await expect(text).toMatchFileSnapshot("../../scenarios/task.schema.json");
  });

  it("accepts the examples", () => {
    for (const text of [taskWith(), ...EXAMPLES.map((file) => readFileSync(file, "utf8"))]) {
      isValid(parse(text));
      expect(isValid.errors).toBeNull();
    }
  });

  it.each([second("all: cup, inside: fridge"), objects("{ class: pen, count: 0 }"), { agents: "agents: [dog]" }])(
    "marks %j",
    (changes) => expect(isValid(parse(taskWith(changes)))).toBe(false),
  );
});

describe("a short task", () => {
  it("stands for propositions, constraints and states", () => {
    const goals = {
      first: "  - { name: fetch, any: apple, on: desk, lasts: false }",
      second: "  - { any: apple, within: fridge, after: fetch, sameObjectsAs: fetch }",
    };
    const { goal, states, agents, id } = read(taskWith(goals), "my task.yaml").scenario;
    const apples = { objects: ["apple_1", "apple_2"], number: 1 };
    expect(goal.propositions).toMatchObject([
      { predicate: "is_on_top", ...apples, targets: ["desk_1"] },
      { predicate: "is_inside", ...apples, targets: ["fridge_1"] },
    ]);
    expect(goal.constraints).toEqual([
      { type: "order", edges: [[0, 1]] },
      { type: "same", propositions: [0, 1], args: ["objects", "objects"] },
      { type: "terminal", propositions: [1] },
    ]);
    expect(states.fridge_1).toEqual({ is_open: false, is_clean: false });
    expect(agents.map(({ name, skills }) => [name, skills.includes("Clean")])).toEqual([
      ["robot", false],
      ["human", true],
    ]);
    expect(id).toBe("my task");
  });

  it("moves its objects with its seed, and keeps its house", () => {
    const [usual, other] = [read(taskWith()).scenario, read(`${taskWith()}seed: 1`).scenario];
    expect(other.house).toEqual(usual.house);
    expect(other.objects).not.toEqual(usual.objects);
  });

  it("leaves the surfaces that its goal needs clear of objects that could lie elsewhere", () => {
    const { objects: placed } = read(taskWith(objects("{ class: pen, count: 4, in: study }"))).scenario;
    const pens = placed.filter((object) => object.class === "pen");
    expect(pens.map(({ position }) => position[1])).toEqual([0, 0, 0, 0]);
  });

  it("asks for an instruction when its own would be too long", () => {
    const names = Array.from({ length: 60 }, (_, i) => `${"x".repeat(70)}${i}`);
    const text = taskWith({
      ...objects([...names, "spare"].map((name) => `{ class: pen, name: ${name}, in: kitchen }`).join(", ")),
      ...second(`all: [${names}], in: study`),
    });
    expect(() => read(text)).toThrow(/task\.yaml:7: goal: .*Write a shorter "instruction"/);
    expect(read(`${text}instruction: Tidy up.`).scenario.instruction).toBe("Tidy up.");
  });

  it("warns of a goal that is met at the start", () => {
    expect(read(taskWith(second("all: cup, on: counter"))).warnings).toEqual([
      expect.stringMatching(/task\.yaml:9: .*"the cup on counter_1" already holds at the start/),
    ]);
  });
});

describe("a file as people save it", () => {
  const CLEAN = `house:
  rooms:
    - { name: 台所, type: kitchen, area: [0, 0, 4, 4] }
    - { name: Zoë's café, area: [4, 0, 8, 4] }
  doors: [[台所, Zoë's café]]
  furniture:
    - { class: dining_table, name: старый стол, in: Zoë's café }
objects:
  - { class: cup, name: فنجان أزرق, on: floor, in: 台所 }
  - { class: book, name: crème brûlée 🍮, on: старый стол }
goal:
  - { all: فنجان أزرق, on: старый стол, name: première }
  - { all: crème brûlée 🍮, on: floor, after: première }
`;

  it("keeps names in any script, with spaces, and can be solved by them", async () => {
    const file = read(CLEAN);
    expect(file.scenario.goal.propositions[0]).toMatchObject({ objects: ["فنجان أزرق"], targets: ["старый стол"] });
    expect(await tryWithOracle(file)).toMatchObject({ verdict: "solved" });
  });

  it.each<[string, string, string?]>([
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["a byte-order mark", `\ufeff${CLEAN}`],
    ["both, and no last line end", `\ufeff${CLEAN.trimEnd().replaceAll("\n", "\r\n")}`],
    ["accents apart from their letters", CLEAN.normalize("NFD")],
    ["accents in both forms", CLEAN.replace("Zoë's café", (name) => name.normalize("NFD"))],
    ["a curly apostrophe and a no-break space", CLEAN.replace("in: Zoë's café", "in: Zoë’s\u00a0café")],
    ["spaces at line ends, and document marks", `---\n${CLEAN.replaceAll("\n", "  \n")}...\n`],
    [
      "capitals, and a space for an underscore",
      CLEAN.replace("dining_table", "Dining table").replace("floor", "Floor"),
    ],
    ["capitals where it refers to a name", CLEAN.replace("after: première", "after: Première")],
    ["JSON", `\ufeff${JSON.stringify(parse(CLEAN), null, "\t").replaceAll("\n", "\r\n")}`, "task.json"],
  ])("reads the same with %s", (_, text, name) => {
    expect(read(text, name).scenario).toEqual(read(CLEAN).scenario);
  });
});

describe("a fault gets the file, the line and the cause", () => {
  const OVERLAPPING =
    "  furniture: [{ class: counter, in: kitchen }, { class: fridge, at: [1, 1] }, { class: desk, at: [1, 1] }]";
  it.each<[Changes, number, RegExp]>([
    [{ objects: "objets: [apple, cup]" }, 5, /no key "objets" here\. Did you mean "objects"\?/],
    [second("all: cup, next_to: apple"), 9, /Did you mean "nextTo"\?/],
    [second("all: cups, within: fridge"), 9, /no object or furniture called "cups"\. Did you mean "cup"\?/],
    [second("all: cup, within: frige"), 9, /no furniture called "frige"\. Did you mean "fridge"\?/],
    [second("all: cup, in: stuyd"), 9, /no room called "stuyd"\. Did you mean "study"\?/],
    [second("all: cup, in: fridge"), 9, /is furniture, and "in" takes a room/],
    [second("all: cup, on: study"), 9, /is a room, and this key takes furniture/],
    [second("all: cup, on: [desk, floor]"), 9, /"floor" stands alone/],
    [second("all: cup, is: claen"), 9, /Did you mean "clean"\?/],
    [second("all: cup, on: desk, after: fecth"), 9, /No goal is named "fecth"\. Did you mean "fetch"\?/],
    [second("all: cup"), 9, /Say what must be so/],
    [objects("bananna"), 5, /Did you mean "banana"\?/],
    [objects("sofa"), 5, /list it under "house.furniture"/],
    [objects("{ class: pen, name: study }"), 5, /"study" is used twice/],
    [objects("{ class: pen, at: [20, 1] }"), 5, /not in a room/],
    [{ agents: "agents: [robto]" }, 6, /Did you mean "robot"\?/],
    [{ agents: "agents: [{ extraSkills: [Pik] }]" }, 6, /Did you mean "Pick"\?/],
    [{ goal: "goal: Fetch the apples.", first: "", second: "" }, 7, /Give a list of goals/],
    [{ doors: "  doors: []" }, 2, /"kitchen" has no door/],
    [{ rooms: LINES.rooms.replace("[4, 0, 8, 4]", "[3, 0, 8, 4]") }, 2, /overlaps "kitchen"/],
    [{ rooms: LINES.rooms.replace("[4, 0, 8, 4]", "[5, 0, 8, 4]") }, 3, /share no wall/],
    [{ furniture: OVERLAPPING }, 4, /"desk_1" would overlap "fridge_1"/],
    [
      { first: "  - { name: a, all: apple, on: desk, after: b }", ...second("name: b, all: cup, on: desk, after: a") },
      9,
      /cycle: "a" after "b" after "a"/,
    ],
    [second("any: apple, count: 3, in: study"), 9, /asks for 3, out of only 2/],
    [second("all: cup, on: fridge"), 9, /"fridge_1" is higher than/],
    [second("all: cup, within: desk"), 9, /"desk_1" does not open/],
    [second("all: desk, in: kitchen"), 9, /"desk_1" is furniture, which cannot be moved/],
    [second("all: apple, is: powered_on"), 9, /has no state is_powered_on/],
    [second("all: cup, is: filled"), 9, /cannot be done\. "cup_1" needs a faucet/],
    [second("all: apple, in: kitchen"), 8, /cannot both hold at the end/],
    [second("all: cup, on: counter, after: fetch"), 9, /met at the start.*cannot come after/],
    [{ agents: "agents: [robot]", ...second("all: desk, is: clean") }, 9, /No agent has the skill Clean/],
    [objects("{ class: pen, count: 999 }"), 5, /1001 in all, and the limit is 1000/],
    [{ furniture: "  furniture: [{ class: stool, count: 301 }]" }, 4, /the limit is 300/],
    [{ agents: "agents: [robot, robot, robot, robot, robot]" }, 6, /4/],
  ])("%j", (changes, line, cause) => {
    const crlf = `\ufeff${taskWith(changes).replaceAll("\n", "\r\n")}`;
    expect(() => read(crlf)).toThrow(InputError);
    expect(() => read(crlf)).toThrow(new RegExp(`^[^\\n]*task\\.yaml:${line}: [^\\n]*${cause.source}`));
  });
});
