import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { drive } from "../../../agents/drive.js";
import {
  COOPERATION_FEATURES,
  encoderFor,
  featureNames,
  LOOKAHEAD_FEATURES,
  MOVE_FEATURES,
} from "../../../agents/features/encoder.js";
import { type Decision, Match, member } from "../../../agents/index.js";
import { familyNames, findFamily } from "../../../scenarios/families.js";
import { findTasks } from "../../../server/tasks/find.js";
import { init } from "../../../sim/index.js";
import { withConditions } from "../../../sim/scenario/conditions.js";
import { inputsFor } from "../../../trainer/training/start.js";
import { flat, folderWith } from "../../cli/support.js";
import { scenarioOf } from "../../support/build.js";

beforeAll(init);

const USUAL = featureNames().filter((name) => !LOOKAHEAD_FEATURES.includes(name));

const inputsOf = async (names: string[], conditions = {}) =>
  inputsFor(await Promise.all(names.map((name) => findTasks(name, "train"))), conditions);

it("leaves the inputs about cooperation out of a training on tasks without it, from families or files", async () => {
  const file = join(folderWith({ "task.yaml": flat() }), "task.yaml");
  const inputs = await inputsOf(["transport-small", "household-v1", file]);
  expect(USUAL.filter((name) => !inputs.includes(name))).toEqual(
    USUAL.filter((name) => [...COOPERATION_FEATURES, ...MOVE_FEATURES].includes(name)),
  );
});

it.each([
  [["household", "coop"], {}],
  [["household"], { talkMessages: 3 }],
  [["household"], { talkCharacters: 100 }],
])("keeps the inputs about cooperation for %j under %j", async (names, conditions) => {
  expect(await inputsOf(names, conditions)).toEqual(USUAL.filter((name) => !MOVE_FEATURES.includes(name)));
});

it("has an input for each low-level move where a condition or a file gives them", async () => {
  const file = join(
    folderWith({ "task.json": JSON.stringify(withConditions(scenarioOf(), { moves: true })) }),
    "task.json",
  );
  expect(await inputsOf([file])).toEqual(expect.arrayContaining([...MOVE_FEATURES]));
  expect(await inputsOf(["coop"], { moves: true })).toEqual(USUAL);
});

it.each(familyNames().filter((name) => !name.startsWith("coop")))("loses nothing by that in %s", async (name) => {
  const encode = encoderFor(COOPERATION_FEATURES);
  const values = new Set<number>();
  const observe = (decision: Decision) => {
    for (const value of encode(decision)) values.add(value);
  };
  const match = Match.start(findFamily(name)!.scenario("val", 0), [member("scripted"), member("random")]);
  await drive(match, { observe, until: (steps) => steps === 30 });
  expect([...values]).toEqual([0]);
});
