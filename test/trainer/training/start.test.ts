import { beforeAll, expect, it } from "vitest";
import { drive } from "../../../agents/drive.js";
import { COOPERATION_FEATURES, encoderFor, featureNames } from "../../../agents/features/encoder.js";
import { type Decision, Match, member } from "../../../agents/index.js";
import { FAMILIES_WITHOUT_COOPERATION } from "../../../scenarios/families.js";
import { init } from "../../../sim/index.js";
import { inputsFor } from "../../../trainer/training/start.js";

beforeAll(init);

it("leaves the inputs about cooperation out of a training on transport and household", () => {
  const inputs = inputsFor({ scenarios: ["transport-small", "household-v1"] });
  expect(featureNames().filter((name) => !inputs.includes(name))).toEqual(COOPERATION_FEATURES);
});

it.each([
  { scenarios: ["household", "coop"] },
  { scenarios: ["task.yaml"] },
  { scenarios: ["household"], from: ["served"] },
  { scenarios: ["household"], talkMessages: 3 },
  { scenarios: ["household"], talkCharacters: 100 },
])("keeps every input for %j", (material) => {
  expect(inputsFor(material)).toEqual(featureNames());
});

it.each(FAMILIES_WITHOUT_COOPERATION)("loses nothing by that in $name", async (family) => {
  const encode = encoderFor(COOPERATION_FEATURES);
  const values = new Set<number>();
  const observe = (decision: Decision) => {
    for (const value of encode(decision)) values.add(value);
  };
  const match = Match.start(family.scenario("val", 0), [member("scripted"), member("random")]);
  await drive(match, { observe, until: (steps) => steps === 30 });
  expect([...values]).toEqual([0]);
});
