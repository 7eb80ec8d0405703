import { beforeAll, describe, expect, it } from "vitest";
import { parse } from "yaml";
import { type Decision, Match, parseHarness } from "../../../agents/index.js";
import { networkPolicy, type Sampled } from "../../../agents/network.js";
import { promptFor } from "../../../agents/prompt/prompt.js";
import { defineScenario, init } from "../../../sim/index.js";
import { flat } from "../../cli/support.js";

beforeAll(init);

const even = {
  features: ["distance"],
  score: async (features: Float32Array) => ({ logits: new Float32Array(features.length), version: "even" }),
  close: async () => {},
};

/** The choices of a network that likes every option alike. */
async function choicesUnder(hooks: object[], steps = 1) {
  const choices: { options: readonly string[]; doing: string | null; prompt: string; sampled: Sampled }[] = [];
  const keep = (decision: Decision, sampled: Sampled) => {
    const { options, observation } = decision;
    choices.push({ options, doing: observation.doing, prompt: promptFor(decision).user, sampled });
  };
  const member = { name: "even", policy: networkPolicy(even, keep), harness: parseHarness({ name: "biased", hooks }) };
  const { format, ...scenario } = parse(flat());
  const match = Match.start(defineScenario(scenario), [member]);
  for (let step = 0; step < steps && match.episode.status === "running"; step++) await match.step();
  match.episode.cutOff();
  return choices;
}

describe("a bias", () => {
  it("multiplies the odds of the options of which its facts hold, and adds to another", async () => {
    const [{ options, sampled }] = await choicesUnder([
      { when: { skill: "Explore" }, action: "bias", by: Math.log(2) },
      { when: { skill: "Explore", here: false }, action: "bias", by: Math.log(3) },
    ]);
    const oddsOf = (option: string) =>
      sampled.probabilities[options.indexOf(option)] / sampled.probabilities[options.indexOf("Done[]")];
    expect(["Explore[kitchen]", "Explore[bedroom]", "Wait[]"].map(oddsOf)).toEqual(
      [6, 2, 1].map((odds) => expect.closeTo(odds)),
    );
    expect(sampled.biases).toEqual(options.map((option) => expect.closeTo(Math.log(oddsOf(option)))));
  });

  it("leaves every option on offer, and is undefined where it holds of none", async () => {
    const [plain] = await choicesUnder([{ when: { skill: "Deliver", carrying: 5 }, action: "bias", by: 1 }]);
    const [biased] = await choicesUnder([{ when: { skill: "Done" }, action: "bias", by: -10 }]);
    expect(plain.sampled.biases).toBeUndefined();
    expect(biased.options).toEqual(plain.options);
    expect(Math.min(...biased.sampled.probabilities)).toBeGreaterThan(0);
  });

  it("takes Continue[] for the command in progress, and for itself", async () => {
    const hooks = [
      { when: { skill: "Explore" }, action: "bias", by: 10 },
      { when: { underway: true }, action: "bias", by: 2 },
      { when: { skill: "Continue" }, action: "bias", by: 0.5 },
    ];
    const { options, sampled } = (await choicesUnder(hooks, 5)).find(({ doing }) => doing?.startsWith("Explore"))!;
    expect(sampled.biases![options.indexOf("Continue[]")]).toBe(12.5);
  });

  it("is a hint to a model only if it has text", async () => {
    const [{ prompt }] = await choicesUnder([
      { when: { skill: "Explore" }, action: "bias", by: 1, text: "Look around." },
      { when: { skill: "Wait" }, action: "bias", by: 1 },
    ]);
    expect(prompt.match(/^Hint: .*/gm)).toEqual(["Hint: Look around."]);
  });

  it.each([
    [{ action: "bias" }, /by how much/],
    [{ action: "bias", by: -Infinity }, /hooks\[0\]\.by/],
    [{ action: "bias", by: 11 }, /hooks\[0\]\.by/],
    [{ action: "hide", by: 1 }, /Only a bias/],
  ])("is refused as %j", (hook, message) => {
    expect(() => parseHarness({ name: "bad", hooks: [{ when: {}, ...hook }] })).toThrow(message);
  });
});
