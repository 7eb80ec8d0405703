import { beforeAll, describe, expect, it } from "vitest";
import { COOP_KINDS } from "../../scenarios/coop/family.js";
import { coopHome } from "../../scenarios/coop/houses.js";
import { drawTask } from "../../scenarios/coop/task.js";
import { findFamily } from "../../scenarios/index.js";
import { defineScenario, Episode, init, type Scenario } from "../../sim/index.js";

beforeAll(init);

/** Tasks over three houses, which take longer to build than to draw tasks in. */
const tasks = (family: string, count: number, split = "val"): Scenario[] =>
  Array.from({ length: count }, (_, task) =>
    findFamily(family)!.scenario(split, (task % 3) + 20 * Math.floor(task / 3)),
  );
const goalSecrets = ({ secrets = [] }: Scenario) => secrets.filter(({ propositions }) => propositions);
const wordsOf = (scenario: Scenario): string =>
  [scenario.instruction, ...(scenario.secrets ?? []).map(({ text }) => text ?? "")].join(" ");
const withSecrets = (family: string, index: number, secretSeed: number): Scenario =>
  drawTask(
    `${family}-val-${index}`,
    coopHome(family, `${family}-val-house-00${index % 3}`),
    COOP_KINDS[family],
    secretSeed,
  );
const WITH_SECRETS = ["coop-v1", "coop-secret-v1", "coop-relay-v1", "coop-hard-v1"];

describe.each(Object.keys(COOP_KINDS))("%s", (family) => {
  it("makes valid tasks of which no part is met at the start", () => {
    for (const scenario of tasks(family, 12)) {
      expect(defineScenario(scenario)).toEqual(scenario);
      expect(new Episode(scenario).result.progress).toBe(0);
    }
  });

  it("calls nothing by a raw name", () => {
    for (const scenario of tasks(family, 12)) expect(wordsOf(scenario)).not.toMatch(/_|undefined|[#@]/);
  });
});

describe.each(WITH_SECRETS)("the secrets of %s", (family) => {
  it("change nothing that is public", () => {
    const publicPart = ({ secrets, goal, controls, ...rest }: Scenario) => ({
      ...rest,
      controls: controls?.map(({ target, ...control }) => control),
      common: secrets.filter(({ knownTo }) => knownTo.length === rest.agents.length),
      open: goal.propositions.filter((_, index) => !secrets.some(({ propositions }) => propositions?.includes(index))),
    });
    for (let index = 0; index < 12; index++) {
      const [first, second] = [0, 1].map((seed) => withSecrets(family, index, seed));
      expect(publicPart(second)).toEqual(publicPart(first));
    }
  });

  it("have too many answers to guess", () => {
    for (let index = 0; index < 3; index++) {
      const answers = Array.from({ length: 40 }, (_, seed) =>
        JSON.stringify(
          withSecrets(family, index, seed).goal.propositions.toSorted((a, b) =>
            a.objects[0].localeCompare(b.objects[0]),
          ),
        ),
      );
      expect(new Set(answers).size).toBeGreaterThan(25);
    }
  });

  it("cannot be carried out by whoever knows them", () => {
    for (const scenario of tasks(family, 12)) {
      expect(goalSecrets(scenario).length).toBeGreaterThan(0);
      for (const { knownTo, propositions } of goalSecrets(scenario)) {
        const { skills, territory } = scenario.agents.find(({ name }) => name === knownTo[0]);
        const plan = new Episode(scenario, { record: false }).observe(knownTo[0]).furniture;
        for (const { objects, targets } of propositions.map((index) => scenario.goal.propositions[index])) {
          const [x, , z] = scenario.objects.find(({ name }) => name === objects[0]).position;
          const start = scenario.house.rooms.find(
            ({ areas: [[a, b, c, d]] }) => x >= a && x <= c && z >= b && z <= d,
          ).name;
          const end = plan.find(({ name }) => name === targets[0]).room;
          expect(!skills.includes("Pick") || !territory.includes(start) || !territory.includes(end)).toBe(true);
        }
      }
    }
  });
});

it("in coop-secret each agent knows something that the other needs", () => {
  for (const scenario of tasks("coop-secret", 12))
    expect(new Set(goalSecrets(scenario).flatMap(({ knownTo }) => knownTo))).toEqual(new Set(["robot", "human"]));
});

it("coop has a secret and exactly one other mechanic, of each kind in some task", () => {
  const mechanics = tasks("coop", 30).map(({ agents: [{ territory, strength }], doors }) =>
    [territory && "handover", strength && "carry", doors && "doors"].filter(Boolean).join(),
  );
  expect(new Set(mechanics)).toEqual(new Set(["handover", "carry", "doors"]));
});

it("instructions say where things start, give purposes, name categories, and ask to put back, put away and swap", () => {
  const words = tasks("coop", 90).map(wordsOf).join(" ");
  for (const pattern of [
    / from the /,
    /so that|ready for/,
    /all the (toys|clothes|gadgets)/,
    / back /,
    / away /,
    /swap /,
  ])
    expect(words).toMatch(pattern);
});

it("some wordings occur only in the test split", () => {
  const testOnly = /Nobody else has been told|Neither of you has been given|The party is over|Just one of you|haul /;
  expect(tasks("coop", 90).map(wordsOf).join(" ")).not.toMatch(testOnly);
  const home = coopHome("coop-v1", "coop-v1-val-house-000");
  const asTest = Array.from({ length: 20 }, (_, index) =>
    wordsOf(drawTask(`example-test-${index}`, home, COOP_KINDS["coop-v1"])),
  );
  expect(asTest.join(" ")).toMatch(testOnly);
});
