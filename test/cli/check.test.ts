import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import type { CheckResult } from "../../server/runs/check.js";
import { cohabit, expectRefusal, folderWith, hashesOf, json } from "./support.js";

const TASK = `house: { rooms: [kitchen, bedroom] }
objects: [{ class: apple, on: counter }]
goal:
  - { all: apple, on: bed }
`;
/** Each line holds the one before it ten times. */
const LAUGHS = Array.from({ length: 9 }, (_, i) => `a${i}: &a${i} [${Array(10).fill(i ? `*a${i - 1}` : "x")}]`);

const cwd = folderWith({
  "good/mes tâches.yaml": TASK,
  "good/second.yml": `${TASK}seed: 1`,
  "good/notes.txt": "Not a task.",
  "alone.yaml": `${TASK}agents: [robot]`,
  "three.yaml": `${TASK}agents: [robot, robot, human]`,
  "hurried.yaml": `${TASK}limits: { ticks: 10 }`,
  "border.yaml": `${TASK.replace("on: bed", "to: bed")}limits: { ticks: 300 }
agents: [{ body: robot, territory: kitchen }, { body: human, territory: bedroom }]`,
  "crowded.yaml": `house: { rooms: [kitchen], furniture: [{ class: stand, size: [0.16, 0.8, 0.16] }] }
objects: [apple, { class: brick, size: [0.08, 0.08, 0.08], on: stand }]
goal: [{ all: apple, on: stand }, { all: brick, on: stand }]`,
  "bad/key.yaml": TASK.replace("objects", "objets"),
  "bad/name.yaml": TASK.replace("bed }", "bde }"),
  "large.yaml": `${TASK}note: ${"a".repeat(2_000_000)}`,
  "deep.yaml": `${TASK}tags: ${"[".repeat(100_000)}`,
  "deep.json": `{"house": ${"[".repeat(100_000)}${"]".repeat(100_000)}, "goal": []}`,
  "laughs.yaml": TASK + LAUGHS.join("\n"),
  "task.yaml.gz": gzipSync(TASK),
  "task.txt": TASK,
  "watering.mjs": readFileSync("docs/watering.mjs"),
  "plants.yaml": `house: { rooms: [kitchen] }
objects: [{ class: jug, is: filled }, { class: fern, size: [0.1, 0.2, 0.1] }]
states: { fern: not_watered }
agents: [{ extraSkills: [Water] }]
goal: [{ all: fern, is: watered }]
`,
});

const check = (line: string, ...more: string[]) =>
  json<{ ok: boolean; files: CheckResult[] }>(cwd, `check ${line}`, ...more);

describe("check", () => {
  it("shows a file's instruction and names, and the oracle's verdict", async () => {
    const { code, stdout } = await cohabit(cwd, "check alone.yaml");
    expect(stdout).toMatch(/^Instruction: .*apple.*bed.*\nRooms:\n(.*\n)*.*bedroom_1: .*bed_1/);
    expect(stdout).toMatch(/Objects: apple_1\n\nalone\.yaml is valid, and the oracle solved it in \d+ ticks\.\n$/);
    expect(code).toBe(0);
  });

  it("plays for each file of a folder the episode that run plays", async () => {
    const { ok, files } = await check("good");
    const { episodes } = await json(cwd, "run good --team oracle,oracle --workers 2");
    expect(ok).toBe(true);
    expect(files.map(({ id }) => id)).toEqual(["mes tâches", "second"]);
    expect(files.map(({ ticks }) => ticks)).toEqual(episodes.map(({ ticks }) => ticks));
  });

  it("writes the full format, which plays the same", async () => {
    await check("alone.yaml --out full.json");
    expect(hashesOf(await json(cwd, "run full.json"))).toEqual(hashesOf(await json(cwd, "run alone.yaml")));
    await expectRefusal(cohabit(cwd, "check alone.yaml --out alone.yaml"), /alone\.yaml/);
    expect(readFileSync(`${cwd}/alone.yaml`, "utf8")).toBe(`${TASK}agents: [robot]`);
  });

  it("exits 1, with the lines, when the oracle fails", async () => {
    const { code, stdout } = await cohabit(cwd, "check hurried.yaml");
    expect(stdout).toMatch(/hurried\.yaml:4: .*Never done: the apple on bed_1\.\nhurried\.yaml:5: .*Time ran out/);
    expect(code).toBe(1);
  });

  it("does not blame the file for a delivery across a border, which the oracle cannot plan", async () => {
    const { code, stdout } = await cohabit(cwd, "check border.yaml");
    expect(stdout).toMatch(/is not known: .* cannot plan with doors or territories in a goal that uses "to"\./);
    expect(code).toBe(0);
  });

  it("tells what stood in the oracle's way", async () => {
    const { stdout } = await cohabit(cwd, "check crowded.yaml");
    expect(stdout).toMatch(/The oracle tried \w+\[apple_1, on, stand_1\]: There is no room at stand_1/);
  });

  it("knows a plugin's words only with the plugin, and does not blame the file for the oracle's ignorance", async () => {
    await expectRefusal(cohabit(cwd, "check plants.yaml"), /plants\.yaml:3: .*no state "not_watered".*pass --plugin/);
    expect(await check("plants.yaml --plugin watering.mjs")).toMatchObject({
      ok: true,
      files: [{ verdict: "undecided" }],
    });
  });

  it.each<[string, RegExp]>([
    ["bad", /key\.yaml:2: objets: .*\n.*name\.yaml:4: .*Did you mean "bed"\?/],
    ["large.yaml", /large\.yaml is too large.*the limit is 2 MB/],
    ["deep.yaml", /deep\.yaml:5: .*nested more than 64 deep/],
    ["deep.json", /deep\.json:1: This is nested more than 64 deep/],
    ["laughs.yaml", /laughs\.yaml:10: .*aliases written out/],
    ["task.yaml.gz", /is zipped\. Unzip it first/],
    ["task.txt", /If it is YAML, end its name in \.yaml/],
    ["good --out full.json", /--out takes one scenario/],
  ])("refuses %s with exit 2", (line, message) => expectRefusal(cohabit(cwd, `check ${line}`), message));
});

it.each([
  ["alone.yaml", 1],
  ["three.yaml", 3],
])("run seats every agent of %s, and verifies", async (file, seats) => {
  const { summary, episodes } = await json(cwd, `run ${file} --out run-${seats}`);
  expect(summary.team).toEqual(Array(seats).fill("scripted"));
  expect(episodes).toMatchObject([{ success: true }]);
  expect(await json(cwd, `verify run-${seats}`)).toMatchObject({ ok: true });
});
