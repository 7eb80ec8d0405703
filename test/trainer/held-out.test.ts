import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { planTraining } from "../../trainer/training/plan.js";
import { folderWith, json } from "../cli/support.js";

it("a training does not validate on the tasks of the episodes that it learns from", async () => {
  const cwd = folderWith();
  await json(cwd, "run transport-small --team idle --episodes 3 --out run");
  cpSync(join(cwd, "run/replays/transport-small-v1-val-00001.json"), join(cwd, "served/any-name.json"));
  const firstValidated = async (from) => {
    const request = { scenarios: ["transport-small"], method: "imitate", out: join(cwd, "out") };
    const { validation } = await planTraining({ ...request, from: [join(cwd, from)] });
    return [0, 1, 2].map((place) => validation[0].task(place).index);
  };
  expect(await firstValidated("run")).toEqual([3, 4, 5]);
  expect(await firstValidated("served")).toEqual([0, 2, 3]);
});
