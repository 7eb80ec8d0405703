// Stored runs and tuned models depend on the released harnesses, so these keep their stored form and every word.
import { beforeAll, expect, it } from "vitest";
import { init } from "../../sim/init.js";
import pins from "./fixtures/0.1.0/prompts.json" with { type: "json" };
import { promptDigests, RELEASED } from "./prompt-pins.js";

beforeAll(init);

it.each(RELEASED)("the harness %s is stored and worded as in 0.1.0", async (name) => {
  expect(await promptDigests(name)).toEqual(pins[name]);
});
