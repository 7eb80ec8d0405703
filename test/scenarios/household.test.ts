import { beforeAll, describe, expect, it } from "vitest";
import { findFamily, SPLITS, type Split } from "../../scenarios/index.js";
import { Episode } from "../../sim/episode.js";
import { init } from "../../sim/init.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { parseScenario, withSeats } from "../../sim/validation/define.js";
import { following, playOn } from "../support/play.js";
import { faultsIn, HOUSE_CHECKS, isDeepFrozen } from "./faults.js";
import { namedIn, SCENE_CHECKS, TEST_ONLY, WORDING_CHECKS } from "./household-faults.js";
import { solutionOf } from "./household-solver.js";

const TYPES = ["rearrange", "spatial", "temporal", "heterogeneous"];

const taskOf = (name: string, split: Split, index: number): Scenario => findFamily(name)!.scenario(split, index);
const tasksOf = (name: string, split: Split, count: number): Scenario[] =>
  Array.from({ length: count }, (_, index) => taskOf(name, split, index));
const mean = (values: readonly (number | boolean)[]): number =>
  values.reduce<number>((sum, value) => sum + Number(value), 0) / values.length;

function typesIn({ goal: { propositions, constraints, dependencies } }: Scenario): string {
  const has = (pattern: RegExp): boolean => propositions.some(({ predicate }) => pattern.test(predicate));
  const tiesTargets = constraints.some((rule) => "args" in rule && rule.args.includes("targets"));
  const isOrdered =
    constraints.some(({ type }) => type === "order") ||
    dependencies.some(({ relation }) => relation.startsWith("after"));
  const found = [
    ...(has(/next_to|clustered/) || tiesTargets || propositions.some(({ same }) => same) ? ["spatial"] : []),
    ...(isOrdered ? ["temporal"] : []),
    ...(has(/clean|filled|empty|powered/) ? ["heterogeneous"] : []),
  ];
  return found.join("+") || "rearrange";
}

function progressWith(task: Scenario, commands: readonly string[]): number {
  const episode = new Episode(withSeats(task, [{}, { sight: "full" }]), { record: false });
  playOn(episode, following({ human: commands }));
  return episode.result.progress;
}

let tasks: Scenario[];
beforeAll(async () => {
  await init();
  tasks = tasksOf("household", "val", 600);
});

