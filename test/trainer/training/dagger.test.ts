import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { drive } from "../../../agents/drive.js";
import { LOOKAHEAD_FEATURES } from "../../../agents/features/encoder.js";
import { shippedHarness } from "../../../agents/harness/shipped.js";
import { Match, member } from "../../../agents/index.js";
import { findFamily } from "../../../scenarios/index.js";
import { readMetrics } from "../../../server/formats/training-folder.js";
import { readNetwork } from "../../../server/network/model-file.js";
import { atTemperature, versionOf } from "../../../server/network/network.js";
import { findTasks } from "../../../server/tasks/find.js";
import { init } from "../../../sim/index.js";
import { Advisor } from "../../../trainer/collect/advisor.js";
import { trainingJobs } from "../../../trainer/collect/schedule.js";
import { adviceWeight } from "../../../trainer/methods/dagger.js";
import { parseRecipe } from "../../../trainer/training/recipe.js";
import { cohabit, folderWith, json } from "../../cli/support.js";

beforeAll(init);

const AHEAD = shippedHarness("ahead");

describe("DAgger", () => {
  it("weighs the advice less in each iteration, and not at all after the last", () => {
    const recipe = parseRecipe({ extends: "dagger", dagger: { weight: 2, iterations: 4 } }, "own");
    expect([1, 2, 4, 5, 99].map((iteration) => adviceWeight(recipe, iteration))).toEqual([2, 1.5, 0.5, 0, 0]);
    expect(adviceWeight(parseRecipe({}, "own"), 1)).toBe(0);
  });

  it("asks the teacher only in the families that the recipe names", async () => {
    const recipe = parseRecipe({ extends: "dagger", dagger: { families: ["coop-secret"] } }, "own");
    const sources = await Promise.all(["transport-small", "coop-secret-v1"].map((name) => findTasks(name, "train")));
    const plan = { recipe, sources, partners: [{ share: 1 }], teacher: { policy: "scripted" }, seed: 0 };
    const asked = trainingJobs(plan, 1).map(({ task, teacher }) => `${task.family} ${teacher?.policy}`);
    expect(new Set(asked)).toEqual(new Set(["transport-small-v1 undefined", "coop-secret-v1 scripted"]));
    expect(() => parseRecipe({ extends: "dagger", dagger: { families: ["coop-hrad"] } }, "own")).toThrow(/"coop-hard"/);
  });

  it("needs a teacher, an advantage and a network", () => {
    expect(() => parseRecipe({ dagger: true }, "own")).toThrow(/needs a teacher/);
    expect(() => parseRecipe({ extends: "imitate", dagger: true }, "own")).toThrow(/needs an advantage/);
    expect(() => parseRecipe({ extends: "grpo", dagger: true, teacher: "scripted" }, "own", { lm: {} })).toThrow(
      /network alone/,
    );
  });

  it.each(["transport-small", "household", "coop-secret"])(
    "gives advice that does %s, if it is followed",
    async (family) => {
      for (let index = 0; index < 3; index++) {
        const match = Match.start(findFamily(family).scenario("val", index), [
          member("idle", AHEAD),
          member("idle", AHEAD),
        ]);
        const advisor = new Advisor(member("scripted").policy, 0);
        await drive(match, {
          decide: async (decision, seat) => ({
            command: decision.options[await advisor.advise(decision, seat)] ?? "Wait[]",
          }),
        });
        expect(match.episode.result.progress).toBeGreaterThanOrEqual(family === "transport-small" ? 0.5 : 1);
      }
    },
  );

  it("learns to follow its teacher while it plays itself, and stops asking", async () => {
    const recipe = {
      extends: "dagger",
      dagger: { iterations: 7, weight: 5 },
      episodes: 8,
      valEpisodes: 1,
      lookahead: true,
      playTemperature: 0.5,
    };
    const cwd = folderWith({ "recipe.yaml": JSON.stringify(recipe) });
    await json(cwd, "train transport-small --method recipe.yaml --harness ahead --iterations 8 --workers 1 --out own");
    const [, ...rows] = readMetrics(join(cwd, "own"));
    expect(rows.map(({ offPolicyEpisodes }) => offPolicyEpisodes)).toEqual(rows.map(() => 0));
    expect(rows[6].adviceLoss).toBeLessThan(0.9 * rows[0].adviceLoss);
    expect(rows[7].adviceLoss).toBeUndefined();
    const saved = readNetwork(join(cwd, "own/policy.onnx"));
    expect(saved.features).toEqual(expect.arrayContaining([...LOOKAHEAD_FEATURES]));
    expect(versionOf(atTemperature(saved, 1))).toBe(rows[7].policyVersion);
    expect(versionOf(saved)).not.toBe(rows[7].policyVersion);
    await json(
      cwd,
      "train transport-small --method recipe.yaml --init own/policy.onnx --iterations 1 --workers 1 --out next",
    );
    expect(readMetrics(join(cwd, "next"))[0].policyVersion).toBe(rows[7].policyVersion);
  });

  it("refuses the learner as its own teacher", async () => {
    const { code, stderr } = await cohabit(
      folderWith(),
      "train transport-small --method dagger --teacher self --out own",
    );
    expect([code, stderr]).toEqual([2, expect.stringContaining("a teacher other than the learner")]);
  });
});

it("the harness ahead offers claims before setting out and the edge of the drop-off, which base does not", async () => {
  const offeredUnder = async (harness) => {
    const offered = new Set();
    const match = Match.start(findFamily("transport").scenario("val", 0), [
      member("scripted", harness),
      member("scripted", harness),
    ]);
    await drive(match, {
      observe({ options, facts, observation }) {
        if (observation.tick === 0 && options.some((option) => option.startsWith("Talk[I will search")))
          offered.add("claim");
        if (options.some((option) => option.startsWith("WalkTo[") && facts(option).toDropOff && !facts(option).hearsay))
          offered.add("edge");
      },
    });
    return { offered: [...offered], hash: match.episode.result.hash };
  };
  const base = await offeredUnder(shippedHarness("base"));
  expect(base.offered).toEqual([]);
  expect(await offeredUnder(AHEAD)).toEqual({ offered: ["claim", "edge"], hash: base.hash });
});
