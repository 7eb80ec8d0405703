import { beforeAll, describe, expect, it } from "vitest";
import { type Model, PromptTooLong } from "../../../agents/llm/model.js";
import type { Trace } from "../../../trainer/analyst/trace.js";
import { learnLaws } from "../../../trainer/laws/learn.js";
import { tracesOf, withHabit } from "./teams.js";

const WAIT = /^Step (\d+), .*: Wait\[\]/m;

describe("a model's laws", () => {
  let traces: Trace[];
  beforeAll(async () => {
    traces = await tracesOf(withHabit({ skill: "Wait" }, 0.5), "transport-small", "train", 2);
  });

  /** Of two successes the slower is read, so it is asked once for explanations and once for laws. */
  async function learn(explain: (step: number) => unknown, laws: unknown[], seats?: number[]) {
    const asked: string[] = [];
    const model: Model = async ({ messages: [{ content }] }) => {
      asked.push(content);
      const step = WAIT.exec(content)?.[1];
      const reply = step === undefined ? { laws } : { explanations: explain(Number(step)) };
      return { text: `<think>{no}</think>Here it is:\n\`\`\`json\n${JSON.stringify(reply)}\n\`\`\`` };
    };
    return { asked, ...(await learnLaws({ traces, validation: [], analyst: { model }, most: 6, seats })) };
  }
  const sound = (step: number) => ({ step, command: "Wait[]", facts: [], reason: "I stood about." });

  it("come only from explanations that the record bears out", async () => {
    const { asked, laws, explanations, evidence } = await learn(
      (step) => [
        sound(step),
        { ...sound(step), command: "Done[]", reason: "Invented command." },
        { ...sound(step), facts: ["justFailed"], reason: "Invented fact." },
      ],
      [{ text: "Keep moving.", avoid: { skill: "Wait" } }],
    );
    expect(explanations).toEqual({ supported: 1, dropped: 2, unreadable: 0 });
    expect(asked[1]).toContain("I stood about.");
    expect(asked[1]).not.toContain("Invented");
    expect(laws).toEqual([{ text: "Keep moving.", avoid: { skill: "Wait" } }]);
    expect(evidence[0].learning).toMatchObject({ episodesBroken: 2, example: { command: "Wait[]" } });
  });

  it("stay as sentences if their facts are invalid, or were never broken", async () => {
    const { laws, rejected } = await learn(
      (step) => [sound(step)],
      [
        "Talk when it is needed.",
        { text: "No such fact.", avoid: { lazy: true } },
        { text: "No such skill.", prefer: { skill: "Run" } },
        { text: "Never done.", avoid: { skill: "Pour" } },
        { avoid: { skill: "Wait" } },
        null,
      ],
    );
    expect(laws).toEqual(
      ["Talk when it is needed.", "No such fact.", "No such skill.", "Never done."].map((text) => ({ text })),
    );
    expect(rejected).toBe(5);
  });

  it("are not asked for if nothing was borne out, or could be read", async () => {
    const others = (step: number) => [sound(9999), sound(-1), { step }];
    expect(await learn(others, ["A law."])).toMatchObject({
      laws: [],
      asked: { length: 1 },
      explanations: { dropped: 3 },
    });
    expect(await learn(() => "none", ["A law."])).toMatchObject({ laws: [], explanations: { unreadable: 1 } });
  });

  it("rest only on the seats that are studied", async () => {
    const { asked } = await learn((step) => [sound(step)], [], [1]);
    const [first, second] = traces[0].replay.scenario.agents.map(({ name }) => `, ${name}: `);
    expect([asked[0].includes(first), asked[0].includes(second)]).toEqual([false, true]);
  });

  it("are asked for more briefly if the prompt is too long", async () => {
    const shown: number[] = [];
    const model: Model = async ({ messages: [{ content }] }) => {
      shown.push(content.match(/^Step /gm)!.length);
      if (shown.at(-1)! > 16) throw new PromptTooLong();
      return { text: '{"explanations": []}' };
    };
    const { explanations } = await learnLaws({ traces, validation: [], analyst: { model }, most: 3 });
    expect(shown[0]).toBeGreaterThan(16);
    expect(explanations).toEqual({ supported: 0, dropped: 0, unreadable: 0 });
  });
});
