// A score belongs to the agent that earned it, also where Cohabit cannot tell one agent from the next.
import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readStudy } from "../../trainer/study/file.js";
import { unverifiableIn } from "../../trainer/study/run.js";
import { planTraining } from "../../trainer/training/plan.js";
import { send, standIn } from "../server/models/stand-in.js";
import { cohabit, expectRefusal, flat, folderWith, json } from "./support.js";

const BOTH_WAYS = /add --resume to go on there\. Otherwise, choose another --out/;
const FILES = {
  "flat.yaml": flat(),
  "agent.mjs": 'import { command } from "./choice.mjs"; export default () => ({ command });',
  "choice.mjs": 'export const command = "Done[]";',
  "plugin.mjs": "export default () => {};",
};
const decisionsIn = ({ episodes }) => episodes[0].decisions;

describe("an agent that cannot be fingerprinted", () => {
  it("gets a fresh folder, so an edit to a file that it imports is played", async () => {
    const cwd = folderWith(FILES);
    const line = "run flat.yaml --team js:agent.mjs";
    expect(decisionsIn(await json(cwd, line))).toBe(1);
    writeFileSync(join(cwd, "choice.mjs"), 'export const command = "Wait[]";');
    expect(decisionsIn(await json(cwd, line))).toBeGreaterThan(1);
    await expectRefusal(cohabit(cwd, `${line} --resume`), /begun several runs: .*Give --out the one to resume/);
  });

  it.each(["--team js:agent.mjs", "--plugin plugin.mjs"])("goes on only with --resume: %s", async (flags) => {
    const cwd = folderWith(FILES);
    const line = `run flat.yaml ${flags} --out run`;
    await json(cwd, line);
    await expectRefusal(cohabit(cwd, line), BOTH_WAYS);
    expect((await cohabit(cwd, `${line} --repeats 2 --resume`)).stderr).toContain("already has 1 of the 2");
  });

  it("is asked anew when other weights are behind the same URL, and its replies stay in its run", async () => {
    const cwd = folderWith(FILES);
    const server = await standIn(() => "Done[]");
    const line = `run flat.yaml --team llm:m --llm-url ${server.url}`;
    try {
      expect(decisionsIn(await json(cwd, `${line} --out runs/a`))).toBe(1);
      server.behaviour = () => "Wait[]";
      expect(decisionsIn(await json(cwd, `${line} --out runs/b`))).toBeGreaterThan(1);
      expect(readdirSync(join(cwd, "runs"))).toEqual(["a", "b"]);
      for (const name of ["manifest.json", "episodes.jsonl", "replays"])
        rmSync(join(cwd, "runs/a", name), { recursive: true });
      await expectRefusal(cohabit(cwd, `${line} --out runs/a`), BOTH_WAYS);
    } finally {
      await server.close();
    }
  });

  it("is resumed by the command that a stopped run prints", async () => {
    const cwd = folderWith(FILES);
    const server = await standIn((_, { response }) => send(response, 503, {}));
    try {
      const { code, stderr } = await cohabit(cwd, `run flat.yaml --team llm:m --llm-url ${server.url} --llm-retries 0`);
      expect(code).toBe(1);
      server.behaviour = () => "Done[]";
      const printed = /^ {2}(?:npx )?cohabit (.* --out runs\/\S+ --resume)$/m.exec(stderr)[1];
      expect((await json(cwd, printed)).episodes).toHaveLength(1);
      expect(readdirSync(join(cwd, "runs"))).toHaveLength(1);
    } finally {
      await server.close();
    }
  });

  it("is asked anew by a command that has no folder, unless that was stopped and is told to go on", async () => {
    const cwd = folderWith(FILES);
    const server = await standIn(() => "{}");
    const line = `why run --analyst llm:m --llm-url ${server.url} --concurrency 1`;
    try {
      await json(cwd, "run flat.yaml --team random --repeats 2 --out run");
      const { stderr } = await cohabit(cwd, `${line} --token-budget 1`);
      const cache = /cohabit why run .* --llm-cache (\S+)$/m.exec(stderr)[1];
      expect((await cohabit(cwd, line, "--llm-cache", cache)).stderr).toMatch(/from the cache/);
      rmSync(cache, { recursive: true });
      expect((await cohabit(cwd, line)).stderr).toMatch(/^Used \d+ tokens in \d+ requests\.$/m);
    } finally {
      await server.close();
    }
  });

  it("plays new shards freely, and needs --resume to repeat one or to gather them", async () => {
    const cwd = folderWith(FILES);
    const line = "run flat.yaml --team js:agent.mjs --repeats 2 --out run";
    for (const shard of ["1/2", "2/2"]) await json(cwd, `${line} --shard ${shard}`);
    await expectRefusal(cohabit(cwd, `${line} --shard 1/2`), BOTH_WAYS);
    await expectRefusal(cohabit(cwd, line), BOTH_WAYS);
    expect((await cohabit(cwd, `${line} --resume`)).stderr).toContain("already has 2 of the 2");
    expect(existsSync(join(cwd, "run/shards"))).toBe(false);
  });

  const study = { scenarios: "flat.yaml", episodes: 0, seeds: 1, evaluations: [{ name: "val", repeats: 1 }] };
  it.each([
    "study study.json",
    "train flat.yaml --partners js:agent.mjs --iterations 0 --workers 1",
    "harness refine transport-small --team js:agent.mjs --episodes 2 --val-episodes 2 --report-episodes 2",
  ])("needs --resume in: %s", async (line) => {
    const rows = [{ name: "mine", agent: "js:agent.mjs" }];
    const cwd = folderWith({ ...FILES, "study.json": JSON.stringify({ ...study, rows }) });
    await json(cwd, `${line} --out out`);
    await expectRefusal(cohabit(cwd, `${line} --out out`), BOTH_WAYS);
    await json(cwd, `${line} --out out --resume`);
  });
});

it("a training and a study cannot fingerprint a partner that a team file names", async () => {
  const cwd = folderWith({ ...FILES, "partner.yaml": "seats: [js:agent.mjs]" });
  const [partner, study] = [join(cwd, "partner.yaml"), join(cwd, "study.json")];
  const plan = await planTraining({ scenarios: ["transport-small"], partners: [partner], out: join(cwd, "out") });
  expect(plan.unverifiable).toEqual(["js:agent.mjs"]);
  const rows = [{ name: "grpo", method: "grpo", recipe: { partners: { [partner]: 1 } } }];
  writeFileSync(
    study,
    JSON.stringify({ scenarios: "transport-small", episodes: 0, seeds: 1, rows, evaluations: [{ name: "val" }] }),
  );
  expect(unverifiableIn(readStudy(study), {})).toEqual(["js:agent.mjs"]);
});
