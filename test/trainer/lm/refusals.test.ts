// None of these needs Python.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { findModel } from "../../../server/lm/adapter.js";
import { seatsOf } from "../../../server/team/seats.js";
import { planTraining } from "../../../trainer/training/plan.js";
import { expectRefusal, folderWith, MAIN, outcomeOf } from "../../cli/support.js";

const config = (changes: object = {}): string =>
  JSON.stringify({ peft_type: "LORA", base_model_name_or_path: "owner/model", ...changes });
const cwd = folderWith({
  "run/adapter/adapter_config.json": config(),
  "run/adapter/adapter_model.safetensors": "weights",
  "prefix/adapter_config.json": config({ peft_type: "PREFIX_TUNING" }),
  "own.yaml":
    "{ extends: llawco, learningRate: 0.1, lm: { rank: 4, chat_template_kwargs: { enable_thinking: false } }, llawco: { most: 1 } }",
});
const planFor = (request: object) =>
  planTraining({ scenarios: ["household"], out: "unused", learner: "lm:owner/model", ...request });

describe("a language model", () => {
  it.each([
    "train household --learner lm:owner/model --out out",
    "run household --episodes 1 --team lm:run --out played",
  ])("says how to install Python's part: %s", async (line) => {
    const env = { ...process.env, COHABIT_PYTHON: "no-such-python" };
    const outcome = outcomeOf(spawn(process.execPath, [MAIN, ...line.split(" ")], { cwd, env }));
    await expectRefusal(outcome, /no-such-python cannot be started.*pip install "\.\/python\[lm\]"/);
    expect(existsSync(join(cwd, "out"))).toBe(false);
  });

  it("is a name on the Hub, or a folder, and a mistyped path is neither", () => {
    expect(findModel("owner/model", cwd)).toEqual({ base: "owner/model" });
    expect(findModel("run", cwd)).toMatchObject({ base: "owner/model", adapter: { weights: Buffer.from("weights") } });
    for (const name of ["run/adaptor", "./model", "a/b/c"]) expect(() => findModel(name, cwd)).toThrow(/no folder/);
    expect(() => findModel("prefix", cwd)).toThrow(/LoRA adapters alone/);
  });

  it("is not loaded because a record names it", () => {
    expect(() => seatsOf({}, [{ policy: "lm:owner/model" }])).toThrow(/Give --team/);
  });

  it("has its own defaults, under a recipe's keys and then the flags", async () => {
    expect((await planFor({})).recipe).toMatchObject({ name: "grpo", talk: 0, learningRate: 5e-5, lm: { rank: 16 } });
    expect((await planFor({ method: join(cwd, "own.yaml"), maxTokens: 9 })).recipe).toMatchObject({
      learningRate: 0.1,
      lm: { rank: 4, maxTokens: 9, chat_template_kwargs: { enable_thinking: false } },
      llawco: { most: 1, episodes: 16 },
    });
  });

  it.each([
    [{ method: "mappo" }, /no critic/],
    [{ temperature: 0 }, /temperature above 0/],
    [{ learner: "lm:owner/other", init: join(cwd, "run") }, /adapter for owner\/model/],
    [{ init: "trained" }, /holds no adapter/],
    [{ learner: "network", init: join(cwd, "run") }, /--learner lm:MODEL/],
    [{ learner: "network", method: join(cwd, "own.yaml") }, /--learner lm:MODEL/],
  ])("refuses %j", (request, message) => expect(planFor(request)).rejects.toThrow(message));
});