describe("the household families", () => {
  it("share sound homes of 5 to 8 rooms, each with a faucet, and none between splits", () => {
    const houses = tasks.slice(0, 20).map(({ house }) => house);
    for (const house of houses) {
      expect(faultsIn(HOUSE_CHECKS, house), house.name).toEqual([]);
      expect(house.rooms.map(({ type }) => type)).toEqual(expect.arrayContaining(["kitchen", "bathroom", "bedroom"]));
      expect(house.furniture.some(({ faucet }) => faucet)).toBe(true);
    }
    expect(new Set(houses.map(({ rooms }) => rooms.length))).toEqual(new Set([5, 6, 7, 8]));
    for (const type of TYPES) expect(taskOf(`household-${type}`, "val", 23).house).toBe(houses[3]);
    expect(new Set(SPLITS.map((split) => JSON.stringify(taskOf("household", split, 0).house.rooms))).size).toBe(3);
  });

  it("set sound scenes, in which nothing of the goal holds yet", () => {
    for (const task of tasks) expect(faultsIn(SCENE_CHECKS, task), task.id).toEqual([]);
  });

  it("come out just as checking a file would leave them, frozen too", () => {
    for (const task of tasks) {
      expect(task, task.id).toStrictEqual(parseScenario(task));
      expect(isDeepFrozen(task), task.id).toBe(true);
    }
  });

  it("say all that the goal checks and nothing else", () => {
    for (const task of [...tasks, ...tasksOf("household", "test", 200)]) {
      expect(faultsIn(WORDING_CHECKS, task), task.instruction).toEqual([]);
    }
  });

  it("can be solved by the human alone, within the limits", () => {
    for (const task of tasks.slice(0, 80)) expect(progressWith(task, solutionOf(task)), task.id).toBe(1);
    expect(progressWith(tasks[0]!, solutionOf(tasks[0]!).slice(0, -1))).toBeLessThan(1);
  });

  it("tag each task with the types that it is of", () => {
    for (const task of tasks) expect(task.tags.task, task.id).toBe(typesIn(task));
    expect(new Set(tasks.map(({ tags }) => tags.task)).size).toBe(8);
    for (const type of TYPES) {
      expect(new Set(tasksOf(`household-${type}`, "val", 60).map(typesIn))).toEqual(new Set([type]));
    }
  });

  it("keep some phrasings for the test split", () => {
    const usedIn = (sample: readonly Scenario[]): RegExp[] =>
      TEST_ONLY.filter((pattern) => sample.some(({ instruction }) => pattern.test(instruction)));
    const train = Array.from({ length: 300 }, (_, turn) => taskOf("household", "train", 200 * turn));
    expect(usedIn([...tasks, ...train])).toEqual([]);
    expect(usedIn(tasksOf("household", "test", 600)).length).toBeGreaterThan(0.8 * TEST_ONLY.length);
  });

  it("give a new task for each index, and the same one when asked again", () => {
    expect(new Set(tasks.map(({ instruction }) => instruction)).size).toBe(tasks.length);
    for (const index of [183, 43, 3]) expect(taskOf("household", "val", index)).toEqual(tasks[index]);
    expect(parseScenario(JSON.parse(JSON.stringify(tasks[0])))).toEqual(tasks[0]);
  });

  it("have about five propositions, often a choice of furniture, and every kind of goal", () => {
    const propositions = tasks.flatMap(({ goal }) => goal.propositions);
    const placements = propositions.filter(({ predicate }) => predicate === "is_on_top" || predicate === "is_inside");
    expect(propositions.length / tasks.length).toBeCloseTo(5, 0);
    expect(mean(placements.map(({ targets }) => targets.length > 1))).toBeCloseTo(0.4, 1);
    expect(new Set(propositions.map(({ predicate }) => predicate)).size).toBe(11);
    expect(propositions.some(({ objects, number }) => number === 2 && objects.length === 3)).toBe(true);
    expect(new Set(tasks.flatMap(({ goal }) => goal.constraints.map(({ type }) => type))).size).toBe(4);
    expect(new Set(tasks.flatMap(({ goal }) => goal.dependencies.map(({ relation }) => relation))).size).toBe(3);
  });

  it("list and hide the goal's objects as they do clutter", () => {
    const all = tasks.flatMap(({ objects, goal }) => {
      const named = goal.propositions.flatMap(namedIn);
      return objects.map(({ name, within }, index) => ({
        isWanted: named.includes(name),
        isHidden: within !== undefined,
        place: index / (objects.length - 1),
      }));
    });
    for (const wanted of [true, false]) {
      const some = all.filter(({ isWanted }) => isWanted === wanted);
      expect(mean(some.map(({ place }) => place))).toBeCloseTo(0.5, 1);
      expect(Math.abs(mean(some.map(({ isHidden }) => isHidden)) - 0.1)).toBeLessThan(0.025);
    }
  });
});

describe("the household checkers", () => {
  const withPredicate = (predicate: string): [Scenario, Scenario["goal"]["propositions"][number]] => {
    const suits = (one: Scenario["goal"]["propositions"][number]): boolean =>
      one.predicate === predicate && one.objects.length === 1;
    const task = tasks.find(({ goal }) => goal.propositions.some(suits))!;
    return [task, task.goal.propositions.find(suits)!];
  };

  it("find a state that already holds, or that the thing lacks", () => {
    const [task, { objects }] = withPredicate("is_filled");
    const withStates = (own: Record<string, boolean>): Scenario => ({
      ...task,
      states: { ...task.states, [objects[0]!]: own },
    });
    expect(SCENE_CHECKS.metAtStart(withStates({ is_filled: true }))).toHaveLength(1);
    expect(SCENE_CHECKS.missingStates(withStates({}))).toContain(objects[0]);
  });

  it("find a target that is too small", () => {
    const [task, proposition] = withPredicate("is_on_top");
    const goal = { ...task.goal, propositions: [{ ...proposition, number: 50 }] };
    expect(SCENE_CHECKS.crowdedTargets({ ...task, goal })).toContain(proposition.targets[0]);
  });

  it.each([
    ["unsaidThings", (text: string) => text.replace(/\bmug\b/g, "thing")],
    ["strayThings", (text: string) => `${text} Mind the toilet.`],
    ["wrongCues", (text: string) => `${text} Then wash it, fill it, empty it and switch it off.`],
    ["wrongCounts", (text: string) => text.replace("the mug", "both mugs")],
  ] as const)("find %s", (check, spoil) => {
    const task = tasks.find(
      ({ instruction }) => /the mug\b/.test(instruction) && instruction.split("mug").length === 2,
    )!;
    expect(WORDING_CHECKS[check](task)).toEqual([]);
    expect(WORDING_CHECKS[check]({ ...task, instruction: spoil(task.instruction) })).not.toEqual([]);
  });
});
