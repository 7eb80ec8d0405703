import { beforeAll, describe, expect, it } from "vitest";
import { familyNames, findFamily, SPLITS, type Split } from "../../scenarios/index.js";
import { transportFamily } from "../../scenarios/transport/family.js";
import { TRANSPORT_SETTINGS } from "../../scenarios/transport/settings.js";
import { InputError } from "../../sim/errors.js";
import { init } from "../../sim/init.js";
import { floorPoint } from "../../sim/math.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { parseScenario } from "../../sim/validation/define.js";
import { faultsIn, HOUSE_CHECKS, isDeepFrozen, roomOf, TASK_CHECKS, targetsOf } from "./faults.js";

beforeAll(init);

const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);
const mean = (values: readonly (number | boolean)[]): number =>
  values.reduce<number>((sum, value) => sum + Number(value), 0) / values.length;
const tasksOf = (name: string, split: Split, count: number): Scenario[] =>
  range(count).map((index) => findFamily(name)!.scenario(split, index));

describe("finding a family", () => {
  it("takes a bare name for the latest version", () => {
    expect(familyNames()).toEqual(expect.arrayContaining(["transport", "transport-small", "transport-large"]));
    expect(findFamily("transport")?.name).toBe("transport-v1");
    expect(findFamily("transport-small")).toBe(findFamily("transport-small-v1"));
    expect(findFamily("transport-v0")).toBeUndefined();
  });

  it("refuses a split or an index that does not exist", () => {
    const family = findFamily("transport")!;
    expect(() => family.scenario("dev" as Split, 0)).toThrow(/no split named "dev"/);
    for (const index of [-1, 0.5, Number.NaN]) expect(() => family.scenario("val", index)).toThrow(InputError);
  });
});

describe.each(TRANSPORT_SETTINGS)("$name", (settings) => {
  let tasks: Scenario[];
  let samples: Scenario[];
  beforeAll(() => {
    tasks = tasksOf(settings.name, "val", 200);
    samples = SPLITS.flatMap((split) => tasksOf(settings.name, split, 20));
  });

  it("has sound houses, with one bed", () => {
    for (const { house } of samples) {
      expect(faultsIn(HOUSE_CHECKS, house), house.name).toEqual([]);
      expect(house.furniture.filter((piece) => piece.class === "bed")).toHaveLength(1);
    }
  });

  it("has sound tasks", () => {
    for (const task of [...tasks, ...samples]) expect(faultsIn(TASK_CHECKS, task), task.id).toEqual([]);
  });

  it("has the counts of its settings, and asks for every object of a wanted class", () => {
    for (const task of tasks) {
      const targets = targetsOf(task);
      const containers = task.objects.filter(({ capacity }) => capacity > 0);
      expect(targets).toHaveLength(settings.targets);
      expect(containers).toHaveLength(Number(task.tags.containers));
      // The other theme has as many containers again, which hold nothing.
      expect(task.objects).toHaveLength(settings.targets + settings.distractors + 2 * containers.length);
      expect(task.objects.filter((object) => targets.some((target) => target.class === object.class))).toEqual(targets);
      const stated = task.instruction.split("to the bed")[0]!.match(/\d+/g)!.map(Number);
      expect(stated).toEqual(task.goal.propositions.map(({ number }) => number));
    }
  });

  it("starts four agents in as many rooms as it can", () => {
    for (const task of tasks) {
      const rooms = new Set(task.agents.map(({ position }) => roomOf(task, position)));
      expect(task.agents.map(({ name }) => name)).toEqual(["Alice", "Bob", "Carol", "Dave"]);
      expect(rooms.size).toBe(Math.min(4, task.house.rooms.length));
    }
  });

  it("takes turns through the split's pool, with a new task each time", () => {
    expect(tasks[7]!.id).toBe(`${settings.name}-val-00007`);
    expect(tasks[27]!.house).toBe(tasks[7]!.house);
    expect(new Set(tasks.map(({ house }) => house)).size).toBe(20);
    expect(new Set(tasks.map(({ objects }) => JSON.stringify(objects))).size).toBe(tasks.length);
  });

  it("shares no house between splits", () => {
    const plans = samples.map(({ house }) =>
      house.rooms
        .map(({ areas }) => String(areas))
        .sort()
        .join(),
    );
    expect(new Set(plans).size).toBe(samples.length);
  });

  it("does not tie the theme or the containers to the house", () => {
    const inOneHouse = range(40).map((turn) => findFamily(settings.name)!.scenario("val", 20 * turn));
    expect(new Set(inOneHouse.map(({ tags }) => tags.task))).toEqual(new Set(["food", "stuff"]));
    expect(new Set(inOneHouse.map(({ tags }) => tags.containers)).size).toBeGreaterThan(1);
  });

  it("gives the same task whatever was made before it", () => {
    const fresh = transportFamily(settings);
    for (const index of [183, 43, 3, 44]) expect(fresh.scenario("val", index)).toEqual(tasks[index]);
  });

  it("comes out just as checking its saved file would leave it, frozen too", () => {
    for (const task of [...tasks, ...samples]) {
      const saved = JSON.stringify(task);
      const checked = parseScenario({ ...JSON.parse(saved), house: task.house });
      expect(task, task.id).toStrictEqual(checked);
      // Digests depend on the order of the keys.
      expect(saved, task.id).toBe(JSON.stringify(checked));
      expect(isDeepFrozen(task), task.id).toBe(true);
    }
    expect(parseScenario(JSON.parse(JSON.stringify(tasks[0])))).toEqual(tasks[0]);
  });

  it("lists targets no earlier or later than other objects", () => {
    const places = tasks.flatMap((task) =>
      targetsOf(task).map((target) => task.objects.indexOf(target) / (task.objects.length - 1)),
    );
    expect(mean(places)).toBeCloseTo(0.5, 1);
  });

  it("puts about a third of the targets on the floor", () => {
    const share = mean(tasks.flatMap(targetsOf).map(({ position }) => position[1] === 0));
    expect(share).toBeGreaterThan(0.25);
    expect(share).toBeLessThan(0.45);
  });
});

describe("the families' houses", () => {
  it.each([
    ["transport", 6, 8],
    ["transport-small", 3, 4],
    ["transport-large", 14, 18],
  ])("%s has %i to %i rooms", (name, least, most) => {
    const counts = tasksOf(name, "train", 20).map(({ house }) => house.rooms.length);
    expect([Math.min(...counts), Math.max(...counts)]).toEqual([least, most]);
  });

  it("transport has houses with corridors and loops, and houses without", () => {
    const houses = tasksOf("transport", "val", 20).map(({ house }) => house);
    const both = new Set([true, false]);
    expect(new Set(houses.map(({ rooms }) => rooms.some(({ type }) => type === "hallway")))).toEqual(both);
    expect(new Set(houses.map(({ rooms, doorways }) => doorways.length >= rooms.length))).toEqual(both);
  });

  it("transport-large leaves most rooms without a target", () => {
    const [least, most] = TRANSPORT_SETTINGS.find(({ name }) => name === "transport-large-v1")!.targetRooms!;
    for (const task of tasksOf("transport-large", "val", 200)) {
      const rooms = new Set(targetsOf(task).map(({ position }) => roomOf(task, floorPoint(position))));
      expect(rooms.size).toBeGreaterThanOrEqual(least);
      expect(rooms.size).toBeLessThanOrEqual(most);
      expect(rooms.size).toBeLessThan(task.house.rooms.length / 2);
    }
  });
});
