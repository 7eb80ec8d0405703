import { homedir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { parseStudy } from "../../../trainer/study/file.js";
import { cohabit, expectRefusal, flat, folderWith, json, readJson } from "../../cli/support.js";
import { standIn } from "../../server/models/stand-in.js";

const STUDY = { scenarios: "flat.yaml", episodes: 0, seeds: 1, evaluations: [{ name: "val", repeats: 1 }] };

async function setUp(files) {
  const server = await standIn(() => "Action: Wait[]");
  onTestFinished(server.close);
  return { server, cwd: folderWith({ "flat.yaml": flat(), ...files }) };
}

it.each(["--partners", "--method imitate.yaml --teacher"])("a training seats a language model: %s", async (flag) => {
  const small = "{ episodes: 2, valEpisodes: 1, mostSteps: 3, hidden: 4";
  const { server, cwd } = await setUp({ "small.yaml": `${small} }`, "imitate.yaml": `${small}, extends: imitate }` });
  const line = `train flat.yaml --method small.yaml ${flag} llm:m --llm-url ${server.url} --iterations 1 --out out`;
  expect((await json(cwd, line)).metrics).toMatchObject({ iteration: 1, episodes: 2 });
  expect(server.asked.length).toBeGreaterThanOrEqual(2);
  await expectRefusal(cohabit(cwd, `${line} --resume --temperature 0`), /see agents in its training\.json/);
});

it("a study evaluates a language model, and plays it again under other sampling", async () => {
  const rows = [{ name: "model", agent: "llm:m" }];
  const { server, cwd } = await setUp({ "study.json": JSON.stringify({ ...STUDY, rows }) });
  const line = `study study.json --llm-url ${server.url} --out out`;
  await json(cwd, line);
  expect(readJson(cwd, "out/evaluations/val/model-seed0.json").episodes).toMatchObject([{ progress: 0, ticks: 900 }]);
  await expectRefusal(cohabit(cwd, line), /whether llm:m has changed/);
  await json(cwd, `${line} --resume --temperature 0`);
  expect(server.asked.at(-1).temperature).toBe(0);
});

it("a study's paths may start with ~", () => {
  const { rows } = parseStudy(
    { ...STUDY, rows: [{ name: "a", agent: "js:~/a.mjs", laws: "~/laws.yaml" }] },
    "x/y.yaml",
  );
  expect(rows).toMatchObject([{ agent: `js:${join(homedir(), "a.mjs")}`, laws: join(homedir(), "laws.yaml") }]);
});
