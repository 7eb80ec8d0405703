import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { candidatesFor } from "../../agents/harness/options.js";
import { parseHarness } from "../../agents/index.js";
import { Match } from "../../agents/match.js";
import { addNouns } from "../../agents/talk/nouns.js";
import { member } from "../../agents/team.js";
import baby from "../../docs/baby.mjs";
import { defineTask, findFamily } from "../../scenarios/index.js";
import { applyPlugin } from "../../scenarios/plugin/index.js";
import { defineScenario, Episode, init, verifyReplay } from "../../sim/index.js";

beforeAll(async () => {
  await init();
  await applyPlugin(baby);
  await applyPlugin(({ addRule, addPredicate }) => {
    addRule({
      name: "wet-floor",
      description: "Carry nothing into the bedroom.",
      refuse: ({ agent, isStarting }) =>
        !isStarting && agent.room === "bedroom_1" && agent.holding.length > 0 ? "The floor is wet." : undefined,
    });
    addRule({ name: "report", description: "Hm.", refuse: ({ things }) => `Knows ${things.map(({ name }) => name)}.` });
    addPredicate({ name: "is_crowded", words: "crowded", holds: (_, __, scene) => scene.agents!.length > 1 });
  }, "rules.mjs");
});

const task = (changes = {}) => defineScenario({ ...findFamily("baby")!.scenario("val", 0), ...changes });

/** The robot gives each command in turn, while the human stops. Returns how each ended. */
function perform(episode: Episode, ...commands: string[]) {
  return commands.map((command) => {
    const next = (name: string) => (name !== "robot" ? "Done[]" : episode.observe(name).doing ? "Continue[]" : command);
    do episode.step(Object.fromEntries(episode.due.map((name) => [name, next(name)])));
    while (!episode.observe("robot").result);
    return episode.observe("robot").result!;
  });
}

describe("the sleeping baby", () => {
  it("is the code in the docs", () => {
    const read = (path: string): string => readFileSync(path, "utf8").replaceAll("\r\n", "\n");
    expect(read("docs/plugins.md")).toContain(`\`\`\`js\n${read("docs/baby.mjs")}\`\`\``);
  });

  it("refuses a built-in skill in the baby's room alone, says so beforehand, and replays exactly", () => {
    const episode = new Episode(task());
    expect(episode.observe("robot").briefing.instruction).toContain("The baby is asleep");
    const [before, , near] = perform(episode, "Talk[Hello]", "Navigate[bedroom_1]", "Talk[Hello]");
    expect(before!.status).toBe("done");
    expect(near).toMatchObject({
      status: "refused",
      code: "not_now",
      feedback: expect.stringMatching(/wake the baby/),
    });
    episode.cutOff();
    expect(verifyReplay(JSON.parse(JSON.stringify(episode.replay())))).toBeUndefined();
  });

  it("leaves alone a task that does not list the rule", () => {
    const episode = new Episode(task({ rules: undefined }));
    expect(perform(episode, "Navigate[bedroom_1]", "Talk[Hello]")[1]!.status).toBe("done");
  });

  it("counts the baby as watched while an agent is in its room, though no object moves", () => {
    const episode = new Episode(task());
    const after = (room: string) => perform(episode, `Navigate[${room}]`) && episode.result.progress;
    expect(["bedroom_1", "kitchen_1", "bedroom_1"].map(after)).toEqual([0.5, 0, 0.5]);
  });

  it("is solved by the scripted agents", async () => {
    const { result } = await Match.start(task(), [member("scripted"), member("scripted")], { seed: 0 }).play();
    expect(result.success).toBe(true);
  });

  it("has a fact that a harness can test", async () => {
    const scenario = task();
    const episode = new Episode(scenario);
    perform(episode, "Navigate[bedroom_1]");
    const harness = parseHarness({
      name: "quiet",
      hooks: [{ when: { skill: "Wait", near_baby: true }, action: "hide" }],
    });
    const mayWaitAt = async (position) => {
      const moved = task({ agents: [{ ...scenario.agents[0], position }, scenario.agents[1]], limits: { ticks: 2 } });
      const robot = member("random", harness);
      let offered: readonly string[] | undefined;
      const decide = (decisions) => {
        offered ??= candidatesFor(decisions[0]);
        return robot.policy.decide(decisions);
      };
      await Match.start(moved, [{ ...robot, policy: { decide } }, member("idle")], { seed: 0 }).play();
      return offered!.includes("Wait[]");
    };
    expect(await mayWaitAt(scenario.agents[0]!.position)).toBe(true);
    expect(await mayWaitAt(episode.observe("robot").self.position)).toBe(false);
  });

  it("has other words for the baby", () => {
    const nouns = new Map();
    addNouns(nouns, "baby");
    expect(nouns.get("little ones")).toEqual({ loose: ["baby"], isPlural: true });
  });
});

describe("a rule", () => {
  it("is asked again when a walk enters another room", () => {
    const episode = new Episode(
      task({ rules: ["wet-floor"], agents: task().agents.map((agent) => ({ ...agent, sight: "full" })) }),
    );
    const [carried] = perform(episode, "Rearrange[red_toy_car, on, floor_bedroom_1]");
    expect(carried).toMatchObject({ status: "failed", code: "not_now", feedback: "The floor is wet." });
    expect(episode.observe("robot").self).toMatchObject({ room: "bedroom_1", hands: ["red_toy_car"] });
  });

  it("is shown only the named things that the agent knows", () => {
    const results = perform(
      new Episode(task({ rules: ["report"], agents: task().agents })),
      "Pick[baby_1]",
      "Pick[ghost]",
    );
    expect(results.map(({ feedback }) => feedback)).toEqual(["Knows baby_1.", "Knows ."]);
  });

  it("must be loaded", () => {
    expect(() => task({ rules: ["sleeping-babe"] })).toThrow(/rules\[0\].*Did you mean "sleeping-baby"/);
  });
});

it("refuses a predicate that reads the agents without saying so, since it would go stale", () => {
  const file = { house: { rooms: ["kitchen"] }, objects: ["apple"], goal: [{ all: "apple", is: "crowded" }] };
  expect(() => defineTask(file)).toThrow(/rules.mjs.*seesAgents: true/);
});

it.each([
  [({ addFact }) => addFact({ name: "distance", type: "number", value: () => 0 }), /underscore/],
  [({ addFact }) => addFact({ name: "near_baby", type: "number", value: () => 0 }), /already a fact/],
  [({ addRule }) => addRule({ name: "wet-floor", description: "Wet.", refuse() {} }), /already a rule/],
  [({ addWords }) => addWords({ baby: "infant" }), /addWords.baby/],
])("refuses a faulty addition (%#)", async (plugin, message) => {
  await expect(applyPlugin(plugin)).rejects.toThrow(message);
});
