import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { planEvaluation } from "../../../trainer/study/evaluate.js";
import { parseStudy } from "../../../trainer/study/file.js";
import type { StudyTable } from "../../../trainer/study/table.js";
import {
  cohabit,
  expectRefusal,
  flat,
  folderWith,
  hashesOf,
  json,
  type RunOutput,
  readJson,
} from "../../cli/support.js";

const STUDY = `scenarios: flat.yaml
episodes: 8
recipe: { hidden: 8, episodes: 4, group: 4, mostSteps: 20, valEpisodes: 1, valReplays: 0 }
seeds: 2
rows:
  - { name: start, episodes: 0 }
  - grpo
  - { name: scripted, agent: scripted }
evaluations:
  - { name: seen }
  - { name: unseen, scenario: held.yaml, partner: idle, repeats: 1 }
`;

const filesWith = (study: string) => ({
  "in/study.yaml": study,
  "in/flat.yaml": flat(),
  "in/held.yaml": flat("flat-test-0"),
});
const LINE = "study in/study.yaml --out out --workers 1";

describe("cohabit study", () => {
  it("trains, evaluates as run does, holds test back, and does only what is missing", async () => {
    const cwd = folderWith(filesWith(STUDY));
    const first = await json<StudyTable>(cwd, LINE);
    expect(first).toMatchObject({ seeds: [0, 1], heldBack: ["unseen"], evaluations: [{ name: "seen" }] });
    expect(first.training.map(({ rollouts }) => rollouts)).toEqual([0, 8, 0]);
    expect(first.evaluations[0].standings[2].scores).toMatchObject({ success: { mean: 1 }, passAt3: { mean: 1 } });
    expect(readdirSync(join(cwd, "out")).sort().join(" ")).toBe(
      "curves.svg evaluations recipes success-seen.svg table.csv table.json table.md table.tex trainings",
    );
    expect(existsSync(join(cwd, "out/evaluations/unseen"))).toBe(false);

    const network = "onnx:out/trainings/grpo-seed1/policy.onnx";
    const run = await json(cwd, `run in/flat.yaml --team ${network},${network} --repeats 3 --seed 1 --workers 1`);
    const saved = join(cwd, "out/evaluations/seen/grpo-seed1.json");
    expect(readJson<RunOutput>(saved).episodes.map(({ hash }) => hash)).toEqual(hashesOf(run).map(([, hash]) => hash));

    rmSync(saved);
    const { stdout, stderr } = await cohabit(cwd, LINE, "--test", "--json");
    const second: StudyTable = JSON.parse(stdout);
    expect(stderr.split("\n").filter((line) => !line.endsWith("in unseen."))).toEqual([
      expect.stringMatching(/^Seed 1, grpo: \d of 3 succeed in seen\.$/),
      "",
    ]);
    expect(second.evaluations[0]).toEqual(first.evaluations[0]);
    expect(second.evaluations[1].standings[2].scores).toMatchObject({ passAt3: null });
    expect(readFileSync(join(cwd, "out/table.md"), "utf8")).toContain("## unseen");

    writeFileSync(join(cwd, "in/study.yaml"), STUDY.replace("episodes: 8", "episodes: 4"));
    await expectRefusal(cohabit(cwd, LINE), /the row "grpo": .* has had 8 rollouts, and the budget is now 4/);
    writeFileSync(join(cwd, "in/study.yaml"), STUDY.replace("- grpo", "- { name: grpo, method: gspo }"));
    await expectRefusal(cohabit(cwd, LINE), /the row "grpo": .* holds a different training/);
  });

  it("finds a mistake in its last evaluation before it trains", async () => {
    const cwd = folderWith(filesWith(STUDY.replace("partner: idle", "partner: idel")));
    await expectRefusal(cohabit(cwd, LINE), /the evaluation "unseen" .*Did you mean "idle"/);
    expect(existsSync(join(cwd, "out/trainings"))).toBe(false);
  });

  it("gives an evaluation's harness and the learned laws to the row's seat, and not to its partner", async () => {
    const written = STUDY.replace("flat.yaml", "transport-small").replace("scenario: held.yaml", "harness: react");
    const { rows, evaluations } = parseStudy(parse(written), "study.yaml");
    const laws = join(folderWith({ "laws.yaml": "laws: [Be quick.]" }), "laws.yaml");
    const player = { row: rows[2], agent: "scripted", laws, seed: 0 };
    const { team, manifest } = await planEvaluation(evaluations[1], player, {}, join(folderWith(), "out"));
    for (const seats of [team, manifest.team]) {
      expect(seats.map(({ policy, harness }) => `${policy} ${harness.name}`)).toEqual(["scripted react", "idle base"]);
      expect(seats.map(({ harness }) => harness.laws)).toEqual([[{ text: "Be quick." }], []]);
    }
  });

  it("reads the manual's example", () => {
    const [, example] = /```yaml\r?\n(.*?)```/s.exec(readFileSync("docs/studies.md", "utf8"))!;
    expect(parseStudy(parse(example), "study.yaml").rows).toHaveLength(5);
  });
});
