import { beforeAll, describe, expect, it } from "vitest";
import { Match, member } from "../../agents/index.js";
import { TRANSPORT_SKILLS } from "../../scenarios/transport/task.js";
import { defineHouse, init } from "../../sim/index.js";
import { basket, type FurnitureInput, flat, type Sketch, scenarioOf, thing } from "../support/build.js";
import { eventsOf } from "../support/play.js";

beforeAll(init);

const apples = [0.6, 1.4, 2.2, 3].map((x, index) => thing(`apple_${index + 1}`, [x, 0, 0.4]));
const baskets = [basket("basket_1", [2.4, 0, 2.8]), basket("basket_2", [3.4, 0, 3.4])];
const objects = [...apples, ...baskets];
const without = (...lacking: string[]) => TRANSPORT_SKILLS.filter((skill) => !lacking.includes(skill));

async function play(name: string, sketch: Sketch) {
  const scenario = scenarioOf({ objects, limits: { ticks: 6000 }, ...sketch });
  const team = scenario.agents.map(() => member(name));
  const replay = await Match.start(scenario, team).play();
  const results = eventsOf(replay, "result");
  return {
    progress: replay.result.progress,
    refused: results.filter(({ status }) => status === "refused").map(({ command }) => command),
    taken: results.filter(({ command, code }) => command.startsWith("Grasp") && code === "ok").map((r) => r.command),
  };
}

describe.each(["scripted", "rhp"])("%s", (name) => {
  it.each([1, 2])("brings the named members of a class and no others, in a team of %i", async (size) => {
    const agents = [[1, 2] as const, [6, 1] as const].slice(0, size);
    const { progress, taken } = await play(name, { agents, targets: ["apple_2", "apple_4"] });
    expect(progress).toBe(1);
    expect(taken.filter((command) => command.includes("apple")).sort()).toEqual(["Grasp[apple_2]", "Grasp[apple_4]"]);
  });

  it.each([
    [["basket_1"], 2],
    [["basket_1", "basket_2"], 1],
    [["basket_1", "basket_2"], 2],
    [["basket_1", "apple_1", "apple_2", "apple_3", "apple_4"], 2],
    [["basket_2", "apple_1", "apple_2", "apple_3", "apple_4"], 2],
    [objects.map((object) => object.name), 2],
  ])("delivers the containers among %j, with %i hands", async (targets, hands) => {
    const agents = [{ position: [1, 2] as const, hands }];
    expect(await play(name, { agents, targets })).toMatchObject({ progress: 1, refused: [] });
  });

  it.each([{ hands: 1 }, { skills: without("PutIn") }])("leaves containers that it cannot use: %j", async (body) => {
    const { progress, taken } = await play(name, { agents: [{ position: [1, 2], ...body }] });
    expect(progress).toBe(1);
    expect(taken.join()).not.toContain("basket");
  });
});

describe("scripted", () => {
  it("counts an object towards every proposition that asks for it", async () => {
    const propositions = [
      { predicate: "is_delivered", objects: ["apple_1", "apple_2"] },
      { predicate: "is_delivered", objects: apples.map(({ name }) => name), number: 4 },
    ];
    expect((await play("scripted", { goal: { propositions, dropOff: { furniture: "bed" } } })).progress).toBe(1);
  });

  it.each(TRANSPORT_SKILLS)("does without %s when it lacks it", async (skill) => {
    const agents = [{ position: [1, 2] as const, heading: 180, skills: without(skill) }];
    const { progress, refused } = await play("scripted", { agents });
    expect(refused).toEqual([]);
    if (skill !== "Grasp") expect(progress).toBeGreaterThan(0);
    if (skill !== "Grasp" && skill !== "Explore") expect(progress).toBe(1);
  });

  it.each(["has no door", "has a wardrobe across its door"])(
    "seeks the bed elsewhere if the bedroom %s",
    async (fault) => {
      const { rooms, doorways, furniture } = flat();
      const wardrobe: FurnitureInput = {
        name: "wardrobe",
        class: "wardrobe",
        room: "spare",
        position: [3, 0, 4.5],
        size: [1.6, 2, 0.6],
      };
      const hasDoor = fault !== "has no door";
      const house = defineHouse({
        name: fault,
        rooms: [
          rooms[0]!,
          { ...rooms[1]!, type: "office" },
          { name: "spare", type: "bedroom", areas: [[1, 4.2, 4, 7]] },
        ],
        doorways: hasDoor ? [...doorways, { rooms: ["kitchen", "spare"], area: [2.6, 4, 3.4, 4.2] }] : doorways,
        furniture: hasDoor ? [...furniture, wardrobe] : furniture,
      });
      const senses = { knowsFurniture: false, sightRange: 3 };
      const { progress, refused } = await play("scripted", { house, senses, objects: [apples[0]!] });
      expect(progress).toBe(1);
      expect(refused.length).toBeLessThanOrEqual(Number(hasDoor));
    },
  );
});
