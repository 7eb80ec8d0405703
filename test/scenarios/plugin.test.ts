import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import watering from "../../docs/watering.mjs";
import { findFamily } from "../../scenarios/index.js";
import { applyPlugin, type Plugin, type PluginApi, type SkillContext } from "../../scenarios/plugin/index.js";
import { Episode, InputError, init, verifyReplay } from "../../sim/index.js";
import { scenarioOf, thing } from "../support/build.js";

beforeAll(async () => {
  await init();
  await applyPlugin(watering);
});

const SKILL = { name: "Paint", description: "Paint it.", state: "is_painted", value: true, result: "painted" };
const PREDICATE = { name: "is_odd", words: "odd", holds: () => true };
const FAMILY = { name: "odd-v1", description: "Odd.", task: () => ({}) };

/** The last agent gives each command in turn, while any other stops. Returns how each ended. */
function perform(episode: Episode, ...commands: string[]) {
  const actor = episode.scenario.agents.at(-1)!.name;
  return commands.map((command) => {
    do episode.step(Object.fromEntries(episode.due.map((name) => [name, name !== actor ? "Done[]" : next(name)])));
    while (episode.status === "running" && !episode.observe(actor).result);
    return episode.observe(actor).result;

    function next(name: string): string {
      return episode.observe(name).doing ? "Continue[]" : command;
    }
  });
}

describe("the example plugin", () => {
  it("is the code in the docs", () => {
    const read = (path: string): string => readFileSync(path, "utf8").replaceAll("\r\n", "\n");
    expect(read("docs/plugins.md")).toContain(`\`\`\`js\n${read("docs/watering.mjs")}\`\`\``);
  });

  it("gives the same task each time, and each split its own houses", () => {
    const { scenario } = findFamily("watering")!;
    const first = scenario("val", 0);
    expect(first.id).toBe("watering-v1-val-00000");
    expect(scenario("val", 0)).toEqual(first);
    expect(scenario("val", 20).house).toEqual(first.house);
    expect(scenario("val", 20).objects).not.toEqual(first.objects);
    expect(scenario("test", 0).house.rooms).not.toEqual(first.house.rooms);
  });

  it("has a goal that its skill meets, once the skill's own condition holds", () => {
    const scenario = findFamily("watering")!.scenario("val", 0);
    const seedlings = scenario.objects.filter((object) => object.class === "seedling").map(({ name }) => name);
    const episode = new Episode({ ...scenario, agents: scenario.agents.map((agent) => ({ ...agent, sight: "full" })) });
    const [, dry] = perform(episode, `Navigate[${seedlings[0]}]`, `Water[${seedlings[0]}]`);
    expect(dry).toMatchObject({ status: "refused", code: "not_now", feedback: expect.stringMatching(/no water/) });
    perform(episode, "Navigate[jug_1]", "Pick[jug_1]");
    expect(episode.result.progress).toBe(0);
    for (const name of seedlings) {
      perform(episode, `Navigate[${name}]`);
      expect(episode.observe("human").options).toContain(`Water[${name}]`);
      expect(perform(episode, `Water[${name}]`)[0]!.feedback).toBe(`${name} is watered.`);
    }
    expect(episode.result.success).toBe(true);
    expect(verifyReplay(episode.replay())).toBeUndefined();
  });
});

describe("a plugin's code", () => {
  const objects = [thing("pot", [2.8, 0, 2.2]), thing("hidden", [9, 0, 0.3])];
  const states = { pot: { is_painted: false }, hidden: { is_painted: false } };

  it("is shown only copies of what the agent knows, and takes the ticks and reach that it asks for", async () => {
    const contexts: SkillContext[] = [];
    const refuse = (context: SkillContext): undefined => {
      contexts.push(structuredClone(context));
      Object.assign(context.thing.states, { is_painted: true });
    };
    await applyPlugin(({ addSkill }) => addSkill({ ...SKILL, ticks: 200, reach: 2.5, refuse }));
    const episode = new Episode(scenarioOf({ objects, states }));
    const [unseen, absent, painted] = perform(episode, "Paint[hidden]", "Paint[absent]", "Paint[pot]");
    expect(unseen!.feedback.replace("hidden", "absent")).toBe(absent!.feedback);
    expect(painted!.status).toBe("done");
    expect(episode.tick).toBeGreaterThanOrEqual(202);
    const context = {
      thing: { name: "pot", class: "pot", room: "kitchen", on: null, states: { is_painted: false } },
      held: [],
      nearby: [{ name: "table", class: "table", room: "kitchen", on: null, states: {} }],
    };
    expect(contexts).toEqual([context, context]);
  });

  it("cannot reach or change the world from a predicate", async () => {
    const keys: string[][] = [];
    await applyPlugin(({ addPredicate }) =>
      addPredicate({
        name: "is_nosy",
        words: "nosy",
        holds(thing, _, scene) {
          keys.push(Object.keys(scene));
          Object.assign(thing.states, { is_painted: true });
          return scene.thing(thing.name).states.is_painted!;
        },
      }),
    );
    const goal = { propositions: [{ predicate: "is_nosy", objects: ["pot"] }] };
    expect(new Episode(scenarioOf({ objects, states, goal })).result.success).toBe(false);
    expect(keys[0]).toEqual(["thing"]);
  });

  it("may give a family's tasks in the full format", async () => {
    const full = scenarioOf();
    await applyPlugin(({ addFamily }) => addFamily({ name: "whole", description: "One task.", task: () => full }));
    expect(findFamily("whole")!.scenario("train", 3)).toEqual({ ...full, id: "whole-train-00003" });
  });

  it.each<[keyof PluginApi, object, RegExp]>([
    ["addSkill", { ...SKILL, name: "Pick" }, /already a skill named "Pick"/],
    ["addSkill", { ...SKILL, name: "Continue" }, /already a skill named "Continue"/],
    ["addSkill", { ...SKILL, name: "Paint[it]" }, /addSkill\.name: Use up to 40 letters/],
    ["addSkill", { ...SKILL, name: "Dye", tick: 3 }, /"tick"/],
    ["addPredicate", { ...PREDICATE, name: "is_clean" }, /already a predicate named "is_clean"/],
    ["addPredicate", { ...PREDICATE, holds: true }, /addPredicate\.holds: Give a function/],
    ["addFamily", { ...FAMILY, name: "transport-v9" }, /already a family named "transport-v1"/],
    ["addFamily", { ...FAMILY, name: "watering" }, /already a family named "watering-v1"/],
  ])("is refused for a bad %s, %#", async (add, given, message) => {
    const plugin: Plugin = (api) => api[add](given as never);
    await expect(applyPlugin(plugin, "mine.mjs")).rejects.toThrow(message);
  });

  it.each<[string, () => unknown, RegExp]>([
    ["nothing", () => undefined, /must return what a scenario file holds/],
    ["promise", async () => ({}), /cannot be async/],
    ["throws", () => JSON.parse("{"), /SyntaxError/],
    ["goalless", () => ({ house: { rooms: ["kitchen"] } }), /goal/],
  ])("is named when a task fails: %s", async (name, task, message) => {
    await applyPlugin(({ addFamily }) => addFamily({ ...FAMILY, name, task: task as never }), "mine.mjs");
    const draw = () => findFamily(name)!.scenario("val", 2);
    expect(draw).toThrow(InputError);
    expect(draw).toThrow(`mine.mjs: Task 2 of ${name} (val) failed: `);
    expect(draw).toThrow(message);
  });
});
