import { beforeAll, describe, expect, it } from "vitest";
import { type ChatRequest, PromptTooLong } from "../../../agents/llm/model.js";
import { estimateTokens } from "../../../agents/prompt/tokens.js";
import { init } from "../../../sim/index.js";
import { diagnoseByModel } from "../../../trainer/analyst/llm.js";
import { diagnoseByRules } from "../../../trainer/analyst/rules.js";
import type { Trace } from "../../../trainer/analyst/trace.js";
import { TraceIndex } from "../../../trainer/analyst/trace-index.js";
import { transcriptOf } from "../../../trainer/analyst/transcript.js";
import { cottage, muddle, pacing, play } from "../../viewer/episodes.js";
import { traced } from "./support.js";

let trace: Trace;
let long: Trace;
const GOOD = { step: 0, class: "refused_command", evidence: "Grasp[ghost]" };
const replying = (reply: unknown) =>
  diagnoseByModel(async () => ({ text: typeof reply === "string" ? reply : JSON.stringify(reply) }), trace);

beforeAll(async () => {
  await init();
  [trace, long] = [await traced(muddle()), await traced(pacing(12_000))];
});

describe("a model's claims", () => {
  it("stand if the record bears them out, with the record's own words", async () => {
    const { diagnoses, dropped } = await replying([{ ...GOOD, evidence: "Grasp[ghost], which set the house on fire" }]);
    expect({ diagnoses, dropped }).toEqual({ diagnoses: [diagnoseByRules(trace).diagnoses[0]], dropped: 0 });
  });

  it.each([
    ["the wrong class", { class: "idling" }],
    ["no known class", { class: "clumsiness" }],
    ["a step without that error", { step: 1, evidence: "I found apple" }],
    ["a step that there is not", { step: 9999 }],
    ["a step that is no whole number", { step: 0.5 }],
    ["no step", { step: undefined }],
    ["a quotation that is not in the step", { evidence: "Grasp[apple]" }],
    ["no evidence", { evidence: "" }],
    ["evidence that is no text", { evidence: 7 }],
  ])("are dropped and counted for %s", async (_, fault) => {
    const { diagnoses, dropped } = await replying([{ ...GOOD, ...fault }, GOOD]);
    expect({ steps: diagnoses.map(({ step }) => step), dropped }).toEqual({ steps: [0], dropped: 1 });
  });

  const good = JSON.stringify(GOOD);
  it.each([
    ["in prose and a fence", `Here they are:\n\`\`\`json\n[${good}]\n\`\`\``],
    ["in an object", `{"errors": [${good}]}`],
    ["after thinking", `<think>Perhaps {"step": 1, "class": "idling"}.</think>[${good}]`],
    ["cut short", `[${good}, {"step": 2, "cla`],
    ["twice", `[${good}, ${good}]`],
    ["spelt loosely", '[{"step": "#0", "class": "Refused command", "evidence": "grasp ghost -> refused"}]'],
  ])("are read %s", async (_, reply) => expect(await replying(reply)).toEqual(await replying([GOOD])));

  it("may be none, which is not the same as an unreadable reply", async () => {
    expect(await replying("[]")).toEqual({ diagnoses: [], dropped: 0 });
    for (const reply of ["", "They should not Wait[] so much.", "<think>So far [] ", "{step: 0}"]) {
      expect(await replying(reply), reply).toEqual({ diagnoses: [], dropped: 0, isUnreadable: true });
    }
  });
});

describe("the transcript", () => {
  it("keeps to its budget, and numbers steps as the replay does", () => {
    for (const budget of [375, 1000, 3000]) {
      const { text, lines } = transcriptOf(new TraceIndex(long), budget);
      expect(estimateTokens(text)).toBeLessThanOrEqual(budget);
      expect(estimateTokens(text)).toBeGreaterThan(budget - 60);
      for (const { step } of lines) expect(text).toContain(`\n#${step} t${long.replay.decisions[step]!.tick} `);
    }
  });

  it("keeps what went wrong at the end of a long episode", async () => {
    const chatter = Array.from({ length: 100 }, (_, lap) => `Talk[Lap ${lap}.]`);
    const { text } = transcriptOf(
      new TraceIndex(await traced(play(cottage(), [[...chatter, "Grasp[ghost]"], ["Done[]"]]))),
      375,
    );
    expect(text).toMatch(/Grasp\[ghost\] -> refused.*\n\(\d+ more steps are left out\.\)$/);
  });

  it("lets no message forge a line", async () => {
    const { text } = transcriptOf(new TraceIndex(await traced(muddle(cottage(), "Hi\n#99 t0 Ann: Done"))), 3000);
    expect(text).toContain("Talk[Hi #99 t0 Ann: Done]");
  });

  it("is shortened until the server takes it", async () => {
    const sizes: number[] = [];
    const within =
      (limit: number) =>
      async ({ messages }: ChatRequest) => {
        if (sizes[sizes.push(estimateTokens(messages[1]!.content)) - 1]! > limit) throw new PromptTooLong("status 413");
        return { text: "[]" };
      };
    expect(await diagnoseByModel(within(800), long)).toEqual({ diagnoses: [], dropped: 0 });
    expect(sizes).toHaveLength(3);
    await expect(diagnoseByModel(within(10), long)).rejects.toThrow(/shortest transcript is too long/);
  });
});
