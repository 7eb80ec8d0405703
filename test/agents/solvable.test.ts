import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { inspect } from "../../scenarios/authored/feasibility.js";
import { defineTask } from "../../scenarios/index.js";
import { tryWithOracle } from "../../server/runs/check.js";
import { readScenarioFile } from "../../server/tasks/scenario-files.js";
import { init } from "../../sim/index.js";
import { play } from "./household-support.js";
import { GOAL_KINDS, solvableTask } from "./solvable-tasks.js";

/** COHABIT_SOLVABLE_SEEDS=1000-1500 tries those seeds instead of two for each kind of goal. */
const [FIRST, END] = process.env.COHABIT_SOLVABLE_SEEDS?.split("-").map(Number) ?? [0, 2 * GOAL_KINDS.length];
const SEEDS = Array.from({ length: END - FIRST }, (_, index) => FIRST + index);

const folder = mkdtempSync(join(tmpdir(), "cohabit-solvable-"));
beforeAll(init);
afterAll(() => rmSync(folder, { recursive: true }));

const failuresOf = async (scenario, name) =>
  (await play(scenario, scenario.agents.map(() => name).join())).failures.map(({ sentence }) => sentence);

describe.each(["oracle", "scripted"])("%s", (name) => {
  it.each(["mixed-goal", "together"])("solves %s.yaml", async (file) => {
    const { scenario } = readScenarioFile(join(import.meta.dirname, "tasks", `${file}.yaml`), "goal");
    expect(await failuresOf(scenario, name)).toEqual([]);
  });

  it("solves a mixed goal whose objects and furniture are left to the defaults", async () => {
    for (let seed = 0; seed < 4; seed++) {
      const scenario = defineTask({
        seed,
        house: { seed, rooms: ["bedroom", "office"] },
        // A book belongs in a bedroom, where it would count as delivered and could not be picked up.
        objects: ["apple", "book", "teddy_bear"],
        agents: [{ extraSkills: ["Place"] }, { extraSkills: ["Place"] }],
        goal: [
          { all: "apple", to: "bed" },
          { all: ["book", "teddy_bear"], on: "office_chair" },
        ],
      });
      expect(await failuresOf(scenario, name), `seed ${seed}`).toEqual([]);
    }
  });
});

it.each([
  [{ objects: ["apple", { class: "book", on: "bed" }] }, /"book_1" starts at the drop-off/],
  [
    { objects: ["apple", "book"], senses: { knowsFurniture: false } },
    /notice "office_chair_1" only if an object lies on it/,
  ],
])("warns of a mixed goal that the rules for deliveries stand in the way of: %j", (parts, warning) => {
  const scenario = defineTask({
    house: { rooms: ["bedroom", "office"] },
    agents: [{ extraSkills: ["Place"] }],
    goal: [
      { all: "apple", to: "bed" },
      { all: "book", on: "office_chair" },
    ],
    ...parts,
  });
  expect(inspect(scenario).map(({ message }) => message)).toEqual([expect.stringMatching(warning)]);
});

describe("a task file that is solvable by construction", () => {
  const read = (seed) => {
    const file = join(folder, `${seed}.yaml`);
    writeFileSync(file, stringify(solvableTask(seed)));
    return readScenarioFile(file, "goal");
  };

  it.each(SEEDS)("passes check, where the oracle tries it: seed %i", async (seed) => {
    expect(await tryWithOracle(read(seed))).toMatchObject({ verdict: "solved", failures: [] });
  });

  it.each(process.env.COHABIT_SOLVABLE_SEEDS ? SEEDS : SEEDS.filter((seed) => seed % 5 === 0))(
    "is solved by scripted: seed %i",
    async (seed) => {
      expect(await failuresOf(read(seed).scenario, "scripted")).toEqual([]);
    },
  );
});
